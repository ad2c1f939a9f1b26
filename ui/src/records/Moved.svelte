<script lang="ts">
  import type { SubjectChanges } from '../api';
  import { app } from '../lib/app.svelte';
  import { count } from '../lib/format';

  /** Those who went are found in the `earlier` cut. */
  let { subjects, earlier }: { subjects: SubjectChanges; earlier?: string } = $props();

  const FIRST = 30;
  let whole = $state(false);
</script>

{#each Object.entries( { Came: subjects.came, Went: subjects.went, Changed: subjects.changed ?? [] } ) as [verb, ids] (verb)}
  {#if ids.length > 0}
    <p class="moved small">
      <span class="caption">{verb} ({count(ids.length)})</span>
      {#each whole ? ids : ids.slice(0, FIRST) as id, index (id)}
        <button class="link" onclick={() => app.showProfile(id, ids, verb === 'Went' ? earlier : undefined)}>
          {id}
        </button>{index + 1 < ids.length ? ', ' : ''}
      {/each}
      {#if !whole && ids.length > FIRST}<button class="link" onclick={() => (whole = true)}>Show all</button>{/if}
    </p>
  {/if}
{/each}
