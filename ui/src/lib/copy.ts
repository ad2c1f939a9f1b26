import type { Grid } from '../api';

/** The table’s lines of text, in which no cell can become a formula. */
function fields({ columns, lines }: Grid): string[][] {
  const field = (text: string) => {
    const line = text.replace(/\s+/g, ' ').trim();
    return /^[=+\-@"]/.test(line) && !/^-[\d,.]+$/.test(line) ? `'${line}` : line;
  };
  const head = columns.map(({ heading, aside, over }) =>
    [over?.heading, over?.aside?.text, heading, aside?.text].filter(Boolean).join(', '),
  );
  // A true minus sign keeps a spreadsheet from taking “-1.2 (-3.4, 1.0)” for a formula.
  const body = lines.map(({ cells }) =>
    columns.map(({ is_numeric }, column) => {
      const text = cells[column]?.text ?? '';
      return is_numeric && text.includes(' ') ? text.replaceAll('-', '−') : text;
    }),
  );
  return [head, ...body].map((line) => line.map(field));
}

export const tabSeparated = (grid: Grid) =>
  fields(grid)
    .map((line) => line.join('\t'))
    .join('\n');

/** The table as Word and Excel take it from the clipboard. */
export function asHtml(grid: Grid): string {
  const cell = (tag: string) => (text: string, column: number) => {
    const numeric = grid.columns[column]?.is_numeric;
    // Excel would otherwise drop an id’s leading zeros, and read 3/12 as a date.
    const keep = numeric && /^-?[\d,.]+%?$/.test(text) ? '' : ` style="mso-number-format:'\\@'"`;
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    return `<${tag} align="${numeric ? 'right' : 'left'}"${keep}>${escaped}</${tag}>`;
  };
  const [head, ...body] = fields(grid).map((line, row) => `<tr>${line.map(cell(row ? 'td' : 'th')).join('')}</tr>`);
  const content = `<thead>${head}</thead><tbody>${body.join('')}</tbody>`;
  return `<meta charset="utf-8"><table border="1" cellspacing="0" cellpadding="4">${content}</table>`;
}
