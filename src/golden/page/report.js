// Joins the list, the stage, the filters and the keys.
'use strict';

const statuses = ['error', 'failed', 'missing', 'orphan', 'updated', 'warning', 'pruned', 'passed'];
const ordered = statuses.flatMap((status) => entries.filter((entry) => entry.status === status));
const isQuiet = entries.every((entry) => ['passed', 'warning', 'pruned'].includes(entry.status));
const shownStatuses = new Set(statuses.filter((status) => isQuiet || status !== 'passed'));

const search = /** @type {HTMLInputElement} */ (element('search'));
const stage = new Stage();
const list = new TestList(choose);
/** @type {Entry | undefined} */
let chosen;

/** @param {Entry | undefined} entry */
function choose(entry) {
  if (entry && entry === chosen) return;
  chosen = entry;
  Object.assign(element('status'), { className: entry?.status ?? '', textContent: entry?.status ?? '' });
  element('name').textContent = entry?.name ?? 'No test matches';
  element('headline').textContent = entry?.errors ? '' : (entry?.headline ?? '');
  element('details').replaceChildren(...(entry ? detailsOf(entry) : []));
  element('to-change').toggleAttribute('disabled', !entry?.bounds);
  const message = entry?.leftOut ? 'These pictures did not fit in the page. --failures DIR writes them all.' : '';
  element('message').textContent = entry?.errors?.join('\n') ?? message;
  element('message').hidden = !element('message').textContent;
  stage.show(entry);
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function makeButton(label, action) {
  const button = make('button', '', label);
  button.addEventListener('click', action);
  return button;
}

/** @param {ChangedNode} node */
function nodeButton({ id, change, bounds }) {
  const button = makeButton(`${id} `, () => bounds && stage.zoomToBox(bounds));
  button.append(make('small', '', change));
  button.disabled = !bounds;
  return button;
}

/** @param {Entry} entry */
function detailsOf({ nodes = [], nodeCount = 0, causes = [], note, accept, input, golden }) {
  const moreNodes = nodeCount > nodes.length ? [`and ${nodeCount - nodes.length} more`] : [];
  const command = Object.assign(make('code', '', accept ?? ''), { id: 'command' });
  /** @type {[string, (Node | string)[]][]} */
  const rows = [
    ['Causes', causes.map((cause) => make('p', '', cause))],
    ['Note', note ? [note] : []],
    ['To accept', accept ? [command, Object.assign(makeButton('Copy', copyCommand), { id: 'copy' })] : []],
    ['Nodes', [...nodes.map(nodeButton), ...moreNodes]],
    ['Input', input ? [make('code', '', input)] : []],
    ['Golden', golden ? [make('code', '', golden)] : []],
  ];
  return rows.flatMap(([title, parts]) => (parts.length > 0 ? [make('dt', '', title), make('dd', '', ...parts)] : []));
}

async function copyCommand() {
  if (!chosen?.accept) return;
  const [button, command] = [element('copy'), element('command')];
  try {
    await navigator.clipboard.writeText(chosen.accept);
    button.textContent = 'Copied';
  } catch {
    // A page served without TLS has no clipboard.
    getSelection()?.selectAllChildren(command);
    button.textContent = 'Press Ctrl+C';
  }
}

function applyFilters() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {Entry} entry */
  const matches = ({ name, nodes = [], causes = [] }) => {
    const text = [name, ...nodes.map((node) => node.id), ...causes].join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  list.show(
    ordered.filter((entry) => shownStatuses.has(entry.status) && matches(entry)),
    chosen,
  );
}

/** @param {string} status */
function filterButtons(status) {
  const count = entries.filter((entry) => entry.status === status).length;
  const plural = count !== 1 && ['error', 'warning', 'orphan'].includes(status) ? 's' : '';
  const button = makeButton(`${count} ${status}${plural}`, () => {
    if (!shownStatuses.delete(status)) shownStatuses.add(status);
    button.ariaPressed = String(shownStatuses.has(status));
    applyFilters();
  });
  Object.assign(button, { className: status, ariaPressed: String(shownStatuses.has(status)) });
  return count > 0 ? [button] : [];
}

/** What each button does, by its id. */
const buttons = {
  'zoom-in': () => stage.stepZoom(1),
  'zoom-out': () => stage.stepZoom(-1),
  zoom: () => stage.fit(),
  'to-change': () => chosen?.bounds && stage.zoomToBox(chosen.bounds),
  outlines: () => (element('outlines').ariaPressed = String(!element('stage').classList.toggle('plain'))),
  theme: () => document.documentElement.classList.toggle('dark'),
  help: () => /** @type {HTMLDialogElement} */ (element('keys')).showModal(),
};

/** @type {Record<string, () => unknown>} */
const keys = {
  j: () => list.step(1),
  k: () => list.step(-1),
  arrowdown: () => list.step(1),
  arrowup: () => list.step(-1),
  home: () => list.step(-Infinity),
  end: () => list.step(Infinity),
  arrowleft: () => stage.nudge(-1),
  arrowright: () => stage.nudge(1),
  '+': buttons['zoom-in'],
  '=': buttons['zoom-in'],
  '-': buttons['zoom-out'],
  0: () => stage.zoomToTrueSize(),
  f: buttons.zoom,
  c: buttons['to-change'],
  o: buttons.outlines,
  a: copyCommand,
  t: buttons.theme,
  '/': () => search.focus(),
  '?': buttons.help,
};

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || element('keys').hasAttribute('open')) return;
  if (event.target === search) {
    if (event.key === 'Enter' || event.key === 'Escape') element('list').focus();
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  }
  const action = keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

function start() {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const followTheme = () => document.documentElement.classList.toggle('dark', dark.matches);
  dark.addEventListener('change', followTheme);
  followTheme();

  for (const [id, action] of Object.entries(buttons)) element(id).addEventListener('click', action);
  for (const [index, button] of [...element('views').querySelectorAll('button')].entries()) {
    keys[index + 1] = () => stage.setView(button.value);
    button.addEventListener('click', keys[index + 1]);
  }
  document.addEventListener('keydown', press);
  search.addEventListener('input', applyFilters);
  element('filters').append(...statuses.flatMap(filterButtons));

  const leftOut = entries.filter((entry) => entry.leftOut).length;
  element('notice').hidden = leftOut === 0;
  element('notice').textContent =
    `To keep this page usable, it leaves out the largest pictures: those of ${leftOut} of the tests. ` +
    '--failures DIR writes them all.';
  applyFilters();
}

start();
