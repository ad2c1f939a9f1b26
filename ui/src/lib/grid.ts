const ACROSS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const DOWN: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** Moves the focus between a table’s clickable cells with the arrow keys, so that they need only one Tab stop. */
export function moveBetweenCells(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const from = (event.target as HTMLElement).closest('td');
  const step = ACROSS[event.key] ?? DOWN[event.key];
  if (!from || !step) return;
  const cells = [...event.currentTarget.querySelectorAll('td')].filter((cell) => cell.querySelector('button'));
  const inLine = cells.filter((cell) =>
    event.key in DOWN ? cell.cellIndex === from.cellIndex : cell.parentElement === from.parentElement,
  );
  const next = inLine[inLine.indexOf(from) + step]?.querySelector('button');
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}
