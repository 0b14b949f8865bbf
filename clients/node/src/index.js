// Pictures from JSON scenes, thumbnails and comparisons, through one warm `offstage serve`.
'use strict';
const { statSync } = require('node:fs');
const path = require('node:path');
const { OffstageError, badInput, problemOf, warn } = require('./errors.js');
const { flagsOf } = require('./program.js');
const { checkOptions, encoded, pathOf } = require('./request.js');
const { Server } = require('./server.js');

/**
 * @typedef {import('./errors.js').Problem} Problem
 * @typedef {string | URL | object} Scene A file, or the scene itself.
 * @typedef {string | URL | Uint8Array | ArrayBuffer} Picture A file, or its bytes.
 */

/**
 * @typedef {object} ClientOptions The flags of `offstage serve`.
 * @property {string | URL | readonly (string | URL)[]} [root] The only folders that may be read.
 * @property {number} [jobs]
 * @property {boolean} [strict]
 * @property {'error' | 'warn'} [missing_glyphs]
 * @property {string} [ccz_key]
 * @property {'fast' | 'small'} [compression]
 * @property {444 | 420} [chroma]
 * @property {'cpu' | 'gl'} [renderer]
 * @property {'auto' | 'egl' | 'osmesa'} [backend]
 * @property {string | number} [device]
 */
const clientOptions =
  ['root', 'jobs', 'strict', 'missing_glyphs', 'ccz_key', 'compression', 'chroma', 'renderer', 'backend', 'device'];

/**
 * @typedef {object} DrawOptions
 * @property {object} [set] Values for the scene's variables.
 * @property {string} [format] An ending such as "webp". The default is "png".
 * @property {number} [frame]
 * @property {number} [time] In seconds.
 * @property {number} [quality]
 * @property {string} [matte]
 * @property {boolean} [lossless]
 */
const drawOptions = ['set', 'format', 'frame', 'time', 'quality', 'matte', 'lossless'];

/**
 * @typedef {DrawOptions & { scale?: number }} RenderOptions
 * @typedef {DrawOptions & { size: number | string | readonly number[], fit?: 'contain' | 'cover' }} ThumbnailOptions
 */

/**
 * @typedef {object} Tolerance
 * @property {number} [max_delta]
 * @property {number} [max_pixels]
 * @property {number} [max_ratio]
 * @property {'pixelmatch' | 'playwright' | 'odiff'} [preset]
 * @property {number} [threshold]
 * @property {readonly (readonly number[])[]} [ignore] Rectangles, each [x, y, w, h].
 * @property {string | URL} [mask]
 */
const tolerances = ['max_delta', 'max_pixels', 'max_ratio', 'preset', 'threshold', 'ignore', 'mask'];

/**
 * The keys of `offstage diff --json`. Where animations differ only in timing, there is only the `note`.
 * @typedef {object} Difference
 * @property {boolean} passed
 * @property {number} different_pixels
 * @property {number} allowed_pixels
 * @property {number} ignored_pixels
 * @property {number} max_delta
 * @property {number[] | null} bounds
 * @property {number[] | null} expected_size
 * @property {number[] | null} actual_size
 * @property {number[][]} regions
 * @property {number[] | null} shift
 * @property {{ at: number, inserted?: number, removed?: number }[]} rows
 * @property {string | null} note
 */

/** Unlike a path, this tells a folder from one that was deleted to make room for it. */
function currentFolder() {
  const { dev, ino } = statSync('.', { bigint: true });
  return `${dev}:${ino}`;
}

/**
 * Absolute, so that they stay put when the current folder changes.
 * @param {NonNullable<ClientOptions['root']>} root
 */
function rootsOf(root) {
  const folders = [root].flat().map(pathOf);
  if (folders.length === 0 || folders.includes('')) throw badInput('expected one folder or more', '/root');
  return folders.map((folder) => path.resolve(folder));
}

/** A server of one's own. It starts with the first call. */
class Client {
  #flags;
  /** @type {Server | undefined} */
  #server;
  /** @type {Set<Promise<unknown>>} */
  #calls = new Set();

  /** @param {ClientOptions} [options] */
  constructor(options = {}) {
    checkOptions(options, clientOptions);
    this.#flags = flagsOf({ ...options, root: options.root === undefined ? undefined : rootsOf(options.root) });
  }

  /**
   * Draws a scene with its variables `set`, and gives the picture's file.
   * @param {Scene} scene
   * @param {RenderOptions} [options]
   * @returns {Promise<Buffer>}
   */
  async render(scene, options = {}) {
    checkOptions(options, [...drawOptions, 'scale']);
    return this.#draw(scene, options);
  }

  /**
   * Gives a small copy of a picture or a scene. `size` is 320, "320x", "x180" or [320, 180].
   * @param {Picture | Scene} source
   * @param {ThumbnailOptions} options
   * @returns {Promise<Buffer>}
   */
  async thumbnail(source, options) {
    checkOptions(options, ['size', 'fit', ...drawOptions]);
    if (options.size === undefined) throw new TypeError('a thumbnail needs a size');
    return this.#draw(source, options);
  }

  /**
   * Compares two pictures, exactly unless a tolerance is given. A difference is not an error.
   * @param {Picture} expected
   * @param {Picture} actual
   * @param {Tolerance} [tolerance]
   * @returns {Promise<Difference>}
   */
  async diff(expected, actual, tolerance = {}) {
    checkOptions(tolerance, tolerances);
    return {
      passed: false, different_pixels: 0, allowed_pixels: 0, ignored_pixels: 0, max_delta: 0, bounds: null,
      expected_size: null, actual_size: null, regions: [], shift: null, rows: [], note: null,
      ...(await this.#ask({ command: 'diff', expected, actual, ...tolerance })),
    };
  }

  /** Ends the server, once the calls that were made are answered. A later call starts another. */
  async close() {
    await Promise.allSettled(this.#calls);
    const server = this.#server;
    server?.retire();
    await server?.ended;
  }

  /**
   * @param {Picture | Scene} scene
   * @param {DrawOptions} options
   */
  async #draw(scene, options) {
    const { data } = await this.#ask({ scene, ...options, format: options.format ?? 'png' });
    return Buffer.from(data, 'base64');
  }

  /** @param {object} request */
  async #ask(request) {
    const call = this.#askOrRetry(encoded(request));
    this.#calls.add(call);
    const { ok, warnings = [], ...reply } = await call.finally(() => this.#calls.delete(call));
    for (const warning of warnings) await warn(problemOf(warning));
    if (!ok) throw new OffstageError(reply.errors.map(problemOf), reply.status);
    return reply;
  }

  /** @param {string} request */
  async #askOrRetry(request) {
    const folder = currentFolder();
    const reply = await this.#serverIn(folder).ask(request);
    return reply.is_lost && currentFolder() === folder ? this.#serverIn(folder).ask(request) : reply;
  }

  /**
   * A server's folder settles both its relative paths and what it may read.
   * @param {string} folder
   */
  #serverIn(folder) {
    if (!this.#server?.takesCalls || this.#server.folder !== folder) {
      this.#server?.retire();
      this.#server = new Server(this.#flags, folder);
    }
    return this.#server;
  }
}

const shared = new Client();
const render = shared.render.bind(shared);
const thumbnail = shared.thumbnail.bind(shared);
const diff = shared.diff.bind(shared);

module.exports = { render, thumbnail, diff, Client, OffstageError };
