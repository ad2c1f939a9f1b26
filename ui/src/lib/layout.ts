import type { ResultColumn, Row } from '../api';
import { COUNTS, MISSING, count, decimalsFor, measure, percent, recorded } from './format';
import {
  type Result,
  askedCount,
  groupBy,
  groupKey,
  groupName,
  isGroup,
  measureOf,
  numeratorOf,
  visitOrder,
} from './result';
import type { Cell, Heading, Table } from './table';

const DRILLABLE = ['subjects', 'events', 'records', 'sites', 'terms', 'n'];

/** Lays a result out as a clinical table: counts as "n (%)", and arms as columns where it holds only counts. */
export function layOut(result: Result, canDrill: boolean): Table {
  const parts = partsOf(result, canDrill);
  return byArm(parts) ?? flat(parts);
}

type Parts = ReturnType<typeof partsOf>;

function partsOf(result: Result, canDrill: boolean) {
  const { totals } = result;
  const rows = result.data ?? [];
  const groups = result.columns.filter(isGroup);
  const visits = visitOrder(rows, groups);
  const [numerator, asked] = [numeratorOf(result), askedCount(result)];
  const isSurvival = Boolean(measureOf(result, 'censored'));
  // Events and censorings are parts of their row's subjects, and the drill-down lists the whole row.
  const drillable = !canDrill ? [] : isSurvival ? ['subjects'] : DRILLABLE;

  const repeatsN = measureOf(result, 'n') && rows.every((row) => row.subjects === row.n);
  const folded = [numerator && measureOf(result, 'percent'), repeatsN && measureOf(result, 'subjects')];
  const place = (column: ResultColumn) => (!asked || isGroup(column) ? 0 : column === asked ? 1 : 2);
  const columns = result.columns.filter((column) => !folded.includes(column)).sort((a, b) => place(a) - place(b));
  const decimals = new Map(
    columns
      .filter(({ purpose }) => purpose === 'measure')
      .map(({ name }) => [
        name,
        decimalsFor(
          name,
          [...rows, totals].map((row) => row?.[name]),
        ),
      ]),
  );

  function cell(column: ResultColumn, row: Row): Cell {
    const value = row[column.name] ?? null;
    if (isGroup(column)) {
      const text = groupName(row, [column]);
      return { text, sortBy: column.purpose === 'visit' ? visits.indexOf(text) : value };
    }
    if (column.purpose !== 'measure') {
      const opens = column.purpose === 'subject_id' && canDrill && value !== null;
      return { text: recorded(value), sortBy: value, behind: opens ? { subject: recorded(value) } : undefined };
    }
    if (isSurvival && column.name === 'median' && value === null && row.subjects)
      return { text: 'Not reached', sortBy: Infinity };
    const behind = row === totals ? { row: null, about: '' } : { row, about: groupName(row, groups) };
    return {
      text: measure(column.name, value, decimals.get(column.name)),
      aside: column === numerator && typeof row.percent === 'number' ? `(${percent(row.percent)})` : undefined,
      sortBy: value,
      behind: drillable.includes(column.name) && value ? behind : undefined,
    };
  }

  const heading = (column: ResultColumn): Heading => ({
    label: column.label,
    aside: column === numerator ? 'n (%)' : (column.unit ?? undefined),
    numeric:
      column.purpose === 'measure' || (!isGroup(column) && rows.some((row) => typeof row[column.name] === 'number')),
  });

  return { rows, totals, columns, groups, numerator, cell, heading };
}

function flat({ rows, totals, columns, groups, cell, heading }: Parts): Table {
  const totalCell = (all: Row, column: ResultColumn): Cell =>
    column.purpose === 'measure' && column.name in all
      ? cell(column, all)
      : { text: column === groups[0] ? 'Overall' : '', sortBy: null };
  return {
    headings: columns.map(heading),
    rows: rows.map((row) => columns.map((column) => cell(column, row))),
    total: totals && groups.length && rows.length > 1 ? columns.map((column) => totalCell(totals, column)) : undefined,
  };
}

function byArm({ rows, totals, columns, groups, numerator, cell, heading }: Parts): Table | undefined {
  const arm = groups.find((column) => column.purpose === 'arm');
  const values = columns.filter((column) => !isGroup(column) && !(numerator && column.name === 'denominator'));
  const onlyCounts =
    values.length > 0 && values.every(({ name, purpose }) => purpose === 'measure' && COUNTS.has(name));
  const oneRowACell = groupBy(rows, (row) => groupKey(row, groups)).size === rows.length;
  if (!arm || !onlyCounts || !oneRowACell || rows.length === 0) return undefined;

  const others = groups.filter((column) => column !== arm);
  const armRows = [...groupBy(rows, (row) => groupKey(row, [arm])).values()];
  const oneSize = armRows.every((own) => own.every((row) => row.denominator === own[0].denominator));
  const arms = armRows.map(([first]) => ({ name: groupName(first, [arm]), first }));
  const size = ({ denominator }: Row) =>
    oneSize && typeof denominator === 'number' ? `N = ${count(denominator)}` : undefined;
  const form = oneSize ? 'n (%)' : 'n/N (%)';

  if (others.length === 0) {
    const shown = totals && arms.length > 1 ? [...arms, { name: 'Overall', first: totals }] : arms;
    return {
      headings: [heading(arm), ...shown.map(({ name, first }) => ({ label: name, aside: size(first), numeric: true }))],
      rows: values.map((value) => [
        { text: value === numerator ? `${value.label}, ${form}` : value.label, sortBy: null },
        ...shown.map(({ first }) => cell(value, first)),
      ]),
    };
  }

  function armCell(value: ResultColumn, row: Row | undefined): Cell {
    if (!row) return { text: MISSING, sortBy: null };
    const plain = cell(value, row);
    if (oneSize || value !== numerator) return plain;
    return { ...plain, text: `${plain.text}/${measure('denominator', row.denominator)}`, sortBy: row.percent ?? null };
  }

  const label = (value: ResultColumn) =>
    value !== numerator ? value.label : value.name === 'subjects' ? form : `${value.label}, ${form}`;
  return {
    headings: [
      ...others.map(heading),
      ...arms.flatMap(({ name, first }) => {
        const over = { label: name, aside: size(first) };
        return values.map((value) => ({ label: label(value), over, numeric: true }));
      }),
    ],
    rows: [...groupBy(rows, (row) => groupKey(row, others)).values()].map((line) => [
      ...others.map((column) => cell(column, line[0])),
      ...arms.flatMap(({ first }) => {
        const own = line.find((row) => row[arm.name] === first[arm.name]);
        return values.map((value) => armCell(value, own));
      }),
    ]),
  };
}

const MOST_RECORDS_ACROSS = 3;

/** A few wide records read better down the page, one column each. */
export function upright(table: Table): Table {
  if (table.rows.length === 0 || table.rows.length > MOST_RECORDS_ACROSS) return table;
  const records = table.rows.map((_, index) => `Record ${index + 1}`);
  return {
    headings: ['Variable', ...records].map((label) => ({ label, numeric: false })),
    rows: table.headings.map(({ label }, column) => [
      { text: label, sortBy: label },
      ...table.rows.flatMap((row) => row[column] ?? []),
    ]),
  };
}
