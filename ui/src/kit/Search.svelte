<script lang="ts">
  import Search from '@lucide/svelte/icons/search';

  let { value = $bindable(), label, id }: { value: string; label: string; id?: string } = $props();
</script>

<div class="search">
  <Search />
  <input class="field" {id} aria-label={label} placeholder={label} spellcheck="false" autocomplete="off" bind:value />
</div>

<style>
  .search {
    position: relative;
    min-width: 0;
  }

  .search > :global(svg) {
    position: absolute;
    top: 8px;
    left: 8px;
    color: var(--ink-soft);
    pointer-events: none;
  }

  input {
    width: 100%;
    padding-left: 29px;
    border-color: var(--line);
  }
</style>
