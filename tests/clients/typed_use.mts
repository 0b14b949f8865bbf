// A user's file, for tsc --strict, which also fails if an expected mistake is not found.
import { test } from 'node:test';
import { Client, OffstageError, diff, render, thumbnail, type Difference, type Problem } from 'offstage';
import { assertGolden } from 'offstage/golden';

const png: Buffer = await render({ size: [1, 1] }, { set: { title: 'Hi' } });
const result: Difference = await diff(new URL('a.png', import.meta.url), png, { ignore: [[0, 0, 1, 1]] });
await new Client({ root: ['.', 'art'], jobs: 2 }).thumbnail(png, { size: [4, 4], fit: 'cover' });
test('dot', (t) => assertGolden(t, png, { name: 'dot', max_delta: 1 }));
export const problemsOf = (error: unknown): Problem[] => (error instanceof OffstageError ? error.problems : []);

// @ts-expect-error
await render('card.json', { fromat: 'png' });
// @ts-expect-error
await thumbnail(png, { fit: 'cover' });
// @ts-expect-error
result.pased;
