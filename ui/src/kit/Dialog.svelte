<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Outcome from './Outcome.svelte';

  type Props = {
    title: string;
    drawer?: boolean;
    wide?: boolean;
    onclose: () => void;
    /** Controls before and after the title. */
    lead?: Snippet;
    tools?: Snippet;
    children: Snippet;
  };
  let { title, drawer = false, wide = false, onclose, lead, tools, children }: Props = $props();

  function show(dialog: HTMLDialogElement) {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    (dialog.querySelector<HTMLElement>('input, textarea') ?? dialog.querySelector<HTMLElement>('.inside'))?.focus();
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }

  function onpointerdown(event: PointerEvent) {
    if (drawer && event.target === event.currentTarget) onclose();
  }
</script>

<dialog class={{ drawer, wide }} aria-label={title} {onclose} {onpointerdown} {@attach show}>
  <div class="inside" tabindex="-1">
    <div class="row">
      {@render lead?.()}
      <h2 class="grow clip">{title}</h2>
      {@render tools?.()}
    </div>
    {#if drawer}<Outcome />{/if}
    {@render children()}
    <button class="close button quiet" aria-label="Close" onclick={onclose}><X /></button>
  </div>
</dialog>

<style>
  dialog {
    width: 540px;
    max-height: 86vh;
    margin: 10vh auto auto;
    border-radius: 14px;
  }

  .drawer {
    width: min(1100px, 100vw - 240px);
    max-width: none;
    height: 100%;
    max-height: none;
    margin: 0 0 0 auto;
    border-width: 0 0 0 1px;
    border-radius: 0;
  }

  .wide {
    width: 780px;
  }

  .drawer.wide {
    width: 100%;
  }

  .inside {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 14px;
    outline: 0;
    padding: 16px 22px 20px;
  }

  .drawer .inside {
    height: 100%;
  }

  .row {
    flex: none;
    height: 28px;
    margin-right: 30px;
  }

  h2 {
    font-size: 16px;
  }

  .close {
    position: absolute;
    top: 16px;
    right: 16px;
  }
</style>
