//! One subject's profile: a narrative, a timeline and the records behind them.

mod narrative;
mod timeline;

use sage_api::{Exhibit, Row};

use crate::plain;
use crate::rows::{number, text};
use crate::{Computed, tables};
use sage_api::numbers::brief;

/// The sections of a profile, each empty where the study has no such dataset.
struct Profile<'a> {
    id: String,
    who: &'a Row,
    doses: Vec<&'a Row>,
    events: Vec<&'a Row>,
    medications: Vec<&'a Row>,
    history: Vec<&'a Row>,
    labs: Vec<&'a Row>,
    sections: &'a [Computed<'a>],
}

impl<'a> Profile<'a> {
    fn new(sections: &'a [Computed<'a>]) -> Option<Self> {
        let subject = sections.first()?;
        let who = subject.rows().first()?;
        let all =
            |title| Vec::from_iter(sections.iter().filter(|section| section.title == title).flat_map(Computed::rows));
        // A medication is often recorded again at each visit.
        let distinct = |title| {
            let mut rows: Vec<&Row> = all(title);
            rows.dedup();
            rows
        };
        Some(Self {
            id: text(who, &subject.binding.plan.subject_id)?,
            who,
            doses: distinct("Dosing"),
            events: all("Adverse events"),
            medications: distinct("Medications"),
            history: distinct("Medical history"),
            labs: all("Labs").into_iter().filter(|row| number(row, "result").is_some()).collect(),
            sections,
        })
    }

    fn section(&self, title: &str) -> Option<Computed<'a>> {
        self.sections.iter().copied().find(|section| section.title == title)
    }

    /// The study day of a date, from the days between the first dose and it.
    fn day(&self, days_after_first_dose: &str) -> Option<f64> {
        number(self.who, days_after_first_dose).map(|days| if days < 0.0 { days } else { days + 1.0 })
    }

    fn died(&self) -> bool {
        is_yes(self.who, "died") || text(self.who, "date_of_death").is_some()
    }

    /// Each test's results, by day.
    fn tests(&self) -> Vec<&[&'a Row]> {
        self.labs.chunk_by(|a, b| text(a, "test_code") == text(b, "test_code")).collect()
    }
}

fn is_yes(row: &Row, name: &str) -> bool {
    text(row, name).is_some_and(|flag| ["y", "yes", "true", "1"].contains(&flag.to_lowercase().as_str()))
}

/// The coded term, or the reported one where it was never coded.
fn name_of(row: &Row) -> String {
    let coded = text(row, "term").filter(|term| !sage_catalog::is_uncoded(term));
    coded.or_else(|| text(row, "reported")).unwrap_or_else(|| "Not named".to_owned())
}

fn test_name(row: &Row) -> String {
    text(row, "test").or_else(|| text(row, "test_code")).unwrap_or_default()
}

fn is_high(row: &Row) -> bool {
    number(row, "result").zip(number(row, "upper_limit")).is_some_and(|(result, limit)| result > limit)
}

fn is_low(row: &Row) -> bool {
    number(row, "result").zip(number(row, "lower_limit")).is_some_and(|(result, limit)| result < limit)
}

fn dose_of(row: &Row) -> Option<String> {
    let unit = text(row, "dose_unit").map(|unit| format!(" {unit}")).unwrap_or_default();
    Some(format!("{}{unit}", text(row, "dose")?))
}

pub fn sentence(sections: &[Computed]) -> Option<String> {
    let profile = Profile::new(sections)?;
    let events = profile.section("Adverse events").map(|_| format!(" {}", narrative::event_count(&profile)));
    let death =
        narrative::what_happened(&profile).map(|what| format!(" The subject{}", plain(&what))).unwrap_or_default();
    Some(format!(
        "Subject **{}**{}{death}{}",
        plain(&profile.id),
        plain(&narrative::who(&profile)),
        events.unwrap_or_default()
    ))
}

pub fn exhibits(sections: &[Computed]) -> Vec<Exhibit> {
    let Some(profile) = Profile::new(sections) else { return Vec::new() };
    let out_of_range: Vec<_> = profile.labs.iter().copied().filter(|row| is_high(row) || is_low(row)).collect();
    let listed = [
        ("Dosing", "Dosing", &profile.doses),
        ("Adverse events", "Adverse events", &profile.events),
        ("Medications", "Medications", &profile.medications),
        ("Labs", "Lab results outside their range", &out_of_range),
    ];
    let table = |(section, title, rows): (&str, &str, &Vec<&Row>)| {
        let section = profile.section(section).filter(|_| !rows.is_empty())?;
        let repeats_term = rows.iter().all(|row| text(row, "reported") == text(row, "term"));
        let is_shown = |name: &str| {
            section.reading.shown.iter().any(|own| own.name == name)
                && name != "test_code"
                && !(name == "reported" && repeats_term)
        };
        let grid = tables::listing_of(section, rows.iter().copied(), is_shown, brief);
        Some(Exhibit::Table(sage_api::Grid { title: title.to_owned(), ..grid }))
    };
    let narrative = Exhibit::Text { title: "Narrative".to_owned(), paragraphs: narrative::paragraphs(&profile) };
    timeline::figure(&profile)
        .map(Exhibit::Figure)
        .into_iter()
        .chain([narrative])
        .chain(listed.into_iter().filter_map(table))
        .collect()
}
