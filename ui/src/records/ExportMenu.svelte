<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { ExportFormat } from '../api';
  import Menu, { type MenuItem } from '../kit/Menu.svelte';
  import { app } from '../lib/app.svelte';

  type Props = { label: string; quiet?: boolean; save: (format: ExportFormat) => Promise<string[]>; more?: MenuItem[] };
  let { label, quiet = true, save, more = [] }: Props = $props();

  const FORMATS: Record<ExportFormat, string> = {
    docx: 'Word',
    pdf: 'PDF, which can be replayed',
    xlsx: 'Excel',
    html: 'HTML',
    csv: 'CSV, with its record beside it',
    json: 'JSON, which can be replayed',
  };

  let busy = $state(false);

  async function run(format: ExportFormat) {
    busy = true;
    await app.attempt(async () => (app.saved = await save(format)));
    busy = false;
  }

  const items = (Object.keys(FORMATS) as ExportFormat[]).map((format) => ({
    text: FORMATS[format],
    run: () => run(format),
  }));
</script>

<Menu class={['button', { quiet }]} aria-label={label} disabled={busy} items={[...items, ...more]}>
  <Download />{busy ? 'Exporting' : label}
</Menu>
