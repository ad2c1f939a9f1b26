<script lang="ts">
  import ClipboardCheck from '@lucide/svelte/icons/clipboard-check';
  import Flag from '@lucide/svelte/icons/flag';
  import ListTree from '@lucide/svelte/icons/list-tree';
  import type { ChipAction, Response } from '../api';
  import Exhibits from '../exhibit/Exhibits.svelte';
  import TableTools from '../exhibit/TableTools.svelte';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import { exportAnswers } from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import type { Behind, OnBehind } from '../lib/exhibit';
  import { counted } from '../lib/format';
  import { MARKS } from '../lib/names';
  import { pack } from '../lib/pack.svelte';
  import SaveCohort from '../monitor/SaveCohort.svelte';
  import ExportMenu from '../records/ExportMenu.svelte';
  import Review from '../records/Review.svelte';
  import Caveats from './Caveats.svelte';
  import Chips from './Chips.svelte';
  import Confidence from './Confidence.svelte';
  import ConfidenceBadge from './ConfidenceBadge.svelte';
  import Correction from './Correction.svelte';
  import DrillDown from './DrillDown.svelte';
  import Methodology from './Methodology.svelte';
  import Sentence from './Sentence.svelte';

  /** An answer `aside` is read beside the conversation, so there is no question to change. */
  let { chat, response, aside = false }: { chat: Chat; response: Response; aside?: boolean } = $props();

  type Panel = 'methodology' | 'review' | 'correction';
  let panel = $state<Panel>();
  let isNaming = $state(false);
  let showsConfidence = $state(false);
  let opened = $state.raw<{ behind: Behind; among: string[] }>();

  const methodology = $derived(response.methodology);
  const mark = $derived(chat.marks[response.response_id]?.at(-1));
  const tables = $derived(response.exhibits?.filter((exhibit) => exhibit.kind === 'table') ?? []);
  const only = $derived(tables.length === 1 && !tables[0]?.title ? tables[0] : undefined);
  const rows = $derived(only?.is_sortable ? only.lines.filter(({ is_total }) => !is_total).length : 0);

  const open: OnBehind = (behind, among) =>
    'profile' in behind ? app.showProfile(behind.profile, among, methodology?.data_cut) : (opened = { behind, among });
  const toggle = (next: Panel) => (panel = panel === next ? undefined : next);
  const edit = ({ id, text }: ChipAction) =>
    chat.send({ edit: { response_id: response.response_id, action: id } }, text);

  const more = [
    {
      text: 'Narratives of these subjects, in Word',
      apart: true,
      run: () => pack.narratives({ answer: response.response_id }),
    },
    { text: 'Save these subjects as a cohort…', run: () => (isNaming = true) },
  ];

  async function follow(ask: string) {
    panel = undefined;
    await chat.send({ amend: { response_id: response.response_id, ask } }, ask);
  }
</script>

<div class="answer card">
  <div class="body stack">
    <div class="head">
      <ConfidenceBadge {response} bind:open={showsConfidence} />
      <Sentence lead text={response.answer ?? ''} />
    </div>
    {#if methodology && methodology.data_cut !== app.study?.data_cut}
      <Notice kind="warning">
        This answer is from another data cut than the one now open. Rerun the conversation to see what changed.
      </Notice>
    {/if}
    {#if methodology?.second_reader === 'agreed'}<p class="soft small">
        Two readers agreed: the built-in one and Claude.
      </p>{/if}
    <Caveats {response} />
    {#if showsConfidence}<Confidence {response} />{/if}
    {#if response.understood_as.length > 0 && !aside}<Chips
        chips={response.understood_as}
        tie={(chip) => chat.tie(response, chip)}
        onedit={edit}
        onfollow={follow}
      />{/if}
    <Exhibits {response} {only} onopen={open} />
  </div>

  <div class="actions row">
    {#if methodology}
      <button class="button quiet" aria-expanded={panel === 'methodology'} onclick={() => toggle('methodology')}>
        <ListTree />Methodology
      </button>
    {/if}
    {#if only?.lines.length}<TableTools grid={only} {response} onopen={open} />{/if}
    <ExportMenu label="Export" {more} save={(format) => exportAnswers({ response: response.response_id }, format)} />
    <button class="button quiet" aria-expanded={panel === 'review'} onclick={() => toggle('review')}>
      <ClipboardCheck />
      {#if mark}<span class="tag" data-tone={MARKS[mark.status].tone}>{MARKS[mark.status].name}</span>{:else}Review{/if}
    </button>
    {#if methodology?.reading && !aside}
      <button class="button quiet" aria-expanded={panel === 'correction'} onclick={() => toggle('correction')}>
        <Flag />This is wrong
      </button>
    {/if}
    <span class="grow"></span>
    {#if methodology?.blinded}<span class="tag" data-tone="low">Blinded</span>{/if}
    {#if methodology?.synthetic}<span class="tag">Synthetic</span>{/if}
    {#if rows > 5}<span class="facts soft small figures clip">
        {counted(rows, 'row')}
      </span>{/if}
  </div>

  {#key panel}
    {#if panel}
      <div class="body panel" {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
        {#if panel === 'correction'}
          <Correction oncorrect={(meant) => follow(`No, I meant ${meant}`)} />
        {:else if panel === 'review'}
          <Review {chat} responseId={response.response_id} />
        {:else if methodology}
          <Methodology
            {methodology}
            answered={response.timestamp}
            ms={response.execution_time_ms}
            onrun={(sql) => chat.send({ sql }, 'Your SQL')}
          />
        {/if}
      </div>
    {/if}
  {/key}
</div>

{#if isNaming}<SaveCohort responseId={response.response_id} onclose={() => (isNaming = false)} />{/if}
{#if opened}<DrillDown {chat} from={response} {...opened} onclose={() => (opened = undefined)} />{/if}

<style>
  .body {
    padding: 15px 18px 14px;
  }

  .head {
    display: flow-root;
  }

  .head > :global(.badge) {
    float: right;
    margin: -2px 0 0 16px;
  }

  .actions,
  .panel {
    border-top: 1px solid var(--line);
  }

  /* In reach however tall the answer is. */
  .actions {
    position: sticky;
    bottom: calc(-1 * var(--page-end));
    border-radius: 0 0 12px 12px;
    background: var(--card);
    gap: 2px;
    padding: 4px 18px 4px 11px;
  }

  .facts {
    margin-left: 8px;
  }

  .panel {
    scroll-margin: 44px 0 16px;
  }
</style>
