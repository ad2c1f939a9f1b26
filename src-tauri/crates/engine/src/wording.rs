//! Ties an answer to the words of its question: which words gave each chip, and whether a figure in them holds.

use std::ops::Range;

use sage_api::{Chip, ChipKind, Response, Stretch};
use sage_plan::{Measure, Reading, Unit};
use sage_reader::{Span, Understood};

/// Words that nearly every chip has.
const COMMON: [&str; 12] = ["of", "those", "who", "were", "had", "the", "in", "by", "at", "with", "or", "subjects"];

pub(crate) const CLAIM: &str = "Your figure of";

pub(crate) fn tie(response: &mut Response, question: &str, understood: &Understood) {
    response.read_as = stretches(question, understood, &response.understood_as);
    let verdicts: Vec<_> =
        understood.claims.iter().filter_map(|claim| verdict(*claim, &understood.reading, response)).collect();
    for verdict in verdicts {
        response.answer.get_or_insert_default().push_str(&verdict);
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !COMMON.contains(&word.as_str())).collect()
}

/// The chip that has most of a span's words, and fewest others.
fn chip_of(span: &Span, chips: &[Chip]) -> Option<usize> {
    if span.is_measure {
        return chips.iter().position(|chip| chip.kind == ChipKind::Measure);
    }
    let about = words(&span.about);
    let fit = |(place, chip): (usize, &Chip)| {
        let own = words(&chip.text);
        let shared = own.iter().filter(|word| about.contains(word)).count();
        (shared > 0 && span.is_name && chip.kind != ChipKind::Add)
            .then(|| (chip.kind != ChipKind::Default, shared * 100 / own.len(), place))
    };
    chips.iter().enumerate().filter_map(fit).max().map(|(.., place)| place)
}

fn stretches(question: &str, understood: &Understood, chips: &[Chip]) -> Vec<Stretch> {
    let mut marks: Vec<(Range<usize>, Option<usize>)> =
        understood.set_aside.iter().map(|bytes| (bytes.clone(), None)).collect();
    let mut last: Option<(Range<usize>, usize)> = None;
    for (span, chip) in understood.spans.iter().filter_map(|span| Some((span, chip_of(span, chips)?))) {
        match &mut last {
            Some((bytes, own)) if *own == chip => bytes.end = bytes.end.max(span.bytes.end),
            _ => marks.extend(last.replace((span.bytes.clone(), chip)).map(|(bytes, chip)| (bytes, Some(chip)))),
        }
    }
    marks.extend(last.map(|(bytes, chip)| (bytes, Some(chip))));
    marks.sort_by_key(|(bytes, _)| bytes.start);
    let (mut stretches, mut end) = (Vec::new(), 0);
    let plain = |bytes: Range<usize>| Stretch { text: question[bytes].to_owned(), ..Stretch::default() };
    for (bytes, chip) in marks {
        if bytes.start >= end {
            stretches.extend([
                plain(end..bytes.start),
                Stretch { chip, is_set_aside: chip.is_none(), ..plain(bytes.clone()) },
            ]);
            end = bytes.end;
        }
    }
    stretches.push(plain(end..question.len()));
    stretches.retain(|stretch| !stretch.text.is_empty());
    stretches
}

/// A figure agrees if a measure that was asked for rounds to it, overall or in a group.
fn verdict(claim: f64, reading: &Reading, response: &Response) -> Option<String> {
    let asked: &[&str] = match reading.measure {
        _ if reading.standard.is_some() || reading.analysis.is_some() => return None,
        Measure::List(_) => &[],
        Measure::Count(Unit::Subjects) | Measure::Exists => &["subjects", "percent"],
        Measure::Count(Unit::Records) | Measure::Share(_) => &["events", "records", "subjects", "percent"],
        Measure::Distinct(_) => &["sites", "terms"],
        Measure::Summary { .. } | Measure::Survival { .. } => &["mean", "median", "min", "max", "sum"],
    };
    let decimals = claim.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let is_it = |value: f64| (value - claim).abs() <= 0.5 / 10_f64.powi(decimals as i32);
    let rows = || response.totals.iter().chain(response.data.iter().flatten());
    let holds = |name: &&&str| rows().any(|row| row.get(**name).and_then(serde_json::Value::as_f64).is_some_and(is_it));
    let listed = (asked.is_empty() && is_it(response.data.as_ref()?.len() as f64)).then_some("number listed");
    let found = asked.iter().find(holds).map(|name| match *name {
        "subjects" | "events" | "records" | "sites" | "terms" => format!("number of {name}"),
        other => other.to_owned(),
    });
    Some(match found.as_deref().or(listed) {
        Some(measure) => format!(" {CLAIM} {claim} **agrees** with the {measure}."),
        None => format!(" {CLAIM} {claim} **does not agree** with this."),
    })
}
