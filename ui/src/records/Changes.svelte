<script lang="ts">
  import type { JsonValue, RowChange } from '../api';
  import { count, recorded } from '../lib/format';
  import Moved from './Moved.svelte';

  let { changes, earlier }: { changes: RowChange[]; earlier?: string } = $props();

  const STEP = 20;
  let shown = $state(STEP);

  const short = (value: JsonValue) =>
    recorded(typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value);

  /** In full where rounding would hide the change. */
  function fromTo(before: JsonValue, after: JsonValue) {
    const show = short(before) === short(after) ? recorded : short;
    return `${show(before)} → ${show(after)}`;
  }
</script>

{#if changes.length > 0}
  <table class="changes plain" aria-label="What changed">
    <tbody>
      {#each changes.slice(0, shown) as change (change)}
        {const { row, kind, cells, subjects } = $derived(change)}
        <tr>
          <th scope="row">
            {row || 'Result'}
            {#if kind !== 'changed'}<span class="tag">{kind === 'added' ? 'New row' : 'Row gone'}</span>{/if}
          </th>
          <td>
            <div class="cells figures">
              {#each cells as { column, before, after }, index (index)}
                <span>
                  <span class="soft">{column}</span>
                  {kind === 'changed' ? fromTo(before, after) : short(kind === 'added' ? after : before)}
                </span>
              {/each}
            </div>
            {#if subjects}<Moved {subjects} {earlier} />{/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
  {#if changes.length > shown}
    <button class="button quiet" onclick={() => (shown += 5 * STEP)}>
      Show more of the {count(changes.length)} changed rows
    </button>
  {/if}
{/if}

<style>
  table.plain th {
    width: 30%;
    font-weight: 500;
  }

  .cells {
    display: flex;
    flex-wrap: wrap;
    gap: 0 18px;
  }
</style>
