// What goes wrong, and where.
'use strict';

/**
 * One mistake. A value of the call has a JSON pointer, and no file, line or column.
 * @typedef {{ message: string, file?: string, line?: number, column?: number, pointer?: string }} Problem
 */

const badInputStatus = 2;
const machineFaultStatus = 3;

/** A call failed. */
class OffstageError extends Error {
  /**
   * @param {Problem[]} problems
   * @param {number} status
   */
  constructor(problems, status) {
    super(problems.map(describe).join('\n'));
    this.name = 'OffstageError';
    this.problems = problems;
    /** 2 for bad input, and 3 for a fault of the machine. */
    this.status = status;
  }
}

/** @param {Problem} problem */
function describe({ file, line, column, pointer, message }) {
  return [[file, line, column].filter(Boolean).join(':'), pointer, message].filter(Boolean).join(': ');
}

/**
 * Leaves out a place in the request's line, which the caller never sees.
 * @param {Problem} entry
 * @returns {Problem}
 */
function problemOf(entry) {
  const { file, pointer, message } = entry;
  return file === 'request' ? { ...(pointer && { pointer }), message } : entry;
}

/**
 * Node prints it on the next tick, which a caller that goes on to exit would never reach.
 * @param {Problem} problem
 */
async function warn(problem) {
  process.emitWarning(Object.assign(new Error(describe(problem)), { name: 'OffstageWarning', problem }));
  await new Promise((resolve) => process.nextTick(resolve));
}

/**
 * @param {string} message
 * @param {string} [pointer]
 */
function badInput(message, pointer) {
  return new OffstageError([{ ...(pointer && { pointer }), message }], badInputStatus);
}

module.exports = { OffstageError, badInput, badInputStatus, machineFaultStatus, problemOf, warn };
