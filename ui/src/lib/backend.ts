import { Channel, invoke } from '@tauri-apps/api/core';
import { getCurrentWebview } from '@tauri-apps/api/webview';
import type * as api from '../api';

export { getVersion as version } from '@tauri-apps/api/app';

/** Every command rejects with a `Problem`. Anything else is a fault in the window, and is shown as one. */
export function asProblem(error: unknown): api.Problem {
  const isProblem = typeof error === 'object' && error !== null && 'code' in error && 'message' in error;
  return isProblem ? (error as api.Problem) : { code: 'bad_request', message: String(error) };
}

export type Task<T> = { result: Promise<T>; cancel: () => void };
export type OnProgress = (progress: api.ImportProgress) => void;

function start<T, Progress>(command: string, args: object, onProgress: (progress: Progress) => void): Task<T> {
  const task = crypto.getRandomValues(new Uint32Array(1))[0];
  return {
    result: invoke<T>(command, { ...args, task, progress: new Channel(onProgress) }),
    cancel: () => void invoke('cancel', { task }),
  };
}

export const studies = () => invoke<api.ListedStudy[]>('studies');
export const studyInUse = () => invoke<string>('study_in_use');
export const renameStudy = (from: string, to: string) => invoke<string>('rename_study', { from, to });
export const archiveStudy = (name: string, isArchived: boolean) => invoke<null>('archive_study', { name, isArchived });
export const withdrawCut = (cut: string, isWithdrawn: boolean, reason: string) =>
  invoke<null>('withdraw_cut', { cut, isWithdrawn, reason });
export const backup = (onProgress: OnProgress) =>
  start<api.Backup | null, api.ImportProgress>('backup', {}, onProgress);
export const pickPath = (title: string, isFolder = false) => invoke<string | null>('pick_path', { title, isFolder });
export const restore = (file: string) => invoke<api.Backup>('restore', { file });
export const openStudy = (name: string | null, cut?: string) => invoke<api.StudySummary>('open_study', { name, cut });
export const pickPaths = (folder: boolean) => invoke<string[]>('pick_paths', { folder });
export const importStudy = (files: api.Import, onProgress: OnProgress) =>
  start<api.StudySummary, api.ImportProgress>('import_study', { import: files }, onProgress);

export const respond = (
  conversation: string | null,
  request: api.Request,
  onStep: (step: api.Step) => void,
  dataCut?: string,
) => start<api.Exchange, api.Step>('respond', { conversation, request, dataCut }, onStep);
export const completions = (typed: string) => invoke<string[]>('completions', { typed });
export const understanding = (conversation: string | null, typed: string) =>
  invoke<api.Understanding | null>('understanding', { conversation, typed });

export const conversations = (study: string, search: string) =>
  invoke<api.ConversationSummary[]>('conversations', { study, search });
export const turns = (conversation: string) => invoke<api.StoredResponse[]>('turns', { conversation });
export const renameConversation = (conversation: string, title: string) =>
  invoke<null>('rename_conversation', { conversation, title });
export const deleteConversation = (conversation: string) => invoke<null>('delete_conversation', { conversation });

export const exportAnswers = (selection: api.Selection, format: api.ExportFormat) =>
  invoke<string[]>('export', { selection, format });
export const mark = (responseId: string, status: api.ReviewStatus, note: string) =>
  invoke<api.ReviewMark>('mark', { responseId, status, note });
export const replay = (selection: api.Selection) => invoke<api.Replay[]>('replay', { selection });
export const replayFile = (onProgress: OnProgress) =>
  start<api.Replay[], api.ImportProgress>('replay_file', {}, onProgress);
export const dataCuts = (study: string) => invoke<api.DataCut[]>('data_cuts', { study });
export const rerun = (conversation: string) => start<api.Rerun, never>('rerun', { conversation }, () => {});
export const isRerun = (conversation: string) => invoke<boolean>('is_rerun', { conversation });
export const reopenRerun = (conversation: string) =>
  start<api.Rerun, never>('reopen_rerun', { conversation }, () => {});
export const trail = (filter: api.TrailFilter) => invoke<api.TrailPage>('trail', { filter });
export const verifyTrail = () => invoke<api.TrailVerdict>('verify_trail');
export const exportTrail = (filter: api.TrailFilter, format: api.ExportFormat) =>
  invoke<string[]>('export_trail', { filter, format });

export const previewBlinding = (files: api.Import, onProgress: OnProgress) =>
  start<api.Withheld[], api.ImportProgress>('preview_blinding', { import: files }, onProgress);
export const changes = (since: string, dataset: string | null, words: string, most: number) =>
  invoke<api.CutChanges>('changes', { since, dataset, words, most });
export const followUpDemo = () => invoke<api.StudySummary>('follow_up_demo');
export const worklist = (cut?: string) => invoke<api.WorkItem[]>('worklist', { cut });
export const subjectChanges = (cut: string, subject: string) =>
  invoke<api.RecordChange[]>('subject_changes', { cut, subject });
export const markSubject = (cut: string, subject: string, status: api.ReviewStatus, note: string) =>
  invoke<api.SubjectMark>('mark_subject', { cut, subject, status, note });
export const saveCohort = (name: string, responseId: string, isConfirmed: boolean) =>
  invoke<number>('save_cohort', { name, responseId, isConfirmed });
export const exportMonitored = (what: api.Monitored, format: api.ExportFormat) =>
  invoke<string[]>('export_monitored', { what, format });
export const handOver = (withCuts: boolean) => invoke<string[]>('hand_over', { withCuts });
export const takeOver = (file: string, into: string | null, onProgress: OnProgress) =>
  start<api.TakenOver, api.ImportProgress>('take_over', { file, into }, onProgress);

export const standardOutputs = () => invoke<api.StandardOutput[]>('standard_outputs');
export const drawFigure = (figure: api.Figure, width: number) =>
  invoke<api.DrawnFigure>('draw_figure', { figure, width });
export const reviewPack = (onProgress: OnProgress) =>
  start<string[], api.ImportProgress>('review_pack', {}, onProgress);
export const narratives = (of: api.NarrativesOf, onProgress: OnProgress) =>
  start<string[], api.ImportProgress>('narratives', { of }, onProgress);

export const keyStatus = () => invoke<api.KeyStatus>('key_status');
export const saveKey = (key: string) => invoke<api.KeyStatus>('save_key', { key });
export const removeKey = () => invoke<api.KeyStatus>('remove_key');
export const testKey = () => invoke<string>('test_key');
export const sharing = () => invoke<api.Sharing>('sharing');
export const previewSharing = (sharing: api.Sharing) => invoke<api.SharingPreview>('preview_sharing', { sharing });
export const saveSharing = (sharing: api.Sharing) => invoke<null>('save_sharing', { sharing });
export const models = () => invoke<api.ClaudeModel[]>('models');

export const variables = (dataset: string) => invoke<api.Variable[]>('variables', { dataset });
export const frequencies = (dataset: string, variable: string) =>
  invoke<api.Frequency[]>('frequencies', { dataset, variable });
export const rows = (query: api.RowsQuery, dataCut?: string) => invoke<api.RowsPage>('rows', { query, dataCut });
export const terms = () => invoke<string[]>('terms');

export const columnNotes = () => invoke<api.ColumnNote[]>('column_notes');
export const columnRoles = (dataset: string, column: string) =>
  invoke<api.RoleChoice[]>('column_roles', { dataset, column });
export const saveColumnNote = (note: api.ColumnNote) => invoke<api.StudySummary>('save_column_note', { note });
export const removeColumnNote = (dataset: string, column: string) =>
  invoke<api.StudySummary>('remove_column_note', { dataset, column });

export const meddra = () => invoke<api.MeddraRelease | null>('meddra');
export const loadMeddra = (folder: string) => invoke<api.MeddraRelease>('load_meddra', { folder });
export const removeMeddra = () => invoke<null>('remove_meddra');
export const queryList = () => invoke<api.QueryList | null>('query_list');
export const setQueryList = (file: string | null) => invoke<api.StudySummary>('set_query_list', { file });

export const settings = () => invoke<api.Settings>('settings');
export const saveSettings = (settings: api.Settings) => invoke<null>('save_settings', { settings });
export const phrases = () => invoke<api.SavedPhrase[]>('phrases');
export const savePhrase = (phrase: api.SavedPhrase, isConfirmed: boolean) =>
  invoke<null>('save_phrase', { phrase, isConfirmed });
export const removePhrase = (phrase: string) => invoke<null>('remove_phrase', { phrase });

/** Reports files held over the window, and those dropped on it. Returns a function that stops listening. */
export function watchDrops(onHover: (hovering: boolean) => void, onDrop: (paths: string[]) => void) {
  const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
    if (payload.type !== 'over') onHover(payload.type === 'enter' && payload.paths.length > 0);
    if (payload.type === 'drop' && payload.paths.length > 0) onDrop(payload.paths);
  });
  return () => void listening.then((stop) => stop());
}
