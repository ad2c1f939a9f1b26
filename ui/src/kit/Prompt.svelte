<!-- Asks for one line of text, and stays open if what is done with it fails. -->
<script lang="ts">
  import { Action } from '../lib/action.svelte';
  import Dialog from './Dialog.svelte';
  import Notice from './Notice.svelte';

  type Props = {
    title: string;
    about: string;
    label: string;
    verb: string;
    text?: string;
    onsubmit: (text: string) => Promise<unknown>;
    onclose: () => void;
  };
  let { title, about, label, verb, text = '', onsubmit, onclose }: Props = $props();

  const action = new Action();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void action.run(() => onsubmit(text.trim()).then(onclose));
  }
</script>

<Dialog {title} {onclose}>
  <form class="stack" onsubmit={submit}>
    <p>{about}</p>
    <label><span class="caption">{label}</span><input class="field" bind:value={text} /></label>
    {#if action.problem}<Notice kind="error">{action.problem.message}</Notice>{/if}
    <div class="row">
      <span class="grow"></span>
      <button class="button" type="button" onclick={onclose}>Cancel</button>
      <button class="button primary" disabled={action.busy || !text.trim()}>{verb}</button>
    </div>
  </form>
</Dialog>

<style>
  label {
    display: grid;
    gap: 4px;
  }
</style>
