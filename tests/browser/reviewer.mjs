// Drives the browser that BROWSER names, as someone who reads a report would.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import puppeteer from 'puppeteer-core';

/** @typedef {import('puppeteer-core').Page} Page */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */

const { BROWSER = '', SCREENSHOTS = '' } = process.env;
const isFirefox = /firefox[^/]*$/.test(BROWSER);
mkdirSync(SCREENSHOTS, { recursive: true });

export const browser = await puppeteer.launch({
  browser: isFirefox ? 'firefox' : 'chrome',
  executablePath: BROWSER,
  // Chromium will not start its sandbox as root, which CI containers are.
  args: !isFirefox && process.getuid?.() === 0 ? ['--no-sandbox'] : [],
  defaultViewport: { width: 1360, height: 720 },
});

export class Reviewer {
  /** @type {string[]} Errors that the page logged, and what it fetched from the network. */
  problems = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => this.problems.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && this.problems.push(message.text()));
    page.on('request', (sent) => /^(file|data):/.test(sent.url()) || this.problems.push(sent.url()));
  }

  /** @param {string} keys Separated by spaces, such as `j 2 Shift+ArrowLeft`. */
  async press(keys) {
    for (const chord of keys.split(' ')) {
      const parts = /** @type {import('puppeteer-core').KeyInput[]} */ (chord === '+' ? ['+'] : chord.split('+'));
      for (const key of parts) await this.page.keyboard.down(key);
      for (const key of parts.reverse()) await this.page.keyboard.up(key);
    }
  }

  /** @param {string} words */
  async find(words) {
    await this.press('/');
    await this.page.keyboard.type(words);
    await this.press('Enter');
  }

  /** @param {string} label Its start. */
  async clickButton(label) {
    const labels = await this.texts('button');
    const index = labels.findIndex((text) => text.startsWith(label));
    assert.ok(index >= 0, `no "${label}" among ${labels}`);
    await (await this.page.$$('button'))[index].click();
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (found) => found.map((each) => each.textContent ?? ''));
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector))[0];
  }

  /**
   * @param {string} selector
   * @returns {Promise<Rect[]>} Of those that can be seen.
   */
  rects(selector) {
    return this.page.$$eval(selector, (found) => found
      .filter((each) => each.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      .map((each) => each.getBoundingClientRect().toJSON())
      .map(({ x, y, width, height }) => ({ x, y, width, height })));
  }

  /** @param {string} selector */
  async rect(selector) {
    const [first] = await this.rects(selector);
    assert.ok(first, `${selector} cannot be seen`);
    return first;
  }

  /**
   * Where a point of the picture is in the window.
   * @param {number} x
   * @param {number} y
   * @returns {Promise<[number, number]>}
   */
  async at(x, y, sheet = 0) {
    const rect = (await this.rects('.sheet'))[sheet];
    const zoom = rect.width / Number(/(\d+) ×/.exec((await this.texts('figcaption span'))[sheet])?.[1]);
    return [rect.x + x * zoom, rect.y + y * zoom];
  }

  /** @param {Rect} [clip] */
  async screen(clip) {
    await this.page.waitForFunction(() => !document.querySelector('[aria-busy]'));
    return PNG.sync.read(Buffer.from(await this.page.screenshot({ clip, captureBeyondViewport: false })));
  }

  /**
   * The colour on the screen at a point of the picture.
   * @param {number} x
   * @param {number} y
   */
  async colourAt(x, y, sheet = 0) {
    const [left, top] = (await this.at(x, y, sheet)).map(Math.floor);
    return [...(await this.screen({ x: left, y: top, width: 1, height: 1 })).data.subarray(0, 3)].join();
  }

  /** @param {string} name */
  async keepScreenshot(name) {
    await this.page.waitForFunction(() => !document.querySelector('[aria-busy]'));
    await this.page.screenshot({ path: `${join(SCREENSHOTS, name)}.png` });
  }

  /**
   * @param {[number, number]} from
   * @param {[number, number]} to
   */
  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 2 });
    await this.page.mouse.up();
  }

  /** @param {number} steps */
  async travel(steps) {
    await this.page.evaluate((count) => new Promise((resolve) => {
      addEventListener('hashchange', () => resolve(0), { once: true });
      history.go(count);
    }), steps);
  }

  /** What is on the clipboard. */
  async pasted() {
    await this.page.waitForFunction(() => document.body.innerText.includes('Copied'));
    await this.page.evaluate(() => document.body.appendChild(document.createElement('textarea')).focus());
    await this.press('Control+v');
    return this.page.$eval('textarea', (area) => (area.remove(), area.value));
  }
}
