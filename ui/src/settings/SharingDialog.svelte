<script lang="ts">
  import Dialog from '../kit/Dialog.svelte';
  import Notice from '../kit/Notice.svelte';
  import { Action } from '../lib/action.svelte';
  import * as backend from '../lib/backend';
  import { count } from '../lib/format';
  import { loaded } from '../lib/loaded.svelte';

  let { study, onclose }: { study: string; onclose: () => void } = $props();

  const saving = new Action();
  let chosen = $state.raw<string[]>();
  const preview = loaded(async () =>
    backend.previewSharing(chosen ? { is_allowed: null, columns: chosen } : await backend.sharing()),
  );
  const columns = $derived(chosen ?? preview.value?.sharing.columns ?? []);

  function toggle(name: string) {
    chosen = columns.includes(name) ? columns.filter((other) => other !== name) : [...columns, name];
  }

  const decide = (is_allowed: boolean) =>
    saving.run(async () => {
      await backend.saveSharing({ is_allowed, columns });
      onclose();
    });
</script>

<Dialog wide title="What Claude is sent about {study}" {onclose}>
  <p>
    With each question go its words, up to three earlier questions, and a description of the study: the names of its
    datasets and columns, and coded values such as arms, terms and visits. Subject numbers and dates are masked. No
    subject’s rows and no results are ever sent.
  </p>
  {#if preview.value}
    {const { description, own_columns } = $derived(preview.value)}
    {#if own_columns.length > 0}
      <fieldset>
        <legend class="caption">The sponsor’s own columns. Their values are sent only if you tick them.</legend>
        <div class="scrolls">
          {#each own_columns as { name, label, values } (name)}
            <label class="row">
              <input type="checkbox" checked={columns.includes(name)} onchange={() => toggle(name)} />
              <span>{name.endsWith(`.${label}`) ? name : `${label} (${name})`}</span>
              <span class="soft small grow clip" title={values.join(', ')}>{values.join(', ')}</span>
            </label>
          {/each}
        </div>
      </fieldset>
    {/if}
    <details>
      <summary>
        The description, word for word <span class="soft">({count(description.length)} characters)</span>
      </summary>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <pre class="mono scrolls" tabindex="0">{description}</pre>
    </details>
  {/if}
  {#if saving.problem ?? preview.problem}<Notice kind="error">
      {(saving.problem ?? preview.problem)?.message}
    </Notice>{/if}
  <div class="row">
    <button class="button primary" disabled={!preview.value} onclick={() => decide(true)}>
      Let Claude check answers
    </button>
    <button class="button" onclick={() => decide(false)}>Not for this study</button>
  </div>
</Dialog>

<style>
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }

  label {
    padding: 3px 0;
    white-space: nowrap;
  }

  summary {
    cursor: pointer;
  }

  .scrolls {
    max-height: 220px;
    overflow: auto;
  }

  pre {
    margin-top: 6px;
    padding: 10px 12px;
    border-radius: 8px;
    background: var(--well);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
