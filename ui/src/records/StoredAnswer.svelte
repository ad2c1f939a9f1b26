<!-- The response that a trail entry is about, whichever conversation or study it is in. -->
<script lang="ts">
  import Answer from '../answer/Answer.svelte';
  import Sentence from '../answer/Sentence.svelte';
  import type { AnswerLink } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { loaded } from '../lib/loaded.svelte';

  let { link, responseId, onclose }: { link: AnswerLink; responseId: string; onclose: () => void } = $props();

  const stored = loaded(async () => {
    const [chat, turns] = await Promise.all([
      app.storedChat(link.conversation_id),
      backend.turns(link.conversation_id),
    ]);
    const turn = turns.find(({ response }) => response.response_id === responseId);
    return turn && { chat, response: turn.response };
  });
</script>

<Dialog drawer title={link.query} {onclose}>
  {#if stored.problem}
    <Notice kind="error">{stored.problem.message}</Notice>
  {:else if stored.value}
    {const { chat, response } = $derived(stored.value)}
    <div class="stored">
      {#if response.type === 'answer'}
        <Answer aside {chat} {response} />
      {:else}
        <Sentence text={response.error?.message ?? response.clarification?.message ?? response.answer ?? ''} />
      {/if}
    </div>
  {:else}
    <Busy>Finding the answer</Busy>
  {/if}
</Dialog>

<style>
  .stored {
    overflow-y: auto;
  }
</style>
