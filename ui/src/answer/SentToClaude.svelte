<script lang="ts">
  import type { ClaudeUse } from '../api';
  import { count, counted } from '../lib/format';

  let { used }: { used: ClaudeUse } = $props();

  const parts = $derived([
    ...used.system.map((text, index) => ({ name: index === 0 ? 'The rules' : 'The study’s description', text })),
    ...used.calls.flatMap(({ sent, reply, tokens }, index) => [
      { name: `Message ${index + 1}`, text: sent },
      ...(reply === null ? [] : [{ name: `Reply ${index + 1}, ${counted(tokens.output, 'token')}`, text: reply }]),
    ]),
  ]);
</script>

<div class="sent">
  <p class="small">
    <span class="caption">Sent to Claude:</span>
    {#if used.calls.length > 0}
      {counted(used.calls.length, 'call')} to {used.model} at {used.host}, word for word:
    {:else}
      Nothing. An earlier reply from {used.model} was used again.
    {/if}
  </p>
  {#each parts as { name, text }, index (index)}
    <details>
      <summary class="small">{name} <span class="soft">({count(text.length)} characters)</span></summary>
      <pre class="mono">{text}</pre>
    </details>
  {/each}
</div>

<style>
  summary {
    margin-top: 3px;
    cursor: pointer;
  }

  pre {
    margin-top: 4px;
    padding: 10px 12px;
    border-radius: 8px;
    background: var(--well);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
