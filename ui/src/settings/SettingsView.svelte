<script lang="ts">
  import type { Settings } from '../api';
  import Segments from '../kit/Segments.svelte';
  import { app } from '../lib/app.svelte';
  import { MODIFIER } from '../lib/keys';
  import Backups from './Backups.svelte';
  import ClaudeForm from './ClaudeForm.svelte';
  import ConfidenceForm from './ConfidenceForm.svelte';
  import HandOver from './HandOver.svelte';
  import Meddra from './Meddra.svelte';
  import Phrases from './Phrases.svelte';
  import Queries from './Queries.svelte';
  import Section from './Section.svelte';

  let { study, settings }: { study: string; settings: Settings } = $props();

  const KEYS = [
    [`${MODIFIER} N`, 'New conversation'],
    [`${MODIFIER} K`, 'Search conversations'],
    [`${MODIFIER} O`, 'Open a study'],
    [`${MODIFIER} 1–7`, 'Switch view'],
    ['PgUp', 'Scroll the conversation'],
    ['1 Enter', 'Pick the first choice'],
    ['Tab', 'Accept a completion'],
    ['↑', 'Recall the last question'],
    ['Esc', 'Stop, or close'],
    ['← →', 'Move between counts'],
  ];
</script>

<div class="page">
  <h1>Settings</h1>
  <Section title="Appearance" about="System follows your desktop.">
    <Segments
      label="Theme"
      options={{ system: 'System', light: 'Light', dark: 'Dark' }}
      value={settings.theme}
      onpick={(theme) => app.attempt(() => app.saveSettings({ theme }))}
    />
  </Section>
  <Section
    title="Your words"
    about="Synonyms, term groups, cohorts and saved corrections. They apply to {study} alone."
  >
    <Phrases />
  </Section>
  <Section
    title="MedDRA"
    about="Your licensed release lets you ask by lowest-level term, HLT, HLGT or SMQ, in every study. It stays on this computer."
  >
    <Meddra />
  </Section>
  <Section
    title="FDA medical queries"
    about="FDA’s OCMQ list gives the tables by query, and lets you name a query in any question. It stays on this computer."
  >
    <Queries />
  </Section>
  <Section
    title="Confidence"
    about="How the six signals make one score, and where each level begins. Changes apply to new answers."
  >
    <ConfidenceForm saved={settings.confidence} />
  </Section>
  <Section
    title="Claude"
    about="Optional. Claude is sent the question and a description of the study, never a subject’s rows. The key is kept in the system’s keychain."
  >
    <ClaudeForm {settings} />
  </Section>
  <Section
    title="Hand over"
    about="Your words, cohorts, descriptions, conversations and marks on {study}, as one file for a colleague. It holds subject data, and is not encrypted."
  >
    <HandOver {study} />
  </Section>
  <Section
    title="Backup"
    about="One file with every study, conversation and the audit trail. It holds subject data, and is not encrypted."
  >
    <Backups />
  </Section>
  <Section title="Keyboard" about="Start typing anywhere in a conversation to ask.">
    <ul>
      {#each KEYS as [keys, does] (keys)}
        <li><kbd>{keys}</kbd>{does}</li>
      {/each}
    </ul>
  </Section>
</div>

<style>
  h1 {
    margin-bottom: 18px;
  }

  ul {
    display: grid;
    grid-template: repeat(5, auto) / 1fr 1fr;
    grid-auto-flow: column;
    gap: 6px 16px;
  }

  li {
    display: grid;
    grid-template-columns: 70px 1fr;
    place-items: center start;
  }
</style>
