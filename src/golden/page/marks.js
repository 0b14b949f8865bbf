// Where a test's changes lie in each of its pictures.
/* exported hullOf, spotsOf, nodeSpot, regionSpots, rowSpots, marksOf */
'use strict';

/** @typedef {{kind: string, label: string, actual?: Box, expected?: Box}} Spot A change, and its place in each. */
/** @typedef {{kind: string, label: string, box: Box}} Mark */

/**
 * @param {Box[]} boxes At least one.
 * @returns {Box}
 */
function hullOf(boxes) {
  const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])));
  return [left, top, right - left, bottom - top];
}

/** @type {(node: ChangedNode) => Spot} */
const nodeSpot = (node) => ({ kind: node.change, label: node.id, actual: node.bounds, expected: node.goldenBounds });

/**
 * @param {Entry} entry
 * @returns {Spot[]}
 */
function regionSpots({ regions = [], rows, shift, bounds, pictures }) {
  const boxes = regions.length === 0 && bounds && !rows && !shift ? [bounds] : regions;
  return boxes.map((actual, index) => {
    const [x, y, width, height] = actual;
    const move = pictures?.moves.find(({ top, bottom, dy }) => y + height > top + dy && y < bottom + dy);
    /** @type {Box | undefined} */
    const expected = move && [x - move.dx, y - move.dy, width, height];
    return { kind: 'region', label: boxes.length > 1 ? `#${index + 1}` : '', actual, expected };
  });
}

/**
 * @param {Entry} entry
 * @returns {Spot[]}
 */
function rowSpots({ rows = [], pictures }) {
  let growth = 0;
  return rows.map(({ at, inserted, removed }) => {
    const top = at + growth;
    growth += inserted - removed;
    return {
      kind: inserted > 0 ? 'added rows' : 'removed rows',
      label: inserted > 0 ? `${counted(inserted, 'row')} inserted` : `${counted(removed, 'row')} removed`,
      actual: [0, top, pictures?.actual?.width ?? 0, inserted],
      expected: [0, at, pictures?.expected?.width ?? 0, removed],
    };
  });
}

/** @param {Entry} entry The changes to step through, from the top down. */
function spotsOf(entry) {
  /** @param {Spot} spot */
  const topOf = (spot) => spot.actual?.[1] ?? 0;
  return [...rowSpots(entry), ...regionSpots(entry)].sort((one, other) => topOf(one) - topOf(other));
}

/**
 * What to outline. Nodes say more than regions do, so a picture that has them shows no regions.
 * @param {Entry} entry
 * @param {Role | 'aligned'} role
 * @returns {Mark[]}
 */
function marksOf(entry, role) {
  const nodes = (entry.nodes ?? []).map(nodeSpot).filter((spot) => spot.actual || spot.expected);
  const usesNodes = nodes.length > 0 && (role === 'expected' || role === 'actual');
  return [...rowSpots(entry), ...(usesNodes ? nodes : regionSpots(entry))].flatMap(({ kind, label, ...places }) => {
    const box = role === 'expected' ? places.expected : places.actual;
    return box ? [{ kind, label, box }] : [];
  });
}
