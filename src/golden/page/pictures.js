/* exported TestPictures, makeCanvas, drawScaled, colourAt */
'use strict';

/** @typedef {HTMLImageElement | HTMLCanvasElement} Picture */

/** @param {Size} size */
function makeCanvas({ width, height }) {
  const canvas = Object.assign(make('canvas'), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

/** @type {WeakMap<Picture, Picture>} */
const halves = new WeakMap();

/**
 * Shrinks by halves first, as a canvas that shrinks further in one go skips pixels, and thin changes with them.
 * @param {CanvasRenderingContext2D} context
 * @param {Picture} picture
 * @param {Box} from
 * @param {Box} to
 */
function drawScaled(context, picture, from, to) {
  context.imageSmoothingEnabled = to[2] < from[2];
  if (2 * to[2] * context.getTransform().a > from[2]) return context.drawImage(picture, ...from, ...to);
  let half = halves.get(picture);
  if (!half) {
    const smaller = makeCanvas({ width: Math.ceil(picture.width / 2), height: Math.ceil(picture.height / 2) });
    smaller.drawImage(picture, 0, 0, picture.width / 2, picture.height / 2);
    halves.set(picture, (half = smaller.canvas));
  }
  drawScaled(context, half, /** @type {Box} */ (from.map((length) => length / 2)), to);
}

/** One test's pictures. Each is loaded, or put together from its tiles, when it is first asked for. */
class TestPictures {
  static #tileSide = 32;

  #stored;
  /** @type {Map<Role | 'aligned', Promise<Picture>>} */
  #made = new Map();

  /** @param {NonNullable<Entry['pictures']>} stored */
  constructor(stored) {
    this.#stored = stored;
  }

  /** @param {Role | 'aligned'} role The last is the expected picture with its rows where the actual one has them. */
  get(role) {
    const made = this.#made.get(role) ?? (role === 'aligned' ? this.#align() : this.#compose(role));
    this.#made.set(role, made);
    return made;
  }

  /**
   * @param {Role} role
   * @returns {Promise<Picture>}
   */
  async #compose(role) {
    const stored = /** @type {Stored} */ (this.#stored[role]);
    const { file = '', tiles } = stored;
    if (!tiles) return TestPictures.#load(file);
    const isActual = role === 'actual';
    const [guess, pack] = await Promise.all([
      isActual ? this.#align() : this.#fade(stored),
      file && TestPictures.#load(file),
    ]);
    if (!pack) return guess;
    const context = /** @type {CanvasRenderingContext2D} */ (guess.getContext('2d'));
    const side = TestPictures.#tileSide;
    /** @type {(index: number, width: number) => Box} */
    const boxOf = (index, width) => {
      const columns = Math.ceil(width / side);
      return [(index % columns) * side, Math.floor(index / columns) * side, side, side];
    };
    for (const [slot, tile] of tiles.entries()) {
      if (isActual) context.clearRect(...boxOf(tile, stored.width));
      context.drawImage(pack, ...boxOf(slot, pack.width), ...boxOf(tile, stored.width));
    }
    return guess;
  }

  /** @returns {Promise<HTMLCanvasElement>} */
  async #align() {
    const expected = await this.get('expected');
    const context = makeCanvas(/** @type {Stored} */ (this.#stored.actual));
    for (const { top, bottom, dx, dy } of this.#stored.moves) {
      context.drawImage(expected, 0, top, expected.width, bottom - top, dx, top + dy, expected.width, bottom - top);
    }
    return context.canvas;
  }

  /**
   * @param {Size} size
   * @returns {Promise<HTMLCanvasElement>}
   */
  async #fade(size) {
    const actual = await this.get('actual');
    const context = makeCanvas(size);
    context.save();
    context.fillStyle = 'white';
    context.fillRect(0, 0, actual.width, actual.height);
    Object.assign(context, { globalAlpha: 0.2, globalCompositeOperation: 'luminosity' });
    context.drawImage(actual, 0, 0);
    context.restore();
    return context.canvas;
  }

  /**
   * @param {string} file
   * @returns {Promise<HTMLImageElement>}
   */
  static async #load(file) {
    const src = picturePrefix ? `${picturePrefix}${file}.png` : await TestPictures.#embedded(file);
    const problem = picturePrefix
      ? `Cannot load ${src}. Keep this page in the folder with its pictures.`
      : 'Cannot load this picture. The page may have been cut short.';
    return new Promise((resolve, reject) => {
      const image = new Image();
      Object.assign(image, { onload: () => resolve(image), onerror: () => reject(new Error(problem)), src });
    });
  }

  /** @param {string} file The page may still be arriving. A block is whole once something follows it. */
  static async #embedded(file) {
    while (document.readyState === 'loading' && !document.getElementById(file)?.nextSibling) {
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return document.getElementById(file)?.textContent ?? 'data:,';
  }
}

/**
 * A swatch of one pixel, and its value. Nothing if it lies outside.
 * @param {Picture} picture
 * @param {number} x
 * @param {number} y
 */
function colourAt(picture, x, y) {
  if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return [];
  const context = makeCanvas({ width: 1, height: 1 });
  context.drawImage(picture, x, y, 1, 1, 0, 0, 1, 1);
  context.canvas.className = 'swatch';
  try {
    const channels = [...context.getImageData(0, 0, 1, 1).data];
    const hex = channels.map((value) => value.toString(16).padStart(2, '0')).join('');
    // A canvas premultiplies, which rounds a translucent colour.
    return [context.canvas, channels[3] === 255 ? `#${hex.slice(0, 6)}` : `≈#${hex}`];
  } catch {
    // A page that is opened from a disk may show the files beside it, but not read them.
    return [context.canvas];
  }
}
