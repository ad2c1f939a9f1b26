//! The adverse event tables, and the listings of deaths and serious events.

use sage_catalog::{Catalog, Dataset, Role, Topic};

use super::{Builder, compare, has, narrowed, of_record, of_subject, quality};
use crate::english::capitalised;
use crate::{
    Check, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Op, Quality, Reading, RecordSet, Status, Target,
    Test, Unbound, bind, exits,
};

/// What an action is called in the overview, and the stems that mark it.
const ACTIONS: [(&str, &[&str]); 3] = [
    ("Leading to withdrawal of treatment", &["withdraw", "discontinu", "permanent"]),
    ("Leading to interruption of treatment", &["interrupt", "delay", "held"]),
    ("Leading to dose reduction", &["reduc"]),
];

pub(super) fn one_of(role: Role, values: Vec<String>) -> Filter {
    Logic::Is(Detail::Test(Test { field: Field::Role(role), check: Check::OneOf(values) }))
}

fn is_set(role: Role) -> Filter {
    Logic::Is(Detail::Test(Test { field: Field::Role(role), check: Check::Yes }))
}

/// Of a date that is not before the first dose.
fn study_day(date: Role) -> Field {
    Field::Arithmetic(
        Field::Days { from: Role::FirstDose, to: date }.into(),
        crate::Operator::Plus,
        Field::Number(1.0).into(),
    )
}

fn criterion_name(flag: Role) -> String {
    capitalised(&flag.title().trim_end_matches(" flag").replace("-in-", " in "))
}

fn action(events: &Dataset, stems: &[&str]) -> Filter {
    let recorded =
        events.role(Role::Action).into_iter().flat_map(|first| events.fellows(first)).flat_map(|column| column.texts());
    let fits = |action: &&str| stems.iter().any(|stem| action.to_lowercase().contains(stem));
    let mut actions: Vec<_> = recorded.filter(fits).map(str::to_owned).collect();
    if actions.is_empty() {
        // Named, so that the answer can say that it was never recorded.
        let standard = ["DRUG WITHDRAWN", "DRUG INTERRUPTED", "DOSE REDUCED"];
        actions.extend(standard.into_iter().filter(fits).map(str::to_owned));
    }
    one_of(Role::Action, actions)
}

pub(super) fn withdrawal(events: &Dataset) -> Filter {
    action(events, ACTIONS[0].1)
}

/// Severity, or grade where that is all that the study has.
pub(super) fn intensity(events: &Dataset) -> Role {
    if events.role(Role::Severity).is_none() && events.role(Role::Grade).is_some() {
        Role::Grade
    } else {
        Role::Severity
    }
}

pub(super) fn event_columns<'a>() -> Vec<(&'a str, &'a str, Target)> {
    vec![
        ("day", "Start day", of_record(Role::StartDay)),
        ("end_day", "End day", of_record(Role::EndDay)),
        ("term", "Preferred term", of_record(Role::Term)),
        ("severity", "Severity", of_record(Role::Severity)),
        ("grade", "Grade", of_record(Role::Grade)),
        ("serious", "Serious", of_record(Role::Serious)),
        ("causality", "Causality", of_record(Role::Causality)),
        ("action", "Action taken", of_record(Role::Action)),
        ("outcome", "Outcome", of_record(Role::Outcome)),
    ]
}

/// Those who left because of an adverse event, by the disposition records.
pub(super) fn left_for_an_event(catalog: &Catalog) -> Vec<(String, Criterion)> {
    let class = |exit: crate::Exit| {
        let recorded = crate::bind::exit_reasons(catalog, exit).into_iter();
        let reasons: Vec<_> = recorded
            .filter(|reason| ["adverse", "toxicit"].iter().any(|stem| reason.to_lowercase().contains(stem)))
            .collect();
        let test = Test { field: Field::ExitReason(exit), check: Check::OneOf(reasons.clone()) };
        let label = format!("Discontinued the {} for an adverse event", exit.title());
        (!reasons.is_empty()).then_some((label, Logic::Is(Fact::Test(test))))
    };
    exits(catalog).into_iter().rev().filter_map(class).collect()
}

impl<'a> Builder<'a> {
    pub(super) fn events(&self) -> Option<(&'a RecordSet, &'a Dataset)> {
        let records = self.asked.records.as_ref()?;
        Some((records, self.catalog.dataset(&records.dataset)?))
    }

    /// The subjects with those of the asked events that pass these filters, each arm against the control.
    pub(super) fn of_events(
        &self,
        filters: impl IntoIterator<Item = Filter>,
        groups: impl IntoIterator<Item = Grouping>,
    ) -> Reading {
        let records = self.asked.records.as_ref().map(|records| narrowed(records, filters));
        Reading { records, analysis: self.comparison(), ..self.grouped(groups) }
    }

    pub(super) fn serious_criteria(&mut self, heading: &str, title: &str) {
        let Some((_, dataset)) = self.events() else { return };
        let criteria = Role::SERIOUSNESS_CRITERIA.into_iter().filter(|role| dataset.role(*role).is_some());
        let criteria: Vec<_> = criteria.map(|role| (criterion_name(role), is_set(role))).collect();
        if !criteria.is_empty() {
            self.add_under(
                heading,
                title,
                self.of_events([quality(Quality::Serious)], [Grouping::RecordClasses(criteria)]),
            );
        }
    }

    pub(super) fn event_overview(&mut self) {
        let Some((records, dataset)) = self.events() else { return };
        let (serious, related) = (quality(Quality::Serious), quality(Quality::Related));
        let mut kinds = vec![
            ("Any", vec![]),
            ("Related to treatment", vec![related.clone()]),
            ("Serious", vec![serious.clone()]),
            ("Serious and related", vec![serious, related]),
            ("Fatal", vec![quality(Quality::Fatal)]),
        ];
        if !records.is(Quality::Emergent) && dataset.role(Role::Emergent).is_some() {
            kinds.insert(1, ("Treatment-emergent", vec![quality(Quality::Emergent)]));
        }
        if dataset.role(Role::Grade).is_some() {
            let high = compare(Field::Role(Role::Grade), Op::AtLeast, 3.0);
            kinds.push(("Grade 3 or higher", vec![Logic::Is(Detail::Test(high))]));
        }
        let actions = if dataset.role(Role::Action).is_some() { &ACTIONS[..] } else { &ACTIONS[..1] };
        kinds.extend(actions.iter().map(|(label, stems)| (*label, vec![action(dataset, stems)])));
        if actions.len() > 1 {
            let changed = ACTIONS[1..].iter().map(|(_, stems)| action(dataset, stems)).collect();
            kinds.push(("Leading to interruption or reduction", vec![Logic::Any(changed)]));
        }
        let kinds = kinds.into_iter().map(|(label, filters)| (label.to_owned(), has(records, filters)));
        let reading = self.classes(kinds.collect());
        self.add("Subjects with an event", Reading { analysis: self.comparison(), ..reading });

        self.serious_criteria("Serious, by criterion", "Serious, by criterion");
        let criteria = Role::SERIOUSNESS_CRITERIA.into_iter().filter(|role| dataset.role(*role).is_some());
        let criteria = criteria.map(|role| (criterion_name(role), has(records, [is_set(role)])));
        let criteria: Vec<_> = criteria.collect();
        if !criteria.is_empty() {
            let reading = self.classes(criteria);
            self.add(
                "Seriousness criteria, flagged serious or not",
                Reading { analysis: self.comparison(), ..reading },
            );
        }
        if dataset.role(Role::Action).is_some() {
            let changed = Logic::Any(ACTIONS[1..].iter().map(|(_, stems)| action(dataset, stems)).collect());
            self.add("Action taken", self.of_events([changed], [Grouping::Across(of_record(Role::Action))]));
        }
        let scale = intensity(dataset);
        let worst = Reading {
            records: Some(records.clone()),
            analysis: self.comparison(),
            ..self.grouped([Grouping::Worst(Field::Role(scale))])
        };
        self.add(&format!("Worst {}", scale.title()), worst);
        // These come from other datasets, so a narrower kind of event cannot apply to them.
        if records.filters.iter().all(|filter| *filter == quality(Quality::Emergent)) {
            let mut outcomes = left_for_an_event(self.catalog);
            outcomes.push(("Died, of any cause".to_owned(), Logic::Is(Fact::Status(Status::Died))));
            let reading = self.classes(outcomes);
            self.add("From the disposition and death records", Reading { analysis: self.comparison(), ..reading });
        }
    }

    pub(super) fn event_table(&mut self, asked: &Reading) -> Result<(), Unbound> {
        let worst: Vec<_> = asked.groups.iter().filter(|group| matches!(group, Grouping::Worst(_))).collect();
        let level = |roles: &[Role]| Reading {
            records: asked.records.clone(),
            analysis: self.comparison().filter(|_| worst.is_empty() || asked.analysis.is_some()),
            ..self.grouped(
                roles.iter().map(|role| Grouping::Across(of_record(*role))).chain(worst.iter().copied().cloned()),
            )
        };
        let terms = |roles| Reading { having: asked.having, ..level(roles) };
        let (any, classes) = (level(&[]), level(&[Role::Class]));
        let (nested, flat) = (terms(&[Role::Class, Role::Term]), terms(&[Role::Term]));
        let has_classes = bind(&classes, self.catalog);
        let section = self.section("Preferred terms", if has_classes.is_ok() { nested } else { flat })?;
        self.add_auxiliary("Any event", "Any event", any);
        match has_classes {
            Ok(_) => self.add_auxiliary("Organ classes", "Organ classes", classes),
            Err(lack) => self.leave_out("Organ classes", lack),
        }
        self.contents.sections.push(section);
        Ok(())
    }

    pub(super) fn common_events(&mut self, needs_control: bool) -> Result<(), Unbound> {
        if needs_control && self.comparison().is_none() {
            return Err(Unbound::NotInStudy("This study has no control arm to compare with.".to_owned()));
        }
        let terms = self.of_events([], [Grouping::Across(of_record(Role::Term))]);
        let section =
            self.section("Preferred terms", Reading { having: self.asked.having.or(Some(super::COMMON)), ..terms })?;
        self.contents.sections.push(section);
        Ok(())
    }

    pub(super) fn withdrawals(&mut self) {
        let Some((records, dataset)) = self.events() else { return };
        let shown = [
            ("", "Age", of_subject(Role::Age)),
            ("", "Sex", of_subject(Role::Sex)),
            ("", "Day of onset", of_record(Role::StartDay)),
            ("last_dose_day", "Day of last dose", Target::Subject(study_day(Role::LastDose))),
            ("", "Preferred term", of_record(Role::Term)),
            ("", "Verbatim term", of_record(Role::ReportedTerm)),
            ("", "Serious", of_record(Role::Serious)),
            ("", "Severity", of_record(intensity(dataset))),
        ];
        self.add("Events leading to discontinuation", self.listing(Some(records.clone()), &shown));
    }

    pub(super) fn deaths(&mut self) {
        let days_to_death = |from| Target::Subject(Field::Days { from, to: Role::DeathDate });
        let shown = [
            ("", "Age", of_subject(Role::Age)),
            ("", "Sex", of_subject(Role::Sex)),
            ("days_treated", "Days treated", of_subject(Role::TreatmentDays)),
            ("", "Date of death", of_subject(Role::DeathDate)),
            ("day_of_death", "Study day of death", Target::Subject(study_day(Role::DeathDate))),
            ("days_after_first_dose", "Days after first dose", days_to_death(Role::FirstDose)),
            ("days_after_last_dose", "Days after last dose", days_to_death(Role::LastDose)),
            ("", "Cause of death", of_subject(Role::DeathCause)),
        ];
        self.add("Deaths", Reading { conditions: self.asked.conditions.clone(), ..self.listing(None, &shown) });
        let died =
            Reading { conditions: self.asked.conditions.clone(), analysis: self.comparison(), ..self.base.clone() };
        self.add_auxiliary("All deaths", "All deaths", died.clone());
        if self.has_subject_column(Role::DeathCause) {
            let groups = self.grouped([Grouping::Across(of_subject(Role::DeathCause))]).groups;
            self.add_auxiliary("Causes", "All deaths", Reading { groups, ..died });
        }
        let Some(events) = self.catalog.preferred(Topic::Events) else { return };
        let fatal = RecordSet { dataset: events.name.clone(), filters: vec![quality(Quality::Fatal)] };
        let emergent = narrowed(&fatal, events.role(Role::Emergent).map(|_| quality(Quality::Emergent)));
        let heading = if emergent == fatal { "Fatal adverse event" } else { "Fatal treatment-emergent adverse event" };
        for (title, terms) in [(heading, None), ("Fatal terms", Some(Grouping::Across(of_record(Role::Term))))] {
            let reading =
                Reading { records: Some(emergent.clone()), analysis: self.comparison(), ..self.grouped(terms) };
            self.add_auxiliary(title, heading, reading);
        }
        let mut shown = event_columns();
        shown.insert(3, ("verbatim", "Verbatim term", of_record(Role::ReportedTerm)));
        self.add_auxiliary("Fatal adverse events", "Fatal adverse events", self.listing(Some(fatal), &shown));
    }

    pub(super) fn serious_events(&mut self) {
        let Some((records, dataset)) = self.events() else { return };
        self.add("Serious adverse events", self.event_listing(records.clone()));
        let met: Vec<_> =
            Role::SERIOUSNESS_CRITERIA.into_iter().filter(|role| dataset.role(*role).is_some()).map(is_set).collect();
        if !met.is_empty() {
            let mut others = records.clone();
            others.filters.retain(|filter| *filter != quality(Quality::Serious));
            let others = narrowed(&others, [Logic::any(met), quality(Quality::Serious).negated()]);
            let title = "Events that meet a seriousness criterion but are not flagged serious";
            let criteria = Role::SERIOUSNESS_CRITERIA.map(|role| (criterion_name(role), of_record(role)));
            let mut shown: Vec<_> = event_columns()
                .into_iter()
                .filter(|(name, ..)| ["day", "term", "severity", "outcome"].contains(name))
                .collect();
            shown.extend(criteria.iter().map(|(label, target)| ("", label.as_str(), target.clone())));
            self.add_auxiliary(title, title, self.listing(Some(others), &shown));
        }
    }

    fn event_listing(&self, records: RecordSet) -> Reading {
        let mut shown = vec![("age", "Age", of_subject(Role::Age)), ("sex", "Sex", of_subject(Role::Sex))];
        shown.extend(event_columns());
        shown.iter_mut().for_each(|(name, ..)| *name = "");
        self.listing(Some(records), &shown)
    }
}
