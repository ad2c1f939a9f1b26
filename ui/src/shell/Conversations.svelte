<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import Plus from '@lucide/svelte/icons/plus';
  import type { ConversationSummary } from '../api';
  import Dialog from '../kit/Dialog.svelte';
  import Menu from '../kit/Menu.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { relativeDay } from '../lib/format';
  import { MODIFIER } from '../lib/keys';
  import { loaded } from '../lib/loaded.svelte';
  import { groupBy } from '../lib/groups';

  let { study }: { study: string } = $props();

  let search = $state('');
  let renaming = $state<string>();
  let deleting = $state.raw<ConversationSummary>();

  const found = loaded(() => {
    void app.conversationsRevision;
    return backend.conversations(study, search.trim());
  });
  const days = $derived(groupBy(found.value ?? [], ({ updated_at }) => relativeDay(updated_at)));

  async function rename({ id, title }: ConversationSummary, typed: string) {
    if (renaming !== id) return;
    renaming = undefined;
    if (typed.trim() && typed !== title) await app.attempt(() => backend.renameConversation(id, typed.trim()));
    found.reload();
  }

  const remove = (id: string) =>
    app.attempt(async () => {
      deleting = undefined;
      await backend.deleteConversation(id);
      found.reload();
      if (id === app.chat?.id) await app.openConversation();
    });

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (event.key === 'Enter') event.currentTarget.blur();
    if (event.key === 'Escape') renaming = undefined;
  }

  function selectAll(input: HTMLInputElement) {
    input.focus();
    input.select();
  }
</script>

<nav class="conversations" aria-label="Conversations">
  <div class="head row">
    <h2 class="caption grow">Conversations</h2>
    <button
      class="button quiet"
      aria-label="New conversation"
      title="{MODIFIER}+N"
      onclick={() => app.openConversation()}
    >
      <Plus />New
    </button>
  </div>
  <Search id="conversation-search" label="Search conversations" bind:value={search} />
  <div class="list">
    {#each days as [day, conversations] (day)}
      <h3 class="soft small">{day}</h3>
      <ul>
        {#each conversations as conversation (conversation.id)}
          {const { id, title } = $derived(conversation)}
          {const current = $derived(id === app.chat?.id && app.view === 'ask')}
          <li class={{ current }}>
            {#if renaming === id}
              <input
                class="field grow"
                aria-label="Conversation name"
                value={title}
                onblur={(event) => rename(conversation, event.currentTarget.value)}
                {onkeydown}
                {@attach selectAll}
              />
            {:else}
              <button
                class="title grow"
                {title}
                aria-current={current}
                onclick={() => app.openConversation(id, search.trim())}
              >
                <span class="two-lines">{title}</span>
              </button>
              <Menu
                class="more button quiet"
                aria-label="Rename or delete “{title}”"
                items={[
                  { text: 'Rename', run: () => (renaming = id) },
                  { text: 'Delete…', run: () => (deleting = conversation) },
                ]}
              >
                <Ellipsis />
              </Menu>
            {/if}
          </li>
        {/each}
      </ul>
    {:else}
      {#if found.problem}
        <Notice kind="error">{found.problem.message}</Notice>
      {:else if found.value}
        <p class="soft small">{search ? 'No conversation holds those words.' : 'What you ask is saved here.'}</p>
      {/if}
    {/each}
  </div>
</nav>

{#if deleting}
  {const { id, title } = $derived(deleting)}
  <Dialog title="Delete this conversation?" onclose={() => (deleting = undefined)}>
    <p>“{title}” will be gone from this list for good. The audit trail keeps its record of what was asked.</p>
    <div class="row">
      <span class="grow"></span>
      <button class="button" onclick={() => (deleting = undefined)}>Keep</button>
      <button class="button primary" onclick={() => remove(id)}>Delete</button>
    </div>
  </Dialog>
{/if}

<style>
  .conversations {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 4px;
    min-height: 0;
  }

  .head {
    padding-left: 9px;
  }

  .list {
    /* The scroll bar lies over the list, and would take the clicks on each menu. */
    margin-right: -8px;
    padding-right: 14px;
    overflow-y: auto;
  }

  h3,
  .list > p {
    padding: 9px 9px 3px;
    font-weight: 400;
  }

  li {
    display: flex;
    align-items: center;
    border-radius: 7px;
  }

  li:hover,
  li.current {
    background: var(--hover);
  }

  .title {
    padding: 6px 9px;
    line-height: 1.35;
    border-radius: 7px;
    outline-offset: -2px;
    font-size: 13px;
  }

  li:not(:hover, :focus-within, .current) :global(.more) {
    opacity: 0;
  }
</style>
