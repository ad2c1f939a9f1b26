<script lang="ts">
  import Bookmark from '@lucide/svelte/icons/bookmark';
  import Answer from '../answer/Answer.svelte';
  import Sentence from '../answer/Sentence.svelte';
  import SentToClaude from '../answer/SentToClaude.svelte';
  import Sql from '../answer/Sql.svelte';
  import type { ErrorCode } from '../api';
  import { app } from '../lib/app.svelte';
  import type { Chat, Turn } from '../lib/chat.svelte';
  import { describeMeaning } from '../lib/names';
  import Clarification from './Clarification.svelte';
  import Questions from './Questions.svelte';

  let { chat, turn, next }: { chat: Chat; turn: Turn; next?: Turn } = $props();

  const TROUBLES: Partial<Record<ErrorCode, string>> = {
    blocked_phi: 'Not asked: it holds personal details',
    blocked_injection: 'Not a question about the study',
    blocked_sql: 'This SQL was not run',
    not_in_study: 'This study cannot answer that',
    unsupported: 'SAGE cannot answer that yet',
    too_long: 'The question is too long',
    timeout: 'The query took too long',
    cancelled: 'Stopped',
    no_api_key: 'Claude needs an API key',
    claude_failed: 'Claude gave no answer',
  };

  const { request, response } = $derived(turn);
  const latest = $derived(!next && !chat.running);
</script>

{#if response.type === 'answer'}
  <Answer {chat} {response} />
{:else if response.clarification}
  {const chosen = $derived(next && 'choose' in next.request ? next.request.choose : [])}
  <Clarification {chat} clarification={response.clarification} open={latest} {chosen} />
{:else}
  <div class="reply card stack">
    {#if response.error}
      <div>
        <h3>{TROUBLES[response.error.code] ?? 'That did not work'}</h3>
        <Sentence text={response.error.message} />
      </div>
      {#if 'sql' in request}<Sql sql={request.sql} onrun={(sql) => chat.send({ sql }, 'Your SQL')} />{/if}
    {:else}
      <Sentence text={response.answer ?? ''} />
    {/if}
    {#if response.type === 'help' || response.error?.code === 'not_in_study'}
      <p><button class="link" onclick={() => (app.view = 'data')}>Browse this study’s data</button></p>
    {/if}
  </div>
{/if}

{#if response.claude}<SentToClaude used={response.claude} />{/if}
{#if latest && response.lesson}
  <div class="row soft">
    <button class="button" onclick={() => chat.send({ ask: 'Remember that' })}><Bookmark />Remember that</button>
    <span class="grow">“{response.lesson.phrase}” means: {describeMeaning(response.lesson.meaning).text}</span>
  </div>
{/if}
{#if latest && response.suggestions.length > 0}
  <Questions label="Questions to ask next" questions={response.suggestions} onask={(ask) => chat.send({ ask })} />
{/if}

<style>
  .reply {
    padding: 14px 18px;
  }

  h3 {
    margin-bottom: 2px;
    font-size: 14px;
  }
</style>
