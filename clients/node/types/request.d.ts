/** @param {ArrayBufferView | ArrayBuffer} bytes */
export function bufferOf(bytes: ArrayBufferView | ArrayBuffer): Buffer<ArrayBufferLike>;
/**
 * @param {unknown} options
 * @param {string[]} names
 */
export function checkOptions(options: unknown, names: string[]): void;
/** @param {object} request */
export function encoded(request: object): string;
/** @param {string | URL} file */
export function pathOf(file: string | URL): string;
