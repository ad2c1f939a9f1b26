<script lang="ts">
  let { percent }: { percent: number } = $props();
</script>

<span class="meter" aria-hidden="true"><span style:width="{percent}%"></span></span>

<style>
  span {
    display: block;
    height: 5px;
    border-radius: 3px;
    background: var(--tone, var(--series-0));
  }

  .meter {
    background: var(--line);
  }
</style>
