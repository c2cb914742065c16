// Numbers as an operator reads them.

const NONE = '–';
const whole = new Intl.NumberFormat('en');
const brief = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const three = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const count = (n) => (n == null ? NONE : whole.format(n));

export const compact = (n) => (n == null ? NONE : brief.format(n));

export const percent = (share) => (share > 0 && share < 0.0001 ? '<0.01%' : `${three.format(100 * share)}%`);

export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

function scaled(n, base, units) {
  if (n == null) return NONE;
  let unit = 0;
  for (; n >= 999.5 && unit < units.length - 1; unit++) n /= base;
  return `${three.format(n)} ${units[unit]}`;
}

export const bytes = (n) => scaled(n, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB']);

export const seconds = (s) => (s == null ? NONE : scaled(s * 1e6, 1000, ['µs', 'ms', 's']));

export const clock = (millis) => new Date(millis).toLocaleTimeString('en-GB');

/** A counter's growth per second. It has none at first, nor after it has started again. */
export const rate = (now, before, elapsed) => (now >= before && elapsed > 0 ? (now - before) / elapsed : null);
