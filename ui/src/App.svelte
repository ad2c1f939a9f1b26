<script lang="ts">
  import FolderDown from '@lucide/svelte/icons/folder-down';
  import { onMount } from 'svelte';
  import icon from '../../icons/icon.svg';
  import DataBrowser from './browser/DataBrowser.svelte';
  import ChatView from './chat/ChatView.svelte';
  import Busy from './kit/Busy.svelte';
  import Dialog from './kit/Dialog.svelte';
  import Notice from './kit/Notice.svelte';
  import Outcome from './kit/Outcome.svelte';
  import { app } from './lib/app.svelte';
  import { watchDrops } from './lib/backend';
  import { isCovered, withModifier } from './lib/keys';
  import MonitorView from './monitor/MonitorView.svelte';
  import DataCuts from './records/DataCuts.svelte';
  import TrailView from './records/TrailView.svelte';
  import Profile from './safety/Profile.svelte';
  import SafetyReview from './safety/SafetyReview.svelte';
  import Backups from './settings/Backups.svelte';
  import SettingsView from './settings/SettingsView.svelte';
  import SharingDialog from './settings/SharingDialog.svelte';
  import Sidebar, { VIEWS } from './shell/Sidebar.svelte';
  import ImportDialog from './study/ImportDialog.svelte';
  import StudyReport from './study/StudyReport.svelte';

  let dropping = $state(false);

  onMount(() => {
    void app.start();
    return watchDrops(
      (hovering) => (dropping = hovering),
      (paths) => (app.importing = paths),
    );
  });

  $effect(() => {
    document.documentElement.dataset.theme = app.settings?.theme;
  });

  function onkeydown(event: KeyboardEvent) {
    if (!withModifier(event) || isCovered()) return;
    const view = VIEWS[Number(event.key) - 1]?.view;
    if (view) app.view = view;
    else if (event.key === 'n') void app.openConversation();
    else if (event.key === 'o') app.importing = [];
    else if (event.key === 'k') document.getElementById('conversation-search')?.focus();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

{#if app.study && app.chat && !app.opening}
  <div class="app">
    <Sidebar study={app.study} />
    <main>
      {#if !app.broken}<Outcome />{/if}
      <div class="view">
        {#key app.chat}
          {#if app.view === 'ask'}
            <ChatView study={app.study} chat={app.chat} />
          {:else if app.view === 'review'}
            <SafetyReview study={app.study} chat={app.chat} />
          {:else if app.view === 'changes'}
            <MonitorView study={app.study} />
          {:else if app.view === 'study'}
            <StudyReport study={app.study} />
          {:else if app.view === 'data'}
            <DataBrowser study={app.study} />
          {:else if app.view === 'trail'}
            <TrailView />
          {:else if app.settings}
            <SettingsView study={app.study.name} settings={app.settings} />
          {/if}
        {/key}
      </div>
    </main>
  </div>
  {#if app.sharing}<SharingDialog study={app.study.name} onclose={app.sharing} />{/if}
{:else}
  <main class="starting">
    <img src={icon} alt="" width="52" height="52" />
    {#if app.problem}
      <h1>SAGE could not open a study</h1>
      <Notice kind="error">{app.problem.message}</Notice>
      <div class="row">
        <button class="button primary" onclick={app.start}>Try again</button>
        <button class="button" onclick={() => (app.importing = [])}>Open your study</button>
        {#each app.studies as name (name)}
          <button class="button" onclick={() => app.openStudy(name)}>Open {name}</button>
        {/each}
      </div>
      <Backups />
    {:else}
      <Busy>Opening {app.opening ?? 'the study'}</Busy>
    {/if}
  </main>
{/if}

{#if app.broken && !app.opening}
  <Dialog wide title="{app.broken} cannot be opened" onclose={() => (app.broken = undefined)}>
    {#if app.problem}<Notice kind="error">{app.problem.message}</Notice>{/if}
    <DataCuts study={app.broken} />
  </Dialog>
{/if}
{#if app.profile && app.chat}<Profile chat={app.chat} {...app.profile} />{/if}
{#if app.importing}<ImportDialog paths={app.importing} onclose={() => (app.importing = undefined)} />{/if}
{#if dropping}<div class="drop row"><FolderDown />Drop to open as a study</div>{/if}

<style>
  .app {
    display: grid;
    grid-template: 100vh / clamp(220px, 19vw, 272px) minmax(0, 1fr);
  }

  main {
    display: flex;
    flex-direction: column;
  }

  .view {
    flex: 1;
    min-height: 0;
  }

  .starting {
    align-items: center;
    justify-content: center;
    gap: 16px;
    max-width: 620px;
    height: 90vh;
    margin: auto;
  }

  .starting .row {
    flex-wrap: wrap;
    justify-content: center;
  }

  .drop {
    position: fixed;
    inset: 12px;
    z-index: 3;
    justify-content: center;
    border: 2px dashed var(--accent);
    border-radius: 14px;
    color: var(--accent);
    background: color-mix(in srgb, var(--accent-wash) 92%, transparent);
    font-size: 17px;
    font-weight: 600;
  }
</style>
