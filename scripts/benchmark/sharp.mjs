// node sharp.mjs FOLDER SIZE ENDING: makes a thumbnail of each of the folder's pictures with sharp, into $OUT.
import { readdirSync } from 'node:fs';
import { parse } from 'node:path';
import sharp from 'sharp';

const [folder, side, ending] = process.argv.slice(2);
const size = Number(side);

/** @param {string} file */
function shrink(file) {
  const small = sharp(`${folder}/${file}`).resize(size, size, { fit: 'inside' });
  const encoded = ending === 'jpg' ? small.jpeg({ quality: 85 }) : small.png();
  return encoded.toFile(`${process.env.OUT}/${parse(file).name}.${ending}`);
}
await Promise.all(readdirSync(folder).map(shrink));
