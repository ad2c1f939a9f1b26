<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import CopyButton from '../kit/CopyButton.svelte';
  import { sqlTokens } from '../lib/sql';
  import SqlEditor from './SqlEditor.svelte';

  let { sql, onrun }: { sql: string; onrun: (sql: string) => void } = $props();
  let editing = $state(false);
  let edited = $derived(sql);
</script>

<div class="row">
  <span class="caption grow">SQL</span>
  <CopyButton label="Copy SQL" text={() => sql} />
  <button class="button quiet" aria-expanded={editing} onclick={() => (editing = !editing)}>
    <Pencil />Edit and run
  </button>
</div>
{#if editing}
  <SqlEditor bind:text={edited} {onrun} onclose={() => (editing = false)} />
{:else}
  <pre class="mono">{#each sqlTokens(sql) as { text, kind }, index (index)}<span class={kind}>{text}</span>{/each}</pre>
{/if}

<style>
  .row {
    gap: 2px;
    margin-bottom: -8px;
  }

  pre {
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--well);
    line-height: 1.6;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .keyword {
    color: var(--accent);
    font-weight: 620;
  }

  .literal {
    color: var(--low);
  }

  .comment {
    color: var(--ink-soft);
  }
</style>
