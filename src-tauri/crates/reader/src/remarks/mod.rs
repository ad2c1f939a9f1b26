//! Finds what may be a lead-in or a remark: "For section 12, ...", "... The draft says 20."
//!
//! Each is one more way through the lattice, which wins only where its words find no better place.

mod doubts;
mod preamble;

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

const ASKING: &[Word] =
    &[Word::HowMany, Word::Percent, Word::Rate, Word::List, Word::Which, Word::Who, Word::Show, Word::Why];
/// What opens with one of these may say which subjects or records are meant.
#[rustfmt::skip]
const SCOPING: &[Word] = &[
    Word::Among, Word::Of, Word::Took, Word::Subjects, Word::Those, Word::For, Word::In, Word::On, Word::At, Word::With, Word::No, Word::By,
    Word::Each, Word::From, Word::Considering, Word::Except, Word::Only, Word::After, Word::Before, Word::While, Word::Within, Word::Whose,
    Word::That, Word::Or, Word::Not,
];
const BREAKS: &[Word] = &[Word::Comma, Word::Stop, Word::Dash];
const IDLE: &[Word] = &[Word::Greeting, Word::Thanks, Word::Comma, Word::Stop, Word::And, Word::Also, Word::But];
const SPEAKERS: [&str; 13] = ["i", "me", "my", "you", "we", "us", "our", "i'd", "i'm", "i've", "i'll", "we're", "let"];
const OBSERVED: [&str; 12] =
    ["high", "low", "great", "wors", "better", "more", "less", "common", "uneven", "imbalanc", "unbalanc", "skew"];
const LONGEST_HEADING: usize = 4;
/// In steps.
const LONGEST: usize = 50;

fn asks(arc: &Arc) -> bool {
    arc.is(ASKING) || matches!(arc.meaning.sense, Sense::Statistic(_))
}

/// Whether an arc names some of the subjects.
fn narrows(arc: &Arc) -> bool {
    let is_subgroup = matches!(&arc.meaning.sense, Sense::Value(place, _) if place.is_subject());
    arc.meaning.method < Method::Partial
        && (is_subgroup || matches!(arc.meaning.sense, Sense::Population(_) | Sense::Subjects(_)))
}

/// Whether an arc names what a question can be about.
fn is_matter(arc: &Arc) -> bool {
    let is_term = matches!(&arc.meaning.sense, Sense::Term(term) if term.is_recognised);
    is_term || arc.meaning.method <= Method::Partial && matches!(arc.meaning.sense, Sense::Parameter { .. })
}

fn qualifies(arc: &Arc) -> bool {
    matches!(arc.meaning.sense, Sense::Value(..) | Sense::Quality(_) | Sense::Visit(_) | Sense::Date(..))
}

fn names(arc: &Arc) -> bool {
    use Sense::{Absent, Field, Reason, Statistic, Topic};
    let is_named = qualifies(arc)
        || matches!(
            arc.meaning.sense,
            Topic(_) | Field(_) | Absent(_) | Sense::Method(_) | Sense::Variant(_) | Statistic(_) | Reason(_)
        );
    narrows(arc)
        || is_matter(arc)
        || is_named
            && arc.meaning.method < Method::Partial
            && !matches!(&arc.meaning.sense, Field(place) if place.plays(sage_catalog::Role::Duration))
        || arc.is(&[
            Word::Died,
            Word::Discontinued,
            Word::Completed,
            Word::StudyEnd,
            Word::SinceCut,
            Word::Beyond,
            Word::Change,
            Word::Differs,
            Word::MostCommon,
            Word::Highest,
            Word::Worst,
        ])
}

fn is_output(arc: &Arc) -> bool {
    matches!(arc.meaning.sense, Sense::Standard(_))
}

fn is_of_arms(arc: &Arc) -> bool {
    matches!(&arc.meaning.sense, Sense::Value(place, _) | Sense::Field(place) if place.field == Field::Arm)
        || arc.is(&[Word::Treatment])
}

/// Whether a word has no part in any question, or only a far-fetched one.
fn is_ordinary(arc: &Arc) -> bool {
    arc.can_be_passed() && !arc.is_free()
        || arc.meaning.method >= Method::Partial && !names(arc)
        || matches!(arc.meaning.sense, Sense::Covered(_) | Sense::Word(Word::Incidental))
}

/// What shows that some words are no part of the question.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// They cite a document, or report what someone wrote.
    Citation,
    Reason,
    /// They are a sentence, a heading, or about the speaker.
    Apart,
    /// Only that they read as ordinary prose.
    Prose,
}

/// The likeliest sense of each word of a question, a step at a time.
struct Finder<'a> {
    question: Question<'a>,
    lattice: &'a Lattice,
    path: Vec<&'a Arc>,
    /// The steps of each document that is named, with its number if it has one: "table 14.3.1".
    documents: Vec<Range<usize>>,
    /// The steps that can open a reason.
    reasons: Vec<usize>,
}

impl Finder<'_> {
    /// Whether one of these words can begin at a step, whatever its likeliest sense.
    fn can_be(&self, step: usize, words: &[Word]) -> bool {
        self.path.get(step).is_some_and(|arc| self.lattice.from(arc.from).any(|(_, own)| own.is(words)))
    }

    fn is_marked(&self, step: usize, mark: Word) -> bool {
        let arc = self.path[step];
        let tokens = &self.question.tokens[arc.words.start..];
        let is_mark = |length: usize| {
            LANGUAGE.remarks.meanings(&key_of(&tokens[..length]), None).any(|own| own.sense == Sense::Word(mark))
        };
        (arc.words.len() == 1 || arc.meaning.method == Method::Language) && (1..=tokens.len().min(3)).any(is_mark)
    }

    fn typed(&self, step: usize) -> &str {
        self.path.get(step).map_or("", |arc| &self.question.tokens[arc.words.start].key)
    }

    fn number(&self, step: usize) -> Option<f64> {
        if let Sense::Number(number) = self.path.get(step)?.meaning.sense { Some(number) } else { None }
    }

    fn document(&self, step: usize) -> Option<Range<usize>> {
        let is_numbering =
            |at: usize| self.path.get(at).is_some_and(|arc| self.question.tokens[arc.words.start].is_numbering());
        let is_part = |at: &usize| {
            is_numbering(*at)
                || self.number(*at).is_some()
                || self.typed(*at) == "-" && self.number(at + 1).is_some() && *at > step + 1
        };
        (is_numbering(step) || self.is_marked(step, Word::Document))
            .then(|| step..(step + 1..).find(|at| !is_part(at)).unwrap_or(step + 1))
    }

    /// Whether a bracket stands before a step. Brackets are not tokens.
    fn has_bracket(&self, step: usize, bracket: char) -> bool {
        let bytes = |at: usize| self.path.get(at).map(|arc| self.question.bytes(&arc.words));
        let (start, end) = (
            bytes(step.wrapping_sub(1)).map_or(0, |own| own.end),
            bytes(step).map_or(self.question.text.len(), |own| own.start),
        );
        self.question.text.get(start..end).is_some_and(|gap| gap.contains(bracket))
    }

    fn follows(&self, step: usize, marks: &[Word]) -> bool {
        step == 0
            || step == self.path.len()
            || self.path[step - 1].is(marks)
            || self.has_bracket(step, '(')
            || self.has_bracket(step, ')')
    }

    /// The figures that a remark gives for the answer. Those with a comparison or a visit's name are not.
    fn claims(&self, steps: &Range<usize>) -> Vec<f64> {
        let is_measure = |arc: &&Arc| {
            matches!(arc.meaning.sense, Sense::Op(_) | Sense::Unit(_) | Sense::Field(_))
                || arc.is(&[Word::Above, Word::Below, Word::Of])
        };
        let is_own = |step: &usize| {
            !self.documents.iter().any(|own| own.contains(step))
                && !self.path.get(step.wrapping_sub(1)).is_some_and(is_measure)
        };
        let is_claimed = steps.clone().any(|step| self.can_be(step, &[Word::Says, Word::Check]));
        steps.clone().filter(|_| is_claimed).filter(is_own).filter_map(|step| self.number(step)).collect()
    }

    fn stretch(&self, steps: Range<usize>, remark: Remark, cost: i32) -> Option<Found> {
        let inside = &self.path[steps];
        let each = |arc: &&Arc| if names(arc) { arc.cost + weights::PHRASE } else { weights::LINK + weights::FILLER };
        let cost = cost + inside.iter().map(each).sum::<i32>() - weights::LINK;
        Some((inside.first()?.words.start..inside.last()?.words.end, Sense::Aside(remark), cost))
    }

    fn mark(&self, steps: &Range<usize>) -> Option<Mark> {
        let inside = &self.path[steps.clone()];
        let is_asked_outside = self.path[..steps.start].iter().chain(&self.path[steps.end..]).any(|arc| asks(arc));
        let opening = steps.clone().find(|step| !self.path[*step].is(IDLE))?;
        let has = |from: usize, words: &[Word]| (from..steps.end).any(|step| self.can_be(step, words));
        let is_participle = |step: usize| {
            self.path
                .get(step)
                .is_some_and(|arc| arc.can_be_passed() && self.question.tokens[arc.words.start].typed.ends_with("ing"))
        };
        let telling = (opening..steps.end)
            .find(|step| !self.path[*step].is(IDLE) && !self.path[*step].is_free())
            .unwrap_or(opening);
        let gives_reason = self.reasons.contains(&opening)
            || self.reasons.contains(&telling)
                && self.follows(
                    telling - usize::from(self.path[telling.max(1) - 1].is(&[Word::And]) && telling > 0),
                    BREAKS,
                )
            || is_participle(opening)
            || self.can_be(opening, &[Word::In]) && is_participle(opening + 1);
        let is_addressed = steps.clone().any(|step| SPEAKERS.contains(&self.typed(step)));
        let is_sentence = self.follows(steps.start, &[Word::Stop]) && self.follows(steps.end, &[Word::Stop]);
        let is_scope = self.can_be(opening, SCOPING) && !self.reasons.contains(&opening);
        let (words, ordinary) =
            (inside.iter().filter(|arc| !arc.is(BREAKS)).count(), inside.iter().filter(|arc| is_ordinary(arc)).count());
        let documents = || self.documents.iter().filter(|own| steps.contains(&own.start));

        let is_lead = !self.path[..steps.start].iter().any(|arc| asks(arc) || names(arc))
            || asks(self.path.get(steps.end).unwrap_or(&inside[0]));
        let cites = self.is_numbered(steps)
            || documents().any(|own| {
                has(own.end, &[Word::Says]) || words > 2 && (is_scope || gives_reason || is_sentence || is_lead)
            });
        let has_subjects = inside.iter().any(|arc| arc.is(&[Word::Subjects, Word::Those]));
        let is_prose = words > 2
            && ordinary * 4 >= words.min(8)
            && (ordinary > 1 || ordinary == 1 && (has(steps.start, &[Word::Be, Word::Have]) || is_lead))
            && !has_subjects;
        let is_plain = inside.iter().all(|arc| arc.meaning.sense != Sense::Unknown) || ordinary > 1;
        let is_apart = self.follows(steps.start, BREAKS);
        let is_heading = self.typed(steps.end - 1) == ":" && inside.len() <= LONGEST_HEADING;
        let is_statement = is_sentence
            && words > 2
            && [".", ":", "!", ";", "--"].contains(&self.typed(steps.end - 1))
            && (is_addressed || ordinary > 0 || has(steps.start, &[Word::Be, Word::Have, Word::Never]));
        let is_rhetorical = is_sentence && ordinary > 0 && words > 3 && self.news(steps).is_empty();
        // "I" and "it is" open a statement, and not a reason.
        let gives_reason = gives_reason
            && !(is_lead
                && (SPEAKERS.contains(&self.typed(opening))
                    || ["it", "there", "ther", "this"].contains(&self.typed(opening))));
        let is_concluded = self.follows(steps.end, BREAKS)
            && ["so", "therefor", "henc", "accordingly", "thus"].contains(&self.typed(steps.end));
        // "Dropout was higher on placebo." tells what was seen, and asks for nothing.
        let observes = is_statement
            && steps.end + 3 < self.path.len()
            && self.typed(steps.end - 1) == "."
            && (steps.start + 1..steps.end).any(|step| {
                self.path[step - 1].is(&[Word::Be]) && OBSERVED.iter().any(|stem| self.typed(step).starts_with(stem))
            });
        let gives_reason = gives_reason || is_lead && (is_concluded && words > 2 || observes);
        let mark = match is_lead {
            true if gives_reason && words > 2 && !self.is_numbered(steps) => Mark::Reason,

            _ if cites || is_addressed && is_sentence && has(steps.start, &[Word::Says]) => Mark::Citation,
            true if gives_reason && (words > 2 || is_plain) => Mark::Reason,
            true if is_addressed && is_sentence && is_asked_outside && ordinary > 0 => Mark::Apart,
            true if (is_addressed || self.reasons.contains(&opening))
                && is_asked_outside
                && (is_plain || words > 2 && self.follows(steps.end, BREAKS))
                || !is_scope && (is_heading || is_statement || is_rhetorical) =>
            {
                Mark::Apart
            }
            true if !is_scope && is_prose && is_plain => Mark::Prose,
            false if gives_reason && (is_addressed || is_sentence || is_apart && words > 3) => Mark::Reason,
            false if is_apart && (is_addressed || has(steps.start, &[Word::Check])) => Mark::Apart,
            false if is_apart && is_prose && !is_scope && (is_sentence || words > 3) => Mark::Prose,
            _ => return None,
        };
        ((is_asked_outside || !inside.iter().any(|arc| asks(arc))) && steps.len() < self.path.len()).then_some(mark)
    }

    fn is_numbered(&self, steps: &Range<usize>) -> bool {
        let mut documents = self.documents.iter().filter(|own| steps.contains(&own.start));
        documents.any(|own| own.len() > 1 || self.question.tokens[self.path[own.start].words.start].is_numbering())
    }

    fn remarks(&self, steps: Range<usize>) -> Vec<Found> {
        let Some(mark) = self.mark(&steps) else { return Vec::new() };
        let (inside, path, new) = (&self.path[steps.clone()], &self.path, self.news(&steps));
        // What nothing follows leads into nothing.
        let is_lead =
            !path[..steps.start].iter().any(|arc| asks(arc)) && path[steps.end..].iter().any(|arc| !arc.is(IDLE));
        let is_doubtful =
            if is_lead { self.may_lead_into(&steps, mark, &new) } else { self.may_amend(&steps, mark, &new) };
        let has_new = |holds: fn(&Arc) -> bool| new.iter().any(|step| holds(path[*step]));
        let is_asking = inside.iter().any(|arc| {
            arc.is(&[Word::HowMany, Word::List, Word::Percent]) || arc.is(&[Word::Rate]) && mark != Mark::Reason
        }) && !self.is_numbered(&steps);
        let remark = Remark {
            claims: self.claims(&steps),
            names_something: !new.is_empty() || is_lead && is_asking && mark != Mark::Reason,
            is_unknown: mark != Mark::Citation && inside.iter().any(|arc| is_ordinary(arc)),
            is_doubtful: is_doubtful
                || self.takes_a_part(&steps)
                || self.takes_a_method(&steps)
                    && !(is_lead && mark == Mark::Reason && self.outside(&steps).any(|arc| arc.is(&[Word::HowMany])))
                || is_lead
                    && has_new(is_matter)
                    && path[steps.end..]
                        .iter()
                        .any(|arc| self.question.tokens[arc.words.start].key == "it" && !arc.is_free()),
        };
        // One that plainly is no part of the question wins even where its words could be read as part of it.
        let is_sentence =
            self.follows(steps.start, &[Word::Stop]) && self.follows(steps.end, &[Word::Stop]) && steps.len() > 3;
        let is_counted =
            self.outside(&steps).any(|arc| arc.is(&[Word::HowMany, Word::Percent, Word::List, Word::Which]));
        let holds_a_request = is_asking
            || !is_counted
                && inside.iter().any(|arc| is_output(arc) || matches!(arc.meaning.sense, Sense::Statistic(_)));
        let is_plainly_one = match mark {
            Mark::Citation if is_sentence && new.is_empty() => true,
            _ if holds_a_request => false,
            Mark::Reason => self.follows(steps.end, BREAKS) && steps.len() > 3,
            Mark::Citation => {
                (is_lead || is_sentence)
                    && (new.iter().all(|step| self.is_title(*step))
                        || !has_new(is_matter) && !has_new(qualifies)
                        || is_lead && is_sentence)
            }
            _ => is_lead && is_sentence && !has_new(qualifies) && inside.iter().any(|arc| is_ordinary(arc)),
        };
        let named = weights::PHRASE * inside.iter().filter(|arc| names(arc)).count() as i32;
        let cost = if is_plainly_one { -named - steps.len() as i32 / 2 } else { weights::ASIDE };
        // "Rash is a concern, so how many had it?" needs the one thing that its lead-in names.
        let around = match new
            .iter()
            .filter(|step| is_matter(path[**step]) || matches!(path[**step].meaning.sense, Sense::Reason(_)))
            .collect::<Vec<_>>()[..]
        {
            [&topic] if is_lead && !is_doubtful && !has_new(qualifies) && !self.outside(&steps).any(is_matter) => {
                vec![steps.start..topic, topic + 1..steps.end]
            }
            _ => Vec::new(),
        };
        let is_concluded = self.typed(steps.end) == "so";
        let part = |steps| {
            self.stretch(
                steps,
                Remark { claims: remark.claims.clone(), ..Remark::default() },
                if is_concluded { -2 * weights::PHRASE } else { cost.max(0) + weights::PHRASE },
            )
        };
        let is_doubtful = remark.is_doubtful || is_concluded && !around.is_empty();
        let cost = cost + if is_doubtful { weights::SKIPPED } else { 0 };
        let whole = self.stretch(steps, Remark { is_doubtful, ..remark.clone() }, cost);
        around.into_iter().filter_map(part).chain(whole).collect()
    }
}

pub fn find(question: Question, lattice: &Lattice) -> Vec<Found> {
    let mut finder = Finder { question, lattice, path: lattice.cheapest(), documents: Vec::new(), reasons: Vec::new() };
    let length = finder.path.len();
    finder.documents = (0..length).filter_map(|step| finder.document(step)).collect();
    finder.reasons = (0..length).filter(|step| finder.is_marked(*step, Word::Because)).collect();
    let Finder { path, documents, reasons, .. } = &finder;
    let is_between_words =
        |step: &usize| [0, length].contains(step) || path[*step].words.start >= path[step - 1].words.end;
    let opens = |step: &usize| {
        finder.follows(*step, BREAKS)
            || reasons.contains(step) && path[..*step].iter().any(|arc| asks(arc) || arc.is(&[Word::Stop, Word::Comma]))
            || finder.can_be(*step, &[Word::For]) && documents.iter().any(|own| (*step..step + 5).contains(&own.start))
    };
    let runs_on = |step: usize| {
        finder.can_be(step - 1, &[Word::Says])
            || documents.iter().any(|own| own.end == step)
            || reasons.contains(&step)
            || asks(path[step])
            || path[step].is_free() && !path[step - 1].is_free()
            || path[step].is(&[Word::Whether, Word::Exists, Word::Distribution])
    };
    let stretches = (0..length).filter(is_between_words).filter(opens).flat_map(|start| {
        // One that goes past the end of a sentence is two remarks, or holds part of the question.
        let is_full_stop = |step: &usize| [".", "?", "!"].contains(&finder.typed(*step));
        let last = (start..length).find(is_full_stop).map_or(length, |stop| stop + 1).min(start + LONGEST);
        let is_early = !path[..start].iter().any(|arc| asks(arc)) && finder.follows(start, BREAKS);
        let ends = (start + 1..=last).filter(is_between_words);
        ends.filter(|end| finder.follows(*end, BREAKS) || is_early && runs_on(*end))
            .map(|end| start..end)
            .collect::<Vec<_>>()
    });
    let numbered = documents.iter().filter(|own| own.len() > 1).cloned();
    let (preambles, of_preambles): (Vec<_>, Vec<_>) = finder.of_preambles().into_iter().unzip();
    let is_apart = |steps: &Range<usize>| preambles.iter().all(|own| own.end <= steps.start || steps.end <= own.start);
    let others = stretches.chain(numbered).filter(is_apart).flat_map(|steps| finder.remarks(steps));
    others.chain(of_preambles.into_iter().flatten()).collect()
}
