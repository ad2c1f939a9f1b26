use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sage_api::{
    CheckOutcome, ColumnPurpose, Edit, Import, Methodology, ReaderChoice, Request, Response, ResponseType, Row,
};
use sage_engine::{Cancel, Control, Conversation, Engine, Study};
use serde_json::Value;
use tempfile::TempDir;

/// A dataset's name and its CSV, in which cells may be padded and `#` starts a comment.
pub type Table<'a> = (&'a str, &'a str);

/// A question and the [`gist`] of its answer. In the question, ` >> ` separates the turns of a conversation.
pub type Case<'a> = (&'a str, &'a str);

pub fn import(engine: &Engine, tables: &[Table]) -> Arc<Study> {
    let folder = TempDir::new().unwrap();
    for (name, text) in tables {
        let lines = text.lines().filter_map(|line| line.split('#').next()).filter(|line| !line.trim().is_empty());
        let csv: String =
            lines.map(|line| line.split(',').map(str::trim).collect::<Vec<_>>().join(",") + "\n").collect();
        fs::write(folder.path().join(format!("{name}.csv")), csv).unwrap();
    }
    engine.import(&Import::of("invented", &[folder.path().to_owned()]), &mut |_| {}, &Cancel::default()).unwrap()
}

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

/// An invented study of `tests/rounds`, or a public one of `../shared`.
pub fn opened(study: &str) -> Chat {
    let invented = Some(checkout().join("tests/rounds").join(study)).filter(|folder| folder.exists());
    let folder = invented.unwrap_or_else(|| checkout().join("../shared/studies").join(study));
    Chat::opening(|engine| engine.import(&Import::of(study, &[folder]), &mut |_| {}, &Cancel::default()).unwrap())
}

/// A study that is imported once, for every test that asks about it.
pub struct Shared {
    pub tables: &'static [Table<'static>],
    study: OnceLock<Arc<Study>>,
}

impl Shared {
    pub const fn new(tables: &'static [Table<'static>]) -> Self {
        Self { tables, study: OnceLock::new() }
    }

    pub fn chat(&self) -> Chat {
        Chat::about(self.study.get_or_init(|| Chat::importing(self.tables).into_study()))
    }

    pub fn ask(&self, turns: &str) -> Response {
        self.chat().ask(turns)
    }

    /// Each answer is its subjects' ids.
    #[track_caller]
    pub fn lists(&self, cases: &[Case]) {
        self.gives("USUBJID", cases);
    }

    /// Each answer is its subjects over its denominator.
    #[track_caller]
    pub fn counts(&self, cases: &[Case]) {
        self.gives("subjects/denominator", cases);
    }

    #[track_caller]
    pub fn gives(&self, measures: &str, cases: &[Case]) {
        let mut chat = self.chat();
        let misses = cases.iter().filter_map(|(turns, expected)| {
            chat.reset();
            let response = chat.ask(turns);
            let found = gist(&response, measures);
            (found != *expected)
                .then(|| format!("{turns}\n  expected {expected}\n  found    {found}\n  {}", said(&response)))
        });
        let misses: Vec<_> = misses.collect();
        assert!(misses.is_empty(), "\n{}", misses.join("\n"));
    }

    #[track_caller]
    pub fn is_high(&self, question: &str) -> bool {
        let response = self.ask(question);
        assert_answered(&response);
        response.confidence_score >= 90
    }

    /// Whether the Study view says this.
    pub fn finds(&self, words: &str) -> bool {
        self.chat().conversation.study().findings().iter().any(|finding| finding.contains(words))
    }

    /// The numbers in the answer's warning that has these words, if it has one.
    #[track_caller]
    pub fn warning(&self, question: &str, words: &str) -> Option<Vec<u32>> {
        let response = self.ask(question);
        assert_answered(&response);
        let warning = response.warnings.iter().find(|warning| warning.contains(words))?;
        Some(warning.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect())
    }
}

/// A conversation with a store of its own, so that nothing one test saves reaches another.
pub struct Chat {
    pub engine: Engine,
    pub conversation: Conversation,
    pub home: TempDir,
}

impl Chat {
    pub fn opening(study: impl FnOnce(&Engine) -> Arc<Study>) -> Self {
        let home = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let engine = Engine::open(home.path()).unwrap();
        Self { conversation: Conversation::new(study(&engine)), engine, home }
    }

    pub fn about(study: &Arc<Study>) -> Self {
        Self::opening(|_| Arc::clone(study))
    }

    pub fn importing(tables: &[Table]) -> Self {
        Self::opening(|engine| import(engine, tables))
    }

    /// Its home stays, in the target folder, since a cut whose file is gone does not answer.
    pub fn into_study(self) -> Arc<Study> {
        drop(self.home.keep());
        Arc::clone(self.conversation.study())
    }

    /// As after closing the app and opening it again.
    pub fn reopened(self) -> Self {
        let Self { engine, conversation, home } = self;
        let id = conversation.id().to_owned();
        drop((engine, conversation));
        let engine = Engine::open(home.path()).unwrap();
        Self { conversation: engine.resume(&id).unwrap(), engine, home }
    }

    pub fn send(&mut self, request: Request) -> Response {
        let control = Control { reader: Some(ReaderChoice::BuiltIn), ..Control::default() };
        self.engine.respond(&mut self.conversation, request, &control)
    }

    /// The response to the last turn. A turn in square brackets takes the choice or the chip's edit with those words.
    pub fn ask(&mut self, turns: &str) -> Response {
        turns.split(" >> ").fold(Response::default(), |last, turn| {
            self.send(match turn.strip_prefix('[').and_then(|words| words.strip_suffix(']')) {
                Some(words) if last.clarification.is_some() => Request::Choose(vec![choice(&last, words)]),
                Some(words) => Request::Edit(edit(&last, words)),
                None => Request::Ask(turn.to_owned()),
            })
        })
    }

    pub fn who(&mut self, turns: &str) -> String {
        gist(&self.ask(turns), "USUBJID")
    }

    pub fn reset(&mut self) -> Response {
        self.send(Request::Reset(true))
    }
}

/// An answer in one line: each row's groups and then its `measures`, with the rows sorted.
/// Any other response is its error code, or else its type.
pub fn gist(response: &Response, measures: &str) -> String {
    if let Some(problem) = &response.error {
        return text(&serde_json::json!(problem.code));
    }
    let Some(data) = &response.data else { return text(&serde_json::json!(response.kind)) };
    if let Some(check) = response.verification.iter().find(|check| check.outcome == CheckOutcome::Failed) {
        return format!("failed a check: {}", check.details);
    }
    let line = |row: &Row| {
        let numbers: Vec<_> =
            measures.split('/').map(|name| row.get(name).map_or(format!("no {name}"), text)).collect();
        [groups(response, row), vec![numbers.join("/")]].concat().join(" ")
    };
    let mut lines: Vec<_> = data.iter().map(line).collect();
    lines.sort();
    lines.join(", ")
}

pub fn groups(response: &Response, row: &Row) -> Vec<String> {
    let purposes = [ColumnPurpose::Arm, ColumnPurpose::Visit, ColumnPurpose::Group];
    let columns = response.columns.iter().filter(|column| purposes.contains(&column.purpose));
    columns.map(|column| text(&row[&column.name])).collect()
}

/// Numbers have at most two decimals, and a missing value is `-`.
pub fn text(cell: &Value) -> String {
    match cell {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or(other.to_string(), |number| ((number * 100.0).round() / 100.0).to_string()),
    }
}

/// What the reviewer was told, for the message of a failed test.
pub fn said(response: &Response) -> String {
    let restated = response.methodology.iter().map(|methodology| format!("understood as: {}", methodology.restated));
    let asked = response.clarification.iter().flat_map(|clarification| &clarification.options).map(|open| {
        format!("{} {:?}", open.question, open.choices.iter().map(|choice| &choice.text).collect::<Vec<_>>())
    });
    let refused = response.error.iter().map(ToString::to_string);
    response.answer.iter().cloned().chain(restated).chain(asked).chain(refused).collect::<Vec<_>>().join(" | ")
}

pub fn is_answered(response: &Response) -> bool {
    response.kind == ResponseType::Answer
        && response.verification.iter().all(|check| check.outcome != CheckOutcome::Failed)
}

#[track_caller]
pub fn assert_answered(response: &Response) {
    assert!(is_answered(response), "{}: {} {}", response.query, said(response), response.confidence_explanation);
}

#[track_caller]
pub fn methodology(response: &Response) -> &Methodology {
    response.methodology.as_ref().unwrap_or_else(|| panic!("{}: {}", response.query, said(response)))
}

/// The id of the first choice with these words, among the open questions.
#[track_caller]
pub fn choice(response: &Response, words: &str) -> u32 {
    let mut choices = response.clarification.iter().flat_map(|asked| &asked.options).flat_map(|open| &open.choices);
    let found = choices.find(|choice| choice.text.to_lowercase().contains(words));
    found.unwrap_or_else(|| panic!("no choice says \"{words}\": {}", said(response))).id
}

#[track_caller]
fn edit(response: &Response, words: &str) -> Edit {
    let mut actions = response.understood_as.iter().flat_map(|chip| &chip.actions);
    let found = actions.find(|action| action.text.eq_ignore_ascii_case(words) || action.id == words);
    let action = found.unwrap_or_else(|| panic!("no chip offers \"{words}\": {}", said(response))).id.clone();
    Edit { response_id: response.response_id.clone(), action }
}
