<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import type { Response } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import type { Chat } from '../lib/chat.svelte';
  import { loaded } from '../lib/loaded.svelte';
  import { layOut, upright } from '../lib/layout';
  import type { Behind } from '../lib/table';
  import Caveats from './Caveats.svelte';
  import Sentence from './Sentence.svelte';
  import TableReader from './TableReader.svelte';

  let { chat, from, behind, onclose }: { chat: Chat; from: Response; behind: Behind; onclose: () => void } = $props();

  let picked = $state<string>();

  const group = $derived('row' in behind ? behind : undefined);
  const subject = $derived('subject' in behind ? behind.subject : picked);
  const look = (subject: string | null) =>
    chat.drill({ response_id: from.response_id, row: group?.row ?? null, subject });
  const subjects = loaded(async () => group && look(null));
  const records = loaded(async () => (subject ? look(subject) : undefined));

  const level = $derived(subject ? records : subjects);
  const response = $derived(level.busy ? undefined : level.value);
  const problem = $derived(level.problem ?? response?.error);
  const table = $derived(response?.data && (subject ? upright(layOut(response, false)) : layOut(response, true)));
</script>

<Dialog
  drawer
  title={subject ? `Subject ${subject}` : group?.about ? `Subjects: ${group.about}` : 'Subjects'}
  {onclose}
>
  {#snippet lead()}
    {#if picked}<button class="button quiet" onclick={() => (picked = undefined)}><ArrowLeft />Subjects</button>{/if}
  {/snippet}
  <div>
    <p class="soft small clip">Behind “{from.methodology?.restated || from.query}”</p>
    {#if response?.answer && !problem}<Sentence text={response.answer} />{/if}
  </div>
  {#if problem}
    <Notice kind="error">{problem.message}</Notice>
  {:else if response && table}
    <Caveats {response} />
    {#key table}<TableReader
        {table}
        label={subject ? 'Source rows' : 'Subjects'}
        hint={subject ? '' : 'Click a subject for the source rows.'}
        onopen={(next) => 'subject' in next && (picked = next.subject)}
      />{/key}
  {:else}
    <Busy>Finding the rows</Busy>
  {/if}
</Dialog>
