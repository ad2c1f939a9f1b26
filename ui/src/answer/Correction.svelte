<script lang="ts">
  import { takeFocus } from '../lib/keys';

  let { oncorrect }: { oncorrect: (meant: string) => void } = $props();
  let meant = $state('');

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    oncorrect(meant.trim());
  }
</script>

<form class="stack" {onsubmit}>
  <p class="soft">
    Say what you meant, and SAGE answers again. You can then have it remembered for this study. To change one part of
    the question, click it under “Understood as”.
  </p>
  <div class="row">
    <label class="row grow">No, I meant <input class="field grow" bind:value={meant} {@attach takeFocus} /></label>
    <button class="button primary" disabled={!meant.trim()}>Answer again</button>
  </div>
</form>
