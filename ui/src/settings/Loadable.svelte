<!-- Something that the reviewer loads from their own files, and that SAGE keeps a copy of. -->
<script lang="ts" generics="Held">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import type { Snippet } from 'svelte';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import { Action } from '../lib/action.svelte';
  import { pickPath } from '../lib/backend';
  import { loaded } from '../lib/loaded.svelte';

  type Props = {
    name: string;
    isFolder?: boolean;
    placeholder: string;
    /** What stands in its place until it is loaded. */
    without: string;
    get: () => Promise<Held | null>;
    /** With no path, removes it. */
    set: (path: string | null) => Promise<unknown>;
    children: Snippet<[Held]>;
  };
  let { name, isFolder = false, placeholder, without, get, set, children }: Props = $props();

  const held = loaded(() => get());
  const action = new Action();
  let path = $state('');

  const choose = () => action.run(async () => (path = (await pickPath(`Choose ${name}`, isFolder)) ?? path));
  const change = (to: string | null) =>
    action.run(async () => {
      await set(to);
      path = '';
      held.reload();
    });

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void change(path.trim());
  }
</script>

{#if held.value || held.problem}
  <div class="release card row">
    <div class="grow" role="status">
      {#if held.value}{@render children(held.value)}{:else}{held.problem?.message}{/if}
    </div>
    <button class="button quiet" aria-label="Remove {name}" disabled={action.busy} onclick={() => change(null)}>
      <Trash2 />
    </button>
  </div>
{:else if !held.busy}
  <p class="soft">{without}</p>
{/if}
<form class="row" {onsubmit}>
  <input
    class="field grow"
    aria-label="{name} {isFolder ? 'folder' : 'file'}"
    {placeholder}
    spellcheck="false"
    bind:value={path}
  />
  <button class="button" type="button" disabled={action.busy} onclick={choose}><FolderOpen />Choose</button>
  <button class="button" disabled={!path.trim() || action.busy}>{held.value ? 'Replace' : 'Load'}</button>
</form>
{#if action.busy}<Busy>Working</Busy>{/if}
{#if action.problem}<Notice kind="error">{action.problem.message}</Notice>{/if}

<style>
  .release {
    padding: 8px 6px 8px 14px;
  }

  .release :global(strong) {
    font-weight: 600;
  }
</style>
