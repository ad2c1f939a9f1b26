<!-- A table with a dialog to itself. -->
<script lang="ts">
  import type { Grid } from '../api';
  import CopyButton from '../kit/CopyButton.svelte';
  import Search from '../kit/Search.svelte';
  import { asHtml, tabSeparated } from '../lib/copy';
  import { type OnBehind, narrowedGrid } from '../lib/exhibit';
  import { counted } from '../lib/format';
  import GridTable from './GridTable.svelte';

  type Props = { grid: Grid; label: string; hint?: string; onopen?: OnBehind };
  let { grid, label, hint, onopen }: Props = $props();

  let search = $state('');
  const found = $derived(narrowedGrid(grid, search));
  const size = $derived(counted(found.lines.filter(({ is_total }) => !is_total).length, 'line'));
</script>

<div class="row">
  <Search label="Find in these lines" bind:value={search} />
  <span class="grow soft small" role="status">{search ? `${size} found` : (hint ?? size)}</span>
  <CopyButton label="Copy table" text={() => tabSeparated(found)} html={() => asHtml(found)} />
</div>
<GridTable fills grid={found} {label} {onopen} />
