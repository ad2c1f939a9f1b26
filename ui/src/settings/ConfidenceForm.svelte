<script lang="ts">
  import { CLASSIC_WEIGHTS, type ConfidenceSettings, DEFAULT_CONFIDENCE, type Problem } from '../api';
  import Meter from '../kit/Meter.svelte';
  import Notice from '../kit/Notice.svelte';
  import Segments from '../kit/Segments.svelte';
  import { app } from '../lib/app.svelte';
  import { asProblem } from '../lib/backend';
  import { LEVELS, SIGNALS, SIGNAL_ORDER } from '../lib/names';

  let { saved }: { saved: ConfidenceSettings } = $props();

  const PRESETS = { default: DEFAULT_CONFIDENCE.weights, classic: CLASSIC_WEIGHTS };
  const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

  // svelte-ignore state_referenced_locally
  let draft = $state(structuredClone(saved));
  let problem = $state.raw<Problem>();
  let justSaved = $state(false);

  const total = $derived(Object.values(draft.weights).reduce((sum, weight) => sum + weight, 0));
  const preset = $derived((['default', 'classic'] as const).find((name) => same(PRESETS[name], draft.weights)));
  const changed = $derived(!same(draft, saved));

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    try {
      await app.saveSettings({ confidence: $state.snapshot(draft) });
      [problem, justSaved] = [undefined, true];
    } catch (error) {
      problem = asProblem(error);
    }
  }
</script>

<form class="stack" {onsubmit}>
  <div class="row">
    <Segments
      label="Preset weights"
      options={{ default: 'Default', classic: 'Classic' }}
      value={preset}
      onpick={(name) => (draft.weights = { ...PRESETS[name] })}
    />
    <span class={['total grow figures', { off: total !== 100 }]}>
      {total === 100 ? 'The weights add up to 100' : `The weights add up to ${total}, and must make 100`}
    </span>
  </div>
  <div class="weights">
    {#each SIGNAL_ORDER as name (name)}
      <label>
        {SIGNALS[name]}
        <Meter percent={Math.min(100, draft.weights[name])} />
        <input class="field figures" type="number" min="0" max="100" required bind:value={draft.weights[name]} />
      </label>
    {/each}
  </div>
  <div class="levels row">
    {#each ['high', 'medium', 'low'] as const as level (level)}
      <label class="row">
        <span class="tag" data-tone={level}>{LEVELS[level]}</span> from
        <input class="field figures" type="number" min="1" max="100" required bind:value={draft.thresholds[level]} />
      </label>
    {/each}
  </div>
  {#if problem}<Notice kind="error">{problem.message}</Notice>{/if}
  <div class="row">
    <button class="button primary" disabled={!changed || total !== 100}>Save</button>
    <button
      class="button"
      type="button"
      disabled={same(draft, DEFAULT_CONFIDENCE)}
      onclick={() => (draft = structuredClone(DEFAULT_CONFIDENCE))}
    >
      Restore defaults
    </button>
    <span class="soft" role="status">{changed ? 'Not saved yet' : justSaved ? 'Saved' : ''}</span>
  </div>
</form>

<style>
  .total {
    color: var(--ink-soft);
    font-size: 12.5px;
    text-align: right;
  }

  .off {
    color: var(--very-low);
    font-weight: 550;
  }

  .weights {
    display: grid;
    gap: 4px;
  }

  .weights label {
    display: grid;
    grid-template-columns: 140px 1fr auto;
    align-items: center;
    gap: 16px;
  }

  .levels {
    justify-content: space-between;
    margin: 4px 0;
  }

  input {
    width: 64px;
    padding-right: 2px;
  }
</style>
