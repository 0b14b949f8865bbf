// The run's results, and the helpers that the page's other scripts share. Users' text is only ever set as text.
/* exported entries, pictureOf, element, make */
'use strict';

/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {'expected' | 'actual' | 'difference'} Role */
/** @typedef {{id: string, change: 'changed' | 'added' | 'removed', bounds?: Box, goldenBounds?: Box}} ChangedNode */

/**
 * A test, an orphan or a warning, as html_report.cpp writes it.
 * @typedef {object} Entry
 * @property {number} index
 * @property {string} name
 * @property {string} status
 * @property {string} headline
 * @property {string} [input]
 * @property {string} [golden]
 * @property {ChangedNode[]} [nodes]
 * @property {number} [nodeCount] More than `nodes` holds, if they were too many.
 * @property {string[]} [causes]
 * @property {Box} [bounds] Round the different pixels.
 * @property {string} [note]
 * @property {string[]} [errors]
 * @property {string} [accept]
 * @property {boolean} [leftOut] Its pictures did not fit in the page.
 */

/** @param {string} id */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className = '', ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * A data URI and the size in its PNG header, found without decoding the picture.
 * @param {Entry} entry
 * @param {Role} role
 */
function pictureOf(entry, role) {
  const uri = document.getElementById(`${role}-${entry.index}`)?.textContent;
  if (!uri) return undefined;
  const start = uri.indexOf(',') + 1;
  const header = new DataView(Uint8Array.from(atob(uri.slice(start, start + 32)), (byte) => byte.charCodeAt(0)).buffer);
  return { uri, width: header.getUint32(16), height: header.getUint32(20) };
}

/** @type {Entry[]} */
const entries = JSON.parse(element('entries').textContent ?? '');
entries.forEach((entry, index) => (entry.index = index));
