<!-- What came of the last action that has no place of its own to say so. A drawer covers the page, and says it too. -->
<script lang="ts">
  import { app } from '../lib/app.svelte';
  import Notice from './Notice.svelte';
</script>

{#if app.problem}
  <div class="problem row">
    <div class="grow"><Notice kind="error">{app.problem.message}</Notice></div>
    <button class="button" onclick={() => (app.problem = undefined)}>Dismiss</button>
  </div>
{/if}
{#if app.saved.length > 0}
  <div class="saved card row">
    <p class="grow" role="status"><span class="tag" data-tone="high">Saved</span> {app.saved.join(' and ')}</p>
    <button class="button quiet" onclick={() => (app.saved = [])}>Dismiss</button>
  </div>
{/if}

<style>
  .problem {
    padding: 12px 28px 0;
    overflow-wrap: anywhere;
  }

  /* Over the page, so that what is being read does not move. */
  .saved {
    position: fixed;
    bottom: 116px;
    right: 20px;
    z-index: 3;
    max-width: 560px;
    padding: 6px 6px 6px 12px;
    box-shadow: var(--shadow-raised);
    overflow-wrap: anywhere;
  }
</style>
