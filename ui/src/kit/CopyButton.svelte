<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import { app } from '../lib/app.svelte';

  let { label, text, html }: { label: string; text: () => string; html?: () => string } = $props();
  let copied = $state(false);

  async function copy() {
    const forms = Object.entries({ 'text/plain': text(), ...(html && { 'text/html': html() }) });
    const blobs = forms.map(([type, content]) => [type, new Blob([content], { type })]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }
</script>

<button class="button quiet" aria-live="polite" onclick={() => app.attempt(copy)}>
  {#if copied}<Check />Copied{:else}<Copy />{label}{/if}
</button>
