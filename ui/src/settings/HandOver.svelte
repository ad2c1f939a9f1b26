<script lang="ts">
  import type { TakenOver } from '../api';
  import Progress from '../kit/Progress.svelte';
  import Prompt from '../kit/Prompt.svelte';
  import { Job } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';

  let { study }: { study: string } = $props();

  const job = new Job();
  let withCuts = $state(false);
  let file = $state<string | null>(null);
  let taken = $state.raw<TakenOver>();

  async function takeOver(file: string, into: string) {
    taken = await job.follow((onProgress) => backend.takeOver(file, into, onProgress));
    app.conversationsRevision += 1;
  }
</script>

<div class="row">
  <button
    class="button"
    disabled={job.busy}
    onclick={() => job.run(async () => (app.saved = await backend.handOver(withCuts)))}
  >
    Hand over…
  </button>
  <label class="row"><input type="checkbox" bind:checked={withCuts} />With the data cuts</label>
  <span class="grow"></span>
  <button
    class="button"
    disabled={job.busy}
    onclick={() => job.run(async () => (file = await backend.pickPath('Take in a hand-over file')))}
  >
    Take in a colleague’s file…
  </button>
</div>
<Progress {job} label="Hand-over" />
{#if taken}
  {const name = $derived(taken.study)}
  <div role="status">
    <p>
      Took in the work of {taken.from}.
      <button class="link" onclick={() => app.openStudy(name, undefined, 'changes')}>Open {name}</button>
    </p>
    {#each taken.said as line, place (place)}<p class="soft">{line}</p>{/each}
  </div>
{/if}

{#if file}
  {const chosen = $derived(file)}
  <Prompt
    title="Take in a colleague’s work"
    about="It is added to this study, and nothing of yours is replaced. Give a new name to keep it apart."
    label="Study"
    verb="Take in"
    text={study}
    onsubmit={(into) => takeOver(chosen, into)}
    onclose={() => (file = null)}
  />
{/if}
