<script lang="ts">
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore';
  import HardDriveDownload from '@lucide/svelte/icons/hard-drive-download';
  import type { Backup } from '../api';
  import Dialog from '../kit/Dialog.svelte';
  import Progress from '../kit/Progress.svelte';
  import { Job } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import Verdict from '../records/Verdict.svelte';

  const job = new Job();
  let written = $state.raw<Backup | null>(null);
  let chosen = $state<string | null>(null);

  const shown = $derived(written ?? app.restored);
</script>

<div class="row">
  {#if app.study}
    <button
      class="button"
      disabled={job.busy}
      onclick={() => job.run(async () => (written = await job.follow(backend.backup)))}
    >
      <HardDriveDownload />Back up…
    </button>
  {/if}
  <button
    class="button"
    disabled={job.busy}
    onclick={() => job.run(async () => (chosen = await backend.pickPath('Restore a backup')))}
  >
    <ArchiveRestore />Restore a backup…
  </button>
</div>
<Progress {job} label="Backup" />
{#if shown && !job.busy}
  <p class="path" role="status">
    {written ? 'Backed up to' : 'Restored'}
    {shown.file}.
    {#if shown.set_aside}What was here before is kept in {shown.set_aside}.{/if}
  </p>
  <Verdict verdict={shown.verdict} />
{/if}

{#if chosen}
  {const file = $derived(chosen)}
  <Dialog title="Restore this backup?" onclose={() => (chosen = null)}>
    <p class="path">
      {file} is checked, and then takes the place of every study, conversation and setting here. What is here now is set aside
      in a folder, and not deleted.
    </p>
    <div class="row">
      <span class="grow"></span>
      <button class="button" onclick={() => (chosen = null)}>Cancel</button>
      <button class="button primary" onclick={() => app.restore(file)}>Restore</button>
    </div>
  </Dialog>
{/if}

<style>
  .path {
    overflow-wrap: anywhere;
  }
</style>
