//! How the words of a question were matched to the study, for the methodology.

use std::ops::Range;

use sage_plan::english::{Words, listed, records_noun};
use sage_plan::{Check, Detail, Logic};
use strsim::jaro_winkler;

use crate::lattice::Arc;
use crate::link::Question;
use crate::sense::{Method, Place, Sense, Word};
use crate::text::{key, key_of};

#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    pub words: String,
    pub resolved: String,
    pub method: &'static str,
    pub score: u8,
    pub is_term: bool,
}

/// Some words of a question that a reading used.
#[derive(Debug, Clone, PartialEq)]
pub struct Span {
    pub bytes: Range<usize>,
    /// What they stand for, in the words that a restated question would use.
    pub about: String,
    /// Whether they say what is to be worked out, as "how many" and "mean" do.
    pub is_measure: bool,
    /// Whether they name something, and do not only join other words.
    pub is_name: bool,
}

pub fn span(question: Question, arc: &Arc) -> Option<Span> {
    let (sense, typed) = (&arc.meaning.sense, question.quote(&arc.words));
    let about = match sense {
        Sense::Filler | Sense::English | Sense::Unknown | Sense::Skipped | Sense::Aside(_) => return None,
        Sense::Word(Word::Comma | Word::Stop | Word::Correction | Word::Greeting | Word::Thanks) => return None,
        Sense::Value(place, values) if place.is_subject() => Words::new(question.catalog)
            .criterion(&crate::logic::fact(place.field.clone(), Check::OneOf(values.clone()))),
        Sense::Subjects(criterion) => format!(
            "subjects who {}",
            sage_plan::english::Words::new(question.catalog).criteria(std::slice::from_ref(criterion))
        ),
        Sense::Population(population) => population.title().to_owned(),
        Sense::Quality(quality) => format!("{quality:?} {typed}"),
        Sense::Word(word) => format!("{word:?}"),
        Sense::Term(term) if term.is_saved => typed,
        _ => describe(question, sense).unwrap_or(typed),
    };
    let is_measure = matches!(sense, Sense::Statistic(_))
        || arc.is(&[Word::HowMany, Word::Percent, Word::Rate, Word::List, Word::Which]);
    let is_name = !is_measure
        && (!matches!(sense, Sense::Word(_) | Sense::Op(_))
            || arc.is(&[Word::Died, Word::Discontinued, Word::Completed]));
    Some(Span { bytes: question.bytes(&arc.words), about, is_measure, is_name })
}

/// What a link stands for in the study, in a reviewer's words. None for a word of the language.
pub fn describe(question: Question, sense: &Sense) -> Option<String> {
    let (catalog, words) = (question.catalog, Words::new(question.catalog));
    let field = |place: &Place| {
        let dataset = place.datasets.first().and_then(|name| catalog.dataset(name)).or(catalog.subject_table())?;
        let column = crate::lexicon::column_of(dataset, &place.field)
            .map(|column| format!(" ({}.{})", dataset.name, column.name));
        Some(format!("{}{}", words.field(dataset, &place.field), column.unwrap_or_default()))
    };
    Some(match sense {
        Sense::Field(place) => field(place)?,
        Sense::Value(place, values) => format!("{}: {}", field(place)?, listed(values, "or")),
        Sense::Reason(reasons) => format!("reason for discontinuing: {}", listed(reasons, "or")),
        Sense::Date(first, last) if first == last => first.clone(),
        Sense::Date(first, last) => format!("{first} to {last}"),
        Sense::Dataset(name) => catalog.dataset(name)?.title().to_owned(),
        Sense::Standard(standard) => format!("the standard {}", standard.title()),
        Sense::Parameter { dataset, codes, results } => {
            let dataset = catalog.dataset(dataset)?;
            let names = words.filter(dataset, &Logic::Is(Detail::Parameters(codes.clone())));
            let results = if results.is_empty() { String::new() } else { format!(" of {}", listed(results, "or")) };
            format!("{names}{results}, in the {}", records_noun(dataset))
        }
        Sense::Term(term) if term.found.is_empty() => format!("{}, as a term", term.name),
        Sense::Term(term) => {
            let found = term.found.iter().filter_map(|(name, filter)| {
                let dataset = catalog.dataset(name)?;
                Some(format!("{}, in the {}", words.filter(dataset, filter), records_noun(dataset)))
            });
            found.collect::<Vec<_>>().join("; or ")
        }
        _ => return None,
    })
}

pub fn matched(question: Question, arc: &Arc) -> Option<Match> {
    let (tokens, meaning) = (&question.tokens[arc.words.clone()], &arc.meaning);
    let repaired = tokens.iter().filter(|token| token.is_repaired);
    let likeness = repaired.map(|token| jaro_winkler(&key(&token.typed), &token.key)).reduce(f64::min);
    let is_used = !matches!(meaning.sense, Sense::Filler | Sense::Aside(_) | Sense::Skipped | Sense::English);
    let resolved = describe(question, &meaning.sense).filter(|_| meaning.method != Method::Language);
    let resolved = resolved.or_else(|| likeness.and(Some(key_of(tokens))).filter(|_| is_used))?;
    let (method, score) = match (likeness, meaning.method) {
        (Some(likeness), _) => {
            let band = [(0.95, 95), (0.85, 85), (0.70, 70)].into_iter().find(|(floor, _)| likeness > *floor);
            ("spelling", band.map_or(50, |(_, score)| score))
        }
        (None, Method::Language | Method::Exact) if tokens.iter().all(|token| token.depth == 0) => ("exact", 100),
        (None, Method::Saved) => ("saved group", 100),
        (None, Method::Partial) => ("part of the name", 95),
        (None, Method::Fragment) => ("part of the name", 85),
        (None, _) => ("synonym", 100),
    };
    let is_term = matches!(meaning.sense, Sense::Term(_));
    Some(Match { words: question.quote(&arc.words), resolved, method, score, is_term })
}
