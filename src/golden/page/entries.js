// The run's results, and the helpers that the page's other scripts share. Users' text is only ever set as text.
/* exported statuses, entries, picturePrefix, element, make, makeButton, counted, clamp */
'use strict';

/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {'expected' | 'actual' | 'difference'} Role */
/** @typedef {{id: string, change: 'changed' | 'added' | 'removed', bounds?: Box, goldenBounds?: Box}} ChangedNode */
/** @typedef {{node: string, key: string, from: string, to: string}} KeyChange */
/** @typedef {{top: number, bottom: number, dx: number, dy: number}} MovedRows */
/** @typedef {Size & {file?: string, tiles?: number[]}} Stored */

/**
 * A test, an orphan or a warning, as reports/page_entries.cpp writes it.
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} key Its name, made unique.
 * @property {string} status
 * @property {string} headline
 * @property {string} [input]
 * @property {string} [golden]
 * @property {string} [renamedFrom]
 * @property {ChangedNode[]} [nodes]
 * @property {KeyChange[]} [changes]
 * @property {string[]} [causes]
 * @property {Box} [bounds] Round the different pixels.
 * @property {Box[]} [regions] In the actual picture.
 * @property {{at: number, inserted: number, removed: number}[]} [rows] `at` is in the expected picture.
 * @property {Point} [shift]
 * @property {Record<string, number>} [more] How many items each of those lists leaves out.
 * @property {string} [note]
 * @property {string[]} [errors]
 * @property {{command: string, only: string}} [accept] Quoted for a shell. `only` picks this test, or is empty.
 * @property {Partial<Record<Role, Stored>> & {moves: MovedRows[]}} [pictures] See reports/page_pictures.hpp.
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
 * @param {() => unknown} action
 * @param {(Node | string)[]} label
 */
function makeButton(action, ...label) {
  const button = make('button', '', ...label);
  button.addEventListener('click', action);
  return button;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

const statuses = [
  'error', 'failed', 'missing', 'new', 'orphan', 'added', 'removed', 'updated', 'warning', 'pruned', 'passed'];

/** @type {{entries: Entry[], picturePrefix?: string}} With a prefix, the pictures are files beside the page. */
const { entries, picturePrefix } = JSON.parse(element('data').textContent ?? '');
{
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const entry of entries) {
    const earlier = uses.get(entry.name) ?? 0;
    entry.key = earlier === 0 ? entry.name : `${entry.name} (${earlier + 1})`;
    uses.set(entry.name, earlier + 1);
  }
  entries.sort((one, other) => statuses.indexOf(one.status) - statuses.indexOf(other.status));
}
