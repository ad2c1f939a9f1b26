//! The readings of a question's cheapest covers, with the words that each leaves out.

use std::ops::Range;

use sage_plan::{Plan, Reading, Unbound, bind};

use crate::chart::{Chart, Cover, Edge};
use crate::grammar::{is_loose_end, needs_a_use, standing};
use crate::lattice::{Arc, Lattice};
use crate::link::Question;
use crate::meaning::{self, Meant, Piece};
use crate::phrase::{Idle, Phrase, Slot};
use crate::sense::{Remark, Sense, Word};
use crate::weights;

/// How many covers one search tries.
const MOST_COVERS: usize = 200;
/// Where the cheap covers all fail on one stray phrase, a search without phrases of its kind gets past them.
const STRAYS: [fn(&Phrase) -> bool; 3] = [|_| false, is_stray_word, is_stray];

fn is_stray_word(phrase: &Phrase) -> bool {
    matches!(phrase, Phrase::Word(word) if is_loose_end(*word) || needs_a_use(*word) || *word == Word::WhatAbout)
}

fn is_stray(phrase: &Phrase) -> bool {
    is_stray_word(phrase)
        || matches!(
            phrase,
            Phrase::Field(_)
                | Phrase::Trait(_)
                | Phrase::Amount(_)
                | Phrase::Ranking(_)
                | Phrase::Slot(
                    Slot::Predicate(_)
                        | Slot::Idle(_)
                        | Slot::Claim(..)
                        | Slot::Having(..)
                        | Slot::Against(_)
                        | Slot::PerSubject
                )
        )
}

/// In tokens, after a word such as "says".
const CLAIMED_WITHIN: usize = 16;
pub const MOST_OFFERS: usize = 4;

pub struct Candidate<'a> {
    pub meant: Meant,
    pub plan: Option<Plan>,
    pub cost: i32,
    /// Its words, in order.
    pub arcs: Vec<&'a Arc>,
    /// The tokens of each phrase at its top.
    pub phrases: Vec<Range<usize>>,
    /// The name of something that SAGE cannot work out.
    pub beyond: Option<Range<usize>>,
    pub is_pruned: bool,
}

impl Candidate<'_> {
    pub fn remarks(&self) -> impl Iterator<Item = (&Range<usize>, &Remark)> {
        self.arcs
            .iter()
            .filter_map(|arc| if let Sense::Aside(own) = &arc.meaning.sense { Some((&arc.words, own)) } else { None })
    }

    /// The stretches that could matter, and found no place.
    pub fn unplaced(&self) -> Vec<Range<usize>> {
        let is_left = |arc: &&&Arc| match &arc.meaning.sense {
            Sense::Aside(remark) => remark.is_doubtful,
            sense => matches!(sense, Sense::English | Sense::Unknown | Sense::Skipped),
        };
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for Arc { words, .. } in self.arcs.iter().filter(is_left) {
            match stretches.last_mut() {
                Some(last) if words.start <= last.end => last.end = words.end,
                _ => stretches.push(words.clone()),
            }
        }
        stretches
    }
}

fn of_cover<'a>(
    question: Question,
    previous: Option<&Reading>,
    lattice: &'a Lattice,
    chart: &Chart,
    cover: &Cover,
) -> Vec<Candidate<'a>> {
    let arcs_of = |edge: usize| {
        let words = chart.within(edge).into_iter().filter(|own| own.rule.is_none());
        words.flat_map(|own| own.parts.iter().map(|arc| &lattice.arcs[*arc])).collect::<Vec<_>>()
    };
    let word = |arc: &&Arc| if let Sense::Word(word) = arc.meaning.sense { Some(word) } else { None };
    let piece = |edge: &usize| {
        let said: Vec<_> = arcs_of(*edge).into_iter().filter(|arc| !arc.can_be_passed()).collect();
        let words = said.iter().filter_map(word).collect();
        Piece {
            phrase: &chart.edges[*edge].phrase,
            words,
            opener: said.first().and_then(word),
            closer: said.last().and_then(word),
        }
    };
    let pieces: Vec<_> = cover.edges.iter().map(piece).collect();
    let edges = || cover.edges.iter().map(|edge| &chart.edges[*edge]);
    let beyond = edges().find(|edge| edge.phrase == Phrase::Slot(Slot::Beyond)).map(|edge| edge.words.clone());
    let absent = edges()
        .find_map(|edge| if let Phrase::Slot(Slot::Absent(why)) = &edge.phrase { Some(why.clone()) } else { None });
    let meanings = match beyond.is_some() || absent.is_some() {
        true => vec![Meant { absent, cost: weights::PARTIAL, is_whole: true, has_matter: true, ..Meant::default() }],
        false => meaning::read(question, previous, &pieces),
    };
    let candidate = |meant: Meant| Candidate {
        cost: cover.cost + meant.cost,
        meant,
        plan: None,
        arcs: cover.edges.iter().flat_map(|edge| arcs_of(*edge)).collect(),
        phrases: edges()
            .filter(|edge| !matches!(edge.phrase, Phrase::Word(_)))
            .map(|edge| edge.words.clone())
            .collect(),
        beyond: beyond.clone(),
        is_pruned: cover.edges.iter().flat_map(|edge| chart.within(*edge)).any(|edge| edge.is_crowded),
    };
    // A question that leans on its lead-in has not been understood without it.
    let stands_alone = |own: &Candidate| {
        let is_whole = own.meant.is_whole && !own.meant.leans_back;
        own.remarks().all(|(_, remark)| {
            if remark.names_something {
                is_whole && (own.meant.has_matter || remark.is_doubtful)
            } else {
                is_whole || !remark.is_unknown || own.meant.mode != crate::Mode::New
            }
        })
    };
    meanings.into_iter().map(candidate).filter(stands_alone).collect()
}

/// Covers, without the phrases that need something which the question does not have.
pub fn covers(
    previous: Option<&Reading>,
    lattice: &Lattice,
    chart: &Chart,
    is_barred: fn(&Phrase) -> bool,
) -> impl Iterator<Item = Cover> {
    let says = |words: &[Word]| lattice.arcs.iter().any(|arc| arc.is(words));
    let has = move |holds: &dyn Fn(&Sense) -> bool| lattice.arcs.iter().any(|arc| holds(&arc.meaning.sense));
    let is_follow_up = previous.is_some();
    let (has_method, says_rather) = (has(&|sense| matches!(sense, Sense::Method(_))), says(&[Word::RatherThan]));
    let can_stand = move |phrase: &Phrase| match phrase {
        Phrase::Slot(Slot::Idle(Idle::Covered(own))) => {
            lattice.arcs.iter().any(|arc| arc.meaning.sense == Sense::Standard(*own))
        }
        Phrase::Slot(Slot::Idle(Idle::Rejected(None))) => is_follow_up || says_rather,
        Phrase::Slot(Slot::Adjusted(_)) => has_method || says(&[Word::Adjusting, Word::AsCovariates, Word::Covariate]),
        Phrase::Slot(Slot::Added(_)) => has(&|sense| matches!(sense, Sense::Method(own) if own.adjusts())),
        Phrase::Slot(Slot::Origin(_)) => has_method || says(&[Word::Survival, Word::Curves]),
        Phrase::Slot(Slot::Strata(_)) => has_method || is_follow_up,
        Phrase::Word(Word::Not | Word::No | Word::Or | Word::Other | Word::Restore) => is_follow_up,
        Phrase::Word(Word::Correction) => {
            is_follow_up || lattice.from(0).any(|(_, arc)| arc.is(&[Word::Correction, Word::No]))
        }
        _ => true,
    };
    // A figure is a claim where someone is said to give it, or the reviewer asks whether it is right.
    let is_claimed = move |words: &Range<usize>| {
        let mut marks = lattice.arcs.iter().filter(|arc| arc.is(&[Word::Says, Word::Check]));
        marks.any(|arc| {
            arc.is(&[Word::Check]) && (arc.meaning.cost == 0 || arc.words.start < words.start)
                || arc.words.start < words.start && words.start < arc.words.end + CLAIMED_WITHIN
        })
    };
    chart.covers(move |Edge { phrase, words, .. }| {
        let is_fit = can_stand(phrase)
            && !is_barred(phrase)
            && (!matches!(phrase, Phrase::Slot(Slot::Claim(..))) || is_claimed(words));
        standing(phrase).filter(|_| is_fit)
    })
}

/// Best first: all that tie with the best, and where that leaves words out, the next few too.
pub fn ranked<'a>(
    question: Question,
    previous: Option<&Reading>,
    lattice: &'a Lattice,
    chart: &Chart,
) -> Vec<Candidate<'a>> {
    let mut ranked: Vec<Candidate> = Vec::new();
    let searches =
        STRAYS.into_iter().flat_map(|is_barred| covers(previous, lattice, chart, is_barred).take(MOST_COVERS));
    let (mut tried, mut cheapest) = (std::collections::HashSet::new(), None);
    for cover in searches.filter(|cover| tried.insert(cover.edges.clone())) {
        let excess = cover.cost - *cheapest.get_or_insert(cover.cost);
        let reach = |best: &Candidate| {
            if best.unplaced().is_empty() || ranked.len() >= MOST_OFFERS { 0 } else { weights::SKIPPED }
        };
        if ranked.first().is_some_and(|best| cover.cost > best.cost + reach(best)) {
            if ranked[0].unplaced().is_empty() {
                break;
            }
            continue;
        }
        for mut own in of_cover(question, previous, lattice, chart, &cover) {
            if ranked.iter().any(|other| {
                other.meant.reading == own.meant.reading
                    && other.cost <= own.cost + weights::UNBOUND * i32::from(other.plan.is_none())
            }) {
                continue;
            }
            // A model has so many parts that one which is bent is harder to see.
            let is_model = own.meant.reading.method().is_some_and(sage_plan::Method::sizes_an_effect);
            own.meant.is_guess |= excess >= weights::FAR_FETCHED - if is_model { weights::LINK } else { 0 };
            own.cost += if previous.is_none() && own.meant.mode != crate::Mode::New { weights::ABSENT } else { 0 };
            let is_refused = own.beyond.is_some()
                || own.meant.absent.is_some()
                || previous.is_none() && own.meant.mode != crate::Mode::New;
            match (!is_refused)
                .then(|| bind(&crate::gaps::filled(&own.meant.reading, question.catalog), question.catalog))
            {
                Some(Ok(binding)) => own.plan = Some(binding.plan),
                Some(Err(Unbound::NotInStudy(_))) => own.cost += weights::UNBOUND,
                Some(Err(Unbound::Incoherent(_))) => own.cost += weights::SKIPPED / 2,
                None => {}
            }
            ranked.insert(ranked.partition_point(|other| other.cost <= own.cost), own);
        }
    }
    ranked
}
