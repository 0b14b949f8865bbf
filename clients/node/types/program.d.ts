export const program: string;
/**
 * A list repeats its flag.
 * @param {Record<string, unknown>} options
 */
export function flagsOf(options: Record<string, unknown>): string[];
