<!-- What SAGE understands of a question while it is typed. -->
<script lang="ts">
  import * as backend from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import { loaded } from '../lib/loaded.svelte';

  let { chat }: { chat: Chat } = $props();

  const PAUSE_MS = 250;
  let settled = $state('');
  $effect(() => {
    const typed = chat.draft.trim();
    const timer = setTimeout(() => (settled = typed), typed ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  });
  const read = loaded(async () => (settled.includes(' ') ? backend.understanding(chat.id, settled) : null));
</script>

<p class="so-far soft small clip" role="status">
  {#if read.value && settled}
    So far: {read.value.restated}
    {#if read.value.unplaced.length > 0}<span>Not placed: {read.value.unplaced.join(', ')}</span>{/if}
  {/if}
</p>

<style>
  p {
    position: absolute;
    inset: calc(100% + 2px) 18px auto;
  }

  span {
    margin-left: 6px;
    color: var(--ink);
    font-weight: 560;
  }
</style>
