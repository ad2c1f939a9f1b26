//! Which of a study's values may leave the machine: categories, and nothing that was written about one person.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use sage_api::OwnColumn;
use sage_catalog::{Catalog, Column, Dataset, Kind, Parameter, Role, Structure, Topic};

/// Columns in these roles hold a dictionary's or a protocol's words.
const CODED_ROLES: [Role; 34] = [
    Role::Site,
    Role::Country,
    Role::Region,
    Role::AgeGroup,
    Role::Sex,
    Role::Race,
    Role::Ethnicity,
    Role::ActualArm,
    Role::PlannedArm,
    Role::StudyStatus,
    Role::TreatmentStatus,
    Role::StudyExitReason,
    Role::TreatmentExitReason,
    Role::Term,
    Role::Class,
    Role::Category,
    Role::Subcategory,
    Role::Severity,
    Role::Grade,
    Role::Causality,
    Role::Outcome,
    Role::Action,
    Role::Route,
    Role::ParameterCode,
    Role::ParameterName,
    Role::Unit,
    Role::OriginalUnit,
    Role::Visit,
    Role::TimePoint,
    Role::RangeFlag,
    Role::Position,
    Role::Specimen,
    Role::Evaluator,
    Role::Period,
];
/// Columns in these roles hold what someone wrote about one subject.
const WRITTEN_ROLES: [Role; 5] =
    [Role::ReportedTerm, Role::Indication, Role::DeathCause, Role::OriginalValue, Role::LowerLevelTerm];

const MOST_CODED_VALUES: usize = 3000;
const MOST_CATEGORIES: u64 = 30;
const MOST_RESULTS: usize = 12;
const LONGEST_TEXT: usize = 200;
const MOST_CATEGORY_WORDS: usize = 6;
/// A category of no known kind must be about as common as this many subjects' rows.
const FEWEST_SUBJECTS: u64 = 3;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static PRIVATE_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(ID|DTC|DT|DTM|NAM|NAME|INIT|MODIFY|OTH|REASND|REASP|^COVAL\d*|^QVAL|VARVAL)$"));
static PRIVATE_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)verbatim|reported|comment|specif(y|ied)|narrative|note|remark|free.?text|detail|initials|birth|name of|investigator|(subject|patient|participant).(name|id|n[ou])",
    )
});
static CODED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(DTYPE|BASETYPE|EPOCH|APHASE|APERIODC|TRT(\d\d|SEQ)?[AP]|ARMNRS|AGEU|AGEGR\d|RACE\d|PARCAT\d|..(REL|ACN)\d|TSPARM|TSPARMCD|PARAMTYP|SHIFT\d|CRIT\d+|[AB]TOX(GR|DSC)[HL]?|BNRIND|..(POS|LAT|STAT|DOSU|DOSFRQ|HLT|HLGT|(ST|EN)(RF|RTPT))|(AVAL|CHG|BASE)CAT\d|(SMQ|CQ)\d\dNAM)$",
    )
});
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(19|20)\d\d-\d\d|\d[/.]\d\d?[/.]\d\d|\d[ -]?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]?\d\d",
    )
});

fn plays(dataset: &Dataset, column: &Column, roles: &[Role]) -> bool {
    roles.iter().any(|role| dataset.candidates(*role).any(|player| player.name == column.name))
}

/// Whether a label or value can stand in a prompt: short, and with no instruction or personal identifier in it.
pub(crate) fn is_inert(text: &str) -> bool {
    let is_one_word = text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    text.len() <= LONGEST_TEXT && (is_one_word || sage_guard::screen(text, &|_| true).is_ok())
}

pub(crate) struct Disclosure<'a> {
    catalog: &'a Catalog,
    allowed: &'a [String],
    subject_ids: HashSet<&'a str>,
    /// Most values recur in several columns, and screening one is slow.
    verdicts: RefCell<HashMap<&'a str, bool>>,
}

impl<'a> Disclosure<'a> {
    pub fn new(catalog: &'a Catalog, allowed: &'a [String]) -> Self {
        let columns = catalog.datasets.iter().filter_map(|dataset| dataset.role(Role::SubjectId));
        Self { catalog, allowed, subject_ids: columns.flat_map(Column::texts).collect(), verdicts: RefCell::default() }
    }

    /// The values of a column that may be sent, in alphabetical order, which says nothing of their counts.
    pub fn values(&self, dataset: &'a Dataset, column: &'a Column) -> BTreeSet<&'a str> {
        // A copy of a subject's value repeats on each of their records, which would pass for being common.
        let original = self.catalog.subject_table().and_then(|table| Some((table, table.column(&column.name)?)));
        if let Some((table, original)) = original.filter(|(table, _)| table.name != dataset.name) {
            let shared = self.values(table, original);
            return column.texts().filter(|value| shared.contains(value)).collect();
        }
        let is_withheld = is_own(dataset, column) && !self.allowed.contains(&full_name(dataset, column));
        if is_withheld { BTreeSet::new() } else { self.categories(dataset, column) }
    }

    /// The sponsor's own text columns that hold anything which could be sent.
    pub fn own_columns(&self) -> Vec<OwnColumn> {
        let table = self.catalog.subject_table();
        let described = self.catalog.datasets.iter().filter(|dataset| !dataset.name.starts_with("SUPP"));
        let columns = described.flat_map(|dataset| dataset.columns.iter().map(move |column| (dataset, column)));
        let is_copy = |dataset: &Dataset, name| {
            table.is_some_and(|table| table.name != dataset.name && table.column(name).is_some())
        };
        let own = columns.filter(|(dataset, column)| is_own(dataset, column) && !is_copy(dataset, &column.name));
        let own = own.map(|(dataset, column)| OwnColumn {
            name: full_name(dataset, column),
            label: column.title().to_owned(),
            values: self.categories(dataset, column).into_iter().map(str::to_owned).collect(),
        });
        own.filter(|own| !own.values.is_empty()).collect()
    }

    fn categories(&self, dataset: &'a Dataset, column: &'a Column) -> BTreeSet<&'a str> {
        let fewest_rows = FEWEST_SUBJECTS * dataset.rows.div_ceil(dataset.subjects.max(1));
        let is_category = |value: &str, rows| {
            column.distinct <= MOST_CATEGORIES
                && rows >= fewest_rows
                && value.split_whitespace().count() <= MOST_CATEGORY_WORDS
        };
        let is_listed = |value: &str| column.code_list.iter().any(|code| code.code == value);
        let class = classify(dataset, column);
        let values = column.values.iter().filter(|count| match class {
            Class::Private => false,
            Class::Coded => true,
            Class::Unknown => is_listed(&count.value) || is_category(&count.value, count.rows),
        });
        values.map(|count| count.value.as_str()).filter(|value| self.is_safe(value)).take(MOST_CODED_VALUES).collect()
    }

    /// The answers that a parameter takes, where they are a few short words that many records share.
    pub fn results(&self, dataset: &'a Dataset, parameter: &'a Parameter) -> Vec<&'a str> {
        let column = dataset.role(Role::TextValue).filter(|column| !plays(dataset, column, &WRITTEN_ROLES));
        let values = column.map_or(&[][..], |column| parameter.values_of(column));
        let filled = column.and_then(|column| parameter.filled.get(&column.name)).copied().unwrap_or(0);
        let is_scale = values.len() <= MOST_RESULTS
            && filled >= 3 * FEWEST_SUBJECTS * values.len() as u64
            && !PRIVATE_LABEL.is_match(&parameter.name)
            && values.iter().all(|value| value.split_whitespace().count() <= MOST_CATEGORY_WORDS);
        let words = values.iter().map(String::as_str).filter(|value| value.contains(char::is_alphabetic));
        words.filter(|value| is_scale && self.is_safe(value)).collect()
    }

    fn is_safe(&self, value: &'a str) -> bool {
        let mut words = value.split([' ', ',', ';', ':', '(', ')']);
        // Where subjects are numbered 1, 2, 3, so are grades and visits.
        let names_subject = words.any(|word| word.len() > 3 && self.subject_ids.contains(word));
        !names_subject
            && *self.verdicts.borrow_mut().entry(value).or_insert_with(|| !DATE.is_match(value) && is_inert(value))
    }
}

pub fn own_columns(catalog: &Catalog) -> Vec<OwnColumn> {
    Disclosure::new(catalog, &[]).own_columns()
}

fn full_name(dataset: &Dataset, column: &Column) -> String {
    format!("{}.{}", dataset.name, column.name)
}

/// Whether it holds text, and no standard says what kind. A role that it was given says nothing of what was typed in it.
fn is_own(dataset: &Dataset, column: &Column) -> bool {
    let has_given_role = column.role.or(column.inferred_role).is_some();
    column.kind == Kind::Text
        && !column.is_flag()
        && (has_given_role || matches!(classify(dataset, column), Class::Unknown))
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Private,
    Coded,
    Unknown,
}

fn classify(dataset: &Dataset, column: &Column) -> Class {
    let is_study_drug = dataset.topic() == Topic::Exposure && plays(dataset, column, &[Role::ReportedTerm]);
    let is_written = plays(dataset, column, &WRITTEN_ROLES) && !is_study_drug;
    let is_result = dataset.structure() == Structure::Findings
        && plays(dataset, column, &[Role::TextValue, Role::Value, Role::Baseline, Role::Change]);
    let is_identifier = plays(dataset, column, &[Role::SubjectId, Role::ShortSubjectId]);
    if is_written || is_result || is_identifier || !matches!(column.kind, Kind::Text | Kind::Number) {
        Class::Private
    } else if column.is_flag() || plays(dataset, column, &CODED_ROLES) || CODED_NAME.is_match(&column.name) {
        Class::Coded
    } else if PRIVATE_NAME.is_match(&column.name)
        || [&column.name, column.title()].into_iter().any(|text| PRIVATE_LABEL.is_match(text))
        || column.kind == Kind::Number && column.distinct > MOST_RESULTS as u64
    {
        Class::Private
    } else {
        Class::Unknown
    }
}
