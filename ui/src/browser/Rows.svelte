<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Columns3 from '@lucide/svelte/icons/columns-3';
  import X from '@lucide/svelte/icons/x';
  import type { RowOrder, ValueFilter } from '../api';
  import GridTable from '../exhibit/GridTable.svelte';
  import Busy from '../kit/Busy.svelte';
  import Menu from '../kit/Menu.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import type { OnBehind, Sort } from '../lib/exhibit';
  import { count } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';

  /** `within` is a filter that cannot be removed, and whose column is not shown. */
  type Props = { dataset: string; filters?: ValueFilter[]; within?: ValueFilter; dataCut?: string };
  let { dataset, filters = $bindable([]), within, dataCut }: Props = $props();

  const TYPING_PAUSE_MS = 200;

  let typed = $state('');
  let search = $state('');
  let order = $state.raw<RowOrder | null>(null);
  /** Variables that the reviewer brought next to the first column, the latest first. */
  let forward = $state.raw<string[]>([]);
  const query = $derived({ dataset, filters: within ? [within, ...filters] : filters, search, order });
  // Any change to the query goes back to its first page.
  let page = $derived(query && 0);

  const found = loaded(() => backend.rows({ ...query, page }, dataCut));
  // Rows that answer another search must not stand under this one.
  const isStale = $derived(found.busy || typed.trim() !== search);
  const columns = $derived.by(() => {
    const all = found.value?.table.columns.map((column, place) => ({ column, place, name: column.aside?.text ?? '' }));
    const [pinned, ...others] = all?.filter(({ name }) => name !== within?.variable) ?? [];
    const brought = forward.flatMap((name) => others.filter((column) => column.name === name));
    return pinned ? [...new Set([pinned, ...brought, ...others])] : [];
  });
  const choices = $derived(
    columns.slice(1).map(({ name, column: { heading } }) => ({
      text: heading === name ? name : `${heading} (${name})`,
      run: () => (forward = [name, ...forward]),
    })),
  );
  const sort = $derived(
    order && { column: columns.findIndex(({ name }) => name === order?.variable), descending: order.descending },
  );
  const grid = $derived(
    found.value && {
      ...found.value.table,
      columns: columns.map(({ column }) => column),
      lines: (isStale ? [] : found.value.table.lines).map((line) => ({
        ...line,
        cells: columns.flatMap(({ place }) => line.cells[place] ?? []),
      })),
    },
  );

  const onopen: OnBehind = (behind, among) => 'profile' in behind && app.showProfile(behind.profile, among, dataCut);

  function onsort(sort: Sort | null) {
    const variable = sort && columns[sort.column]?.name;
    order = variable ? { variable, descending: sort.descending } : null;
  }

  $effect(() => {
    const next = typed.trim();
    const timer = setTimeout(() => (search = next), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
</script>

<div class="tools row">
  <Search label="Find in any column" bind:value={typed} />
  <Menu class="button quiet" title="Bring a column next to the first" items={choices}><Columns3 />Show a column</Menu>
  {#each filters as filter (filter)}
    {const text = $derived(`${filter.variable} is ${filter.value ?? 'missing'}`)}
    <button
      class="filter row"
      aria-label="Remove the filter {text}"
      onclick={() => (filters = filters.filter((other) => other !== filter))}
    >
      <span class="clip">{text}</span><X />
    </button>
  {/each}
  {#if found.value}
    {const { offset, matching } = $derived(found.value)}
    {const rows = $derived(found.value.table.lines)}
    <div class="pages row">
      <span class="soft small figures" role="status" hidden={isStale}>
        {matching > rows.length ? `${count(offset + 1)}–${count(offset + rows.length)} of ` : ''}{count(matching)}
        {matching === 1 ? 'row' : 'rows'}
      </span>
      {#if matching > rows.length}
        {const atEnd = $derived(offset + rows.length >= matching)}
        <button class="button quiet" aria-label="Previous rows" disabled={page === 0} onclick={() => (page -= 1)}>
          <ChevronLeft />
        </button>
        <button class="button quiet" aria-label="Next rows" disabled={atEnd} onclick={() => found.busy || (page += 1)}>
          <ChevronRight />
        </button>
      {/if}
    </div>
  {/if}
</div>

{#if found.problem}
  <Notice kind="error">{found.problem.message}</Notice>
{:else}
  {#if grid}
    {#key forward}<GridTable fills {grid} label="Rows of {dataset}" {sort} {onsort} {onopen} />{/key}
  {/if}
  {#if isStale}
    <Busy>Reading the rows</Busy>
  {:else if grid?.lines.length === 0}
    <p class="soft">
      {search || filters.length > 0
        ? 'No row matches. Remove a filter, or search for less.'
        : 'There are no rows here.'}
    </p>
  {/if}
{/if}

<style>
  .tools {
    flex-wrap: wrap;
  }

  .filter {
    gap: 5px;
    max-width: 320px;
    height: 26px;
    padding: 0 6px 0 9px;
    border-radius: 7px;
    background: var(--accent-wash);
    font-size: 12.5px;
  }

  .pages {
    gap: 2px;
    margin-left: auto;
  }
</style>
