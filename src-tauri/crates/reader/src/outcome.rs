//! What reading a question comes to, with every word accounted for.

use std::ops::Range;

use sage_plan::english::Words;
use sage_plan::{Fact, Logic, Reading, notation};

use crate::candidates::{Candidate, MOST_OFFERS};
use crate::describe::{Match, Span, describe, matched, span};
use crate::follow::Mode;
use crate::gaps;
use crate::lattice::Arc;
use crate::link::Question;
use crate::memory::{Doubt, Doubts};
use crate::sense::{Method, Sense, Word};

/// The understanding of a reading that a note qualifies.
const SHAKY: u8 = 85;
/// The understanding of a reading that must be confirmed before it is answered.
const GUESSED: u8 = 60;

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
    /// No reading was found, even with some of its words left out.
    Unclear,
    /// It has more than [`crate::MOST_JOINS`] of "and", "or" and "not", or more ways to be read than can be tried.
    Tangled,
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
    /// The words that it used, in order.
    pub spans: Vec<Span>,
    /// The bytes of its lead-ins and remarks, and of the words that the reviewer agreed to leave out.
    pub set_aside: Vec<Range<usize>>,
    /// Words that could matter and found no place. With any, the reading is only part of the question.
    pub unplaced: Vec<String>,
    /// Figures that the reviewer wants checked.
    pub claims: Vec<f64>,
    pub notes: Vec<String>,
    /// Terms of the study that are close to those asked about, and not counted.
    pub neighbours: Vec<String>,
    /// From 0 to 100.
    pub understanding: u8,
    pub mode: Mode,
}

impl Understood {
    pub fn is_partial(&self) -> bool {
        !self.unplaced.is_empty()
    }
}

/// The outcome of words that are not a question about the data.
pub fn conversational(question: Question, path: &[&Arc], is_read: bool) -> Option<Outcome> {
    let says = |word| path.iter().any(|arc| arc.is(&[word]));
    let is_small_talk = |arc: &&Arc| {
        use Word::{
            A, All, And, Be, Because, Comma, For, Greeting, Help, It, Remember, Stop, Study, Thanks, That, Them, Those,
            To, WhatAbout, With,
        };
        arc.can_be_passed() && arc.meaning.sense != Sense::Unknown
            || arc.is(&[
                Greeting, Thanks, Help, Remember, Study, Comma, Stop, Those, Them, It, That, Be, For, With, All, And,
                To, WhatAbout, A, Because,
            ])
    };
    let named = path.iter().filter_map(|arc| match &arc.meaning.sense {
        Sense::Dataset(name) => Some(name.clone()),
        Sense::Topic(topic) => Some(question.catalog.preferred(*topic)?.name.clone()),
        _ => None,
    });
    Some(match () {
        () if says(Word::Judgement) && !(path.len() > 10 && says(Word::HowMany)) => Outcome::Judgement,
        () if path.iter().any(|arc| arc.is(&[Word::Help]) && arc.words.len() > 2) => Outcome::Help,
        () if is_read || says(Word::Beyond) => return None,
        () if says(Word::Datasets) || says(Word::Variables) && path.len() < 10 => {
            Outcome::Contents(named.filter(|_| says(Word::Variables)).collect())
        }
        () if !path.iter().all(is_small_talk) => return None,
        () if says(Word::Remember) => Outcome::Remember,
        () if says(Word::Help) => Outcome::Help,
        () if says(Word::Greeting) => Outcome::Greeting,
        () if says(Word::Thanks) => Outcome::Thanks,
        () => Outcome::Unclear,
    })
}

/// Where no percent is asked for, readings that differ only in their denominator count the same subjects.
fn count_the_same(a: &Candidate, b: &Candidate) -> bool {
    let pooled = |own: &Reading| {
        let mut own = own.clone();
        let is_count = matches!(
            own.measure,
            sage_plan::Measure::Count(sage_plan::Unit::Subjects)
                | sage_plan::Measure::List(sage_plan::Unit::Subjects)
                | sage_plan::Measure::Exists
        ) && own.groups.iter().all(sage_plan::Grouping::splits_subjects);
        let focus = own.records.take_if(|_| is_count).map(|records| Logic::Is(Fact::Has(records)));
        own.cohort.extend(own.conditions.drain(..).chain(focus));
        own.cohort.sort_by_cached_key(|criterion| format!("{criterion:?}"));
        own.cohort.dedup();
        own
    };
    a.plan.is_some() && a.plan == b.plan
        || !a.meant.asks_percent
            && a.meant.reading.analysis.is_none()
            && pooled(&a.meant.reading) == pooled(&b.meant.reading)
}

fn doubts_of(candidate: &Candidate) -> Doubts {
    let mut doubts = Doubts::default();
    candidate.arcs.iter().filter_map(|arc| arc.doubts.clone()).for_each(|own| doubts.extend(own));
    doubts
}

/// The best reading, with a doubt between whole readings where there are rivals or words were left out.
pub fn of_candidates(question: Question, mut ranked: Vec<Candidate>, taught: Vec<(String, String)>) -> Outcome {
    let Some(best) = ranked.first() else { return Outcome::Unclear };
    if let Some(words) = &best.beyond {
        return Outcome::Unsupported(question.quote(words));
    }
    if let Some(why) = &best.meant.absent {
        return Outcome::NotInStudy(why.clone());
    }
    let (is_partial, cost, is_vague) = (!best.unplaced().is_empty(), best.cost, !doubts_of(best).open.is_empty());
    let mut offers: Vec<Candidate> = Vec::new();
    for own in ranked.drain(..) {
        let is_rival = own.plan.is_some() && (is_partial || own.cost == cost && own.unplaced().is_empty() && !is_vague);
        if offers.is_empty() || is_rival && offers.iter().all(|other| !count_the_same(other, &own)) {
            offers.push(own);
        }
    }
    offers.truncate(MOST_OFFERS);
    let left_out = |own: &Candidate| own.unplaced().iter().map(|words| question.quote(words)).collect::<Vec<_>>();
    let choice = |own: &Candidate| {
        let restated = Words::new(question.catalog).question(&own.meant.reading);
        let left: Vec<_> =
            left_out(own).iter().map(|words| format!("\"{}\"", words.trim_end_matches([',', '.', ':', ';']))).collect();
        let text = if left.is_empty() {
            restated
        } else {
            format!("{restated} (leaves out {})", sage_plan::english::listed(&left, "and"))
        };
        (notation::print(&own.meant.reading), text)
    };
    let asked =
        if is_partial { "I could not place every word. Is it one of these?" } else { "Which of these do you mean?" };
    let whole = Doubt {
        // Two guesses that agree are still guesses.
        always_ask: is_partial || offers[0].meant.is_guess,
        ..Doubt::new(question.text.to_owned(), offers.iter().map(choice)).asking(asked.to_owned())
    };
    let chosen = question.memory.choice(&whole);
    let is_open = chosen.is_none() && (is_partial || offers.len() > 1);
    let best = offers.swap_remove(chosen.unwrap_or(0));
    let unplaced = if chosen.is_some() { Vec::new() } else { left_out(&best) };
    let mut doubts = Doubts { settled: taught, open: Vec::new() };
    doubts.extend(doubts_of(&best));
    let mut understood = understood(question, best, &mut doubts, chosen.is_some());
    if is_open && !(is_partial && is_vague) {
        doubts.open.retain(|_| false);
        doubts.open.push(whole);
    }
    (understood.unplaced, understood.doubts, understood.remembered) = (unplaced, doubts.open, doubts.settled);
    Outcome::Read(understood.into())
}

fn understood(question: Question, best: Candidate, doubts: &mut Doubts, is_chosen: bool) -> Understood {
    let saved = best.arcs.iter().filter(|arc| arc.meaning.method == Method::Saved);
    doubts
        .settled
        .extend(saved.filter_map(|arc| Some((question.quote(&arc.words), describe(question, &arc.meaning.sense)?))));
    let mut aside: Vec<_> = best.remarks().map(|(words, _)| words.clone()).chain(best.unplaced()).collect();
    aside.sort_by_key(|words| words.start);
    aside.dedup();
    let claims =
        best.remarks().flat_map(|(_, remark)| remark.claims.clone()).chain(best.meant.claims.clone()).collect();
    let mut meant = best.meant;
    doubts.extend(meant.doubts);
    gaps::fill(&mut meant.reading, question.catalog, question.memory, doubts);
    let details = meant.reading.record_sets().into_iter().flat_map(|records| records.details());
    let counted: Vec<_> = details.filter_map(sage_plan::Detail::terms).flatten().collect();
    meant.neighbours.retain(|term| !counted.contains(&term));
    meant.neighbours.sort();
    meant.neighbours.dedup();
    meant.notes.dedup();
    let is_guess = (meant.is_guess || best.is_pruned) && !is_chosen;
    Understood {
        doubts: Vec::new(),
        remembered: Vec::new(),
        unplaced: Vec::new(),
        matches: best.arcs.iter().filter_map(|arc| matched(question, arc)).collect(),
        spans: best.arcs.iter().filter(|arc| !arc.words.is_empty()).filter_map(|arc| span(question, arc)).collect(),
        set_aside: aside.iter().map(|words| question.bytes(words)).collect(),
        claims,
        understanding: [(is_guess, GUESSED), (meant.is_shaky, SHAKY)]
            .into_iter()
            .find(|own| own.0)
            .map_or(100, |own| own.1),
        reading: meant.reading,
        notes: meant.notes,
        neighbours: meant.neighbours,
        mode: meant.mode,
    }
}
