<script lang="ts">
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import type { Replay, TrailFilter, TrailKind, TrailVerdict } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import Progress from '../kit/Progress.svelte';
  import Search from '../kit/Search.svelte';
  import { Job } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { count } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import { TRAIL_KINDS } from '../lib/names';
  import ExportMenu from './ExportMenu.svelte';
  import Replayed from './Replayed.svelte';
  import TrailLine from './TrailLine.svelte';
  import Verdict from './Verdict.svelte';

  const PAGE = 100;
  const DAYS = { from: 'From', to: 'To' } as const;

  const action = new Job();
  const typed = $state({ text: '', kind: '' as TrailKind | '', study: '', from: '', to: '' });
  let verdict = $state.raw<TrailVerdict>();
  let replays = $state.raw<Replay[]>([]);

  const filter: TrailFilter = $derived({
    kinds: typed.kind ? [typed.kind] : [],
    study: typed.study || null,
    os_user: null,
    conversation_id: null,
    response_id: null,
    from: typed.from.trim() || null,
    to: typed.to.trim() || null,
    text: typed.text.trim() || null,
    before: null,
    limit: PAGE,
  });
  /** Where each later page starts. Another filter begins again at the newest entry. */
  let starts: number[] = $derived(filter && []);
  const page = loaded(() => {
    void [app.saved, replays];
    return backend.trail({ ...filter, before: starts.at(-1) ?? null });
  });
  const next = $derived(page.value?.next);
</script>

<div class="trail page stack">
  <div class="row">
    <h1 class="grow">Audit trail</h1>
    <button
      class="button"
      disabled={action.busy}
      onclick={() => action.run(async () => (replays = await action.follow(backend.replayFile)))}
    >
      <RotateCw />Replay an export…
    </button>
    <ExportMenu label="Export trail" quiet={false} save={(format) => backend.exportTrail(filter, format)} />
    <button
      class="button primary"
      disabled={action.busy}
      onclick={() => action.run(async () => (verdict = await backend.verifyTrail()))}
    >
      <ShieldCheck />Verify
    </button>
  </div>
  <Progress job={action} label="Replay" />
  {#if action.busy && !action.progress}<Busy>Working</Busy>{:else if verdict}<Verdict {verdict} />{/if}

  <div class="row">
    <div class="grow"><Search label="Search the trail" bind:value={typed.text} /></div>
    <select class="field" aria-label="Kind" bind:value={typed.kind}>
      <option value="">Every kind</option>
      {#each Object.entries(TRAIL_KINDS) as [kind, name] (kind)}<option value={kind}>{name}</option>{/each}
    </select>
    <select class="field" aria-label="Study" bind:value={typed.study}>
      <option value="">Every study</option>
      {#each app.listed as { name } (name)}<option>{name}</option>{/each}
    </select>
    {#each ['from', 'to'] as const as end (end)}
      <input
        class="day field"
        aria-label="{DAYS[end]}, as a UTC day"
        placeholder="{DAYS[end]} YYYY-MM-DD"
        onchange={({ currentTarget }) => (typed[end] = currentTarget.value)}
      />
    {/each}
  </div>

  {#if page.problem}
    <Notice kind="error">{page.problem.message}</Notice>
  {:else if page.value}
    <ul class="card">
      {#each page.value.entries as entry (entry.number)}
        <li><TrailLine {entry} /></li>
      {:else}
        <li class="none soft">No entry meets the filter.</li>
      {/each}
    </ul>
    <div class="row">
      <span class="total grow soft small" role="status">Entries: {count(page.value.total)}. Times are UTC.</span>
      {#if starts.length > 0}<button class="button" onclick={() => (starts = starts.slice(0, -1))}>Newer</button>{/if}
      {#if next}<button class="button" disabled={page.busy} onclick={() => (starts = [...starts, next])}>
          Older
        </button>{/if}
    </div>
  {/if}
</div>

{#if replays.length > 0}
  <Dialog drawer title="Replay of an export" onclose={() => (replays = [])}>
    <div class="replays stack">
      {#each replays as replay (replay)}
        <h3>{replay.query}</h3>
        <Replayed {replay} />
      {/each}
    </div>
  </Dialog>
{/if}

<style>
  select {
    width: 124px;
  }

  .day {
    width: 146px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  .none {
    padding: 14px 18px;
  }

  .replays {
    overflow-y: auto;
  }
</style>
