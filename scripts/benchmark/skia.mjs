// node skia.mjs SCENE COUNT png|jpg|raw [CORE]: draws the benchmark's scenes with Skia into $OUT.
// Raw frames are drawn and dropped, and only that core's share of them.
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { createCanvas, loadImage, Path2D } from '@napi-rs/canvas';

/** @typedef {import('@napi-rs/canvas').SKRSContext2D} Context */
/**
 * @typedef {object} Scene
 * @property {number} width
 * @property {number} height
 * @property {number} [quality]
 * @property {(context: Context, index: number) => unknown} draw
 */

/** @param {string} name */
const partsOf = (name) => JSON.parse(readFileSync(`${name}-parts.json`, 'utf8'));

/** @returns {Promise<Scene>} */
async function card() {
  const { ends, tags, lines } = partsOf('card');
  const portrait = await loadImage('portrait.png');
  const [width, height] = [1200, 630];
  return {
    width,
    height,
    draw(context, index) {
      const wash = context.createLinearGradient(0, 0, width, height);
      for (const offset of [0, 1]) wash.addColorStop(offset, ends[offset]);
      context.fillStyle = wash;
      context.fillRect(0, 0, width, height);
      context.drawImage(portrait, 736, 180);
      for (const { x, y, color } of tags) {
        context.beginPath();
        context.roundRect(x, y, 112, 46, 12);
        context.fillStyle = color;
        context.fill();
      }
      context.font = '44px DejaVu Sans';
      context.fillStyle = 'white';
      for (const [text, baseline] of lines) context.fillText(text.replace('{{number}}', index), 64, baseline);
    },
  };
}

/**
 * A card for each row, over its own photo or its own colour.
 * @param {boolean} hasPhoto
 * @returns {Promise<Scene>}
 */
async function blogCard(hasPhoto) {
  const rows = JSON.parse(readFileSync('posts.json', 'utf8'));
  const portrait = await loadImage('portrait.png');
  const [width, height] = [1200, 630];
  return {
    width,
    height,
    quality: 85,
    async draw(context, index) {
      const { photo, tint, heading, byline } = rows[index];
      if (hasPhoto) {
        const picture = await loadImage(photo);
        const tall = (picture.height * width) / picture.width;
        context.drawImage(picture, 0, (height - tall) / 2, width, tall);
        const shade = context.createLinearGradient(0, 0, 0, height);
        shade.addColorStop(0, '#10101800');
        shade.addColorStop(1, '#101018d0');
        context.fillStyle = shade;
        context.fillRect(0, 0, width, height);
      } else {
        context.fillStyle = tint;
        context.fillRect(0, 0, width, height);
        context.fillStyle = '#ffffff28';
        context.arc(1040, 430, 280, 0, 2 * Math.PI);
        context.fill();
      }
      context.fillStyle = 'white';
      for (const [text, size, top] of [[heading, 60, 400], [byline, 40, 490]]) {
        context.font = `${size}px DejaVu Sans`;
        context.fillText(text, 72, top + (size * 1901) / 2048);
      }
      context.beginPath();
      context.arc(116, 116, 44, 0, 2 * Math.PI);
      context.clip();
      context.drawImage(portrait, 72, 72, 88, 88);
    },
  };
}

/**
 * @param {Scene['draw']} drawOver
 * @returns {Scene}
 */
function screen(drawOver) {
  return {
    width: 1920,
    height: 1080,
    draw(context, index) {
      context.fillStyle = '#181c28';
      context.fillRect(0, 0, this.width, this.height);
      drawOver(context, index);
    },
  };
}

async function sprites() {
  const places = partsOf('sprites');
  const token = await loadImage('token.png');
  return screen((context, index) => {
    context.imageSmoothingQuality = 'low';
    for (const [x, y, degrees] of places) {
      const turn = (degrees * Math.PI) / 180;
      context.setTransform(Math.cos(turn), Math.sin(turn), -Math.sin(turn), Math.cos(turn), x + index, y);
      context.drawImage(token, -token.width / 2, -token.height / 2);
    }
  });
}

/** @param {string} sigma */
async function blurred(sigma) {
  const picture = await loadImage('screen.png');
  return screen((context, index) => {
    context.filter = `blur(${sigma}px)`;
    context.drawImage(picture, index, 0);
  });
}

function paths() {
  /** @type {{d: string, color: string}[]} */
  const parts = partsOf('paths');
  const curves = parts.map(({ d, color }) => ({ path: new Path2D(d), color }));
  return screen((context, index) => {
    context.setTransform(1, 0, 0, 1, index, 0);
    context.lineWidth = 3;
    context.miterLimit = 4;
    curves.forEach(({ path, color }, place) => {
      if (place % 2 === 0) {
        context.fillStyle = color;
        context.fill(path);
      } else {
        context.strokeStyle = color;
        context.stroke(path);
      }
    });
  });
}

/** @param {boolean} isStroked */
function labels(isStroked) {
  const parts = partsOf('labels');
  return screen((context, index) => {
    context.font = '13px DejaVu Sans';
    context.fillStyle = 'white';
    context.strokeStyle = 'black';
    context.lineWidth = 2;
    context.miterLimit = 4;
    for (const [text, x, baseline] of parts) {
      if (isStroked) context.strokeText(text, x + index, baseline);
      context.fillText(text, x + index, baseline);
    }
  });
}

async function water() {
  const tile = await loadImage('portrait.png');
  return screen((context, index) => {
    context.imageSmoothingQuality = 'low';
    context.setTransform(1.5, 0, 0, 1.5, -2.5 * index, 0);
    context.fillStyle = /** @type {Context["fillStyle"]} */ (context.createPattern(tile, 'repeat'));
    context.fillRect(0, 0, 1920, 1080);
  });
}

/** @type {Record<string, () => Scene | Promise<Scene>>} */
const scenes = {
  card,
  sprites,
  paths,
  water,
  title: () => blogCard(false),
  post: () => blogCard(true),
  labels: () => labels(false),
  outlined: () => labels(true),
};
const [name, count, ending, core] = process.argv.slice(2);
const scene = await (name in scenes ? scenes[name]() : blurred(name.slice('blur'.length)));

function drawRaw() {
  const canvas = createCanvas(scene.width, scene.height);
  const context = canvas.getContext('2d');
  for (let index = Number(core); index < Number(count); index += availableParallelism()) {
    context.reset();
    scene.draw(context, index);
    canvas.data();
  }
}

// Encoding leaves the main thread. One more lane than cores keeps them all busy while the next picture is drawn.
const lanes = availableParallelism() + 1;
/** @param {number} first */
async function runLane(first) {
  for (let index = first; index < Number(count); index += lanes) {
    const canvas = createCanvas(scene.width, scene.height);
    await scene.draw(canvas.getContext('2d'), index);
    const file = ending === 'png' ? canvas.encode('png') : canvas.encode('jpeg', scene.quality ?? 90);
    await writeFile(`${process.env.OUT}/${index}.${ending}`, await file);
  }
}
if (ending === 'raw') drawRaw();
else await Promise.all(Array.from({ length: lanes }, (_, lane) => runLane(lane)));
