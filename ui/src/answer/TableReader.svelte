<!-- A table with a dialog to itself. -->
<script lang="ts">
  import CopyButton from '../kit/CopyButton.svelte';
  import DataTable from '../kit/DataTable.svelte';
  import Search from '../kit/Search.svelte';
  import { counted } from '../lib/format';
  import { type OnOpen, type Table, asHtml, narrowed, tabSeparated } from '../lib/table';

  type Props = { table: Table; label: string; hint?: string; onopen?: OnOpen };
  let { table, label, hint, onopen }: Props = $props();

  let search = $state('');
  const shown = $derived(narrowed(table, search));
</script>

<div class="row">
  <Search label="Find in these rows" bind:value={search} />
  <span class="grow soft small" role="status">{search ? `${counted(shown.rows.length, 'row')} found` : hint}</span>
  <CopyButton label="Copy table" text={() => tabSeparated(shown)} html={() => asHtml(shown)} />
</div>
<DataTable fills table={shown} {label} {onopen} />
