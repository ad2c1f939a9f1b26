//! The tests that a safety review looks at, and their limits, from `data/tests.toml`.

use std::sync::LazyLock;

use sage_catalog::units::{Conversion, conversion};
use sage_catalog::{Catalog, Dataset, Parameter, Role, Topic};
use serde::Deserialize;

use crate::Op;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KnownTest {
    pub title: String,
    /// Empty for one that is in no table.
    pub panel: String,
    names: Vec<String>,
    pub unit: String,
    pub credible: Option<[f64; 2]>,
    is_key: bool,
    pub is_own: bool,
    pub limits: Vec<Limits>,
}

/// Rising degrees of one abnormality.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub name: String,
    pub op: Op,
    pub levels: Vec<f64>,
    #[serde(default)]
    pub of: Scale,
    pub only: Option<Only>,
    #[serde(default)]
    pub includes_first: bool,
    /// Whether those who never reached the first level have a line.
    #[serde(default)]
    pub counts_those_under: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    #[default]
    Value,
    UpperLimit,
    LowerLimit,
    Baseline,
    Fall,
    Rise,
    PercentFall,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Only {
    Male,
    Female,
    Fasting,
    Random,
}

pub static TESTS: LazyLock<Vec<KnownTest>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        test: Vec<KnownTest>,
    }
    toml::from_str::<File>(include_str!("../../data/tests.toml")).expect("the list of tests is well formed").test
});

pub fn titled(title: &str) -> &'static KnownTest {
    TESTS.iter().find(|test| test.title == title).expect("the list of tests has each that the code names")
}

/// For a test with no limits of its own in its unit.
pub fn by_its_range() -> [Limits; 2] {
    let limits = |name: &str, op, levels: [f64; 3], of| Limits {
        name: name.to_owned(),
        op,
        levels: levels.into(),
        of,
        only: None,
        includes_first: false,
        counts_those_under: false,
    };
    [
        limits("low", Op::Less, [1.0, 0.75, 0.5], Scale::LowerLimit),
        limits("high", Op::Greater, [1.0, 2.0, 3.0], Scale::UpperLimit),
    ]
}

impl KnownTest {
    pub fn is(&self, code: &str, name: &str) -> bool {
        let name = name.to_lowercase();
        let bare = name.split('(').next().unwrap_or_default().trim();
        !name.contains("urin") && self.names.iter().any(|own| own.eq_ignore_ascii_case(code) || own == bare)
    }

    /// From the guide's unit to a parameter's.
    pub fn conversion(&self, parameter: &Parameter) -> Option<Conversion> {
        conversion(&self.unit, parameter.unit.as_deref()?, "", &self.title)
    }
}

pub fn is_test(title: &str, code: &str, name: &str) -> bool {
    titled(title).is(code, name)
}

pub fn is_key_test(code: &str, name: &str) -> bool {
    TESTS.iter().any(|test| test.is_key && test.is(code, name))
}

/// A test's parameter in a dataset: by its code before its name, which a derived parameter may share.
pub fn find_in<'a>(dataset: &'a Dataset, test: &KnownTest) -> Option<&'a Parameter> {
    let value = dataset.role(Role::Value)?;
    let is_of_urine = |own| dataset.urine(own).is_some() && dataset.urine_beside_blood(own).is_none();
    let fitting =
        dataset.parameters.iter().filter(|own| own.has(value) && test.is(&own.code, &own.name) && !is_of_urine(own));
    fitting.min_by_key(|parameter| (!test.is(&parameter.code, ""), parameter.name.len()))
}

pub fn find<'a>(catalog: &'a Catalog, topic: Topic, test: &KnownTest) -> Option<(&'a Dataset, &'a Parameter)> {
    catalog.about(topic).into_iter().find_map(|dataset| Some((dataset, find_in(dataset, test)?)))
}
