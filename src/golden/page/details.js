// What the page says of a test, below its pictures.
/* exported detailsOf, gistOf */
'use strict';

/** @param {Point} shift */
function shiftPhrase([dx, dy]) {
  const across = dx && `${counted(Math.abs(dx), 'pixel')} ${dx > 0 ? 'right' : 'left'}`;
  const down = dy && `${counted(Math.abs(dy), 'pixel')} ${dy > 0 ? 'down' : 'up'}`;
  return `moved ${[across, down].filter(Boolean).join(' and ')}`;
}

/** @param {Entry} entry A few words for the list. */
function gistOf(entry) {
  const { causes = [], nodes = [], renamedFrom, shift, headline } = entry;
  const moved = shift ? shiftPhrase(shift) : rowSpots(entry).map((spot) => spot.label).join(', ');
  const renamed = renamedFrom && `was ${renamedFrom}`;
  return causes[0] || nodes.map((node) => node.id).join(', ') || moved || renamed || headline;
}

/** @param {string} json A value, with a swatch if it is a colour. */
function makeValue(json) {
  const colour = /^"(#[\da-f]{3,8}|[a-z]+|(?:rgb|hsl)a?\([^()]*\))"$/i.exec(json)?.[1];
  const swatch = make('span', 'swatch');
  swatch.style.backgroundColor = colour ?? '';
  return make('code', '', swatch.style.backgroundColor && swatch, json === 'null' ? make('i', '', 'not set') : json);
}

/** @param {KeyChange} change */
function makeChange({ node, key, from, to }) {
  return make('p', 'change', make('b', '', node || 'The scene'), ` ${key} `, makeValue(from), ' → ', makeValue(to));
}

/**
 * Terms and their descriptions, for a `dl`.
 * @param {Entry} entry
 * @param {(spot: Spot) => void} goTo
 */
function detailsOf(entry, goTo) {
  const { nodes = [], changes = [], causes = [], shift, renamedFrom, note, input, golden } = entry;
  /** @type {(spot: Spot, remark: string) => HTMLElement} */
  const spotButton = (spot, remark) => {
    const button = makeButton(() => goTo(spot), spot.label && `${spot.label} `, make('small', '', remark));
    button.disabled = !entry.pictures || !(spot.actual || spot.expected);
    return button;
  };
  /** @param {Spot} spot */
  const regionButton = (spot) => {
    const [x, y, width, height] = spot.actual ?? [];
    return spotButton(spot, `${width} × ${height} at ${x},${y}`);
  };
  /** @param {string} list */
  const more = (list) => (entry.more?.[list] ? [`and ${entry.more[list]} more`] : []);
  /** @param {string | undefined} text */
  const code = (text) => (text ? [make('code', '', text)] : []);

  /** @type {[string, (Node | string)[]][]} */
  const rows = [
    ['Renamed from', code(renamedFrom)],
    ['Causes', [...causes.map((cause) => make('p', '', cause)), ...more('causes')]],
    ['Changes', [...changes.map(makeChange), ...more('changes')]],
    ['Note', note ? [note] : []],
    ['Shift', shift ? [`The whole picture ${shiftPhrase(shift)}`] : []],
    ['Rows', [...rowSpots(entry).map((spot) => spotButton(spot, `at ${spot.expected?.[1]}`)), ...more('rows')]],
    ['Nodes', [...nodes.map((node) => spotButton(nodeSpot(node), node.change)), ...more('nodes')]],
    ['Regions', [...regionSpots(entry).map(regionButton), ...more('regions')]],
    ['To accept', entry.accept ? makeCommand([entry]) : []],
    ['Input', code(input)],
    ['Golden', code(golden)],
  ];
  return rows.flatMap(([title, parts]) => (parts.length > 0 ? [make('dt', '', title), make('dd', '', ...parts)] : []));
}
