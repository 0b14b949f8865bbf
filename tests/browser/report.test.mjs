// The HTML report of real runs, in a real browser. scripts/test-report runs this.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { browser, Reviewer } from './reviewer.mjs';
import * as runs from './runs.mjs';

/** @typedef {import('./reviewer.mjs').Rect} Rect */

const { folder, longName, markup, shell, write } = runs;
const [red, blue, white, tomato, price] = ['255,0,0', '0,0,255', '255,255,255', '255,99,71', '37,99,235'];
const phone = { width: 380, height: 740 };

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});
runs.makeSuite();
runs.makeScreens();

/**
 * A test of a page that must also log no error and fetch nothing.
 * @param {string} title
 * @param {string | (() => string)} report Its file, which an address may follow.
 * @param {(user: Reviewer) => Promise<void>} steps
 */
function pageTest(title, report, steps) {
  test(title, async () => {
    const user = new Reviewer(await browser.newPage());
    try {
      await user.page.goto(`${pathToFileURL(folder)}/${typeof report === 'string' ? report : report()}`);
      await steps(user);
      assert.deepEqual(user.problems, []);
    } finally {
      await user.page.close();
    }
  });
}

/** @type {(one: number, other: number, by?: number) => void} */
const assertNear = (one, other, by = 1.5) => assert.ok(Math.abs(one - other) <= by, `${one} is not near ${other}`);

/** @type {(inner: Rect, outer: Rect) => boolean} */
const isInside = (inner, outer) => inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width + 1 &&
  inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height + 1;

/** @type {(one: Rect, other: Rect) => boolean} */
const overlap = (one, other) => one.x < other.x + other.width && other.x < one.x + one.width &&
  one.y < other.y + other.height && other.y < one.y + one.height;

pageTest('an address opens on its test and view, and Back goes back', 'suite.html', async (user) => {
  /** @param {Reviewer} reader */
  const shown = async (reader) => [await reader.text('#name'), await reader.text('#views [aria-pressed=true]')];
  await user.press('j j j j 2');
  const colleague = new Reviewer(await browser.newPage());
  await colleague.page.goto(await user.page.evaluate(() => location.href));
  assert.deepEqual(await shown(colleague), [`x${markup}`, 'Slider']);
  await colleague.page.close();
  await user.page.bringToFront();
  await user.travel(-2);
  assert.deepEqual(await shown(user), ['wider', 'Side by side']);
  await user.travel(2);
  assert.deepEqual(await shown(user), [`x${markup}`, 'Slider']);
});

pageTest('an address may name a test that passed', 'suite.html#test=same', async (user) => {
  assert.equal(await user.text('#name'), 'same');
});

pageTest('an address that names no test says so', 'suite.html#test=%3Cb%3Enone&view=x&status=y', async (user) => {
  assert.equal(await user.text('#notice'), 'This report has no test named <b>none.');
  assert.equal(await user.text('#name'), 'broken');
});

pageTest('trouble comes first, and the filter lists what was asked for', 'suite.html', async (user) => {
  const names = () => user.texts('.row b');
  const failures = ['button', 'title/lake', 'wider', `x${markup}`];
  const trouble = ['broken', ...failures, 'new', 'suite/golden/gone.png'];
  assert.deepEqual(await names(), trouble);
  assert.match(await user.text('#message'), /broken\.json:1:\d+: \/backgrund: unknown key/);
  await user.keepScreenshot('error');
  await user.press('/ B O A T');
  assert.deepEqual(await names(), ['title/lake']);
  await user.press('Escape');
  assert.deepEqual([await names(), await user.page.$eval('input#search', (box) => box.value)], [trouble, '']);
  await user.find('failed');
  assert.deepEqual(await names(), failures);
  await user.find('same');
  assert.deepEqual(await names(), ['same']);
  await user.clickButton('4 failed');
  assert.equal(await user.text('#name'), 'No test matches');
  await user.press('j k 1 2 3 4 + - 0 f w c o l x a ArrowLeft PageDown');
  await user.clickButton('Show 1 test of another status');
  assert.deepEqual(await names(), ['same']);
  await user.press('Escape');
  await user.clickButton('4 failed');
  assert.deepEqual(await names(), failures);
  await user.clickButton('4 failed');
  assert.deepEqual(await names(), trouble);
});

pageTest('the four views show the right pictures', 'suite.html#test=button', async (user) => {
  assert.deepEqual([await user.colourAt(10, 14), await user.colourAt(10, 14, 1)], [blue, red]);
  await user.page.mouse.move(...(await user.at(10.5, 14.5)));
  assert.equal(await user.text('#pixel'), '10,14  #0000ff → #ff0000');

  await user.press('2');
  assert.deepEqual([await user.colourAt(10, 12), await user.colourAt(22, 12)], [blue, red]);
  await user.drag(await user.at(16, 25), await user.at(6, 25));
  assert.equal(await user.colourAt(10, 12), red);
  for (let step = 0; step < 12; ++step) await user.press('ArrowRight');
  assert.equal(await user.colourAt(22, 12), blue);

  await user.press('3');
  for (const role of ['actual', 'expected']) await user.page.waitForSelector(`[data-shown=${role}]`);
  await user.press('ArrowRight');
  assert.equal(await user.colourAt(10, 14), red);
  await user.press('ArrowLeft');
  assert.equal(await user.colourAt(10, 14), blue);

  assert.deepEqual(await user.rects('#legend'), []);
  await user.press('4');
  assert.deepEqual([await user.colourAt(10, 14), await user.colourAt(10, 25)], [red, white]);
  const swatch = await user.rect('#legend .differs');
  const { data } = await user.screen({ x: Math.round(swatch.x + 5), y: Math.round(swatch.y + 5), width: 1, height: 1 });
  assert.equal(data.subarray(0, 3).join(), red);
});

for (const report of ['screens.html', 'site/index.html']) {
  pageTest(`${report} puts each picture together as --failures has it`, `${report}#view=blink`, async (user) => {
    await user.page.setViewport({ width: 1360, height: 1000 });
    await user.press('o');
    for (const name of ['button', 'dot', 'inserted', 'removed', 'shifted']) {
      await user.find(`${name}.png`);
      for (const [role, keys] of [['actual', '3 ArrowRight 0'], ['difference', '4']]) {
        await user.press(keys);
        const wanted = PNG.sync.read(readFileSync(join(folder, `whole/${name}.png.${role}.png`)));
        const { x, y, width, height } = await user.rect('.sheet');
        // A pane may start between two pixels.
        const { data } = await user.screen({ x: Math.round(x), y: Math.round(y), width, height });
        const allowed = role === 'actual' ? 0 : 2;
        const isWrong = (/** @type {number} */ level, /** @type {number} */ at) =>
          wanted.data[at | 3] > 0 && Math.abs(level - data[at]) > allowed;
        assert.equal(wanted.data.findIndex(isWrong), -1, `${name}, ${role}`);
      }
    }
  });
}

pageTest('what is gone from a transparent picture leaves nothing behind', () => {
  const backdrop = { type: 'ellipse', position: [100, 0], size: [300, 200], fill: 'teal' };
  const { nodes } = runs.button('blue');
  write('clear/clear.json', { size: [400, 200], nodes: [backdrop, ...nodes] });
  shell(0, 'offstage test clear --update');
  write('clear/clear.json', { size: [400, 200], nodes: [backdrop] });
  shell(1, 'offstage test clear --report clear.html');
  assert.match(readFileSync(join(folder, 'clear.html'), 'utf8'), /"actual":[^}]*"tiles":\s*\[0\]/);
  return 'clear.html';
}, async (user) => {
  await user.screen();
  await user.page.mouse.move(...(await user.at(10.5, 14.5)));
  assert.match(await user.text('#pixel'), / #0000ff → ≈#00000000$/);
});

pageTest('a folder loads only the pictures that are shown', 'site/index.html#find=dot.png', async (user) => {
  /** @type {Set<string>} */
  const loaded = new Set();
  await user.page.exposeFunction('noteImage', (/** @type {string} */ src) => loaded.add(src));
  await user.page.evaluateOnNewDocument(`addEventListener('DOMContentLoaded', () => {
    const draw = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (image, ...box) {
      if (image.src) noteImage(image.src);
      draw.call(this, image, ...box);
    };
  })`);
  await user.page.reload();
  await user.screen();
  assert.equal(loaded.size, 2);
  assert.deepEqual(await user.texts('img, script[type="text/plain"]'), []);
});

pageTest('an index without its pictures says so', () => {
  cpSync(join(folder, 'site/index.html'), join(folder, 'alone.html'));
  return 'alone.html';
}, async (user) => {
  await user.screen();
  assert.match(await user.text('.problem'), /^Cannot load offstage-\w+\.png\. Keep this page in the folder/);
  await user.page.goto('about:blank');
  user.problems = user.problems.filter((problem) => !problem.includes('ERR_FILE_NOT_FOUND'));
});

pageTest('the divider stays in sight', 'screens.html#test=button.png&view=slider', async (user) => {
  await user.press('c + + Shift+ArrowLeft Shift+ArrowRight');
  const [pane, divider] = [await user.rect('.pane'), await user.rect('.divider')];
  assert.ok(isInside(divider, pane));
  const y = Math.round(pane.y + pane.height / 2 - 30);
  const { data } = await user.screen({ x: Math.round(divider.x - 20), y, width: 64, height: 1 });
  assert.deepEqual([data.subarray(0, 3).join(), data.subarray(-4, -1).join()], [price, tomato]);
  await user.keepScreenshot('slider');
});

pageTest('zoom is crisp, and outlines follow it', 'suite.html#test=button', async (user) => {
  await user.press('0 + + + + +');
  const [x, y] = await user.at(4, 8);
  assert.deepEqual(await user.rect('.outline'), { x, y, width: 192, height: 80 });
  await user.press('o');
  assert.deepEqual([await user.colourAt(3.8, 14), await user.colourAt(4.2, 14)], [white, blue]);
});

pageTest('labels keep apart, and blink with their pictures', runs.makeCrowd, async (user) => {
  const tags = await user.rects('.tag');
  assert.equal(tags.length, 8);
  assert.ok(tags.every((tag) => tags.every((other) => tag === other || !overlap(tag, other))));
  const boxes = await user.rects('.outline');
  assert.ok(tags.every((tag) => boxes.every((box) => !overlap(tag, box))));
  await user.keepScreenshot('labels');
  for (const [key, top] of /** @type {const} */ ([['ArrowLeft', 20], ['ArrowRight', 120]])) {
    await user.press(`3 ${key}`);
    const outlines = await user.rects('.outline');
    assert.equal(outlines.length, 4);
    assertNear(outlines[0].y, (await user.at(0, top))[1], 3);
  }
});

pageTest('one pixel between folders has an outline', 'screens.html#test=dot.png', async (user) => {
  const [x, y] = await user.at(400.5, 200.5);
  const outline = await user.rect('.outline');
  assert.ok(outline.width > 10 && isInside({ x, y, width: 0, height: 0 }, outline));
});

pageTest('a tall picture opens at its width, on its change', 'screens.html#test=tall.png', async (user) => {
  const pane = await user.rect('.pane');
  assert.ok((await user.rect('.sheet')).width > 0.9 * pane.width && isInside(await user.rect('.outline'), pane));
  await user.keepScreenshot('tall');
  await user.press('f');
  assert.ok(isInside(await user.rect('.sheet'), pane));
  await user.press('w');
  const { y, width } = await user.rect('.sheet');
  await user.press('PageUp');
  assert.ok(width > 0.9 * pane.width && (await user.rect('.sheet')).y > y + pane.height / 2);
});

pageTest('long names show where they differ', 'screens.html#find=checkout', async (user) => {
  assert.deepEqual(await user.texts('.row b'), [`${longName}dark.png`, `${longName}light.png`]);
  const cutShort = await user.page.$$eval('.row b span', (all) => all.map((one) => one.scrollWidth > one.clientWidth));
  assert.deepEqual(cutShort, [true, false, true, false]);
  assert.match(await user.text('.row b span + span'), /dark\.png$/);
});

pageTest('panes pan together, by a drag and by keys', 'suite.html#test=title/lake', async (user) => {
  await user.clickButton('boat changed');
  await user.keepScreenshot('zoomed');
  const lefts = async () => (await user.rects('.sheet')).map((sheet) => sheet.x);
  const before = await lefts();
  await user.drag([600, 350], [500, 350]);
  assert.deepEqual(await lefts(), before.map((left) => left - 100));
  await user.press('ArrowRight');
  assert.ok((await lefts())[1] < before[1] - 130);
  await user.press('Shift+ArrowLeft');
  assert.deepEqual(await lefts(), before.map((left) => left - 100));
});

pageTest('a pinch zooms as far as the fingers go, about them', 'screens.html#test=button.png', async (user) => {
  const width = async () => (await user.rect('.sheet')).width;
  const [x, y] = (await user.at(450, 100)).map(Math.round);
  const start = await width();
  // A touchpad's pinch, which comes as the wheel with Ctrl.
  await user.page.$eval('.pane', (pane, clientX, clientY) => {
    const step = { clientX, clientY, ctrlKey: true, deltaY: -2 };
    for (let count = 0; count < 35; ++count) pane.dispatchEvent(new WheelEvent('wheel', step));
  }, x, y);
  assertNear((await width()) / start, 2, 0.02);
  for (const [axis, place] of (await user.at(450, 100)).entries()) assertNear(place, [x, y][axis], 2);

  await user.press('f');
  const fingers = [];
  for (const side of [-1, 1]) fingers.push(await user.page.touchscreen.touchStart(x + 30 * side, y));
  for (const reach of [40, 50, 60]) {
    for (const [index, side] of [-1, 1].entries()) await fingers[index].move(x + reach * side, y);
  }
  for (const finger of fingers) await finger.end();
  assertNear((await width()) / start, 2, 0.02);
  for (const [axis, place] of (await user.at(450, 100)).entries()) assertNear(place, [x, y][axis], 2);
});

pageTest('a phone has next and previous, and one page that scrolls', 'suite.html#test=button', async (user) => {
  await user.page.setViewport(phone);
  assert.ok(isInside(await user.rect('#next'), { x: 0, y: 0, ...phone }));
  await user.clickButton('Next');
  assert.equal(await user.text('#name'), 'title/lake');
  await user.keepScreenshot('phone');
  const scrollers = await user.page.$$eval('main, main *', (all) => all
    .filter((one) => getComputedStyle(one).overflowY === 'auto' && one.scrollHeight > one.clientHeight).length);
  assert.deepEqual([scrollers, await user.page.evaluate(() => document.documentElement.scrollWidth <= 380)], [0, true]);
  await user.clickButton('‹ Previous');
  await user.clickButton('2 of 7');
  await user.page.waitForSelector('#row-6');
  await user.page.click('#row-3');
  assert.equal(await user.text('#name'), 'wider');
  assert.equal(await user.colourAt(10, 14), blue);
});

pageTest('inserted rows are shown apart from what changed', 'screens.html#test=inserted.png', async (user) => {
  assert.deepEqual(await user.texts('figure:last-child .tag'), ['30 rows inserted', '']);
  const [expected, actual] = await user.rects('.outline.region');
  assertNear(expected.y, (await user.at(0, 290))[1]);
  assertNear(actual.y, (await user.at(0, 320, 1))[1]);
  await user.keepScreenshot('rows');
  await user.clickButton('Line up');
  assert.deepEqual([await user.colourAt(530, 330), await user.colourAt(530, 330, 1)], [price, tomato]);
  assert.equal(await user.colourAt(22, 360), await user.colourAt(22, 360, 1));
  await user.find('shifted');
  assert.match(await user.text('#details'), /The whole picture moved 3 pixels right and 2 pixels up/);
});

pageTest('names stay text', 'suite.html#find=onerror', async (user) => {
  assert.equal(await user.text('#name'), `x${markup}`);
  assert.equal(await user.text('.tag'), `</script>${markup}`);
  assert.deepEqual(await user.texts('img'), []);
});

pageTest('a missing golden and a new size show what there is', 'suite.html#test=new&view=slider', async (user) => {
  assert.deepEqual(await user.texts('figcaption'), ['Actual · 32 × 32']);
  await user.find('wider');
  assert.deepEqual(await user.texts('figure:only-child figcaption span'), ['Expected · 32 × 32', 'Actual · 40 × 32']);
});

pageTest('the theme can be changed', 'suite.html#test=title/lake&view=difference', async (user) => {
  const background = () => user.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const first = await background();
  await user.press('t');
  await user.keepScreenshot('dark');
  assert.notEqual(await background(), first);
});

pageTest("the manual's example names its nodes, keys and command", runs.makeExample, async (user) => {
  await user.press('j');
  assert.deepEqual((await user.texts('figure:last-child .tag')).sort(), ['boat', 'sun']);
  assert.deepEqual((await user.texts('.change')).sort(), ['boat fill "#1a1140" → "#ffe9c7"', 'sun radius 56 → 66']);
  assert.equal(await user.text('.command'), 'offstage test ui --update --only hello');
  await user.page.setViewport({ width: 1360, height: 800 });
  await user.press('k x j x');
  await user.keepScreenshot('report');
});

pageTest('one command accepts the ticked tests and no others', () => runs.makeRows('few', 4), async (user) => {
  assert.match(await user.text('#details'), /fill.*blue.*red/);
  await user.press('x');
  await user.page.click('#row-2 input');
  assert.equal(await user.text('#ticked-count'), 'Accept 2 tests');
  const names = await user.texts('.row b');
  await user.press('a');
  const command = await user.pasted();
  assert.doesNotMatch(command, /&&/);
  shell(0, command);
  const { tests } = JSON.parse(shell(1, 'offstage test few --data few.csv --json'));
  const failing = tests.filter((/** @type {{status: string}} */ one) => one.status === 'failed');
  assert.deepEqual(failing.map((/** @type {{name: string}} */ one) => one.name), [names[1], names[3]]);
  await user.page.click('#tick-all-box');
  assert.equal(await user.text('#ticked-count'), 'Accept 4 tests');
  await user.clickButton('Clear');
  assert.deepEqual(await user.rects('#ticked'), []);
});

pageTest('ticked pairs of folders are accepted, whatever their names', () => {
  for (const name of ["it's $HOME; `id`", 'new', 'unticked']) {
    if (name !== 'new') cpSync(join(folder, 'before/dot.png'), join(folder, `old/${name}.png`));
    cpSync(join(folder, 'after/dot.png'), join(folder, `now/${name}.png`));
  }
  shell(1, 'offstage diff old now --report pairs/');
  return 'pairs/index.html';
}, async (user) => {
  await user.press('x End x a');
  shell(0, await user.pasted());
  assert.match(shell(1, 'offstage diff old now'), /^[^\n]*unticked\.png[^]*1 failed, 2 passed\n$/);
});

pageTest('a report that is joined from shards has their pictures', () => {
  shell(1, 'offstage report whole --report joined.html');
  return 'joined.html#test=inserted.png';
}, async (user) => {
  assert.deepEqual([await user.colourAt(530, 300), await user.colourAt(530, 330, 1)], [price, tomato]);
  assert.equal(await user.text('.tag'), '30 rows inserted');
});

pageTest('tests that were renamed, added and removed are shown', () => {
  for (const name of ['kept', 'old']) write(`repo/ui/${name}.json`, runs.button('blue', name));
  write('repo/ui/dropped.json', { size: [9, 9], background: 'red' });
  shell(0, 'cd repo && git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm First');
  shell(0, 'cd repo && rm ui/dropped.json && git mv ui/old.json ui/renamed.json');
  write('repo/ui/fresh.json', { size: [20, 10], background: 'blue' });
  shell(0, 'cd repo && offstage test ui --against HEAD --report ../against.html');
  return 'against.html';
}, async (user) => {
  assert.deepEqual(await user.texts('#filters button'), ['2 added', '2 removed', '1 passed']);
  assert.deepEqual([await user.text('figcaption'), await user.colourAt(5, 5)], ['Actual · 20 × 10', blue]);
  await user.press('j');
  assert.match(await user.text('#details'), /^Renamed fromold/);
  await user.press('j');
  assert.deepEqual([await user.text('#status'), await user.text('#name')], ['removed', 'dropped']);
});

pageTest('3,000 failures make only a screenful of rows', () => runs.makeRows('many', 3000), async (user) => {
  await user.press('End');
  assert.equal(await user.text('#position'), '3000 of 3000');
  assert.equal(await user.colourAt(10, 14, 1), red);
  assert.ok((await user.texts('.row')).length < 30);
  await user.find('card/1234');
  assert.equal(await user.text('#position'), '1 of 1');
});

pageTest('the index of thumbnails is filtered, is walked with keys, and fits a phone', () => {
  for (let n = 0; n < 60; n++) {
    write(`shelf/${n < 50 ? 'many' : 'few'}/${n === 55 ? markup : n}.json`, runs.button('teal'));
  }
  shell(0, "offstage thumbnail shelf --size 32 -o 'thumbs/{dir}/{name}.png' --index thumbs/index.html");
  return 'thumbs/index.html';
}, async (user) => {
  await user.page.setViewport({ width: 360, height: 640 });
  assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= 360));
  await user.find('FEW <img');
  assert.equal(await user.text('#count'), '1 of 60 pictures');
  assert.equal(await user.text(':focus b'), `${markup}.json`);
  await user.page.$eval(':focus img', (image) => image.decode());
  await user.press('Escape Home ArrowRight ArrowDown');
  assert.equal(await user.text(':focus b'), '53.json');
});
