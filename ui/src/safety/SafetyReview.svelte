<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Download from '@lucide/svelte/icons/download';
  import type { StandardOutput, StudySummary } from '../api';
  import Busy from '../kit/Busy.svelte';
  import Notice from '../kit/Notice.svelte';
  import Progress from '../kit/Progress.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import { loaded } from '../lib/loaded.svelte';
  import { pack } from '../lib/pack.svelte';
  import { groupBy } from '../lib/groups';

  let { study, chat }: { study: StudySummary; chat: Chat } = $props();

  const outputs = loaded(async () => study && backend.standardOutputs());
  const supported = $derived(outputs.value?.filter(({ lacking }) => !lacking).length ?? 0);

  let typed = $state('');
  let event = $state('');

  function run({ id, title }: StandardOutput) {
    app.view = 'ask';
    void chat.send({ output: id }, title);
  }

  function workUp(submit: SubmitEvent) {
    submit.preventDefault();
    app.view = 'ask';
    void chat.send({ ask: `Work up ${event.trim()}` });
  }

  function onsubmit(submit: SubmitEvent) {
    submit.preventDefault();
    app.showProfile(typed.trim());
  }
</script>

<div class="safety page stack">
  <div class="row">
    <div class="grow">
      <h1>Safety review</h1>
      <p class="soft">
        {#if outputs.value}This study supports {supported} of the {outputs.value.length} standard outputs.{/if}
      </p>
    </div>
    <button
      class="button"
      disabled={pack.busy}
      title="Deaths, serious events, withdrawals for an event, and Hy’s law cases"
      onclick={() => pack.narratives('needed')}
    >
      <Download />Write the narratives
    </button>
    <button class="button primary" disabled={pack.busy || supported === 0} onclick={pack.export}>
      <Download />Export the review pack
    </button>
  </div>

  <Progress job={pack} label="Review pack" />

  {#if outputs.problem}
    <Notice kind="error">{outputs.problem.message}</Notice>
  {:else if outputs.value}
    <div class="sections">
      {#each groupBy(outputs.value, ({ section }) => section) as [section, own] (section)}
        <section class="card">
          <h2>{section}</h2>
          <ul>
            {#each own as output (output.id)}
              <li>
                {#if output.lacking}
                  <p class="lacking soft">{output.title}<span class="small">{output.lacking}</span></p>
                {:else}
                  <button class="output row" disabled={Boolean(chat.running)} onclick={() => run(output)}>
                    <span class="grow">{output.title}</span><ChevronRight />
                  </button>
                {/if}
              </li>
            {/each}
          </ul>
        </section>
      {/each}
      <section class="card">
        <h2>An event of interest</h2>
        <form class="row" onsubmit={workUp}>
          <input
            class="field grow"
            aria-label="Event of interest"
            placeholder="A term, class, query or saved group"
            bind:value={event}
          />
          <button class="button" disabled={!event.trim()}>Work up</button>
        </form>
      </section>
      <section class="card">
        <h2>Patient profile</h2>
        <form class="row" {onsubmit}>
          <input class="field grow" aria-label="Subject id" placeholder="Subject id" bind:value={typed} />
          <button class="button" disabled={!typed.trim()}>Open</button>
        </form>
      </section>
    </div>
  {:else}
    <Busy>Finding what this study supports</Busy>
  {/if}
</div>

<style>
  .safety {
    position: relative;
    grid-auto-rows: max-content;
  }

  .sections {
    columns: 2;
    column-gap: 12px;
  }

  section {
    display: inline-block;
    width: 100%;
    margin-bottom: 12px;
    padding: 11px 8px 7px;
    vertical-align: top;
  }

  h2 {
    padding: 0 10px 4px;
  }

  .output,
  .lacking,
  form {
    width: 100%;
    padding: 5px 6px 5px 10px;
    border-radius: 7px;
    line-height: 1.35;
  }

  .output {
    color: var(--accent);
    font-weight: 500;
  }

  .output:hover:enabled {
    background: var(--hover);
  }

  .lacking span {
    display: block;
    font-style: italic;
  }
</style>
