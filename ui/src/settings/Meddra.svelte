<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import { Action } from '../lib/action.svelte';
  import * as backend from '../lib/backend';
  import { counted, moment } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';

  const release = loaded(backend.meddra);
  const action = new Action();
  let folder = $state('');

  const choose = () => action.run(async () => (folder = (await backend.pickMeddra()) ?? folder));
  const remove = () => action.run(() => backend.removeMeddra().then(release.reload));

  function load(event: SubmitEvent) {
    event.preventDefault();
    void action.run(async () => {
      await backend.loadMeddra(folder.trim());
      folder = '';
      release.reload();
    });
  }
</script>

{#if release.value || release.problem}
  <div class="release card row">
    <div class="grow" role="status">
      {#if release.value}
        {const { version, loaded_at, preferred_terms, lower_level_terms, queries } = $derived(release.value)}
        <p>
          <strong>MedDRA {version ?? '(version not stated)'}</strong>
          <span class="soft">loaded {moment(loaded_at)}</span>
        </p>
        <p class="soft small">
          {counted(preferred_terms, 'preferred term')} · {counted(lower_level_terms, 'lowest-level term')} · {counted(
            queries,
            'SMQ',
          )}
        </p>
      {:else}
        {release.problem?.message}
      {/if}
    </div>
    <button class="button quiet" aria-label="Remove MedDRA" disabled={action.busy} onclick={remove}><Trash2 /></button>
  </div>
{:else if !release.busy}
  <p class="soft">No release is loaded. SAGE uses the terms and hierarchy columns of the study itself.</p>
{/if}
<form class="row" onsubmit={load}>
  <input
    class="field grow"
    aria-label="MedDRA folder"
    placeholder="The folder that holds MedAscii"
    spellcheck="false"
    bind:value={folder}
  />
  <button class="button" type="button" disabled={action.busy} onclick={choose}><FolderOpen />Choose</button>
  <button class="button" disabled={!folder.trim() || action.busy}>{release.value ? 'Replace' : 'Load'}</button>
</form>
{#if action.busy}<Busy>Working</Busy>{/if}
{#if action.problem}<Notice kind="error">{action.problem.message}</Notice>{/if}

<style>
  .release {
    padding: 8px 6px 8px 14px;
  }

  strong {
    font-weight: 600;
  }
</style>
