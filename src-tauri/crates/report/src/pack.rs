//! The outline of the review pack: every standard output of one data cut.

use sage_api::{AnswersExport, DataCut, Exhibit, ExportStamp, ExportedTurn, StandardOutput, StoredResponse};

use crate::answers;
use crate::document::{Block, Document, Entry, Sheet, Table, View, facts};

const TITLE: &str = "Safety review pack";
const READING: &str = "Each table and figure is a stored answer, recorded in the audit trail under the response id that \
                       follows it, and can be replayed from there. P-values are exploratory, and are not adjusted for \
                       the number of comparisons. Listings hold subject data.";
const NO_SQL: &str =
    "These pages print no SQL. The pack's workbook holds each output's SQL, checks and unrounded rows.";
/// Excel's limit.
const LONGEST_SHEET_NAME: usize = 31;

struct Pack<'a> {
    export: &'a AnswersExport,
    data_cut: DataCut,
    /// Each says why in its `lacking`.
    left_out: Vec<&'a StandardOutput>,
}

impl<'a> Pack<'a> {
    fn of(export: &'a AnswersExport) -> Self {
        let left_out = export.pack.iter().filter(|output| output.lacking.is_some()).collect();
        Self { export, data_cut: export.data_cuts.first().cloned().unwrap_or_default(), left_out }
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, String, &StandardOutput, &ExportedTurn)> {
        let outputs =
            self.export.pack.iter().filter(|output| output.lacking.is_none()).zip(&self.export.turns).zip(1..);
        outputs.map(|((output, turn), number)| (number, format!("{number}. {}", output.title), output, turn))
    }

    fn document(&self, blocks: Vec<Block>) -> Document {
        let DataCut { study, id, .. } = &self.data_cut;
        let footer = format!("{}{TITLE} · {study} · data cut {id}", self.data_cut.banner());
        Document {
            title: format!("{TITLE}: {study}"),
            footer,
            made_at: self.export.exported.at.clone(),
            blocks,
            ..Document::default()
        }
    }

    fn cover(&self, whereabouts: &str) -> Vec<Block> {
        let (DataCut { study, id, .. }, ExportStamp { at, os_user, app_version }) =
            (&self.data_cut, &self.export.exported);
        let left_out = match self.left_out.len() {
            0 => "none left out".to_owned(),
            count => format!("{count} left out, as listed after the contents"),
        };
        let mut blocks = vec![Block::Cover { title: TITLE.into(), subtitle: study.clone() }];
        blocks.extend(self.data_cut.notices().into_iter().map(Block::Warning));
        blocks.push(facts([
            ("Study", study.clone()),
            ("Data cut", id.clone()),
            ("Outputs", format!("{} included; {left_out}", self.export.turns.len())),
            (
                "Conversation",
                self.export.turns.iter().take(1).map(|turn| turn.stored.conversation_id.clone()).collect(),
            ),
            ("Exported (UTC)", format!("{at} by {os_user} with SAGE {app_version}")),
        ]));
        blocks.extend([Block::Note(READING.into()), Block::Note(whereabouts.into())]);
        blocks.extend(answers::sources(&self.data_cut));
        blocks
    }

    fn omissions(&self) -> Vec<Block> {
        let reason = |output: &&StandardOutput| vec![output.title.clone(), output.lacking.clone().unwrap_or_default()];
        let listed = if self.left_out.is_empty() {
            Block::Note("Nothing: this study supports every standard output.".into())
        } else {
            Block::Table(Table::of(&["Output", "Why"], self.left_out.iter().map(reason)))
        };
        vec![Block::Heading("Left out".into()), listed]
    }
}

/// What is read: each output with a short method.
pub fn printed(export: &AnswersExport) -> Document {
    let pack = Pack::of(export);
    let entries = pack.numbered().map(|(_, title, output, _)| Entry { section: output.section.clone(), title });
    let mut blocks = pack.cover(NO_SQL);
    blocks.extend([Block::Title("Contents".into()), Block::Contents(entries.collect())]);
    blocks.extend(pack.omissions());
    for (_, title, _, turn) in pack.numbered() {
        blocks.push(Block::Title(title));
        blocks.extend(answers::lead(&turn.stored.response));
        blocks.extend(answers::result(turn));
        blocks.push(short_method(&turn.stored));
    }
    pack.document(blocks)
}

fn short_method(StoredResponse { response, trail_entry, .. }: &StoredResponse) -> Block {
    let how = response.methodology.clone().unwrap_or_default();
    let is_footnote = |method: &String| {
        response.exhibits.iter().any(|exhibit| matches!(exhibit, Exhibit::Table(grid) if grid.notes.contains(method)))
    };
    let lines = [
        ("Source", how.data_source),
        ("Filters", how.filters_applied.join("; ")),
        ("Assumed", how.defaults.join(" ")),
        ("Methods", how.methods.into_iter().filter(|method| !is_footnote(method)).collect::<Vec<_>>().join(" ")),
        ("Model", how.model.unwrap_or_default()),
        ("Response", format!("{}, trail entry {trail_entry}. Its SQL is in the workbook.", response.response_id)),
    ];
    let stated = lines.into_iter().filter(|(_, text)| !text.is_empty());
    Block::SmallPrint(stated.map(|(name, text)| (name.to_owned(), text)).collect())
}

/// What is checked: each output as laid out, its unrounded data, and its whole method.
pub fn workbook(export: &AnswersExport) -> Document {
    let pack = Pack::of(export);
    let (mut record, mut views, mut sheets, mut contents) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, title, output, turn) in pack.numbered() {
        let (stored, response) = (&turn.stored, &turn.stored.response);
        let view = answers::view(turn, sheet_name(number, &output.id), &title).map(|view| View { leads: true, ..view });
        let data = answers::sheet(response, None).map(|sheet| Sheet { name: format!("{number} data"), ..sheet });
        let names = [view.as_ref().map(|view| &view.name), data.as_ref().map(|sheet| &sheet.name)];
        let [shown, unrounded] = names.map(|name| name.cloned().unwrap_or_default());
        contents.push(vec![title.clone(), output.section.clone(), shown, unrounded]);
        views.extend(view);
        sheets.extend(data);
        record.push(Block::Title(title));
        record.extend(answers::lead(response));
        record.extend(answers::accounting(stored));
    }
    let mut front = pack.cover("The sheet Record holds each output's method, checks and SQL.");
    front.push(Block::Heading("Contents".into()));
    front.push(Block::Table(Table::of(&["Output", "Section", "Sheet", "Unrounded"], contents)));
    front.extend(pack.omissions());
    Document { front, views, sheets, ..pack.document(record) }
}

/// From the id, since titles are too long and begin alike.
fn sheet_name(number: usize, id: &str) -> String {
    let words: Vec<_> = id.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{number} {}", words.join(" ")).chars().take(LONGEST_SHEET_NAME).collect()
}
