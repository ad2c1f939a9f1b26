export type SqlToken = { text: string; kind: 'keyword' | 'literal' | 'comment' | 'plain' };

const KEYWORDS = new Set(
  `all and any as asc between by case cast cross desc distinct else end except exists false filter first from full group
   having ilike in inner intersect is join last lateral left like limit not null nulls offset on or order outer over
   partition qualify right select then true union using values when where window with within`.split(/\s+/),
);

const TOKEN = /--.*|\/\*[^]*?\*\/|'(?:[^']|'')*'|"(?:[^"]|"")*"|\d+(?:\.\d+)?|\w+|\s+|[^]/g;

function kindOf(text: string): SqlToken['kind'] {
  if (/^(--|\/\*)/.test(text)) return 'comment';
  if (/^['\d]/.test(text)) return 'literal';
  return KEYWORDS.has(text.toLowerCase()) ? 'keyword' : 'plain';
}

/** Splits SQL for colouring. The tokens always join back into the same text. */
export const sqlTokens = (sql: string): SqlToken[] =>
  (sql.match(TOKEN) ?? []).map((text) => ({ text, kind: kindOf(text) }));
