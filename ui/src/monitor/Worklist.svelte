<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { WorkItem } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import Segments from '../kit/Segments.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { count, matches, moment } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import { isLeft, standing } from '../lib/monitor';

  const STEP = 200;
  const KINDS = {
    left: ['Left to review', isLeft],
    changed: ['Changed since review', (item: WorkItem) => item.changed_since_review],
    queried: ['Queried', (item: WorkItem) => item.status === 'queried'],
    all: ['All', () => true],
  } as const;
  type Kind = keyof typeof KINDS;

  let kind = $state<Kind>('left');
  let words = $state('');
  let most = $state(STEP);
  const items = loaded(() => {
    void app.marksRevision;
    return backend.worklist();
  });

  const of = (kind: Kind) => items.value?.filter(KINDS[kind][1]) ?? [];
  const options = $derived(
    Object.fromEntries(
      (Object.keys(KINDS) as Kind[]).map((own) => [own, `${KINDS[own][0]} ${count(of(own).length)}`]),
    ) as Record<Kind, string>,
  );
  const shown = $derived(
    of(kind)
      .filter(({ USUBJID, marks }) => matches([USUBJID, ...marks.map(({ note }) => note)].join(' '), words))
      .toSorted((a, b) => Number(b.changed_since_review) - Number(a.changed_since_review)),
  );
  const open = (subject: string) =>
    app.showProfile(
      subject,
      shown.map(({ USUBJID }) => USUBJID),
    );
  const exportQueries = () =>
    app.attempt(async () => (app.saved = await backend.exportMonitored('open_queries', 'xlsx')));
</script>

{#if items.problem}
  <Notice kind="error">{items.problem.message}</Notice>
{:else if items.value}
  <div class="row">
    <Segments label="Subjects" {options} value={kind} onpick={(picked) => (kind = picked)} />
    <div class="grow"><Search label="Search subjects and notes" bind:value={words} /></div>
    <button class="button" disabled={of('queried').length === 0} onclick={exportQueries}>
      <Download />Open queries
    </button>
  </div>
  <div class="card stack">
    {#if shown.length > 0}
      <table class="plain" aria-label="Worklist">
        <thead><tr><th>Subject</th><th>Review</th><th>Last note</th><th>By</th></tr></thead>
        <tbody>
          {#each shown.slice(0, most) as item (item.USUBJID)}
            {const last = $derived(item.marks.at(-1))}
            <tr>
              <td class="tight"><button class="link" onclick={() => open(item.USUBJID)}>{item.USUBJID}</button></td>
              <td class="tight"><span class="tag" data-tone={standing(item).tone}>{standing(item).name}</span></td>
              <td>{item.marks.findLast(({ note }) => note)?.note}</td>
              <td class="tight soft">{last && `${last.by}, ${moment(last.at)}`}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {:else}
      <p class="soft">Nobody is on this list.</p>
    {/if}
    {#if shown.length > most}<button class="button quiet" onclick={() => (most += 5 * STEP)}>Show more</button>{/if}
  </div>
{:else}
  <Busy>Finding who is left</Busy>
{/if}

<style>
  .card {
    padding: 10px 18px;
  }
</style>
