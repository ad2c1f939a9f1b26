<script lang="ts" module>
  /** Items that share an `under` stand in one column, with it as their heading. */
  export type MenuItem = { text: string; run: () => void; current?: boolean; apart?: boolean; under?: string };
</script>

<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { type Snippet, flushSync } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { matches } from '../lib/format';
  import { stepped, withModifier } from '../lib/keys';
  import { groupBy } from '../lib/groups';
  import Search from './Search.svelte';

  type Props = HTMLButtonAttributes & {
    items: MenuItem[];
    /** What to offer for typed words that no item holds. */
    otherwise?: (typed: string) => MenuItem;
    children: Snippet;
  };
  let { items, otherwise, children, ...attributes }: Props = $props();

  const SEARCH_FROM = 9;
  const MARGIN = 8;
  const NARROWEST = 180;

  let trigger: HTMLButtonElement;
  let open = $state(false);
  let search = $state('');
  /** A short menu has no filter until something is typed into it. */
  let isFiltered = $state(false);
  const found = $derived(items.filter((item) => matches(item.text, search)));
  const shown = $derived(found.length === 0 && otherwise ? [otherwise(search.trim())] : found);

  function close() {
    open = isFiltered = false;
    search = '';
  }

  function pick(item: MenuItem) {
    close();
    trigger.focus();
    item.run();
  }

  function place(panel: HTMLElement) {
    panel.showPopover();
    const { left, top, bottom } = trigger.getBoundingClientRect();
    const [below, above] = [innerHeight - bottom - 2 * MARGIN, top - 2 * MARGIN];
    const drops = panel.offsetHeight <= below || below > above;
    Object.assign(panel.style, {
      left: `${Math.min(left, innerWidth - Math.max(panel.offsetWidth, NARROWEST) - MARGIN)}px`,
      width: `${Math.max(panel.offsetWidth + 1, NARROWEST)}px`,
      maxHeight: `${Math.min(360, drops ? below : above)}px`,
      ...(drops ? { top: `${bottom + 4}px` } : { bottom: `${innerHeight - top + 4}px` }),
    });
    panel.querySelector<HTMLElement>('input, button')?.focus();

    const dismiss = ({ target }: Event) => {
      if (![panel, trigger].some((part) => part.contains(target as Node))) close();
    };
    const listening = new AbortController();
    for (const type of ['pointerdown', 'focusin', 'wheel']) {
      addEventListener(type, dismiss, { signal: listening.signal });
    }
    return () => listening.abort();
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, button')];
    const next = stepped(event.key, stops.indexOf(event.target as HTMLElement), stops.length);
    if (next !== undefined) {
      stops[next]?.focus();
    } else if (event.key === 'Enter' && event.target instanceof HTMLInputElement) {
      if (shown[0] && search.trim()) pick(shown[0]);
    } else if (/^\S$/u.test(event.key) && !withModifier(event) && !(event.target instanceof HTMLInputElement)) {
      [isFiltered, search] = [true, search + event.key];
      const panel = event.currentTarget;
      flushSync();
      panel.querySelector('input')?.focus();
    } else if (event.key === 'Escape') {
      close();
      trigger.focus();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
</script>

<button
  type="button"
  aria-haspopup="menu"
  aria-expanded={open}
  bind:this={trigger}
  onclick={() => (open ? close() : (open = true))}
  {...attributes}
>
  {@render children()}
</button>

{#if open}
  <div class="panel" popover="manual" role="presentation" {onkeydown} {@attach place}>
    {#if items.length >= SEARCH_FROM || isFiltered}<Search label="Filter" bind:value={search} />{/if}
    {#if shown.length > 0}
      <div role="menu" aria-label={attributes['aria-label'] ?? 'Choices'}>
        {#each groupBy(shown, ({ under }) => under ?? '') as [heading, own] (heading)}
          <div class="grow" role="group" aria-label={heading || undefined}>
            {#if heading}<p class="caption" aria-hidden="true">{heading}</p>{/if}
            {#each own as item (item)}
              <button type="button" class={['row', { apart: item.apart }]} role="menuitem" onclick={() => pick(item)}>
                <span class="grow">{item.text}</span>
                {#if item.current}<Check /><span class="unseen">(current)</span>{/if}
              </button>
            {/each}
          </div>
        {/each}
      </div>
    {:else}
      <p class="soft">Nothing matches. Try fewer letters.</p>
    {/if}
  </div>
{/if}

<style>
  .panel {
    inset: auto;
    display: flex;
    flex-direction: column;
    gap: 4px;
    min-width: 216px;
    max-width: 520px;
    max-height: 360px;
    padding: 4px;
    border-radius: 10px;
    color: var(--ink);
    font-size: 13px;
    font-weight: 400;
  }

  [role='menu'] {
    display: flex;
    align-items: start;
    overflow-y: auto;
  }

  [role='group'] {
    flex-basis: auto;
  }

  [role='menuitem'],
  p {
    position: relative;
    width: 100%;
    padding: 5px 9px;
    border-radius: 6px;
    overflow-wrap: anywhere;
  }

  [role='menuitem']:hover,
  [role='menuitem']:focus-visible {
    outline-offset: -2px;
    background: var(--accent-wash);
  }

  .apart:not(:first-child) {
    margin-top: 9px;
  }

  .apart:not(:first-child)::before {
    content: '';
    position: absolute;
    inset: -5px 0 auto;
    border-top: 1px solid var(--line);
  }
</style>
