<script lang="ts">
  import type { TrailVerdict } from '../api';
  import Notice from '../kit/Notice.svelte';
  import { count } from '../lib/format';

  let { verdict }: { verdict: TrailVerdict } = $props();
</script>

{#each [...(verdict.fault ? [verdict.fault.message] : []), ...(verdict.bad_cuts ?? [])] as fault (fault)}
  <Notice kind="error">{fault}</Notice>
{:else}
  <p class="verdict" role="status">
    <span class="tag" data-tone="high">Intact</span> with its data cuts, up to entry {count(verdict.entries)}, whose
    hash is
    <span class="mono soft">{verdict.hash}</span>
  </p>
{/each}
{#each verdict.notes ?? [] as note (note)}<p class="soft small">{note}</p>{/each}

<style>
  .verdict {
    overflow-wrap: anywhere;
  }
</style>
