/* exported Stage */
'use strict';

/** Shows one test's pictures in one of four views. All its panes zoom and scroll together. */
class Stage {
  static #zooms = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
  static #titles = { expected: 'Expected', actual: 'Actual', difference: 'Difference' };

  #root = element('stage');
  /** @type {Entry | undefined} */
  #entry;
  /** @type {Map<Role, HTMLImageElement>} */
  #images = new Map();
  /** @type {HTMLElement[]} */
  #panes = [];
  #size = { width: 1, height: 1 };
  #wantedView = 'side';
  #zoom = 1;
  #fits = true;
  #split = 50;
  #blinker = 0;
  #sharedScroll = '';

  constructor() {
    new ResizeObserver(() => this.#fits && this.fit()).observe(this.#root);
  }

  /** @param {Entry | undefined} entry */
  show(entry) {
    this.#entry = entry;
    this.#images.clear();
    for (const role of /** @type {Role[]} */ (['expected', 'actual', 'difference'])) {
      const picture = entry && pictureOf(entry, role);
      if (!picture) continue;
      const { uri, width, height } = picture;
      this.#images.set(role, Object.assign(new Image(width, height), { src: uri, alt: Stage.#titles[role] }));
    }
    const sizes = [...this.#images.values()].map(Stage.#sizeOf);
    this.#size = {
      width: Math.max(1, ...sizes.map((size) => size.width)),
      height: Math.max(1, ...sizes.map((size) => size.height)),
    };
    this.#root.hidden = element('tools').hidden = this.#images.size === 0;
    element('pixel').textContent = '';
    this.#fits = true;
    this.#panes = [];
    this.setView(this.#wantedView);
  }

  /** @param {string} wanted Kept for later tests, even if this one lacks a picture for it. */
  setView(wanted) {
    this.#wantedView = wanted;
    const view = this.#allows(wanted) ? wanted : 'side';
    for (const button of element('views').querySelectorAll('button')) {
      button.ariaPressed = String(button.value === view);
      button.disabled = !this.#allows(button.value);
    }

    const centre = this.#fits ? undefined : this.#centre();
    const pair = /** @type {Role[]} */ (['expected', 'actual']).filter((role) => this.#images.has(role));
    /** @type {Role[][]} */
    const groups = view === 'side' ? pair.map((role) => [role]) : view === 'difference' ? [['difference']] : [pair];
    this.#root.replaceChildren(...groups.map((roles) => this.#makeFigure(roles, view)));
    this.#panes = this.#all('.pane');
    if (centre) this.#zoomTo(this.#zoom, centre);
    else this.fit();

    clearInterval(this.#blinker);
    if (view === 'slider') this.#setSplit(this.#split);
    if (view !== 'blink') return;
    let showsActual = false;
    this.#blinkTo(showsActual);
    this.#blinker = window.setInterval(() => this.#blinkTo((showsActual = !showsActual)), 500);
  }

  /** @param {-1 | 1} direction Moves the slider, or stops the blink on one picture. */
  nudge(direction) {
    if (this.#root.querySelector('.slider')) this.#setSplit(this.#split + 5 * direction);
    if (!this.#root.querySelector('.blink')) return;
    clearInterval(this.#blinker);
    this.#blinkTo(direction > 0);
  }

  fit() {
    this.zoomToBox([0, 0, this.#size.width, this.#size.height], 12);
    this.#fits = true;
  }

  /** @param {Box} box */
  zoomToBox([x, y, width, height], margin = 48) {
    if (this.#panes.length === 0) return;
    const { offsetWidth, offsetHeight } = this.#panes[0];
    const most = Math.min((offsetWidth - 2 * margin) / width, (offsetHeight - 2 * margin) / height, 32);
    // A whole number keeps every pixel the same size.
    this.#zoomTo(most >= 1 ? Math.floor(most) : Math.max(most, 0.005), [x + width / 2, y + height / 2]);
  }

  zoomToTrueSize() {
    if (this.#panes.length > 0) this.#zoomTo(1, this.#centre());
  }

  /** @param {number} direction */
  stepZoom(direction) {
    const beyond = Stage.#zooms.filter((zoom) => Math.sign(zoom - this.#zoom) === direction);
    const next = beyond.at(direction > 0 ? 0 : -1);
    if (next && this.#panes.length > 0) this.#zoomTo(next, this.#centre());
  }

  /** @param {string} view */
  #allows(view) {
    if (view === 'difference') return this.#images.has('difference');
    return view === 'side' || (this.#images.has('expected') && this.#images.has('actual'));
  }

  /** @param {string} selector */
  #all(selector) {
    return /** @type {HTMLElement[]} */ ([...this.#root.querySelectorAll(selector)]);
  }

  /** @param {HTMLImageElement} image Its own size, whatever the zoom and before it has loaded. */
  static #sizeOf(image) {
    return { width: Number(image.getAttribute('width')), height: Number(image.getAttribute('height')) };
  }

  /**
   * @param {HTMLElement} target
   * @param {Box} box
   */
  #place(target, box) {
    const [left, top, width, height] = box.map((length) => `calc(${length}px * var(--zoom))`);
    Object.assign(target.style, { left, top, width, height });
  }

  /**
   * @param {Role[]} roles One over the other.
   * @param {string} view
   */
  #makeFigure(roles, view) {
    const caption = make('figcaption');
    const sheet = make('div', 'sheet');
    this.#place(sheet, [0, 0, this.#size.width, this.#size.height]);
    for (const role of roles) {
      const image = /** @type {HTMLImageElement} */ (this.#images.get(role));
      const { width, height } = Stage.#sizeOf(image);
      this.#place(image, [0, 0, width, height]);
      sheet.append(make('div', `layer ${role}`, image));
      caption.append(make('span', role, `${Stage.#titles[role]} · ${width} × ${height}`));
    }
    sheet.append(...this.#makeOutlines(roles.every((role) => role === 'expected')));
    if (view === 'slider') sheet.append(make('div', 'divider'));
    const pane = make('div', 'pane', sheet);
    this.#listenTo(pane, sheet);
    return make('figure', view, caption, pane);
  }

  /** @param {boolean} asInGolden */
  #makeOutlines(asInGolden) {
    const nodes = this.#entry?.nodes ?? [];
    return nodes.flatMap(({ id, change, ...places }) => {
      const bounds = asInGolden ? places.goldenBounds : places.bounds;
      if (!bounds) return [];
      const [left, top] = [Math.max(bounds[0], 0), Math.max(bounds[1], 0)];
      const width = Math.min(bounds[0] + bounds[2], this.#size.width) - left;
      const height = Math.min(bounds[1] + bounds[3], this.#size.height) - top;
      if (width <= 0 || height <= 0) return [];
      const outline = make('div', `outline ${change}`);
      outline.classList.toggle('at-top', top < this.#size.height / 20);
      // Many labels would hide the picture.
      if (nodes.length <= 12) outline.append(make('span', '', id));
      this.#place(outline, [left, top, width, height]);
      return [outline];
    });
  }

  /**
   * @param {HTMLElement} pane
   * @param {HTMLElement} sheet
   */
  #listenTo(pane, sheet) {
    let slides = false;
    pane.addEventListener('scroll', () => {
      // A pane that only followed reports late, and must not pull the leader back.
      const position = `${pane.scrollLeft},${pane.scrollTop}`;
      if (position === this.#sharedScroll) return;
      this.#sharedScroll = position;
      for (const other of this.#panes) if (other !== pane) other.scrollTo(pane.scrollLeft, pane.scrollTop);
    });
    sheet.addEventListener('pointerdown', (event) => {
      slides = event.target instanceof Element && event.target.matches('.divider');
      sheet.setPointerCapture(event.pointerId);
    });
    sheet.addEventListener('pointermove', (event) => {
      const [x, y] = this.#pointIn(sheet, event.clientX, event.clientY);
      if (!sheet.hasPointerCapture(event.pointerId)) this.#readPixel(Math.floor(x), Math.floor(y));
      else if (slides) this.#setSplit((100 * x) / this.#size.width);
      else pane.scrollBy(-event.movementX, -event.movementY);
    });
    pane.addEventListener('wheel', (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const before = this.#pointIn(sheet, event.clientX, event.clientY);
      this.stepZoom(-Math.sign(event.deltaY));
      const after = this.#pointIn(sheet, event.clientX, event.clientY);
      const left = pane.scrollLeft + (before[0] - after[0]) * this.#zoom;
      const top = pane.scrollTop + (before[1] - after[1]) * this.#zoom;
      for (const each of this.#panes) each.scrollTo(left, top);
    });
  }

  /**
   * A point of the window, in the picture's pixels.
   * @param {Element} sheet
   * @param {number} x
   * @param {number} y
   */
  #pointIn(sheet, x, y) {
    const { left, top } = sheet.getBoundingClientRect();
    return [(x - left) / this.#zoom, (y - top) / this.#zoom];
  }

  #centre() {
    const [pane] = this.#panes;
    const { left, top } = pane.getBoundingClientRect();
    return this.#pointIn(pane.children[0], left + pane.clientWidth / 2, top + pane.clientHeight / 2);
  }

  /**
   * @param {number} zoom
   * @param {number[]} centre
   */
  #zoomTo(zoom, [x, y]) {
    this.#zoom = zoom;
    this.#fits = false;
    this.#sharedScroll = '';
    this.#root.style.setProperty('--zoom', String(zoom));
    this.#root.classList.toggle('enlarged', zoom >= 1);
    element('zoom').textContent = `${Math.round(zoom * 100)}%`;
    for (const pane of this.#panes) pane.scrollTo(x * zoom - pane.clientWidth / 2, y * zoom - pane.clientHeight / 2);
  }

  /** @param {number} percent */
  #setSplit(percent) {
    this.#split = Math.max(0, Math.min(percent, 100));
    this.#root.style.setProperty('--split', `${this.#split}%`);
  }

  /** @param {boolean} showsActual */
  #blinkTo(showsActual) {
    for (const part of this.#all('.expected')) part.hidden = showsActual;
    for (const part of this.#all('.actual')) part.hidden = !showsActual;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #readPixel(x, y) {
    const colours = /** @type {Role[]} */ (['expected', 'actual']).map((role) => {
      const image = this.#images.get(role);
      const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
      if (!context || !image || x < 0 || y < 0 || x >= image.naturalWidth || y >= image.naturalHeight) return 'none';
      context.drawImage(image, -x, -y);
      const channels = [...context.getImageData(0, 0, 1, 1).data];
      const hex = channels.map((value) => value.toString(16).padStart(2, '0')).join('');
      // A canvas premultiplies, which rounds a translucent colour.
      return channels[3] === 255 ? `#${hex.slice(0, 6)}` : `≈#${hex}`;
    });
    element('pixel').textContent = `${x},${y}  ${colours.join(' → ')}`;
  }
}
