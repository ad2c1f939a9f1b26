<script lang="ts">
  import type { Replay } from '../api';
  import Changes from './Changes.svelte';

  let { replay }: { replay: Replay } = $props();

  const OUTCOMES = {
    identical: { name: 'Identical', tone: 'high' },
    different: { name: 'Different', tone: 'very_low' },
    not_run: { name: 'Not run', tone: 'medium' },
  };
  const { name, tone } = $derived(OUTCOMES[replay.outcome]);
</script>

<p class="replayed" role="status"><span class="tag" data-tone={tone}>{name}</span> {replay.message}</p>
<Changes changes={replay.changes} />
