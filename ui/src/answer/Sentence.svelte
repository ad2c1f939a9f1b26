<script lang="ts">
  import { emphasis } from '../lib/format';

  let { text, lead = false }: { text: string; lead?: boolean } = $props();
</script>

<p class={['sentence', { lead }]}>
  {#each emphasis(text) as { text: part, strong }, index (index)}<span class={{ strong }}>{part}</span>{/each}
</p>

<style>
  p {
    font-size: 14px;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }

  .lead {
    font-size: 16px;
    letter-spacing: -0.006em;
  }

  /* A figure stays on one line with its denominator and unit. */
  .strong {
    display: inline-block;
    font-weight: 650;
  }
</style>
