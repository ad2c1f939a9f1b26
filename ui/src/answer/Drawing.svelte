<script lang="ts">
  let { label, draw }: { label: string; draw: (width: number) => Element } = $props();
  let width = $state(0);
</script>

<div
  role="img"
  aria-label={label}
  bind:clientWidth={width}
  {@attach (frame) => {
    if (width > 0) frame.replaceChildren(draw(width));
  }}
></div>

<style>
  div :global(svg) {
    display: block;
    overflow: visible;
    color: var(--ink-soft);
    font-family: inherit;
    font-size: 11.5px;
    font-variant-numeric: tabular-nums;
  }

  div :global(.pickable > :hover) {
    opacity: 0.75;
    cursor: pointer;
  }
</style>
