<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';

  let { kind, children }: { kind: 'warning' | 'error'; children: Snippet } = $props();
</script>

<div class="notice" data-tone={kind === 'error' ? 'very_low' : 'medium'} role={kind === 'error' ? 'alert' : 'note'}>
  {#if kind === 'error'}<CircleAlert />{:else}<TriangleAlert />{/if}
  <span class="unseen">{kind}:</span>
  <div class="grow">{@render children()}</div>
</div>

<style>
  .notice {
    position: relative;
    display: flex;
    gap: 8px;
    padding: 7px 10px;
    border-radius: 8px;
    background: var(--tone-wash);
    font-size: 13px;
    overflow-wrap: anywhere;
  }

  .notice > :global(svg) {
    margin-top: 2px;
    color: var(--tone);
  }
</style>
