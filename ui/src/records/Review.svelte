<script lang="ts">
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import type { Replay, ReviewStatus } from '../api';
  import Notice from '../kit/Notice.svelte';
  import { Action } from '../lib/action.svelte';
  import * as backend from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import { moment } from '../lib/format';
  import { MARKS } from '../lib/names';
  import Replayed from './Replayed.svelte';

  let { chat, responseId }: { chat: Chat; responseId: string } = $props();

  const action = new Action();
  let note = $state('');
  let replay = $state.raw<Replay>();

  const mark = (status: ReviewStatus) =>
    action.run(async () => {
      await chat.mark(responseId, status, note);
      note = '';
    });
  const again = () => action.run(async () => ([replay] = await backend.replay({ response: responseId })));
</script>

<div class="review stack">
  {#each chat.marks[responseId] ?? [] as { status, note, os_user, recorded_at, trail_entry } (trail_entry)}
    <p class="mark">
      <span class="tag" data-tone={MARKS[status].tone}>{MARKS[status].name}</span>
      {note}
      <span class="soft small">{os_user}, {moment(recorded_at)}</span>
    </p>
  {/each}
  <div class="row">
    <input
      class="field grow"
      aria-label="Review note"
      placeholder="Add a note. To raise a query, say what is in doubt."
      bind:value={note}
    />
    <button class="button" disabled={action.busy} onclick={() => mark('reviewed')}>Mark reviewed</button>
    <button class="button" disabled={action.busy || !note.trim()} onclick={() => mark('queried')}>Raise a query</button>
  </div>
  <div class="row">
    <button class="button" disabled={action.busy} onclick={again}><RotateCw />Replay</button>
    <span class="grow soft small">Runs this answer again on its own data cut, and says if it differs.</span>
    <span class="mono soft">{responseId}</span>
  </div>
  {#if replay}<div class="outcome stack" {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
      <Replayed {replay} />
    </div>{/if}
  {#if action.problem}<Notice kind="error">{action.problem.message}</Notice>{/if}
</div>

<style>
  .outcome {
    scroll-margin-bottom: 30px;
  }

  .mark {
    overflow-wrap: anywhere;
  }
</style>
