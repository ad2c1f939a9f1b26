<script lang="ts">
  import type { StudySummary } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import type { Chat, Turn as TurnData } from '../lib/chat.svelte';
  import { STEPS } from '../lib/names';
  import ConversationBar from '../records/ConversationBar.svelte';
  import Composer from './Composer.svelte';
  import Turn from './Turn.svelte';
  import Welcome from './Welcome.svelte';

  let { study, chat }: { study: StudySummary; chat: Chat } = $props();

  const RECENT = 12;

  // A day's conversation opens at once, because only its end is drawn until the rest is asked for.
  // svelte-ignore state_referenced_locally
  let hidden = $state(Math.max(0, chat.turns.length - RECENT));
  let height = $state(0);

  const last = $derived(chat.turns.at(-1)?.response);
  const spoken = $derived(
    (last?.error?.message ?? last?.clarification?.message ?? last?.answer ?? '').replaceAll('**', ''),
  );

  const heading = ({ request, response }: TurnData) => ('sql' in request ? 'Your SQL' : response.query);
  const toTop = (element: HTMLElement) => void requestAnimationFrame(() => element.scrollIntoView({ block: 'start' }));
</script>

<div class="chat">
  <ConversationBar {study} {chat} />
  <div class="thread page" bind:clientHeight={height}>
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
        style:min-height={next || chat.running ? undefined : `${height - 60}px`}
        {@attach !next && toTop}
      >
        <h2>{heading(turn)}</h2>
        <Turn {chat} {turn} {next} />
      </article>
    {/each}
    {#if chat.running}
      <div class="turn stack" style:min-height="{height - 60}px" {@attach toTop}>
        <h2>{chat.running.label}</h2>
        <Busy>
          {chat.step ? STEPS[chat.step].running : 'Starting'}
          <button class="button quiet" onclick={chat.running.cancel}>Stop <kbd>Esc</kbd></button>
        </Busy>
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
  }

  .turn {
    gap: 9px;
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
    position: relative;
    padding: 4px var(--margin) 16px;
  }

  .foot::before {
    content: '';
    position: absolute;
    inset: -14px 14px auto 0;
    z-index: 1;
    height: 14px;
    background: linear-gradient(transparent, var(--page));
    pointer-events: none;
  }
</style>
