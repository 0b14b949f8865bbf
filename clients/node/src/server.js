// One `offstage serve` process, shared by any number of calls.
'use strict';
const { spawn } = require('node:child_process');
const { badInputStatus, machineFaultStatus } = require('./errors.js');
const { program } = require('./program.js');

/**
 * @typedef {import('./errors.js').Problem} Problem
 * @typedef {Record<string, any>} Reply `is_lost` if the process ended without an answer.
 * @typedef {import('node:net').Socket} Socket
 */

/** @type {Map<Server, import('node:child_process').ChildProcess>} */
const children = new Map();

function killChildren() {
  for (const child of children.values()) child.kill('SIGKILL');
}

/** Once a worker thread has ended, nothing could reap them. */
function retireServers() {
  for (const server of children.keys()) server.retire();
}

/**
 * @param {string} message
 * @returns {Reply}
 */
function lost(message) {
  return { ok: false, is_lost: true, errors: [{ message }], status: machineFaultStatus };
}

class Server {
  #child;
  #nextTicket = 0;
  /** @type {Map<number, (reply: Reply) => void>} */
  #calls = new Map();
  /** @type {Reply[]} Replies to requests that could not be read. */
  #unclaimed = [];
  /** @type {Problem[] | undefined} Why it could not start. */
  #refusal;
  /** @type {Buffer[]} */
  #unfinishedLine = [];
  takesCalls = true;

  /**
   * @param {string[]} flags
   * @param {string} folder
   */
  constructor(flags, folder) {
    this.folder = folder;
    const child = spawn(program, ['serve', '--json', ...flags], { stdio: ['pipe', 'pipe', 'inherit'] });
    this.#child = child;
    if (children.size === 0) process.on('beforeExit', retireServers).on('exit', killChildren);
    children.set(this, child);
    // A process that could not be made may have no pipes.
    child.stdin?.on('error', () => {}); // Its end tells why.
    child.stdout?.on('data', (chunk) => this.#read(chunk));
    child.on('error', (error) => this.#answerAll(lost(`cannot start ${program}: ${error.message}`)));
    child.on('exit', () => (this.takesCalls = false));
    /** @type {Promise<void>} */
    this.ended = new Promise((resolve) => child.on('close', (status, signal) => resolve(this.#bury(status, signal))));
  }

  /**
   * @param {string} request
   * @returns {Promise<Reply>}
   */
  ask(request) {
    return new Promise((resolve) => {
      const ticket = this.#nextTicket++;
      this.#calls.set(ticket, resolve);
      this.#child.stdin?.write(`{"id":${ticket},${request.slice(1)}\n`);
      this.#review();
    });
  }

  /** It ends with its last call. */
  retire() {
    this.takesCalls = false;
    this.#review();
  }

  /** Only a server that someone may be waiting for keeps Node running. */
  #review() {
    const isIdle = this.#calls.size === 0;
    if (isIdle && !this.takesCalls && this.#child.pid) this.#child.kill('SIGKILL');
    for (const handle of [this.#child, .../** @type {Socket[]} */ ([this.#child.stdin, this.#child.stdout])]) {
      handle?.[isIdle && this.takesCalls ? 'unref' : 'ref']();
    }
  }

  /** @param {Buffer} chunk */
  #read(chunk) {
    for (let end; (end = chunk.indexOf('\n')) >= 0; chunk = chunk.subarray(end + 1)) {
      const line = Buffer.concat([...this.#unfinishedLine.splice(0), chunk.subarray(0, end)]);
      try {
        this.#deliver(JSON.parse(line.toString()));
      } catch (error) {
        this.#answerAll(lost(`cannot read a reply of offstage serve: ${error}`));
      }
    }
    this.#unfinishedLine.push(chunk);
  }

  /** @param {Reply} reply */
  #deliver({ id, ...reply }) {
    if (id === undefined) {
      this.#refusal = reply.errors;
    } else if (id === null) {
      // A request that cannot be read is known only as the one left over, so no more may come.
      this.takesCalls = false;
      this.#unclaimed.push(reply);
    } else {
      this.#calls.get(id)?.(reply);
      this.#calls.delete(id);
    }
    if (this.#unclaimed.length > 0 && this.#unclaimed.length === this.#calls.size) {
      const errors = new Map(this.#unclaimed.flatMap((each) => each.errors).map((error) => [error.message, error]));
      const status = Math.max(...this.#unclaimed.map((each) => each.status));
      this.#answerAll({ ok: false, errors: [...errors.values()], status });
    }
    this.#review();
  }

  /** @param {Reply} reply */
  #answerAll(reply) {
    for (const resolve of this.#calls.values()) resolve(reply);
    this.#calls.clear();
    this.retire();
  }

  /**
   * @param {number | null} status
   * @param {string | null} signal
   */
  #bury(status, signal) {
    children.delete(this);
    if (children.size === 0) process.off('beforeExit', retireServers).off('exit', killChildren);
    this.#answerAll(this.#refusal
      ? { ok: false, errors: this.#refusal, status: status === badInputStatus ? status : machineFaultStatus }
      : lost(`offstage serve ${signal ? `was ended by ${signal}` : `exited with ${status}`} before it answered`));
  }
}

module.exports = { Server };
