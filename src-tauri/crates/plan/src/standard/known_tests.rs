//! The tests that a safety review always looks at, known by CDISC's codes and names, and their outlier limits.

use sage_catalog::{Catalog, Dataset, Parameter, Role, Topic};

use crate::Op;

pub struct KnownTest {
    /// Codes and whole names, in lower case and without units.
    names: &'static [&'static str],
    pub limits: &'static [Limits],
}

/// Three rising degrees of abnormality.
pub struct Limits {
    pub op: Op,
    pub scale: Scale,
    pub levels: [f64; 3],
}

pub enum Scale {
    Times(Role),
    /// The value itself, in one of these spellings of a unit.
    In(&'static [&'static str]),
}

const fn above(scale: Scale, levels: [f64; 3]) -> Limits {
    Limits { op: Op::Greater, scale, levels }
}

const fn below(scale: Scale, levels: [f64; 3]) -> Limits {
    Limits { op: Op::Less, scale, levels }
}

const fn test(names: &'static [&'static str], limits: &'static [Limits]) -> KnownTest {
    KnownTest { names, limits }
}

const ULN: Scale = Scale::Times(Role::UpperLimit);
const BASELINE: Scale = Scale::Times(Role::Baseline);
const SALT: Scale = Scale::In(&["mmol/l", "meq/l"]);
const CELLS: Scale = Scale::In(&["10^9/l", "gi/l", "10*9/l", "10e9/l", "10^3/ul", "10^3/mm3", "k/ul"]);
const PRESSURE: Scale = Scale::In(&["mmhg"]);
const BEATS: Scale = Scale::In(&["beats/min", "bpm"]);
const MMOL: Scale = Scale::In(&["mmol/l"]);
const MG_DL: Scale = Scale::In(&["mg/dl"]);

pub const ALT: KnownTest =
    test(&["alt", "sgpt", "alanine aminotransferase", "alanine transaminase"], &[above(ULN, [3.0, 5.0, 10.0])]);
pub const AST: KnownTest =
    test(&["ast", "sgot", "aspartate aminotransferase", "aspartate transaminase"], &[above(ULN, [3.0, 5.0, 10.0])]);
pub const ALP: KnownTest = test(&["alp", "alkph", "alkp", "alkaline phosphatase"], &[above(ULN, [1.5, 2.0, 3.0])]);
pub const BILIRUBIN: KnownTest =
    test(&["bili", "tbili", "bilirubin", "total bilirubin", "bilirubin, total"], &[above(ULN, [1.5, 2.0, 3.0])]);
const CREATININE: KnownTest =
    test(&["creat", "creatinine"], &[Limits { op: Op::AtLeast, scale: BASELINE, levels: [1.5, 2.0, 3.0] }]);
const HAEMOGLOBIN: KnownTest =
    test(&["hgb", "hemoglobin", "haemoglobin"], &[below(Scale::Times(Role::LowerLimit), [0.9, 0.8, 0.7])]);
const PLATELETS: KnownTest = test(&["plat", "platelets", "platelet count"], &[below(CELLS, [125.0, 100.0, 50.0])]);
const LEUKOCYTES: KnownTest = test(
    &["wbc", "leukocytes", "white blood cells", "white blood cell count"],
    &[below(CELLS, [3.5, 3.0, 1.0]), above(CELLS, [11.0, 13.0, 15.0])],
);
const SYSTOLIC: KnownTest = test(
    &["sysbp", "systolic blood pressure"],
    &[below(PRESSURE, [100.0, 90.0, 80.0]), above(PRESSURE, [140.0, 160.0, 180.0])],
);
const DIASTOLIC: KnownTest = test(
    &["diabp", "diastolic blood pressure"],
    &[below(PRESSURE, [60.0, 50.0, 40.0]), above(PRESSURE, [90.0, 100.0, 110.0])],
);
const PULSE: KnownTest = test(
    &["pulse", "hr", "pulse rate", "heart rate"],
    &[below(BEATS, [60.0, 50.0, 40.0]), above(BEATS, [100.0, 110.0, 120.0])],
);
const QTCF: KnownTest = test(&["qtcf", "qtcfag"], &[above(Scale::In(&["msec", "ms"]), [450.0, 480.0, 500.0])]);
pub const WEIGHT: KnownTest = test(&["weight"], &[]);
pub const HEIGHT: KnownTest = test(&["height"], &[]);
pub const BMI: KnownTest = test(&["bmi", "body mass index"], &[]);

/// Those that are followed visit by visit unless others are named.
pub const KEY_TESTS: &[KnownTest] = &[
    ALT,
    AST,
    ALP,
    BILIRUBIN,
    CREATININE,
    HAEMOGLOBIN,
    PLATELETS,
    LEUKOCYTES,
    SYSTOLIC,
    DIASTOLIC,
    PULSE,
    WEIGHT,
    QTCF,
];

pub const OTHER_TESTS: &[KnownTest] = &[
    test(&["neut", "neutrophils"], &[below(CELLS, [2.0, 1.0, 0.5])]),
    test(&["lym", "lymph", "lymphocytes"], &[below(CELLS, [1.0, 0.75, 0.5])]),
    test(&["eos", "eosinophils"], &[above(CELLS, [0.65, 1.5, 5.0])]),
    test(&["sodium"], &[below(SALT, [132.0, 130.0, 125.0]), above(SALT, [150.0, 155.0, 160.0])]),
    test(&["k", "potassium"], &[below(SALT, [3.6, 3.4, 3.0]), above(SALT, [5.5, 6.0, 6.5])]),
    test(
        &["ca", "calcium"],
        &[
            below(MMOL, [2.1, 2.0, 1.88]),
            above(MMOL, [2.62, 2.75, 3.0]),
            below(MG_DL, [8.4, 8.0, 7.5]),
            above(MG_DL, [10.5, 11.0, 12.0]),
        ],
    ),
    test(
        &["gluc", "glucose"],
        &[
            below(MMOL, [3.9, 3.0, 2.2]),
            above(MMOL, [11.1, 13.9, 27.8]),
            below(MG_DL, [70.0, 54.0, 40.0]),
            above(MG_DL, [200.0, 250.0, 500.0]),
        ],
    ),
    test(&["ck", "cpk", "creatine kinase"], &[above(ULN, [3.0, 5.0, 10.0])]),
    test(&["ggt", "gamma glutamyl transferase"], &[above(ULN, [2.0, 5.0, 10.0])]),
    test(&["amylase"], &[above(ULN, [1.1, 1.5, 3.0])]),
    test(&["lipase", "lipaset"], &[above(ULN, [1.1, 1.5, 3.0])]),
];

/// For a named test with no limits of its own.
pub const ANY_TEST: KnownTest =
    test(&[], &[below(Scale::Times(Role::LowerLimit), [1.0, 0.75, 0.5]), above(ULN, [1.0, 2.0, 3.0])]);

impl KnownTest {
    pub fn is(&self, code: &str, name: &str) -> bool {
        let name = name.to_lowercase();
        let bare = name.split('(').next().unwrap_or_default().trim();
        !name.contains("urin") && (self.names.contains(&code.to_lowercase().as_str()) || self.names.contains(&bare))
    }
}

pub fn is_key_test(code: &str, name: &str) -> bool {
    KEY_TESTS.iter().any(|test| test.is(code, name))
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
