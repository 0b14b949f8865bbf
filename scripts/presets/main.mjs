// Counts the different pixels of generated pairs with offstage and with its peers. Run by scripts/check-presets.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";

import { compare as odiff } from "odiff-bin";
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

import { pair } from "./pairs.mjs";

const PAIRS = 480;

/** @typedef {(each: ReturnType<typeof pair>) => number | Promise<number>} Counter */

/** @type {(options: pixelmatch.PixelmatchOptions) => Counter} */
const byPixelmatch =
  (options) =>
  ({ first, second }) =>
    pixelmatch(first.data, second.data, null, first.width, first.height, options);

/** @type {(options: import("odiff-bin").ODiffOptions) => Counter} */
const byOdiff = (options) => async ({ name }) => {
  const result = await odiff(`first/${name}`, `second/${name}`, "odiff.png", options);
  if (!result.match && result.reason !== "pixel-diff") throw new Error(`odiff on ${name}: ${result.reason}`);
  return result.match ? 0 : result.diffCount;
};

const CHECKS = [
  { flags: "--preset pixelmatch", peer: "pixelmatch", count: byPixelmatch({}) },
  { flags: "--preset playwright", peer: "pixelmatch", count: byPixelmatch({ threshold: 0.2 }) },
  { flags: "--preset pixelmatch --threshold 0", peer: "pixelmatch", count: byPixelmatch({ threshold: 0 }) },
  { flags: "--threshold 0.05", peer: "pixelmatch", count: byPixelmatch({ threshold: 0.05, includeAA: true }) },
  { flags: "--preset odiff", peer: "odiff", count: byOdiff({}) },
  { flags: "--preset odiff --threshold 0.03", peer: "odiff", count: byOdiff({ threshold: 0.03 }) },
];

/** @param {string} flags */
function ourCounts(flags) {
  const run = spawnSync("offstage", ["diff", "first", "second", "--json", ...flags.split(" ")], { encoding: "utf8" });
  if (run.status !== 0 && run.status !== 1) throw new Error(`offstage failed: ${run.error ?? run.stderr}`);
  /** @type {{name: string, different_pixels: number}[]} */
  const tests = JSON.parse(run.stdout).tests;
  return new Map(tests.map((test) => [test.name, test.different_pixels]));
}

const pairs = Array.from({ length: PAIRS }, (_, seed) => pair(seed));
for (const side of /** @type {const} */ (["first", "second"])) {
  rmSync(side, { recursive: true, force: true });
  mkdirSync(side);
  for (const each of pairs) writeFileSync(`${side}/${each.name}`, PNG.sync.write(each[side]));
}

for (const { flags, peer, count } of CHECKS) {
  const ours = ourCounts(flags);
  let agreed = 0;
  let pixels = 0;
  for (const each of pairs) {
    const theirs = await count(each);
    pixels += theirs;
    if (theirs === ours.get(each.name)) agreed++;
    else console.error(`${flags}: ${each.name}: offstage counts ${ours.get(each.name)}, ${peer} ${theirs}`);
  }
  console.log(`${flags}: ${agreed} of ${PAIRS} pairs agree with ${peer}, which counts ${pixels} pixels`);
  if (agreed < PAIRS) process.exitCode = 1;
}
