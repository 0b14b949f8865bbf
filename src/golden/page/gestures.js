// Turns the wheel, drags and pinches into moves of the camera.
/* exported pointIn, listenToGestures, listenToDrag */
'use strict';

/** @type {(target: Element, event: MouseEvent) => Point} */
const pointIn = (target, event) => {
  const { left, top } = target.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
};

/**
 * @param {HTMLElement} handle
 * @param {(event: PointerEvent, downwards: number) => void} onMove
 */
function listenToDrag(handle, onMove) {
  let lastY = 0;
  handle.addEventListener('pointerdown', (event) => {
    event.stopPropagation();
    handle.setPointerCapture(event.pointerId);
    lastY = event.clientY;
  });
  handle.addEventListener('pointermove', (event) => {
    if (handle.hasPointerCapture(event.pointerId)) onMove(event, event.clientY - lastY);
    lastY = event.clientY;
  });
}

/**
 * @param {HTMLElement} pane
 * @param {Camera} camera
 */
function listenToGestures(pane, camera) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  const grip = () => {
    const [one, other = one] = pointers.values();
    /** @type {Point} */
    const middle = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
    return { middle, spread: Math.hypot(one[0] - other[0], one[1] - other[1]) };
  };

  pane.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    pane.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointIn(pane, event));
  });
  pane.addEventListener('pointermove', (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, pointIn(pane, event));
    const { middle, spread } = grip();
    if (before.spread === 0 || spread === 0) camera.panBy([before.middle[0] - middle[0], before.middle[1] - middle[1]]);
    else camera.zoomAbout(spread / before.spread, before.middle, middle);
  });
  for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
    pane.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  // One finger may scroll the page, but two are always ours.
  pane.addEventListener('touchmove', (event) => event.touches.length > 1 && event.cancelable && event.preventDefault());

  pane.addEventListener('wheel', (event) => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    const [x, y] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      // A touchpad's pinch comes as -100 times the logarithm of its scale. A wheel's notch is far larger.
      camera.zoomAbout(Math.exp(-clamp(y, -25, 25) / 100), pointIn(pane, event));
    } else if (camera.panBy(event.shiftKey && x === 0 ? [y, 0] : [x, y])) {
      event.preventDefault();
    }
  });
}
