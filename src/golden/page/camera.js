/* exported Camera */
'use strict';

/** Which part of the pictures the panes show. They all share one, so they zoom and pan together. */
class Camera {
  static #steps = [1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
  static #margin = 12;

  zoom = 1;
  /** @type {'whole' | 'width' | undefined} Holds as the window changes size, until the user zooms. */
  fitting;
  /** @type {Size} */
  viewport = { width: 1, height: 1 };
  /** @type {Size} */
  #size = { width: 1, height: 1 };
  /** @type {Point} The point of the picture in the middle of the pane. */
  #centre = [0, 0];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * A picture that would be a sliver if it were whole opens at its width instead, with `focus` in the middle.
   * @param {Size} size
   * @param {Box | undefined} focus
   */
  open(size, focus) {
    this.#size = size;
    this.#centre = [size.width / 2, focus ? focus[1] + Math.min(focus[3], size.width / 2) / 2 : 0];
    const isSliver = size.height > 2 * size.width && this.#zoomThatFits('whole') < this.#zoomThatFits('width') / 2;
    this.fit(isSliver ? 'width' : 'whole');
  }

  /** @param {Size} viewport */
  resize(viewport) {
    this.viewport = viewport;
    if (this.fitting) this.fit(this.fitting);
    else this.#onChange();
  }

  /** @param {'whole' | 'width'} fitting */
  fit(fitting) {
    this.#settle(this.#zoomThatFits(fitting), this.#centre, fitting);
  }

  /** @param {Box} box */
  zoomToBox([x, y, width, height]) {
    const zoom = this.#zoomFor(width, height, Math.min(48, this.viewport.width / 16));
    this.#settle(Math.min(zoom, Math.max(16, this.#zoomThatFits('whole'))), [x + width / 2, y + height / 2]);
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    this.#settle(zoom, this.#centre);
  }

  /** @param {-1 | 1} direction */
  stepZoom(direction) {
    const beyond = Camera.#steps.filter((zoom) => Math.sign(zoom - this.zoom) === direction);
    this.zoomTo(beyond.at(direction > 0 ? 0 : -1) ?? this.zoom);
  }

  /**
   * Keeps what is under the fingers there, even if that leaves the picture off centre.
   * @param {number} factor
   * @param {Point} point In the pane.
   * @param {Point} destination Where the fingers have taken that point.
   */
  zoomAbout(factor, point, destination = point) {
    const zoom = clamp(this.zoom * factor, Math.min(this.zoom, this.#zoomThatFits('whole'), 1), 64);
    this.#centre = this.#along((axis) => {
      const side = axis === 0 ? 'width' : 'height';
      const centre = this.#centre[axis];
      const held = clamp(centre + (point[axis] - this.viewport[side] / 2) / this.zoom, 0, this.#size[side]);
      return held + ((centre - held) * this.zoom + point[axis] - destination[axis]) / zoom;
    });
    this.zoom = zoom;
    this.fitting = undefined;
    this.#onChange();
  }

  /**
   * @param {Point} distance In the pane's pixels.
   * @returns {boolean} Whether it could move.
   */
  panBy(distance) {
    const before = this.#centre;
    this.#centre = this.#along((axis) => {
      const [least, most] = this.#range(axis);
      const wanted = before[axis] + distance[axis] / this.zoom;
      return clamp(wanted, Math.min(least, before[axis]), Math.max(most, before[axis]));
    });
    this.#onChange();
    return this.#centre.some((value, axis) => value !== before[axis]);
  }

  /** @param {Point} point */
  inPicture(point) {
    const origin = this.#origin();
    return this.#along((axis) => (point[axis] - origin[axis]) / this.zoom);
  }

  /**
   * @param {Box} box By default, all that the pictures cover.
   * @returns {Box}
   */
  onScreen([x, y, width, height] = [0, 0, this.#size.width, this.#size.height]) {
    const [left, top] = this.#origin();
    return [left + x * this.zoom, top + y * this.zoom, width * this.zoom, height * this.zoom];
  }

  /** On a whole pixel, so that enlarged pixels are all of one size. */
  #origin() {
    const room = [this.viewport.width, this.viewport.height];
    return this.#along((axis) => Math.round(room[axis] / 2 - this.#centre[axis] * this.zoom));
  }

  /** @type {(value: (axis: number) => number) => Point} */
  #along = (value) => [value(0), value(1)];

  /** @param {number} axis Where the centre may be. A picture that fits stays in the middle. */
  #range(axis) {
    const side = axis === 0 ? 'width' : 'height';
    const reach = Math.min((this.viewport[side] / 2 - Camera.#margin) / this.zoom, this.#size[side] / 2);
    return [reach, this.#size[side] - reach];
  }

  /** @param {'whole' | 'width'} fitting */
  #zoomThatFits(fitting) {
    return this.#zoomFor(this.#size.width, fitting === 'whole' ? this.#size.height : 0, Camera.#margin);
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} margin
   */
  #zoomFor(width, height, margin) {
    /** @type {(room: number, length: number) => number} */
    const ratio = (room, length) => Math.max(room - 2 * margin, 1) / length;
    const most = Math.min(ratio(this.viewport.width, width), ratio(this.viewport.height, height), 32);
    return most >= 1 ? Math.floor(most) : most;
  }

  /**
   * @param {number} zoom
   * @param {Point} centre
   * @param {Camera['fitting']} [fitting]
   */
  #settle(zoom, centre, fitting) {
    this.zoom = zoom;
    this.fitting = fitting;
    this.#centre = this.#along((axis) => {
      const [least, most] = this.#range(axis);
      return clamp(centre[axis], least, most);
    });
    this.#onChange();
  }
}
