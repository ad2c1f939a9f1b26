<script lang="ts">
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { count, counted, moment } from '../lib/format';
  import Loadable from './Loadable.svelte';
</script>

<Loadable
  name="OCMQ list"
  placeholder="FDA’s Excel file"
  without="No list is loaded, so the safety review has no tables by medical query."
  get={backend.queryList}
  set={async (file) => (app.study = await backend.setQueryList(file))}
>
  {#snippet children({ file, loaded_at, queries, terms })}
    <p><strong>{file}</strong> <span class="soft">loaded {moment(loaded_at)}</span></p>
    <p class="soft small">{count(queries)} {queries === 1 ? 'query' : 'queries'} · {counted(terms, 'term')}</p>
  {/snippet}
</Loadable>
