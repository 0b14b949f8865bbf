// Real runs of offstage in a scratch folder, whose reports the tests open.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createCanvas } from '@napi-rs/canvas';

const { SCENES = '' } = process.env;
export const markup = `<img src=x onerror="throw 1"><!--<script>&amp;`;
export const longName = 'checkout/signed-in-customer-with-a-full-basket-on-a-desktop-';
export const folder = mkdtempSync(join(tmpdir(), 'offstage-report-'));

/**
 * @param {string} name
 * @param {string | Buffer | object} content
 */
export function write(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  const isPlain = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(join(folder, name), isPlain ? content : JSON.stringify(content));
}

/**
 * @param {number} status
 * @param {string} line
 */
export function shell(status, line) {
  const run = spawnSync('sh', ['-c', line], { cwd: folder, encoding: 'utf8', maxBuffer: Infinity });
  assert.equal(run.status, status, run.stderr);
  return run.stdout;
}

/**
 * @param {string} fill
 * @param {string} id
 */
export const button = (fill, id = 'button') => ({
  size: [32, 32],
  background: 'white',
  nodes: [{ type: 'rect', id, position: [4, 8], size: [24, 10], fill }],
});

/** One test of each status, and one whose names are markup. */
export function makeSuite() {
  const lake = readFileSync(join(SCENES, 'hello.json'), 'utf8');
  write('suite/title/lake.json', lake);
  for (const name of ['button', 'same', 'gone', 'broken', 'wider']) write(`suite/${name}.json`, button('blue'));
  write(`suite/x${markup}.json`, button('blue', `</script>${markup}`));
  write('suite/gone.json', { size: [8, 8] });
  shell(0, 'offstage test suite --update');
  write('suite/title/lake.json', lake.replace('[330, 430]', '[352, 426]').replace('"radius": 56', '"radius": 62'));
  write('suite/button.json', button('red'));
  write('suite/wider.json', { ...button('blue'), size: [40, 32] });
  write('suite/broken.json', { ...button('blue'), backgrund: 'red' });
  write('suite/new.json', button('teal', 'other'));
  write(`suite/x${markup}.json`, button('red', `</script>${markup}`));
  rmSync(join(folder, 'suite/gone.json'));
  shell(2, 'offstage test suite --report suite.html');
}

/** @param {{height?: number, rows?: number[], price?: string, shift?: number[], dot?: boolean}} look */
function screenshot({ height = 400, rows, price = '#2563eb', shift = [0, 0], dot = false }) {
  const context = createCanvas(600, rows ? 40 + 30 * rows.length : height).getContext('2d');
  /** @type {(colour: string, ...box: [number, number, number, number]) => void} */
  const fill = (colour, ...box) => {
    context.fillStyle = colour;
    context.fillRect(...box);
  };
  fill('white', 0, 0, 600, context.canvas.height);
  context.translate(shift[0], shift[1]);
  const lines = rows ?? Array.from({ length: Math.floor(height / 30) - 1 }, (_, row) => row);
  for (const [place, row] of lines.entries()) {
    const top = 20 + 30 * place;
    context.font = '15px "DejaVu Sans"';
    fill(`hsl(${(row * 47) % 360}, 60%, 60%)`, 20, top, 10 + ((row * 37) % 50), 20);
    context.fillStyle = '#222';
    context.fillText(`Order ${1000 + row * 7919}, for ${row * row} items`, 100, top + 15);
    fill(place === lines.length - 3 ? price : '#2563eb', 500, top, 60, 20);
  }
  if (dot) fill('black', 400, 200, 1, 1);
  return context.canvas.toBuffer('image/png');
}

/** Two folders of screenshots, as a page and as a folder. */
export function makeScreens() {
  const rows = Array.from({ length: 12 }, (_, row) => row);
  const price = 'tomato';
  for (const [name, before, after] of /** @type {[string, object, object][]} */ ([
    ['button', {}, { price }],
    ['dot', {}, { dot: true }],
    ['inserted', { rows }, { rows: [0, 1, 40, ...rows.slice(2)], price }],
    ['removed', { rows }, { rows: [0, 1, ...rows.slice(3)] }],
    ['shifted', {}, { shift: [3, -2], price }],
    ['tall', { height: 8000 }, { height: 8000, price }],
    [`${longName}light`, {}, { price }],
    [`${longName}dark`, {}, { price }],
  ])) {
    write(`before/${name}.png`, screenshot(before));
    write(`after/${name}.png`, screenshot(after));
  }
  shell(1, 'offstage diff before after --report screens.html --report site/ --failures whole');
}

/** Nodes that lie close together, and move. */
export function makeCrowd() {
  for (const [y, status, flag] of /** @type {const} */ ([[20, 0, '--update'], [120, 1, '--report crowd.html']])) {
    const nodes = ['first_button', 'second_button', 'third_button', 'fourth_button'].map((id, place) => (
      { type: 'rect', id, position: [200 + 14 * place, y + 2 * place], size: [10, 10], fill: 'blue' }));
    write('crowd/crowd.json', { size: [400, 200], background: 'white', nodes });
    shell(status, `offstage test crowd ${flag}`);
  }
  return 'crowd.html';
}

export function makeExample() {
  const scenes = ['frosted', 'hello', 'lines', 'snow', 'water'].map((name) => `${name}.json`);
  for (const name of ['art', ...scenes]) cpSync(join(SCENES, name), join(folder, 'ui', name), { recursive: true });
  shell(0, 'offstage test ui --update && rm ui/golden/snow*');
  for (const [name, before, now] of [
    ['ui/hello.json', '"radius": 56', '"radius": 66'],
    ['ui/hello.json', '430], "fill": "#1a1140"', '430], "fill": "#ffe9c7"'],
    ['ui/frosted.json', '"radius": 28', '"radius": 8'],
    ['ui/lines.json', '"point_size": 6', '"point_size": 9'],
  ]) {
    write(name, readFileSync(join(folder, name), 'utf8').replace(before, now));
  }
  shell(1, 'offstage test ui --report example.html');
  return 'example.html';
}

/**
 * A card whose every row fails.
 * @param {string} name
 * @param {number} count
 */
export function makeRows(name, count) {
  const card = { ...button('{{fill}}'), variables: { fill: 'blue' } };
  write(`${name}/card.json`, card);
  const steps = /** @type {const} */ ([['blue', 0, '--update'], ['red', 1, `--report ${name}.html`]]);
  for (const [fill, status, flag] of steps) {
    write(`${name}.csv`, ['fill', ...Array.from({ length: count }, () => fill)].join('\n'));
    shell(status, `offstage test ${name} --data ${name}.csv ${flag}`);
  }
  return `${name}.html`;
}
