<script lang="ts" module>
  import type { Withheld } from '../api';

  export const nameOf = ({ dataset, column, parameter }: Withheld) =>
    `${dataset}${column ? `.${column}` : ''}${parameter ? `:${parameter}` : ''}`;
</script>

<script lang="ts">
  import { groupBy } from '../lib/groups';

  let { withheld }: { withheld: Withheld[] } = $props();
</script>

<dl class="stack" aria-label="Withheld">
  {#each groupBy(withheld, ({ why }) => why) as [why, own] (why)}
    <div>
      <dt class="caption">{why}</dt>
      <dd class="mono">{own.map(nameOf).join(', ')}</dd>
    </div>
  {:else}
    <p class="soft">Nothing in these files gives an arm away.</p>
  {/each}
</dl>

<style>
  dl {
    gap: 6px;
    overflow-wrap: anywhere;
  }
</style>
