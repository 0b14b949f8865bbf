// JavaScript's values as the JSON of a request. JSON.stringify alone would turn NaN, a Map or a promise into nothing.
'use strict';
const { fileURLToPath } = require('node:url');
const { badInput } = require('./errors.js');

/** @param {unknown} value */
function kindOf(value) {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

/**
 * @param {unknown} options
 * @param {string[]} names
 */
function checkOptions(options, names) {
  if (kindOf(options) !== 'Object') throw new TypeError(`expected an object of options: ${names.join(', ')}`);
  const unknown = Object.keys(/** @type {object} */ (options)).find((name) => !names.includes(name));
  if (unknown !== undefined) throw new TypeError(`unknown option "${unknown}"; expected ${names.join(', ')}`);
}

/** @param {string | URL} file */
function pathOf(file) {
  return typeof file === 'string' ? file : fileURLToPath(file);
}

/** @param {ArrayBufferView | ArrayBuffer} bytes */
function bufferOf(bytes) {
  return ArrayBuffer.isView(bytes) ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) : Buffer.from(bytes);
}

/**
 * A getter of its class, or a value of its prototype.
 * @param {object} object
 */
function inheritedKey(object) {
  for (let parent = object; (parent = Object.getPrototypeOf(parent));) {
    for (const [key, { get, enumerable, value }] of Object.entries(Object.getOwnPropertyDescriptors(parent))) {
      const isData = get || (enumerable && typeof value !== 'function');
      if (isData && key !== '__proto__' && !Object.hasOwn(object, key)) return key;
    }
  }
  return undefined;
}

/** @param {object} request */
function encoded(request) {
  return JSON.stringify(plain(request, '', []));
}

/**
 * @param {any} value
 * @param {string} pointer
 * @param {unknown[]} parents
 * @returns {unknown}
 */
function plain(value, pointer, parents) {
  if (parents.includes(value)) throw badInput('a value holds itself', pointer);
  /** @type {(item: unknown, key: string | number) => unknown} */
  const member = (item, key) =>
    plain(item, `${pointer}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`, [...parents, value]);

  const kind = kindOf(value);
  switch (kind) {
    case 'Null':
    case 'Boolean':
      return value;
    case 'String':
      if (/\p{Surrogate}/u.test(value)) throw badInput('half a surrogate pair cannot be written in UTF-8', pointer);
      return value;
    case 'Number':
      if (!Number.isFinite(value)) throw badInput(`expected a finite number, not ${value}`, pointer);
      return value;
    case 'URL':
      return value.protocol === 'file:' ? pathOf(value) : value.href;
    case 'Uint8Array':
    case 'ArrayBuffer':
      return `data:;base64,${bufferOf(value).toString('base64')}`;
    case 'Array':
      return Array.from(value, member);
    case 'Object':
    case 'Module': {
      if (typeof value.toJSON === 'function') return plain(value.toJSON(), pointer, [...parents, value]);
      const unseen = inheritedKey(value);
      if (unseen) throw badInput(`JSON leaves out "${unseen}", which the object inherits; give a plain one`, pointer);
      const entries = Object.entries(value).filter(([, item]) => item !== undefined);
      return Object.fromEntries(entries.map(([key, item]) => [key, member(item, key)]));
    }
    case 'Date':
      throw badInput('a Date is another day in another zone; give text such as "2026-03-04"', pointer);
    default:
      throw badInput(`JSON has no ${kind}; give text, a number, an array or an object`, pointer);
  }
}

module.exports = { bufferOf, checkOptions, encoded, pathOf };
