import type { DrillPart, ResultColumn, Row } from '../api';
import { COUNTS, MISSING, count, decimalsFor, measure, percent, recorded } from './format';
import { type Result, groupBy, groupKey, groupName, isGroup, measureOf, numeratorOf, visitOrder } from './result';
import type { Behind, Cell, Heading, Label, Table } from './table';

/** Group names this long together crowd out the numbers, so the outer ones become titles. */
const SECTIONS_FROM_LETTERS = 24;
const WIDE_LISTING = 7;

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
  const numerator = numeratorOf(result);
  const isSurvival = Boolean(measureOf(result, 'censored'));
  const drillParts: Record<string, DrillPart | undefined> = {
    denominator: 'denominator',
    records: 'records',
    events: isSurvival ? 'events' : 'records',
    censored: 'censored',
  };

  const repeatsN = measureOf(result, 'n') && rows.every((row) => row.subjects === row.n);
  const folded = [numerator && measureOf(result, 'percent'), repeatsN && measureOf(result, 'subjects')];
  const columns = result.columns.filter((column) => !folded.includes(column));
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

  function behind(name: string, row: Row, namedBy: ResultColumn[]): Behind | undefined {
    if (!canDrill || !COUNTS.has(name) || !row[name]) return undefined;
    const part = name === 'n' && row.n !== row.subjects ? 'records' : drillParts[name];
    return row === totals ? { row: null, about: '', part } : { row, about: groupName(row, namedBy), part };
  }

  /** A row's denominator, to stand in a heading. */
  function size(row: Row, namedBy: ResultColumn[]): Omit<Label, 'label'> {
    if (typeof row.denominator !== 'number') return {};
    const unit = numerator && numerator.name !== 'subjects' ? ` ${numerator.name}` : '';
    return { aside: `N = ${count(row.denominator)}${unit}`, behind: behind('denominator', row, namedBy) };
  }

  // Groups that each have a denominator of their own would not each have the overall one.
  const sharesDenominator =
    numerator !== undefined && rows.length > 1 && rows.every((row) => row.denominator === totals?.denominator);

  function cell(column: ResultColumn, row: Row): Cell {
    const value = row[column.name] ?? null;
    if (isGroup(column)) {
      const text = groupName(row, [column]);
      return { text, sortBy: column.purpose === 'visit' ? visits.indexOf(text) : value };
    }
    if (column.purpose !== 'measure') {
      const opens = column.purpose === 'subject_id' && value !== null;
      const text = recorded(value);
      return { text, sortBy: value, behind: opens ? (canDrill ? { subject: text } : { profile: text }) : undefined };
    }
    if (isSurvival && column.name === 'median' && value === null && row.subjects)
      return { text: 'Not reached', sortBy: Infinity };
    return {
      text: measure(column.name, value, decimals.get(column.name)),
      aside: column === numerator && typeof row.percent === 'number' ? `(${percent(row.percent)})` : undefined,
      sortBy: value,
      behind: behind(column.name, row, groups),
    };
  }

  const heading = (column: ResultColumn): Heading => ({
    label: column.label,
    aside: column === numerator ? 'n (%)' : (column.unit ?? undefined),
    numeric:
      column.purpose === 'measure' || (!isGroup(column) && rows.some((row) => typeof row[column.name] === 'number')),
  });

  return { rows, totals, columns, groups, numerator, sharesDenominator, cell, heading, size };
}

/** The places in `columns` of the groups to show as titles: all but the one that changes from row to row. */
function sectionsOf(rows: Row[], columns: ResultColumn[]): number[] {
  const groups = columns.filter(isGroup);
  const letters = (group: ResultColumn) => Math.max(...rows.map((row) => groupName(row, [group]).length));
  if (groups.length < 2 || groups.reduce((sum, group) => sum + letters(group), 0) < SECTIONS_FROM_LETTERS) return [];
  const outers = groups.map((inner) => groups.filter((group) => group !== inner));
  const outer = outers.find((candidate) => {
    const keys = rows.map((row) => groupKey(row, candidate));
    const runs = keys.filter((key, index) => key !== keys[index - 1]).length;
    return runs === new Set(keys).size && runs <= rows.length * 0.8;
  });
  return outer?.map((group) => columns.indexOf(group)) ?? [];
}

/** The places of a wide listing's long texts that are the same in every row, such as the name of its one lab test. */
function constantsOf(rows: Row[], columns: ResultColumn[]): number[] {
  if (rows.length < 2 || columns.length < WIDE_LISTING) return [];
  const isConstant = ({ name, purpose }: ResultColumn) => {
    const text = rows[0]?.[name];
    const isLong = typeof text === 'string' && text.length >= SECTIONS_FROM_LETTERS;
    return purpose === 'detail' && isLong && rows.every((row) => row[name] === text);
  };
  return columns.flatMap((column, place) => (isConstant(column) ? [place] : [])).slice(0, 1);
}

function flat({ rows, totals, groups, numerator, sharesDenominator, cell, heading, size, ...parts }: Parts): Table {
  const columns = parts.columns.filter(({ name }) => !(sharesDenominator && name === 'denominator'));
  const sized = (column: ResultColumn): Heading =>
    sharesDenominator && totals && column === numerator
      ? { ...heading(column), label: `${column.label}, n (%)`, ...size(totals, []) }
      : heading(column);
  const totalCell = (all: Row, column: ResultColumn): Cell =>
    column.purpose === 'measure' && column.name in all
      ? cell(column, all)
      : { text: column === groups[0] ? 'Overall' : '', sortBy: null };
  return {
    headings: columns.map(sized),
    sections: groups.length > 0 ? sectionsOf(rows, columns) : constantsOf(rows, columns),
    rows: rows.map((row) => columns.map((column) => cell(column, row))),
    total: totals && groups.length && rows.length > 1 ? columns.map((column) => totalCell(totals, column)) : undefined,
  };
}

function byArm(parts: Parts): Table | undefined {
  const { rows, totals, columns, groups, numerator, cell, heading } = parts;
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
  // The study's N under an arm's name would be read as the arm's.
  if (parts.sharesDenominator && arms.length > 1) return undefined;
  const size = (row: Row) => (oneSize ? parts.size(row, [arm]) : {});
  const form = oneSize ? 'n (%)' : 'n/N (%)';

  if (others.length === 0) {
    const shown = totals && arms.length > 1 ? [...arms, { name: 'Overall', first: totals }] : arms;
    return {
      headings: [heading(arm), ...shown.map(({ name, first }) => ({ label: name, ...size(first), numeric: true }))],
      unsortable: true,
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
    return {
      ...plain,
      text: `${plain.text}/${measure('denominator', row.denominator)}`,
      sortBy: row.percent ?? null,
      behindDenominator: parts.size(row, groups).behind,
    };
  }

  const label = (value: ResultColumn) =>
    value !== numerator
      ? value.label
      : value.name === 'subjects' && value === values[0]
        ? form
        : `${value.label}, ${form}`;
  const lines = [...groupBy(rows, (row) => groupKey(row, others)).values()];
  return {
    sections: sectionsOf(
      lines.map(([first]) => first),
      others,
    ),
    headings: [
      ...others.map(heading),
      ...arms.flatMap(({ name, first }) => {
        const over = { label: name, ...size(first) };
        return values.map((value) => ({ label: label(value), over, numeric: true }));
      }),
    ],
    rows: lines.map((line) => [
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
    unsortable: true,
    headings: ['Variable', ...records].map((label) => ({ label, numeric: false })),
    rows: table.headings.map(({ label }, column) => [
      { text: label, sortBy: label },
      ...table.rows.flatMap((row) => row[column] ?? []),
    ]),
  };
}
