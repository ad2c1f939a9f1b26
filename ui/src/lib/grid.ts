const ACROSS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const DOWN: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** Moves the focus between a table’s clickable cells with the arrow keys, so that they need only one Tab stop. */
export function moveBetweenCells(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const from = (event.target as HTMLElement).closest<HTMLElement>('td button');
  const step = ACROSS[event.key] ?? DOWN[event.key];
  if (!from || !step) return;
  const lineOf = (button: HTMLElement) =>
    event.key in DOWN ? `${button.closest('td')?.cellIndex} ${!button.previousElementSibling}` : button.closest('tr');
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>('td button')];
  const inLine = buttons.filter((button) => lineOf(button) === lineOf(from));
  const next = inLine[inLine.indexOf(from) + step];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}
