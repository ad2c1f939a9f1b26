<script lang="ts">
  import type { DataCut, Matter } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { count, counted, moment } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import { MATTERS } from '../lib/monitor';
  import ExportMenu from '../records/ExportMenu.svelte';
  import RecordList from './RecordList.svelte';

  /** The `others` are the cuts that this one can be compared with, the usual one first. */
  let { others }: { others: DataCut[] } = $props();

  const STEP = 100;
  const FEW = 8;

  let since = $derived(others[0]?.id ?? '');
  let dataset = $state('');
  let words = $state('');
  let most = $state(STEP);
  let unfolded = $state.raw<Matter[]>([]);
  const changes = loaded(() => backend.changes(since, dataset || null, words, most));

  const differing = $derived(
    changes.value?.datasets.filter((own) => own.new + own.changed + own.gone + own.notes.length > 0) ?? [],
  );
  const opener = (among: { USUBJID: string | null }[]) => (subject: string) =>
    app.showProfile(subject, [...new Set(among.flatMap(({ USUBJID }) => USUBJID ?? []))]);
</script>

<div class="row">
  <label class="row">
    Since
    <select class="field" bind:value={since}>
      {#each others as { id, imported_at } (id)}<option value={id}>
          the cut of {moment(imported_at)} ({id.slice(-6)})
        </option>{/each}
    </select>
  </label>
  <span class="grow"></span>
  <ExportMenu
    label="Export changes"
    quiet={false}
    save={(format) => backend.exportMonitored({ changes: since }, format)}
  />
</div>

{#if changes.problem}
  <Notice kind="error">{changes.problem.message}</Notice>
{:else if changes.value?.earlier_cut !== since}
  <Busy>Comparing every record</Busy>
{:else}
  {const { highlights, datasets, records } = $derived(changes.value)}
  {#each Object.keys(MATTERS) as Matter[] as matter (matter)}
    {const own = $derived(highlights.filter((highlight) => highlight.matter === matter))}
    {const subjects = $derived(new Set(own.map(({ USUBJID }) => USUBJID)).size)}
    <section class="card stack" aria-label={MATTERS[matter]}>
      <div class="row">
        <h2 class="grow">{MATTERS[matter]}</h2>
        <span class="tag" data-tone={subjects > 0 ? 'low' : undefined}>
          {subjects > 0 ? counted(subjects, 'subject') : 'None'}
        </span>
      </div>
      {#if own.length > 0}
        <table class="plain">
          <tbody>
            {#each unfolded.includes(matter) ? own : own.slice(0, FEW) as highlight (highlight)}
              <tr>
                <td class="tight">
                  <button class="link" onclick={() => opener(highlights)(highlight.USUBJID)}>
                    {highlight.USUBJID}
                  </button>
                </td>
                <td>{highlight.text}</td>
              </tr>
            {/each}
          </tbody>
        </table>
        {#if own.length > FEW && !unfolded.includes(matter)}
          <button class="button quiet" onclick={() => (unfolded = [...unfolded, matter])}>
            Show all {count(own.length)}
          </button>
        {/if}
      {/if}
    </section>
  {/each}

  <section class="card stack" aria-label="Datasets">
    <h2>Datasets</h2>
    {#if differing.length > 0}
      <table class="plain figures">
        <thead><tr><th>Dataset</th><th>New</th><th>Changed</th><th>Gone</th><th>Records matched by</th></tr></thead>
        <tbody>
          {#each differing as own (own.dataset)}
            <tr>
              <td class="tight">{own.dataset}</td>
              {#each [own.new, own.changed, own.gone] as number, place (place)}<td class="tight">
                  {count(number)}
                </td>{/each}
              <td class="soft">{own.matched_by}. {own.notes.join(' ')}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
    {#if differing.length < datasets.length}
      <p class="soft small">
        Unchanged: {datasets
          .filter((own) => !differing.includes(own))
          .map((own) => own.dataset)
          .join(', ')}.
      </p>
    {/if}
  </section>

  {#if differing.length > 0}
    <section class="card stack" aria-label="Records">
      <div class="row">
        <h2 class="grow">Records</h2>
        <Search label="Search the records" bind:value={words} />
        <select class="field" aria-label="Dataset" bind:value={dataset}>
          <option value="">Every dataset</option>
          {#each differing as own (own.dataset)}<option>{own.dataset}</option>{/each}
        </select>
      </div>
      <RecordList {records} onopen={opener(records)} />
      {#if records.length === 0}<p class="soft">No record matches.</p>{/if}
      {#if records.length >= most}<button class="button quiet" onclick={() => (most += 5 * STEP)}>
          Show more
        </button>{/if}
    </section>
  {/if}
{/if}

<style>
  section {
    gap: 8px;
    padding: 12px 18px;
  }
</style>
