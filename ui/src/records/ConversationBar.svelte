<script lang="ts">
  import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
  import type { Snippet } from 'svelte';
  import type { StudySummary } from '../api';
  import * as backend from '../lib/backend';
  import type { Chat } from '../lib/chat.svelte';
  import { loaded } from '../lib/loaded.svelte';
  import ExportMenu from './ExportMenu.svelte';
  import RerunDialog from './RerunDialog.svelte';

  let { study, chat, children }: { study: StudySummary; chat: Chat; children: Snippet } = $props();

  let shown = $state<'rerun' | 'reopened'>();
  const isRerun = loaded(async () => chat.id !== null && backend.isRerun(chat.id));
  const hasOtherCut = $derived(
    chat.turns.some(({ response: { methodology } }) => methodology && methodology.data_cut !== study.data_cut),
  );
</script>

<div class="bar row">
  {@render children()}
  {#if chat.id && chat.turns.length > 0}
    {const conversation = $derived(chat.id)}
    {#if isRerun.value}<button class="button quiet" onclick={() => (shown = 'reopened')}>
        What this rerun changed
      </button>{/if}
    {#if hasOtherCut}
      <button class="button quiet" onclick={() => (shown = 'rerun')}>
        <GitCompareArrows />Rerun on this data cut
      </button>
    {/if}
    <ExportMenu label="Export conversation" save={(format) => backend.exportAnswers({ conversation }, format)} />
    {#if shown}<RerunDialog {conversation} reopens={shown === 'reopened'} onclose={() => (shown = undefined)} />{/if}
  {/if}
</div>

<style>
  .bar {
    justify-content: end;
    height: 34px;
    padding: 6px var(--margin) 0;
  }
</style>
