<script lang="ts" module>
  import BookOpenText from '@lucide/svelte/icons/book-open-text';
  import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
  import MessageSquareText from '@lucide/svelte/icons/message-square-text';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import Settings2 from '@lucide/svelte/icons/settings-2';
  import ShieldPlus from '@lucide/svelte/icons/shield-plus';
  import Table2 from '@lucide/svelte/icons/table-2';

  export const VIEWS = [
    { view: 'ask', name: 'Ask', icon: MessageSquareText },
    { view: 'review', name: 'Safety review', icon: ShieldPlus },
    { view: 'changes', name: 'Changes', icon: GitCompareArrows },
    { view: 'study', name: 'Study', icon: BookOpenText },
    { view: 'data', name: 'Data', icon: Table2 },
    { view: 'trail', name: 'Audit trail', icon: ScrollText },
    { view: 'settings', name: 'Settings', icon: Settings2 },
  ] as const;
</script>

<script lang="ts">
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down';
  import icon from '../../../icons/icon.svg';
  import type { StudySummary } from '../api';
  import Dialog from '../kit/Dialog.svelte';
  import Menu from '../kit/Menu.svelte';
  import { app } from '../lib/app.svelte';
  import { version } from '../lib/backend';
  import { moment } from '../lib/format';
  import { MODIFIER } from '../lib/keys';
  import Conversations from './Conversations.svelte';

  let { study }: { study: StudySummary } = $props();

  let showsArchived = $state(false);
  const archived = $derived(app.listed.filter(({ is_archived }) => is_archived));
  const items = $derived([
    ...app.studies.map((name) => ({ text: name, current: name === study.name, run: () => app.openStudy(name) })),
    ...(archived.length > 0 ? [{ text: 'Archived studies…', apart: true, run: () => (showsArchived = true) }] : []),
    { text: 'Open a study…', apart: true, run: () => (app.importing = []) },
  ]);
</script>

<aside>
  <div class="brand row">
    <img src={icon} alt="" width="22" height="22" />SAGE
    {#await version() then number}<span class="version small soft" title="Version">{number}</span>{/await}
  </div>
  <Menu class="switcher row" title="Switch study" {items}>
    <span class="grow">
      <span class="row">
        <strong class="clip">{study.name}</strong>
        {#if study.withheld}<span class="tag" data-tone="low">Blinded</span>{/if}
        {#if study.synthetic}<span class="tag" data-tone="medium">Synthetic</span>{/if}
      </span>
      <span class="cut soft small clip" title="Data cut {study.data_cut}">Cut of {moment(study.imported_at)}</span>
      {#if study.standing !== 'newest'}
        <span class="standing tag" data-tone="low">
          {study.standing === 'earlier' ? 'An earlier cut' : 'A withdrawn cut'}
        </span>
      {/if}
    </span>
    <ChevronsUpDown />
  </Menu>
  <nav aria-label="Views">
    {#each VIEWS as { view, name, icon: Icon }, index (view)}
      <button
        class="view row"
        title="{MODIFIER}+{index + 1}"
        aria-current={app.view === view ? 'page' : undefined}
        onclick={() => (app.view = view)}
      >
        <Icon />{name}
      </button>
    {/each}
  </nav>
  <Conversations study={study.name} />
</aside>

{#if showsArchived}
  <Dialog title="Archived studies" onclose={() => (showsArchived = false)}>
    {#each archived as { name } (name)}
      <p><button class="link" onclick={() => app.openStudy(name, undefined, 'study')}>{name}</button></p>
    {/each}
  </Dialog>
{/if}

<style>
  aside {
    display: flex;
    flex-direction: column;
    gap: 12px;
    min-height: 0;
    padding: 16px 10px 8px;
    border-right: 1px solid var(--line);
    background: var(--side);
  }

  .brand {
    padding: 0 6px;
    font-size: 14px;
    font-weight: 650;
    letter-spacing: 0.07em;
  }

  .version {
    margin-left: auto;
    font-weight: 400;
    letter-spacing: 0;
  }

  aside > :global(.switcher) {
    gap: 4px;
    padding: 7px 7px 7px 10px;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--card);
    box-shadow: var(--shadow);
  }

  aside > :global(.switcher:hover) {
    border-color: var(--line-strong);
  }

  strong {
    font-weight: 600;
  }

  .cut {
    display: block;
  }

  .view {
    gap: 9px;
    width: 100%;
    height: 31px;
    padding: 0 9px;
    border-radius: 7px;
    font-weight: 500;
  }

  .view:hover {
    background: var(--hover);
  }

  .view[aria-current] {
    color: var(--accent);
    background: color-mix(in srgb, var(--accent) 12%, transparent);
    font-weight: 600;
  }
</style>
