//! Finds what may be a lead-in or a remark: "For section 12, ...", "... The draft says 20."
//!
//! Each is one more way through the lattice, which wins only where its words find no better place.

use std::ops::Range;

use sage_plan::Field;

use crate::language::LANGUAGE;
use crate::lattice::{Arc, Lattice};
use crate::link::Question;
use crate::sense::{Method, Remark, Sense, Word};
use crate::text::key_of;
use crate::weights;

/// The tokens that can be set aside, what they are, and what that costs.
pub type Found = (Range<usize>, Sense, i32);

const ASKING: &[Word] = &[Word::HowMany, Word::Percent, Word::Rate, Word::List, Word::Which, Word::Who, Word::Show, Word::Why];
/// With any of these, a remark may be an instruction.
const RESTRICTING: &[Word] = &[Word::Only, Word::Except, Word::Excluded, Word::Considering, Word::Counting, Word::Instead];
const BREAKS: &[Word] = &[Word::Comma, Word::Stop, Word::Dash];
const SPEAKERS: [&str; 10] = ["i", "me", "my", "you", "we", "us", "our", "i'd", "i'm", "i've"];
const LONGEST_HEADING: usize = 4;

fn asks(arc: &Arc) -> bool {
    arc.is(ASKING) || matches!(arc.meaning.sense, Sense::Statistic(_))
}

/// Whether an arc names some of the subjects.
fn narrows(arc: &Arc) -> bool {
    let is_subgroup = matches!(&arc.meaning.sense, Sense::Value(place, _) if place.is_subject());
    arc.meaning.method < Method::Partial && (is_subgroup || matches!(arc.meaning.sense, Sense::Population(_)))
}

/// Whether an arc names what a question can be about.
fn is_matter(arc: &Arc) -> bool {
    let is_term = matches!(&arc.meaning.sense, Sense::Term(term) if term.is_recognised);
    is_term || arc.meaning.method < Method::Partial && matches!(arc.meaning.sense, Sense::Parameter { .. })
}

fn names(arc: &Arc) -> bool {
    use Sense::{Absent, Date, Field, Quality, Reason, Statistic, Topic, Value, Visit};
    let is_named = matches!(
        arc.meaning.sense,
        Topic(_) | Field(_) | Value(..) | Absent(_) | Sense::Method(_) | Statistic(_) | Reason(_) | Quality(_) | Visit(_) | Date(..)
    );
    narrows(arc)
        || is_matter(arc)
        || is_named && arc.meaning.method < Method::Partial
        || arc.is(&[Word::Died, Word::Discontinued, Word::Completed, Word::Beyond])
}

fn is_of_arms(arc: &Arc) -> bool {
    matches!(&arc.meaning.sense, Sense::Value(place, _) | Sense::Field(place) if place.field == Field::Arm)
}

/// The likeliest sense of each word of a question, a step at a time.
struct Finder<'a> {
    question: Question<'a>,
    lattice: &'a Lattice,
    path: Vec<&'a Arc>,
}

impl Finder<'_> {
    /// Whether one of these words can begin at a step, whatever its likeliest sense.
    fn can_be(&self, step: usize, words: &[Word]) -> bool {
        let Some(arc) = self.path.get(step) else { return false };
        let is_name = arc.words.len() > 1 && arc.meaning.method != Method::Language;
        let tokens = &self.question.tokens[arc.words.start..];
        let is_mark = |length: usize| {
            let phrase = key_of(&tokens[..length]);
            LANGUAGE.remarks.meanings(&phrase, None).any(|own| matches!(own.sense, Sense::Word(word) if words.contains(&word)))
        };
        self.lattice.from(arc.from).any(|(_, own)| own.is(words)) || !is_name && (1..=tokens.len().min(3)).any(is_mark)
    }

    fn typed(&self, step: usize) -> &str {
        self.path.get(step).map_or("", |arc| &self.question.tokens[arc.words.start].key)
    }

    fn number(&self, step: usize) -> Option<f64> {
        if let Sense::Number(number) = self.path.get(step)?.meaning.sense { Some(number) } else { None }
    }

    /// A document's name with its number, if it has one: "table 14.3.1".
    fn document(&self, step: usize) -> Option<Range<usize>> {
        let is_part = |at: &usize| self.number(*at).is_some() || [".", "-"].contains(&self.typed(*at)) && self.number(at + 1).is_some() && *at > step + 1;
        self.can_be(step, &[Word::Document]).then(|| step..(step + 1..).find(|at| !is_part(at)).unwrap_or(step + 1))
    }

    /// The figures that a remark gives for the answer. Those with a comparison or a visit's name are not.
    fn claims(&self, steps: Range<usize>) -> Vec<f64> {
        let cited: Vec<_> = steps.clone().filter_map(|step| self.document(step)).flatten().collect();
        let is_measure = |arc: &&Arc| matches!(arc.meaning.sense, Sense::Op(_) | Sense::Unit(_) | Sense::Field(_)) || arc.is(&[Word::Above, Word::Below, Word::Of]);
        let is_own = |step: &usize| !cited.contains(step) && !self.path.get(step.wrapping_sub(1)).is_some_and(is_measure);
        let is_claimed = steps.clone().any(|step| self.can_be(step, &[Word::Says, Word::Check]));
        steps.filter(|_| is_claimed).filter(is_own).filter_map(|step| self.number(step)).collect()
    }

    fn stretch(&self, steps: Range<usize>, remark: Remark, cost: i32) -> Option<Found> {
        let inside = &self.path[steps];
        let cost = cost + (inside.len() as i32 - 1) * (weights::LINK + weights::FILLER);
        Some((inside.first()?.words.start..inside.last()?.words.end, Sense::Aside(remark), cost))
    }

    /// Whether some steps are marked as no part of the question, and if so whether by a document that they cite.
    fn mark(&self, steps: &Range<usize>) -> Option<bool> {
        let (inside, is_lead) = (&self.path[steps.clone()], steps.start == 0);
        let is_followed = self.path[..steps.start].iter().chain(&self.path[steps.end..]).any(|arc| asks(arc));
        let idle = [Word::Greeting, Word::Thanks, Word::Comma, Word::Stop, Word::And, Word::Also];
        let opening = steps.clone().find(|step| !self.path[*step].is(&idle))?;
        let opens = |words: &[Word]| self.can_be(opening, words);
        let has = |from: usize, words: &[Word]| (from..steps.end).any(|step| self.can_be(step, words));
        let gives_reason = opens(&[Word::Because]) || opens(&[Word::In]) && self.typed(opening + 1).ends_with("ing");
        let is_addressed = steps.clone().any(|step| SPEAKERS.contains(&self.typed(step)));
        let edge = if is_lead { inside.last()? } else { self.path[steps.start - 1] };
        let is_sentence = edge.is(&[Word::Stop]) && inside.len() > 3;
        let is_introduced = opens(&[Word::For, Word::In, Word::By, Word::Each, Word::Regarding, Word::From, Word::On]);
        let cites = steps.clone().filter_map(|step| self.document(step)).any(|document| {
            document.len() > 1 || has(document.end, &[Word::Says]) || is_introduced || gives_reason || is_sentence
        });
        let is_marked = if is_lead {
            let is_prose = inside.iter().any(|arc| arc.meaning.sense == Sense::English) && inside.len() > 2 && is_followed;
            let is_clause = edge.is(&[Word::Comma, Word::Dash]) && !inside.iter().any(|arc| arc.is(&[Word::Subjects]));
            let is_heading = self.typed(steps.end - 1) == ":" && inside.len() <= LONGEST_HEADING;
            let restricts = opens(&[Word::Among, Word::Of, Word::Took, Word::Subjects, Word::For, Word::In, Word::Considering, Word::On]);
            let is_statement = is_sentence && (self.typed(steps.end - 1) != "?" || is_prose);
            gives_reason || is_addressed && is_followed || !restricts && (is_heading || is_statement || is_prose && is_clause)
        } else {
            has(steps.start, &[Word::Check]) && edge.is(BREAKS)
                || gives_reason && (is_addressed || edge.is(&[Word::Stop]) || self.typed(opening) == "becaus" && edge.is(BREAKS))
        };
        ((cites || is_marked) && (is_followed || !inside.iter().any(|arc| asks(arc))) && steps.len() < self.path.len()).then_some(cites)
    }

    fn remarks(&self, steps: Range<usize>) -> Vec<Found> {
        let Some(cites) = self.mark(&steps) else { return Vec::new() };
        let (inside, is_lead) = (&self.path[steps.clone()], steps.start == 0);
        let outside = || self.path[..steps.start].iter().chain(&self.path[steps.end..]);
        let says = |words: &[Word]| inside.iter().any(|arc| arc.is(words));
        let is_repeated = |arc: &Arc| outside().any(|other| other.meaning.sense == arc.meaning.sense || is_of_arms(arc) && (is_of_arms(other) || other.is(&[Word::Overall])));
        let is_document = |step: usize| self.path[step].words.len() == 1 && self.can_be(step, &[Word::Document]);
        let new: Vec<_> = steps.clone().filter(|step| names(self.path[*step]) && !is_repeated(self.path[*step]) && !is_document(*step)).collect();
        let is_run_on = is_lead && !inside[inside.len() - 1].is(BREAKS);
        let is_doubtful = says(RESTRICTING) && (!is_lead || !new.is_empty())
            || new.iter().any(|step| narrows(self.path[*step]))
            || !new.is_empty() && (!cites && (!is_lead || is_run_on) || says(&[Word::Users]) || outside().any(|arc| arc.is(&[Word::Those])) && says(&[Word::Subjects]));
        let is_unknown = !cites && inside.iter().any(|arc| arc.can_be_passed() && !arc.is_free());
        let remark = Remark { claims: self.claims(steps.clone()), names_something: !new.is_empty() || is_unknown, is_doubtful };
        let is_plainly_one = cites && is_lead && !inside.iter().any(|arc| asks(arc) || matches!(arc.meaning.sense, Sense::Standard(_)));
        let named = weights::PHRASE * inside.iter().filter(|arc| names(arc)).count() as i32;
        let cost = if is_plainly_one { 0 } else { weights::ASIDE + named } + if is_doubtful { weights::SKIPPED } else { 0 };
        // "Rash is a concern, so how many had it?" needs the one thing that its lead-in names.
        let topic = new.iter().filter(|step| is_matter(self.path[**step])).collect::<Vec<_>>();
        let around = match topic[..] {
            [&topic] if is_lead && !is_doubtful && !new.iter().any(|step| matches!(self.path[*step].meaning.sense, Sense::Quality(_) | Sense::Value(..))) => {
                vec![0..topic, topic + 1..steps.end]
            }
            _ => Vec::new(),
        };
        let part = |steps| self.stretch(steps, Remark { names_something: false, ..remark.clone() }, cost + weights::ASIDE);
        around.into_iter().filter_map(part).chain(self.stretch(steps, remark.clone(), cost)).collect()
    }
}

pub fn find(question: Question, lattice: &Lattice) -> Vec<Found> {
    let finder = Finder { question, lattice, path: lattice.cheapest() };
    let (path, length) = (&finder.path, finder.path.len());
    let cited: Vec<_> = (0..length).filter_map(|step| finder.document(step)).collect();
    let steps = || (1..length).filter(|step| path[*step].words.start >= path[step - 1].words.end);
    let ends_lead = |step: &usize| {
        path[step - 1].is(BREAKS)
            || finder.can_be(step - 1, &[Word::Says])
            || cited.iter().any(|own| own.end == *step)
            || *step > 2 && (finder.can_be(*step, &[Word::Because]) || asks(path[*step]))
    };
    let opens_remark = |step: &usize| path[step - 1].is(BREAKS) || finder.can_be(*step, &[Word::Because, Word::For]);
    let (leads, remarks) = (steps().filter(ends_lead).map(|end| 0..end), steps().filter(opens_remark).map(|start| start..length));
    let numbered = cited.iter().filter(|own| own.len() > 1).cloned();
    leads.chain(remarks).chain(numbered).flat_map(|steps| finder.remarks(steps)).collect()
}
