// The filter and the keys of the thumbnails' index. Without it the page still shows everything.
'use strict';
{
  const filter = /** @type {HTMLInputElement} */ (document.getElementById('filter'));
  const jump = /** @type {HTMLSelectElement} */ (document.getElementById('folders'));
  const theme = /** @type {HTMLButtonElement} */ (document.getElementById('theme'));
  const count = /** @type {HTMLElement} */ (document.getElementById('count'));
  const nothing = /** @type {HTMLElement} */ (document.getElementById('nothing'));
  const total = count.textContent;

  /** @param {string} text */
  const folded = (text) => text.normalize().toLowerCase();
  /** @param {Element} element */
  const nameOf = (element) => element.querySelector('b')?.textContent ?? '';

  const folders = [...document.querySelectorAll('section')].map((section) => ({
    section,
    tally: /** @type {HTMLElement} */ (section.querySelector('h2 span')),
    option: jump.appendChild(new Option(nameOf(section))),
    cards: [...section.querySelectorAll('li')].map((card) => ({
      card,
      path: folded(`${nameOf(section)}/${nameOf(card)}`),
    })),
  }));
  /** @type {HTMLElement[]} */
  let shown = [];

  const applyFilter = () => {
    const words = folded(filter.value).split(' ').filter(Boolean);
    shown = [];
    for (const { section, tally, option, cards } of folders) {
      const before = shown.length;
      for (const { card, path } of cards) {
        const matches = words.every((word) => path.includes(word));
        card.toggleAttribute('hidden', !matches);
        if (matches) shown.push(card);
      }
      section.hidden = option.disabled = shown.length === before;
      tally.textContent = String(shown.length - before);
    }
    count.textContent = words.length > 0 ? `${shown.length} of ${total}` : total;
    nothing.hidden = shown.length > 0;
  };

  /** @param {HTMLElement | undefined} card */
  const focusOn = (card) => {
    card?.querySelector('a')?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: 'nearest' });
  };

  /**
   * The card in the next row, down or up, that is nearest to a card's column.
   * @param {number} from
   * @param {1 | -1} step
   */
  const inNextRow = (from, step) => {
    const { offsetLeft, offsetTop } = shown[from];
    let first = from;
    while (shown[first]?.offsetTop === offsetTop) first += step;
    const distance = (/** @type {number} */ index) => Math.abs(shown[index].offsetLeft - offsetLeft);
    let best = first;
    for (let index = first; shown[index] && shown[index].offsetTop === shown[first].offsetTop; index += step) {
      if (distance(index) < distance(best)) best = index;
    }
    return shown[best];
  };

  /** @type {Record<string, (from: number) => HTMLElement | undefined>} */
  const moves = {
    ArrowLeft: (from) => shown[from - 1],
    ArrowRight: (from) => shown[from + 1],
    ArrowUp: (from) => inNextRow(from, -1),
    ArrowDown: (from) => inNextRow(from, 1),
    Home: () => shown[0],
    End: () => shown.at(-1),
  };
  const firstInView = () => shown.find((card) => card.getBoundingClientRect().top > filter.offsetTop + 60);

  const switchTheme = () => {
    const root = document.documentElement;
    const isDark = root.className ? root.className === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    root.className = isDark ? 'light' : 'dark';
  };

  /**
   * Returns whether the key meant anything.
   * @param {string} key
   */
  const press = (key) => {
    const from = shown.findIndex((card) => card.contains(document.activeElement));
    if (key === 'Escape') {
      filter.value = '';
      applyFilter();
      focusOn(shown.find((card) => card.contains(document.activeElement)));
    } else if (document.activeElement === filter) {
      if (key !== 'Enter' && key !== 'ArrowDown') return false;
      focusOn(shown[0]);
    } else if (key === '/') {
      filter.focus();
      filter.select();
    } else if (key === 't' || key === 'T') {
      switchTheme();
    } else if (key in moves && (from >= 0 || key.startsWith('Arrow'))) {
      focusOn(from >= 0 ? moves[key](from) : firstInView());
    } else {
      return false;
    }
    return true;
  };

  document.addEventListener('keydown', (event) => {
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.target === jump;
    if (!isTaken && press(event.key)) event.preventDefault();
  });
  filter.addEventListener('input', () => {
    applyFilter();
    scrollTo(0, 0);
  });
  jump.addEventListener('change', () => folders[jump.selectedIndex - 1]?.section.scrollIntoView());
  jump.addEventListener('blur', () => (jump.selectedIndex = 0));
  theme.addEventListener('click', switchTheme);
  filter.disabled = jump.disabled = theme.disabled = false;
  applyFilter();
}
