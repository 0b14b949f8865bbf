// The program that the package carries, and its command line.
'use strict';
const path = require('node:path');

const program = path.join(__dirname, '..', 'program', 'bin', 'offstage');

/**
 * A list repeats its flag.
 * @param {Record<string, unknown>} options
 */
function flagsOf(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replaceAll('_', '-')}`;
    if (value === undefined || value === null || value === false) return [];
    return value === true ? [flag] : [value].flat().map((item) => `${flag}=${item}`);
  });
}

module.exports = { program, flagsOf };
