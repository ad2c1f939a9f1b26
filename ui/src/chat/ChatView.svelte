<script lang="ts">
  import ListOrdered from '@lucide/svelte/icons/list-ordered';
  import { onMount, tick } from 'svelte';
  import type { StudySummary } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Menu from '../kit/Menu.svelte';
  import Notice from '../kit/Notice.svelte';
  import { type Chat, type Turn as TurnData, isWithheld } from '../lib/chat.svelte';
  import { isCovered } from '../lib/keys';
  import { STEPS } from '../lib/names';
  import ConversationBar from '../records/ConversationBar.svelte';
  import Asked from './Asked.svelte';
  import Composer from './Composer.svelte';
  import Turn from './Turn.svelte';
  import Welcome from './Welcome.svelte';

  let { study, chat }: { study: StudySummary; chat: Chat } = $props();

  const RECENT = 12;

  // A day's conversation opens at once, because only its end is drawn until the rest is asked for.
  // svelte-ignore state_referenced_locally
  let hidden = $state(Math.max(0, chat.turns.length - RECENT));
  let height = $state(0);
  let thread: HTMLElement;
  let reading: number | undefined;

  const last = $derived(chat.turns.at(-1)?.response);
  const spoken = $derived(
    (last?.error?.message ?? last?.clarification?.message ?? last?.answer ?? '').replaceAll('**', ''),
  );

  const heading = ({ request, response }: TurnData) =>
    'sql' in request ? 'Your SQL' : isWithheld(response) ? 'A question that was not saved' : response.query;
  const toTop = (element: HTMLElement) => void requestAnimationFrame(() => element.scrollIntoView({ block: 'start' }));

  // A choice repeats the question that it settles.
  const outline = $derived(
    chat.turns.flatMap((turn, index) =>
      'choose' in turn.request ? [] : [{ text: heading(turn), run: () => goTo(index) }],
    ),
  );

  async function goTo(index: number) {
    hidden = Math.min(hidden, index);
    // The scroll event comes a frame later, by when the view may have been left.
    reading = index < chat.turns.length - 1 ? index : undefined;
    await tick();
    const turn = thread.querySelectorAll('article')[index - hidden];
    turn?.focus({ preventScroll: true });
    if (turn) toTop(turn);
  }

  $effect(() => {
    if (chat.wanted === undefined) return;
    void goTo(chat.wanted);
    chat.wanted = undefined;
  });

  // A look at the data or the settings comes back to the answer that was being read.
  onMount(() => {
    const own = chat;
    return () => (own.wanted = reading);
  });

  function onscroll() {
    const edge = thread.getBoundingClientRect().top + height / 4;
    const turns = [...thread.querySelectorAll('article')];
    const place = turns.findIndex((turn) => turn.getBoundingClientRect().bottom > edge);
    reading = place >= 0 && place < turns.length - 1 ? hidden + place : undefined;
  }

  /** The question box keeps the focus, so the page keys scroll the conversation from there. */
  function onkeydown(event: KeyboardEvent) {
    const pages = { PageUp: -1, PageDown: 1 }[event.key];
    if (!pages || isCovered() || (event.target as HTMLElement).id !== 'question') return;
    event.preventDefault();
    thread.scrollBy({ top: pages * (height - 80) });
  }
</script>

<svelte:window {onkeydown} />

<div class="chat">
  <ConversationBar {study} {chat}>
    {#if outline.length > 1}
      <Menu class="outline button quiet" items={outline}><ListOrdered />Go to a question ({outline.length})</Menu>
    {/if}
  </ConversationBar>
  <div class="thread page" bind:this={thread} bind:clientHeight={height} {onscroll}>
    {#if chat.turns.length === 0 && !chat.running}
      <Welcome {study} onask={(ask) => chat.send({ ask })} />
    {:else}
      <h1 class="unseen">Conversation</h1>
    {/if}
    {#if hidden > 0}
      <button class="earlier button" onclick={() => (hidden = Math.max(0, hidden - RECENT))}>
        Show earlier questions ({hidden})
      </button>
    {/if}
    {#each chat.turns.slice(hidden) as turn, index (turn)}
      {const next = $derived(chat.turns[hidden + index + 1])}
      <!-- The last turn is as tall as the view, so that it can be read from its top. -->
      <article
        class="turn stack"
        tabindex="-1"
        style:min-height={next || chat.running ? undefined : `${height - 44}px`}
        {@attach !next && toTop}
      >
        <h2>
          {#if turn.response.read_as}<Asked {chat} response={turn.response} />{:else}{heading(turn)}{/if}
        </h2>
        {#if 'sql' in turn.request && !turn.response.error}<p class="mono soft two-lines">{turn.request.sql}</p>{/if}
        <Turn {chat} {turn} {next} />
      </article>
    {/each}
    {#if chat.running}
      <div class="turn stack" style:min-height="{height - 44}px" {@attach toTop}>
        <h2>{chat.running.label}</h2>
        <Busy>
          {chat.step ? STEPS[chat.step].running : 'Starting'}
          <button class="button quiet" onclick={chat.running.cancel}>Stop <kbd>Esc</kbd></button>
        </Busy>
        {#each chat.waiting as label (label)}<p class="waiting soft">Next: {label}</p>{/each}
      </div>
    {/if}
  </div>
  <div class="foot stack">
    {#if chat.problem}<Notice kind="error">{chat.problem.message}</Notice>{/if}
    <Composer {chat} />
  </div>
  <p class="unseen" role="status">{spoken}</p>
</div>

<style>
  .chat {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
  }

  .thread {
    position: relative;
    padding-top: 4px;
    scroll-padding-bottom: 44px;
  }

  .turn {
    gap: 9px;
    outline: 0;
    scroll-margin-top: 4px;
  }

  .turn + .turn,
  .earlier + .turn {
    margin-top: 26px;
  }

  h2 {
    padding: 0 2px;
    font-size: 15px;
    overflow-wrap: anywhere;
  }

  .earlier {
    display: flex;
    margin: 0 auto;
  }

  .foot {
    padding: 8px var(--margin) 22px;
  }
</style>
