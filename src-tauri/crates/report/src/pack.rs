//! The outline of the review pack: every standard output of one data cut.

use sage_api::{DataCut, Exhibit, ExportStamp, ExportedTurn, StandardOutput, StoredResponse};

use crate::answers::{self, SYNTHETIC};
use crate::document::{Block, Document, Entry, Sheet, Table, facts};

const TITLE: &str = "Safety review pack";
const READING: &str = "Each table and figure is a stored answer, recorded in the audit trail under the response id that \
                       follows it, and can be replayed from there. P-values are exploratory, and are not adjusted for \
                       the number of comparisons. Listings hold subject data.";
const NO_SQL: &str = "This PDF holds no SQL. The workbook that was written with it holds each output's SQL, checks and \
                      unrounded rows.";
/// Excel's limit.
const LONGEST_SHEET_NAME: usize = 31;

pub struct Pack {
    pub exported: ExportStamp,
    pub data_cut: DataCut,
    pub conversation_id: String,
    /// In the order in which they are numbered.
    pub outputs: Vec<(StandardOutput, StoredResponse)>,
    /// Each says why in its `lacking`.
    pub left_out: Vec<StandardOutput>,
}

impl Pack {
    fn numbered(&self) -> impl Iterator<Item = (usize, String, &StandardOutput, &StoredResponse)> {
        let outputs = self.outputs.iter().zip(1..);
        outputs.map(|((output, stored), number)| (number, format!("{number}. {}", output.title), output, stored))
    }

    fn document(&self, blocks: Vec<Block>) -> Document {
        let DataCut { study, id, synthetic, .. } = &self.data_cut;
        let footer = format!("{}{TITLE} · {study} · data cut {id}", if *synthetic { "Synthetic data · " } else { "" });
        Document { title: format!("{TITLE}: {study}"), footer, blocks, ..Document::default() }
    }

    fn cover(&self, whereabouts: &str) -> Vec<Block> {
        let (DataCut { study, id, synthetic, .. }, ExportStamp { at, os_user, app_version }) =
            (&self.data_cut, &self.exported);
        let left_out = match self.left_out.len() {
            0 => "none left out".to_owned(),
            count => format!("{count} left out, as listed after the contents"),
        };
        let mut blocks = vec![Block::Cover { title: TITLE.into(), subtitle: study.clone() }];
        blocks.extend(synthetic.then(|| Block::Warning(SYNTHETIC.into())));
        blocks.push(facts([
            ("Study", study.clone()),
            ("Data cut", id.clone()),
            ("Outputs", format!("{} included; {left_out}", self.outputs.len())),
            ("Conversation", self.conversation_id.clone()),
            ("Exported (UTC)", format!("{at} by {os_user} with SAGE {app_version}")),
        ]));
        blocks.extend([Block::Note(READING.into()), Block::Note(whereabouts.into())]);
        blocks.extend(answers::sources(&self.data_cut));
        blocks
    }

    fn omissions(&self) -> Vec<Block> {
        let reason = |output: &StandardOutput| vec![output.title.clone(), output.lacking.clone().unwrap_or_default()];
        let listed = if self.left_out.is_empty() {
            Block::Note("Nothing: this study supports every standard output.".into())
        } else {
            Block::Table(Table::of(&["Output", "Why"], self.left_out.iter().map(reason)))
        };
        vec![Block::Heading("Left out".into()), listed]
    }
}

/// What is read: each output with a short method.
pub fn printed(pack: &Pack) -> Document {
    let entries = pack.numbered().map(|(_, title, output, _)| Entry { section: output.section.clone(), title });
    let mut blocks = pack.cover(NO_SQL);
    blocks.extend([Block::Title("Contents".into()), Block::Contents(entries.collect())]);
    blocks.extend(pack.omissions());
    for (_, title, _, stored) in pack.numbered() {
        blocks.push(Block::Title(title));
        blocks.extend(answers::lead(&stored.response));
        let turn =
            ExportedTurn { stored: stored.clone(), clarifications: Vec::new(), arms: Vec::new(), histogram: None };
        blocks.extend(answers::result(&turn));
        blocks.push(short_method(stored));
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
        ("Response", format!("{}, trail entry {trail_entry}. Its SQL is in the workbook.", response.response_id)),
    ];
    let stated = lines.into_iter().filter(|(_, text)| !text.is_empty());
    Block::SmallPrint(stated.map(|(name, text)| (name.to_owned(), text)).collect())
}

/// What is checked: each output as laid out, its unrounded data, and its whole method.
pub fn workbook(pack: &Pack) -> Document {
    let (mut record, mut views, mut sheets, mut contents) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, title, output, stored) in pack.numbered() {
        let response = &stored.response;
        let view = answers::view(response, sheet_name(number, &output.id), &title);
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
