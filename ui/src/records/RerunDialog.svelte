<script lang="ts">
  import { onMount } from 'svelte';
  import Caveats from '../answer/Caveats.svelte';
  import Sentence from '../answer/Sentence.svelte';
  import type { Rerun } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import { Action } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { counted } from '../lib/format';
  import Changes from './Changes.svelte';
  import Moved from './Moved.svelte';

  let { conversation, onclose }: { conversation: string; onclose: () => void } = $props();

  const action = new Action();
  let rerun = $state.raw<Rerun>();

  onMount(() => {
    const task = backend.rerun(conversation);
    void action.run(async () => {
      rerun = await task.result;
      app.conversationsRevision += 1;
    });
    return () => void (action.busy && task.cancel());
  });
</script>

<Dialog drawer title="What changed on this data cut" {onclose}>
  {#if action.problem}
    <Notice kind="error">{action.problem.message}</Notice>
  {:else if rerun}
    {const { answers, conversation_id } = $derived(rerun)}
    <div class="row">
      <p class="grow soft" role="status">
        {answers.filter(({ changed }) => changed).length} of {counted(answers.length, 'answer')} changed. The new answers
        are saved as a conversation of their own.
      </p>
      <button class="button primary" onclick={() => app.openConversation(conversation_id)}>Open the new answers</button>
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keyboard) -->
    <div class="answers stack" role="group" aria-label="Answers" tabindex="0">
      {#each answers.toSorted((a, b) => Number(b.changed) - Number(a.changed)) as { before, after, changed, changes, subjects } (after.response_id)}
        <section class="card stack">
          <div class="row">
            <h3 class="grow clip" title={before.query}>{before.query}</h3>
            <span class="tag" data-tone={changed ? 'medium' : 'high'}>{changed ? 'Changed' : 'Unchanged'}</span>
          </div>
          <dl>
            {#if before.answer !== after.answer}
              <dt class="caption">Before</dt>
              <dd class="soft"><Sentence text={before.answer ?? ''} /></dd>
            {/if}
            <dt class="caption">Now</dt>
            <dd><Sentence text={after.error?.message ?? after.answer ?? ''} /></dd>
          </dl>
          <Caveats response={after} />
          {#if subjects && Object.values(subjects).some((ids) => ids.length > 0)}
            <div class="subjects"><Moved {subjects} earlier={before.methodology?.data_cut} /></div>
          {:else if !after.error}
            <p class="soft small">
              {subjects ? 'No subject came or went.' : 'Which subjects came or went cannot be told for this answer.'}
            </p>
          {/if}
          <Changes {changes} earlier={before.methodology?.data_cut} />
        </section>
      {/each}
    </div>
  {:else}
    <Busy>Answering each question again</Busy>
  {/if}
</Dialog>

<style>
  .answers {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }

  section {
    gap: 8px;
    padding: 13px 18px;
  }

  dl {
    display: grid;
    grid-template-columns: 52px minmax(0, 1fr);
    align-items: baseline;
    gap: 2px 8px;
  }
</style>
