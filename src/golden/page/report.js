// Joins the list, the stage, the filter, the address and the keys.
'use strict';

const stage = new Stage();
const ticks = new Ticks(showTicks);
const list = new TestList(ticks, (entry) => {
  document.body.classList.remove('listing');
  go(entry);
});
const filter = new Filter((isTyping) => {
  // One search is one step of Back.
  refilter(isTyping && readAddress().find ? 'replace' : 'push');
});
/** @type {Entry | undefined} */
let chosen;
/** A key that is held down passes many tests, and only the last is worth an address. */
let isKeyHeld = false;

/** @param {'push' | 'replace'} way */
function remember(way = 'push') {
  if (isKeyHeld) return;
  writeAddress({ test: chosen?.key ?? '', view: stage.wantedView, status: filter.status, find: filter.box.value }, way);
}

/** @param {Entry | undefined} entry */
function choose(entry) {
  list.select(entry);
  if (entry && entry === chosen) return;
  chosen = entry;
  Object.assign(element('status'), { className: entry?.status ?? '', textContent: entry?.status ?? '' });
  element('name').textContent = entry?.name ?? 'No test matches';
  element('headline').textContent = entry?.errors ? '' : (entry?.headline ?? '');
  element('details').replaceChildren(...(entry ? detailsOf(entry, (spot) => stage.zoomToSpot(spot)) : []));
  const message = entry?.leftOut ? 'These pictures did not fit in the page. --report DIR/ leaves none out.' : '';
  element('message').textContent = entry?.errors?.join('\n') ?? message;
  element('message').hidden = !element('message').textContent;
  element('tick').hidden = !entry?.accept;
  for (const scroller of [window, element('test')]) scroller.scrollTo(0, 0);
  stage.show(entry);
}

/**
 * @param {Entry | undefined} entry
 * @param {'push' | 'replace'} way
 */
function go(entry, way = 'push') {
  choose(entry);
  showTicks();
  remember(way);
}

/**
 * @param {'push' | 'replace'} way
 * @param {Entry | undefined} wanted Chosen if it is listed; else the first is.
 */
function refilter(way, wanted = chosen) {
  list.show(filter.matches());
  const elsewhere = list.entries.length === 0 ? filter.matches('').length : 0;
  element('widen').hidden = elsewhere === 0;
  element('widen').textContent = `Show ${counted(elsewhere, 'test')} of another status`;
  go(wanted && list.entries.includes(wanted) ? wanted : list.entries[0], way);
}

function followAddress() {
  const { test, view, status, find } = readAddress();
  const entry = entries.find((each) => each.key === test);
  const leftOut = entries.filter((each) => each.leftOut).length;
  element('notice').textContent = [
    test && !entry ? `This report has no test named ${test}.` : '',
    leftOut ? `This page leaves out the pictures of ${counted(leftOut, 'test')}. --report DIR/ leaves none out.` : '',
  ].join(' ').trim();
  filter.set(find, status);
  if (entry) filter.admit(entry);
  stage.setView(Stage.views.includes(view) ? view : 'side');
  refilter('replace', entry ?? filter.matches()[0]);
}

function showTicks() {
  const acceptable = list.entries.filter((entry) => entry.accept);
  const count = acceptable.filter((entry) => ticks.has(entry)).length;
  const isAll = count > 0 && count === acceptable.length;
  Object.assign(element('tick-all-box'), { checked: isAll, indeterminate: count > 0 && !isAll });
  Object.assign(element('tick-box'), { checked: ticks.has(chosen) });
  element('tick-all').hidden = acceptable.length === 0;
  list.draw();
}

/** @param {string} view */
function setView(view) {
  stage.setView(view);
  remember();
}

function copyCommand() {
  const holder = element(element('ticked').hidden ? 'details' : 'ticked');
  /** @type {HTMLElement | null} */ (holder.querySelector('.copy'))?.click();
}

/** What each button does, by its id. */
const buttons = {
  previous: () => go(list.neighbour(-1)),
  next: () => go(list.neighbour(1)),
  position: () => document.body.classList.toggle('listing'),
  widen: () => {
    filter.set(filter.box.value, '');
    refilter('push');
  },
  'tick-box': () => chosen && ticks.set([chosen], !ticks.has(chosen)),
  'tick-all-box': () => ticks.set(list.entries, list.entries.some((entry) => entry.accept && !ticks.has(entry))),
  'zoom-in': () => stage.camera.stepZoom(1),
  'zoom-out': () => stage.camera.stepZoom(-1),
  zoom: () => stage.camera.zoomTo(1),
  'fit-whole': () => stage.camera.fit('whole'),
  'fit-width': () => stage.camera.fit('width'),
  'to-change': () => stage.zoomToNextChange(),
  align: () => stage.toggleAlignment(),
  outlines: () => (element('outlines').ariaPressed = String(!element('stage').classList.toggle('plain'))),
  theme: () => document.documentElement.classList.toggle('dark'),
  help: () => /** @type {HTMLDialogElement} */ (element('keys')).showModal(),
};

/** @type {Record<string, () => unknown>} */
const keys = {
  j: buttons.next,
  k: buttons.previous,
  arrowdown: buttons.next,
  arrowup: buttons.previous,
  home: () => go(list.neighbour(-Infinity)),
  end: () => go(list.neighbour(Infinity)),
  arrowleft: () => stage.nudge(-1),
  arrowright: () => stage.nudge(1),
  'shift+arrowleft': () => stage.pan(-1 / 8, 0),
  'shift+arrowright': () => stage.pan(1 / 8, 0),
  'shift+arrowup': () => stage.pan(0, -1 / 8),
  'shift+arrowdown': () => stage.pan(0, 1 / 8),
  pageup: () => stage.pan(0, -0.9),
  pagedown: () => stage.pan(0, 0.9),
  ...Object.fromEntries(Stage.views.map((view, index) => [index + 1, () => setView(view)])),
  '+': buttons['zoom-in'],
  '=': buttons['zoom-in'],
  '-': buttons['zoom-out'],
  0: buttons.zoom,
  f: buttons['fit-whole'],
  w: buttons['fit-width'],
  c: buttons['to-change'],
  l: buttons.align,
  o: buttons.outlines,
  x: buttons['tick-box'],
  a: copyCommand,
  t: buttons.theme,
  '/': () => {
    document.body.classList.add('listing');
    filter.box.focus();
    filter.box.select();
  },
  escape: () => {
    filter.set('', filter.box.value ? filter.status : '');
    refilter('push');
  },
  '?': buttons.help,
};

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (element('keys').hasAttribute('open')) return;
  const key = event.key.toLowerCase();
  if (event.target === filter.box) {
    if (key === 'enter' || key === 'escape') {
      element('list').focus();
      document.body.classList.remove('listing');
    }
    if (!['arrowdown', 'arrowup', 'escape'].includes(key)) return;
  }
  const action = (event.shiftKey && keys[`shift+${key}`]) || keys[key];
  if (!action) return;
  event.preventDefault();
  isKeyHeld = event.repeat;
  action();
}

function release() {
  if (!isKeyHeld) return;
  isKeyHeld = false;
  remember();
}

function start() {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const followTheme = () => document.documentElement.classList.toggle('dark', dark.matches);
  dark.addEventListener('change', followTheme);
  followTheme();

  for (const [id, action] of Object.entries(buttons)) element(id).addEventListener('click', action);
  for (const button of element('views').querySelectorAll('button')) {
    button.addEventListener('click', () => setView(button.value));
  }
  document.addEventListener('keydown', press);
  document.addEventListener('keyup', release);
  addEventListener('blur', release);
  addEventListener('hashchange', followAddress);
  followAddress();
}

start();
