<script lang="ts">
  import type { StudySummary } from '../api';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { counted, moment } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';

  let { study }: { study: StudySummary } = $props();

  const cuts = loaded(() => backend.dataCuts(study.name));
  const open = (cut: string) => app.openStudy(study.name, cut);
</script>

<section class="cuts card">
  <h2>Data cuts</h2>
  <p class="soft small">Opening this study’s files again under the same name adds a cut. Earlier cuts never change.</p>
  {#if cuts.problem}<Notice kind="error">{cuts.problem.message}</Notice>{/if}
  {#each cuts.value ?? [] as { id, imported_at, sources }, index (id)}
    <div class="cut">
      <details class="grow">
        <summary>
          {moment(imported_at)}, {counted(sources.length, 'file')}
          <span class="mono soft">{id}</span>
          {#if index === 0}<span class="tag">Newest</span>{/if}
        </summary>
        {#each sources as source (source)}
          <p class="source small">{source.file} <span class="mono soft" title="SHA-256">{source.sha256}</span></p>
        {/each}
      </details>
      {#if id === study.data_cut}
        <span class="tag" data-tone="high">In view</span>
      {:else}
        <button class="link" onclick={() => open(id)}>Open this cut</button>
      {/if}
    </div>
  {/each}
</section>

<style>
  section {
    padding: 13px 18px 6px;
  }

  h2 + p {
    margin-bottom: 8px;
  }

  .cut {
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding: 7px 0;
    border-top: 1px solid var(--line);
  }

  summary {
    cursor: pointer;
  }

  .source {
    margin: 3px 0 0 14px;
    overflow-wrap: anywhere;
  }
</style>
