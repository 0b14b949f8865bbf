/* exported TestList */
'use strict';

/** The list of tests. Only the rows in view exist, so its length costs nothing. */
class TestList {
  static #rowHeight = 54;
  static #largestThumbnail = 4e6;

  #view = element('list');
  #body = element('rows');
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #position = 0;
  #onChoice;

  /** @param {(entry: Entry | undefined) => void} onChoice */
  constructor(onChoice) {
    this.#onChoice = onChoice;
    this.#view.addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#view);
  }

  /**
   * @param {Entry[]} shown
   * @param {Entry | undefined} wanted Chosen if it is among them; else the first is.
   */
  show(shown, wanted) {
    this.#entries = shown;
    this.#rows.clear();
    this.#body.replaceChildren();
    this.#body.style.height = `${shown.length * TestList.#rowHeight}px`;
    this.#position = wanted ? shown.indexOf(wanted) : 0;
    this.step(0);
  }

  /** @param {number} count */
  step(count) {
    const total = this.#entries.length;
    this.#position = Math.max(0, Math.min(this.#position + count, total - 1));
    const top = this.#position * TestList.#rowHeight;
    const least = top + TestList.#rowHeight - this.#view.clientHeight;
    this.#view.scrollTop = Math.min(top, Math.max(this.#view.scrollTop, least));
    this.#view.setAttribute('aria-activedescendant', `row-${this.#position}`);
    element('position').textContent = total > 0 ? `${this.#position + 1} of ${total}` : 'None';
    this.#draw();
    this.#onChoice(this.#entries[this.#position]);
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.#view.scrollTop / TestList.#rowHeight) - 2);
    const end = Math.min(this.#entries.length, first + Math.ceil(this.#view.clientHeight / TestList.#rowHeight) + 5);
    for (const [position, row] of this.#rows) {
      if (position >= first && position < end) continue;
      row.remove();
      this.#rows.delete(position);
    }
    for (let position = first; position < end; ++position) {
      const row = this.#rows.get(position) ?? this.#body.appendChild(this.#makeRow(position));
      row.ariaSelected = String(position === this.#position);
      this.#rows.set(position, row);
    }
  }

  /** @param {number} position */
  #makeRow(position) {
    const entry = this.#entries[position];
    const gist = entry.causes?.[0] || entry.nodes?.map((node) => node.id).join(', ') || entry.headline;
    const below = make('small', '', make('span', '', entry.status), gist && ` · ${gist}`);
    const row = make('div', `row ${entry.status}`, TestList.#thumbnailOf(entry), make('b', '', entry.name), below);
    Object.assign(row, { id: `row-${position}`, role: 'option', title: entry.name });
    Object.assign(row.style, { top: `${position * TestList.#rowHeight}px`, height: `${TestList.#rowHeight - 2}px` });
    row.addEventListener('click', () => this.step(position - this.#position));
    return row;
  }

  /** @param {Entry} entry */
  static #thumbnailOf(entry) {
    const picture = pictureOf(entry, 'actual') ?? pictureOf(entry, 'expected');
    if (picture && picture.width * picture.height <= TestList.#largestThumbnail) {
      return Object.assign(make('img', 'thumbnail'), { alt: '', src: picture.uri });
    }
    return make('span', 'thumbnail', ['passed', 'updated'].includes(entry.status) ? '✓' : '!');
  }
}
