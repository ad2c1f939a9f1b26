<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, about, children }: { title: string; about: string; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <div>
    <h2>{title}</h2>
    <p class="soft">{about}</p>
  </div>
  <div class="stack">{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 8fr);
    gap: 32px;
    padding: 22px 0;
    border-top: 1px solid var(--line);
  }

  h2 {
    margin-bottom: 2px;
    font-size: 14px;
  }

  p {
    font-size: 12.5px;
  }
</style>
