import type { JsonValue } from '../api';

export const MISSING = '–';

const formats: Intl.NumberFormat[] = [];

function fixed(value: number, decimals: number): string {
  const options = {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: 'negative',
  } as const;
  return (formats[decimals] ??= new Intl.NumberFormat('en-US', options)).format(value);
}

export const count = (value: number) => fixed(value, 0);

export const counted = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

/** Rounding never turns "some" into "none", or "nearly all" into "all". */
export function percent(value: number): string {
  if (value > 0 && value < 0.05) return '<0.1%';
  if (value < 100 && value >= 99.95) return '>99.9%';
  return `${fixed(value, 1)}%`;
}

const OBSERVED = new Set(['min', 'max', 'median', 'q1', 'q3', 'sum']);
export const COUNTS = new Set(['subjects', 'events', 'records', 'sites', 'terms', 'denominator', 'censored', 'n']);

/** How many decimals suit a column of one statistic: the same for all, so that they line up. */
export function decimalsFor(name: string, values: (JsonValue | undefined)[]): number {
  const numbers = values.filter((value) => typeof value === 'number');
  const smallest = Math.min(...numbers.map(Math.abs).filter((value) => value > 1e-9));
  const largest = Math.max(...numbers.map(Math.abs));
  const most = Math.min(6, Math.max(largest < 1 ? 3 : 2, Math.ceil(-Math.log10(smallest))));
  if (!OBSERVED.has(name)) return most;
  const isExactTo = (places: number) =>
    numbers.every((value) => Math.abs(value - Number(value.toFixed(places))) < 1e-9);
  return [0, 1, 2].find(isExactTo) ?? most;
}

/** A computed number, rounded for reading. */
export function measure(name: string, value: JsonValue | undefined, decimals = decimalsFor(name, [value])): string {
  if (typeof value !== 'number') return recorded(value);
  if (COUNTS.has(name)) return count(value);
  if (name === 'percent') return percent(value);
  if (name === 'p_value') return value < 0.001 ? '<0.001' : fixed(value, 3);
  return fixed(value, decimals);
}

/** A value as the study holds it, less the noise of binary fractions. */
export function recorded(value: JsonValue | undefined): string {
  if (value === null || value === undefined) return MISSING;
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(12)));
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function duration(ms: number): string {
  if (ms >= 1000) return `${fixed(ms / 1000, 1)} s`;
  return ms < 0.1 ? '<0.1 ms' : `${fixed(ms, ms < 10 ? 1 : 0)} ms`;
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
