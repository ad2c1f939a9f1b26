//! The built-in reader of questions, and its vocabulary.
//!
//! A question is linked into a lattice of meanings, each cheap path through it is composed into a reading, and the
//! readings are ranked. Half a question is ordinary input: what was not understood comes back as doubts.

mod asides;
mod compose;
mod follow;
mod gaps;
mod language;
mod lexicon;
mod link;
mod memory;
mod outcome;
mod review;
mod rewrite;
mod search;
mod sense;
mod suggest;
mod text;
mod thesaurus;
mod weights;

use std::fmt::Write;
use std::sync::Arc;

pub use follow::Mode;
use lexicon::Lexicon;
use link::{Question, spelling};
use memory::Doubts;
pub use memory::{Choice, Doubt, Memory, Taught};
pub use outcome::{Match, Outcome, Understood};
use sage_catalog::Catalog;
use sage_plan::Reading;

/// Rewrites may hold further shorthands, but never this many levels of them.
const MOST_ROUNDS: usize = 8;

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
        mut notes: Option<&mut String>,
    ) -> Outcome {
        let mut tokens = text::tokenize(text);
        let taught = rewrite::taught(&mut tokens, memory);
        spelling::repair(&mut tokens, &self.lexicon);
        let mut read = |tokens, previous: Option<&Reading>| {
            let doubts = Doubts { settled: taught.clone(), ..Doubts::default() };
            self.read_tokens((text, tokens), previous, memory, doubts, notes.as_deref_mut())
        };
        let question = Question { text, tokens: &tokens, catalog: &self.catalog, lexicon: &self.lexicon, memory };
        let mut outcome = review::read(question, previous, &mut read).unwrap_or_else(|| read(tokens, previous));
        if let Outcome::Read(understood) = &mut outcome
            && let Some(standard) = review::recognised(&understood.reading, &self.catalog)
        {
            understood.reading = standard;
        }
        outcome
    }

    fn read_tokens(
        &self,
        (text, mut tokens): (&str, Vec<text::Token>),
        previous: Option<&Reading>,
        memory: &Memory,
        mut doubts: Doubts,
        mut notes: Option<&mut String>,
    ) -> Outcome {
        let mut set_aside = Vec::new();
        for round in 0..MOST_ROUNDS {
            let question = Question { text, tokens: &tokens, catalog: &self.catalog, lexicon: &self.lexicon, memory };
            let links = question.links();
            let paths = search::paths(&links, tokens.len());
            let Some(cheapest) = paths.first() else { break };

            let asides = if round == 0 { asides::find(question, &cheapest.links) } else { Vec::new() };
            let spoken = || asides.is_empty().then(|| outcome::conversational(question, &cheapest.links)).flatten();
            if let Some(outcome) = outcome::unsupported(question, &cheapest.links).or_else(spoken) {
                return outcome;
            }
            set_aside.extend(asides.iter().map(|aside| (question.quote(&aside.span), aside.names_something)));
            let mut rewrites: Vec<_> = asides.into_iter().map(|aside| (aside.span, String::new())).collect();
            if rewrites.is_empty() {
                rewrites = rewrite::of_links(question, &cheapest.links, &mut doubts);
            }
            if rewrites.is_empty() {
                let candidates = search::rank(question, paths, previous);
                if let Some(notes) = notes.as_deref_mut() {
                    *notes = explanation(question, &links, &candidates).unwrap_or_default();
                }
                let Some(best) = search::choose(question, candidates) else { break };
                rewrites = rewrite::of_links(question, &best.path.links, &mut doubts);
                if rewrites.is_empty() {
                    match outcome::of_candidate(question, best, &mut doubts, &set_aside) {
                        Ok(outcome) => return outcome,
                        Err(chosen) => rewrites = chosen,
                    }
                }
            }
            rewrite::apply(&mut tokens, rewrites);
        }
        Outcome::Unclear
    }
}

fn explanation(
    question: Question,
    links: &[link::Link],
    candidates: &[search::Candidate],
) -> Result<String, std::fmt::Error> {
    let words = |link: &link::Link| text::key_of(&question.tokens[link.span.clone()]);
    let sense = |link: &link::Link| {
        search::describe(question, &link.meaning.sense).unwrap_or_else(|| format!("{:?}", link.meaning.sense))
    };
    let mut text = "Links\n".to_owned();
    for link in links.iter().filter(|link| link.meaning.cost < weights::IGNORED_WORD) {
        writeln!(text, "  {} = {} (cost {})", words(link), sense(link), link.meaning.cost)?;
    }
    writeln!(text, "Readings")?;
    for candidate in candidates.iter().take(3) {
        let path: Vec<_> =
            candidate.path.links.iter().map(|link| format!("[{} = {}]", words(link), sense(link))).collect();
        let unplaced: Vec<_> = candidate.composed.unplaced.iter().map(|span| question.quote(span)).collect();
        let restated = sage_plan::english::Words::new(question.catalog).question(&candidate.composed.reading);
        writeln!(text, "  cost {}: {restated}\n    {}\n    unplaced: {unplaced:?}", candidate.cost, path.join(" "))?;
    }
    Ok(text)
}
