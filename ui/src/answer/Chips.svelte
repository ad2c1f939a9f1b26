<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import Funnel from '@lucide/svelte/icons/funnel';
  import Hash from '@lucide/svelte/icons/hash';
  import Info from '@lucide/svelte/icons/info';
  import Plus from '@lucide/svelte/icons/plus';
  import Rows3 from '@lucide/svelte/icons/rows-3';
  import Users from '@lucide/svelte/icons/users';
  import type { Chip, ChipAction } from '../api';
  import Menu from '../kit/Menu.svelte';

  type Props = {
    chips: Chip[];
    /** The attributes that tie a chip to the words that gave it. */
    tie: (chip: number) => object;
    onedit: (action: ChipAction) => void;
    onfollow: (question: string) => void;
  };
  let { chips, tie, onedit, onfollow }: Props = $props();

  const KINDS = {
    measure: { icon: Hash, name: 'Measure' },
    population: { icon: Users, name: 'Population' },
    condition: { icon: Funnel, name: 'Condition' },
    grouping: { icon: Rows3, name: 'Grouping' },
    default: { icon: Info, name: 'Assumed' },
    add: { icon: Plus, name: 'Add' },
  };

  const items = (chip: Chip) => chip.actions.map((action) => ({ text: action.text, run: () => onedit(action) }));
  // A chip lists only the commonest terms.
  const swapFor = (typed: string) => ({
    text: `Ask “What about ${typed}?”`,
    run: () => onfollow(`What about ${typed}?`),
  });
  const additions = $derived(
    chips
      .filter(({ kind }) => kind === 'add')
      .flatMap((chip) => items(chip).map((item) => ({ ...item, under: chip.text }))),
  );
</script>

<div class="chips" role="group" aria-label="Understood as">
  <span class="caption">Understood as</span>
  {#each chips.filter(({ kind }) => kind !== 'add') as chip, index (chip)}
    {const { icon: Icon, name } = $derived(KINDS[chip.kind])}
    {const label = $derived(`${name}: ${chip.text}`)}
    {#if chip.actions.length > 0}
      <Menu
        class="chip {chip.kind}"
        aria-label={label}
        title={label}
        {...tie(index)}
        items={items(chip)}
        otherwise={chip.kind === 'condition' ? swapFor : undefined}
      >
        <Icon /><span>{chip.text}</span>
        <ChevronDown />
      </Menu>
    {:else}
      <span class="chip {chip.kind}" title={label} {...tie(index)}><Icon /><span>{chip.text}</span></span>
    {/if}
  {/each}
  {#if additions.length > 0}
    {const label = 'Add a condition or a grouping'}
    <Menu class="chip add" aria-label={label} title={label} items={additions}><Plus />Add</Menu>
  {/if}
</div>

<style>
  .chips {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 5px;
  }

  .caption {
    margin-right: 3px;
  }

  .chips :global {
    .chip {
      display: inline-flex;
      align-items: center;
      gap: 5px;
      max-width: 100%;
      min-height: 25px;
      padding: 2px 7px;
      border: 1px solid transparent;
      border-radius: 7px;
      background: var(--accent-wash);
      font-size: 12.5px;
      overflow-wrap: anywhere;
    }

    .chip > svg {
      width: 12px;
      height: 12px;
      color: var(--accent);
    }

    .chip.default {
      border-color: var(--line);
      background: var(--well);
    }

    .chip.add {
      border: 1px dashed var(--line-strong);
      color: var(--ink-soft);
      background: none;
    }

    .chip[data-lit],
    button.chip:hover,
    button.chip[aria-expanded='true'] {
      border-color: var(--accent);
    }
  }
</style>
