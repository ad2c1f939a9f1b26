<script lang="ts" generics="Value extends string">
  type Props = { label: string; options: Record<Value, string>; value?: Value; onpick: (value: Value) => void };
  let { label, options, value, onpick }: Props = $props();
</script>

<div class="segments" role="group" aria-label={label}>
  {#each Object.keys(options) as Value[] as option (option)}
    <button type="button" aria-pressed={option === value} onclick={() => onpick(option)}>{options[option]}</button>
  {/each}
</div>

<style>
  .segments {
    display: inline-flex;
    flex: none;
    justify-self: start;
    padding: 2px;
    border-radius: 8px;
    background: var(--hover);
  }

  button {
    height: 26px;
    padding: 0 12px;
    border-radius: 6px;
    color: var(--ink-soft);
    font-weight: 500;
  }

  button[aria-pressed='true'] {
    color: var(--ink);
    background: var(--card);
    box-shadow:
      var(--shadow),
      0 0 0 1px var(--line-strong);
  }
</style>
