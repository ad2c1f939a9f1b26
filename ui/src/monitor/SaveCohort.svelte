<script lang="ts">
  import Prompt from '../kit/Prompt.svelte';
  import * as backend from '../lib/backend';
  import { counted } from '../lib/format';
  import Dialog from '../kit/Dialog.svelte';

  let { responseId, onclose }: { responseId: string; onclose: () => void } = $props();

  /** A name that was refused once as taken. Sending it again confirms it. */
  let taken = $state<string>();
  let saved = $state.raw<{ name: string; subjects: number }>();

  async function save(name: string) {
    try {
      saved = { name, subjects: await backend.saveCohort(name, responseId, name === taken) };
    } catch (error) {
      taken = backend.asProblem(error).code === 'needs_confirmation' ? name : undefined;
      throw error;
    }
  }
</script>

{#if saved}
  <Dialog title="Cohort saved" {onclose}>
    <p role="status">
      “{saved.name}” has {counted(saved.subjects, 'subject')} on this data cut. Use the name in any question, such as “Demographics
      of {saved.name}”.
    </p>
    <div class="row"><span class="grow"></span><button class="button primary" onclick={onclose}>Done</button></div>
  </Dialog>
{:else}
  <Prompt
    title="Save as a cohort"
    about="SAGE keeps what these subjects have in common, and finds them afresh on each data cut."
    label="Name"
    verb={taken ? 'Save anyway' : 'Save'}
    onsubmit={save}
    onclose={() => saved || onclose()}
  />
{/if}
