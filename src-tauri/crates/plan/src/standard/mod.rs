//! The standard safety outputs, each as the ordinary readings that fill it.

mod catalogue;
mod endpoints;
mod events;
pub(crate) mod known_tests;
mod labs;
mod liver;
mod measures;
mod outliers;
mod profile;
mod queries;
mod signal;
mod subjects;

pub use catalogue::{Offered, cited, offered};
pub use endpoints::EFFICACY;
pub use known_tests::{is_key_test, is_test};
pub use liver::{BILIRUBIN_LIMIT, CLOSE_DAYS, Screen};
pub use outliers::{NEWLY, OWN_LIMITS, OutlierListing, outlier_listings};
pub use profile::needing_narratives;
pub(crate) use profile::subject_of;
pub use queries::NO_LIST;
use sage_catalog::{Catalog, Role, Topic};
pub use signal::{DOSE_TREND, ONSET, SUBGROUPS};

use crate::{
    Analysis, Binding, Check, Choice, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Op, Quality,
    Reading, RecordSet, Standard, Status, Target, Test, Unbound, Unit, bind,
};

const COMMON: crate::Having = crate::Having::new(crate::Tally::Percent, Op::AtLeast, 5.0);

/// One plan of a standard output.
#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    /// No two sections of an output share one.
    pub title: String,
    /// Sections that share a heading are set together.
    pub heading: String,
    pub reading: Reading,
    pub binding: Binding,
    /// Whether it only adds up, or stands behind, what another section shows.
    pub is_auxiliary: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Contents {
    pub sections: Vec<Section>,
    /// What the output usually has and this study cannot give, with the reason.
    pub left_out: Vec<String>,
    /// Which arm is the control, where the output has comparisons and no arm is named as one.
    pub control: Option<Choice>,
}

/// The sections of a standard output, given the binding of its own reading.
pub fn contents(
    standard: Standard,
    reading: &Reading,
    whole: &Binding,
    catalog: &Catalog,
) -> Result<Contents, Unbound> {
    if !standard.accepts(reading) {
        return Err(Unbound::Incoherent(match standard {
            Standard::Profile => "A patient profile is of one subject, named by their id.".to_owned(),
            _ => format!("The {} cannot show that.", standard.title()),
        }));
    }
    let columns = reading.groups.iter().filter(|group| group.splits_subjects()).cloned();
    let base = Reading {
        population: Some(whole.population),
        arm_basis: reading.arm_basis,
        cohort: reading.cohort.clone(),
        groups: columns.collect(),
        settled: reading.settled.clone(),
        ..Reading::default()
    };
    let mut builder = Builder { catalog, asked: reading, base, contents: Contents::default(), first_lack: None };
    let is_named = reading.analysis.as_ref().is_some_and(|analysis| analysis.control.is_some());
    let needs_control =
        standard.compares() && builder.comparison().is_some() && builder.base.groups == [Grouping::By(Field::Arm)];
    builder.contents.control = crate::control_choice(reading, catalog).filter(|_| needs_control && !is_named);
    match standard {
        Standard::Demographics => builder.demographics(),
        Standard::Disposition => builder.disposition(),
        Standard::Exposure => builder.exposure(),
        Standard::EventOverview => builder.event_overview(),
        Standard::EventTable => builder.event_table(reading)?,
        Standard::Deaths => builder.deaths(),
        Standard::SeriousEvents => builder.serious_events(),
        Standard::LabShifts => builder.shifts()?,
        Standard::LabOutliers => builder.outliers()?,
        Standard::ChangeByVisit => builder.change_by_visit()?,
        Standard::Liver | Standard::Cholestasis => builder.liver(Screen::of(standard))?,
        Standard::Populations => builder.populations(true),
        Standard::CommonEvents | Standard::ExcessEvents => builder.common_events(standard == Standard::ExcessEvents)?,
        Standard::Withdrawals => builder.withdrawals(),
        Standard::Queries => builder.queries()?,
        Standard::Uncaptured => builder.uncaptured()?,
        Standard::EventSubgroups => builder.event_subgroups(),
        Standard::WorkUp => builder.work_up()?,
        Standard::Availability => builder.availability()?,
        Standard::Boxes => builder.boxes()?,
        Standard::Profile => builder.profile(),
        Standard::Measures => builder.measures()?,
    }
    if builder.contents.sections.iter().all(|section| section.is_auxiliary) {
        let nothing = || Unbound::NotInStudy(format!("This study has nothing to put in the {}.", standard.title()));
        return Err(builder.first_lack.unwrap_or_else(nothing));
    }
    Ok(builder.contents)
}

fn is_by(group: &Grouping, roles: &[Role]) -> bool {
    matches!(group, Grouping::Across(Target::Record(Field::Role(role))) if roles.contains(role))
}

impl Standard {
    /// Whether it sets each arm against the control.
    pub fn compares(self) -> bool {
        self.topic() == Some(Topic::Events) && !matches!(self, Self::SeriousEvents | Self::Withdrawals)
            || matches!(self, Self::Disposition | Self::Deaths | Self::LabOutliers | Self::ChangeByVisit)
    }

    /// What its records are of, if it has any. Any findings stand for labs.
    fn topic(self) -> Option<Topic> {
        use Standard::*;
        match self {
            EventOverview | EventTable | SeriousEvents | CommonEvents | ExcessEvents | Withdrawals | Queries
            | Uncaptured | EventSubgroups | WorkUp => Some(Topic::Events),
            LabShifts | LabOutliers | ChangeByVisit | Availability | Boxes => Some(Topic::Labs),
            Demographics | Disposition | Exposure | Deaths | Liver | Profile | Measures | Populations | Cholestasis => {
                None
            }
        }
    }

    /// Whether it can show all that a reading asks. If not, some words of the question would be dropped.
    pub fn accepts(self, reading: &Reading) -> bool {
        let mut others = reading.groups.iter().filter(|group| !group.splits_subjects());
        let has_own_groups = others.all(|group| match self {
            Self::EventTable => is_by(group, &[Role::Class, Role::Term]) || matches!(group, Grouping::Worst(_)),
            _ => false,
        });
        let has_own_records = match (self, &reading.records) {
            (Self::SeriousEvents, records) => records.as_ref().is_some_and(|records| records.is(Quality::Serious)),
            (_, Some(records)) if self.topic() == Some(Topic::Labs) => records.details().all(|detail| match detail {
                Detail::Parameters(_)
                | Detail::Quality(Quality::PostBaseline | Quality::OnTreatment | Quality::New | Quality::Changed) => {
                    true
                }
                Detail::Quality(Quality::Observed | Quality::AnyTime) => {
                    matches!(self, Self::ChangeByVisit | Self::Boxes)
                }
                Detail::Test(Test { field: Field::Role(Role::TimePoint | Role::Position), .. }) => {
                    matches!(self, Self::ChangeByVisit | Self::Boxes)
                }
                _ => false,
            }),
            (_, records) => records.is_some() == self.topic().is_some(),
        };
        let has_own_conditions = match self {
            Self::Deaths => reading.conditions == [Logic::Is(Fact::Status(Status::Died))],
            Self::Liver | Self::Cholestasis => Screen::of(self).is_in(&reading.conditions),
            _ => reading.conditions.is_empty(),
        };
        has_own_groups
            && has_own_records
            && reading.measure == Measure::default()
            && has_own_conditions
            && reading.top.is_none()
            && reading.having.is_none_or(|having| {
                matches!(self, Self::EventTable | Self::CommonEvents | Self::ExcessEvents)
                    && !having.tally.is_statistic()
            })
            && (self == Self::Measures) != reading.measures.is_empty()
            && (self != Self::Profile || subject_of(reading).is_some())
            && reading.analysis.as_ref().is_none_or(|analysis| {
                (self.compares() || self == Self::Measures)
                    && *analysis
                        == Analysis { control: analysis.control.clone(), level: analysis.level, ..Analysis::default() }
            })
    }

    /// The reading of this output over the subjects and records that `scope` names. It is by arm unless `scope` has
    /// other columns, or is already a standard output.
    pub fn over(self, mut scope: Reading, catalog: &Catalog) -> Result<Reading, Unbound> {
        let topic =
            self.topic().map(|topic| (topic, if topic == Topic::Events { "adverse events" } else { "lab results" }));
        let is_own = |records: &RecordSet| {
            let structure = catalog.dataset(&records.dataset).map(|dataset| (dataset.topic(), dataset.structure()));
            match (topic, structure) {
                (Some((Topic::Labs, _)), Some((_, structure))) => structure == sage_catalog::Structure::Findings,
                (Some((wanted, _)), Some((topic, _))) => wanted == topic,
                _ => false,
            }
        };
        let foreign = scope.records.take_if(|records| !is_own(records)).map(|records| Logic::Is(Fact::Has(records)));
        scope.cohort.extend(scope.conditions.drain(..).chain(foreign));
        if let Some((topic, noun)) = topic.filter(|_| scope.records.is_none()) {
            let dataset =
                catalog.preferred(topic).ok_or_else(|| Unbound::NotInStudy(format!("This study has no {noun}.")))?;
            scope.records = Some(RecordSet { dataset: dataset.name.clone(), filters: Vec::new() });
        }
        // An efficacy value that was carried forward keeps the day on which it was taken, which may be day 1.
        let dataset = scope.records.as_ref().and_then(|records| catalog.dataset(&records.dataset));
        let is_of_efficacy = dataset.is_some_and(|dataset| dataset.topic() == Topic::Efficacy);
        let is_timed = scope
            .records
            .iter()
            .flat_map(RecordSet::details)
            .any(|detail| detail.is_timing() || *detail == Detail::Quality(Quality::Emergent));
        let is_flagged = self.topic() == Some(Topic::Events)
            && self != Self::SeriousEvents
            && !is_timed
            && dataset.is_some_and(|dataset| dataset.role(Role::Emergent).is_some());
        let mut require = |wanted| {
            let records = scope.records.iter_mut().filter(|records| !records.is(wanted));
            records.for_each(|records| records.filters.push(quality(wanted)));
        };
        if is_flagged {
            require(Quality::Emergent);
        }
        match self {
            Self::SeriousEvents => require(Quality::Serious),
            Self::ChangeByVisit if is_of_efficacy => require(Quality::AnyTime),
            Self::Boxes => require(Quality::AnyTime),
            Self::LabShifts | Self::LabOutliers | Self::ChangeByVisit | Self::Availability => {
                require(Quality::PostBaseline)
            }
            Self::Withdrawals => {
                scope.records = scope.records.map(|records| narrowed(&records, dataset.map(events::withdrawal)));
            }
            Self::Deaths => scope.conditions.push(Logic::Is(Fact::Status(Status::Died))),
            Self::Liver | Self::Cholestasis => scope.conditions.extend(Screen::of(self).cases(catalog)?),
            _ => {}
        }
        scope.cohort.retain(|criterion| !scope.conditions.contains(criterion));
        if self == Self::Profile {
            scope.groups.clear();
        } else if scope.standard.is_none()
            && self != Self::Measures
            && !scope.groups.iter().any(Grouping::splits_subjects)
            && !crate::arms(catalog).is_empty()
        {
            scope.groups.push(Grouping::By(Field::Arm));
        }
        scope.groups.retain(|group| !is_by(group, &[Role::Class, Role::Term]) || self != Self::EventTable);
        Ok(Reading { standard: Some(self), measure: Measure::default(), ..scope })
    }
}

/// The profile of the subject with this id.
pub fn profile_of(subject: &str) -> Reading {
    let is_subject = Test { field: Field::Role(Role::SubjectId), check: Check::OneOf(vec![subject.to_owned()]) };
    Reading { standard: Some(Standard::Profile), cohort: vec![Logic::Is(Fact::Test(is_subject))], ..Reading::default() }
}

impl Reading {
    /// The question whose answer leads a standard output.
    pub fn headline(&self) -> Self {
        let groups = self.groups.iter().filter(|group| group.splits_subjects()).cloned().collect();
        Self { groups, having: None, analysis: None, ..self.clone() }
    }
}

struct Builder<'a> {
    catalog: &'a Catalog,
    asked: &'a Reading,
    /// The population, the cohort and the columns, which every section shares.
    base: Reading,
    contents: Contents,
    first_lack: Option<Unbound>,
}

impl Builder<'_> {
    fn section(&self, title: &str, reading: Reading) -> Result<Section, Unbound> {
        let binding = bind(&reading, self.catalog)?;
        Ok(Section { title: title.to_owned(), heading: title.to_owned(), reading, binding, is_auxiliary: false })
    }

    /// Adds a section, or says why it was left out.
    fn add(&mut self, title: &str, reading: Reading) -> Option<&mut Section> {
        match self.section(title, reading) {
            Ok(section) => {
                self.contents.sections.push(section);
                self.contents.sections.last_mut()
            }
            Err(lack) => {
                self.leave_out(title, lack);
                None
            }
        }
    }

    fn add_under(&mut self, heading: &str, title: &str, reading: Reading) {
        self.add(title, reading).into_iter().for_each(|section| heading.clone_into(&mut section.heading));
    }

    fn add_auxiliary(&mut self, title: &str, heading: &str, reading: Reading) {
        if let Some(section) = self.add(title, reading) {
            (section.heading, section.is_auxiliary) = (heading.to_owned(), true);
        }
    }

    /// Adds a section, and the same over all of its columns together.
    fn add_with_total(&mut self, title: &str, reading: Reading) {
        let mut total = Reading { analysis: None, ..reading.clone() };
        total.groups.retain(|group| !group.splits_subjects());
        if self.add(title, reading).is_some() && !self.base.groups.is_empty() {
            self.add_auxiliary(&format!("{title}, all subjects"), title, total);
        }
    }

    fn leave_out(&mut self, title: &str, lack: Unbound) {
        self.contents.left_out.push(format!("{title}: {lack}"));
        self.first_lack.get_or_insert(lack);
    }

    /// The comparison with the control, where the columns are one set of several groups.
    fn comparison(&self) -> Option<Analysis> {
        let is_comparable = match self.base.groups.as_slice() {
            [Grouping::By(Field::Arm)] => {
                crate::arms(self.catalog).len() > 1 && !self.base.subject_fields()[1..].contains(&&Field::Arm)
            }
            [_] => {
                self.asked.analysis.is_some() || self.base.subject_fields().iter().all(|field| **field == Field::Arm)
            }
            _ => false,
        };
        let has_control = self
            .contents
            .control
            .as_ref()
            .is_none_or(|choice| choice.taken.is_some_and(|arm| arm + 1 < choice.options.len()));
        (is_comparable && has_control).then(|| self.asked.analysis.clone().unwrap_or_default())
    }

    fn grouped(&self, groups: impl IntoIterator<Item = Grouping>) -> Reading {
        Reading { groups: groups.into_iter().chain(self.base.groups.iter().cloned()).collect(), ..self.base.clone() }
    }

    /// A count of the subjects in each class that the study can tell.
    fn classes(&mut self, classes: Vec<(String, Criterion)>) -> Reading {
        let mut told = Vec::new();
        for (label, criterion) in classes {
            match bind(&Reading { conditions: vec![criterion.clone()], ..self.base.clone() }, self.catalog) {
                Ok(_) => told.push((label, criterion)),
                Err(lack) => self.leave_out(&label, lack),
            }
        }
        self.grouped([Grouping::SubjectClasses(told)])
    }

    fn summary(&self, of: Target) -> Reading {
        Reading { measure: Measure::Summary { of: vec![of], statistics: Vec::new() }, ..self.base.clone() }
    }

    /// A listing of subjects, or of these records, with the columns that the study has.
    fn listing<T: AsRef<str>>(&self, records: Option<RecordSet>, shown: &[(T, T, Target)]) -> Reading {
        let shown = shown.iter().map(|(name, label, target)| crate::Shown {
            name: name.as_ref().to_owned(),
            label: label.as_ref().to_owned(),
            target: target.clone(),
        });
        let compared = self.base.groups.iter().filter_map(|group| match group {
            Grouping::Cohorts(cohorts) => Some(Logic::any(cohorts.clone())),
            _ => None,
        });
        Reading {
            measure: Measure::List(if records.is_some() { Unit::Records } else { Unit::Subjects }),
            records,
            shown: shown.collect(),
            cohort: self.base.cohort.iter().cloned().chain(compared).collect(),
            groups: Vec::new(),
            ..self.base.clone()
        }
    }
}

fn of_subject(role: Role) -> Target {
    Target::Subject(Field::Role(role))
}

fn of_record(role: Role) -> Target {
    Target::Record(Field::Role(role))
}

fn quality(quality: Quality) -> Filter {
    Logic::Is(Detail::Quality(quality))
}

fn compare(field: Field, op: Op, number: f64) -> Test {
    Test { field, check: Check::Compare(op, number) }
}

fn narrowed(records: &RecordSet, filters: impl IntoIterator<Item = Filter>) -> RecordSet {
    let mut records = records.clone();
    for filter in filters {
        if !records.filters.contains(&filter) {
            records.filters.push(filter);
        }
    }
    records
}

fn has(records: &RecordSet, filters: impl IntoIterator<Item = Filter>) -> Criterion {
    Logic::Is(Fact::Has(narrowed(records, filters)))
}
