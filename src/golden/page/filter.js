/* exported Filter */
'use strict';

/** The search box and the buttons of the statuses. Tests that passed are listed only when they are asked for. */
class Filter {
  box = /** @type {HTMLInputElement} */ (element('search'));
  /** The only status that is listed, or empty. */
  status = '';
  #isQuiet = entries.every((entry) => ['passed', 'warning', 'pruned'].includes(entry.status));
  #buttons;

  /** @param {(isTyping: boolean) => void} onChange */
  constructor(onChange) {
    this.box.addEventListener('input', () => onChange(true));
    this.#buttons = statuses.flatMap((status) => {
      const count = entries.filter((entry) => entry.status === status).length;
      const label = ['error', 'warning', 'orphan'].includes(status) ? counted(count, status) : `${count} ${status}`;
      const button = makeButton(() => {
        this.set(this.box.value, this.status === status ? '' : status);
        onChange(false);
      }, label);
      return count > 0 ? [Object.assign(button, { className: status, value: status, title: 'List only these' })] : [];
    });
    element('filters').append(...this.#buttons);
  }

  /**
   * @param {string} query
   * @param {string} status
   */
  set(query, status) {
    this.box.value = query;
    this.status = this.#buttons.some((button) => button.value === status) ? status : '';
    for (const button of this.#buttons) button.ariaPressed = String(button.value === this.status);
  }

  /** @param {Entry} entry Loosens the filter until that is listed. */
  admit(entry) {
    if (!this.matches().includes(entry)) this.set('', entry.status === 'passed' ? 'passed' : '');
  }

  matches(status = this.status) {
    const words = Filter.#folded(this.box.value).split(/\s+/).filter(Boolean);
    const listsPassed = this.#isQuiet || words.length > 0;
    return entries.filter((entry) => {
      if (status ? entry.status !== status : entry.status === 'passed' && !listsPassed) return false;
      const text = words.length > 0 ? Filter.#textOf(entry) : '';
      return words.every((word) => text.includes(word));
    });
  }

  /** @param {Entry} entry */
  static #textOf({ name, status, renamedFrom = '', nodes = [], causes = [], changes = [], errors = [] }) {
    const details = [...nodes.map((node) => node.id), ...causes, ...changes.flatMap(Object.values), ...errors];
    return Filter.#folded([name, status, renamedFrom, ...details].join('\n'));
  }

  /** @param {string} text */
  static #folded(text) {
    return text.normalize().toLowerCase();
  }
}
