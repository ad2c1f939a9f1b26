//! Ranks the ways of linking a question, and finds where the best of them disagree.

use std::ops::Range;

use sage_plan::english::{Words, capitalised, listed};
use sage_plan::{Reading, bind};

use crate::compose::{Composed, compose};
use crate::link::{Link, Question};
use crate::memory::Doubt;
use crate::sense::{Method, Sense};
use crate::weights;

/// One way through the lattice: links that cover the question without overlapping.
#[derive(Debug, Clone, Default)]
pub struct Path<'a> {
    pub links: Vec<&'a Link>,
    pub cost: u32,
}

#[derive(Debug, Clone)]
pub struct Candidate<'a> {
    pub path: Path<'a>,
    pub composed: Composed,
    pub cost: u32,
}

/// The cheapest paths, cheapest first. `links` are in order of their start.
pub fn paths(links: &[Link], length: usize) -> Vec<Path<'_>> {
    // Each step is a cost, the link that was taken and the step before it, so that no path is copied until the end.
    let mut steps: Vec<Vec<(u32, usize, usize)>> = vec![Vec::new(); length + 1];
    steps[0].push((0, usize::MAX, 0));
    let mut settled = 0;
    for (index, link) in links.iter().enumerate() {
        while settled <= link.span.start {
            steps[settled].sort_by_key(|step| step.0);
            steps[settled].truncate(weights::BEAM);
            settled += 1;
        }
        let taken: Vec<_> = steps[link.span.start]
            .iter()
            .enumerate()
            .map(|(before, step)| (step.0 + weights::LINK + link.meaning.cost, index, before))
            .collect();
        steps[link.span.end].extend(taken);
    }
    steps[length].sort_by_key(|step| step.0);
    let trace = |&last: &(u32, usize, usize)| {
        let (mut path, mut step) = (Path { links: Vec::new(), cost: last.0 }, last);
        while let Some(link) = links.get(step.1) {
            path.links.insert(0, link);
            step = steps[link.span.start][step.2];
        }
        path
    };
    steps[length].iter().take(weights::BEAM).map(trace).collect()
}

/// Composes paths until none that is left could win. Best first.
pub fn rank<'a>(question: Question, paths: Vec<Path<'a>>, previous: Option<&Reading>) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut best = u32::MAX - weights::RIVAL_MARGIN;
    let cheapest = paths.first().map_or(0, |path| path.cost);
    for path in paths {
        if path.cost > best + weights::RIVAL_MARGIN {
            break;
        }
        let mut composed = compose(question, &path.links, previous);
        let mut cost = path.cost + composed.cost;
        if cost <= best + weights::RIVAL_MARGIN && composed.absent.is_none() {
            cost += match bind(&composed.reading, question.catalog) {
                Ok(_) => 0,
                Err(sage_plan::Unbound::NotInStudy(_)) => weights::UNBOUND,
                Err(sage_plan::Unbound::Incoherent(_)) => weights::UNPLACED,
            };
        }
        composed.guesses += u8::from(cost >= cheapest + weights::FAR_FETCHED);
        best = best.min(cost);
        candidates.push(Candidate { path, composed, cost });
    }
    candidates.sort_by_key(|candidate| candidate.cost);
    candidates
}

/// The best candidate, after asking memory about each stretch that its close rivals read differently.
pub fn choose<'a>(question: Question, mut candidates: Vec<Candidate<'a>>) -> Option<Candidate<'a>> {
    let limit = candidates.first()?.cost + weights::RIVAL_MARGIN;
    candidates.retain(|candidate| candidate.cost <= limit);
    let mut doubts = crate::memory::Doubts::default();
    while candidates[0].composed.unplaced.is_empty()
        && let Some(span) = candidates
            .iter()
            .filter(|rival| rival.composed.reading != candidates[0].composed.reading)
            .find_map(|rival| first_difference(&candidates[0].path, &rival.path))
    {
        let describe = |candidate: &Candidate| describe_stretch(question, candidate, &span);
        let mut choices: Vec<String> = Vec::new();
        for text in candidates.iter().map(describe) {
            if !choices.contains(&text) {
                choices.push(text);
            }
        }
        if choices.len() < 2 {
            break;
        }
        let chosen = &choices[doubts.decide(
            Doubt::new(question.quote(&span), choices.iter().take(8).map(|text| (text, text))),
            question.memory,
        )];
        candidates.retain(|candidate| describe(candidate) == *chosen);
    }
    let mut best = candidates.swap_remove(0);
    doubts.open.append(&mut best.composed.doubts.open);
    doubts.settled.append(&mut best.composed.doubts.settled);
    best.composed.doubts = doubts;
    Some(best)
}

/// The first stretch of tokens that two paths link differently, where either links it to the study.
fn first_difference(a: &Path, b: &Path) -> Option<Range<usize>> {
    let mut differing: Vec<_> = a
        .links
        .iter()
        .filter(|link| !b.links.contains(link))
        .chain(b.links.iter().filter(|link| !a.links.contains(link)))
        .collect();
    differing.sort_by_key(|link| link.span.start);
    let mut stretches: Vec<(Range<usize>, bool)> = Vec::new();
    for link in differing {
        let is_matched =
            link.meaning.method != Method::Language || matches!(link.meaning.sense, Sense::Field(_) | Sense::Topic(_));
        match stretches.last_mut() {
            Some((span, matched)) if link.span.start < span.end => {
                (span.end, *matched) = (span.end.max(link.span.end), *matched || is_matched)
            }
            _ => stretches.push((link.span.clone(), is_matched)),
        }
    }
    stretches.into_iter().find(|(_, is_matched)| *is_matched).map(|(span, _)| span)
}

fn describe_stretch(question: Question, candidate: &Candidate, span: &Range<usize>) -> String {
    let inside = candidate.path.links.iter().filter(|link| link.span.start < span.end && link.span.end > span.start);
    let parts: Vec<_> = inside
        .map(|link| describe(question, &link.meaning.sense).unwrap_or_else(|| question.quote(&link.span)))
        .collect();
    capitalised(&parts.join(" "))
}

/// What a link stands for in the study, in a reviewer's words. None for a word of the language.
pub fn describe(question: Question, sense: &Sense) -> Option<String> {
    let (catalog, words) = (question.catalog, Words::new(question.catalog));
    let field = |place: &crate::sense::Place| {
        let dataset = place.datasets.first().and_then(|name| catalog.dataset(name)).or(catalog.subject_table())?;
        let column = crate::lexicon::column_of(dataset, &place.field)
            .map(|column| format!(" ({}.{})", dataset.name, column.name));
        Some(format!("{}{}", words.field(dataset, &place.field), column.unwrap_or_default()))
    };
    Some(match sense {
        Sense::Field(place) => field(place)?,
        Sense::Value(place, values) => format!("{}: {}", field(place)?, listed(values, "or")),
        Sense::Reason(reasons) => format!("reason for discontinuing: {}", listed(reasons, "or")),
        Sense::Date(first, last) => {
            if first == last {
                first.clone()
            } else {
                format!("{first} to {last}")
            }
        }
        Sense::Dataset(name) => catalog.dataset(name)?.title().to_owned(),
        Sense::Parameter { dataset, codes, results } => {
            let dataset = catalog.dataset(dataset)?;
            let names = words.filter(dataset, &sage_plan::Logic::Is(sage_plan::Detail::Parameters(codes.clone())));
            let results = if results.is_empty() { String::new() } else { format!(" of {}", listed(results, "or")) };
            format!("{names}{results}, in the {}", sage_plan::english::records_noun(dataset))
        }
        Sense::Term(term) if term.found.is_empty() => format!("{}, as a term", term.name),
        Sense::Term(term) => {
            let found = term.found.iter().filter_map(|(name, filter)| {
                let dataset = catalog.dataset(name)?;
                Some(format!("{}, in the {}", words.filter(dataset, filter), sage_plan::english::records_noun(dataset)))
            });
            found.collect::<Vec<_>>().join("; or ")
        }
        _ => return None,
    })
}
