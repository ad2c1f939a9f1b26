<script lang="ts">
  import { onMount } from 'svelte';
  import Caveats from '../answer/Caveats.svelte';
  import Sentence from '../answer/Sentence.svelte';
  import type { Rerun, RerunAnswer, RowChange } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import { Action } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { counted, matches, moment } from '../lib/format';
  import Changes from './Changes.svelte';
  import ExportMenu from './ExportMenu.svelte';
  import Moved from './Moved.svelte';

  let { conversation, reopens, onclose }: { conversation: string; reopens: boolean; onclose: () => void } = $props();

  const action = new Action();
  let rerun = $state.raw<Rerun>();

  let words = $state('');

  const textOf = ({ row, subjects }: RowChange) => [row, ...Object.values(subjects ?? {}).flat()].join(' ');
  const weight = ({ changed, changes, drifted }: RerunAnswer) => Number(changed) + Number(changes.length > drifted);
  /** With only the rows that hold the words, unless its question does. */
  function found(answer: RerunAnswer) {
    const isWhole = matches(answer.before.query, words);
    const kept = (rows: RowChange[]) => rows.filter((row) => isWhole || matches(textOf(row), words));
    const end = answer.changes.length - answer.drifted;
    const [changes, drift] = [kept(answer.changes.slice(0, end)), kept(answer.changes.slice(end))];
    const hasSubject = matches(
      Object.values(answer.subjects ?? {})
        .flat()
        .join(' '),
      words,
    );
    return isWhole || hasSubject || changes.length + drift.length > 0 ? [{ ...answer, changes, drift }] : [];
  }

  onMount(() => {
    const task = (reopens ? backend.reopenRerun : backend.rerun)(conversation);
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
        {answers.filter(({ changed }) => changed).length} of {counted(answers.length, 'answer')} changed on the cut of {moment(
          rerun.imported_at,
        )} ({rerun.data_cut}).
      </p>
      <ExportMenu
        label="Export rerun"
        quiet={false}
        save={(format) => backend.exportMonitored({ rerun: conversation_id }, format)}
      />
      {#if !reopens}<button class="button primary" onclick={() => app.openConversation(conversation_id)}>
          Open the new answers
        </button>{/if}
    </div>
    <Search label="Search questions, rows and subjects" bind:value={words} />
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keyboard) -->
    <div class="answers stack" role="group" aria-label="Answers" tabindex="0">
      {#each answers
        .toSorted((a, b) => weight(b) - weight(a))
        .flatMap(found) as { before, after, changed, changes, drift, subjects } (after.response_id)}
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
          {#if drift.length > 0}
            <details open={changes.length === 0 && drift.length <= 5}>
              <summary class="soft small">{counted(drift.length, 'row')} moved only with a denominator</summary>
              <Changes changes={drift} earlier={before.methodology?.data_cut} />
            </details>
          {/if}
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
