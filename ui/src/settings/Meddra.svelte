<script lang="ts">
  import * as backend from '../lib/backend';
  import { counted, moment } from '../lib/format';
  import Loadable from './Loadable.svelte';
</script>

<Loadable
  name="MedDRA"
  isFolder
  placeholder="The folder that holds MedAscii"
  without="No release is loaded. SAGE uses the terms and hierarchy columns of the study itself."
  get={backend.meddra}
  set={(folder) => (folder ? backend.loadMeddra(folder) : backend.removeMeddra())}
>
  {#snippet children({ version, loaded_at, preferred_terms, lower_level_terms, queries })}
    <p>
      <strong>MedDRA {version ?? '(version not stated)'}</strong> <span class="soft">loaded {moment(loaded_at)}</span>
    </p>
    <p class="soft small">
      {[
        counted(preferred_terms, 'preferred term'),
        counted(lower_level_terms, 'lowest-level term'),
        counted(queries, 'SMQ'),
      ].join(' · ')}
    </p>
  {/snippet}
</Loadable>
