<script lang="ts">
  import type { ClaudeModel, Settings } from '../api';
  import Notice from '../kit/Notice.svelte';
  import Segments from '../kit/Segments.svelte';
  import { Action } from '../lib/action.svelte';
  import { app, readerInForce } from '../lib/app.svelte';
  import * as backend from '../lib/backend';
  import { loaded } from '../lib/loaded.svelte';

  let { settings }: { settings: Settings } = $props();

  const READERS = { 'built-in': 'Off', auto: 'Both readers', claude: 'Claude alone' };
  const MEANINGS = {
    'built-in': 'No question leaves this computer.',
    auto: 'Claude reads every question too. Where the two readers differ, you choose.',
    claude: 'Claude reads every question, and the built-in reader stands in if it fails.',
  };
  const ROUTES: Record<string, { base_url: string; key_header: string }> = {
    Anthropic: { base_url: '', key_header: '' },
    'Amazon Bedrock': { base_url: 'https://bedrock-runtime.REGION.amazonaws.com/anthropic', key_header: '' },
    'Microsoft Foundry': { base_url: 'https://RESOURCE.services.ai.azure.com/anthropic', key_header: 'x-api-key' },
    'A gateway': { base_url: 'https://', key_header: '' },
    'This computer': { base_url: 'http://127.0.0.1:8080', key_header: '' },
  };
  const OPTIONAL = [
    { name: 'base_url', label: 'API address', otherwise: 'Anthropic’s own' },
    { name: 'key_header', label: 'Key header', otherwise: 'A bearer token' },
    { name: 'workspace_id', label: 'Workspace id', otherwise: 'The key’s own' },
    { name: 'proxy', label: 'Proxy', otherwise: 'The system’s' },
  ] as const;

  const drafted = ({ model, base_url, key_header, workspace_id, proxy }: Settings) => ({
    model,
    base_url: base_url ?? '',
    key_header: key_header ?? '',
    workspace_id: workspace_id ?? '',
    proxy: proxy ?? '',
  });

  const [keyAction, saving] = [new Action(), new Action()];
  const status = loaded(backend.keyStatus);
  let key = $state('');
  let tested = $state('');
  let models = $state.raw<ClaudeModel[]>([]);
  // svelte-ignore state_referenced_locally
  let draft = $state(drafted(settings));

  const connection = $derived({
    model: draft.model.trim(),
    base_url: draft.base_url.trim() || null,
    key_header: draft.key_header.trim() || null,
    workspace_id: draft.workspace_id.trim() || null,
    proxy: draft.proxy.trim() || null,
  });
  const changed = $derived(
    connection.model !== settings.model || OPTIONAL.some(({ name }) => connection[name] !== settings[name]),
  );
  const reader = $derived(readerInForce(settings));
  const keyState = $derived(status.value?.state);

  async function withKey(work: () => Promise<unknown>) {
    tested = '';
    await keyAction.run(work);
    status.reload();
    await app.reloadSettings();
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
      // Not every route has a list of models.
      models = await backend.models().catch(() => []);
    });

  function save(event: SubmitEvent) {
    event.preventDefault();
    tested = '';
    void saving.run(async () => {
      await app.saveSettings(connection);
      // The proxy’s password has gone to the keychain.
      draft = drafted(settings);
    });
  }
</script>

<div class="stack reader">
  <Segments
    label="Reader"
    options={READERS}
    value={reader}
    onpick={(reader) => app.attempt(() => app.saveSettings({ reader, is_claude_on: reader !== 'built-in' }))}
  />
  <p class="soft small">
    {MEANINGS[reader]} <button class="link" onclick={() => app.showSharing()}>See what is sent about this study</button>
  </p>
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
  <button class="button" type="button" disabled={keyAction.busy || changed} onclick={test}> Test </button>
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

<form class="stack" autocomplete="off" onsubmit={save}>
  <label>
    Model <input class="field" name="model" list="models" required spellcheck="false" bind:value={draft.model} />
  </label>
  <datalist id="models">
    {#each models as { id, name } (id)}<option value={id}>{name}</option>{/each}
  </datalist>
  {#each OPTIONAL as { name, label, otherwise } (name)}
    <label>
      {label} <input class="field" {name} placeholder={otherwise} spellcheck="false" bind:value={draft[name]} />
    </label>
  {/each}
  <p class="soft small">
    Fill in for
    {#each Object.entries(ROUTES) as [name, route] (name)}
      <button class="link route" type="button" onclick={() => Object.assign(draft, route)}>{name}</button>
    {/each}
  </p>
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

  .route {
    margin-left: 8px;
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
