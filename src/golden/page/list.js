/* exported TestList */
'use strict';

/** The list of tests. Only the rows in view exist, so its length costs nothing. */
class TestList {
  static #rowHeight = 54;
  static #largestThumbnail = 2 ** 24;

  /** @type {Entry[]} */
  entries = [];
  #view = element('list');
  #body = element('rows');
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #position = 0;
  #sharedLengths = TestList.#sharedStarts(entries.map((entry) => entry.name));
  #ticks;
  #onClick;

  /**
   * @param {Ticks} ticks
   * @param {(entry: Entry) => void} onClick
   */
  constructor(ticks, onClick) {
    this.#ticks = ticks;
    this.#onClick = onClick;
    this.#view.addEventListener('scroll', () => this.draw());
    new ResizeObserver(() => this.#reveal()).observe(this.#view);
  }

  /** @param {Entry[]} shown */
  show(shown) {
    if (shown.length === this.entries.length && shown.every((entry, index) => entry === this.entries[index])) return;
    this.entries = shown;
    this.#rows.clear();
    this.#body.replaceChildren();
    this.#body.style.height = `${shown.length * TestList.#rowHeight}px`;
  }

  /** @param {Entry | undefined} entry */
  select(entry) {
    const total = this.entries.length;
    this.#position = entry ? this.entries.indexOf(entry) : 0;
    this.#view.setAttribute('aria-activedescendant', `row-${this.#position}`);
    element('position').textContent = total > 0 ? `${this.#position + 1} of ${total}` : 'None';
    element('previous').toggleAttribute('disabled', this.#position === 0);
    element('next').toggleAttribute('disabled', this.#position >= total - 1);
    this.#reveal();
  }

  /**
   * @param {number} count
   * @returns {Entry | undefined}
   */
  neighbour(count) {
    return this.entries[clamp(this.#position + count, 0, this.entries.length - 1)];
  }

  draw() {
    const first = Math.max(0, Math.floor(this.#view.scrollTop / TestList.#rowHeight) - 2);
    const end = Math.min(this.entries.length, first + Math.ceil(this.#view.clientHeight / TestList.#rowHeight) + 5);
    for (const [position, row] of this.#rows) {
      if (position >= first && position < end) continue;
      row.remove();
      this.#rows.delete(position);
    }
    for (let position = first; position < end; ++position) {
      const row = this.#rows.get(position) ?? this.#body.appendChild(this.#makeRow(position));
      row.ariaSelected = String(position === this.#position);
      for (const box of row.querySelectorAll('input')) box.checked = this.#ticks.has(this.entries[position]);
      this.#rows.set(position, row);
    }
  }

  #reveal() {
    const top = this.#position * TestList.#rowHeight;
    this.#view.scrollTop = clamp(this.#view.scrollTop, top + TestList.#rowHeight - this.#view.clientHeight, top);
    this.draw();
  }

  /** @param {number} position */
  #makeRow(position) {
    const entry = this.entries[position];
    const gist = gistOf(entry);
    const below = make('small', '', make('span', '', entry.status), gist && ` · ${gist}`);
    const row = make('div', `row ${entry.status}`, TestList.#makeThumbnail(entry), this.#makeName(entry.name), below);
    Object.assign(row, { id: `row-${position}`, role: 'option', title: entry.name });
    Object.assign(row.style, { top: `${position * TestList.#rowHeight}px`, height: `${TestList.#rowHeight - 2}px` });
    row.addEventListener('click', () => this.#onClick(entry));
    if (!entry.accept) return row;

    const box = Object.assign(make('input'), { type: 'checkbox', tabIndex: -1, ariaLabel: `Accept ${entry.name}` });
    box.addEventListener('change', () => this.#ticks.set([entry], box.checked));
    row.appendChild(make('label', '', box)).addEventListener('click', (event) => event.stopPropagation());
    return row;
  }

  /** @param {string} name One that is too long loses letters before the place where it parts from the others. */
  #makeName(name) {
    const letters = [...name];
    const shared = this.#sharedLengths.get(name) ?? 0;
    const cut = Math.max(0, Math.min(letters.length - 16, shared > 12 ? shared - 6 : Infinity));
    const parts = [letters.slice(0, cut), letters.slice(cut)].filter((part) => part.length > 0);
    return make('b', '', ...parts.map((part) => make('span', '', part.join(''))));
  }

  /** @param {string[]} names How many first letters each has in common with another. */
  static #sharedStarts(names) {
    const sorted = [...new Set(names)].sort();
    /** @type {(one: string, other?: string) => number} */
    const shared = (one, other = '') => {
      let length = 0;
      while (length < one.length && one[length] === other[length]) ++length;
      return [...one.slice(0, length)].length;
    };
    const lengths = sorted.map((name, at) => Math.max(shared(name, sorted[at - 1]), shared(name, sorted[at + 1])));
    return new Map(sorted.map((name, at) => [name, lengths[at]]));
  }

  /** @param {Entry} entry Its changes, with some of what lies round them. */
  static #makeThumbnail(entry) {
    const role = entry.pictures?.actual ? 'actual' : 'expected';
    const { pictures } = entry;
    const { width = 0, height = 0 } = pictures?.[role] ?? {};
    if (!pictures || width * height > TestList.#largestThumbnail) {
      const isFine = ['passed', 'updated', 'added', 'removed'].includes(entry.status);
      return make('span', 'thumbnail', isFine ? '✓' : '!');
    }
    const changes = spotsOf(entry).flatMap((spot) => (spot.actual ? [spot.actual] : []));
    const [x, y, across, down] = changes.length > 0 ? hullOf(changes) : [0, 0, width, Math.min(height, 2 * width)];
    const side = Math.max(1.4 * across, 1.4 * down, width / 4);
    const [partWidth, partHeight] = [Math.min(side, width), Math.min(side, height)];
    const left = clamp(x + (across - partWidth) / 2, 0, width - partWidth);
    const top = clamp(y + (down - partHeight) / 2, 0, height - partHeight);
    const scale = 88 / Math.max(partWidth, partHeight);
    const context = makeCanvas({ width: Math.ceil(partWidth * scale), height: Math.ceil(partHeight * scale) });
    const { canvas } = context;
    canvas.className = 'thumbnail';
    // A row that only flies past loads nothing. The stage tells of a picture that cannot be loaded.
    setTimeout(async () => {
      const picture = canvas.isConnected && (await new TestPictures(pictures).get(role).catch(() => undefined));
      if (!picture) return;
      drawScaled(context, picture, [left, top, partWidth, partHeight], [0, 0, canvas.width, canvas.height]);
    }, 80);
    return canvas;
  }
}
