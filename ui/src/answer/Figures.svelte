<!-- A result of one row, which reads better as labelled figures than as a table. -->
<script lang="ts">
  import type { Behind, Cell, Heading } from '../lib/table';

  let { headings, cells, onopen }: { headings: Heading[]; cells: Cell[]; onopen: (behind: Behind) => void } = $props();
</script>

<dl class="result">
  {#each cells as { text, aside, behind }, column (column)}
    {const heading = $derived(headings[column])}
    <div>
      <dt class="caption">{heading?.label}{heading?.aside ? `, ${heading.aside}` : ''}</dt>
      <dd class="figures">
        {#if behind}
          <button class="link" title="Show these subjects" onclick={() => onopen(behind)}>{text}</button>
        {:else}{text}{/if}
        {#if aside}<span class="soft">{aside}</span>{/if}
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 30px;
    padding: 9px 14px 8px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  dd {
    font-size: 18px;
    font-weight: 580;
    letter-spacing: -0.01em;
  }

  .link {
    min-width: 24px;
  }

  .soft {
    font-size: 14px;
    font-weight: 400;
  }
</style>
