<script lang="ts">
  import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
  import type { Snippet } from 'svelte';
  import type { StudySummary } from '../api';
  import * as backend from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import ExportMenu from './ExportMenu.svelte';
  import RerunDialog from './RerunDialog.svelte';

  let { study, chat, children }: { study: StudySummary; chat: Chat; children: Snippet } = $props();

  let rerunning = $state(false);
  const hasOtherCut = $derived(
    chat.turns.some(({ response: { methodology } }) => methodology && methodology.data_cut !== study.data_cut),
  );
</script>

<div class="bar row">
  {@render children()}
  {#if chat.id && chat.turns.length > 0}
    {const conversation = $derived(chat.id)}
    {#if hasOtherCut}
      <button class="button quiet" onclick={() => (rerunning = true)}>
        <GitCompareArrows />Rerun on this data cut
      </button>
    {/if}
    <ExportMenu label="Export conversation" save={(format) => backend.exportAnswers({ conversation }, format)} />
    {#if rerunning}<RerunDialog {conversation} onclose={() => (rerunning = false)} />{/if}
  {/if}
</div>

<style>
  .bar {
    justify-content: end;
    height: 34px;
    padding: 6px var(--margin) 0;
  }
</style>
