<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { NamedCount, StudySummary } from '../api';
  import Questions from '../chat/Questions.svelte';
  import Menu from '../kit/Menu.svelte';
  import Meter from '../kit/Meter.svelte';
  import Notice from '../kit/Notice.svelte';
  import Prompt from '../kit/Prompt.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { count, moment } from '../lib/format';
  import DataCuts from '../records/DataCuts.svelte';
  import WithheldList from './WithheldList.svelte';

  let { study }: { study: StudySummary } = $props();

  let renaming = $state(false);
  const isArchived = $derived(app.listed.some(({ name, is_archived }) => name === study.name && is_archived));
  const items = $derived([
    { text: 'Rename…', run: () => (renaming = true) },
    { text: isArchived ? 'Put back on the list' : 'Archive', run: () => app.attempt(archive) },
  ]);

  async function archive() {
    await backend.archiveStudy(study.name, !isArchived);
    app.listed = await backend.studies();
  }

  const rename = async (to: string) => app.openStudy(await backend.renameStudy(study.name, to), study.data_cut);

  const figures = $derived([
    ['Subjects', count(study.subjects)],
    ['Arms', count(study.arms.length)],
    ['Datasets', count(study.datasets.length)],
    ['Variables documented', `${study.metadata_coverage}%`],
  ]);
</script>

{#snippet counts(title: string, groups: NamedCount[])}
  <section class="card">
    <h2>{title}</h2>
    <ul>
      {#each groups as { name, subjects } (name)}
        <li>
          <span>{name}</span>
          <Meter percent={Math.min(100, (100 * subjects) / study.subjects)} />
          <span class="number figures">{count(subjects)}</span>
        </li>
      {:else}
        <li class="soft">None were found.</li>
      {/each}
    </ul>
  </section>
{/snippet}

<div class="report page stack">
  <div class="row">
    <div class="grow">
      <h1 class="clip">{study.name}</h1>
      <p class="soft">
        Imported {moment(study.imported_at)} as data cut <span class="mono">{study.data_cut}</span>.
        {isArchived ? 'The study is archived.' : ''}
        {study.synthetic ? 'The data are synthetic, and describe no real person.' : ''}
      </p>
    </div>
    <Menu class="button" aria-label="Rename or archive this study" {items}><Ellipsis /></Menu>
    <button class="button" onclick={() => (app.importing = [])}>Open a study…</button>
    <button class="button primary" onclick={() => (app.view = 'ask')}>Ask a question</button>
  </div>

  <dl class="card">
    {#each figures as [name, value] (name)}
      <div>
        <dt class="caption">{name}</dt>
        <dd class="figures">{value}</dd>
      </div>
    {/each}
  </dl>

  <div class="pair">
    {@render counts('Populations', study.populations)}
    {@render counts('Arms', study.arms)}
  </div>

  {#if study.withheld}
    <section class="card">
      <h2>Blinded: this data cut does not hold</h2>
      <WithheldList withheld={study.withheld} />
    </section>
  {/if}

  {#if study.warnings.length > 0}
    <Notice kind="warning">
      <h2>Worth knowing about this data cut</h2>
      {#each study.warnings as warning, index (index)}<p class="warning">{warning}</p>{/each}
    </Notice>
  {/if}

  {#if study.findings.length > 0}
    <section class="card">
      <h2>How SAGE reads these data</h2>
      {#each study.findings as finding, index (index)}<p class="finding">{finding}</p>{/each}
    </section>
  {/if}

  <section class="card">
    <table>
      <thead>
        <tr>
          <th><h2>Datasets</h2></th>
          <th><span class="unseen">Label</span></th>
          <th class="number caption">Variables</th>
          <th class="number caption">Rows</th>
        </tr>
      </thead>
      <tbody>
        {#each study.datasets as { name, label, rows, columns } (name)}
          <tr>
            <td><button class="link" onclick={() => app.browse(name)}>{name}</button></td>
            <td>{label}</td>
            <td class="number figures">{count(columns)}</td>
            <td class="number figures">{count(rows)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </section>

  <DataCuts study={study.name} />

  <h2 class="caption">Try asking</h2>
  <Questions label="Starter questions" questions={study.starter_questions} onask={(ask) => app.askAfresh(ask)} />
</div>

{#if renaming}
  <Prompt
    title="Rename this study"
    about="Its data cuts, conversations and saved words go with it. Earlier answers keep the name that it had."
    label="Name"
    verb="Rename"
    text={study.name}
    onsubmit={rename}
    onclose={() => (renaming = false)}
  />
{/if}

<style>
  .report {
    position: relative;
    grid-auto-rows: max-content;
  }

  .card {
    padding: 13px 18px;
  }

  dl {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    margin-top: 6px;
  }

  dd {
    font-size: 22px;
    font-weight: 600;
    letter-spacing: -0.015em;
  }

  .warning {
    margin-top: 3px;
  }

  .finding {
    margin-top: 6px;
  }

  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }

  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 24% 44px;
    align-items: center;
    gap: 8px;
    margin-top: 6px;
  }

  table {
    width: 100%;
    border-spacing: 0;
  }

  th {
    padding: 0 0 6px;
    text-align: left;
  }

  td {
    height: 30px;
    padding: 0;
    border-top: 1px solid var(--line);
  }

  .number {
    text-align: right;
  }

  .link {
    min-width: 24px;
    height: 24px;
    font-weight: 550;
  }
</style>
