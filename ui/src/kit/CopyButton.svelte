<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import { app } from '../lib/app.svelte';

  let { label, text }: { label: string; text: () => string } = $props();
  let copied = $state(false);

  async function copy() {
    await navigator.clipboard.writeText(text());
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }
</script>

<button class="button quiet" aria-live="polite" onclick={() => app.attempt(copy)}>
  {#if copied}<Check />Copied{:else}<Copy />{label}{/if}
</button>
