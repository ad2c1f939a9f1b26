//! The outline of an exported answer or conversation.

use sage_api::{
    AnswersExport, CheckName, CheckOutcome, ColumnPurpose, ConfidenceLevel, DataCut, Exhibit, ExportStamp,
    ExportedTurn, Methodology, Request, Response, ReviewStatus, SignalName, StoredResponse,
};

use crate::document::{Block, Document, Sheet, Table, View, facts};

pub fn document(export: &AnswersExport) -> Document {
    let (mut blocks, mut views, mut sheets) = (Vec::new(), Vec::new(), Vec::new());
    let first = export.turns.first().map(|turn| &turn.stored);
    let of_first = |pick: fn(&StoredResponse) -> &String| first.map(pick).cloned().unwrap_or_default();
    let (title, id) = match &export.conversation {
        Some(title) => (title.clone(), of_first(|stored| &stored.conversation_id)),
        None => (question(first), of_first(|stored| &stored.response.response_id)),
    };
    let study = of_first(|stored| &stored.study);
    if export.conversation.is_some() {
        let contents = export.turns.iter().zip(1..).map(|(ExportedTurn { stored, .. }, number)| {
            vec![format!("{number}"), question(Some(stored)), stored.response.response_id.clone()]
        });
        blocks.push(Block::Title(title.clone()));
        blocks.push(facts([("Study", study.clone()), ("Conversation", id.clone())]));
        blocks.push(Block::Table(Table::of(&[">Turn", "Question", "Response"], contents)));
        blocks.extend(origin(export));
    }
    for (turn, number) in export.turns.iter().zip(1..) {
        let asked = question(Some(&turn.stored));
        let number = export.conversation.as_ref().map(|_| number);
        blocks.push(Block::Title(number.map_or_else(|| asked.clone(), |number| format!("{number}. {asked}"))));
        blocks.extend(said(turn));
        blocks.extend(accounting(&turn.stored));
        let name = number.map_or_else(|| "Result".to_owned(), |number| format!("Turn {number} result"));
        views.extend(view(turn, name, &asked));
        sheets.extend(sheet(&turn.stored.response, number));
    }
    if export.conversation.is_none() {
        blocks.extend(origin(export));
    }
    let banner = export.data_cuts.last().map(DataCut::banner).unwrap_or_default();
    let (footer, made_at) = (format!("{banner}{id} · {study}"), export.exported.at.clone());
    Document { title, footer, made_at, blocks, front: Vec::new(), views, sheets }
}

/// The reviewer's SQL is given whole further down, and would make a poor title.
fn question(stored: Option<&StoredResponse>) -> String {
    match stored {
        Some(StoredResponse { request: Request::Sql(_), response, .. }) if response.methodology.is_some() => {
            "The reviewer's own SQL".to_owned()
        }
        _ => stored.map(|stored| stored.response.query.clone()).unwrap_or_default(),
    }
}

fn said(turn: &ExportedTurn) -> Vec<Block> {
    let response = &turn.stored.response;
    let mut blocks = Vec::from_iter(notices(response));
    blocks.extend(turn.clarifications.iter().map(|clarified| {
        facts([
            ("SAGE asked", clarified.question.clone()),
            ("Choices", clarified.offered.join("\n")),
            ("Chosen", clarified.chosen.clone()),
        ])
    }));
    blocks.extend(response.answer.clone().map(Block::Sentence));
    blocks.extend(response.error.iter().map(|problem| Block::Warning(format!("Not answered: {problem}"))));
    if let Some(clarification) = &response.clarification {
        blocks.push(Block::Sentence(clarification.message.clone()));
        blocks.extend(clarification.options.iter().map(|open| {
            let choices: Vec<_> = open.choices.iter().map(|choice| format!("{}. {}", choice.id, choice.text)).collect();
            facts([("SAGE asked", open.question.clone()), ("Choices", choices.join("\n"))])
        }));
    }
    if response.methodology.is_some() {
        let review = turn.stored.reviews.last().map_or("Not reviewed", |mark| status(mark.status));
        blocks.push(Block::Note(format!("Confidence {}. {review}.", score(response))));
    }
    blocks.extend(warnings(response));
    blocks.extend(result(turn));
    if !turn.stored.reviews.is_empty() {
        let marks = turn.stored.reviews.iter().map(|mark| {
            let entry = mark.trail_entry.to_string();
            vec![status(mark.status).into(), mark.note.clone(), mark.os_user.clone(), mark.recorded_at.clone(), entry]
        });
        let marks = Table::of(&["Mark", "Note", "OS user", "Time (UTC)", ">Trail entry"], marks);
        blocks.extend([Block::Heading("Review marks".into()), Block::Table(marks)]);
    }
    blocks
}

fn notices(response: &Response) -> impl Iterator<Item = Block> {
    response.methodology.iter().flat_map(|how| sage_api::notices(how.blinded, how.synthetic)).map(Block::Note)
}

fn warnings(response: &Response) -> impl Iterator<Item = Block> {
    response.warnings.iter().map(|warning| Block::Warning(format!("Warning: {warning}")))
}

/// What a reader must know before the numbers, where the whole method does not follow them.
pub fn lead(response: &Response) -> Vec<Block> {
    let population = response.methodology.iter().map(|how| how.population.trim_end_matches('.'));
    let population: String =
        population.filter(|text| !text.is_empty()).map(|text| format!("Population: {text}. ")).collect();
    let cap = response.confidence_cap.as_deref().unwrap_or_default();
    let standing = Block::Note(format!("{population}Confidence {}. {cap}", score(response)).trim_end().to_owned());
    response.answer.clone().map(Block::Sentence).into_iter().chain([standing]).chain(warnings(response)).collect()
}

/// Whether its one table is its data, row for row.
fn is_listing(turn: &ExportedTurn) -> bool {
    let is_listed =
        |own: &sage_api::ResultColumn| matches!(own.purpose, ColumnPurpose::Detail | ColumnPurpose::SubjectId);
    is_ordinary(&turn.stored.response) && turn.stored.response.columns.iter().any(is_listed)
}

fn is_ordinary(response: &Response) -> bool {
    response.methodology.as_ref().is_some_and(|how| how.parts.is_empty() && how.methods.is_empty())
}

pub fn result(turn: &ExportedTurn) -> Vec<Block> {
    let block = |exhibit: &Exhibit| match exhibit {
        Exhibit::Table(grid) if is_listing(turn) => Block::Result(grid.into()),
        other => Block::Exhibit(other.clone()),
    };
    turn.exhibits().iter().map(block).collect()
}

pub fn view(turn: &ExportedTurn, name: String, title: &str) -> Option<View> {
    let response = &turn.stored.response;
    let mut blocks = vec![Block::Title(title.to_owned())];
    blocks.extend(notices(response));
    blocks.extend(lead(response));
    blocks.extend(result(turn));
    (!turn.exhibits().is_empty() && !is_listing(turn)).then_some(View { name, blocks, leads: !is_ordinary(response) })
}

/// How a response was made, and where it is recorded.
pub fn accounting(stored: &StoredResponse) -> Vec<Block> {
    let how =
        stored.response.methodology.iter().flat_map(|how| method(&stored.response, how).into_iter().chain(sql(how)));
    how.chain([Block::Heading("Record".into()), record(stored)]).collect()
}

fn sql(how: &Methodology) -> Vec<Block> {
    let parts = how.parts.iter().map(|part| (part.title.as_str(), &part.sql));
    let rows = if how.model.is_some() {
        "The rows that the model was fitted to"
    } else {
        "Each subject's values, for the statistics"
    };
    let values = how.values_sql.iter().map(|sql| (rows, sql));
    let titled =
        parts.chain(values).flat_map(|(title, sql)| [Block::Subheading(title.into()), Block::Code(sql.clone())]);
    let whole = how.parts.is_empty().then(|| Block::Code(how.sql.clone()));
    [Block::Heading("SQL".into())].into_iter().chain(whole).chain(titled).collect()
}

fn method(response: &Response, how: &Methodology) -> Vec<Block> {
    let or_none = |lines: String| if lines.is_empty() { "None".to_owned() } else { lines };
    let terms = how
        .entities
        .iter()
        .map(|term| format!("“{}” → {} ({}, {})", term.text, term.resolved, term.method, term.score));
    let signals = response.confidence_components.iter().map(|(name, signal)| {
        vec![signal_name(*name).into(), signal.score.to_string(), format!("{}%", signal.weight), signal.details.clone()]
    });
    let checks = response.verification.iter().map(|check| {
        vec![
            check_name(check.name).into(),
            outcome(check.outcome).into(),
            format!("{}%", check.weight),
            check.details.clone(),
        ]
    });
    vec![
        Block::Heading("Method".into()),
        facts([
            ("Understood as", how.restated.clone()),
            ("Source", how.data_source.clone()),
            ("Population", how.population.clone()),
            ("Filters", or_none(how.filters_applied.join("\n"))),
            ("Terms matched", or_none(terms.collect::<Vec<_>>().join("\n"))),
            ("Assumed", how.defaults.join("\n")),
            ("Statistical methods", how.methods.join("\n")),
            ("Statistical model", how.model.clone().unwrap_or_default()),
            ("Corrections", how.corrections_applied.join("\n")),
            ("Set aside", how.ignored_words.join("\n")),
            ("Reader", how.reader.clone()),
            ("Language model", how.claude.iter().map(|used| format!("{} at {}", used.model, used.host)).collect()),
        ]),
        Block::Heading("Confidence".into()),
        facts([
            ("Score", score(response)),
            ("Why", response.confidence_explanation.clone()),
            ("Capped", response.confidence_cap.clone().unwrap_or_default()),
        ]),
        Block::Table(Table::of(&["Signal", ">Score", ">Weight", "Details"], signals)),
        Block::Heading("Verification".into()),
        Block::Table(Table::of(&["Check", "Outcome", ">Weight", "Details"], checks)),
    ]
}

fn record(stored: &StoredResponse) -> Block {
    let made_from = match &stored.request {
        Request::Edit(edit) => format!("An edit of {}", edit.response_id),
        Request::Amend(amendment) => format!("A follow-up of {}", amendment.response_id),
        Request::Drill(drill) => format!("A look behind {}", drill.response_id),
        _ => String::new(),
    };
    facts([
        ("Response", stored.response.response_id.clone()),
        ("Made from", made_from),
        ("Conversation", stored.conversation_id.clone()),
        ("Study", stored.study.clone()),
        ("Data cut", stored.data_cut.clone()),
        ("OS user", stored.os_user.clone()),
        ("Time (UTC)", stored.response.timestamp.clone()),
        ("App version", format!("SAGE {}", stored.app_version)),
        ("Trail entry", format!("{}, recorded {}", stored.trail_entry, stored.recorded_at)),
        ("Trail hash", stored.trail_hash.clone()),
    ])
}

pub fn sources(cut: &DataCut) -> Vec<Block> {
    let own = cut.sha256.iter().map(|sha256| ("The data cut itself".to_owned(), sha256.clone()));
    let files = cut.sources.iter().map(|source| (source.file.clone(), source.sha256.clone()));
    let withdrawn = cut.is_withdrawn.then(|| "This data cut has been withdrawn.".to_owned());
    let warnings = cut.fault.clone().into_iter().chain(withdrawn).map(|own| Block::Warning(format!("Warning: {own}")));
    let imported = format!("Imported {} from these files, each given with its SHA-256.", cut.imported_at);
    let withheld = cut
        .withheld
        .iter()
        .filter(|own| !own.is_empty())
        .map(|own| format!("Withheld: {}.", Vec::from_iter(own.iter().map(sage_api::Withheld::name)).join(", ")));
    let notes = withheld.chain([imported]).chain(cut.late_hash()).map(Block::Note);
    let heading = [Block::Heading(format!("Data cut {}", cut.id))];
    heading.into_iter().chain(warnings).chain(notes).chain([Block::Facts(files.chain(own).collect())]).collect()
}

fn origin(export: &AnswersExport) -> Vec<Block> {
    export.data_cuts.iter().flat_map(sources).chain([stamp(&export.exported)]).collect()
}

pub fn stamp(ExportStamp { at, os_user, app_version }: &ExportStamp) -> Block {
    Block::Note(format!("Exported {at} by {os_user} with SAGE {app_version}."))
}

pub fn sheet(response: &Response, turn: Option<usize>) -> Option<Sheet> {
    let columns = || response.columns.iter();
    let cells =
        |row: &sage_api::Row| columns().map(|column| row.get(&column.name).cloned().unwrap_or_default()).collect();
    Some(Sheet {
        name: turn.map_or_else(|| "Data".to_owned(), |turn| format!("Turn {turn}")),
        origin: turn.map_or_else(Vec::new, |turn| {
            vec![("turn", turn.to_string()), ("response_id", response.response_id.clone())]
        }),
        names: columns().map(|column| column.name.clone()).collect(),
        labels: columns()
            .map(|own| own.unit.as_ref().map_or_else(|| own.label.clone(), |unit| format!("{} ({unit})", own.label)))
            .collect(),
        cut_from: response.truncated.then(|| response.response_id.clone()),
        rows: response.data.as_ref()?.iter().map(cells).collect(),
    })
}

fn score(response: &Response) -> String {
    let level = match response.confidence_level {
        ConfidenceLevel::High => "high",
        ConfidenceLevel::Medium => "medium",
        ConfidenceLevel::Low => "low",
        ConfidenceLevel::VeryLow => "very low",
    };
    format!("{} of 100 ({level})", response.confidence_score)
}

fn status(status: ReviewStatus) -> &'static str {
    match status {
        ReviewStatus::Reviewed => "Reviewed",
        ReviewStatus::Queried => "Queried",
    }
}

fn signal_name(name: SignalName) -> &'static str {
    match name {
        SignalName::Understanding => "Understanding",
        SignalName::EntityResolution => "Term matching",
        SignalName::MetadataCoverage => "Metadata coverage",
        SignalName::Verification => "Verification",
        SignalName::ResultSanity => "Result sanity",
        SignalName::Execution => "Execution",
    }
}

fn check_name(name: CheckName) -> &'static str {
    match name {
        CheckName::IntentMatch => "SQL matches the question",
        CheckName::Plausibility => "Result is plausible",
        CheckName::CrossReference => "Independent recount",
        CheckName::Bounds => "Within bounds",
    }
}

fn outcome(outcome: CheckOutcome) -> &'static str {
    match outcome {
        CheckOutcome::Passed => "Passed",
        CheckOutcome::Failed => "Failed",
        CheckOutcome::NotApplicable => "Not checked",
    }
}
