<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import type { Response } from '../api';
  import Busy from '../kit/Busy.svelte';
  import CopyButton from '../kit/CopyButton.svelte';
  import DataTable from '../kit/DataTable.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import type { Chat } from '../lib/chat.svelte';
  import { counted } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import { layOut, upright } from '../lib/layout';
  import { type Behind, narrowed, tabSeparated } from '../lib/table';
  import Caveats from './Caveats.svelte';
  import Sentence from './Sentence.svelte';

  let { chat, from, behind, onclose }: { chat: Chat; from: Response; behind: Behind; onclose: () => void } = $props();

  let picked = $state<string>();
  let search = $state('');

  const group = $derived('row' in behind ? behind : undefined);
  const subject = $derived('subject' in behind ? behind.subject : picked);
  const look = (subject: string | null) =>
    chat.drill({ response_id: from.response_id, row: group?.row ?? null, subject });
  const subjects = loaded(async () => group && look(null));
  const records = loaded(async () => (subject ? look(subject) : undefined));

  const level = $derived(subject ? records : subjects);
  const response = $derived(level.busy ? undefined : level.value);
  const problem = $derived(level.problem ?? response?.error);
  const whole = $derived(response?.data && (subject ? upright(layOut(response, false)) : layOut(response, true)));
  const table = $derived(whole && narrowed(whole, search));

  function show(next?: string) {
    picked = next;
    search = '';
  }
</script>

<Dialog
  drawer
  title={subject ? `Subject ${subject}` : group?.about ? `Subjects: ${group.about}` : 'Subjects'}
  {onclose}
>
  {#snippet lead()}
    {#if picked}<button class="button quiet" onclick={() => show()}><ArrowLeft />Subjects</button>{/if}
  {/snippet}
  <div>
    <p class="soft small clip">Behind “{from.methodology?.restated || from.query}”</p>
    {#if response?.answer && !problem}<Sentence text={response.answer} />{/if}
  </div>
  {#if problem}
    <Notice kind="error">{problem.message}</Notice>
  {:else if response && table}
    <Caveats {response} />
    <div class="row">
      <Search label="Find in these rows" bind:value={search} />
      <span class="grow soft small" role="status">
        {#if search}{counted(table.rows.length, 'row')} found{:else if !subject}Click a subject for the source rows.{/if}
      </span>
      <CopyButton label="Copy table" text={() => tabSeparated(table)} />
    </div>
    <DataTable
      fills
      {table}
      label={subject ? 'Source rows' : 'Subjects'}
      onopen={(next) => 'subject' in next && show(next.subject)}
    />
  {:else}
    <Busy>Finding the rows</Busy>
  {/if}
</Dialog>
