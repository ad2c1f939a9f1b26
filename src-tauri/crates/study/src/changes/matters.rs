//! Which changes a medical monitor must see first.

use sage_api::Matter;
use sage_catalog::values::{mentions, yes_or_no};
use sage_catalog::{Dataset, Role, Topic};

use crate::sql;

const SEVERITIES: [&[&str]; 4] = [&["moder", "2"], &["sever", "3"], &["life", "4"], &["fatal", "death", "5"]];
const LEAVING: [&str; 5] = ["discontinu", "withdr", "terminat", "permanent", "drop"];
/// What a disposition record says when nobody left.
const STAYING: [&str; 9] =
    ["complet", "randomi", "consent obtained", "informed", "enrol", "screen", "ongoing", "final", "entered"];

/// Conditions on the row of one cut that a query knows as `table`. None is ever null.
struct Signs<'a> {
    table: &'a str,
    dataset: &'a Dataset,
}

impl Signs<'_> {
    fn says(&self, role: Role, fits: impl Fn(&str) -> bool) -> String {
        let condition = self.dataset.role(role).map(|column| sql::is_one_of(column, fits)).filter(|own| own != "FALSE");
        condition.map_or("FALSE".to_owned(), |own| format!("({}.{own}) IS TRUE", self.table))
    }

    fn is_set(&self, role: Role) -> String {
        self.says(role, |text| yes_or_no(text) == Some(true))
    }

    fn has(&self, role: Role) -> String {
        self.dataset
            .role(role)
            .map_or("FALSE".to_owned(), |column| format!("{}.{} IS NOT NULL", self.table, sql::name(&column.name)))
    }

    fn is_serious(&self) -> String {
        Vec::from_iter([Role::Serious].into_iter().chain(Role::SERIOUSNESS_CRITERIA).map(|role| self.is_set(role)))
            .join(" OR ")
    }

    /// Each sign that makes a record graver by appearing.
    fn of(&self, matter: Matter) -> Vec<String> {
        let mentioning = |role, stems: &[&str]| self.says(role, |text| mentions(text, stems));
        let is_death = |text: &str| mentions(text, &["death", "died", "fatal"]);
        let left = |role| self.says(role, |text| !mentions(text, &STAYING) && !is_death(text));
        match (matter, self.dataset.topic()) {
            (Matter::Death, Topic::Subjects) => {
                vec![format!("{} OR {}", self.is_set(Role::DeathFlag), self.has(Role::DeathDate))]
            }
            (Matter::Death, Topic::Events) => {
                vec![format!("{} OR {}", self.says(Role::Outcome, is_death), self.is_set(Role::ResultsInDeath))]
            }
            (Matter::Death, Topic::Disposition) => vec![self.says(Role::Term, is_death)],
            (Matter::SeriousEvent, Topic::Events) => {
                let at_least = |role, level: usize| mentioning(role, &SEVERITIES[level..].concat());
                let levels = [Role::Severity, Role::Grade]
                    .into_iter()
                    .flat_map(|role| (0..SEVERITIES.len()).map(move |level| at_least(role, level)));
                let flags = [Role::Serious].into_iter().chain(Role::SERIOUSNESS_CRITERIA).map(|role| self.is_set(role));
                flags.chain(levels.map(|level| format!("({}) AND {level}", self.is_serious()))).collect()
            }
            (Matter::Withdrawal, Topic::Subjects) => {
                [(Role::StudyStatus, Role::StudyExitReason), (Role::TreatmentStatus, Role::TreatmentExitReason)]
                    .map(|(status, reason)| format!("{} OR {}", mentioning(status, &LEAVING), left(reason)))
                    .into_iter()
                    .chain([self.is_set(Role::DiscontinuedFlag)])
                    .collect()
            }
            (Matter::Withdrawal, Topic::Events) => vec![mentioning(Role::Action, &LEAVING)],
            (Matter::Withdrawal, Topic::Disposition) => vec![left(Role::Term)],
            _ => Vec::new(),
        }
    }
}

/// The condition that the row `new` shows a sign that the row `old` did not.
pub fn arose(matter: Matter, old: &Dataset, new: &Dataset) -> String {
    let (before, now) =
        (Signs { table: "old", dataset: old }.of(matter), Signs { table: "new", dataset: new }.of(matter));
    let each = now
        .iter()
        .enumerate()
        .map(|(place, sign)| format!("({sign}) AND NOT ({})", before.get(place).map_or("FALSE", |own| own)));
    Vec::from_iter(["FALSE".to_owned()].into_iter().chain(each)).join(" OR ")
}
