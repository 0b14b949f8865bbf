// The Node client. A server that is stopped by a signal stands for one that is busy.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { Client, OffstageError, diff, render, thumbnail } from 'offstage';

const home = process.cwd();
const dot = { size: [1, 1], variables: { color: 'red' }, background: '{{color}}' };
const frame = { size: [1, 1], variables: { photo: '' }, nodes: [{ type: 'sprite', image: '{{photo}}' }] };
const raw = { format: 'rgba' };

/** @param {Promise<Buffer>} picture */
const hex = async (picture) => (await picture).toString('hex');

function enterNewFolder() {
  process.chdir(fs.mkdtempSync(path.join(home, 'case-')));
  return process.cwd();
}

/**
 * @param {string} name
 * @param {() => Promise<void>} body
 */
function testInFolder(name, body) {
  test(name, { timeout: 120_000 }, () => (enterNewFolder(), body()));
}

/** Those that run in this test's folder, whoever started them. */
function servers() {
  return fs.readdirSync('/proc').map(Number).filter((id) => {
    try {
      return fs.readlinkSync(`/proc/${id}/cwd`) === process.cwd() &&
        fs.readFileSync(`/proc/${id}/cmdline`).includes('/offstage\0serve\0');
    } catch {
      return false;
    }
  });
}

/** @param {() => boolean} condition */
async function until(condition) {
  for (let tries = 0; !condition(); ++tries) {
    assert.ok(tries < 6000, 'it never happened');
    await setTimeout(10);
  }
}

/**
 * Gives a program that has made one call.
 * @param {string} rest
 */
async function warmProgram(rest) {
  const source = `require('offstage').render({ size: [1, 1] }).then(() => { console.log(); ${rest} })`;
  const program = spawn(process.execPath, ['-e', source], { stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(program, 'close');
  await once(program.stdout, 'data');
  return { program, closed };
}

/**
 * An uncompressed TGA of 300 × 300 grey noise, from the top, and its pixels.
 * @param {number} seed
 */
function noise(seed) {
  const greys = createHash('shake128', { outputLength: 90_000 }).update(String(seed)).digest();
  const pixels = Buffer.alloc(4 * greys.length, 255);
  greys.forEach((grey, at) => pixels.fill(grey, 4 * at, 4 * at + 3));
  return { pixels, file: Buffer.concat([Buffer.from('0000020000000000000000002c012c012028', 'hex'), pixels]) };
}

testInFolder('a scene is a name, a URL or an object', async () => {
  fs.writeFileSync('é.json', JSON.stringify(dot));
  for (const scene of ['é.json', pathToFileURL('é.json'), dot]) {
    assert.equal(await hex(render(scene, { ...raw, set: { color: '#010203' }, frame: undefined })), '010203ff');
  }
  assert.equal((await render(dot)).toString('latin1', 1, 4), 'PNG');
});

testInFolder('a picture is bytes or a path, in values too', async () => {
  const png = await render({ size: [4, 2], background: 'blue' });
  fs.writeFileSync('photo.png', png);
  const view = new Uint8Array([0, ...png]).subarray(1);
  for (const photo of [png, view, view.slice().buffer, pathToFileURL('photo.png')]) {
    assert.equal(await hex(thumbnail(photo, { ...raw, size: 2 })), '0000ffff0000ffff');
    assert.equal(await hex(render(frame, { ...raw, set: { photo } })), '0000ffff');
  }
});

testInFolder('diff counts and forgives', async () => {
  const [before, after] = await Promise.all(['#000', '#090000'].map((color) => render(dot, { set: { color } })));
  const { passed, different_pixels, max_delta, bounds } = await diff(before, after);
  assert.deepEqual([passed, different_pixels, max_delta, bounds], [false, 1, 9, [0, 0, 1, 1]]);
  assert.equal((await diff(before, after, { max_delta: 9 })).passed, true);
});

testInFolder('errors have their places', async () => {
  fs.writeFileSync('bad.json', '{"size": [1, 1],\n "background": "nope"}');
  const error = await render('bad.json').catch((reason) => reason);
  assert.ok(error instanceof OffstageError);
  const [{ file, line, column, pointer }] = error.problems;
  assert.deepEqual([error.status, file, line, column, pointer], [2, 'bad.json', 2, 16, '/background']);
  assert.match(error.message, /^bad.json:2:16: \/background: unknown colour/);
  await assert.rejects(render({ size: [1, 1], background: 'nope' }), { message: /^\/scene\/background: unknown/ });
});

testInFolder('what JSON cannot hold is refused at its place', async () => {
  for (const value of [new Date(), NaN, new Map(), 1n, undefined, '\ud800', Promise.resolve(), () => {}]) {
    await assert.rejects(render(dot, { set: { 'a/b': [value] } }), { status: 2, message: /^\/set\/a~1b\/0: / });
  }
  class Post {
    get color() {
      return 'blue';
    }
  }
  for (const set of [new Post(), Object.create({ color: 'blue' })]) {
    await assert.rejects(render(dot, { set }), { message: /^\/set: JSON leaves out "color"/ });
  }
  const loop = { color: {} };
  loop.color = loop;
  await assert.rejects(render(dot, { set: loop }), { message: '/set/color: a value holds itself' });
});

testInFolder('bad options are errors', async () => {
  const wrong = JSON.parse('{"maxDelta": 1}');
  for (const call of [() => render(dot, wrong), () => diff('a', 'b', wrong), async () => new Client(wrong)]) {
    await assert.rejects(call, { name: 'TypeError', message: /unknown option "maxDelta"/ });
  }
  await assert.rejects(thumbnail(dot, JSON.parse('{}')), /needs a size/);
  await assert.rejects(new Client({ root: 'missing' }).render(dot), { status: 2, message: /missing" as the root/ });
  assert.throws(() => new Client({ root: [] }), /one folder or more/);
});

testInFolder('a warning is printed, and is an error if strict', async () => {
  const set = { colour: 'blue' };
  const source = `require('offstage').render(${JSON.stringify(dot)}, ${JSON.stringify({ set })})
    .then(() => process.exit())`;
  assert.match(String(spawnSync(process.execPath, ['-e', source]).stderr), /OffstageWarning: .*"colour" is not used/);
  await assert.rejects(new Client({ strict: true }).render(dot, { set }), /"colour" is not used/);
});

testInFolder('paths and what may be read follow the folder of each call', async () => {
  const [blue, lime] = await Promise.all(['blue', 'lime'].map((color) => render(dot, { set: { color } })));
  const photo = path.resolve('a.png');
  const wide = new Client({ root: '.' });
  fs.writeFileSync('a.png', blue);
  const earlier = hex(render(frame, { ...raw, set: { photo: 'a.png' } }));
  enterNewFolder();
  fs.writeFileSync('a.png', lime);
  const later = hex(render(frame, { ...raw, set: { photo: 'a.png' } }));
  assert.deepEqual([await earlier, await later], ['0000ffff', '00ff00ff']);
  assert.equal(await hex(thumbnail(photo, { ...raw, size: 1 })), '0000ffff');
  await assert.rejects(render(frame, { set: { photo } }), /outside the project/);
  assert.equal(await hex(wide.render(frame, { ...raw, set: { photo } })), '0000ffff');
});

testInFolder('calls get their own answers when both pipes are full, and one that is too long fails alone', async () => {
  /** @param {number} seed */
  async function echo(seed) {
    if (seed === 20) return assert.rejects(thumbnail(Buffer.alloc(51e6), { size: 1 }), /longer than the limit/);
    const { file, pixels } = noise(seed);
    assert.ok(pixels.equals(await thumbnail(file, { ...raw, size: 300 })));
  }
  await Promise.all([...Array(40).keys()].map(echo));
});

testInFolder('one server takes every call, and close waits for them', async () => {
  const client = new Client();
  await client.render(dot);
  const first = servers();
  assert.equal(first.length, 1);
  await assert.rejects(client.render('missing.json'));
  const call = hex(client.render(dot, raw));
  assert.deepEqual(servers(), first);
  await client.close();
  assert.deepEqual([await call, servers()], ['ff0000ff', []]);
});

testInFolder('a call in flight outlives its server', async () => {
  await render(dot);
  const [server] = servers();
  process.kill(server, 'SIGSTOP');
  const call = hex(render(dot, raw));
  process.kill(server, 'SIGKILL');
  assert.equal(await call, 'ff0000ff');
});

testInFolder('a call fails when a second server dies', async () => {
  const call = render({ size: [2000, 2000], duration: 300 }, { format: 'apng' });
  const failure = assert.rejects(call, { status: 3, message: /ended by SIGKILL before it answered/ });
  for (let deaths = 0, last = 0; deaths < 2; ++deaths) {
    await until(() => servers().some((server) => server !== last));
    [last] = servers();
    process.kill(last, 'SIGKILL');
  }
  await failure;
  assert.equal(await hex(render(dot, raw)), 'ff0000ff');
});

testInFolder('a program waits for its call, then exits by itself and leaves not even a busy server', async () => {
  const { program, closed } = await warmProgram('process.stdin.resume();');
  process.kill(servers()[0], 'SIGSTOP');
  program.stdin.end();
  assert.deepEqual(await closed, [0, null]);
  await until(() => servers().length === 0);
});

testInFolder('a worker thread reaps its server', async () => {
  const children = () => fs.readdirSync('/proc').filter((id) => {
    try {
      return fs.readFileSync(`/proc/${id}/status`, 'utf8').includes(`PPid:\t${process.pid}\n`);
    } catch {
      return false;
    }
  });
  const earlier = children();
  await once(new Worker('require("offstage").render({ size: [1, 1] })', { eval: true }), 'exit');
  assert.deepEqual(children().filter((id) => !earlier.includes(id)), []);
});

testInFolder('none is left after a kill', async () => {
  const { program } = await warmProgram('process.stdin.resume();');
  assert.equal(servers().length, 1);
  program.kill('SIGKILL');
  await until(() => servers().length === 0);
});

testInFolder('the command is the program', async () => {
  const command = path.join(home, 'node_modules/.bin/offstage');
  const { status, stdout } =
    spawnSync(command, ['render', '-', '-o', '-', '--format', 'rgba'], { input: JSON.stringify(dot) });
  assert.deepEqual([status, stdout.toString('hex')], [0, 'ff0000ff']);
});
