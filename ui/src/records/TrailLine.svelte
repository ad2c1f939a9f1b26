<script lang="ts">
  import type { JsonValue, TrailEntry } from '../api';
  import { TRAIL_KINDS } from '../lib/names';
  import StoredAnswer from './StoredAnswer.svelte';

  let { entry }: { entry: TrailEntry } = $props();

  let open = $state(false);
  let showsAnswer = $state(false);

  /** The details' words, without the ids and hashes that the open entry gives. */
  function words(value: JsonValue | undefined, name = ''): string[] {
    if (value == null || /^(type|bytes|.*sha256|confidence_score|.*_id|rerun_of|imported_at)$/.test(name)) return [];
    if (Array.isArray(value)) return value.flatMap((item) => words(item));
    if (typeof value === 'object') return Object.entries(value).flatMap(([name, item]) => words(item, name));
    if (name === 'error') return [`Not answered: ${String(value).replaceAll('_', ' ')}`];
    if (typeof value === 'string') return [value.replaceAll('**', '')];
    return value === false ? [] : [`${name.replaceAll('_', ' ')} ${value === true ? '' : value}`];
  }

  const facts = $derived(
    Object.entries({
      Study: entry.study,
      'Data cut': entry.data_cut,
      Conversation: entry.conversation_id,
      Response: entry.response_id,
      'App version': entry.app_version,
      Details: JSON.stringify(entry.details, null, 2),
      'Previous hash': entry.previous_hash,
      Hash: entry.hash,
    }).filter(([, text]) => text),
  );
</script>

<button class="line" aria-expanded={open} onclick={() => (open = !open)}>
  <span class="number soft figures">{entry.number}</span>
  <span class="soft figures">{entry.recorded_at.slice(0, 19).replace('T', ' ')} UTC</span>
  <span class="soft clip">{entry.os_user}</span>
  <span class="tag">{TRAIL_KINDS[entry.kind]}</span>
  <span class="clip">
    {[...(entry.about && !entry.turn_hash ? [`“${entry.about.query}”`] : []), ...words(entry.details)].join(' · ')}
  </span>
</button>
{#if open}
  <dl {@attach (element) => element.scrollIntoView({ block: 'nearest' })}>
    {#if entry.about}
      <dt class="caption">About</dt>
      <dd><button class="link" onclick={() => (showsAnswer = true)}>Open “{entry.about.query}”</button></dd>
    {/if}
    {#each facts as [name, text] (name)}
      <dt class="caption">{name}</dt>
      <dd class="mono">{text}</dd>
    {/each}
  </dl>
{/if}
{#if showsAnswer && entry.about && entry.response_id}
  <StoredAnswer link={entry.about} responseId={entry.response_id} onclose={() => (showsAnswer = false)} />
{/if}

<style>
  .line {
    display: grid;
    grid-template-columns: 38px 172px 56px 82px minmax(0, 1fr);
    align-items: center;
    gap: 10px;
    width: 100%;
    padding: 6px 14px 6px 6px;
    font-size: 12.5px;
  }

  .line:hover {
    background: var(--hover);
  }

  .number {
    text-align: right;
  }

  .tag {
    justify-self: start;
    color: var(--ink);
  }

  dl {
    display: grid;
    grid-template-columns: 100px minmax(0, 1fr);
    gap: 2px 10px;
    padding: 4px 14px 12px 54px;
  }

  dd {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
