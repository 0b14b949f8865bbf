/* exported Outlines, setBox */
'use strict';

/** @type {(target: HTMLElement, box: Box) => void} */
const setBox = (target, box) => {
  const [left, top, width, height] = box.map((length) => `${length}px`);
  Object.assign(target.style, { left, top, width, height });
};

/** The outlines over one picture. A label that finds no free place is left out, until zooming makes room. */
class Outlines {
  static #smallest = 14;
  static #labelHeight = 17;
  static #mostLabels = 16;

  root = make('div', 'outlines');
  #items;

  /**
   * @param {Mark[]} marks
   * @param {Size} size
   */
  constructor(marks, size) {
    this.#items = marks.flatMap(({ kind, label, box: [x, y, width, height] }) => {
      const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
      /** @type {Box} */
      const box = [left, top, Math.min(x + width, size.width) - left, Math.min(y + height, size.height) - top];
      if (box[2] <= 0 || box[3] < 0) return [];
      return [{ box, outline: make('div', `outline ${kind}`), tag: make('span', `tag ${kind}`, label), tagWidth: 0 }];
    });
    this.root.append(...this.#items.map((item) => item.outline), ...this.#items.map((item) => item.tag));
  }

  /** @param {Camera} camera */
  place(camera) {
    for (const item of this.#items) item.tagWidth ||= item.tag.offsetWidth;
    const boxes = this.#items.map(({ box }) => Outlines.#visibleSize(camera.onScreen(box)));
    /** @type {Box} */
    const window = [0, 0, camera.viewport.width, camera.viewport.height];
    const hasRoom = boxes.filter((box) => Outlines.#meet(box, window)).length <= Outlines.#mostLabels;
    const small = boxes.filter(([, , width, height]) => Math.max(width, height) < 4 * Outlines.#labelHeight);
    /** @type {Box[]} */
    const taken = [];
    for (const [index, { outline, tag, tagWidth }] of this.#items.entries()) {
      setBox(outline, boxes[index]);
      const isWanted = hasRoom && tag.textContent && Outlines.#meet(boxes[index], window);
      const free = (isWanted ? Outlines.#placesFor(boxes[index], tagWidth, camera.viewport) : []).filter(
        (place) => !taken.some((other) => Outlines.#meet(place, other)),
      );
      const place = free.find((each) => !boxes.some((box) => Outlines.#meet(each, box))) ??
        free.find((each) => !small.some((box) => Outlines.#meet(each, box)));
      tag.style.visibility = place ? '' : 'hidden';
      if (!place) continue;
      taken.push(place);
      tag.style.translate = `${Math.round(place[0])}px ${Math.round(place[1])}px`;
    }
  }

  /**
   * Above the box, below it, beside it, in it, and a line further off. All are in sight.
   * @param {Box} box
   * @param {number} tagWidth
   * @param {Size} viewport
   * @returns {Box[]}
   */
  static #placesFor([x, y, width, height], tagWidth, viewport) {
    const step = Outlines.#labelHeight + 2;
    const corners = [
      [x - 2, y - step],
      [x - 2, y + height + 2],
      [x + width + 2, y - 2],
      [x - tagWidth - 2, y - 2],
      [x + width + 2 - tagWidth, y - step],
      [x + width + 2 - tagWidth, y + height + 2],
      [x, y],
      [x - 2, y - 2 * step],
      [x - 2, y + height + 2 + step],
    ];
    return corners.map(([left, top]) => [
      clamp(left, 0, viewport.width - tagWidth),
      clamp(top, 0, viewport.height - Outlines.#labelHeight),
      tagWidth,
      Outlines.#labelHeight,
    ]);
  }

  /**
   * A change of a pixel or two gets an outline that can be seen.
   * @param {Box} box
   * @returns {Box}
   */
  static #visibleSize([x, y, width, height]) {
    const margin = Math.max(0, Outlines.#smallest - Math.max(width, height)) / 2;
    return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
  }

  /** @type {(one: Box, other: Box) => boolean} */
  static #meet = (one, other) =>
    [0, 1].every((axis) => one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2]);
}
