<!-- A cell's text, with each count that opens something as a link. -->
<script lang="ts">
  import type { GridCell, Opens } from '../api';
  import { countsIn, hintFor } from '../lib/exhibit';

  type Props = { cell: GridCell; isTabStop?: boolean; onopen?: (opens: Opens) => void };
  let { cell, isTabStop = true, onopen }: Props = $props();

  const { lead, denominator, share } = $derived(countsIn(cell.text));
</script>

{#snippet link(text: string, opens: Opens | undefined, takesTab: boolean)}
  {#if opens && onopen}
    <button class="link" title={hintFor(opens)} tabindex={takesTab ? 0 : -1} onclick={() => onopen(opens)}>
      {text}
    </button>
  {:else}{text}{/if}
{/snippet}

{@render link(lead, cell.opens, isTabStop)}{#if denominator}/{@render link(
    denominator,
    cell.denominator_opens,
    false,
  )}{/if}
{#if share}<span class="share soft">{share}</span>{/if}

<style>
  .link {
    min-width: 24px;
    min-height: 24px;
    text-align: inherit;
    white-space: nowrap;
  }

  .link + .link {
    text-align: left;
  }

  .share {
    display: inline-block;
    min-width: 6.4ch;
    font-size: 12.5px;
    font-weight: 400;
  }
</style>
