<!-- An answer's tables, figures and text. -->
<script lang="ts">
  import type { Grid, Response } from '../api';
  import CopyButton from '../kit/CopyButton.svelte';
  import { type OnBehind, isFigures } from '../lib/exhibit';
  import FigureExhibit from './FigureExhibit.svelte';
  import Figures from './Figures.svelte';
  import GridTable from './GridTable.svelte';
  import Notes from './Notes.svelte';
  import TableTools from './TableTools.svelte';

  /** The tools of the `only` table stand elsewhere. */
  let { response, only, onopen }: { response: Response; only?: Grid; onopen: OnBehind } = $props();

  const exhibits = $derived(response.exhibits?.filter((own) => own.kind !== 'table' || own.lines.length > 0) ?? []);
</script>

{#each exhibits as exhibit (exhibit)}
  <div class="exhibit stack">
    {#if exhibit.kind === 'table'}
      {#if !only}
        <div class="row">
          {#if exhibit.title}<h3>{exhibit.title}</h3>{/if}
          <span class="grow"></span>
          <TableTools grid={exhibit} {response} {onopen} />
        </div>
      {/if}
      {#if isFigures(exhibit)}
        <Figures grid={exhibit} {onopen} />
      {:else}
        <GridTable grid={exhibit} label={exhibit.title || 'Result'} {onopen} />
      {/if}
      <Notes notes={exhibit.notes} />
    {:else if exhibit.kind === 'figure'}
      <FigureExhibit figure={exhibit} {onopen} />
    {:else}
      <div class="row">
        <h3 class="grow">{exhibit.title}</h3>
        <CopyButton label="Copy text" text={() => exhibit.paragraphs.join('\n\n')} />
      </div>
      {#each exhibit.paragraphs as paragraph, index (index)}<p class="prose">{paragraph}</p>{/each}
    {/if}
  </div>
{/each}

<style>
  .exhibit {
    gap: 6px;
  }

  .exhibit > :global(.row) {
    gap: 2px;
  }

  .prose {
    max-width: 92ch;
    overflow-wrap: anywhere;
  }
</style>
