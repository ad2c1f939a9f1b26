<script lang="ts">
  import type { Problem, SavedPhrase } from '../api';
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import * as backend from '../lib/backend';
  import { counted, matches } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';

  type Props = { from: SavedPhrase; onsaved: () => void; onclose: () => void };
  let { from, onsaved, onclose }: Props = $props();

  const MOST_LISTED = 300;

  const isGroup = $derived('terms' in from.meaning);
  let phrase = $derived(from.phrase);
  let words = $derived('words' in from.meaning ? from.meaning.words : '');
  let picked = $derived('terms' in from.meaning ? from.meaning.terms : []);
  let search = $state('');
  // What was said of one name does not hold for the next.
  let problem = $derived<Problem | undefined>(void phrase);
  const isAsked = $derived(problem?.code === 'needs_confirmation');

  const terms = loaded(async () => (isGroup ? backend.terms() : []));
  // A saved term that this data cut lacks is still listed, so that it can be unticked.
  const all = $derived([...new Set([...('terms' in from.meaning ? from.meaning.terms : []), ...(terms.value ?? [])])]);
  const found = $derived(all.filter((term) => matches(term, search)));

  const toggle = (term: string) =>
    (picked = picked.includes(term) ? picked.filter((other) => other !== term) : [...picked, term]);

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    try {
      const meaning = isGroup ? { terms: picked } : { words: words.trim() };
      await backend.savePhrase({ phrase: phrase.trim(), meaning }, from.phrase !== '' || isAsked);
      onsaved();
      onclose();
    } catch (error) {
      problem = backend.asProblem(error);
    }
  }
</script>

<Dialog title={isGroup ? 'Term group' : 'Synonym'} {onclose}>
  <form class="stack" {onsubmit}>
    <label class="entry">
      <span class="caption">When I say</span>
      <input
        class="field"
        placeholder={isGroup ? 'A name for the group, such as “skin reactions”' : 'A word or abbreviation of your own'}
        readonly={from.phrase !== ''}
        bind:value={phrase}
      />
    </label>
    {#if isGroup}
      <div class="row">
        <div class="grow"><Search label="Find a term of this study" bind:value={search} /></div>
        {#if search.trim() && found.length > 1}
          <button class="button" type="button" onclick={() => (picked = [...new Set([...picked, ...found])])}>
            Tick all {found.length}
          </button>
        {/if}
      </div>
      <div class="terms" role="group" aria-label="Terms">
        {#each found.slice(0, MOST_LISTED) as term (term)}
          <label class="row">
            <input type="checkbox" checked={picked.includes(term)} onchange={() => toggle(term)} />{term}
          </label>
        {:else}
          <p class="soft">{terms.problem?.message ?? 'No coded term holds those words.'}</p>
        {/each}
        {#if found.length > MOST_LISTED}<p class="soft">Search to see the other terms.</p>{/if}
      </div>
    {:else}
      <label class="entry">
        <span class="caption">Read it as</span>
        <input class="field" placeholder="Words that you would use in a question" bind:value={words} />
      </label>
    {/if}
    {#if problem}<Notice kind={isAsked ? 'warning' : 'error'}>{problem.message}</Notice>{/if}
    <div class="row">
      <span class="grow soft small clip" title={picked.join('\n')}>
        {picked.length > 0 ? `${counted(picked.length, 'term')}: ${picked.join(', ')}` : ''}
      </span>
      <button class="button" type="button" onclick={onclose}>Cancel</button>
      <button class="button primary" disabled={!phrase.trim() || (isGroup ? picked.length === 0 : !words.trim())}>
        {isAsked ? 'Replace it' : 'Save'}
      </button>
    </div>
  </form>
</Dialog>

<style>
  .entry {
    display: grid;
    gap: 3px;
  }

  .terms {
    height: 240px;
    margin-top: -6px;
    padding: 4px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
    font-size: 13px;
  }

  .terms > * {
    padding: 3px 6px;
    border-radius: 5px;
  }

  .terms label:hover {
    background: var(--well);
  }
</style>
