/* exported Pane */
'use strict';

/** @typedef {{role: Role, title: string, size: Size, marks: Mark[], picture: Promise<Picture>}} Layer */

/** A window on one picture, or on two that lie one over the other. Only the part in sight is drawn. */
class Pane {
  figure;
  window = make('div', 'pane');
  #camera;
  #layers;
  #thumb = make('div', 'thumb');

  /**
   * @param {Layer[]} layers
   * @param {Camera} camera
   */
  constructor(layers, camera) {
    this.#camera = camera;
    const caption = make('figcaption', '', ...layers.map(({ role, title }) => make('span', role, title)));
    this.figure = make('figure', '', caption, this.window);
    this.#layers = layers.map((layer) => this.#addLayer(layer));
    this.window.append(this.#thumb);
    listenToGestures(this.window, camera);
    listenToDrag(this.#thumb, (_, downwards) => {
      camera.panBy([0, (downwards * camera.onScreen()[3]) / camera.viewport.height]);
    });
  }

  draw() {
    for (const layer of this.#layers) {
      setBox(layer.sheet, this.#camera.onScreen([0, 0, layer.size.width, layer.size.height]));
      layer.outlines.place(this.#camera);
      if (layer.picture) this.#paint(layer.context, layer.picture);
    }
    const [, top, , height] = this.#camera.onScreen();
    const room = this.#camera.viewport.height;
    const length = Math.max((room * room) / height, 24);
    this.window.classList.toggle('scrolls', height > room);
    this.#thumb.style.height = `${length}px`;
    this.#thumb.style.top = `${clamp(top / (room - height), 0, 1) * (room - length)}px`;
  }

  /** @param {Layer} layer */
  #addLayer({ role, size, marks, picture }) {
    const parts = {
      size,
      sheet: make('div', 'sheet'),
      context: makeCanvas({ width: 1, height: 1 }),
      outlines: new Outlines(marks, size),
      picture: /** @type {Picture | undefined} */ (undefined),
    };
    const root = make('div', `layer ${role}`, parts.sheet, parts.context.canvas, parts.outlines.root);
    Object.assign(parts.context.canvas, { role: 'img', ariaLabel: `The ${role} picture` });
    root.ariaBusy = 'true';
    this.window.append(root);
    picture
      .then((loaded) => {
        parts.picture = loaded;
        if (root.isConnected) this.#paint(parts.context, loaded);
      })
      .catch((error) => root.append(make('p', 'problem', error.message)))
      .finally(() => (root.ariaBusy = null));
    return parts;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Picture} picture
   */
  #paint(context, picture) {
    const { viewport } = this.#camera;
    const [width, height] = [viewport.width, viewport.height].map((side) => Math.round(side * devicePixelRatio));
    Object.assign(context.canvas, { width, height });
    setBox(context.canvas, [0, 0, viewport.width, viewport.height]);
    context.scale(devicePixelRatio, devicePixelRatio);
    const [left, top] = this.#camera.inPicture([0, 0]).map((value) => Math.max(0, Math.floor(value)));
    const [right, bottom] = this.#camera.inPicture([viewport.width, viewport.height]).map(Math.ceil);
    /** @type {Box} */
    const part = [left, top, Math.min(right, picture.width) - left, Math.min(bottom, picture.height) - top];
    if (part[2] > 0 && part[3] > 0) drawScaled(context, picture, part, this.#camera.onScreen(part));
  }
}
