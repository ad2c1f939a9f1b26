<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import type { StudySummary } from '../api';
  import { app } from '../lib/app.svelte';
  import { counted } from '../lib/format';
  import Questions from './Questions.svelte';

  let { study, onask }: { study: StudySummary; onask: (question: string) => void } = $props();

  const firstVisit = $derived(study.synthetic && app.studies.every((name) => name === study.name));
  const size = $derived(`${counted(study.subjects, 'subject')} in ${counted(study.datasets.length, 'dataset')}`);
</script>

<div class="welcome stack">
  <div>
    <h1>{firstVisit ? 'Ask your trial a question' : `Ask about ${study.name}`}</h1>
    <p class="soft">
      {firstVisit ? '' : `${size}.`}
      Each answer shows how it was understood, how it was checked, and the subjects behind every count.
    </p>
  </div>
  {#if firstVisit}
    <div class="ways">
      <button class="card" onclick={() => (app.view = 'study')}>
        <span class="row"><FlaskConical />Explore the demo study</span>
        <span class="soft">It is open now: {size}, all synthetic. See what it holds, or try a question below.</span>
      </button>
      <button class="card" onclick={() => (app.importing = [])}>
        <span class="row"><FolderOpen />Open your study</span>
        <span class="soft">
          Choose a folder of ADaM or SDTM data, or drop it here. Subject rows stay on this computer.
        </span>
      </button>
    </div>
  {/if}
  <div class="starters stack">
    <h2 class="caption">Try asking</h2>
    <Questions label="Starter questions" questions={study.starter_questions} {onask} />
  </div>
</div>

<style>
  .welcome {
    gap: 26px;
    max-width: 700px;
    margin: 12vh auto 0;
  }

  h1 {
    margin-bottom: 4px;
    font-size: 26px;
    overflow-wrap: anywhere;
  }

  .ways {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }

  .card {
    display: grid;
    align-content: start;
    gap: 5px;
    padding: 15px 17px;
  }

  .card:hover {
    border-color: var(--accent);
  }

  .row {
    color: var(--accent);
    font-size: 14.5px;
    font-weight: 600;
  }

  .starters {
    gap: 8px;
  }
</style>
