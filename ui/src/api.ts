// Generated from the sage-api crate by `make types`. Do not edit.

/**
 * A follow-up or a correction of one earlier answer, whatever has been asked since.
 */
export type Amendment = { response_id: string, ask: string, };

export type Anchor = "start" | "middle" | "end";

export type AnswerLink = { query: string, conversation_id: string, };

/**
 * A backup that was written or restored.
 */
export type Backup = { file: string, 
/**
 * Of the home that it holds.
 */
verdict: TrailVerdict, 
/**
 * Where a restore put what the home held before.
 */
set_aside: string | null, };

/**
 * The values from `from` up to, but not including, `to`.
 */
export type Bin = { from: number, to: number, count: number, };

export type Blinding = "as_before" | { "blinded": Array<string> } | "unblinded";

export type Bounds = { x: number, y: number, width: number, height: number, };

export type CellChange = { column: string, before: JsonValue, after: JsonValue, };

export type Change = "changed" | "new" | "gone";

export type Chart = { form: ChartForm, axis: ChartAxis, categories: Array<string>, marks: Array<ChartMark>, };

export type ChartAxis = "count" | "percent" | "value";

export type ChartForm = "bars" | "lines" | "boxes";

export type ChartMark = { series: number, 
/**
 * A place in the chart's `categories`.
 */
category: number, value: number, 
/**
 * Of a box: the lowest value, the two quartiles and the highest.
 */
spread: [number, number, number, number] | null, 
/**
 * Values past a box's whiskers, or the end of a bar's open part.
 */
beyond?: Array<number>, 
/**
 * Its numbers, written out.
 */
text: string, opens: Opens | null, };

export type Check = { name: CheckName, outcome: CheckOutcome, 
/**
 * Its percent share of the verification signal.
 */
weight: number, details: string, };

export type CheckName = "intent_match" | "plausibility" | "cross_reference" | "bounds";

export type CheckOutcome = "passed" | "failed" | "not_applicable";

/**
 * One part of what a question was understood as.
 */
export type Chip = { kind: ChipKind, text: string, actions: Array<ChipAction>, };

export type ChipAction = { id: string, text: string, };

export type ChipKind = "measure" | "population" | "condition" | "grouping" | "default" | "add";

export type Choice = { id: number, text: string, };

export type Clarification = { message: string, options: Array<OpenQuestion>, suggested_rephrasing: string | null, };

export type ClaudeCall = { 
/**
 * The message that followed the system prompt, word for word.
 */
sent: string, reply: string | null, request_id: string | null, tokens: Tokens, };

/**
 * A model that SAGE can use.
 */
export type ClaudeModel = { id: string, name: string, retires_at: string | null, };

/**
 * Everything that went to Claude for one response.
 */
export type ClaudeUse = { model: string, 
/**
 * The host that was called.
 */
host: string, 
/**
 * The system prompt, word for word: the rules, then the study's description. Empty if nothing was sent.
 */
system: Array<string>, 
/**
 * Empty where an earlier reply was used again.
 */
calls: Array<ClaudeCall>, };

export type CodeMeaning = { code: string, decode: string | null, };

/**
 * What a reviewer said about one column of a study.
 */
export type ColumnNote = { dataset: string, column: string, label: string | null, 
/**
 * The `key` of a [`RoleChoice`].
 */
role: string | null, };

export type ColumnPurpose = "arm" | "visit" | "group" | "subject_id" | "measure" | "detail";

export type ConfidenceLevel = "high" | "medium" | "low" | "very_low";

export type ConfidenceSettings = { weights: Weights, thresholds: Thresholds, };

export type ConversationSummary = { id: string, study: string, 
/**
 * The first question, until the reviewer renames it. Empty while nothing has been asked.
 */
title: string, created_at: string, 
/**
 * The time of the latest turn.
 */
updated_at: string, turns: number, };

export type Curve = { series: number, 
/**
 * Each time at which a subject had the event or was censored, in order. Before the first, the curve is at 100.
 */
steps: Array<CurveStep>, 
/**
 * One for each of the plot's `times`.
 */
at_risk: Array<number>, };

export type CurveStep = { time: number, 
/**
 * The percent event-free from this time on.
 */
percent: number, interval: Interval | null, censored: number, };

/**
 * Every difference between two data cuts.
 */
export type CutChanges = { study: string, earlier_cut: string, data_cut: string, blinded: boolean, 
/**
 * Gravest first.
 */
highlights: Array<Highlight>, datasets: Array<DatasetChanges>, records: Array<RecordChange>, };

export type CutStanding = "newest" | "earlier" | "withdrawn";

/**
 * One import of a study.
 */
export type DataCut = { study: string, id: string, imported_at: string, synthetic: boolean, 
/**
 * What it does not hold, if it is blinded.
 */
withheld?: Array<Withheld>, sources: Array<SourceFile>, 
/**
 * Of the cut's own file. `None` for one from an earlier release that has not been opened since.
 */
sha256: string | null, 
/**
 * When that hash was recorded, if not by the import.
 */
hashed_at: string | null, is_withdrawn: boolean, 
/**
 * Why it cannot be opened.
 */
fault: string | null, };

export type DatasetChanges = { dataset: string, matched_by: string, new: number, changed: number, gone: number, 
/**
 * Columns that only one of the cuts has, and the like.
 */
notes: Array<string>, };

export type DatasetSummary = { name: string, label: string | null, rows: number, columns: number, };

/**
 * In points, from the top left.
 */
export type Drawing = { label: string, width: number, height: number, 
/**
 * The size of all its text, which was measured in a narrow typeface.
 */
text_size: number, 
/**
 * Later ones cover earlier ones.
 */
shapes: Array<Shape>, spots: Array<Spot>, };

/**
 * What the window shows of a [`crate::Figure`].
 */
export type DrawnFigure = { drawing: Drawing, 
/**
 * The same numbers, for whoever cannot see or point at the drawing.
 */
table: Grid, };

/**
 * A look behind one of an earlier answer's numbers.
 */
export type Drill = { response_id: string, 
/**
 * The row of that answer's `data` whose subjects to list, or `None` for all of them.
 */
row: { [key in string]: JsonValue } | null, 
/**
 * Lists this subject's source rows instead.
 */
subject: string | null, 
/**
 * Which of the row's numbers to open, if not its count of subjects.
 */
part?: DrillPart, };

export type DrillPart = "denominator" | "records" | "events" | "censored";

/**
 * A change to what an earlier answer was understood as.
 */
export type Edit = { response_id: string, 
/**
 * The id of one of that answer's [`crate::ChipAction`]s.
 */
action: string, };

/**
 * How words of the question were matched to the study.
 */
export type Entity = { text: string, resolved: string, 
/**
 * In a reviewer's words: `exact`, `synonym`, `spelling` and so on.
 */
method: string, score: number, };

export type ErrorCode = "blocked_phi" | "blocked_injection" | "blocked_sql" | "not_in_study" | "unsupported" | "too_long" | "timeout" | "cancelled" | "bad_request" | "query_failed" | "import_failed" | "unknown_study" | "bad_cut" | "needs_confirmation" | "storage" | "no_api_key" | "claude_failed";

/**
 * A response, with what the window needs to carry its conversation on.
 */
export type Exchange = { conversation_id: string, response: Response, 
/**
 * The marks of a profile that was read before.
 */
reviews: Array<ReviewMark>, };

export type Exhibit = { "kind": "table" } & Grid | { "kind": "figure" } & Figure | { "kind": "text", title: string, paragraphs: Array<string>, };

export type ExportFormat = "pdf" | "docx" | "xlsx" | "html" | "csv" | "json";

export type Figure = { title: string, 
/**
 * Every series in order, drawn or not, so that each keeps its colour. Marks give their place in this list.
 */
series: Array<string>, plot: Plot, notes: Array<string>, };

export type ForestLine = { label: string, marks: Array<ForestMark>, };

export type ForestMark = { series: number, estimate: number, interval: Interval, 
/**
 * The counts that were compared: "22/84 vs 6/86".
 */
counts: string, 
/**
 * The estimate and interval, written out.
 */
text: string, opens: Opens | null, 
/**
 * The p-value of a factor's interaction with treatment, on the first of its lines.
 */
interaction?: string, };

/**
 * How often a variable holds one value.
 */
export type Frequency = { 
/**
 * `None` for a missing value.
 */
value: string | null, rows: number, 
/**
 * Of the dataset's rows.
 */
percent: number, 
/**
 * The same, written out.
 */
share: string, };

/**
 * A table whose numbers are already rounded and written out.
 */
export type Grid = { 
/**
 * Empty where the question is title enough.
 */
title: string, columns: Array<GridColumn>, lines: Array<GridLine>, 
/**
 * Footnotes: what the cells hold, and the methods.
 */
notes: Array<string>, 
/**
 * Whether its lines are all of one kind, and may stand in any order.
 */
is_sortable?: boolean, };

export type GridCell = { text: string, opens?: Opens, 
/**
 * Where the text starts with "n/N", what the N leads to.
 */
denominator_opens?: Opens, 
/**
 * Its place in a sort, where its text would not give that.
 */
rank?: number, };

export type GridColumn = { heading: string, 
/**
 * A second line, such as "N = 86".
 */
aside: GridCell | null, is_numeric: boolean, 
/**
 * What it stands under, together with its neighbours that have the same.
 */
over?: GridColumn, 
/**
 * Whether its text repeats down runs of lines, and may stand once above each run.
 */
is_title?: boolean, };

export type GridLine = { 
/**
 * How far the first cell is indented: 0, 1 or 2.
 */
depth: number, 
/**
 * Whether it heads the deeper lines that follow.
 */
is_heading: boolean, 
/**
 * One for each column, except that a heading may have only its first.
 */
cells: Array<GridCell>, 
/**
 * Whether it is of all the lines above together.
 */
is_total?: boolean, };

export type Highlight = { matter: Matter, USUBJID: string, text: string, };

/**
 * Files to add to a study as a data cut.
 */
export type Import = { study: string, paths: Array<string>, 
/**
 * Of the CSV and SAS files, such as `shift_jis`. With none: UTF-8, else Windows-1252.
 */
encoding: string | null, 
/**
 * Whether to take files that do not look like the study's earlier ones.
 */
is_confirmed: boolean, blinding: Blinding, };

export type ImportProgress = { 
/**
 * What is being done now, such as the file being read.
 */
doing: string, 
/**
 * From 0 to 1.
 */
done: number, };

export type Interval = { low: number, high: number, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyState = "saved" | "from_environment" | "no_key" | "no_keychain" | "locked";

/**
 * Whether there is an API key. The key itself is in no type of this crate.
 */
export type KeyStatus = { state: KeyState, 
/**
 * What it means, and what to do next.
 */
message: string, };

export type Lane = { 
/**
 * The heading over this and the neighbouring lanes: "Dosing", "Adverse events" and so on.
 */
section: string, label: string, marks: Array<LaneMark>, };

export type LaneMark = { "kind": "span", from: number | null, to: number | null, text: string, is_alert: boolean, } | { "kind": "moment", day: number, text: string, is_alert: boolean, } | { "kind": "result", day: number, value: number, low: number | null, high: number | null, };

export type ListedStudy = { name: string, is_archived: boolean, };

export type LiverPoint = { series: number, subject: string, 
/**
 * The higher of ALT and AST.
 */
enzyme: number, bilirubin: number, 
/**
 * Whether bilirubin rose soon after the enzyme.
 */
is_circled: boolean, };

/**
 * Gravest first.
 */
export type Matter = "death" | "serious_event" | "withdrawal" | "lab_outlier";

export type Meaning = { "words": string } | { "terms": Array<string> } | { "choice": { key: string, text: string, } } | { "cohort": { reading: JsonValue, text: string, } };

/**
 * The MedDRA release that the user loaded.
 */
export type MeddraRelease = { 
/**
 * `None` for a release that does not state it.
 */
version: string | null, 
/**
 * UTC, as RFC 3339.
 */
loaded_at: string, preferred_terms: number, lower_level_terms: number, 
/**
 * Active Standardised MedDRA Queries.
 */
queries: number, };

/**
 * How an answer was made.
 */
export type Methodology = { data_source: string, population: string, filters_applied: Array<string>, 
/**
 * Runs unchanged in stock DuckDB on the data cut's file.
 */
sql: string, entities: Array<Entity>, 
/**
 * Each clinical default that the answer leaned on.
 */
defaults: Array<string>, 
/**
 * Lead-ins, remarks, and words that the reviewer agreed to leave out.
 */
ignored_words: Array<string>, 
/**
 * Earlier choices, corrections and saved words that shaped the reading.
 */
corrections_applied: Array<string>, 
/**
 * The question as SAGE understood it.
 */
restated: string, 
/**
 * `built-in`, `claude`, or `reviewer` for their own SQL.
 */
reader: string, 
/**
 * What came of a second reader's check, where Claude was turned on.
 */
second_reader?: SecondReader, study: string, data_cut: string, synthetic: boolean, blinded?: boolean, 
/**
 * The versioned plan that the SQL was written from.
 */
plan: JsonValue | null, 
/**
 * The reading that the plan was bound from, which follow-ups and edits change.
 */
reading: JsonValue | null, 
/**
 * The plans of an answer that has several. `sql` is then all of their queries, and `plan` is empty.
 */
parts?: Array<Part>, 
/**
 * The query for each subject's own values, where the statistics were worked out from those.
 */
values_sql?: string, 
/**
 * The formula of the statistical model, in the columns of `values_sql`.
 */
model?: string, 
/**
 * Each statistical method that was applied to what the SQL gives.
 */
methods?: Array<string>, steps: Array<StepTime>, 
/**
 * What was sent to Claude, if it was asked.
 */
claude?: ClaudeUse, };

/**
 * A monitor's table to export.
 */
export type Monitored = { "changes": string | null } | "open_queries" | { "rerun": string };

export type NamedCount = { name: string, subjects: number, };

/**
 * Whose narratives to write.
 */
export type NarrativesOf = "needed" | { "answer": string } | { "subjects": Array<string> };

export type OpenQuestion = { question: string, choices: Array<Choice>, };

/**
 * What a click leads to.
 */
export type Opens = { "subjects": { [key in string]: JsonValue } } | { "subject": string } | { "profile": string };

/**
 * A sponsor's own text column, whose values are sent only if the reviewer allows it.
 */
export type OwnColumn = { 
/**
 * `DATASET.COLUMN`.
 */
name: string, label: string, values: Array<string>, };

/**
 * One plan of a standard output.
 */
export type Part = { title: string, sql: string, plan: JsonValue, 
/**
 * The result of a part that is not in the answer's `data`, such as subtotals.
 */
rows: Array<{ [key in string]: JsonValue }> | null, 
/**
 * Whether its measures stand on the same rows of `data` as the other parts', where their groups allow.
 */
is_beside?: boolean, };

export type Plot = { "kind": "forest", axis: string, lines: Array<ForestLine>, is_of_ratios: boolean, } | { "kind": "scatter", across: string, up: string, points: Array<ScatterPoint>, } | { "kind": "survival", axis: string, times: Array<number>, curves: Array<Curve>, 
/**
 * Whether they rise from zero, as the percent who have had the event.
 */
is_cumulative: boolean, } | { "kind": "trend", axis: string, visits: Array<string>, points: Array<TrendPoint>, } | { "kind": "liver", enzyme_limit: number, bilirubin_limit: number, points: Array<LiverPoint>, 
/**
 * Whether the enzyme is alkaline phosphatase.
 */
is_cholestatic: boolean, } | { "kind": "timeline", lanes: Array<Lane>, } | { "kind": "chart" } & Chart | { "kind": "histogram", bins: Array<Bin>, };

/**
 * Why a request or a command failed. Programs act on the code; the message says what to do next.
 */
export type Problem = { code: ErrorCode, message: string, };

/**
 * The list of FDA's medical queries that the user loaded.
 */
export type QueryList = { file: string, sha256: string, 
/**
 * UTC, as RFC 3339.
 */
loaded_at: string, queries: number, terms: number, };

/**
 * Who reads a question.
 */
export type ReaderChoice = "auto" | "built-in" | "claude";

export type RecordChange = { dataset: string, USUBJID: string | null, change: Change, 
/**
 * Its term or test.
 */
name: string | null, day: number | null, 
/**
 * What else tells it from the subject's other records: its visit, date and result.
 */
about: string, 
/**
 * Of a changed record.
 */
cells: Array<CellChange>, };

/**
 * What came of making an answer again on the data that it was made from.
 */
export type Replay = { response_id: string, query: string, outcome: ReplayOutcome, 
/**
 * The outcome and anything that qualifies it, in sentences.
 */
message: string, 
/**
 * The cut that it ran on.
 */
data_cut: string | null, changes: Array<RowChange>, };

export type ReplayOutcome = "identical" | "different" | "not_run";

/**
 * One turn of a conversation. As JSON, an object with one key: `{"ask": "..."}`.
 */
export type Request = { "ask": string } | { "choose": Array<number> } | { "sql": string } | { "reset": boolean } | { "edit": Edit } | { "amend": Amendment } | { "drill": Drill } | { "output": string } | { "profile": string };

/**
 * A conversation's answers, made again on another data cut.
 */
export type Rerun = { 
/**
 * The new conversation that holds the new answers.
 */
conversation_id: string, data_cut: string, 
/**
 * When that cut was imported.
 */
imported_at: string, answers: Array<RerunAnswer>, };

export type RerunAnswer = { before: Response, 
/**
 * Of type `error` where the other cut cannot answer the question.
 */
after: Response, changed: boolean, 
/**
 * Changed records and counts come first.
 */
changes: Array<RowChange>, 
/**
 * So many of the last `changes` are only drift.
 */
drifted: number, 
/**
 * `None` where the subjects behind the answer cannot be told, as for a count in the reviewer's own SQL.
 */
subjects: SubjectChanges | null, };

/**
 * The reply to any [`crate::Request`].
 */
export type Response = { response_id: string, query: string, type: ResponseType, timestamp: string, 
/**
 * Plain text. A pair of `**` marks emphasis, and nothing else is markup.
 */
answer: string | null, 
/**
 * One row a group, with no total rows.
 */
data: Array<{ [key in string]: JsonValue }> | null, 
/**
 * What each column of `data` holds.
 */
columns: Array<ResultColumn>, 
/**
 * The measures over all groups together.
 */
totals: { [key in string]: JsonValue } | null, 
/**
 * The result laid out as tables, figures and text. This is what the window and each export show.
 */
exhibits?: Array<Exhibit>, 
/**
 * Whether `data` was cut at the row limit.
 */
truncated: boolean, 
/**
 * Ways in which the data could mislead, to be shown next to the number.
 */
warnings: Array<string>, confidence_score: number, confidence_level: ConfidenceLevel, confidence_explanation: string, confidence_components: { [key in SignalName]?: Signal }, 
/**
 * Why the score is below the weighted sum of its signals.
 */
confidence_cap: string | null, verification: Array<Check>, understood_as: Array<Chip>, 
/**
 * The question, cut where its words pass from one chip to another.
 */
read_as?: Array<Stretch>, 
/**
 * What this turn taught, which "remember that" would save for the study.
 */
lesson?: SavedPhrase, methodology: Methodology | null, clarification: Clarification | null, error: Problem | null, 
/**
 * Questions to ask next.
 */
suggestions: Array<string>, execution_time_ms: number, cached: boolean, 
/**
 * What was sent to Claude, where there is no methodology to hold it.
 */
claude?: ClaudeUse, };

export type ResponseType = "answer" | "clarification" | "error" | "greeting" | "help" | "conversation";

export type ResultColumn = { 
/**
 * The key in each row.
 */
name: string, label: string, purpose: ColumnPurpose, unit: string | null, };

export type ReviewMark = { status: ReviewStatus, note: string, os_user: string, recorded_at: string, trail_entry: number, };

export type ReviewStatus = "reviewed" | "queried";

/**
 * A role that a column can be given.
 */
export type RoleChoice = { key: string, title: string, };

export type RowChange = { 
/**
 * The row's group or subject. Empty for a result with no groups.
 */
row: string, kind: RowChangeKind, cells: Array<CellChange>, 
/**
 * Given for the first changed groups of a rerun.
 */
subjects: SubjectChanges | null, };

export type RowChangeKind = "added" | "removed" | "changed";

export type RowOrder = { variable: string, descending: boolean, };

export type RowsPage = { 
/**
 * Each column has its variable's name as its `aside`.
 */
table: Grid, 
/**
 * How many matching rows stand before this page.
 */
offset: number, 
/**
 * How many rows match, on all pages.
 */
matching: number, };

/**
 * Which of a dataset's rows to show.
 */
export type RowsQuery = { dataset: string, 
/**
 * A row must meet all of them.
 */
filters: Array<ValueFilter>, 
/**
 * Words that must each be in some value of the row, in any case. Empty for every row.
 */
search: string, order: RowOrder | null, 
/**
 * Counted from 0.
 */
page: number, };

/**
 * Words that a reviewer has taught SAGE for one study.
 */
export type SavedPhrase = { phrase: string, meaning: Meaning, };

export type ScatterPoint = { series: number, subject: string, across: number, up: number, };

export type SecondReader = "agreed" | "unchecked";

/**
 * What to export or replay, by its id.
 */
export type Selection = { "response": string } | { "conversation": string };

/**
 * What a reviewer can set, for every study. The API key is not here: it lives in the OS keychain alone.
 */
export type Settings = { reader: ReaderChoice, 
/**
 * Whether the reviewer has saved a key or chosen a reader that asks Claude. `auto` alone may be only a default.
 */
is_claude_on: boolean, model: string, 
/**
 * Where Claude is reached, if not at Anthropic's own address.
 */
base_url: string | null, 
/**
 * The header that carries the key, if it is not a bearer token.
 */
key_header: string | null, 
/**
 * For a key that is not scoped to a workspace.
 */
workspace_id: string | null, 
/**
 * Used instead of the system's proxy. Its password is in the keychain.
 */
proxy: string | null, confidence: ConfidenceSettings, theme: Theme, };

export type Shape = { "kind": "box", bounds: Bounds, tone: Tone, opacity: number, } | { "kind": "area", points: Array<[number, number]>, tone: Tone, opacity: number, } | { "kind": "line", points: Array<[number, number]>, width: number, dashes: Array<number>, tone: Tone, } | { "kind": "text", x: number, y: number, text: string, anchor: Anchor, angle: number, is_bold: boolean, tone: Tone, };

/**
 * What the reviewer lets Claude be told of one study.
 */
export type Sharing = { 
/**
 * `None` until the reviewer has seen what would be sent.
 */
is_allowed: boolean | null, 
/**
 * The sponsor's own columns whose values may be sent, each as `DATASET.COLUMN`.
 */
columns: Array<string>, };

/**
 * What would be sent of a study.
 */
export type SharingPreview = { sharing: Sharing, 
/**
 * The study's description, word for word.
 */
description: string, own_columns: Array<OwnColumn>, };

export type Signal = { score: number, weight: number, 
/**
 * The colour band of `score`.
 */
level: ConfidenceLevel, details: string, };

export type SignalName = "understanding" | "entity_resolution" | "metadata_coverage" | "verification" | "result_sanity" | "execution";

export type SourceFile = { file: string, sha256: string, bytes: number, };

/**
 * A place to point at.
 */
export type Spot = { bounds: Bounds, 
/**
 * Its first line names what is there.
 */
tip: string, opens: Opens | null, };

/**
 * A table or figure of the standard safety review.
 */
export type StandardOutput = { 
/**
 * What to send as a [`crate::Request::Output`].
 */
id: string, 
/**
 * The heading that it is listed under.
 */
section: string, title: string, 
/**
 * Why this study cannot give it.
 */
lacking: string | null, };

export type Step = "sanitize" | "extract" | "consult" | "resolve" | "context" | "generate" | "validate" | "execute" | "verify" | "score" | "explain";

export type StepTime = { step: Step, ms: number, };

/**
 * A response as it was shown, with what an auditor needs to place it.
 */
export type StoredResponse = { response: Response, request: Request, conversation_id: string, study: string, data_cut: string, os_user: string, app_version: string, recorded_at: string, 
/**
 * The number of the trail entry that covers this response.
 */
trail_entry: number, trail_hash: string, 
/**
 * Oldest first. The last one stands.
 */
reviews: Array<ReviewMark>, };

/**
 * Some of a question's words.
 */
export type Stretch = { text: string, 
/**
 * The place in `understood_as` of the chip that they gave.
 */
chip: number | null, 
/**
 * Whether they played no part.
 */
is_set_aside: boolean, };

/**
 * What one data cut of a study holds.
 */
export type StudySummary = { name: string, data_cut: string, imported_at: string, standing: CutStanding, 
/**
 * Whether the data were generated, and describe no real person.
 */
synthetic: boolean, 
/**
 * What it does not hold, if it is blinded.
 */
withheld: Array<Withheld> | null, subjects: number, datasets: Array<DatasetSummary>, populations: Array<NamedCount>, arms: Array<NamedCount>, 
/**
 * The percent of columns that are documented.
 */
metadata_coverage: number, warnings: Array<string>, 
/**
 * What was found of the shape of the data, and how it is handled.
 */
findings: Array<string>, starter_questions: Array<string>, };

export type SubjectChanges = { came: Array<string>, went: Array<string>, 
/**
 * Those who are in both, with other records or values.
 */
changed?: Array<string>, };

export type SubjectMark = { USUBJID: string, status: ReviewStatus, note: string, by: string, 
/**
 * UTC, as RFC 3339.
 */
at: string, 
/**
 * The cut that was looked at.
 */
data_cut: string, 
/**
 * Whether it came in a hand-over file, so that `by` and `at` are only what that file says.
 */
is_handed_over: boolean, };

/**
 * What came of taking in a colleague's hand-over file.
 */
export type TakenOver = { study: string, from: string, 
/**
 * What was added, and what was left as it was, a sentence each.
 */
said: Array<string>, };

export type Theme = "system" | "light" | "dark";

/**
 * The lowest score of each level.
 */
export type Thresholds = { high: number, medium: number, low: number, };

export type Tokens = { 
/**
 * Input that was neither read from the prompt cache nor written to it.
 */
input: number, cache_read: number, cache_written: number, output: number, };

/**
 * What a colour is for. Paper and each of the window's themes have their own for each.
 */
export type Tone = "ink" | "soft" | "rule" | "accent" | "caution" | "alert" | { "series": number };

export type TrailEntry = { 
/**
 * From 1, with no gaps.
 */
number: number, 
/**
 * UTC, as RFC 3339.
 */
recorded_at: string, os_user: string, app_version: string, kind: TrailKind, study: string | null, data_cut: string | null, conversation_id: string | null, response_id: string | null, 
/**
 * For a turn of a conversation, the SHA-256 of its stored request and response.
 */
turn_hash: string | null, details: JsonValue, previous_hash: string, hash: string, 
/**
 * The stored response that `response_id` names. It is looked up, and is no part of the entry.
 */
about?: AnswerLink, };

/**
 * The first bad entry.
 */
export type TrailFault = { entry: number, kind: TrailFaultKind, message: string, };

export type TrailFaultKind = "changed" | "removed" | "out_of_order" | "response_changed" | "cut_off" | "replaced" | "unwitnessed";

/**
 * Which trail entries to list. An entry must meet every part that is set.
 */
export type TrailFilter = { 
/**
 * Empty for every kind.
 */
kinds: Array<TrailKind>, study: string | null, os_user: string | null, conversation_id: string | null, response_id: string | null, 
/**
 * The first UTC day, as YYYY-MM-DD.
 */
from: string | null, 
/**
 * The last UTC day, as YYYY-MM-DD.
 */
to: string | null, 
/**
 * Text in the details. The letters A to Z match in either case.
 */
text: string | null, 
/**
 * Where the page starts: the last page's [`TrailPage::next`].
 */
before: number | null, 
/**
 * The most entries in a page, or `None` for all of them.
 */
limit: number | null, };

export type TrailKind = "import" | "question" | "choice" | "edit" | "sql" | "correction" | "settings" | "export" | "review" | "replay" | "rename" | "delete" | "seal" | "withdraw" | "archive" | "backup" | "restore" | "witness" | "subject" | "take_over";

export type TrailPage = { 
/**
 * Newest first.
 */
entries: Array<TrailEntry>, 
/**
 * How many entries meet the filter, over all pages.
 */
total: number, 
/**
 * The [`TrailFilter::before`] of the next page, if there is one.
 */
next: number | null, };

export type TrailVerdict = { 
/**
 * How many entries are sound, counting from the first.
 */
entries: number, 
/**
 * The hash of the last of those. Kept somewhere else, it shows later that none of them was rewritten.
 */
hash: string, 
/**
 * `None` if the whole trail is intact.
 */
fault: TrailFault | null, 
/**
 * Each data cut that was changed or is missing, in a sentence.
 */
bad_cuts?: Array<string>, 
/**
 * What the check could not show.
 */
notes?: Array<string>, };

export type TrendPoint = { series: number, 
/**
 * A place in the plot's `visits`.
 */
visit: number, n: number, mean: number, interval: Interval | null, opens: Opens | null, };

/**
 * What a question would be read as, if it were asked as it stands.
 */
export type Understanding = { restated: string, 
/**
 * Words that have found no place, and would be asked about.
 */
unplaced: Array<string>, };

export type ValueFilter = { variable: string, 
/**
 * As a [`Frequency`] writes it.
 */
value: string | null, };

/**
 * One column of a dataset, as the data browser describes it.
 */
export type Variable = { name: string, label: string | null, 
/**
 * In a reviewer's words: `Text`, `Number`, `Date` and so on.
 */
kind: string, 
/**
 * Where the label came from, or `None` for a column that nothing describes.
 */
described_by: string | null, is_key: boolean, missing: number, distinct: number, range: [number, number] | null, code_list: Array<CodeMeaning>, };

/**
 * Each signal's share of the score. They add up to 100.
 */
export type Weights = { understanding: number, entity_resolution: number, metadata_coverage: number, verification: number, result_sanity: number, execution: number, };

/**
 * What a blinded data cut does not hold: a whole dataset, a column of it, or the rows of one of its parameters.
 */
export type Withheld = { dataset: string, column: string | null, parameter: string | null, why: string, };

/**
 * Where the review of one subject stands.
 */
export type WorkItem = { USUBJID: string, 
/**
 * Queried while any query is open.
 */
status: ReviewStatus | null, 
/**
 * Whether the subject's records differ from those that the last mark was made on.
 */
changed_since_review: boolean, 
/**
 * Oldest first.
 */
marks: Array<SubjectMark>, };

export type Row = { [key in string]: JsonValue };

export const DEFAULT_CONFIDENCE: ConfidenceSettings = {"weights":{"understanding":30,"entity_resolution":15,"metadata_coverage":10,"verification":20,"result_sanity":5,"execution":20},"thresholds":{"high":90,"medium":70,"low":50}};

export const CLASSIC_WEIGHTS: Weights = {"understanding":0,"entity_resolution":40,"metadata_coverage":30,"verification":0,"result_sanity":10,"execution":20};
