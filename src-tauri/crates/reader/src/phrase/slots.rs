//! The phrases that only a whole question has a place for.

use std::ops::Range;

use sage_catalog::{Catalog, Column, Kind as Stored, Role};
use sage_plan::{ArmBasis, Field, Having, Method, Pick, Standard, Tally};

use super::amount::Amount;
use super::records::{Records, Traits};
use super::subjects::{Conditions, Subjects};
use crate::lexicon::column_of;
use crate::sense::{Place, Remark, Unit};

/// Numbers that can be worked out where no column holds them.
#[rustfmt::skip]
const DERIVED: [Role; 9] = [
    Role::TreatmentDays, Role::Duration, Role::StartDay, Role::EndDay, Role::Weight, Role::Height, Role::Bmi,
    Role::CumulativeDose, Role::Age,
];

/// A field, with the records that it is said to be of.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub place: Place,
    pub of: Option<Records>,
    pub pick: Option<Pick>,
    pub words: Range<usize>,
}

impl Attribute {
    pub fn new(place: Place, words: Range<usize>) -> Self {
        Self { place, of: None, pick: None, words }
    }

    pub fn is_plain(&self) -> bool {
        self.of.is_none() && self.pick.is_none()
    }

    pub fn plays(&self, roles: &[Role]) -> bool {
        roles.iter().any(|role| self.place.plays(*role))
    }

    pub fn is_arm(&self) -> bool {
        self.place.field == Field::Arm || self.plays(&[Role::PlannedArm, Role::ActualArm])
    }

    pub fn column<'a>(&self, catalog: &'a Catalog) -> Option<&'a Column> {
        let homes = self.place.datasets.iter().filter_map(|name| catalog.dataset(name));
        let mut homes = homes.chain(catalog.subject_table().filter(|_| self.place.is_subject()));
        homes.find_map(|dataset| column_of(dataset, &self.place.field))
    }

    pub fn is_numeric(&self, catalog: &Catalog) -> bool {
        // "2-3" beside "1" makes them the names of bands.
        let is_band = |text: &str| {
            self.place.is_subject() && text.parse::<f64>().is_err() && text.contains(|own: char| own.is_ascii_digit())
        };
        let is_scale =
            |column: &Column| column.texts().any(|text| text.parse::<f64>().is_ok()) && !column.texts().any(is_band);
        match self.column(catalog) {
            _ if self.plays(&[Role::Site, Role::SubjectId, Role::Visit, Role::UpperLimit, Role::LowerLimit]) => false,
            _ if self.plays(&[Role::Grade]) || matches!(self.place.field, Field::ExitDay(_)) => true,
            Some(column) => column.kind == Stored::Number || is_scale(column),
            None => self.plays(&DERIVED),
        }
    }

    pub fn is_flag(&self, catalog: &Catalog) -> bool {
        use Role::{CongenitalAnomaly, Disability, Hospitalisation, LifeThreatening, MedicallyImportant};
        let criteria = [Hospitalisation, LifeThreatening, Disability, CongenitalAnomaly, MedicallyImportant];
        self.column(catalog).map_or(self.plays(&criteria), Column::is_flag)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Asker {
    HowMany,
    Percent,
    Rate,
    Exists,
    Which,
    List,
    /// "Show" and "what was", which leave the rest of the question to say what is wanted.
    Show,
    What,
}

/// What an asking word is asked of.
#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Subjects(Subjects),
    Records(Records),
    Field(Attribute),
    /// "How many different".
    Distinct(Box<Head>),
    /// "Which three".
    Numbered(u32, Box<Head>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ranking {
    pub n: Option<u32>,
    pub lowest: bool,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// "Most common".
    #[default]
    Frequency,
    /// "The most", of whatever follows.
    Number,
    /// "Highest".
    Size,
}

/// One thing to break a result down by.
#[derive(Clone, Debug, PartialEq)]
pub enum Split {
    Field(Attribute),
    /// By the term, test or result.
    Kinds(Records),
    Reason,
    /// Those who meet a condition, and those who do not.
    Whether(Conditions),
    Cohorts(Conditions),
    Visits,
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "rules match inside these, which a box would stop")]
pub enum Covariate {
    Subject(Field),
    /// The baseline of the modelled value, or of the test that is named.
    Baseline(Option<Records>),
    Treatment,
    /// Those by which the randomisation was stratified.
    Randomisation,
}

/// Words that add nothing where the question has what they go with, and have no place anywhere else.
#[derive(Clone, Debug, PartialEq)]
pub enum Idle {
    /// What a standard output shows anyway.
    Covered(Standard),
    /// "Including ...", which holds as long as nothing leaves those out.
    Including(Option<Traits>),
    /// What the reviewer says is not wanted, with the unit if it is one: "events, not subjects".
    Rejected(Option<sage_plan::Unit>),
    /// "Those who had both", of a question that relates two kinds of record.
    Both,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    Ask(Asker, Option<Head>),
    /// Traits after a verb: "were serious".
    Predicate(Traits),
    Having(Having, Option<Subjects>),
    RankedBy(Tally),
    /// The other side of a comparison.
    Against(Conditions),
    /// "From placebo", which is the other side only where something is compared.
    Reference(Conditions),
    Control(Conditions),
    /// Arms that are to be taken as one.
    Pooled(Vec<String>),
    Basis(ArmBasis),
    PerSubject,
    /// "Counting only", with what is counted.
    Only(Box<super::Phrase>),
    /// "Counting each subject once", or "counting every event".
    Counting(sage_plan::Unit),
    InUnit(Unit),
    Method(Method),
    /// With the level that is said of it.
    Variant(sage_plan::Variant, Option<f64>),
    /// Of the intervals, in percent.
    Level(f64),
    Adjusted(Vec<Covariate>),
    /// What a model is said to include.
    Added(Vec<Covariate>),
    Strata(Vec<Covariate>),
    Censored(sage_plan::Exit, f64),
    /// The date that a time to an event runs from.
    Origin(Role),
    /// Those who have a result, at a visit if one is said, as the denominator of a rate.
    Assessed(Option<Traits>),
    /// Those who have none. It stands only beside what is done about them.
    Unobserved(Option<Traits>),
    Standard(Standard),
    /// Lifts whatever was said of a field.
    Release(Option<Field>),
    /// A figure to check the answer against.
    Claim(Amount, Option<Head>),
    Idle(Idle),
    Aside(Remark),
    /// Why the study cannot answer.
    Absent(String),
    /// The name of something that SAGE cannot work out.
    Beyond,
    /// A word that found no place.
    Skipped,
}
