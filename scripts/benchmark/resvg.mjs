// node resvg.mjs FIRST STEP END: draws those of the benchmark's cards with resvg into $OUT.
import { readFileSync, writeFileSync } from 'node:fs';
import { Resvg } from '@resvg/resvg-js';

const [first, step, end] = process.argv.slice(2).map(Number);
const template = readFileSync('card-template.svg', 'utf8');
// Searching the machine's fonts for each card would be most of its time.
const options = { font: { fontFiles: ['/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf'], loadSystemFonts: false } };

for (let number = first; number < end; number += step) {
  const picture = new Resvg(template.replace('{{number}}', String(number)), options).render();
  writeFileSync(`${process.env.OUT}/${number}.png`, picture.asPng());
}
