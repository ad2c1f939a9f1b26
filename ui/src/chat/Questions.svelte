<script lang="ts">
  import CornerDownRight from '@lucide/svelte/icons/corner-down-right';

  let { label, questions, onask }: { label: string; questions: string[]; onask: (question: string) => void } = $props();
</script>

<ul aria-label={label}>
  {#each questions as question, index (index)}
    <li><button class="row" onclick={() => onask(question)}><CornerDownRight />{question}</button></li>
  {/each}
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }

  button {
    gap: 6px;
    padding: 4px 11px 4px 9px;
    border: 1px solid var(--line);
    border-radius: 15px;
    background: var(--card);
    font-size: 13px;
  }

  button:hover {
    border-color: var(--accent);
  }

  button > :global(svg) {
    width: 13px;
    color: var(--accent);
  }
</style>
