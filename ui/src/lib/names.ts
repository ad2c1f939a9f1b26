import type {
  CheckName,
  CheckOutcome,
  ConfidenceLevel,
  Meaning,
  ReviewStatus,
  SignalName,
  Step,
  TrailKind,
} from '../api';

export const LEVELS: Record<ConfidenceLevel, string> = {
  high: 'High',
  medium: 'Medium',
  low: 'Low',
  very_low: 'Very low',
};

export const SIGNALS: Record<SignalName, string> = {
  understanding: 'Understanding',
  entity_resolution: 'Term matching',
  metadata_coverage: 'Metadata coverage',
  verification: 'Verification',
  result_sanity: 'Result sanity',
  execution: 'Execution',
};

export const SIGNAL_ORDER = Object.keys(SIGNALS) as SignalName[];

export const CHECKS: Record<CheckName, string> = {
  intent_match: 'SQL matches the question',
  plausibility: 'Result is plausible',
  cross_reference: 'Independent recount',
  bounds: 'Within bounds',
};

export const OUTCOMES: Record<CheckOutcome, string> = {
  passed: 'Passed',
  failed: 'Failed',
  not_applicable: 'Not checked',
};

export const STEPS: Record<Step, { name: string; running: string }> = {
  sanitize: { name: 'Screen', running: 'Screening the question' },
  extract: { name: 'Match terms', running: 'Matching your words to the study' },
  consult: { name: 'Ask Claude', running: 'Claude is reading the question too' },
  resolve: { name: 'Choose data', running: 'Choosing the dataset and population' },
  context: { name: 'Context', running: 'Gathering context' },
  generate: { name: 'Write SQL', running: 'Writing the query' },
  validate: { name: 'Validate', running: 'Validating the query' },
  execute: { name: 'Run', running: 'Running the query' },
  verify: { name: 'Verify', running: 'Verifying the result' },
  score: { name: 'Score', running: 'Scoring confidence' },
  explain: { name: 'Explain', running: 'Writing the answer' },
};

export function describeMeaning(meaning: Meaning) {
  if ('words' in meaning) return { kind: 'Synonym', text: meaning.words };
  if ('terms' in meaning) return { kind: 'Term group', text: meaning.terms.join(', ') };
  if ('cohort' in meaning) return { kind: 'Cohort', text: meaning.cohort.text };
  return { kind: 'Saved choice', text: meaning.choice.text };
}

export const MARKS: Record<ReviewStatus, { name: string; tone: ConfidenceLevel }> = {
  reviewed: { name: 'Reviewed', tone: 'high' },
  queried: { name: 'Queried', tone: 'low' },
};

export const TRAIL_KINDS: Record<TrailKind, string> = {
  import: 'Import',
  question: 'Question',
  choice: 'Choice',
  edit: 'Edit',
  sql: 'SQL',
  correction: 'Correction',
  settings: 'Settings',
  export: 'Export',
  review: 'Review',
  replay: 'Replay',
  rename: 'Rename',
  delete: 'Delete',
  seal: 'Cut’s hash',
  withdraw: 'Withdrawal',
  archive: 'Archive',
  backup: 'Backup',
  restore: 'Restore',
  witness: 'Head lost',
  subject: 'Subject mark',
  take_over: 'Hand-over',
};
