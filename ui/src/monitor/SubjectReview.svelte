<!-- A subject's marks, and what has changed since the last. -->
<script lang="ts">
  import type { RecordChange, ReviewStatus } from '../api';
  import Notice from '../kit/Notice.svelte';
  import { Action } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { counted, moment } from '../lib/format';
  import { MODIFIER, withModifier } from '../lib/keys';
  import { loaded } from '../lib/loaded.svelte';
  import { standing } from '../lib/monitor';
  import { MARKS } from '../lib/names';
  import RecordList from './RecordList.svelte';

  type Props = { subject: string; dataCut: string; changes: RecordChange[]; onnext: () => void };
  let { subject, dataCut, changes, onnext }: Props = $props();

  const action = new Action();
  let note = $state('');
  const items = loaded(() => {
    void app.marksRevision;
    return backend.worklist(dataCut);
  });
  const item = $derived(items.value?.find(({ USUBJID }) => USUBJID === subject));
  const problem = $derived(action.problem ?? items.problem);

  const mark = (status: ReviewStatus, then?: () => void) =>
    action.run(async () => {
      await backend.markSubject(dataCut, subject, status, note);
      note = '';
      app.marksRevision += 1;
      then?.();
    });

  function onkeydown(event: KeyboardEvent) {
    if (
      event.key !== 'Enter' ||
      !withModifier(event) ||
      event.repeat ||
      action.busy ||
      event.defaultPrevented ||
      event.target instanceof HTMLTextAreaElement
    )
      return;
    event.preventDefault();
    void mark(event.shiftKey ? 'queried' : 'reviewed', onnext);
  }
</script>

<svelte:window {onkeydown} />

<section class="stack" aria-label="Review of this subject">
  <div class="row">
    {#if item}<span class="standing tag" data-tone={standing(item).tone}>{standing(item).name}</span>{/if}
    <input
      class="field grow"
      aria-label="Note on this subject"
      placeholder="Add a note. To raise a query, say what is in doubt."
      bind:value={note}
    />
    <button
      class="button"
      title="{MODIFIER}+Enter marks, and goes to the next"
      disabled={action.busy}
      onclick={() => mark('reviewed')}
    >
      Mark subject reviewed
    </button>
    <button
      class="button"
      title="{MODIFIER}+Shift+Enter raises it, and goes to the next"
      disabled={action.busy || !note.trim()}
      onclick={() => mark('queried')}
    >
      Query subject
    </button>
  </div>
  {#if problem}<Notice kind="error">{problem.message}</Notice>{/if}
  {#each item?.marks ?? [] as own (own)}
    <p class="mark">
      <span class="tag" data-tone={MARKS[own.status].tone}>{MARKS[own.status].name}</span>
      {own.note}
      <span class="soft small">{own.by}{own.is_handed_over ? ' (handed over)' : ''}, {moment(own.at)}</span>
    </p>
  {/each}
  {#if changes.length > 0}
    <details open={changes.length <= 12}>
      <summary>
        {counted(changes.length, 'record')} changed since the last {item?.marks.length ? 'mark' : 'data cut'}
      </summary>
      <RecordList records={changes} />
    </details>
  {/if}
</section>

<style>
  section {
    gap: 6px;
    padding: 4px 18px 12px;
  }

  .mark {
    overflow-wrap: anywhere;
  }

  summary {
    margin: 2px 0 4px;
    font-weight: 600;
    cursor: pointer;
  }
</style>
