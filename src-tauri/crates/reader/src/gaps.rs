//! Doubts that only a whole reading shows: what it leaves open that no default covers.

use sage_catalog::{Catalog, Role, Structure, Topic};
use sage_plan::{Detail, Field, Grouping, Logic, Measure, Quality, Reading, RecordSet, Statistic, Target};

use crate::memory::{Doubt, Doubts, Memory};

pub fn fill(reading: &mut Reading, catalog: &Catalog, memory: &Memory, doubts: &mut Doubts) {
    endpoint(reading, catalog, memory, doubts);
    visit_of_summary(reading, catalog, memory, doubts);
    visit_of_response(reading, catalog, memory, doubts);
    for records in reading.record_sets_mut() {
        range_flag(records, catalog, memory, doubts);
    }
}

/// A reading with the first choice taken for each gap.
pub fn filled(reading: &Reading, catalog: &Catalog) -> Reading {
    let mut reading = reading.clone();
    fill(&mut reading, catalog, &Memory::default(), &mut Doubts::default());
    reading
}

/// A curve is of one endpoint.
fn endpoint(reading: &mut Reading, catalog: &Catalog, memory: &Memory, doubts: &mut Doubts) -> Option<()> {
    let is_unnamed =
        matches!(reading.measure, Measure::Survival { .. }) && reading.groups.iter().all(Grouping::splits_subjects);
    let records = reading.records.as_mut().filter(|records| is_unnamed && records.parameters().is_empty())?;
    let endpoints = Some(&catalog.dataset(&records.dataset)?.parameters).filter(|endpoints| endpoints.len() > 1)?;
    let choices = endpoints.iter().map(|endpoint| (&endpoint.code, &endpoint.name));
    let doubt = Doubt::new("time to event".to_owned(), choices).asking("Which time to event?".to_owned());
    let chosen = &endpoints[doubts.decide(doubt, memory)];
    records.filters.push(Logic::Is(Detail::Parameters(vec![chosen.code.clone()])));
    Some(())
}

/// A mean over every visit is seldom what is meant. A lowest or highest value may be of any.
fn visit_of_summary(reading: &mut Reading, catalog: &Catalog, memory: &Memory, doubts: &mut Doubts) -> Option<()> {
    let Measure::Summary { of, statistics } = &reading.measure else { return None };
    crate::chart::need(reading.method() != Some(sage_plan::Method::Mmrm))?;
    let by_visit = Grouping::Across(Target::Record(Field::Role(Role::Visit)));
    let is_extreme = !statistics.is_empty()
        && statistics.iter().all(|statistic| matches!(statistic, Statistic::Min | Statistic::Max | Statistic::Sum));
    let records = reading.records.as_mut().filter(|records| {
        !records.details().any(Detail::is_timing) && !reading.groups.contains(&by_visit) && !is_extreme
    })?;
    let dataset = catalog.dataset(&records.dataset).filter(|dataset| {
        dataset.structure() == Structure::Findings && dataset.topic() != Topic::Exposure && dataset.visits.len() > 1
    })?;
    let parameter = dataset.parameter(records.parameters().first()?).filter(|parameter| parameter.repeats)?;
    let visits = parameter.values_of(dataset.role(Role::Visit)?);
    let is_change = *of != [Target::Record(Field::Role(Role::Value))];
    let mut choices = vec![("each", "At each visit"), ("all", "Over all records together")];
    choices.splice(0..0, (!is_change).then_some(("baseline", "At baseline")));
    let doubt = Doubt::new(parameter.name.clone(), choices.clone())
        .asking(format!("{} was measured more than once. Which results do you want?", parameter.name));
    match choices[(visits.len() != 1).then(|| doubts.decide(doubt, memory))?].0 {
        "baseline" => records.filters.push(Logic::Is(Detail::Quality(Quality::Baseline))),
        "each" => reading.groups.push(by_visit),
        _ => {}
    }
    Some(())
}

/// A response is judged at a visit, so a rate of it needs one.
fn visit_of_response(reading: &mut Reading, catalog: &Catalog, memory: &Memory, doubts: &mut Doubts) -> Option<()> {
    let by_visit = Grouping::Across(Target::Record(Field::Role(Role::Visit)));
    let is_response = |detail: &Detail| matches!(detail, Detail::Test(sage_plan::Test { field: Field::Role(Role::TextValue), check: sage_plan::Check::OneOf(values) }) if values.iter().any(|value| ["y", "yes", "responder"].contains(&value.to_lowercase().as_str())));
    let records = reading.records.as_mut().filter(|records| {
        records.details().any(is_response)
            && !records.details().any(Detail::is_timing)
            && !reading.groups.contains(&by_visit)
    })?;
    let dataset = catalog.dataset(&records.dataset)?;
    let parameter = dataset.parameter(records.parameters().first()?).filter(|parameter| parameter.repeats)?;
    let held = parameter.values_of(dataset.role(Role::Visit)?);
    let visits: Vec<_> = dataset.visits.iter().map(|visit| &visit.name).filter(|visit| held.contains(visit)).collect();
    let choices = visits
        .iter()
        .map(|visit| ((*visit).clone(), format!("At {visit}")))
        .chain([("any".to_owned(), "At any visit".to_owned())]);
    let doubt = Doubt::new(parameter.name.clone(), choices)
        .asking(format!("{} was judged at several visits. Which one do you want?", parameter.name));
    let visit = visits.get(doubts.decide(doubt, memory))?;
    records.filters.push(Logic::Is(Detail::Visits(vec![(*visit).clone()])));
    Some(())
}

/// Where a dataset has two range flags, they may disagree.
fn range_flag(records: &mut RecordSet, catalog: &Catalog, memory: &Memory, doubts: &mut Doubts) -> Option<()> {
    let flags: Vec<_> =
        catalog.dataset(&records.dataset)?.candidates(Role::RangeFlag).filter(|flag| !flag.is_empty()).collect();
    let mut details: Vec<_> =
        records.filters.iter_mut().filter(|_| flags.len() > 1).flat_map(Logic::leaves_mut).collect();
    while let Some(detail) = details.pop() {
        match detail {
            Detail::AtBaseline(filter) => details.extend(filter.leaves_mut()),
            Detail::Range { flag: flag @ None, .. } => {
                let text = |name: &str| {
                    if name.starts_with('A') {
                        format!("The analysis range flag ({name})")
                    } else {
                        format!("The laboratory's reference range flag ({name})")
                    }
                };
                let doubt =
                    Doubt::new("abnormal".to_owned(), flags.iter().map(|flag| (flag.name.clone(), text(&flag.name))));
                let chosen = doubts.decide(
                    doubt.asking(
                        "Two flags say whether a result is high, low or abnormal, and they disagree. Which one?"
                            .to_owned(),
                    ),
                    memory,
                );
                *flag = Some(flags[chosen].name.clone());
            }
            _ => {}
        }
    }
    Some(())
}
