/**
 * One mistake. A value of the call has a JSON pointer, and no file, line or column.
 */
export type Problem = {
    message: string;
    file?: string;
    line?: number;
    column?: number;
    pointer?: string;
};
/** A call failed. */
export class OffstageError extends Error {
    /**
     * @param {Problem[]} problems
     * @param {number} status
     */
    constructor(problems: Problem[], status: number);
    problems: Problem[];
    /** 2 for bad input, and 3 for a fault of the machine. */
    status: number;
}
/**
 * @param {string} message
 * @param {string} [pointer]
 */
export function badInput(message: string, pointer?: string): OffstageError;
/**
 * One mistake. A value of the call has a JSON pointer, and no file, line or column.
 * @typedef {{ message: string, file?: string, line?: number, column?: number, pointer?: string }} Problem
 */
export const badInputStatus: 2;
export const machineFaultStatus: 3;
/**
 * Leaves out a place in the request's line, which the caller never sees.
 * @param {Problem} entry
 * @returns {Problem}
 */
export function problemOf(entry: Problem): Problem;
/**
 * Node prints it on the next tick, which a caller that goes on to exit would never reach.
 * @param {Problem} problem
 */
export function warn(problem: Problem): Promise<void>;
