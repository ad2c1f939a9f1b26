<!-- What must be read with the number, and so is never folded away. -->
<script lang="ts">
  import type { Response } from '../api';
  import Notice from '../kit/Notice.svelte';

  import { CHECKS } from '../lib/names';

  let { response }: { response: Response } = $props();

  const failed = $derived(response.verification.filter(({ outcome }) => outcome === 'failed'));
</script>

{#each failed as check (check.name)}
  <Notice kind="error">The check “{CHECKS[check.name]}” failed. {check.details}</Notice>
{/each}
{#if response.warnings.length > 0}
  <Notice kind="warning">
    {#each response.warnings as warning, index (index)}<p>{warning}</p>{/each}
  </Notice>
{/if}

<style>
  p + p {
    margin-top: 4px;
  }
</style>
