<script lang="ts">
  import Search from '@lucide/svelte/icons/search';

  let { value = $bindable(), label, id }: { value: string; label: string; id?: string } = $props();

  /** A search narrows as it is typed, and never sends the form that it is in. */
  const onkeydown = (event: KeyboardEvent) => event.key === 'Enter' && event.preventDefault();
</script>

<div class="search">
  <Search />
  <input
    class="field"
    {id}
    aria-label={label}
    placeholder={label}
    spellcheck="false"
    autocomplete="off"
    bind:value
    {onkeydown}
  />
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
