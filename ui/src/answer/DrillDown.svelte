<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import UserRound from '@lucide/svelte/icons/user-round';
  import { tick } from 'svelte';
  import type { DrillPart, Response } from '../api';
  import Rows from '../browser/Rows.svelte';
  import TableReader from '../exhibit/TableReader.svelte';
  import Busy from '../kit/Busy.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Menu, { type MenuItem } from '../kit/Menu.svelte';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import type { Chat } from '../lib/chat.svelte';
  import { type Behind, partOf } from '../lib/exhibit';
  import { count } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import SaveCohort from '../monitor/SaveCohort.svelte';
  import Caveats from './Caveats.svelte';
  import Sentence from './Sentence.svelte';

  type Props = {
    chat: Chat;
    from: Response;
    behind: Behind;
    /** The subjects of the table that was clicked, in the order in which it showed them. */
    among: string[];
    onclose: () => void;
  };
  let { chat, from, behind, among, onclose }: Props = $props();

  const PARTS: Record<DrillPart, string> = {
    denominator: 'Denominator',
    records: 'Records',
    events: 'Subjects with the event',
    censored: 'Censored subjects',
  };

  const dataCut = $derived(from.methodology?.data_cut);
  const group = $derived('row' in behind ? behind : undefined);
  let subject = $derived('subject' in behind ? behind.subject : undefined);
  let order = $derived(among);
  const place = $derived(subject ? order.indexOf(subject) : -1);

  const look = (subject: string | null) =>
    chat.drill({ response_id: from.response_id, row: group?.row ?? null, subject });
  const list = loaded(async () => group && look(null));
  const records = loaded(async () => (subject ? look(subject) : undefined));
  const level = $derived(subject ? records : list);
  const problem = $derived(level.problem ?? level.value?.error);

  const COUNTED = 'The rows behind this answer';
  /** The dataset whose rows to show for a subject, if not those that were counted. */
  let dataset = $state<string>();
  const identifier = $derived(records.value?.columns.find(({ purpose }) => purpose === 'subject_id')?.name);
  const sources: MenuItem[] = $derived([
    { text: COUNTED, current: !dataset, run: () => (dataset = undefined) },
    ...(app.study?.datasets ?? []).map(({ name, label }, index) => ({
      text: `All rows of ${label ? `${label} (${name})` : name}`,
      current: name === dataset,
      apart: index === 0,
      run: () => (dataset = name),
    })),
  ]);

  let isNaming = $state(false);
  let listed = $state<HTMLElement>();

  /** The button that was pressed goes, so the focus returns to where the subject was picked. */
  async function back() {
    const left = subject;
    subject = undefined;
    await tick();
    const links = [...(listed?.querySelectorAll<HTMLElement>('td button') ?? [])];
    (links.find((link) => link.textContent.trim() === left) ?? listed?.querySelector('input'))?.focus();
  }

  const tableOf = (response?: Response) => response?.exhibits?.find((exhibit) => exhibit.kind === 'table');
  const [listing, sourceRows] = $derived([tableOf(list.value), tableOf(records.value)]);
  const part = $derived(group && partOf(group.row));
  const name = $derived(part ? PARTS[part] : 'Subjects');
  const title = $derived(subject ? `Subject ${subject}` : group?.about ? `${name}: ${group.about}` : name);
</script>

<Dialog drawer {title} {onclose}>
  {#snippet lead()}
    {#if subject && group}
      <button class="button quiet" onclick={back}><ArrowLeft />Back</button>
    {/if}
  {/snippet}
  {#snippet tools()}
    {#if place >= 0 && order.length > 1}
      {const step = (by: number) => (subject = order.at((place + by) % order.length))}
      <span class="soft small figures">{count(place + 1)} of {count(order.length)}</span>
      <button class="button quiet" aria-label="Previous subject" onclick={() => step(-1)}><ChevronLeft /></button>
      <button class="button quiet" aria-label="Next subject" onclick={() => step(1)}><ChevronRight /></button>
    {:else if !subject && listing && !part}
      <button class="button quiet" onclick={() => (isNaming = true)}>Save as a cohort…</button>
    {/if}
  {/snippet}
  <p class="soft small two-lines">Behind “{from.methodology?.restated || from.query}”</p>
  {#if subject}
    <div class="row">
      Show <Menu class="source button" items={sources}>
        {sources.find(({ current }) => current)?.text}<ChevronDown />
      </Menu>
      <span class="grow"></span>
      <button class="button primary" onclick={() => subject && app.showProfile(subject, order, dataCut)}>
        <UserRound />Open the profile
      </button>
    </div>
  {/if}
  {#if subject && dataset && identifier}
    {#key `${dataset} ${subject}`}<Rows {dataset} {dataCut} within={{ variable: identifier, value: subject }} />{/key}
  {:else if level.busy}
    <Busy>Finding the rows</Busy>
  {:else if problem}
    <Notice kind="error">{problem.message}</Notice>
  {:else if level.value}
    <Sentence text={level.value.answer ?? ''} />
    <Caveats response={level.value} />
    {#if subject && sourceRows}<TableReader grid={sourceRows} label="Source rows" />{/if}
  {/if}
  {#if listing}
    <!-- Kept while a subject is read, so that its search and order are there on the way back. -->
    <div class="list" hidden={Boolean(subject)} bind:this={listed}>
      <TableReader
        grid={listing}
        label={name}
        hint="Click a subject for the source rows and profile."
        onopen={(next, among) => 'subject' in next && ([subject, order] = [next.subject, among])}
      />
    </div>
  {/if}
</Dialog>

{#if isNaming && list.value}<SaveCohort responseId={list.value.response_id} onclose={() => (isNaming = false)} />{/if}

<style>
  p {
    flex: none;
    margin: -8px 0 -4px;
  }

  .list:not([hidden]) {
    display: contents;
  }
</style>
