<!-- A subject's profile, over whatever led to it. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { setContext } from 'svelte';
  import Answer from '../answer/Answer.svelte';
  import Busy from '../kit/Busy.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import { count } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import { CHANGED_RECORDS, type ChangedRecords } from '../lib/monitor';
  import SubjectReview from '../monitor/SubjectReview.svelte';

  let { chat, subject, among, dataCut }: { chat: Chat; subject: string; among: string[]; dataCut?: string } = $props();

  const profile = loaded(() => chat.profile(subject, dataCut));
  const problem = $derived(profile.problem ?? profile.value?.error);
  const place = $derived(among.indexOf(subject));

  const cut = $derived(dataCut ?? app.study?.data_cut ?? '');
  const changes = loaded(() => backend.subjectChanges(cut, subject));
  const changed = $derived(changes.busy ? [] : (changes.value ?? []));
  setContext<ChangedRecords>(CHANGED_RECORDS, () => changed);

  const close = () => (app.profile = undefined);
  const step = (by: number) => app.showProfile(among.at((place + by) % among.length) ?? subject, among, dataCut);

  function onkeydown(event: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !event.altKey || place < 0) return;
    event.preventDefault();
    step(by);
  }

  // What is asked from here, such as a part's SQL, is answered in the conversation.
  // svelte-ignore state_referenced_locally
  const alreadyRunning = chat.running;
  $effect(() => {
    if (chat.running && chat.running !== alreadyRunning) [app.profile, app.view] = [undefined, 'ask'];
  });
</script>

<svelte:window {onkeydown} />

<Dialog drawer title="Profile of {subject}" onclose={close}>
  {#snippet tools()}
    {#if place >= 0 && among.length > 1}
      <span class="soft small figures">{count(place + 1)} of {count(among.length)}</span>
      <button class="button quiet" aria-label="Previous profile" title="Alt+←" onclick={() => step(-1)}>
        <ChevronLeft />
      </button>
      <button class="button quiet" aria-label="Next profile" title="Alt+→" onclick={() => step(1)}>
        <ChevronRight />
      </button>
    {/if}
  {/snippet}
  {#if profile.busy}
    <Busy>Reading the subject’s records</Busy>
  {:else if problem}
    <Notice kind="error">{problem.message}</Notice>
  {:else if profile.value}
    <div class="profile">
      <SubjectReview
        {subject}
        dataCut={cut}
        changes={changed}
        onnext={() => place >= 0 && place + 1 < among.length && step(1)}
      />
      {#if changes.problem}<Notice kind="warning">What changed cannot be shown. {changes.problem.message}</Notice>{/if}
      <Answer aside {chat} response={profile.value} />
    </div>
  {/if}
</Dialog>

<style>
  .profile {
    --page-end: 0px;
    position: relative;
    flex: 1;
    min-height: 0;
    margin: -4px -22px -20px;
    overflow-y: auto;
  }

  .profile > :global(.answer) {
    border-width: 1px 0 0;
    border-radius: 0;
    box-shadow: none;
  }
</style>
