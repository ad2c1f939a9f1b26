//! The outputs that a reviewer can pick, in the order of a review.

use sage_catalog::{Catalog, Role, Structure, Topic};

use super::events::{intensity, withdrawal};
use super::{contents, endpoints, narrowed, of_record, quality};
use crate::{
    Analysis, Detail, Field, Filter, Grouping, Having, Logic, Measure, Method, Op, Quality, Reading, RecordSet,
    Standard, Tally, Unbound, arms, bind,
};

const COMMON: Having = Having::new(Tally::Percent, Op::AtLeast, 5.0);

pub struct Offered {
    /// Programs keep these, so none may change.
    pub id: String,
    pub section: &'static str,
    pub title: String,
    pub reading: Result<Reading, Unbound>,
}

impl Offered {
    /// Why the study cannot give it.
    pub fn lacking(&self, catalog: &Catalog) -> Option<Unbound> {
        let check = |reading: &Reading| {
            let Some(standard) = reading.standard else { return bind(reading, catalog).map(drop) };
            contents(standard, reading, &bind(&reading.headline(), catalog)?, catalog).map(drop)
        };
        self.reading.as_ref().map_err(Unbound::clone).and_then(check).err()
    }
}

pub fn offered(catalog: &Catalog) -> Vec<Offered> {
    let whole = |standard: Standard| standard.over(Reading::default(), catalog);
    let about = |topic, noun: &str, standard: Standard| {
        let dataset =
            catalog.preferred(topic).ok_or_else(|| Unbound::NotInStudy(format!("This study has no {noun}.")))?;
        let records = Some(RecordSet { dataset: dataset.name.clone(), filters: Vec::new() });
        standard.over(Reading { records, ..Reading::default() }, catalog)
    };
    let mut list = Vec::new();
    let mut add = |section, id: &str, title: &str, reading| {
        list.push(Offered { id: id.to_owned(), section, title: title.to_owned(), reading });
    };
    add("Subjects", "demographics", "Demographics and baseline characteristics", whole(Standard::Demographics));
    add("Subjects", "disposition", "Populations and disposition", whole(Standard::Disposition));
    add("Subjects", "exposure", "Exposure", whole(Standard::Exposure));
    for (id, title, reading) in event_outputs(catalog) {
        add("Adverse events", id, &title, reading);
    }
    add("Deaths and serious events", "deaths", "Deaths, listed", whole(Standard::Deaths));
    add(
        "Deaths and serious events",
        "serious-listing",
        "Serious adverse events, listed",
        whole(Standard::SeriousEvents),
    );
    add("Labs", "lab-shifts", "Lab shifts from baseline", whole(Standard::LabShifts));
    add("Labs", "lab-outliers", "Lab outliers", whole(Standard::LabOutliers));
    add("Labs", "lab-change", "Lab change from baseline, by visit and over time", whole(Standard::ChangeByVisit));
    add("Labs", "liver", "Liver plot and potential Hy's law cases", whole(Standard::Liver));
    for (topic, id, name, noun) in
        [(Topic::Vitals, "vital", "Vital sign", "vital signs"), (Topic::Ecg, "ecg", "ECG", "ECG results")]
    {
        let section = "Vital signs and ECG";
        add(section, &format!("{id}-outliers"), &format!("{name} outliers"), about(topic, noun, Standard::LabOutliers));
        let title = format!("{name} change from baseline, by visit and over time");
        add(section, &format!("{id}-change"), &title, about(topic, noun, Standard::ChangeByVisit));
    }
    let timed = catalog.datasets.iter().filter(|dataset| dataset.structure() == Structure::TimeToEvent);
    let timed: Vec<_> =
        timed.flat_map(|dataset| dataset.parameters.iter().map(move |parameter| (dataset, parameter))).collect();
    if timed.is_empty() {
        let lack = Unbound::NotInStudy("This study has no time-to-event dataset.".to_owned());
        add("Time to event", "kaplan-meier", "Kaplan-Meier curves", Err(lack));
    }
    for (dataset, parameter) in timed {
        let filters = vec![Logic::Is(Detail::Parameters(vec![parameter.code.clone()]))];
        let reading = Reading {
            measure: Measure::Survival { unit: None, at: None },
            records: Some(RecordSet { dataset: dataset.name.clone(), filters }),
            groups: by_arm(catalog),
            ..Reading::default()
        };
        let id = format!("kaplan-meier/{}/{}", dataset.name, parameter.code);
        add("Time to event", &id, &format!("Kaplan-Meier curves: {}", parameter.name), Ok(reading));
    }
    list.extend(endpoints::analyses(catalog));
    list
}

fn by_arm(catalog: &Catalog) -> Vec<Grouping> {
    if arms(catalog).is_empty() { Vec::new() } else { vec![Grouping::By(Field::Arm)] }
}

/// Of treatment-emergent events where the study flags them, as each title then says.
fn event_outputs(catalog: &Catalog) -> Vec<(&'static str, String, Result<Reading, Unbound>)> {
    let dataset = catalog.preferred(Topic::Events);
    let is_flagged = dataset.is_some_and(|dataset| dataset.role(Role::Emergent).is_some());
    let noun = if is_flagged { "treatment-emergent adverse events" } else { "adverse events" };
    let of = |filter: Option<Filter>| {
        let dataset = dataset.ok_or_else(|| Unbound::NotInStudy("This study has no adverse events.".to_owned()))?;
        let all = RecordSet { dataset: dataset.name.clone(), filters: Vec::new() };
        let filters = is_flagged.then(|| quality(Quality::Emergent)).into_iter().chain(filter);
        Ok(Reading { records: Some(narrowed(&all, filters)), ..Reading::default() })
    };
    let table = |scope: Result<Reading, Unbound>| Standard::EventTable.over(scope?, catalog);
    let common_terms = |method| {
        let groups = [vec![Grouping::Across(of_record(Role::Term))], by_arm(catalog)].concat();
        let analysis = Some(Analysis { method, ..Analysis::default() });
        of(None).map(|scope| Reading { groups, having: Some(COMMON), analysis, ..scope })
    };
    let scale = dataset.map_or(Role::Severity, intensity);
    let worst = of(None).map(|scope| Reading { groups: vec![Grouping::Worst(Field::Role(scale))], ..scope });
    let forest = if arms(catalog).len() > 1 {
        common_terms(Method::RiskDifference)
    } else {
        Err(Unbound::NotInStudy("This study has no second arm to compare with.".to_owned()))
    };
    let common = of(None).map(|scope| Reading { having: Some(COMMON), ..scope });
    vec![
        (
            "event-overview",
            format!("Overview of {noun}"),
            of(None).and_then(|scope| Standard::EventOverview.over(scope, catalog)),
        ),
        ("events-common", format!("Common {noun} (5% or more in any arm)"), table(common)),
        ("events-forest", format!("Forest plot of common {noun}"), forest),
        (
            "events-exposure-adjusted",
            format!("Exposure-adjusted incidence of common {noun}"),
            common_terms(Method::ExposureAdjusted),
        ),
        ("events-serious", format!("Serious {noun}"), table(of(Some(quality(Quality::Serious))))),
        ("events-related", format!("Related {noun}"), table(of(Some(quality(Quality::Related))))),
        (
            "events-withdrawal",
            format!("{} leading to discontinuation", crate::english::capitalised(noun)),
            table(of(dataset.map(withdrawal))),
        ),
        ("events-all", format!("All {noun}, by organ class and term"), table(of(None))),
        ("events-worst", format!("All {noun}, by worst {}", scale.title()), table(worst)),
    ]
}
