/**
 * The keys of `offstage diff --json`. Where animations differ only in timing, there is only the `note`.
 */
export type Difference = {
    passed: boolean;
    different_pixels: number;
    allowed_pixels: number;
    ignored_pixels: number;
    max_delta: number;
    bounds: number[] | null;
    expected_size: number[] | null;
    actual_size: number[] | null;
    regions: number[][];
    shift: number[] | null;
    rows: {
        at: number;
        inserted?: number;
        removed?: number;
    }[];
    note: string | null;
};
export type Problem = import("./errors.js").Problem;
/**
 * A file, or the scene itself.
 */
export type Scene = string | URL | object;
/**
 * A file, or its bytes.
 */
export type Picture = string | URL | Uint8Array | ArrayBuffer;
/**
 * The flags of `offstage serve`.
 */
export type ClientOptions = {
    /**
     * The only folders that may be read.
     */
    root?: string | URL | readonly (string | URL)[] | undefined;
    jobs?: number | undefined;
    strict?: boolean | undefined;
    missing_glyphs?: "error" | "warn" | undefined;
    ccz_key?: string | undefined;
    compression?: "fast" | "small" | undefined;
    chroma?: 444 | 420 | undefined;
    renderer?: "cpu" | "gl" | undefined;
    backend?: "auto" | "egl" | "osmesa" | undefined;
    device?: string | number | undefined;
};
export type DrawOptions = {
    /**
     * Values for the scene's variables.
     */
    set?: object | undefined;
    /**
     * An ending such as "webp". The default is "png".
     */
    format?: string | undefined;
    frame?: number | undefined;
    /**
     * In seconds.
     */
    time?: number | undefined;
    quality?: number | undefined;
    matte?: string | undefined;
    lossless?: boolean | undefined;
};
export type RenderOptions = DrawOptions & {
    scale?: number;
};
export type ThumbnailOptions = DrawOptions & {
    size: number | string | readonly number[];
    fit?: "contain" | "cover";
};
export type Tolerance = {
    max_delta?: number | undefined;
    max_pixels?: number | undefined;
    max_ratio?: number | undefined;
    preset?: "pixelmatch" | "playwright" | "odiff" | undefined;
    threshold?: number | undefined;
    /**
     * Rectangles, each [x, y, w, h].
     */
    ignore?: readonly (readonly number[])[] | undefined;
    mask?: string | URL | undefined;
};
/**
 * Draws a scene with its variables `set`, and gives the picture's file.
 * @param {Scene} scene
 * @param {RenderOptions} [options]
 * @returns {Promise<Buffer>}
 */
export function render(scene: Scene, options?: RenderOptions): Promise<Buffer>;
/**
 * Gives a small copy of a picture or a scene. `size` is 320, "320x", "x180" or [320, 180].
 * @param {Picture | Scene} source
 * @param {ThumbnailOptions} options
 * @returns {Promise<Buffer>}
 */
export function thumbnail(source: Picture | Scene, options: ThumbnailOptions): Promise<Buffer>;
/**
 * Compares two pictures, exactly unless a tolerance is given. A difference is not an error.
 * @param {Picture} expected
 * @param {Picture} actual
 * @param {Tolerance} [tolerance]
 * @returns {Promise<Difference>}
 */
export function diff(expected: Picture, actual: Picture, tolerance?: Tolerance): Promise<Difference>;
/** A server of one's own. It starts with the first call. */
export class Client {
    /** @param {ClientOptions} [options] */
    constructor(options?: ClientOptions);
    /**
     * Draws a scene with its variables `set`, and gives the picture's file.
     * @param {Scene} scene
     * @param {RenderOptions} [options]
     * @returns {Promise<Buffer>}
     */
    render(scene: Scene, options?: RenderOptions): Promise<Buffer>;
    /**
     * Gives a small copy of a picture or a scene. `size` is 320, "320x", "x180" or [320, 180].
     * @param {Picture | Scene} source
     * @param {ThumbnailOptions} options
     * @returns {Promise<Buffer>}
     */
    thumbnail(source: Picture | Scene, options: ThumbnailOptions): Promise<Buffer>;
    /**
     * Compares two pictures, exactly unless a tolerance is given. A difference is not an error.
     * @param {Picture} expected
     * @param {Picture} actual
     * @param {Tolerance} [tolerance]
     * @returns {Promise<Difference>}
     */
    diff(expected: Picture, actual: Picture, tolerance?: Tolerance): Promise<Difference>;
    /** Ends the server, once the calls that were made are answered. A later call starts another. */
    close(): Promise<void>;
    #private;
}
import { OffstageError } from "./errors.js";
export { OffstageError };
