use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::shape::is_default;
use crate::values::is_urine;
use crate::{Column, Grain, Kind, Role, Shape};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dataset {
    pub name: String,
    pub label: Option<String>,
    /// What SQL selects from to see every one of `columns`: `name` itself, or a relation that adds the supplemental
    /// qualifiers or stacks the parts of a split dataset.
    pub relation: String,
    pub rows: u64,
    pub subjects: u64,
    /// Columns that together identify a row.
    pub keys: Vec<String>,
    /// Whether the sponsor's documents gave those.
    #[serde(skip_serializing_if = "is_default")]
    pub has_declared_keys: bool,
    pub columns: Vec<Column>,
    /// What a findings or time-to-event dataset measures.
    pub parameters: Vec<Parameter>,
    /// The values of the [`Role::Visit`] column, in time order.
    pub visits: Vec<Visit>,
    /// Each distinct way in which an occurrence dataset coded a term.
    pub codings: Vec<Coding>,
    /// Rows whose date and study day disagree by more than a day, judged from the subject's first dose.
    pub misdated_rows: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    #[serde(skip)]
    pub settled: Option<(Structure, Topic)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parameter {
    /// The value of the [`Role::ParameterCode`] column.
    pub code: String,
    /// The commonest value of the [`Role::ParameterName`] column, else the code.
    pub name: String,
    /// The commonest value of the [`Role::Unit`] column, else the unit in brackets at the end of the name.
    pub unit: Option<String>,
    pub rows: u64,
    /// For each column of the dataset, how many of this parameter's rows hold a value. Columns with none are absent.
    pub filled: BTreeMap<String, u64>,
    /// For each text column with at most 60 values in this parameter's rows, those values, sorted.
    pub values: BTreeMap<String, Vec<String>>,
    /// Whether a subject has several rows without a [`Role::Derivation`] at one visit, time point and position.
    pub repeats_at_visit: bool,
    /// Whether any subject has more than one row.
    pub repeats: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub grain: Grain,
}

impl Parameter {
    pub fn has(&self, column: &Column) -> bool {
        self.filled.contains_key(&column.name)
    }

    pub fn values_of(&self, column: &Column) -> &[String] {
        self.values.get(&column.name).map_or(&[], Vec::as_slice)
    }

    /// The same, but of a column of numbers too, whose values are known only for the whole dataset.
    pub fn choices<'a>(&'a self, column: &'a Column) -> Vec<&'a str> {
        let own: Vec<_> = self.values_of(column).iter().map(String::as_str).collect();
        if own.is_empty() { column.texts().collect() } else { own }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visit {
    pub name: String,
    pub rows: u64,
    /// How many of those rows have a [`Role::Derivation`].
    pub derived_rows: u64,
    /// How many of those rows have the subject, parameter, value and date (else study day) of a row that has no
    /// derivation and stands at an earlier visit of this list: an end-of-treatment visit is often made of such copies.
    pub copied_rows: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Coding {
    pub reported: Option<String>,
    pub lower_level: Option<String>,
    pub term: Option<String>,
    pub class: Option<String>,
    pub rows: u64,
}

/// How a dataset's rows relate to subjects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Structure {
    SubjectLevel,
    Occurrence,
    Findings,
    TimeToEvent,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Subjects,
    Events,
    Medications,
    History,
    Exposure,
    Disposition,
    Labs,
    Vitals,
    Ecg,
    /// Any other findings or time-to-event dataset.
    Efficacy,
    Other,
}

/// For each topic, an SDTM domain code and the columns or parameter codes that mark a dataset of it under any name.
const TOPIC_MARKS: [(Topic, &str, &[&str]); 8] = [
    (Topic::Events, "AE", &["AETERM", "AEDECOD"]),
    (Topic::Medications, "CM", &["CMTRT", "CMDECOD"]),
    (Topic::History, "MH", &["MHTERM", "MHDECOD"]),
    (Topic::Exposure, "EX", &["EXTRT", "EXDOSE"]),
    (Topic::Disposition, "DS", &["DSDECOD", "DSTERM"]),
    (Topic::Labs, "LB", &["LBTESTCD", "LBSEQ", "ALT", "AST", "CREAT", "HGB", "PLAT"]),
    (Topic::Vitals, "VS", &["VSTESTCD", "VSSEQ", "SYSBP", "PULSE"]),
    (Topic::Ecg, "EG", &["EGTESTCD", "EGSEQ", "QTCF"]),
];

/// How the name of an SDTM dataset's topic variable ends.
const TOPIC_SUFFIXES: [&str; 4] = ["TESTCD", "TERM", "TRT", "DECOD"];

impl Dataset {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    /// The columns that play a role, in order of preference, empty ones included.
    pub fn candidates(&self, role: Role) -> impl Iterator<Item = &Column> {
        let assigned = self.columns.iter().filter(move |column| column.role == Some(role));
        let domain = LazyCell::new(|| self.domain());
        let standard = role.standard_names().iter().filter_map(move |name| match name.strip_prefix("--") {
            Some(suffix) => domain.and_then(|domain| self.domain_column(domain, suffix)),
            None => self.column(name),
        });
        let inferred = self.columns.iter().filter(move |column| column.inferred_role == Some(role));
        assigned.chain(standard.chain(inferred).filter(|column| column.role.is_none()))
    }

    /// Whether a column is among a role's candidates. Its name rules most out, without a search of a wide dataset.
    pub fn plays(&self, column: &Column, role: Role) -> bool {
        let is_named = |name: &&str| match name.strip_prefix("--") {
            Some(suffix) => prefix_before(&column.name, suffix).is_some(),
            None => column.name.eq_ignore_ascii_case(name),
        };
        ([column.role, column.inferred_role].contains(&Some(role)) || role.standard_names().iter().any(is_named))
            && self.candidates(role).any(|own| own.name == column.name)
    }

    /// The first column that plays a role and holds any value.
    pub fn role(&self, role: Role) -> Option<&Column> {
        self.candidates(role).find(|column| !column.is_empty())
    }

    /// The column of this dataset's domain whose name ends so: LBSTAT for "STAT".
    pub fn own_column(&self, suffix: &str) -> Option<&Column> {
        self.domain_column(self.domain()?, suffix).filter(|column| !column.is_empty())
    }

    /// The column that gives another's unit, as AGEU does for AGE and EXDOSU for EXDOSE.
    pub fn unit_column(&self, column: &Column) -> Option<&Column> {
        let stems = [Some(column.name.as_str()), column.name.strip_suffix(['E', 'N']), column.name.strip_suffix("BL")];
        let named = stems.into_iter().flatten().filter_map(|stem| self.column(&format!("{stem}U")));
        named.into_iter().find(|unit| unit.kind == Kind::Text && !unit.is_empty())
    }

    /// How many subjects a subject table marks as dead, where it can say.
    pub fn deaths(&self) -> Option<u64> {
        let flagged =
            |flag: &Column| flag.values.iter().find(|count| count.value == flag.yes()).map_or(0, |yes| yes.rows);
        self.role(Role::DeathFlag).map(flagged).or(self.role(Role::DeathDate).map(|date| date.filled))
    }

    /// A column and any that differ from it only in a closing number: RACE with RACE1 and RACE2, or AEACN1 with AEACN2.
    pub fn fellows<'a>(&'a self, first: &'a Column) -> Vec<&'a Column> {
        let stem = |column: &'a Column| column.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        self.columns
            .iter()
            .filter(|own| stem(own) == stem(first) && own.kind == first.kind && !own.is_empty())
            .collect()
    }

    /// ANL01FL and its fellows in order, and then SDTM's flag of the accepted assessment.
    pub fn analysis_flags(&self) -> Vec<&Column> {
        let numbered = (2..100).filter_map(|number| self.column(&format!("ANL{number:02}FL")));
        let flags = self.role(Role::AnalysisFlag).into_iter().chain(numbered).chain(self.own_column("ACPTFL"));
        flags.filter(|flag| !flag.is_empty()).collect()
    }

    /// The column that says which of a parameter's results are of urine, with the values that say so.
    pub fn urine<'a>(&'a self, parameter: &'a Parameter) -> Option<(&'a Column, Vec<&'a String>)> {
        self.candidates(Role::Specimen).chain(self.candidates(Role::Category)).find_map(|column| {
            let urine: Vec<_> = parameter.values_of(column).iter().filter(|value| is_urine(value)).collect();
            (!urine.is_empty()).then_some((column, urine))
        })
    }

    /// The same, of a test that is done on another specimen too.
    pub fn urine_beside_blood<'a>(&'a self, parameter: &'a Parameter) -> Option<(&'a Column, Vec<&'a String>)> {
        self.urine(parameter).filter(|(column, urine)| urine.len() < parameter.values_of(column).len())
    }

    pub fn parameter(&self, code: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.code == code)
    }

    /// The label, or the name where there is none.
    pub fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    pub fn is_adam(&self) -> bool {
        self.name.starts_with("AD") || self.column("PARAMCD").is_some()
    }

    fn domain_column(&self, domain: &str, suffix: &str) -> Option<&Column> {
        self.columns
            .iter()
            .find(|column| prefix_before(&column.name, suffix).is_some_and(|own| own.eq_ignore_ascii_case(domain)))
    }

    /// The two letters that begin the dataset's SDTM variable names.
    fn domain(&self) -> Option<&str> {
        let from_name = self.name.strip_prefix("AD").unwrap_or(&self.name).get(..2);
        let own =
            from_name.filter(|code| TOPIC_SUFFIXES.iter().any(|suffix| self.domain_column(code, suffix).is_some()));
        let prefix = |suffix| self.columns.iter().find_map(|column| prefix_before(&column.name, suffix));
        own.or_else(|| TOPIC_SUFFIXES.into_iter().find_map(prefix)).or(from_name)
    }

    /// For a dataset that will not change again. Binding asks these of it many times over.
    pub fn settle(&mut self) {
        self.settled = Some((self.structure(), self.topic()));
    }

    pub fn structure(&self) -> Structure {
        if let Some((structure, _)) = self.settled {
            return structure;
        }
        let has = |role| self.candidates(role).next().is_some();
        if !has(Role::SubjectId) || self.name.starts_with("SUPP") {
            Structure::Other
        } else if ["ADSL", "DM"].contains(&self.name.as_str()) {
            Structure::SubjectLevel
        } else if has(Role::Censored) {
            Structure::TimeToEvent
        } else if has(Role::ParameterCode) {
            Structure::Findings
        } else if has(Role::Term) || self.rows > self.subjects {
            Structure::Occurrence
        } else {
            Structure::SubjectLevel
        }
    }

    pub fn topic(&self) -> Topic {
        if let Some((_, topic)) = self.settled {
            return topic;
        }
        let structure = self.structure();
        let stem = self.name.strip_prefix("AD").unwrap_or(&self.name);
        let fits = |topic: &Topic| match topic {
            Topic::Labs | Topic::Vitals | Topic::Ecg => structure == Structure::Findings,
            Topic::Exposure => structure != Structure::TimeToEvent,
            _ => matches!(structure, Structure::Occurrence | Structure::SubjectLevel),
        };
        let marks = || TOPIC_MARKS.iter().filter(|(topic, ..)| fits(topic));
        let by_name = || marks().find(|(_, code, _)| stem.starts_with(code));
        let by_column = || marks().find(|(.., names)| names.iter().any(|name| self.column(name).is_some()));
        let by_parameter = || {
            marks().find(|(.., names)| !stem.contains("EFF") && names.iter().any(|code| self.parameter(code).is_some()))
        };
        if structure == Structure::Other {
            Topic::Other
        } else if ["ADSL", "DM"].contains(&self.name.as_str()) {
            Topic::Subjects
        } else if let Some((topic, ..)) = by_name().or_else(by_column).or_else(by_parameter) {
            *topic
        } else if matches!(structure, Structure::Findings | Structure::TimeToEvent) {
            Topic::Efficacy
        } else {
            Topic::Other
        }
    }
}

/// The two letters of a name that come before this suffix.
fn prefix_before<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (prefix, rest) = name.split_at_checked(2).filter(|_| name.len() == 2 + suffix.len())?;
    rest.eq_ignore_ascii_case(suffix).then_some(prefix)
}
