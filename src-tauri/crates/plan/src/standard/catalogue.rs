//! The outputs that a reviewer can pick, in the order of a review.

use sage_catalog::{Catalog, Role, Structure, Topic};

use super::events::{intensity, withdrawal};
use super::{COMMON, contents, endpoints, narrowed, of_record, quality, subjects};
use crate::{
    Analysis, Detail, Exit, Fact, Field, Filter, Grouping, Logic, Measure, Method, Population, Quality, Reading,
    RecordSet, Standard, Status, Unbound, arms, bind, exits,
};

/// What each output is in FDA's Standard Safety Tables and Figures.
const IN_THE_GUIDE: [(&str, &str); 30] = [
    ("demographics", "Table 2"),
    ("populations", "Tables 3 and 4"),
    ("disposition", "Table 5"),
    ("exposure", "Table 6"),
    ("time-to-discontinuation", "Figure 1"),
    ("event-overview", "Table 7"),
    ("deaths", "Tables 8 and 9"),
    ("events-serious", "Table 10"),
    ("queries-serious", "Tables 11 and 29"),
    ("events-withdrawal", "Table 12"),
    ("queries-withdrawal", "Tables 13 and 30"),
    ("events-classes", "Figure 2"),
    ("events-all", "Table 14"),
    ("events-common", "Table 15"),
    ("events-exposure-adjusted", "Table 16"),
    ("queries-all", "Tables 17 and 31, Figure 3"),
    ("work-up-serious", "Tables 18 and 19, Figure 4"),
    ("queries-uncaptured", "Table 32"),
    ("withdrawal-listing", "Table 39"),
    ("events-excess", "Table 40"),
    ("subgroups-serious", "Table 50"),
    ("subgroups-all", "Table 51"),
    ("lab-availability", "Figure 5"),
    ("lab-change", "Figure 6, Table 35"),
    ("lab-outliers", "Table 20"),
    ("liver", "Figure 7, Table 21"),
    ("liver-cholestatic", "Figure 8, Table 22"),
    ("vital-change", "Figure 9"),
    ("vital-boxes", "Figure 10"),
    ("vital-outliers", "Tables 36, 37 and 38"),
];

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

fn in_the_guide(id: &str) -> Option<&'static str> {
    IN_THE_GUIDE.iter().find(|(own, _)| *own == id).map(|(_, numbers)| *numbers)
}

/// The id of the output that a question asks for by its number alone: "FDA Table 7".
pub fn cited(question: &str) -> Option<&'static str> {
    let words = |text: &str| -> Vec<String> {
        text.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let mut asked = words(question);
    asked.retain(|word| !["show", "give", "me", "the", "s", "please", "standard", "guide"].contains(&word.as_str()));
    let [fda, kind, number] = <[String; 3]>::try_from(asked).ok()?;
    let has_it = |numbers: &str| {
        let numbers = words(numbers);
        let is_kind = |word: &&String| word.starts_with("table") || word.starts_with("figure");
        let place = numbers.iter().position(|own| *own == number)?;
        numbers[..place].iter().rfind(is_kind).filter(|own| own.trim_end_matches('s') == kind).map(drop)
    };
    IN_THE_GUIDE.iter().find(|(_, numbers)| fda == "fda" && has_it(numbers).is_some()).map(|(id, _)| *id)
}

fn time_to_discontinuation(catalog: &Catalog) -> Reading {
    let exit = if exits(catalog).contains(&Exit::Treatment) { Exit::Treatment } else { Exit::Study };
    let method = if arms(catalog).len() > 1 { Method::LogRank } else { Method::Interval };
    Reading {
        measure: Measure::Survival { unit: None, at: None },
        population: Some(Population::Safety),
        conditions: vec![Logic::Is(Fact::Status(Status::Discontinued(exit)))],
        groups: by_arm(catalog),
        analysis: Some(Analysis::of(method)),
        ..Reading::default()
    }
}

pub fn offered(catalog: &Catalog) -> Vec<Offered> {
    let among = |population, standard: Standard| standard.over(Reading { population, ..Reading::default() }, catalog);
    let (whole, treated) = (|standard| among(None, standard), |standard| among(Some(Population::Safety), standard));
    let about = |topic, noun: &str, standard: Standard| {
        let dataset =
            catalog.preferred(topic).ok_or_else(|| Unbound::NotInStudy(format!("This study has no {noun}.")))?;
        let records = Some(RecordSet { dataset: dataset.name.clone(), filters: Vec::new() });
        standard.over(Reading { records, ..Reading::default() }, catalog)
    };
    let mut list = Vec::new();
    let mut add = |section, id: &str, title: &str, reading| {
        let title = in_the_guide(id).map_or(title.to_owned(), |numbers| format!("{title} (FDA {numbers})"));
        list.push(Offered { id: id.to_owned(), section, title, reading });
    };
    let is_dosed = crate::populations(catalog).contains(&Population::Safety);
    let treated = |standard| if is_dosed { treated(standard) } else { whole(standard) };
    add("Subjects", "demographics", "Demographics and baseline characteristics", treated(Standard::Demographics));
    add(
        "Subjects",
        "populations",
        "Screening and populations",
        among(Some(subjects::randomized(catalog)), Standard::Populations),
    );
    add("Subjects", "disposition", "Discontinuation of treatment or trial", treated(Standard::Disposition));
    add("Subjects", "exposure", "Exposure", whole(Standard::Exposure));
    add("Subjects", "time-to-discontinuation", "Time to discontinuation", Ok(time_to_discontinuation(catalog)));
    for (section, id, title, reading) in event_outputs(catalog) {
        add(section, id, &title, reading);
    }
    add("Labs", "lab-availability", "Lab results available at each visit", whole(Standard::Availability));
    add("Labs", "lab-change", "Lab change from baseline, by visit and over time", whole(Standard::ChangeByVisit));
    add("Labs", "lab-outliers", "Lab outliers", whole(Standard::LabOutliers));
    add("Labs", "lab-shifts", "Lab shifts from baseline", whole(Standard::LabShifts));
    add("Labs", "liver", "Liver plot and potential Hy's law cases", whole(Standard::Liver));
    add("Labs", "liver-cholestatic", "Cholestatic liver screen", whole(Standard::Cholestasis));
    for (topic, id, name, noun) in
        [(Topic::Vitals, "vital", "Vital sign", "vital signs"), (Topic::Ecg, "ecg", "ECG", "ECG results")]
    {
        let section = "Vital signs and ECG";
        let title = format!("{name} change from baseline, by visit and over time");
        add(section, &format!("{id}-change"), &title, about(topic, noun, Standard::ChangeByVisit));
        if topic == Topic::Vitals {
            add(section, "vital-boxes", "Vital signs over time, as box plots", about(topic, noun, Standard::Boxes));
        }
        add(section, &format!("{id}-outliers"), &format!("{name} outliers"), about(topic, noun, Standard::LabOutliers));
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
fn event_outputs(catalog: &Catalog) -> Vec<(&'static str, &'static str, String, Result<Reading, Unbound>)> {
    let dataset = catalog.preferred(Topic::Events);
    let is_flagged = dataset.is_some_and(|dataset| dataset.role(Role::Emergent).is_some());
    let noun = if is_flagged { "treatment-emergent adverse events" } else { "adverse events" };
    let of = |filter: Option<Filter>| {
        let dataset = dataset.ok_or_else(|| Unbound::NotInStudy("This study has no adverse events.".to_owned()))?;
        let all = RecordSet { dataset: dataset.name.clone(), filters: Vec::new() };
        let filters = is_flagged.then(|| quality(Quality::Emergent)).into_iter().chain(filter);
        Ok(Reading { records: Some(narrowed(&all, filters)), ..Reading::default() })
    };
    let output = |standard: Standard, filter| standard.over(of(filter)?, catalog);
    let compared = |role, having, method| {
        if method == Method::RiskDifference && arms(catalog).len() < 2 {
            return Err(Unbound::NotInStudy("This study has no second arm to compare with.".to_owned()));
        }
        let groups = [vec![Grouping::Across(of_record(role))], by_arm(catalog)].concat();
        Ok(Reading { groups, having, analysis: Some(Analysis::of(method)), ..of(None)? })
    };
    let scale = dataset.map_or(Role::Severity, intensity);
    let worst = of(None).and_then(|scope| {
        Standard::EventTable.over(Reading { groups: vec![Grouping::Worst(Field::Role(scale))], ..scope }, catalog)
    });
    let (serious, withdrawn) = (|| Some(quality(Quality::Serious)), || dataset.map(withdrawal));
    let (general, grave, queries) = ("Adverse events", "Deaths, serious events and withdrawals", "Medical queries");
    let leading = format!("{} leading to discontinuation", crate::english::capitalised(noun));
    vec![
        (general, "event-overview", format!("Overview of {noun}"), output(Standard::EventOverview, None)),
        (
            general,
            "events-classes",
            format!("Forest plot of {noun}, by organ class"),
            compared(Role::Class, None, Method::RiskDifference),
        ),
        (general, "events-all", format!("All {noun}, by organ class and term"), output(Standard::EventTable, None)),
        (
            general,
            "events-common",
            format!("Common {noun}, 5% or more in any arm"),
            output(Standard::CommonEvents, None),
        ),
        (
            general,
            "events-excess",
            format!("Common {noun}, 2 points or more above control"),
            output(Standard::ExcessEvents, None),
        ),
        (
            general,
            "events-forest",
            format!("Forest plot of common {noun}"),
            compared(Role::Term, Some(COMMON), Method::RiskDifference),
        ),
        (
            general,
            "events-exposure-adjusted",
            format!("Exposure-adjusted incidence of common {noun}"),
            compared(Role::Term, Some(COMMON), Method::ExposureAdjusted),
        ),
        (
            general,
            "events-related",
            format!("Related {noun}"),
            output(Standard::EventTable, Some(quality(Quality::Related))),
        ),
        (general, "events-worst", format!("All {noun}, by worst {}", scale.title()), worst),
        (general, "subgroups-all", format!("All {noun}, by subgroup"), output(Standard::EventSubgroups, None)),
        (grave, "deaths", "Deaths, counted and listed".to_owned(), Standard::Deaths.over(Reading::default(), catalog)),
        (grave, "events-serious", format!("Serious {noun}"), output(Standard::EventTable, serious())),
        (
            grave,
            "subgroups-serious",
            format!("Serious {noun}, by subgroup"),
            output(Standard::EventSubgroups, serious()),
        ),
        (grave, "work-up-serious", format!("Work-up of serious {noun}"), output(Standard::WorkUp, serious())),
        (
            grave,
            "serious-listing",
            "Serious adverse events, listed".to_owned(),
            Standard::SeriousEvents.over(Reading::default(), catalog),
        ),
        (grave, "events-withdrawal", leading.clone(), output(Standard::EventTable, withdrawn())),
        (grave, "withdrawal-listing", format!("{leading}, listed"), output(Standard::Withdrawals, None)),
        (queries, "queries-all", format!("All {noun}, by medical query"), output(Standard::Queries, None)),
        (queries, "queries-serious", format!("Serious {noun}, by medical query"), output(Standard::Queries, serious())),
        (queries, "queries-withdrawal", format!("{leading}, by medical query"), output(Standard::Queries, withdrawn())),
        (
            queries,
            "queries-uncaptured",
            "Terms that no narrow query captures".to_owned(),
            output(Standard::Uncaptured, None),
        ),
    ]
}
