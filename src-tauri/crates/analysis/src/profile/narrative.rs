//! A subject's records in sentences. It states what was recorded, and infers nothing.

use sage_api::Row;
use sage_plan::Standard;
use sage_plan::english::listed;
use sage_plan::standard::{BILIRUBIN_LIMIT, Screen, is_test};

use super::{Profile, dose_of, is_high, is_low, is_yes, name_of, test_name};
use crate::rows::{number, text};
use sage_api::numbers::brief;

fn lower(row: &Row, name: &str) -> Option<String> {
    text(row, name).map(|text| text.to_lowercase())
}

/// "4 November 2020", or as much of that as is known.
fn date(row: &Row, name: &str) -> Option<String> {
    const MONTHS: [&str; 12] = [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];
    let written = text(row, name)?;
    let parts: Vec<_> = written.split(['-', 'T', ' ']).take(3).map_while(|part| part.parse::<usize>().ok()).collect();
    let month = |number: usize| MONTHS.get(number.wrapping_sub(1));
    Some(match parts[..] {
        [year, number, day] if let Some(month) = month(number) => format!("{day} {month} {year}"),
        [year, number] if let Some(month) = month(number) => format!("{month} {year}"),
        _ => written,
    })
}

fn causality(row: &Row) -> Option<String> {
    let judged = lower(row, "causality")?;
    Some(match (sage_catalog::values::yes_or_no(&judged), judged.as_str()) {
        (Some(true), _) => "judged related".to_owned(),
        (Some(false), _) | (_, "none") => "judged not related".to_owned(),
        _ if judged.contains("related") => format!("judged {judged}"),
        _ => format!("relation to treatment judged {judged}"),
    })
}

fn says(row: &Row, name: &str, stems: &[&str]) -> bool {
    lower(row, name).is_some_and(|own| stems.iter().any(|stem| own.contains(stem)))
}

/// What a narrative is written for, gravest first, and on which day.
pub(super) fn what_happened(profile: &Profile) -> Option<String> {
    let (who, on_day) = (profile.who, |day: Option<f64>| day.map(|day| format!(" on day {day}")).unwrap_or_default());
    let events = |holds: &dyn Fn(&Row) -> bool| {
        let told = profile
            .events
            .iter()
            .filter(|row| holds(row))
            .map(|row| format!("{}{}", name_of(row).to_lowercase(), on_day(number(row, "day"))));
        let mut told: Vec<_> = told.collect();
        told.dedup();
        (!told.is_empty()).then(|| listed(&told, "and"))
    };
    let is_fatal = |row: &Row| says(row, "outcome", &["fatal"]);
    let death = profile.died().then(|| {
        let cause = lower(who, "cause").map(|cause| format!(" of {cause}")).unwrap_or_default();
        let when = on_day(profile.day("days_to_death")) + &bracketed([date(who, "date_of_death")]);
        let fatal = events(&is_fatal).map(|own| format!(", with a fatal outcome recorded for {own}"));
        format!("died{cause}{when}{}", fatal.unwrap_or_default())
    });
    let fatal = events(&is_fatal)
        .filter(|_| death.is_none())
        .map(|own| format!("had a fatal outcome recorded for {own}, but is not recorded as dead"));
    let serious = events(&|row| is_yes(row, "serious") && !is_fatal(row)).map(|own| format!("had serious {own}"));
    let withdrawn = events(&|row| says(row, "action", &["withdraw", "discontinu"]))
        .map(|own| format!("had treatment withdrawn for {own}"));
    let left = [
        ("treatment_reason", "stopped treatment", profile.day("days_to_last_dose")),
        ("study_reason", "left the study", number(who, "exit_day")),
    ];
    let left = left.into_iter().find(|(reason, ..)| withdrawn.is_none() && says(who, reason, &["adverse", "toxicit"]));
    let left = left.map(|(_, what, day)| format!("{what}{} for an adverse event", on_day(day)));
    let said: Vec<_> = [death, fatal, serious, withdrawn, left, liver_injury(profile)].into_iter().flatten().collect();
    (!said.is_empty()).then(|| format!(" {}.", said.join("; ")))
}

fn liver_injury(profile: &Profile) -> Option<String> {
    let days = |tests: &'static [&str], limit: f64| {
        let is_test = |row: &Row| {
            tests.iter().any(|title| is_test(title, &text(row, "test_code").unwrap_or_default(), &test_name(row)))
        };
        let reaches = move |row: &Row| {
            number(row, "result")
                .zip(number(row, "upper_limit"))
                .is_some_and(|(own, upper)| own / upper >= limit - 1e-9)
        };
        profile
            .labs
            .iter()
            .filter(move |row| is_test(row) && reaches(row))
            .filter_map(|row| number(row, "day"))
            .filter(|day| *day > 1.0)
    };
    let limit = Screen::of(Standard::Liver).limit;
    let enzyme = days(&["ALT", "AST"], limit).reduce(f64::min)?;
    let bilirubin = days(&["Total bilirubin"], BILIRUBIN_LIMIT).filter(|day| *day >= enzyme).reduce(f64::min)?;
    Some(format!(
        "had ALT or AST at least {limit} × ULN on day {enzyme}, and bilirubin at least {BILIRUBIN_LIMIT} × ULN on day {bilirubin}"
    ))
}

fn bracketed(details: impl IntoIterator<Item = Option<String>>) -> String {
    let details: Vec<_> = details.into_iter().flatten().collect();
    if details.is_empty() { String::new() } else { format!(" ({})", details.join("; ")) }
}

fn when(row: &Row) -> String {
    match (number(row, "day"), number(row, "end_day"), date(row, "start_date")) {
        (Some(first), Some(last), _) if first == last => format!("on day {first}"),
        (Some(first), Some(last), _) => format!("from day {first} to day {last}"),
        (Some(first), None, _) => format!("from day {first}"),
        (None, _, Some(date)) => format!("from {date}"),
        (None, _, None) => "with no start date".to_owned(),
    }
}

/// What follows the subject's id: ", a 70-year-old woman, received Placebo."
pub(super) fn who(profile: &Profile) -> String {
    let row = profile.who;
    let sex = match lower(row, "sex").as_deref() {
        Some("f" | "female") => Some("female".to_owned()),
        Some("m" | "male") => Some("male".to_owned()),
        other => other.map(|sex| format!("sex {sex}")),
    };
    let age = number(row, "age").map(|age| format!("aged {}", brief(age)));
    let site = text(row, "site").map(|site| format!("site {site}"));
    let described = bracketed([sex, age, lower(row, "race"), site]).replace(';', ",");
    let arm = match (text(row, "planned_arm"), text(row, "actual_arm")) {
        (Some(planned), Some(actual)) if planned != actual => {
            format!("was assigned to {planned}, and the actual treatment was {actual}")
        }
        (Some(arm), _) | (None, Some(arm)) => format!("is recorded under {arm}"),
        (None, None) => "has no arm".to_owned(),
    };
    format!("{described} {arm}.")
}

pub(super) fn event_count(profile: &Profile) -> String {
    let serious = profile.events.iter().filter(|event| is_yes(event, "serious")).count();
    let flagged = match (profile.events.iter().any(|event| event.contains_key("serious")), serious) {
        (false, _) => String::new(),
        (true, 0) => ", none flagged serious".to_owned(),
        (true, serious) => format!(", {serious} flagged serious"),
    };
    match profile.events.len() {
        0 => "No adverse event was recorded.".to_owned(),
        1 => format!("There is 1 adverse event record{}.", flagged.replace("none", "not")),
        events => format!("There are {events} adverse event records{flagged}."),
    }
}

fn dosing(profile: &Profile) -> String {
    let Some(first) = date(profile.who, "first_dose") else { return "No first dose is recorded.".to_owned() };
    let last = match date(profile.who, "last_dose") {
        Some(last) => format!(
            "the last on {last}{}",
            bracketed([profile.day("days_to_last_dose").map(|day| format!("day {day}"))])
        ),
        None => "no last dose is recorded".to_owned(),
    };
    let mut doses: Vec<_> =
        profile.doses.iter().filter_map(|row| Some((format!("{} {}", name_of(row), dose_of(row)?), *row))).collect();
    // Each drug of a combination is told by itself, and only where its dose changed.
    doses.sort_by_key(|(_, row)| name_of(row));
    doses.dedup_by(|later, earlier| later.0 == earlier.0);

    let doses: Vec<_> = doses
        .iter()
        .map(|(dose, row)| number(row, "day").map_or(dose.clone(), |day| format!("{dose} from day {day}")))
        .collect();
    let doses =
        if doses.is_empty() { String::new() } else { format!(" The dosing records give {}.", doses.join("; ")) };
    format!("The first dose was on {first} (day 1), and {last}.{doses}")
}

fn event(row: &Row) -> String {
    let named = |label: &str, name| lower(row, name).map(|value| format!("{label} {value}"));
    let details = [
        lower(row, "severity"),
        named("grade", "grade"),
        is_yes(row, "serious").then(|| "serious".to_owned()),
        causality(row),
        lower(row, "action").filter(|action| !action.starts_with("not applic")),
        lower(row, "outcome").map(|own| {
            own.split_once('/').map_or(own.clone(), |(first, rest)| {
                // "Recovered/resolved with sequelae" says one thing twice.
                first.to_owned() + rest.find(" with").map_or("", |place| &rest[place..])
            })
        }),
    ];
    format!("{} {}{}.", name_of(row), when(row), bracketed(details))
}

fn names(rows: &[&Row]) -> String {
    let mut names: Vec<_> = rows.iter().map(|row| name_of(row)).collect();
    names.sort();
    names.dedup();
    listed(&names, "and")
}

fn medications(profile: &Profile) -> String {
    let (later, others): (Vec<&Row>, Vec<&Row>) =
        profile.medications.iter().partition(|row| number(row, "day").is_some_and(|day| day >= 1.0));
    let mut later: Vec<_> = later.iter().map(|row| format!("{} {}", name_of(row), when(row))).collect();
    later.dedup();
    let said = [
        (!others.is_empty())
            .then(|| format!("Medications that began before day 1, or on no known day: {}.", names(&others))),
        (!later.is_empty()).then(|| format!("Medications that began on day 1 or later: {}.", later.join("; "))),
    ];
    let said: Vec<_> = said.into_iter().flatten().collect();
    if said.is_empty() { "No medication was recorded.".to_owned() } else { said.join(" ") }
}

/// Each test's furthest result beyond each limit after day 1, beside its last result up to then.
fn labs(profile: &Profile) -> String {
    let is_later = |row: &Row| number(row, "day").is_some_and(|day| day > 1.0);
    let mut said = Vec::new();
    for results in profile.tests() {
        let before = results
            .iter()
            .rfind(|row| number(row, "day").is_some() && !is_later(row))
            .and_then(|row| number(row, "result"));
        for (side, sign, is_beyond, limit) in
            [("high", 1.0, is_high as fn(&Row) -> bool, "upper_limit"), ("low", -1.0, is_low, "lower_limit")]
        {
            let signed = |row: &Row| sign * number(row, "result").unwrap_or_default();
            let beyond = results.iter().filter(|row| is_later(row) && is_beyond(row));
            let Some(row) = beyond.reduce(|furthest, row| if signed(row) > signed(furthest) { row } else { furthest })
            else {
                continue;
            };
            let figure = |name| number(row, name).map(brief).unwrap_or_default();
            let details =
                [Some(format!("limit {}", figure(limit))), before.map(|before| format!("baseline {}", brief(before)))];
            let unit = text(row, "unit")
                .filter(|unit| !test_name(row).contains(unit))
                .map(|unit| format!(" {unit}"))
                .unwrap_or_default();
            said.push(format!(
                "{} {side}, at {}{unit} on day {}{}.",
                test_name(row),
                figure("result"),
                figure("day"),
                bracketed(details)
            ));
        }
    }
    if !said.is_empty() {
        format!(
            "Lab results outside their range after day 1, each at its furthest, with the last result up to day 1 as baseline: {}",
            said.join(" ")
        )
    } else if profile.labs.iter().any(|row| is_later(row) && number(row, "upper_limit").is_some()) {
        "No lab result after day 1 was outside its range.".to_owned()
    } else {
        "There is no lab result with a range after day 1.".to_owned()
    }
}

fn ending(profile: &Profile) -> String {
    let row = profile.who;
    let exit = |what: &str, status, reason, day: Option<f64>| {
        let (status, reason) = (lower(row, status), lower(row, reason));
        let status = status.or_else(|| reason.as_ref().map(|_| "discontinued".to_owned()))?;
        let details = [
            reason.filter(|reason| *reason != status).map(|reason| format!("reason: {reason}")),
            day.map(|day| format!("day {day}")),
        ];
        Some(format!("End of {what}: {status}{}.", bracketed(details)))
    };
    let death = profile.died().then(|| {
        let date = date(row, "date_of_death").map(|date| format!(" on {date}")).unwrap_or_default();
        let details = [
            profile.day("days_to_death").map(|day| format!("day {day}")),
            lower(row, "cause").map(|cause| format!("cause: {cause}")),
        ];
        format!("The subject died{date}{}.", bracketed(details))
    });
    let said = [
        exit("treatment", "treatment_status", "treatment_reason", None),
        exit("study", "study_status", "study_reason", number(row, "exit_day")),
        death,
    ];
    let said: Vec<_> = said.into_iter().flatten().collect();
    if said.is_empty() { "No early discontinuation is recorded.".to_owned() } else { said.join(" ") }
}

pub(super) fn paragraphs(profile: &Profile) -> Vec<String> {
    let has = |title| profile.section(title).is_some();
    let history = (!profile.history.is_empty()).then(|| format!(" Medical history: {}.", names(&profile.history)));
    let mut told: Vec<_> = profile.events.iter().map(|row| event(row)).collect();
    told.dedup();
    let events = [event_count(profile)].into_iter().chain(told);
    let paragraphs = [
        what_happened(profile).map(|what| format!("Subject {}{what}", profile.id)),
        Some(format!("Subject {}{} {}{}", profile.id, who(profile), dosing(profile), history.unwrap_or_default())),
        has("Adverse events").then(|| events.collect::<Vec<_>>().join(" ")),
        has("Medications").then(|| medications(profile)),
        has("Labs").then(|| labs(profile)),
        Some(ending(profile)),
    ];
    paragraphs.into_iter().flatten().collect()
}
