<!-- The tables, figures and text that an answer brings in place of its plain result. -->
<script lang="ts">
  import Caveats from '../answer/Caveats.svelte';
  import type { Response } from '../api';
  import CopyButton from '../kit/CopyButton.svelte';
  import type { OnBehind } from '../lib/exhibit';
  import FigureExhibit from './FigureExhibit.svelte';
  import TableExhibit from './TableExhibit.svelte';

  let { response, onopen }: { response: Response; onopen: OnBehind } = $props();
</script>

{#each response.exhibits ?? [] as exhibit (exhibit)}
  <div class="exhibit stack">
    {#if exhibit.kind === 'table'}
      <TableExhibit grid={exhibit} question={response.query} {onopen}>
        {#snippet caveats()}<Caveats {response} />{/snippet}
      </TableExhibit>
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
