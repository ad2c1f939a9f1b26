<!-- A result of one row, which reads better as labelled figures than as a table. -->
<script lang="ts">
  import { type Behind, type Cell, type Heading, hintFor } from '../lib/table';

  let { headings, cells, onopen }: { headings: Heading[]; cells: Cell[]; onopen: (behind: Behind) => void } = $props();
</script>

<dl class="result">
  {#each cells as { text, aside, behind }, column (column)}
    {const heading = $derived(headings[column])}
    <div>
      <dt class="caption">{heading?.label}</dt>
      <dd class="figures">
        {#if behind}
          <button class="link" title={hintFor(behind)} onclick={() => onopen(behind)}>{text}</button>
        {:else}{text}{/if}
        <span class="soft">{aside ?? heading?.aside}</span>
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 22px;
    padding: 9px 14px 8px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  dd {
    font-size: 18px;
    font-weight: 580;
    letter-spacing: -0.01em;
  }

  .soft {
    font-size: 12.5px;
    font-weight: 400;
  }
</style>
