/** Folder names that say what kind of data they hold, and nothing of which study it is. */
const GENERIC = /^(adam|sdtm|data|datasets|analysis|tabulations|legacy|xpt|m5)$/i;

/** A path as typed or pasted: file managers copy one in quotes. */
export const unquoted = (path: string) => path.trim().replace(/^(["'])(.*)\1$/, '$2');

/** A name for the study at `path`: the nearest folder whose name is its own. */
export function studyNameFor(path: string): string {
  const parts = unquoted(path).split(/[\\/]/).filter(Boolean);
  if (/\.(xpt|json|ndjson|dsjc|parquet|csv|xlsx|xml|sas7bdat)$/i.test(parts.at(-1) ?? '')) parts.pop();
  return parts.map((part) => part.replace(/\.zip$/i, '')).findLast((part) => !GENERIC.test(part)) ?? '';
}
