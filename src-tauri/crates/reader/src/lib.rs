//! The built-in reader of questions, and its vocabulary.
//!
//! A question is linked into a lattice of meanings, a typed grammar builds every phrase that it can hold, and each cheap
//! cover of phrases is resolved into a reading. Half a question is ordinary input: what is open comes back as doubts.

mod candidates;
mod chart;
mod describe;
mod follow;
mod gaps;
mod grammar;
mod language;
mod lattice;
mod lexicon;
mod link;
mod logic;
mod meaning;
mod memory;
mod outcome;
mod phrase;
mod remarks;
mod sense;
mod suggest;
mod text;
mod thesaurus;
mod weights;

use std::fmt::Write;
use std::sync::Arc;

use sage_catalog::Catalog;
use sage_plan::Reading;

pub use describe::{Match, Span};
pub use follow::Mode;
pub use memory::{Choice, Doubt, Memory, Taught};
pub use outcome::{Outcome, Understood};

use candidates::Candidate;
use chart::Chart;
use lattice::Lattice;
use lexicon::Lexicon;
use link::{Question, spelling};
use sense::{Method, Sense, Word};

/// No reading is offered that leaves one of these out.
const DENIALS: &[Word] = &[Word::Not, Word::No, Word::Non, Word::Never, Word::Neither, Word::Except, Word::Excluded];

pub const MOST_JOINS: usize = 30;

/// Reads questions about one study.
pub struct Reader {
    catalog: Arc<Catalog>,
    lexicon: Lexicon,
}

impl Reader {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        Self { lexicon: Lexicon::new(&catalog), catalog }
    }

    /// Whether a word is in the study, the vocabulary or ordinary English.
    pub fn knows(&self, word: &str) -> bool {
        let tokens = text::tokenize(word);
        let is_name = tokens.iter().any(text::Token::is_word)
            && tokens.iter().all(|token| !token.is_word() || spelling::is_known(&token.key, &self.lexicon));
        is_name || self.lexicon.subject_ids.contains_key(&word.to_uppercase())
    }

    /// Whether the study recorded a term.
    pub fn has_term(&self, term: &str) -> bool {
        !self.lexicon.term_group(term, &[term.to_owned()]).found.is_empty()
    }

    /// What a phrase already means, as a word of the language or as the study's own name for something.
    pub fn meaning_of(&self, phrase: &str) -> Option<String> {
        let (tokens, memory) = (&text::tokenize(phrase), &Memory::default());
        let question = Question { text: phrase, tokens, catalog: &self.catalog, lexicon: &self.lexicon, memory };
        let links = question.links().into_iter().filter(|link| link.span.len() == tokens.len());
        links.map(|link| link.meaning).find_map(|meaning| match &meaning.sense {
            Sense::English | Sense::Unknown | Sense::Filler | Sense::Absent(_) | Sense::Vague(_) => None,
            Sense::Term(term) if term.found.is_empty() || meaning.method != Method::Exact => None,
            _ if meaning.method > Method::Synonym || meaning.cost >= weights::UNLIKELY => None,
            sense => {
                describe::describe(question, sense).or_else(|| Some("a word that questions are made of".to_owned()))
            }
        })
    }

    /// Reads a question, as a follow-up to `previous` if it is one.
    pub fn read(&self, question: &str, previous: Option<&Reading>, memory: &Memory) -> Outcome {
        self.read_noting(question, previous, memory, None)
    }

    /// The links of a question and its ranked readings, for whoever debugs a miss.
    pub fn explain(&self, question: &str, previous: Option<&Reading>, memory: &Memory) -> String {
        let mut notes = String::new();
        self.read_noting(question, previous, memory, Some(&mut notes));
        notes
    }

    fn read_noting(
        &self,
        text: &str,
        previous: Option<&Reading>,
        memory: &Memory,
        notes: Option<&mut String>,
    ) -> Outcome {
        let mut tokens = text::tokenize(text);
        if tokens.iter().filter(|token| ["and", "or", "not"].contains(&token.key.as_str())).count() > MOST_JOINS {
            return Outcome::Tangled;
        }
        let taught = memory.reword(&mut tokens);
        spelling::repair(&mut tokens, &self.lexicon);
        let question = Question { text, tokens: &tokens, catalog: &self.catalog, lexicon: &self.lexicon, memory };
        let lattice = lattice_of(question);
        let Some(chart) = Chart::parse(&lattice, &grammar::GRAMMAR, &self.catalog) else { return Outcome::Tangled };
        let ranked = candidates::ranked(question, previous, &lattice, &chart);
        if let Some(notes) = notes {
            *notes = explanation(question, previous, &lattice, &chart, &ranked).unwrap_or_default();
        }
        let best = ranked.first().filter(|best| best.unplaced().is_empty());
        let mut path = lattice.cheapest();
        path.retain(|arc| {
            best.iter().flat_map(|best| best.remarks()).all(|(words, _)| !words.contains(&arc.words.start))
        });
        if let Some(outcome) =
            outcome::conversational(question, &path, best.is_some_and(|best| best.meant.absent.is_none()))
        {
            return outcome;
        }
        if previous.is_none() && best.is_some_and(|best| best.meant.mode != Mode::New) {
            return Outcome::NoAntecedent;
        }
        outcome::of_candidates(question, ranked, taught)
    }
}

/// The links of a question, with every stretch of it that could be set aside or left out.
fn lattice_of(question: Question) -> Lattice {
    let mut lattice = Lattice::of(question);
    let remarks = remarks::find(question, &lattice);
    let steps = lattice.cheapest();
    let is_denied = |words: &std::ops::Range<usize>| steps.iter().any(|arc| arc.words == *words && arc.is(DENIALS));
    let skips = steps.iter().filter(|arc| !is_denied(&arc.words)).map(|arc| {
        let cost = if arc.can_be_passed() { arc.meaning.cost.max(weights::IGNORED_WORD) } else { weights::SKIPPED };
        (arc.words.clone(), Sense::Skipped, cost)
    });
    let skips: Vec<_> = skips.collect();
    lattice.close(remarks.into_iter().chain(skips));
    lattice
}

fn explanation(
    question: Question,
    previous: Option<&Reading>,
    lattice: &Lattice,
    chart: &Chart,
    ranked: &[Candidate],
) -> Result<String, std::fmt::Error> {
    let mut text = "Links\n".to_owned();
    for arc in lattice.arcs.iter().filter(|arc| arc.meaning.cost < weights::IGNORED_WORD) {
        let sense =
            describe::describe(question, &arc.meaning.sense).unwrap_or_else(|| format!("{:?}", arc.meaning.sense));
        writeln!(text, "  {} = {sense} (cost {})", question.quote(&arc.words), arc.meaning.cost)?;
    }
    writeln!(text, "Phrases")?;
    for cover in candidates::covers(previous, lattice, chart, |_| false).take(3) {
        let phrase = |edge: &usize| {
            let edge = &chart.edges[*edge];
            let rule = edge.rule.map_or(String::new(), |rule| format!(" like \"{}\"", rule.example));
            format!("[{}: {:?}{rule}]", question.quote(&edge.words), edge.phrase.category())
        };
        writeln!(text, "  cost {}: {}", cover.cost, cover.edges.iter().map(phrase).collect::<Vec<_>>().join(" "))?;
    }
    writeln!(text, "Readings")?;
    for own in ranked.iter().take(candidates::MOST_OFFERS) {
        let quoted = |stretches: &[_]| stretches.iter().map(|words| question.quote(words)).collect::<Vec<_>>();
        let reading = own.meant.absent.clone().unwrap_or_else(|| sage_plan::notation::print(&own.meant.reading));
        writeln!(
            text,
            "  cost {}: {reading}\n    from {:?}, leaving out {:?}",
            own.cost,
            quoted(&own.phrases),
            quoted(&own.unplaced())
        )?;
    }
    Ok(text)
}
