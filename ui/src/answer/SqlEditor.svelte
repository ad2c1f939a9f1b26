<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { MODIFIER, takeFocus, withModifier } from '../lib/keys';

  type Props = { text: string; onrun: (sql: string) => void; onclose: () => void };
  let { text = $bindable(), onrun, onclose }: Props = $props();

  function run() {
    if (!text.trim()) return;
    onrun(text);
    onclose();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !withModifier(event)) return;
    // The key would otherwise go on to press the button that gets the focus back.
    event.preventDefault();
    run();
  }
</script>

<textarea
  class="field mono"
  aria-label="SQL"
  placeholder="SELECT … FROM …"
  rows={Math.min(18, Math.max(6, text.split('\n').length + 1))}
  spellcheck="false"
  bind:value={text}
  {onkeydown}
  {@attach takeFocus}></textarea>
<div class="row">
  <span class="grow soft small">One read-only query. It passes the same checks as SAGE’s own SQL.</span>
  <button class="button" onclick={onclose}>Cancel</button>
  <button class="button primary" title="{MODIFIER}+Enter" disabled={!text.trim()} onclick={run}><Play />Run</button>
</div>

<style>
  textarea {
    height: auto;
    padding: 10px 12px;
    line-height: 1.6;
    resize: vertical;
  }
</style>
