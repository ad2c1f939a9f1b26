import type { JsonValue } from '../api';

export const MISSING = '–';

export const count = (value: number) => value.toLocaleString('en-US');

export const counted = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

/** A value as the study holds it, less the noise of binary fractions. */
export function recorded(value: JsonValue | undefined): string {
  if (value === null || value === undefined) return MISSING;
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(12)));
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 0.1 ? '<0.1 ms' : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

const dayAndTime = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const day = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });

export const moment = (timestamp: string) => dayAndTime.format(new Date(timestamp));

export function relativeDay(timestamp: string, now = new Date()): string {
  const named = day.format(new Date(timestamp));
  const yesterday = new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1);
  if (named === day.format(now)) return 'Today';
  return named === day.format(yesterday) ? 'Yesterday' : named;
}

/** Whether `text` holds every word of `search`, in any order and case. */
export function matches(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** Splits an answer's sentence at its pairs of `**`. An unpaired one stays as text. */
export const emphasis = (text: string) =>
  text.split(/\*\*(.+?)\*\*/s).map((part, index) => ({ text: part, strong: index % 2 === 1 }));
