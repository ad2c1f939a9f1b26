<script lang="ts">
  import Files from '@lucide/svelte/icons/files';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { onDestroy } from 'svelte';
  import type { Blinding, Withheld } from '../api';
  import Dialog from '../kit/Dialog.svelte';
  import Progress from '../kit/Progress.svelte';
  import { Job } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { counted } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';
  import { studyNameFor, unquoted } from '../lib/paths';
  import WithheldList from './WithheldList.svelte';

  let { paths: given, onclose }: { paths: string[]; onclose: () => void } = $props();

  const ENCODINGS = {
    '': 'UTF-8, else Western European',
    shift_jis: 'Japanese (Shift JIS)',
    'euc-jp': 'Japanese (EUC-JP)',
    gb18030: 'Chinese, simplified (GBK)',
    big5: 'Chinese, traditional (Big5)',
    'euc-kr': 'Korean (EUC-KR)',
    'windows-1250': 'Central European (Windows-1250)',
    'windows-1251': 'Cyrillic (Windows-1251)',
    'windows-1252': 'Western European (Windows-1252)',
    'windows-1253': 'Greek (Windows-1253)',
    'windows-1254': 'Turkish (Windows-1254)',
    'windows-1255': 'Hebrew (Windows-1255)',
  };

  let paths = $derived(given);
  let typedName = $state<string>();
  let encoding = $state('');
  const job = new Job();

  const name = $derived(typedName ?? studyNameFor(paths[0] ?? ''));
  const ready = $derived(Boolean(paths[0]?.trim() && name.trim()));
  const known = $derived(app.listed.find((study) => study.name.toLowerCase() === name.trim().toLowerCase())?.name);
  const cuts = loaded(async () => (known ? backend.dataCuts(known) : []));
  const wasBlinded = $derived(Boolean((cuts.value?.find((cut) => !cut.is_withdrawn) ?? cuts.value?.[0])?.withheld));
  /** What the reviewer ticked, which a change of name must not undo. */
  let ticked = $state<boolean>();
  const isBlinded = $derived(ticked ?? wasBlinded);
  let added = $state('');
  /** The list that the reviewer has been shown for just this import. */
  let withheld = $state.raw<Withheld[]>();
  const blinding: Blinding = $derived(
    isBlinded
      ? { blinded: added.split(/[\s,;]+/).filter(Boolean) }
      : ticked === false && wasBlinded
        ? 'unblinded'
        : 'as_before',
  );
  const isAsked = $derived(job.problem?.code === 'needs_confirmation');

  // What was asked about one import does not hold for another.
  $effect(() => {
    void [paths, name, blinding];
    [job.problem, withheld] = [undefined, undefined];
  });

  async function pick(folder: boolean) {
    const picked = await backend.pickPaths(folder);
    if (picked.length > 0) paths = picked;
  }

  const start = (is_confirmed: boolean) =>
    job.run(async () => {
      const files = {
        study: name.trim(),
        paths: paths.map(unquoted),
        encoding: encoding || null,
        is_confirmed,
        blinding,
      };
      if (isBlinded && !withheld) {
        withheld = await job.follow((onProgress) => backend.previewBlinding(files, onProgress));
        return;
      }
      await app.show(await job.follow((onProgress) => backend.importStudy(files, onProgress)), 'study');
      onclose();
    });

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void start(false);
  }

  onDestroy(() => job.busy && job.cancel());
</script>

<Dialog title="Open a study" {onclose}>
  <form class="stack" {onsubmit}>
    <fieldset class="stack" disabled={job.busy}>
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
      <label>
        <span class="caption">Text of the CSV and SAS files</span>
        <select class="field" bind:value={encoding}>
          {#each Object.entries(ENCODINGS) as [value, text] (value)}<option {value}>{text}</option>{/each}
        </select>
      </label>
      <label class="tick">
        <input type="checkbox" bind:checked={() => isBlinded, (own) => (ticked = own)} />Blinded: keep out whatever
        would give an arm away
      </label>
      {#if isBlinded}
        {#if withheld}<div class="withheld"><WithheldList {withheld} /></div>{/if}
        <label>
          <span class="caption">Also withhold these columns, parameters or datasets</span>
          <input class="field" placeholder="ADSL.KITNO, ADLB:CONC, PC" spellcheck="false" bind:value={added} />
        </label>
      {/if}
      {#if known}<p class="soft small">
          This adds a new data cut to that study. Earlier cuts and answers are kept.
        </p>{/if}
    </fieldset>
    <Progress {job} label="Import" />
    {#if !job.busy}
      <div class="foot row">
        <button class="button" type="button" onclick={onclose}>Cancel</button>
        {#if isAsked}<button class="button" type="button" onclick={() => start(true)}>
            {blinding === 'unblinded' ? `Unblind ${name}` : `Add them to ${name} anyway`}
          </button>{/if}
        <button class="button primary" disabled={!ready || isAsked}>
          {isBlinded && !withheld ? 'Show what is withheld' : 'Import'}
        </button>
      </div>
    {/if}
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

  .tick {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .withheld {
    max-height: 170px;
    padding: 8px 10px;
    border-radius: 8px;
    background: var(--well);
    overflow-y: auto;
  }

  .foot {
    justify-content: end;
    margin-top: 4px;
  }
</style>
