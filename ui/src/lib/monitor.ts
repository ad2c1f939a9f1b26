import type { Change, ConfidenceLevel, GridLine, Matter, RecordChange, WorkItem } from '../api';

export const MATTERS: Record<Matter, string> = {
  death: 'Deaths',
  serious_event: 'New or upgraded serious events',
  withdrawal: 'Withdrawals',
  lab_outlier: 'New lab outliers',
};

export const CHANGES: Record<Change, { name: string; tone: ConfidenceLevel }> = {
  new: { name: 'New', tone: 'high' },
  changed: { name: 'Changed', tone: 'medium' },
  gone: { name: 'Gone', tone: 'very_low' },
};

export function standing({ status, changed_since_review }: WorkItem): { name: string; tone?: ConfidenceLevel } {
  if (status === 'queried')
    return { name: changed_since_review ? 'Queried, and changed since' : 'Queried', tone: 'low' };
  if (changed_since_review) return { name: 'Changed since review', tone: 'medium' };
  return status ? { name: 'Reviewed', tone: 'high' } : { name: 'Not reviewed' };
}

export const isLeft = (item: WorkItem) => !item.status || item.changed_since_review;

/** Whether a line of a profile shows this record: it holds its term or test, and its day. */
export function shows({ cells }: GridLine, { name, day, change }: RecordChange) {
  const has = (text: string) => cells.some((cell) => cell.text.toLowerCase().replace('−', '-') === text.toLowerCase());
  return change !== 'gone' && name !== null && has(name) && (day === null || has(String(day)));
}

/** The records that the tables inside a profile highlight. */
export const CHANGED_RECORDS = Symbol('changed records');
export type ChangedRecords = () => RecordChange[];
