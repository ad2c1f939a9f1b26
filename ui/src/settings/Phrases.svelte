<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Plus from '@lucide/svelte/icons/plus';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import type { SavedPhrase } from '../api';
  import Notice from '../kit/Notice.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { loaded } from '../lib/loaded.svelte';
  import { describeMeaning } from '../lib/names';
  import PhraseDialog from './PhraseDialog.svelte';

  let editing = $state.raw<SavedPhrase>();
  const phrases = loaded(() => backend.phrases());

  let forgotten = $state.raw<SavedPhrase[]>([]);

  const remove = (saved: SavedPhrase) =>
    app.attempt(async () => {
      await backend.removePhrase(saved.phrase);
      forgotten = [...forgotten, saved];
      phrases.reload();
    });
  const undo = (saved: SavedPhrase) =>
    app.attempt(async () => {
      await backend.savePhrase(saved, true);
      forgotten = forgotten.filter((other) => other !== saved);
      phrases.reload();
    });
</script>

{#if phrases.problem}
  <Notice kind="error">{phrases.problem.message}</Notice>
{:else if phrases.value?.length}
  <ul class="card">
    {#each phrases.value as saved (saved.phrase)}
      {const { phrase, meaning } = $derived(saved)}
      {const { kind, text } = $derived(describeMeaning(meaning))}
      <li class="row">
        <span class="grow"><strong>{phrase}</strong> <span class="soft">means</span> {text}</span>
        <span class="tag">{kind}</span>
        {#if 'words' in meaning || 'terms' in meaning}
          <button class="button quiet" aria-label="Edit “{phrase}”" onclick={() => (editing = saved)}>
            <Pencil />
          </button>
        {/if}
        <button class="button quiet" aria-label="Forget “{phrase}”" onclick={() => remove(saved)}><Trash2 /></button>
      </li>
    {/each}
  </ul>
{:else}
  <p class="soft">Nothing is saved yet. Add a word here, or click “Remember that” after you correct an answer.</p>
{/if}
{#each forgotten.filter((own) => phrases.value?.every(({ phrase }) => phrase !== own.phrase)) as saved (saved)}
  <p class="soft" role="status">
    “{saved.phrase}” is forgotten. <button class="link" onclick={() => undo(saved)}>Undo</button>
  </p>
{/each}
<div class="row">
  <button class="button" onclick={() => (editing = { phrase: '', meaning: { words: '' } })}>
    <Plus />Add a synonym
  </button>
  <button class="button" onclick={() => (editing = { phrase: '', meaning: { terms: [] } })}>
    <Plus />Add a term group
  </button>
</div>

{#if editing}<PhraseDialog from={editing} onsaved={phrases.reload} onclose={() => (editing = undefined)} />{/if}

<style>
  li {
    gap: 2px;
    padding: 6px 6px 6px 14px;
    overflow-wrap: anywhere;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  strong {
    font-weight: 600;
  }

  .tag {
    margin: 0 6px;
  }
</style>
