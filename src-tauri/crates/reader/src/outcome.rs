//! What reading a question comes to, with every word accounted for.

use sage_plan::{Detail, Reading};
use strsim::jaro_winkler;

use crate::follow::Mode;
use crate::link::{Link, Question, spelling};
use crate::memory::{Doubt, Doubts};
use crate::rewrite::Rewrite;
use crate::search::{Candidate, describe};
use crate::sense::{Method, Sense, Word};
use crate::{gaps, weights};

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Greeting,
    Thanks,
    Help,
    /// It asks for the last choice or correction to be saved for the study.
    Remember,
    /// It asks for an opinion or a cause, which data alone cannot give.
    Judgement,
    /// It asks what datasets the study has, or what variables the named ones have.
    Contents(Vec<String>),
    /// Nothing in it is about the study.
    Unclear,
    /// It refers to an earlier answer, and there is none.
    NoAntecedent,
    NotInStudy(String),
    /// It asks, in these words, for an analysis that no plan expresses.
    Unsupported(String),
    Read(Box<Understood>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Understood {
    /// With the first choice taken for each open doubt.
    pub reading: Reading,
    pub doubts: Vec<Doubt>,
    /// Each phrase that an earlier choice, correction or saved word settled, and what it was taken as.
    pub remembered: Vec<(String, String)>,
    pub matches: Vec<Match>,
    /// Words that played no part, and that lower the understanding.
    pub ignored: Vec<String>,
    /// Remarks around the question that name nothing in the study.
    pub courtesies: Vec<String>,
    /// Whether some words could not be placed, so that the reading is only part of the question.
    pub is_partial: bool,
    pub notes: Vec<String>,
    /// Terms of the study that are close to those asked about, and not counted.
    pub neighbours: Vec<String>,
    /// From 0 to 100.
    pub understanding: u8,
    pub mode: Mode,
}

/// How words of the question were matched to the study.
#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    pub words: String,
    pub resolved: String,
    pub method: &'static str,
    pub score: u8,
    pub is_term: bool,
}

/// A method that SAGE lacks is refused wherever it is named, so that it is never set aside as a remark.
pub fn unsupported(question: Question, links: &[&Link]) -> Option<Outcome> {
    let beyond = links.iter().find(|link| link.meaning.sense == Sense::Word(Word::Beyond))?;
    Some(Outcome::Unsupported(question.quote(&beyond.span)))
}

/// The outcome of words that are not a question about the data.
pub fn conversational(question: Question, links: &[&Link]) -> Option<Outcome> {
    let says = |word| links.iter().any(|link| link.meaning.sense == Sense::Word(word));
    let is_small_talk = |link: &&Link| {
        matches!(
            link.meaning.sense,
            Sense::Filler
                | Sense::English
                | Sense::Word(
                    Word::Greeting
                        | Word::Thanks
                        | Word::Help
                        | Word::Remember
                        | Word::Study
                        | Word::Comma
                        | Word::Stop
                        | Word::Those
                        | Word::That
                        | Word::Be
                        | Word::For
                        | Word::With
                        | Word::All
                        | Word::And
                        | Word::To
                        | Word::WhatAbout
                )
        )
    };
    let named = links.iter().filter_map(|link| match &link.meaning.sense {
        Sense::Dataset(name) => Some(name.clone()),
        Sense::Topic(topic) => Some(question.catalog.preferred(*topic)?.name.clone()),
        _ => None,
    });
    match () {
        () if says(Word::Judgement) => Some(Outcome::Judgement),
        () if says(Word::Datasets) || says(Word::Variables) && links.len() < 9 => {
            Some(Outcome::Contents(named.filter(|_| says(Word::Variables)).collect()))
        }
        () if links.iter().any(|link| link.meaning.sense == Sense::Word(Word::Help) && link.span.len() > 1) => {
            Some(Outcome::Help)
        }
        () if !links.iter().all(is_small_talk) => None,
        () if says(Word::Remember) => Some(Outcome::Remember),
        () if says(Word::Help) => Some(Outcome::Help),
        () if says(Word::Greeting) => Some(Outcome::Greeting),
        () if says(Word::Thanks) => Some(Outcome::Thanks),
        () => Some(Outcome::Unclear),
    }
}

const LEAVE_OUT: &str = "leave out";

/// The outcome of the best reading, or the rewrites that the reviewer chose for words that it could not place.
pub fn of_candidate(
    question: Question,
    best: Candidate,
    doubts: &mut Doubts,
    asides: &[(String, bool)],
) -> Result<Outcome, Vec<Rewrite>> {
    let Candidate { path, mut composed, .. } = best;
    if let Some(reason) = composed.absent {
        return Ok(Outcome::NotInStudy(reason));
    }
    let mut unplaced: Vec<std::ops::Range<usize>> = Vec::new();
    for span in composed.unplaced {
        match unplaced.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => unplaced.push(span),
        }
    }
    let mut rewrites = Vec::new();
    let mut open = Vec::new();
    for span in unplaced.iter().filter(|span| !span.is_empty()) {
        let words = question.quote(span);
        let near = spelling::near_terms(&words, question.lexicon)
            .into_iter()
            .map(|term| (term.clone(), format!("I meant {term}")));
        let choices = near.chain([(LEAVE_OUT.to_owned(), format!("Leave out \"{words}\""))]);
        let doubt = Doubt {
            always_ask: true,
            ..Doubt::new(words.clone(), choices)
                .asking(format!("I could not place \"{words}\". What should I do with it?"))
        };
        match question.memory.choice(&doubt).map(|chosen| &doubt.choices[chosen]) {
            Some(choice) => {
                rewrites.push((span.clone(), if choice.key == LEAVE_OUT { String::new() } else { choice.key.clone() }));
                doubts.settled.push((words, choice.text.clone()));
            }
            None => open.push(doubt),
        }
    }
    if !rewrites.is_empty() {
        return Err(rewrites);
    }
    if composed.lacks_antecedent {
        return Ok(Outcome::NoAntecedent);
    }
    if composed.is_empty && open.is_empty() {
        return Ok(Outcome::Unclear);
    }
    gaps::fill(&mut composed.reading, question.catalog, question.memory, &mut composed.doubts);
    let is_partial = !open.is_empty();
    if sentences_that_name_something(question, &path.links) > 1 {
        composed.guesses += 1;
        composed
            .notes
            .push("That was several sentences, read as one question. Check that each was understood.".to_owned());
    }
    let aside = |names_something| {
        asides
            .iter()
            .filter(move |aside| aside.1 == names_something)
            .map(|(words, _)| words.trim_end_matches([',', '.', ';', ':']).to_owned())
    };
    let ignored: Vec<_> = aside(true).chain(composed.ignored.iter().map(|span| question.quote(span))).collect();
    let doubt = usize::from(weights::DOUBT_PER_IGNORED_WORD) * ignored.len()
        + usize::from(weights::DOUBT_PER_GUESS) * usize::from(composed.guesses.min(1));
    let saved = path
        .links
        .iter()
        .filter(|link| link.meaning.method == Method::Saved)
        .filter_map(|link| Some((question.quote(&link.span), describe(question, &link.meaning.sense)?)));
    let details = composed.reading.record_sets().into_iter().flat_map(|records| records.details());
    let counted: Vec<_> = details
        .filter_map(|detail| if let Detail::Terms(terms) = detail { Some(terms) } else { None })
        .flatten()
        .collect();
    composed.neighbours.retain(|term| !counted.contains(&term));
    composed.neighbours.sort();
    composed.neighbours.dedup();
    let Doubts { open: earlier, settled } = std::mem::take(doubts);
    Ok(Outcome::Read(Box::new(Understood {
        reading: composed.reading,
        doubts: [earlier, if is_partial { open } else { composed.doubts.open }].concat(),
        remembered: settled.into_iter().chain(composed.doubts.settled).chain(saved).collect(),
        matches: path.links.iter().filter_map(|link| matched(question, link)).collect(),
        ignored,
        courtesies: aside(false).collect(),
        is_partial,
        notes: composed.notes,
        neighbours: composed.neighbours,
        understanding: 100usize.saturating_sub(doubt) as u8,
        mode: composed.mode,
    })))
}

/// The rules know nothing of how one sentence qualifies another, and such questions are often misread.
fn sentences_that_name_something(question: Question, links: &[&Link]) -> usize {
    let ends_sentence = |link: &&Link| {
        link.meaning.sense == Sense::Word(Word::Stop)
            && [".", "?", "!"].contains(&question.tokens[link.span.start].key.as_str())
    };
    let names_something = |link: &&Link| match &link.meaning.sense {
        Sense::Word(word) => [Word::No, Word::Not, Word::Except, Word::Discontinued, Word::Died].contains(word),
        Sense::Field(place) => place.field != sage_plan::Field::Arm,
        Sense::Filler | Sense::English | Sense::Statistic(_) | Sense::Population(_) => false,
        _ => true,
    };
    links.split(ends_sentence).filter(|sentence| sentence.iter().any(names_something)).count()
}

fn matched(question: Question, link: &Link) -> Option<Match> {
    let tokens = &question.tokens[link.span.clone()];
    let repaired = tokens.iter().filter(|token| token.is_repaired);
    let likeness = repaired.map(|token| jaro_winkler(&crate::text::key(&token.typed), &token.key)).reduce(f64::min);
    let resolved = describe(question, &link.meaning.sense).filter(|_| link.meaning.method != Method::Language);
    let resolved = resolved.or_else(|| {
        likeness.and(Some(crate::text::key_of(tokens))).filter(|_| !matches!(link.meaning.sense, Sense::Filler))
    })?;
    let (method, score) = match (likeness, link.meaning.method) {
        (Some(likeness), _) => (
            "spelling",
            [(0.95, 95), (0.85, 85), (0.70, 70)]
                .into_iter()
                .find(|(floor, _)| likeness > *floor)
                .map_or(50, |(_, score)| score),
        ),
        (None, Method::Language | Method::Exact) if tokens.iter().all(|token| token.depth == 0) => ("exact", 100),
        (None, Method::Saved) => ("saved group", 100),
        (None, Method::Partial) => ("part of the name", 95),
        (None, Method::Fragment) => ("part of the name", 85),
        (None, _) => ("synonym", 100),
    };
    Some(Match {
        words: question.quote(&link.span),
        resolved,
        method,
        score,
        is_term: matches!(link.meaning.sense, Sense::Term(_)),
    })
}
