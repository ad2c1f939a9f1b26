<!-- How far a job has come, or why it ended without its result. -->
<script lang="ts">
  import type { Job } from '../lib/action.svelte';
  import Meter from './Meter.svelte';
  import Notice from './Notice.svelte';

  let { job, label }: { job: Job; label: string } = $props();
</script>

{#if job.busy && job.progress}
  {const percent = $derived(Math.round(job.progress.done * 100))}
  <div class="progress card row">
    <div class="grow" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <p class="soft small clip">{job.progress.doing}</p>
      <Meter {percent} />
    </div>
    <button class="button" type="button" onclick={() => job.cancel()}>Stop</button>
  </div>
{:else if job.problem?.code === 'cancelled'}
  <p class="soft" role="status">{job.problem.message}</p>
{:else if job.problem}
  <Notice kind={job.problem.code === 'needs_confirmation' ? 'warning' : 'error'}>{job.problem.message}</Notice>
{/if}

<style>
  .progress {
    gap: 16px;
    padding: 10px 16px 12px;
  }

  .progress p {
    margin-bottom: 4px;
  }
</style>
