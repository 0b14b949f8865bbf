// Golden tests for node:test.
'use strict';
const { AssertionError } = require('node:assert');
const { spawnSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { OffstageError, badInput, badInputStatus } = require('./errors.js');
const { diff } = require('./index.js');
const { flagsOf, program } = require('./program.js');
const { bufferOf, pathOf } = require('./request.js');

/**
 * @typedef {import('./index.js').Picture} Picture
 * @typedef {import('./index.js').Tolerance} Tolerance
 */

/** @type {Map<string, string>} The test that has used each golden. */
const owners = new Map();

/**
 * Fails unless this PNG matches goldens/FILE/TEST.png beside the test's file. OFFSTAGE_UPDATE=1 writes that instead.
 * @param {{ name: string, fullName?: string, filePath?: string, diagnostic(message: string): void }} test
 *   What node:test gives a test.
 * @param {Picture} picture
 * @param {Tolerance & { name?: string }} [options] `name` tells one test's pictures apart.
 */
async function assertGolden(test, picture, { name, ...tolerance } = {}) {
  const png = pngOf(picture);
  const fullName = test.fullName ?? test.name;
  const stem = stemOf(test.filePath ?? process.argv[1], [...fullName.split(' > '), ...(name ? [name] : [])]);
  const [golden, actual, difference] = ['.png', '.actual.png', '.diff.png'].map((ending) => stem + ending);
  if (owners.has(golden)) {
    throw badInput(`${golden} is already the golden of "${owners.get(golden)}"; give this one a name`);
  }
  owners.set(golden, fullName);
  for (const file of [actual, difference]) fs.rmSync(file, { force: true });
  const isUpdating = process.env.OFFSTAGE_UPDATE === '1';
  if (await matches(golden, picture, tolerance, isUpdating)) return;

  fs.mkdirSync(path.dirname(stem), { recursive: true });
  fs.writeFileSync(actual, png);
  if (isUpdating) {
    fs.renameSync(actual, golden);
    test.diagnostic(`offstage: wrote ${golden}`);
    return;
  }
  const lines = [
    fs.existsSync(golden) ? explain(golden, actual, difference, tolerance) : 'the golden is missing',
    `golden: ${golden}`,
    `actual: ${actual}`,
    ...(fs.existsSync(difference) ? [`difference: ${difference}`] : []),
    'To accept the picture, run the test with OFFSTAGE_UPDATE=1',
  ];
  throw new AssertionError({ message: lines.join('\n'), operator: 'fail', stackStartFn: assertGolden });
}

/** @param {Picture} picture */
function pngOf(picture) {
  if (picture instanceof Promise) throw badInput('a golden test takes a PNG, not a promise; await it');
  const isFile = typeof picture === 'string' || picture instanceof URL;
  const png = isFile ? fs.readFileSync(picture) : bufferOf(picture);
  if (png.toString('latin1', 0, 4) !== '\x89PNG') throw badInput('a golden test takes a PNG');
  return png;
}

/**
 * @param {string} testFile
 * @param {string[]} names
 */
function stemOf(testFile, names) {
  const { dir, name, ext } = path.parse(path.resolve(testFile));
  // A folder that ends as the file does would be taken for a test.
  return path.join(dir, 'goldens', name + ext.replace('.', '-'), ...names.map(fileNameOf));
}

/**
 * No two names give the same one, since a run of a few tests cannot see that they would clash.
 * @param {string} name
 */
function fileNameOf(name) {
  const unsafe = /[\p{Cc}<>:"/\\|?*%]|^\.|[. ]$|\.(?=(?:actual|diff|png)$)/gu;
  const escaped = name.replace(unsafe, (letter) => `%${Buffer.from(letter, 'latin1').toString('hex').toUpperCase()}`);
  if (escaped !== '' && Buffer.byteLength(escaped) <= 200) return escaped;
  return [...escaped].slice(0, 40).join('') + createHash('sha256').update(name).digest('hex').slice(0, 16);
}

/**
 * @param {string} golden
 * @param {Picture} picture
 * @param {Tolerance} tolerance
 * @param {boolean} isUpdating
 */
async function matches(golden, picture, tolerance, isUpdating) {
  try {
    if (fs.existsSync(golden)) return (await diff(golden, picture, tolerance)).passed;
  } catch (error) {
    if (!(isUpdating && error instanceof OffstageError && error.status === badInputStatus)) throw error;
  }
  await diff(picture, picture, tolerance); // A damaged picture must not become a golden.
  return false;
}

/**
 * Writes the difference picture, which `serve` does not make.
 * @param {string} golden
 * @param {string} actual
 * @param {string} difference
 * @param {Tolerance} tolerance
 */
function explain(golden, actual, difference, { mask, ...tolerance }) {
  const flags = flagsOf({ ...tolerance, mask: mask && pathOf(mask), output: difference });
  const { error, stdout, stderr } = spawnSync(program, ['diff', golden, actual, ...flags], { encoding: 'utf8' });
  return error ? `the pictures differ; ${error.message}` : (stdout + stderr).trim();
}

module.exports = { assertGolden };
