// The page's address holds what it shows, so that it can be sent to someone and Back works.
/* exported readAddress, writeAddress */
'use strict';

/** @typedef {Record<'test' | 'view' | 'status' | 'find', string>} Address An empty part is left out. */

/** @returns {Address} */
function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const [test, view, status, find] = ['test', 'view', 'status', 'find'].map((name) => parts.get(name) ?? '');
  return { test, view, status, find };
}

/**
 * @param {Address} address
 * @param {'push' | 'replace'} way
 */
function writeAddress(address, way) {
  const parts = new URLSearchParams(Object.entries(address).filter(([, value]) => value));
  const hash = `#${String(parts).replaceAll('%2F', '/')}`;
  if (hash === location.hash) return;
  try {
    history[`${way}State`](null, '', hash);
  } catch {
    // A sandbox may forbid it, and a browser limits how often. The page works without.
  }
}
