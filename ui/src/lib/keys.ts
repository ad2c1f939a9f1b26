/** The index that an arrow key moves to in a list that wraps round, or nothing for any other key. */
export function stepped(key: string, index: number, length: number): number | undefined {
  if (length === 0) return undefined;
  if (key === 'ArrowDown') return (index + 1) % length;
  return key === 'ArrowUp' ? (Math.max(index, 0) + length - 1) % length : undefined;
}

export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

export const withModifier = (event: KeyboardEvent) => (event.ctrlKey || event.metaKey) && !event.altKey;

export const isTextField = (target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement =>
  target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;

export const isCovered = () => document.querySelector('dialog[open], :popover-open') !== null;

export const takeFocus = (element: HTMLElement) => element.focus();
