<!-- A question as it was read: the words that gave a chip are underlined, and those set aside are struck through. -->
<script lang="ts">
  import type { Response } from '../api';
  import type { Chat } from '../lib/chat.svelte';

  let { chat, response }: { chat: Chat; response: Response } = $props();
</script>

{#each response.read_as ?? [] as { text, chip, is_set_aside }, index (index)}
  {#if is_set_aside}<s title="Set aside: these words played no part">{text}</s>{:else if chip !== null}<u
      title={response.understood_as[chip]?.text}
      {...chat.tie(response, chip)}
    >
      {text}
    </u>{:else}{text}{/if}
{/each}

<style>
  s {
    color: var(--ink-soft);
    font-weight: 400;
    text-decoration-thickness: 1px;
  }

  u {
    border-radius: 3px;
    text-decoration-color: color-mix(in srgb, var(--accent) 45%, transparent);
    text-decoration-thickness: 2px;
    text-underline-offset: 4px;
  }

  u[data-lit] {
    background: var(--accent-wash);
    text-decoration-color: var(--accent);
  }
</style>
