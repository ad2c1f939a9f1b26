<script lang="ts">
  import type { StudySummary } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import Segments from '../kit/Segments.svelte';
  import { Action } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { loaded } from '../lib/loaded.svelte';
  import CutChanges from './CutChanges.svelte';
  import Worklist from './Worklist.svelte';

  let { study }: { study: StudySummary } = $props();

  let part = $state<'changes' | 'worklist'>('changes');
  const action = new Action();
  const cuts = loaded(() => backend.dataCuts(study.name));
  const earlier = $derived(
    cuts.value
      ?.filter(({ id }) => id < study.data_cut)
      .toSorted((a, b) => Number(a.is_withdrawn) - Number(b.is_withdrawn)),
  );
  const problem = $derived(cuts.problem ?? action.problem);
</script>

<div class="monitor page stack">
  <div class="row">
    <h1>Changes</h1>
    {#if study.withheld}<span class="tag" data-tone="low">Blinded</span>{/if}
    <span class="grow"></span>
    <Segments
      label="Show"
      options={{ changes: 'What changed', worklist: 'Worklist' }}
      value={part}
      onpick={(picked) => (part = picked)}
    />
  </div>
  {#if problem}<Notice kind="error">{problem.message}</Notice>{/if}
  {#if part === 'worklist'}
    <Worklist />
  {:else if earlier?.length}
    <CutChanges others={earlier} />
  {:else if action.busy}
    <Busy>Importing the next data cut</Busy>
  {:else if earlier}
    <p class="soft">
      This is the study’s first data cut. When the next is imported, this page shows every record that is new, changed
      or gone.
    </p>
    <div class="row">
      {#if study.synthetic}
        <button
          class="button primary"
          onclick={() => action.run(async () => app.show(await backend.followUpDemo(), 'changes'))}
        >
          Open the demo’s next cut
        </button>
      {:else}
        <button class="button primary" onclick={() => (app.importing = [])}>Import the next cut…</button>
      {/if}
    </div>
  {/if}
</div>
