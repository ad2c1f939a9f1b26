<script lang="ts">
  import type { ClaudeModel, Settings } from '../api';
  import Notice from '../kit/Notice.svelte';
  import Segments from '../kit/Segments.svelte';
  import { Action } from '../lib/action.svelte';
  import { app } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { loaded } from '../lib/loaded.svelte';

  let { settings }: { settings: Settings } = $props();

  const READERS = { auto: 'Automatic', 'built-in': 'Built-in only', claude: 'Always Claude' };
  const MEANINGS = {
    auto: 'Claude is asked only when a key is set and the built-in reader is unsure.',
    'built-in': 'No question leaves this computer.',
    claude: 'Claude reads every question.',
  };

  const [keyAction, saving] = [new Action(), new Action()];
  const status = loaded(backend.keyStatus);
  let key = $state('');
  let tested = $state('');
  let models = $state.raw<ClaudeModel[]>([]);
  // svelte-ignore state_referenced_locally
  const draft = $state({ model: settings.model, base_url: settings.base_url ?? '', proxy: settings.proxy ?? '' });

  const connection = $derived({
    model: draft.model.trim(),
    base_url: draft.base_url.trim() || null,
    proxy: draft.proxy.trim() || null,
  });
  const changed = $derived(
    (['model', 'base_url', 'proxy'] as const).some((name) => connection[name] !== settings[name]),
  );
  const keyState = $derived(status.value?.state);

  async function withKey(work: () => Promise<unknown>) {
    tested = '';
    await keyAction.run(work);
    status.reload();
  }

  function saveKey(event: SubmitEvent) {
    event.preventDefault();
    const typed = key;
    key = '';
    void withKey(() => backend.saveKey(typed));
  }

  const test = () =>
    withKey(async () => {
      tested = await backend.testKey();
      models = await backend.models();
    });

  function save(event: SubmitEvent) {
    event.preventDefault();
    tested = '';
    void saving.run(() => app.saveSettings(connection));
  }
</script>

<div class="stack reader">
  <Segments
    label="Reader"
    options={READERS}
    value={settings.reader}
    onpick={(reader) => app.attempt(() => app.saveSettings({ reader }))}
  />
  <p class="soft small">{MEANINGS[settings.reader]}</p>
</div>

<form class="row" onsubmit={saveKey}>
  <input
    class="field grow"
    type="password"
    aria-label="API key"
    placeholder="Paste an API key"
    autocomplete="off"
    bind:value={key}
  />
  <button class="button" disabled={!key.trim() || keyAction.busy}>Save key</button>
  <button
    class="button"
    type="button"
    disabled={keyAction.busy || changed || !(keyState === 'saved' || keyState === 'from_environment')}
    onclick={test}
  >
    Test
  </button>
  <button
    class="button"
    type="button"
    disabled={keyAction.busy || keyState !== 'saved'}
    onclick={() => withKey(backend.removeKey)}
  >
    Remove
  </button>
</form>
{#if keyAction.problem ?? status.problem}
  <Notice kind="error">{(keyAction.problem ?? status.problem)?.message}</Notice>
{:else}
  <p class="key soft small" role="status">{keyAction.busy ? 'Working' : tested || status.value?.message}</p>
{/if}

<form class="stack" onsubmit={save}>
  <label>
    Model <input class="field" name="model" list="models" required spellcheck="false" bind:value={draft.model} />
  </label>
  <datalist id="models">
    {#each models as { id, name } (id)}<option value={id}>{name}</option>{/each}
  </datalist>
  <label>
    API address
    <input class="field" name="base_url" placeholder="Anthropic’s own" spellcheck="false" bind:value={draft.base_url} />
  </label>
  <label>
    Proxy <input class="field" name="proxy" placeholder="The system’s" spellcheck="false" bind:value={draft.proxy} />
  </label>
  {#if saving.problem}<Notice kind="error">{saving.problem.message}</Notice>{/if}
  <div class="row">
    <button class="button primary" disabled={!changed}>Apply</button>
    <span class="soft" role="status">{changed ? 'Not applied yet' : ''}</span>
  </div>
</form>

<style>
  .reader,
  form.stack {
    gap: 8px;
  }

  .key {
    margin-top: -4px;
  }

  label {
    display: grid;
    grid-template-columns: 100px minmax(0, 1fr);
    align-items: center;
  }
</style>
