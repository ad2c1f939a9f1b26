<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import type { StudySummary } from '../api';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import { Action } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { loaded } from '../lib/loaded.svelte';

  let { dataset, column }: { dataset: string; column: string } = $props();

  const notes = loaded(backend.columnNotes);
  const roles = loaded(() => backend.columnRoles(dataset, column));
  const action = new Action();
  let draft = $state<{ label: string; role: string }>();

  const note = $derived(notes.value?.find((each) => each.dataset === dataset && each.column === column));
  const role = $derived(roles.value?.find(({ key }) => key === note?.role));
  const problem = $derived(action.problem ?? notes.problem ?? roles.problem);

  function edit() {
    action.problem = undefined;
    draft = { label: note?.label ?? '', role: role?.key ?? '' };
  }

  const change = (request: Promise<StudySummary>) =>
    action.run(async () => {
      const study = await request;
      draft = undefined;
      notes.reload();
      app.study = study;
    });

  function save(event: SubmitEvent) {
    event.preventDefault();
    void change(backend.saveColumnNote({ dataset, column, label: draft?.label || null, role: draft?.role || null }));
  }
</script>

<div class="note row">
  {#if (notes.value && roles.value) || problem}
    <button class="button" onclick={edit}><Pencil />{note ? 'Edit your description' : 'Describe'}</button>
  {/if}
  {#if role}<span class="tag">Role: {role.title}</span>{/if}
</div>

{#if draft}
  <Dialog title="Describe {dataset}.{column}" onclose={() => (draft = undefined)}>
    <form class="stack" onsubmit={save}>
      <label>
        <span class="caption">Label</span>
        <input class="field" placeholder="What it holds, as you would ask for it" bind:value={draft.label} />
      </label>
      <label>
        <span class="caption">Role</span>
        <select class="field" bind:value={draft.role}>
          <option value="">As its name says</option>
          {#each roles.value ?? [] as { key, title } (key)}<option value={key}>{title}</option>{/each}
        </select>
      </label>
      <p class="soft small">
        Only roles that fit this variable are offered. Your description applies to every data cut of the study, and
        answers that use it say so.
      </p>
      {#if problem}<Notice kind="error">{problem.message}</Notice>{/if}
      <div class="row">
        {#if note}
          <button
            class="button"
            type="button"
            disabled={action.busy}
            onclick={() => change(backend.removeColumnNote(dataset, column))}
          >
            Remove
          </button>
        {/if}
        <span class="grow"></span>
        <button class="button" type="button" onclick={() => (draft = undefined)}>Cancel</button>
        <button class="button primary" disabled={action.busy || !(draft.label.trim() || draft.role)}>Save</button>
      </div>
    </form>
  </Dialog>
{/if}

<style>
  .note {
    min-height: 30px;
  }

  label {
    display: grid;
    gap: 3px;
  }
</style>
