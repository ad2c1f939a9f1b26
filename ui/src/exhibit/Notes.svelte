<script lang="ts">
  let { notes }: { notes: string[] } = $props();
</script>

{#if notes.length > 0}
  <div class="footnotes soft small">
    {#each notes as note, index (index)}<p>{note}</p>{/each}
  </div>
{/if}
