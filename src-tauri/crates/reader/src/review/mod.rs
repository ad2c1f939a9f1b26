//! Statistics and standard outputs. Their words are lifted out of a question, the rest is read as any other, and
//! what was lifted is put back on that reading. Where that does not fit, the question is read with nothing lifted.

mod arms;
mod covariates;
mod cues;
mod matter;
mod methods;
mod standards;
mod statistics;

use std::ops::Range;

pub use arms::{is_of_arms, named_by};
pub use cues::words;
use cues::{Cue, Found};
use sage_plan::{Field, Having, Measure, Op, Reading, Tally};
pub use standards::recognised;

use crate::follow::Mode;
use crate::link::{Link, Question};
use crate::outcome::{Match, Outcome, Understood};
use crate::sense::{Method, Sense, Word};
use crate::text::Token;
use crate::{rewrite, search, weights};

const LONGEST_SURE: usize = 22;
const COMMON: Having = Having::new(Tally::Percent, Op::AtLeast, 5.0);
const COMMON_MEANS: &str = "Common was taken as 5% or more of the subjects in any arm.";

/// Words that name nothing, so that a question made only of them is about the last answer.
#[rustfmt::skip]
const EMPTY: &[Word] = &[
    Word::Show, Word::Which, Word::Exists, Word::Compare, Word::Versus, Word::By, Word::Each, Word::Different, Word::One,
    Word::Study, Word::Treatment, Word::And, Word::Comma, Word::Stop, Word::Both, Word::Also, Word::But, Word::All, Word::Of,
    Word::In, Word::On, Word::At, Word::For, Word::With, Word::To, Word::From, Word::Between, Word::That, Word::Be, Word::Had,
    Word::Have, Word::Took, Word::Those, Word::WhatAbout, Word::Instead, Word::Correction, Word::Greeting, Word::Thanks,
    Word::Regarding, Word::Records, Word::Distribution, Word::Dash, Word::Yes, Word::Overall, Word::Among,
];

/// Reads what is left of a question, as a follow-up to a reading if one is given.
pub type Read<'a> = &'a mut dyn FnMut(Vec<Token>, Option<&Reading>) -> Outcome;

/// A question from which words are being lifted.
#[derive(Clone)]
struct Lifting<'a> {
    question: Question<'a>,
    previous: Option<&'a Reading>,
    lattice: &'a [Link],
    /// The cheapest way through the lattice.
    path: &'a [&'a Link],
    cues: &'a [Found],
    is_lifted: Vec<bool>,
    matches: Vec<Match>,
    notes: Vec<String>,
    /// Whether it asks to adjust for something that was not understood.
    is_doubtful: bool,
}

/// The outcome of a question that asks for a statistic or a standard output.
pub fn read(question: Question, previous: Option<&Reading>, read: Read) -> Option<Outcome> {
    let mut cues = cues::find(question.tokens);
    let is_idle = |found: &Found| {
        matches!(
            found.cue,
            Cue::Covered(_) | Cue::Incidental | Cue::Common | Cue::Plot | Cue::Pooled | Cue::EventCounts
        )
    };
    let may_be_an_id = question.tokens.len() < 14 && question.tokens.iter().any(|token| token.number.is_some());
    let may_pool = cues.iter().any(|found| found.cue == Cue::Pooled) && previous.is_some_and(is_by_arm);
    let may_regroup = may_pool || previous.is_some_and(has_control);
    let is_for_review = !cues.iter().all(is_idle) || may_regroup || may_be_an_id && question.names_a_subject();
    if !is_for_review {
        return None;
    }
    let lattice = question.links();
    let path = search::paths(&lattice, question.tokens.len()).into_iter().next()?.links;
    // A cue is not one where it is only part of a name, or of a method that SAGE lacks.
    cues.retain(|found| {
        !path.iter().any(|link| {
            let is_name = (Method::Exact..Method::Partial).contains(&link.meaning.method)
                || matches!(
                    link.meaning.sense,
                    Sense::Word(Word::Beyond | Word::MostCommon | Word::Compare) | Sense::Vague(_)
                )
                || found.is_weak
                    && matches!(link.meaning.sense, Sense::Field(_) | Sense::Shorthand(_))
                    && matches!(found.cue, Cue::Method(_));
            let is_inside = link.span.start <= found.span.start && found.span.end <= link.span.end;
            is_name && is_inside && link.span.len() > found.span.len() && !matches!(found.cue, Cue::Covered(_))
        })
    });
    let is_lifted = vec![false; question.tokens.len()];
    let (matches, notes) = (Vec::new(), Vec::new());
    let lifting = Lifting {
        question,
        previous,
        lattice: &lattice,
        path: &path,
        cues: &cues,
        is_lifted,
        matches,
        notes,
        is_doubtful: false,
    };
    lifting.clone().standard(read).or_else(|| lifting.statistics(read))
}

fn is_by_arm(reading: &Reading) -> bool {
    reading.groups.iter().any(is_of_arms)
}

fn has_control(reading: &Reading) -> bool {
    reading.analysis.is_some() || reading.standard.is_some() || matches!(reading.measure, Measure::Survival { .. })
}

fn is_word(link: &Link, words: &[Word]) -> bool {
    matches!(link.meaning.sense, Sense::Word(word) if words.contains(&word))
}

fn is_arm_field(link: &Link) -> bool {
    matches!(&link.meaning.sense, Sense::Field(place) if place.field == Field::Arm)
}

impl<'a> Lifting<'a> {
    fn is_free(&self, span: &Range<usize>) -> bool {
        !self.is_lifted[span.clone()].contains(&true)
    }

    fn lift(&mut self, span: &Range<usize>) {
        self.is_lifted[span.clone()].fill(true);
    }

    /// Lifts each cue that is wanted and still whole, longest first.
    fn take(&mut self, wanted: impl Fn(&Self, &Found) -> bool) -> Vec<&'a Found> {
        let mut taken = Vec::new();
        for found in self.cues {
            if self.is_free(&found.span) && wanted(self, found) {
                self.lift(&found.span);
                taken.push(found);
            }
        }
        taken
    }

    fn take_cue(&mut self, cue: Cue) -> Option<&'a Found> {
        self.take(|_, found| found.cue == cue && !found.is_weak).first().copied()
    }

    /// The links of the cheapest path that are not wholly lifted.
    fn left(&self) -> impl DoubleEndedIterator<Item = &'a Link> {
        self.path.iter().copied().filter(|link| self.is_lifted[link.span.clone()].contains(&false))
    }

    fn says(&self, words: &[Word]) -> bool {
        self.left().any(|link| is_word(link, words))
    }

    /// The nearest link before a token, fillers aside.
    fn before(&self, place: usize) -> Option<&'a Link> {
        self.left().rfind(|link| link.span.end <= place && link.meaning.sense != Sense::Filler)
    }

    fn after(&self, place: usize) -> Option<&'a Link> {
        self.left().find(|link| link.span.start >= place && link.meaning.sense != Sense::Filler)
    }

    /// Whether what is left names nothing.
    fn is_bare(&self) -> bool {
        self.left().all(|link| {
            is_word(link, EMPTY)
                || link.span.start == 0 && is_word(link, &[Word::Actual])
                || is_arm_field(link)
                || matches!(link.meaning.sense, Sense::Number(_)) && self.after(link.span.end).is_some_and(is_arm_field)
                || matches!(link.meaning.sense, Sense::Filler | Sense::English)
        })
    }

    fn matched(&mut self, span: &Range<usize>, resolved: String) {
        self.matches.push(Match {
            words: self.question.quote(span),
            resolved,
            method: "synonym",
            score: 100,
            is_term: false,
        });
    }

    /// The tokens that are left, with `seed` where the cue at `at` stood.
    fn rest(&self, at: usize, seed: &str) -> Vec<Token> {
        let lifted = (0..self.is_lifted.len()).filter(|place| self.is_lifted[*place]);
        let mut tokens = self.question.tokens.to_vec();
        let rewrites = lifted.map(|place| (place..place + 1, if place == at { seed } else { "" }.to_owned()));
        rewrite::apply(&mut tokens, rewrites.collect());
        tokens
    }

    /// A reading that took no composing. Ordinary words that are left count against it.
    fn understood(&self, reading: Reading, mode: Mode) -> Box<Understood> {
        let ignored = self.left().filter(|link| link.meaning.sense == Sense::English && self.is_free(&link.span));
        let ignored: Vec<_> = ignored.map(|link| self.question.quote(&link.span)).collect();
        Box::new(Understood {
            reading,
            doubts: Vec::new(),
            remembered: Vec::new(),
            matches: Vec::new(),
            understanding: 100usize.saturating_sub(usize::from(weights::DOUBT_PER_IGNORED_WORD) * ignored.len()) as u8,
            ignored,
            courtesies: Vec::new(),
            is_partial: false,
            notes: Vec::new(),
            neighbours: Vec::new(),
            mode,
        })
    }

    fn finish(self, mut understood: Box<Understood>) -> Outcome {
        understood.matches.extend(self.matches);
        understood.notes.extend(self.notes);
        if self.is_doubtful {
            understood.understanding = understood.understanding.min(100 - weights::DOUBT_PER_GUESS);
            understood
                .notes
                .push("Something that this was to be adjusted for was not understood, and is left out.".to_owned());
        }
        // Lifting leaves the words of a long question out of their order, and most misreadings are of long ones.
        if self.question.tokens.iter().filter(|token| token.is_word()).count() > LONGEST_SURE {
            understood.understanding = understood.understanding.min(100 - weights::DOUBT_PER_GUESS);
            understood.notes.push("That was a long question, so check that each part was understood.".to_owned());
        }
        Outcome::Read(understood)
    }

    /// "Common" has a customary meaning in a safety table, unless the question gives its own.
    fn take_common(&mut self) -> Option<Having> {
        self.take_cue(Cue::Common)?;
        let has_own = self.left().any(|link| {
            matches!(link.meaning.sense, Sense::Unit(crate::sense::Unit::Percent))
                || self.question.tokens[link.span.start].key == "%"
        });
        self.notes.extend((!has_own).then(|| COMMON_MEANS.to_owned()));
        (!has_own).then_some(COMMON)
    }
}
