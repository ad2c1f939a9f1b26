//! Who was in the study, what became of them, and how long they were treated.

use sage_catalog::{Role, Structure, Topic};

use super::{Builder, compare, of_subject};
use crate::english::capitalised;
use crate::{
    Check, Detail, Fact, Field, Grouping, Logic, Op, Pick, Population, Reading, RecordSet, Status, Target, Test, bind,
    exits, populations,
};

const CATEGORIES: [Role; 6] = [Role::AgeGroup, Role::Sex, Role::Race, Role::Ethnicity, Role::Region, Role::Country];
const WHOLE_DOSE: [&str; 7] = ["total", "cumulative", "dose", "administered", "received", "taken", "actual"];
const EXPOSURE_MONTHS: [u8; 4] = [1, 3, 6, 12];

fn status(status: Status) -> crate::Criterion {
    Logic::Is(Fact::Status(status))
}

pub(super) fn randomized(catalog: &sage_catalog::Catalog) -> Population {
    if populations(catalog).contains(&Population::Randomized) {
        Population::Randomized
    } else {
        Population::IntentToTreat
    }
}

impl Builder<'_> {
    pub(super) fn has_subject_column(&self, role: Role) -> bool {
        self.catalog.subject_table().is_some_and(|table| table.role(role).is_some())
    }

    pub(super) fn demographics(&mut self) {
        self.add_with_total("Age", self.summary(of_subject(Role::Age)));
        for role in CATEGORIES {
            let is_column = self.base.groups.contains(&Grouping::By(Field::Role(role)));
            if !is_column && (self.has_subject_column(role) || [Role::Sex, Role::Race].contains(&role)) {
                self.add_with_total(&capitalised(role.title()), self.grouped([Grouping::Across(of_subject(role))]));
            }
        }
        for role in [Role::Weight, Role::Height, Role::Bmi] {
            self.add_with_total(&capitalised(role.title()), self.summary(of_subject(role)));
        }
    }

    fn screening(&mut self) {
        let defined = populations(self.catalog);
        let later = [(Population::Enrolled, "Enrolled"), (randomized(self.catalog), "Randomized")];
        let later =
            later.into_iter().filter(|(own, _)| defined.contains(own)).map(|(own, label)| (label, Status::In(own)));
        let first = [("Screened", Status::In(Population::Screened)), ("Screen failures", Status::ScreenFailure)];
        let counting = |classes: Vec<(&str, Status)>| Reading {
            population: Some(Population::Screened),
            cohort: self.base.cohort.clone(),
            groups: vec![Grouping::SubjectClasses(
                classes.into_iter().map(|(label, own)| (label.to_owned(), status(own))).collect(),
            )],
            ..Reading::default()
        };
        let (whole, later) = (counting(first.into_iter().chain(later.clone()).collect()), counting(later.collect()));
        let mut caveats = bind(&whole, self.catalog).into_iter().flat_map(|binding| binding.caveats);
        let doubt = caveats.find(|caveat| caveat.effect == crate::Effect::Doubt && caveat.probe.is_none());
        if doubt.is_none() || self.asked.standard == Some(crate::Standard::Populations) {
            self.add("Screening", if doubt.is_none() { whole } else { later });
        }
        doubt.into_iter().for_each(|doubt| self.leave_out("Screening", crate::Unbound::NotInStudy(doubt.text)));
    }

    pub(super) fn populations(&mut self, with_screening: bool) {
        if with_screening {
            self.screening();
        }
        let defined = populations(self.catalog).into_iter().filter(|population| *population != Population::Screened);
        let defined = defined.map(|population| (population.title().to_owned(), status(Status::In(population))));
        let reading = self.classes(defined.collect());
        self.add_with_total("Populations", reading);
    }

    pub(super) fn disposition(&mut self) {
        if self.asked.population != Some(Population::Safety) {
            self.populations(self.asked.population.is_none() && self.base.subject_fields() == [&Field::Arm]);
        }
        let recorded = Some(exits(self.catalog)).filter(|recorded| !recorded.is_empty());
        for exit in recorded.unwrap_or_else(|| vec![crate::Exit::Study]).into_iter().rev() {
            let name = exit.title();
            let outcomes = [
                ("Completed", Status::Completed(exit)),
                ("Discontinued", Status::Discontinued(exit)),
                ("Ongoing or not recorded", Status::Ongoing(exit)),
            ];
            let outcomes = outcomes.map(|(label, outcome)| (label.to_owned(), status(outcome)));
            let reading = self.grouped([Grouping::SubjectClasses(outcomes.into())]);
            self.add_with_total(&format!("End of {name}"), Reading { analysis: self.comparison(), ..reading });
            let reasons = Reading {
                conditions: vec![status(Status::Discontinued(exit))],
                analysis: self.comparison(),
                ..self.grouped([Grouping::Across(Target::Subject(Field::ExitReason(exit)))])
            };
            self.add_with_total(&format!("Reason for discontinuing the {name}"), reasons);
        }
    }

    pub(super) fn exposure(&mut self) {
        let days = Field::Role(Role::TreatmentDays);
        let mut duration = self.summary(Target::Subject(days.clone()));
        if let crate::Measure::Summary { statistics, .. } = &mut duration.measure {
            statistics.push(crate::Statistic::Sum);
        }
        if self.section("", duration.clone()).is_ok() {
            self.add_with_total("Treatment duration", duration);
            let months = EXPOSURE_MONTHS.map(|months| {
                (
                    format!("At least {months} month{}", if months == 1 { "" } else { "s" }),
                    f64::from(months) * crate::TimeUnit::Months.days(),
                )
            });
            let bands = [("At least 1 day".to_owned(), 1.0)].into_iter().chain(months);
            let bands =
                bands.map(|(label, least)| (label, Logic::Is(Fact::Test(compare(days.clone(), Op::AtLeast, least)))));
            let unknown = Logic::Is(Fact::Test(Test { field: days.clone(), check: Check::Missing }));
            let reading = self.classes(bands.chain([("Duration not recorded".to_owned(), unknown)]).collect());
            self.add_with_total("Subjects treated for", reading);
        } else {
            self.add("Treatment duration", duration);
        }
        let mut dose = self.summary(of_subject(Role::CumulativeDose));
        if bind(&dose, self.catalog).is_err()
            && let Some(total) = self.total_dose()
        {
            dose = self.summary(Target::Subject(total));
        }
        self.add("Cumulative dose", dose);
    }

    /// An exposure dataset's parameter for each subject's whole dose.
    fn total_dose(&self) -> Option<Field> {
        let exposure = self.catalog.about(Topic::Exposure);
        exposure.into_iter().filter(|dataset| dataset.structure() == Structure::Findings).find_map(|dataset| {
            let total = dataset.parameters.iter().find(|parameter| {
                let name = parameter.name.to_lowercase();
                let words: Vec<_> = name.split('(').next().unwrap_or_default().split_whitespace().collect();
                // Any further word, as in "total dose in period 1", makes it the total of something less.
                let is_whole = words.iter().all(|word| WHOLE_DOSE.contains(word));
                !parameter.repeats && is_whole && words.contains(&"dose") && WHOLE_DOSE[..2].contains(&words[0])
            })?;
            let filters = vec![Logic::Is(Detail::Parameters(vec![total.code.clone()]))];
            let records = RecordSet { dataset: dataset.name.clone(), filters };
            Some(Field::PerSubject { pick: Pick::Highest, field: Field::Role(Role::Value).into(), records })
        })
    }
}
