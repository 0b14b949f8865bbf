export type Picture = import("./index.js").Picture;
export type Tolerance = import("./index.js").Tolerance;
/**
 * Fails unless this PNG matches goldens/FILE/TEST.png beside the test's file. OFFSTAGE_UPDATE=1 writes that instead.
 * @param {{ name: string, fullName?: string, filePath?: string, diagnostic(message: string): void }} test
 *   What node:test gives a test.
 * @param {Picture} picture
 * @param {Tolerance & { name?: string }} [options] `name` tells one test's pictures apart.
 */
export function assertGolden(test: {
    name: string;
    fullName?: string;
    filePath?: string;
    diagnostic(message: string): void;
}, picture: Picture, { name, ...tolerance }?: Tolerance & {
    name?: string;
}): Promise<void>;
