// Pairs of pictures that lie close to each decision of a preset. The same seed gives the same pair.
import { PNG } from "pngjs";

/** @typedef {{width: number, height: number}} Size */
/** @typedef {(end: number) => number} Below Gives whole numbers below its argument. */
/** @typedef {(x: number, y: number) => number[]} ColorAt */

/** @type {(seed: number) => Below} */
function seeded(seed) {
  let state = BigInt(seed);
  return (end) => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 33n) % end;
  };
}

/** @type {(size: Size, colorAt: ColorAt) => PNG} */
function painted({ width, height }, colorAt) {
  const picture = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) {
    const color = colorAt(i % width, Math.floor(i / width));
    picture.data.set(Uint8ClampedArray.from(color), 4 * i);
  }
  return picture;
}

/** @type {(picture: PNG, x: number, y: number) => number[]} */
const colorOf = (picture, x, y) => [...picture.data.subarray(4 * (y * picture.width + x)).subarray(0, 4)];

/** @type {Record<string, (size: Size, below: Below, color: () => number[]) => [PNG, PNG]>} */
const KINDS = {
  // Steps of about the size of the thresholds.
  noise(size, below, color) {
    const first = painted(size, color);
    const reach = 20 + below(70);
    /** @type {(level: number, channel: number) => number} */
    const nudged = (level, channel) => (channel === 3 && level === 255 ? 255 : level + below(2 * reach) - reach);
    return [first, painted(size, (x, y) => colorOf(first, x, y).map(nudged))];
  },

  // Smooth edges that move by less than two pixels.
  discs(size, below, color) {
    const ground = color();
    const discs = Array.from({ length: 1 + below(5) }, () => ({
      x: below(size.width),
      y: below(size.height),
      radius: 2 + below(20),
      fill: color(),
    }));
    /** @param {number} shift */
    const drawn = (shift) =>
      painted(size, (x, y) =>
        discs.reduce((under, disc) => {
          const cover = Math.min(1, Math.max(0, disc.radius - Math.hypot(x - disc.x - shift, y - disc.y)));
          return under.map((level, channel) => level + (disc.fill[channel] - level) * cover);
        }, ground),
      );
    return [drawn(0), drawn((1 + below(15)) / 10)];
  },

  // Few colours, so that neighbours tie.
  blocks(size, below, color) {
    const palette = Array.from({ length: 3 + below(3) }, color);
    const any = () => palette[below(palette.length)];
    const side = 1 + below(4);
    const cells = painted(size, any);
    /** @type {ColorAt} */
    const cell = (x, y) => colorOf(cells, Math.floor(x / side), Math.floor(y / side));
    const speckled = () => painted(size, (x, y) => (below(8) === 0 ? any() : cell(x, y)));
    return [speckled(), speckled()];
  },
};

/** @param {number} seed */
export function pair(seed) {
  const below = seeded(seed);
  const kind = Object.keys(KINDS)[seed % 3];
  const isOpaque = seed % 2 === 0;
  // One side in ten is so short that every pixel is on the border.
  const side = () => (below(10) === 0 ? 1 + below(2) : 3 + below(70));
  const color = () => [below(256), below(256), below(256), isOpaque ? 255 : [0, 255, below(256), below(256)][below(4)]];
  const [first, second] = KINDS[kind]({ width: side(), height: side() }, below, color);
  return { name: `${seed}-${kind}-${isOpaque ? "opaque" : "translucent"}.png`, first, second };
}
