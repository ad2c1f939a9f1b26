<script lang="ts">
  import type { ValueFilter } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import Search from '../kit/Search.svelte';
  import * as backend from '../lib/backend';
  import { matches } from '../lib/format';
  import { stepped } from '../lib/keys';
  import { loaded } from '../lib/loaded.svelte';
  import VariableDetail from './VariableDetail.svelte';

  type Props = { dataset: string; picked?: string; onfilter: (filter: ValueFilter) => void };
  let { dataset, picked = $bindable(), onfilter }: Props = $props();

  let search = $state('');
  let list = $state<HTMLElement>();

  const variables = loaded(() => backend.variables(dataset));
  const shown = $derived(variables.value?.filter(({ name, label }) => matches(`${name} ${label ?? ''}`, search)) ?? []);
  const variable = $derived(shown.find(({ name }) => name === picked) ?? shown[0]);

  function onkeydown(event: KeyboardEvent, index: number) {
    const next = stepped(event.key, index, shown.length);
    if (next === undefined) return;
    event.preventDefault();
    picked = shown[next]?.name;
    list?.querySelectorAll('button')[next]?.focus();
  }
</script>

{#if variables.problem}
  <Notice kind="error">{variables.problem.message}</Notice>
{:else if !variables.value}
  <Busy>Reading the variables</Busy>
{:else}
  <div class="variables card">
    <div class="list">
      <Search label="Find a variable" bind:value={search} />
      <ul aria-label="Variables" bind:this={list}>
        {#each shown as each, index (each.name)}
          <li>
            <button
              title={each.label}
              aria-current={each === variable}
              tabindex={each === variable ? 0 : -1}
              onclick={() => (picked = each.name)}
              onkeydown={(event) => onkeydown(event, index)}
            >
              <span class="mono clip">{each.name}</span>
              <span class="soft two-lines">{each.label}</span>
            </button>
          </li>
        {:else}
          <li class="none soft">No name or label holds those words.</li>
        {/each}
      </ul>
    </div>
    {#if variable}
      {#key variable}<VariableDetail {dataset} {variable} {onfilter} />{/key}
    {/if}
  </div>
{/if}

<style>
  .variables {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
    min-height: 0;
  }

  .list {
    display: flex;
    flex-direction: column;
    gap: 6px;
    padding: 8px 8px 0;
    border-right: 1px solid var(--line);
  }

  ul {
    padding-bottom: 8px;
    overflow-y: auto;
  }

  button {
    display: grid;
    grid-template-columns: 70px minmax(0, 1fr);
    align-items: baseline;
    gap: 8px;
    width: 100%;
    padding: 4px 8px;
    border-radius: 6px;
    outline-offset: -2px;
    font-size: 13px;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-current='true'] {
    background: var(--accent-wash);
  }

  .none {
    padding: 4px 8px;
  }
</style>
