import type { Table } from './table';

/** Tables with more columns than this scroll sideways whatever is done, so their text is not squeezed. */
export const WIDE_TABLE = 12;

const PADDING = 2.5;
const MOST = 56;
const MOST_IN_WIDE_TABLE = 38;
// Long text gives way before a number is pushed out of view.
const SQUEEZED = 20;

/** Capitals, in which coded terms come, are a quarter wider than other letters. */
const breadth = (text = '') => text.length * 0.86 + text.replace(/[^A-Z\d]/g, '').length * 0.25;

/** Each column’s width in `ch`. Only the rows in view exist, so columns left to themselves would shift on scrolling. */
export function widthsOf({ headings, rows, total }: Table) {
  const isWide = headings.length > WIDE_TABLE;
  const lines = [...rows, total];
  return headings.map(({ label, numeric }, column) => {
    const longest = (part: 'text' | 'aside') =>
      lines.reduce((most, row) => Math.max(most, row?.[column]?.[part]?.length ?? 0), 0);
    const [aside, letters] = [longest('aside') * 0.9, longest('text')];
    const broadest = () => {
      const long = new Set(
        lines.map((row) => row?.[column]?.text ?? '').filter(({ length }) => length > letters * 0.75),
      );
      return Math.max(0, ...[...long].map(breadth));
    };
    const best = numeric ? letters * 0.9 + aside : Math.min(isWide ? MOST_IN_WIDE_TABLE : MOST, broadest());
    const least = numeric || isWide ? best : Math.min(best, SQUEEZED);
    const heading = label.length > 15 ? Math.min(18, label.length * 0.5) : 0;
    return {
      aside,
      best: Math.max(best, heading, headings.length < 6 ? label.length * 0.9 : 0) + PADDING,
      least: Math.max(least, heading) + PADDING,
      wraps: heading > 0,
    };
  });
}
