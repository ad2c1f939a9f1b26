<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import OctagonAlert from '@lucide/svelte/icons/octagon-alert';
  import Shield from '@lucide/svelte/icons/shield-half';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Response } from '../api';
  import { LEVELS } from '../lib/names';

  let { response, open = $bindable() }: { response: Response; open: boolean } = $props();

  const ICONS = { high: ShieldCheck, medium: Shield, low: TriangleAlert, very_low: OctagonAlert };
  const level = $derived(response.confidence_level);
  const Icon = $derived(ICONS[level]);
</script>

<button class="badge row" data-tone={level} aria-expanded={open} onclick={() => (open = !open)}>
  <Icon />
  {LEVELS[level]} confidence
  <strong class="figures">{response.confidence_score}</strong>
  <ChevronDown />
</button>

<style>
  .badge {
    flex: none;
    gap: 5px;
    height: 26px;
    padding: 0 6px 0 8px;
    border-radius: 13px;
    color: var(--tone);
    background: var(--tone-wash);
    font-size: 12.5px;
    font-weight: 520;
  }

  .badge:hover {
    box-shadow: inset 0 0 0 1px currentColor;
  }

  .badge[aria-expanded='true'] > :global(svg:last-child) {
    rotate: 180deg;
  }
</style>
