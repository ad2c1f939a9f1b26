<script lang="ts">
  import Files from '@lucide/svelte/icons/files';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { onDestroy } from 'svelte';
  import type { ImportProgress, Problem } from '../api';
  import Dialog from '../kit/Dialog.svelte';
  import Meter from '../kit/Meter.svelte';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { counted } from '../lib/format';
  import { studyNameFor, unquoted } from '../lib/paths';

  let { paths: given, onclose }: { paths: string[]; onclose: () => void } = $props();

  let paths = $derived(given);
  let typedName = $state<string>();
  let cancel = $state<() => void>();
  let progress = $state.raw<ImportProgress>({ doing: '', done: 0 });
  let problem = $state.raw<Problem>();

  const name = $derived(typedName ?? studyNameFor(paths[0] ?? ''));
  const ready = $derived(Boolean(paths[0]?.trim() && name.trim()));
  const known = $derived(app.studies.some((study) => study.toLowerCase() === name.trim().toLowerCase()));

  async function pick(folder: boolean) {
    const picked = await backend.pickPaths(folder);
    if (picked.length > 0) paths = picked;
  }

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    problem = undefined;
    progress = { doing: 'Starting', done: 0 };
    const task = backend.importStudy(name.trim(), paths.map(unquoted), (next) => (progress = next));
    cancel = task.cancel;
    try {
      await app.show(await task.result, 'study');
      onclose();
    } catch (error) {
      problem = backend.asProblem(error);
    } finally {
      cancel = undefined;
    }
  }

  onDestroy(() => cancel?.());
</script>

<Dialog title="Open a study" {onclose}>
  <form class="stack" {onsubmit}>
    <fieldset class="stack" disabled={Boolean(cancel)}>
      <div class="zone">
        <div class="row">
          <button class="button" type="button" onclick={() => pick(true)}><FolderOpen />Choose a folder…</button>
          <button class="button" type="button" onclick={() => pick(false)}><Files />Choose files…</button>
        </div>
        <p class="soft small">
          Or drop them on this window. SAGE reads ADaM and SDTM as SAS files, Dataset-JSON, Parquet, CSV or Excel,
          zipped or not, with define.xml. Your files are never changed.
        </p>
      </div>
      {#if paths.length > 1}
        <p class="row">
          <span class="grow clip" title={paths.join('\n')}>{counted(paths.length, 'item')}: {paths[0]}, …</span>
          <button class="button quiet" type="button" onclick={() => (paths = [])}>Clear</button>
        </p>
      {:else}
        <label>
          <span class="caption">Folder or file</span>
          <input
            class="field"
            placeholder="Type or paste a path"
            spellcheck="false"
            bind:value={() => paths[0] ?? '', (path) => (paths = [path])}
          />
        </label>
      {/if}
      <label>
        <span class="caption">Study name</span>
        <input class="field" spellcheck="false" bind:value={() => name, (typed) => (typedName = typed)} />
      </label>
      {#if known}<p class="soft small">
          This adds a new data cut to that study. Earlier cuts and answers are kept.
        </p>{/if}
    </fieldset>
    {#if problem?.code === 'cancelled'}
      <p class="soft" role="status">The import was stopped, and nothing was changed.</p>
    {:else if problem}
      <Notice kind="error">{problem.message}</Notice>
    {/if}
    <div class="foot row">
      {#if cancel}
        {const percent = $derived(Math.round(progress.done * 100))}
        <div class="grow" role="progressbar" aria-label="Import" aria-valuenow={percent}>
          <p class="soft small clip">{progress.doing}</p>
          <Meter {percent} />
        </div>
        <button class="button" type="button" onclick={cancel}>Stop</button>
      {:else}
        <button class="button" type="button" onclick={onclose}>Cancel</button>
        <button class="button primary" disabled={!ready}>Import</button>
      {/if}
    </div>
  </form>
</Dialog>

<style>
  fieldset {
    min-width: 0;
    padding: 0;
    border: 0;
  }

  .zone {
    display: grid;
    justify-items: center;
    gap: 10px;
    padding: 20px 28px 16px;
    border: 1px dashed var(--line-strong);
    border-radius: 10px;
    background: var(--well);
    text-align: center;
  }

  label {
    display: grid;
    gap: 3px;
  }

  .foot {
    justify-content: end;
    margin-top: 4px;
  }

  [role='progressbar'] {
    margin-right: 10px;
  }
</style>
