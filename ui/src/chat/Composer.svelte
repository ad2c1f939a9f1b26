<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Code from '@lucide/svelte/icons/code';
  import Square from '@lucide/svelte/icons/square';
  import SqlEditor from '../answer/SqlEditor.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import { isCovered, isTextField, stepped } from '../lib/keys';
  import { loaded } from '../lib/loaded.svelte';
  import SoFar from './SoFar.svelte';

  let { chat }: { chat: Chat } = $props();

  let box: HTMLInputElement;
  let typing = $state(false);
  let active = $state(-1);
  let writingSql = $state(false);

  const found = loaded(async () => (typing && chat.draft.trim() ? backend.completions(chat.draft) : []));
  const offers = $derived(typing ? (found.value ?? []).filter((offer) => offer !== chat.draft) : []);

  const placeholder = $derived.by(() => {
    const last = chat.turns.at(-1)?.response;
    if (last?.clarification?.options.length) return 'Send a number to choose, or ask something else';
    return last ? 'Ask a follow-up, or a new question' : 'Ask about this study in plain English';
  });

  function stopOffering() {
    typing = false;
    active = -1;
  }

  function accept(offer: string) {
    chat.draft = `${offer} `;
    stopOffering();
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    const ask = chat.draft.trim();
    if (!ask) return;
    chat.draft = '';
    stopOffering();
    void chat.send({ ask });
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const next = stepped(event.key, active, offers.length);
    const offer =
      event.key === 'Tab' && !event.shiftKey ? offers[Math.max(active, 0)] : event.key === 'Enter' && offers[active];
    if (next !== undefined) active = next;
    else if (offer) accept(offer);
    else if (event.key === 'Escape' && offers.length > 0) stopOffering();
    else if (event.key === 'ArrowUp' && !chat.draft) chat.draft = lastAsked();
    else return;
    event.preventDefault();
  }

  const lastAsked = () => chat.turns.flatMap(({ request }) => ('ask' in request ? [request.ask] : [])).at(-1) ?? '';

  function onanykey(event: KeyboardEvent) {
    if (event.defaultPrevented || isCovered()) return;
    if (event.key === 'Escape') chat.running?.cancel();
    // What is typed anywhere begins a question.
    if (/^[\p{L}\d]$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !isTextField(event.target)) box.focus();
  }

  $effect(() => {
    void chat.turns;
    if (!isCovered()) box.focus();
  });
</script>

<svelte:window onkeydown={onanykey} />

<form class="composer row" {onsubmit}>
  {#if offers.length > 0}
    <div id="completions" role="listbox" aria-label="Terms of this study">
      {#each offers as offer, index (offer)}
        <button
          id="completion-{index}"
          class="row"
          type="button"
          role="option"
          tabindex="-1"
          aria-selected={index === active}
          onmousedown={(event) => event.preventDefault()}
          onclick={() => accept(offer)}
        >
          <span class="grow clip">
            <span class="soft">{offer.slice(0, chat.draft.length)}</span><strong>
              {offer.slice(chat.draft.length)}
            </strong>
          </span>
          {#if index === Math.max(active, 0)}<kbd aria-hidden="true">Tab</kbd>{/if}
        </button>
      {/each}
    </div>
  {/if}
  <input
    id="question"
    class="grow"
    role="combobox"
    aria-label="Question"
    aria-autocomplete="list"
    aria-controls="completions"
    aria-expanded={offers.length > 0}
    aria-activedescendant={offers[active] ? `completion-${active}` : undefined}
    autocomplete="off"
    spellcheck="false"
    {placeholder}
    bind:this={box}
    bind:value={chat.draft}
    oninput={() => ([typing, active] = [true, -1])}
    onblur={stopOffering}
    {onkeydown}
  />
  <button class="button quiet" type="button" title="Run your own SQL" onclick={() => (writingSql = true)}>
    <Code />SQL
  </button>
  {#if chat.running}
    <button class="send button" type="button" aria-label="Stop" title="Stop (Esc)" onclick={chat.running.cancel}>
      <Square />
    </button>
  {:else}
    <button class="send button primary" aria-label="Send" disabled={!chat.draft.trim()}><ArrowUp /></button>
  {/if}
  <SoFar {chat} />
</form>

{#if writingSql}
  <Dialog wide title="Run your own SQL" onclose={() => (writingSql = false)}>
    <p class="soft small">Tables: <span class="mono">{app.study?.datasets.map(({ name }) => name).join(', ')}</span></p>
    <SqlEditor
      bind:text={chat.sqlDraft}
      onrun={(sql) => chat.send({ sql }, 'Your SQL')}
      onclose={() => (writingSql = false)}
    />
  </Dialog>
{/if}

<style>
  .composer {
    position: relative;
    gap: 6px;
    padding-right: 8px;
    border: 1px solid var(--line-strong);
    border-radius: 12px;
    background: var(--card);
    box-shadow: var(--shadow);
  }

  .composer:has(input:focus) {
    border-color: var(--accent);
    box-shadow: 0 0 0 3px var(--accent-wash);
  }

  input {
    height: 46px;
    padding: 0 0 0 17px;
    border: 0;
    outline: 0;
    background: none;
    font-size: 14.5px;
  }

  strong {
    font-weight: 560;
  }

  .send {
    width: 30px;
    padding: 0;
  }

  #completions {
    position: absolute;
    inset: auto 0 calc(100% + 8px);
    z-index: 2;
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
    box-shadow: var(--shadow-raised);
  }

  [role='option'] {
    width: 100%;
    padding: 5px 12px;
    border-radius: 6px;
  }

  [role='option']:hover,
  [role='option'][aria-selected='true'] {
    background: var(--accent-wash);
  }
</style>
