<!-- Records that differ between two data cuts. -->
<script lang="ts">
  import type { RecordChange } from '../api';
  import { recorded } from '../lib/format';
  import { CHANGES } from '../lib/monitor';

  /** Without `onopen`, the records are all one subject's. */
  let { records, onopen }: { records: RecordChange[]; onopen?: (subject: string) => void } = $props();
</script>

<table class="plain" aria-label="Records that differ">
  <tbody>
    {#each records as record (record)}
      {const { dataset, USUBJID: subject, change, name, about, cells } = $derived(record)}
      <tr>
        <td class="tight"><span class="tag" data-tone={CHANGES[change].tone}>{CHANGES[change].name}</span></td>
        <td class="tight soft">{dataset}</td>
        {#if onopen}<td class="tight">
            {#if subject}<button class="link" onclick={() => onopen(subject)}>{subject}</button>{/if}
          </td>{/if}
        <td>
          {name} <span class="soft">{about}</span>
          {#each cells as { column, before, after } (column)}
            <span class="cell figures">
              <span class="soft">{column}</span>
              {recorded(before)} → <strong>{recorded(after)}</strong>
            </span>
          {/each}
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  .cell {
    display: inline-block;
    margin-left: 14px;
  }

  strong {
    font-weight: 600;
  }
</style>
