// node takumi.mjs title|post png|jpg: draws each of posts.json's rows with Takumi into $OUT.
import { readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Renderer } from '@takumi-rs/core';

/** @typedef {{number: number, photo: string, tint: string, heading: string, byline: string}} Row */

const [template, ending] = process.argv.slice(2);
/** @type {Row[]} */
const rows = JSON.parse(readFileSync('posts.json', 'utf8'));
const card = { width: 1200, height: 630 };
const portrait = { src: 'portrait', data: readFileSync('portrait.png') };

/**
 * @param {Record<string, unknown>} node
 * @param {number[]} box Left and top, and then any width and height.
 * @param {Record<string, unknown>} style
 */
function placed(node, [left, top, width, height], style = {}) {
  const size = width === undefined ? {} : { width, height };
  return { ...node, style: { position: 'absolute', left, top, ...size, ...style } };
}

/** @param {Row} row */
function nodesOf({ photo, heading, byline }) {
  const whole = [0, 0, card.width, card.height];
  const box = { type: 'container' };
  const behind =
    template === 'post'
      ? [
          placed({ type: 'image', src: photo }, whole, { objectFit: 'cover' }),
          placed(box, whole, { backgroundImage: 'linear-gradient(#10101800, #101018d0)' }),
        ]
      : [placed(box, [760, 150, 560, 560], { borderRadius: 280, backgroundColor: '#ffffff28' })];
  const type = { color: 'white', lineHeight: 1.164, whiteSpace: 'nowrap' };
  return [
    ...behind,
    placed({ type: 'image', src: portrait.src }, [72, 72, 88, 88], { borderRadius: 44 }),
    placed({ type: 'text', text: heading }, [72, 400], { ...type, fontSize: 60 }),
    placed({ type: 'text', text: byline }, [72, 490], { ...type, fontSize: 40 }),
  ];
}

const renderer = new Renderer();
await renderer.registerFont(readFileSync(`${process.env.FONT}`));

async function runLane() {
  for (let row = rows.pop(); row; row = rows.pop()) {
    const photos = template === 'post' ? [{ src: row.photo, data: await readFile(row.photo), cache: 'none' }] : [];
    const style = { ...card, backgroundColor: row.tint, fontFamily: 'DejaVu Sans' };
    const encoding = ending === 'png' ? { format: 'png' } : { format: 'jpeg', quality: 85 };
    const root = /** @type {any} */ ({ type: 'container', style, children: nodesOf(row) });
    const options = /** @type {any} */ ({ ...card, ...encoding, images: [portrait, ...photos] });
    await writeFile(`${process.env.OUT}/${row.number}.${ending}`, await renderer.render(root, options));
  }
}
await Promise.all(Array.from({ length: 2 * availableParallelism() }, runLane));
