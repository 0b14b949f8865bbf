// The HTML report of real runs, in a real browser. scripts/test-report runs this.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { chromium } from 'playwright-core';

/** @typedef {import('playwright-core').Page} Page */

const { CHROMIUM, SCENES = '', SCREENSHOTS = '' } = process.env;
const markup = `<img src=x onerror="throw 1"><!--<script>&amp;`;
const folder = mkdtempSync(join(tmpdir(), 'offstage-report-'));
const browser = await chromium.launch({ executablePath: CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * @param {string} name
 * @param {string | object} content
 */
function write(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
}

/**
 * @param {number} status
 * @param {string[]} words
 */
function offstage(status, ...words) {
  const run = spawnSync('offstage', words, { cwd: folder, encoding: 'utf8', maxBuffer: Infinity });
  assert.equal(run.status, status, run.stderr);
}

/**
 * @param {string} fill
 * @param {string} id
 */
const button = (fill, id = 'button') => ({
  size: [32, 32],
  background: 'white',
  nodes: [{ type: 'rect', id, position: [4, 8], size: [24, 10], fill }],
});

/** One test of each status, and one whose names are markup. */
function makeSuite() {
  const lake = readFileSync(join(SCENES, 'hello.json'), 'utf8');
  write('suite/title/lake.json', lake);
  for (const name of ['button', 'same', 'gone', 'broken', 'wider']) write(`suite/${name}.json`, button('blue'));
  write(`suite/x${markup}.json`, button('blue', `</script>${markup}`));
  offstage(0, 'test', 'suite', '--update');
  write('suite/title/lake.json', lake.replace('[330, 430]', '[352, 426]').replace('"radius": 56', '"radius": 62'));
  write('suite/button.json', button('red'));
  write('suite/wider.json', { ...button('blue'), size: [40, 32] });
  write('suite/broken.json', { ...button('blue'), backgrund: 'red' });
  write('suite/new.json', button('teal'));
  write(`suite/x${markup}.json`, button('red', `</script>${markup}`));
  rmSync(join(folder, 'suite/gone.json'));
  offstage(2, 'test', 'suite', '--report', 'suite.html');
}
makeSuite();

/**
 * A test of a page that must also log no error and fetch nothing.
 * @param {string} title
 * @param {(page: Page) => Promise<void>} steps
 * @param {() => string} makeReport
 */
function pageTest(title, steps, makeReport = () => 'suite.html') {
  test(title, async () => {
    const url = pathToFileURL(join(folder, makeReport())).href;
    const page = await browser.newPage({ viewport: { width: 1360, height: 720 } });
    page.setDefaultTimeout(10_000);
    /** @type {string[]} */
    const problems = [];
    page.on('pageerror', (error) => problems.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (sent) => sent.url() === url || sent.url().startsWith('data:') || problems.push(sent.url()));
    await page.goto(url);
    await steps(page);
    await page.close();
    assert.deepEqual(problems, []);
  });
}

/**
 * @param {Page} page
 * @param {string} words
 */
async function find(page, words) {
  await page.locator('#search').fill(words);
  await page.keyboard.press('Enter');
}

/**
 * @param {Page} page
 * @param {string} name
 */
const keepScreenshot = (page, name) => page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });

/**
 * Where points of the 32 × 32 picture in a pane are on the screen.
 * @param {Page} page
 */
async function sheetOf(page, pane = 0) {
  const box = await page.locator('.sheet').nth(pane).boundingBox();
  assert.ok(box);
  const zoom = box.width / 32;
  /** @type {(x: number, y: number) => [number, number]} */
  const at = (x, y) => [box.x + x * zoom, box.y + y * zoom];
  return { zoom, at };
}

/**
 * The colour on the screen at a point of the picture.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
async function colourAt(page, x, y, pane = 0) {
  const [left, top] = (await sheetOf(page, pane)).at(x, y).map(Math.floor);
  const context = createCanvas(1, 1).getContext('2d');
  context.drawImage(await loadImage(await page.screenshot({ clip: { x: left, y: top, width: 1, height: 1 } })), 0, 0);
  return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].join();
}

const [red, blue, white] = ['255,0,0', '0,0,255', '255,255,255'];

pageTest('trouble comes first, and filters narrow the list', async (page) => {
  const names = () => page.locator('.row b').allTextContents();
  assert.deepEqual(await names(), [
    'broken', 'button', 'title/lake', 'wider', `x${markup}`, 'new', 'suite/golden/gone.png',
  ]);
  assert.match(await page.locator('#message').innerText(), /broken\.json:1:\d+: \/backgrund: unknown key/);
  await keepScreenshot(page, 'error');
  await page.getByRole('button', { name: '4 failed' }).click();
  await page.getByRole('button', { name: '1 passed' }).click();
  assert.deepEqual(await names(), ['broken', 'new', 'suite/golden/gone.png', 'same']);
  await page.getByRole('button', { name: '4 failed' }).click();
  await page.keyboard.type('/BOAT');
  assert.deepEqual(await names(), ['title/lake']);
  await find(page, 'no such thing');
  assert.equal(await page.locator('#name').innerText(), 'No test matches');
  for (const key of 'jk1234+-0fcoa') await page.keyboard.press(key);
});

pageTest('the four views show the right pictures', async (page) => {
  await page.keyboard.press('j');
  assert.deepEqual([await colourAt(page, 10, 14), await colourAt(page, 10, 14, 1)], [blue, red]);
  await page.mouse.move(...(await sheetOf(page)).at(10.5, 14.5));
  assert.equal(await page.locator('#pixel').textContent(), '10,14  #0000ff → #ff0000');

  await page.keyboard.press('2');
  assert.deepEqual([await colourAt(page, 10, 12), await colourAt(page, 22, 12)], [blue, red]);
  const { at } = await sheetOf(page);
  await page.mouse.move(...at(16, 25));
  await page.mouse.down();
  await page.mouse.move(...at(6, 25));
  await page.mouse.up();
  assert.equal(await colourAt(page, 10, 12), red);
  for (let step = 0; step < 12; ++step) await page.keyboard.press('ArrowRight');
  assert.equal(await colourAt(page, 22, 12), blue);

  await page.keyboard.press('3');
  for (const role of ['actual', 'expected']) await page.locator(`.layer.${role}`).waitFor();
  await page.keyboard.press('ArrowRight');
  assert.equal(await colourAt(page, 10, 14), red);
  await page.keyboard.press('ArrowLeft');
  assert.equal(await colourAt(page, 10, 14), blue);

  await page.keyboard.press('4');
  assert.equal(await page.locator('.layer img').getAttribute('alt'), 'Difference');
  assert.notEqual(await colourAt(page, 10, 14), await colourAt(page, 10, 25));
});

pageTest('zoom is crisp, and outlines follow it', async (page) => {
  await page.keyboard.press('j');
  await page.keyboard.press('0');
  assert.equal((await sheetOf(page)).zoom, 1);
  for (let step = 0; step < 5; ++step) await page.keyboard.press('+');
  const { zoom, at } = await sheetOf(page);
  const [x, y] = at(4, 8);
  assert.equal(zoom, 8);
  assert.deepEqual(await page.locator('.outline').first().boundingBox(), { x, y, width: 192, height: 80 });
  await page.keyboard.press('o');
  assert.deepEqual([await colourAt(page, 3.8, 14), await colourAt(page, 4.2, 14)], [white, blue]);
});

pageTest('panes pan together', async (page) => {
  await find(page, 'lake');
  await page.getByRole('button', { name: 'boat changed' }).click();
  const scrolls = () => page.locator('.pane').evaluateAll((panes) => panes.map((pane) => pane.scrollLeft));
  const [before] = await scrolls();
  await keepScreenshot(page, 'zoomed');
  await page.mouse.move(600, 350);
  await page.mouse.down();
  await page.mouse.move(500, 350, { steps: 4 });
  await page.mouse.up();
  await page.waitForFunction((left) => document.querySelectorAll('.pane')[1].scrollLeft === left, before + 100);
  assert.deepEqual(await scrolls(), [before + 100, before + 100]);
});

pageTest('names stay text', async (page) => {
  await find(page, 'onerror');
  assert.equal(await page.locator('#name').innerText(), `x${markup}`);
  assert.equal(await page.locator('.outline').first().textContent(), `</script>${markup}`);
  assert.equal(await page.locator('img[src=x]').count(), 0);
});

pageTest('a missing golden and a new size show what there is', async (page) => {
  await page.keyboard.type('j2');
  await find(page, 'new');
  assert.deepEqual(await page.locator('figcaption').allTextContents(), ['Actual · 32 × 32']);
  await find(page, 'wider');
  assert.deepEqual(await page.locator('figcaption span').allTextContents(), ['Expected · 32 × 32', 'Actual · 40 × 32']);
  await keepScreenshot(page, 'sizes');
});

pageTest('the theme follows the system, and a narrow window does not overflow', async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.keyboard.type('jj');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.locator('html.dark').waitFor();
  await page.keyboard.press('2');
  await keepScreenshot(page, 'dark');
  assert.notEqual(await background(), light);
  await page.keyboard.press('t');
  assert.equal(await background(), light);
  await page.setViewportSize({ width: 400, height: 900 });
  await keepScreenshot(page, 'narrow');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400);
});

function makeExampleReport() {
  const scenes = ['frosted', 'hello', 'lines', 'snow', 'water'].map((name) => `${name}.json`);
  for (const name of ['art', ...scenes]) cpSync(join(SCENES, name), join(folder, 'ui', name), { recursive: true });
  const inputs = scenes.map((name) => `ui/${name}`);
  offstage(0, 'test', ...inputs.filter((input) => input !== 'ui/snow.json'), '--update');
  for (const [name, before, now] of [
    ['ui/hello.json', '"radius": 56', '"radius": 66'],
    ['ui/hello.json', '430], "fill": "#1a1140"', '430], "fill": "#ffe9c7"'],
    ['ui/frosted.json', '"radius": 28', '"radius": 8'],
    ['ui/lines.json', '"point_size": 6', '"point_size": 9'],
  ]) {
    write(name, readFileSync(join(folder, name), 'utf8').replace(before, now));
  }
  offstage(1, 'test', ...inputs, '--report', 'example.html');
  return 'example.html';
}

pageTest("the manual's example names its nodes and its command", async (page) => {
  await page.keyboard.press('j');
  assert.deepEqual(await page.locator('figure:last-child .outline').allTextContents(), ['sun', 'boat']);
  assert.equal(await page.locator('#command').innerText(), 'offstage test ui/hello.json --update');
  const widthOfSun = (/** @type {string} */ figure) =>
    page.locator(`figure:${figure} .outline`).first().evaluate((outline) => outline.clientWidth);
  const growth = (await widthOfSun('last-child')) / (await widthOfSun('first-child'));
  assert.ok(Math.abs(growth - 66 / 56) < 0.05, `each picture has its own outline, but it grew by ${growth}`);
  await keepScreenshot(page, 'report');
}, makeExampleReport);

function makeLargeReport() {
  write('rows.csv', ['number', ...Array.from({ length: 3000 }, (_, row) => row)].join('\n'));
  for (const [fill, status, flag] of /** @type {const} */ ([['blue', 0, '--update'], ['red', 1, '--report=l.html']])) {
    write('large/card.json', button(fill));
    offstage(status, 'test', 'large', '--data', 'rows.csv', flag);
  }
  return 'l.html';
}

pageTest('3,000 failures make only a screenful of rows and pictures', async (page) => {
  await page.keyboard.press('End');
  assert.equal(await page.locator('#position').innerText(), '3000 of 3000');
  assert.equal(await colourAt(page, 10, 14, 1), red);
  assert.ok((await page.locator('img').count()) < 30);
  await keepScreenshot(page, 'large');
  await find(page, 'card/1234');
  assert.equal(await page.locator('#position').innerText(), '1 of 1');
}, makeLargeReport);
