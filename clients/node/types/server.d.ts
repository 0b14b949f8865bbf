export type Problem = import("./errors.js").Problem;
/**
 * `is_lost` if the process ended without an answer.
 */
export type Reply = Record<string, any>;
export type Socket = import("node:net").Socket;
export class Server {
    /**
     * @param {string[]} flags
     * @param {string} folder
     */
    constructor(flags: string[], folder: string);
    takesCalls: boolean;
    folder: string;
    /** @type {Promise<void>} */
    ended: Promise<void>;
    /**
     * @param {string} request
     * @returns {Promise<Reply>}
     */
    ask(request: string): Promise<Reply>;
    /** It ends with its last call. */
    retire(): void;
    #private;
}
