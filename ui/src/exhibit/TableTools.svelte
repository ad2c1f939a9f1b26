<script lang="ts">
  import Maximize2 from '@lucide/svelte/icons/maximize-2';
  import Caveats from '../answer/Caveats.svelte';
  import type { Grid, Response } from '../api';
  import CopyButton from '../kit/CopyButton.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { asHtml, tabSeparated } from '../lib/copy';
  import { type OnBehind, isFigures } from '../lib/exhibit';
  import Notes from './Notes.svelte';
  import TableReader from './TableReader.svelte';

  let { grid, response, onopen }: { grid: Grid; response: Response; onopen: OnBehind } = $props();

  let expanded = $state(false);
  const label = $derived(grid.title || response.methodology?.restated || response.query);
</script>

<CopyButton label="Copy table" text={() => tabSeparated(grid)} html={() => asHtml(grid)} />
{#if !isFigures(grid)}
  <button class="button quiet" onclick={() => (expanded = true)}><Maximize2 />Expand table</button>
{/if}

{#if expanded}
  <Dialog drawer wide title={label} onclose={() => (expanded = false)}>
    <Caveats {response} />
    <TableReader {grid} {label} {onopen} />
    <Notes notes={grid.notes} />
  </Dialog>
{/if}
