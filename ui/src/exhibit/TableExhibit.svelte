<script lang="ts">
  import Maximize2 from '@lucide/svelte/icons/maximize-2';
  import type { Snippet } from 'svelte';
  import type { Grid } from '../api';
  import CopyButton from '../kit/CopyButton.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Search from '../kit/Search.svelte';
  import { type OnBehind, asTable, narrowedGrid } from '../lib/exhibit';
  import { counted } from '../lib/format';
  import { asHtml, tabSeparated } from '../lib/table';
  import GridTable from './GridTable.svelte';
  import Notes from './Notes.svelte';

  /** `question` stands for a title that the table lacks. */
  type Props = { grid: Grid; question: string; caveats: Snippet; onopen: OnBehind };
  let { grid, question, caveats, onopen }: Props = $props();

  let expanded = $state(false);
  let search = $state('');

  const label = $derived(grid.title || question);
  const found = $derived(narrowedGrid(grid, search));
</script>

{#snippet copy(what: Grid)}
  <CopyButton label="Copy table" text={() => tabSeparated(asTable(what))} html={() => asHtml(asTable(what))} />
{/snippet}

<div class="row">
  {#if grid.title}<h3>{grid.title}</h3>{/if}
  <span class="grow"></span>
  {@render copy(grid)}
  <button class="button quiet" onclick={() => (expanded = true)}><Maximize2 />Expand table</button>
</div>
<GridTable {grid} {label} {onopen} />
<Notes notes={grid.notes} />

{#if expanded}
  <Dialog drawer wide title={label} onclose={() => ([expanded, search] = [false, ''])}>
    {@render caveats()}
    <div class="row">
      <Search label="Find in these lines" bind:value={search} />
      <span class="grow soft small" role="status">{counted(found.lines.length, 'line')}{search ? ' found' : ''}</span>
      {@render copy(found)}
    </div>
    <GridTable fills grid={found} {label} {onopen} />
    <Notes notes={grid.notes} />
  </Dialog>
{/if}
