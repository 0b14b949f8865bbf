/* exported Stage */
'use strict';

/** Shows one test's pictures in one of four views. */
class Stage {
  static views = ['side', 'slider', 'blink', 'difference'];
  static #titles = { expected: 'Expected', actual: 'Actual', difference: 'Difference' };

  camera = new Camera(() => this.#draw());
  /** Kept for later tests, even if this one lacks a picture for it. */
  wantedView = 'side';
  #root = element('stage');
  /** @type {Entry | undefined} */
  #entry;
  #pictures = new TestPictures({ moves: [] });
  /** @type {Pane[]} */
  #panes = [];
  #view = 'side';
  #wantsAlignment = false;
  /** The divider's share of what is in sight of the picture, so that no zoom or pan can lose it. */
  #split = 0.5;
  #blinker = 0;
  #nextSpot = 0;

  constructor() {
    new ResizeObserver(() => this.#measure()).observe(this.#root);
  }

  /** @param {Entry | undefined} entry */
  show(entry) {
    this.#entry = entry;
    this.#pictures = new TestPictures(entry?.pictures ?? { moves: [] });
    this.#root.hidden = element('tools').hidden = !entry?.pictures;
    this.#nextSpot = 0;
    this.#split = 0.5;
    const spots = entry ? spotsOf(entry) : [];
    element('to-change').toggleAttribute('disabled', spots.length === 0);
    element('to-change').textContent = spots.length > 1 ? 'Next change' : 'Zoom to change';
    element('align').hidden = !this.#hasMoved();
    element('legend').classList.toggle('has-moves', Boolean(entry?.rows ?? entry?.shift));
    element('pixel').replaceChildren();
    this.setView(this.wantedView);
    const sizes = this.#pair().map((role) => this.#sizeOf(role));
    const [width, height] = [sizes.map((size) => size.width), sizes.map((size) => size.height)];
    this.camera.open({ width: Math.max(1, ...width), height: Math.max(1, ...height) }, spots[0]?.actual);
  }

  /** @param {string} wanted */
  setView(wanted) {
    this.wantedView = wanted;
    const view = (this.#view = this.#allows(wanted) ? wanted : 'side');
    for (const button of element('views').querySelectorAll('button')) {
      button.ariaPressed = String(button.value === view);
      button.disabled = !this.#allows(button.value);
    }
    element('legend').hidden = view !== 'difference';
    element('align').ariaPressed = String(this.#wantsAlignment);

    const pair = this.#pair();
    /** @type {Role[][]} */
    const groups = view === 'side' ? pair.map((role) => [role]) : view === 'difference' ? [['difference']] : [pair];
    this.#panes = groups.map((roles) => this.#makePane(roles));
    this.#root.dataset.view = view;
    this.#root.replaceChildren(...this.#panes.map((pane) => pane.figure));
    clearInterval(this.#blinker);
    this.#root.dataset.shown = 'expected';
    if (view === 'slider') this.#addDivider(this.#panes[0].window);
    if (view === 'blink') this.#blinker = window.setInterval(() => this.#blink(), 500);
    this.#measure();
  }

  toggleAlignment() {
    this.#wantsAlignment = !this.#wantsAlignment;
    this.setView(this.wantedView);
  }

  /** @param {-1 | 1} direction Moves the divider, or stops the blink on one picture. In the other views it pans. */
  nudge(direction) {
    if (this.#view === 'slider') {
      this.#setSplit(this.#split + direction / 20);
    } else if (this.#view === 'blink') {
      clearInterval(this.#blinker);
      this.#root.dataset.shown = direction > 0 ? 'actual' : 'expected';
    } else {
      this.pan(direction / 8, 0);
    }
  }

  /**
   * @param {number} across In panes, like the next.
   * @param {number} down
   */
  pan(across, down) {
    this.camera.panBy([across * this.camera.viewport.width, down * this.camera.viewport.height]);
  }

  zoomToNextChange() {
    const spots = this.#entry ? spotsOf(this.#entry) : [];
    if (spots.length > 0) this.zoomToSpot(spots[this.#nextSpot++ % spots.length]);
  }

  /** @param {Spot} spot It is brought into sight in each picture that is shown. */
  zoomToSpot({ actual, expected }) {
    const isApart = this.#view !== 'difference' && !this.#isAligned();
    const boxes = [actual, isApart || !actual ? expected : undefined].filter((box) => box !== undefined);
    this.camera.zoomToBox(hullOf(boxes));
    this.#root.scrollIntoView({ block: 'nearest' });
  }

  #pair() {
    return /** @type {Role[]} */ (['expected', 'actual']).filter((role) => this.#entry?.pictures?.[role]);
  }

  /** @param {Role} role */
  #sizeOf(role) {
    return /** @type {Size} */ (this.#entry?.pictures?.[role]);
  }

  /** @param {string} view */
  #allows(view) {
    if (view === 'difference') return Boolean(this.#entry?.pictures?.difference);
    return view === 'side' || this.#pair().length === 2;
  }

  #hasMoved() {
    return this.#entry?.pictures?.moves.some(({ dx, dy }) => dx !== 0 || dy !== 0) ?? false;
  }

  #isAligned() {
    return this.#wantsAlignment && this.#hasMoved();
  }

  /** @param {Role} role */
  #sourceOf(role) {
    return role === 'expected' && this.#isAligned() ? 'aligned' : role;
  }

  /** @param {Role[]} roles */
  #makePane(roles) {
    const layers = roles.map((role) => {
      const source = this.#sourceOf(role);
      const { width, height } = this.#sizeOf(role);
      return {
        role,
        title: `${Stage.#titles[role]}${source === 'aligned' ? ', lined up' : ''} · ${width} × ${height}`,
        size: this.#sizeOf(source === 'aligned' ? 'actual' : role),
        marks: marksOf(/** @type {Entry} */ (this.#entry), source),
        picture: this.#pictures.get(source),
      };
    });
    const pane = new Pane(layers, this.camera);
    for (const type of /** @type {const} */ (['pointerdown', 'pointermove'])) {
      pane.window.addEventListener(type, (event) => {
        if (type === 'pointerdown' || event.buttons === 0) this.#readPixel(pointIn(pane.window, event));
      });
    }
    return pane;
  }

  #measure() {
    const { clientWidth = 0, clientHeight = 0 } = this.#panes[0]?.window ?? {};
    if (clientWidth > 0) this.camera.resize({ width: clientWidth, height: clientHeight });
  }

  #draw() {
    for (const pane of this.#panes) pane.draw();
    const [left, right] = this.#stretchInSight();
    this.#root.style.setProperty('--split', `${Math.round(left + (right - left) * this.#split)}px`);
    element('zoom').textContent = `${Math.round(this.camera.zoom * 100)}%`;
    for (const fitting of ['whole', 'width']) {
      element(`fit-${fitting}`).ariaPressed = String(this.camera.fitting === fitting);
    }
  }

  #stretchInSight() {
    const [left, , width] = this.camera.onScreen();
    return [left, left + width].map((edge) => clamp(edge, 12, this.camera.viewport.width - 12));
  }

  /** @param {HTMLElement} pane */
  #addDivider(pane) {
    listenToDrag(pane.appendChild(make('div', 'divider')), (event) => {
      const [left, right] = this.#stretchInSight();
      this.#setSplit((pointIn(pane, event)[0] - left) / Math.max(right - left, 1));
    });
  }

  /** @param {number} share */
  #setSplit(share) {
    this.#split = clamp(share, 0, 1);
    this.#draw();
  }

  #blink() {
    this.#root.dataset.shown = this.#root.dataset.shown === 'actual' ? 'expected' : 'actual';
  }

  /** @param {Point} point */
  async #readPixel(point) {
    const [x, y] = this.camera.inPicture(point).map(Math.floor);
    const pictures = await Promise.allSettled(this.#pair().map((role) => this.#pictures.get(this.#sourceOf(role))));
    const colours = pictures.map((each) => (each.status === 'fulfilled' ? colourAt(each.value, x, y) : []));
    const parts = colours.flatMap((colour, index) => [index > 0 ? ' → ' : '', ...(colour.length ? colour : ['none'])]);
    element('pixel').replaceChildren(...(colours.flat().length > 0 ? [`${x},${y}  `, ...parts] : []));
  }
}
