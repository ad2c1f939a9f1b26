<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Choice, Clarification } from '../api';
  import Sentence from '../answer/Sentence.svelte';
  import type { Chat } from '../lib/chat.svelte';

  type Props = { chat: Chat; clarification: Clarification; open: boolean; chosen: number[] };
  let { chat, clarification, open, chosen }: Props = $props();

  let picks = $state.raw<(Choice | undefined)[]>([]);
  const waitingOn = $derived(clarification.options.findIndex((_, index) => !picks[index]));

  async function pick(question: number, choice: Choice) {
    picks = clarification.options.map((_, index) => (index === question ? choice : picks[index]));
    const made = picks.filter((each) => each !== undefined);
    if (made.length < picks.length) return;
    await chat.send({ choose: made.map(({ id }) => id) }, made.map(({ text }) => text).join('; '));
    picks = [];
  }

  /** A question may begin with a number too, so a number chooses only once it is sent alone. */
  function onkeydown(event: KeyboardEvent) {
    if (!open || event.key !== 'Enter' || (event.target as HTMLElement).id !== 'question') return;
    const choice = /^\d+$/.test(chat.draft.trim()) && clarification.options[waitingOn]?.choices[Number(chat.draft) - 1];
    if (!choice) return;
    event.preventDefault();
    chat.draft = '';
    void pick(waitingOn, choice);
  }
</script>

<svelte:window {onkeydown} />

{#if chosen.length > 0}
  <div class="settled card">
    {#each clarification.options as { question, choices }, index (index)}
      <p><span class="soft">{question}</span> {choices.find(({ id }) => id === chosen[index])?.text}</p>
    {/each}
  </div>
{:else}
  <div class="clarification card stack">
    {#if clarification.options.every(({ question }) => question !== clarification.message)}
      <div class={{ soft: clarification.options.length > 0 }}><Sentence text={clarification.message} /></div>
    {/if}
    {#each clarification.options as { question, choices }, index (index)}
      <div class="choices" role="group" aria-label={question}>
        <p>{question}</p>
        {#each choices as choice, position (choice.id)}
          {const picked = $derived(choice.id === picks[index]?.id)}
          <button class="choice row" aria-pressed={picked} disabled={!open} onclick={() => pick(index, choice)}>
            <kbd class={{ idle: !open || index !== waitingOn }}>{position + 1}</kbd>
            <span class="grow">{choice.text}</span>
            {#if picked}<Check />{/if}
          </button>
        {/each}
      </div>
    {/each}
    {#if open && clarification.suggested_rephrasing}
      {const ask = $derived(clarification.suggested_rephrasing)}
      <p class="soft">Or ask: <button class="link" onclick={() => chat.send({ ask })}>{ask}</button></p>
    {/if}
  </div>
{/if}

<style>
  .clarification {
    gap: 8px;
    padding: 15px 18px;
  }

  .settled {
    padding: 9px 18px;
    overflow-wrap: anywhere;
  }

  /* The number keys answer one question at a time. */
  .idle {
    visibility: hidden;
  }

  .choices + .choices {
    margin-top: 8px;
  }

  .choices {
    display: grid;
    gap: 5px;
  }

  .choices p {
    margin-bottom: 4px;
    font-size: 15px;
    font-weight: 520;
  }

  .choice {
    gap: 10px;
    padding: 7px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
    overflow-wrap: anywhere;
  }

  .choice:disabled {
    color: var(--ink-soft);
    opacity: 1;
  }

  .choice:hover:enabled {
    border-color: var(--accent);
  }

  .choice[aria-pressed='true'] {
    border-color: var(--accent);
    color: var(--ink);
    background: var(--accent-wash);
  }
</style>
