// The commands that accept failures, for one test or for all that are ticked.
/* exported makeCommand, Ticks */
'use strict';

/** @param {Entry[]} accepted Commands that differ only in the test that they pick become one. */
function commandFor(accepted) {
  /** @type {Map<string, string[]>} */
  const picks = new Map();
  for (const { accept } of accepted) {
    if (!accept) continue;
    if (!picks.has(accept.command)) picks.set(accept.command, []);
    picks.get(accept.command)?.push(accept.only);
  }
  return [...picks].map(([command, only]) => [command, ...only].join(' ').trimEnd()).join(' && ');
}

/**
 * The command, and a button that copies it.
 * @param {Entry[]} accepted
 */
function makeCommand(accepted) {
  const code = make('code', 'command', commandFor(accepted));
  const button = makeButton(async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? '');
      button.textContent = 'Copied';
    } catch {
      // A page served without TLS has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = 'Press Ctrl+C';
    }
  }, 'Copy');
  button.className = 'copy';
  return [code, button];
}

/** The tests that the reviewer has ticked, and the bar that holds their command. */
class Ticks {
  /** @type {Set<Entry>} */
  #ticked = new Set();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    element('untick').addEventListener('click', () => this.set(entries, false));
  }

  /** @param {Entry | undefined} entry */
  has(entry) {
    return entry !== undefined && this.#ticked.has(entry);
  }

  /**
   * @param {Entry[]} some
   * @param {boolean} isTicked
   */
  set(some, isTicked) {
    for (const entry of some) {
      if (isTicked && entry.accept) this.#ticked.add(entry);
      else this.#ticked.delete(entry);
    }
    element('ticked').hidden = this.#ticked.size === 0;
    element('ticked-count').textContent = `Accept ${counted(this.#ticked.size, 'test')}`;
    element('ticked-command').replaceChildren(...makeCommand(entries.filter((entry) => this.has(entry))));
    this.#onChange();
  }
}
