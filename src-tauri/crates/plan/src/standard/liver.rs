//! The screens for hepatocellular and cholestatic liver injury.

use sage_catalog::{Catalog, Role, Topic};

use super::known_tests::{find, titled};
use super::labs::{Measured, has_role, judged, results_of, times};
use super::{Builder, has, narrowed, of_record, quality};
use crate::{
    Criterion, Detail, Fact, Field, Grouping, Logic, Op, Pick, Quality, Reading, RecordSet, Relative, Standard, Target,
    Unbound,
};

/// In multiples of the upper limit of normal.
pub const BILIRUBIN_LIMIT: f64 = 2.0;
pub const CLOSE_DAYS: f64 = 30.0;
const BILIRUBIN: &str = "Total bilirubin";
/// Each test's title, its name in a heading, and its name in a row.
const LIVER_TESTS: [(&str, &str, &str); 4] = [
    ("ALT", "ALT", "alt"),
    ("AST", "AST", "ast"),
    (BILIRUBIN, "bilirubin", "bilirubin"),
    ("Alkaline phosphatase", "ALP", "alp"),
];

/// Which enzymes are set against bilirubin.
pub struct Screen {
    tests: &'static [&'static str],
    pub enzymes: &'static str,
    pub limit: f64,
    pub case: &'static str,
    /// Both raised, bilirubin alone, and the enzyme alone.
    quadrants: [&'static str; 3],
}

const HEPATOCELLULAR: Screen = Screen {
    tests: &["ALT", "AST"],
    enzymes: "ALT or AST",
    limit: 3.0,
    case: "potential Hy's law case",
    quadrants: ["Potential Hy's law (right upper)", "Cholestasis (left upper)", "Temple's corollary (right lower)"],
};
const CHOLESTATIC: Screen = Screen {
    tests: &["Alkaline phosphatase"],
    enzymes: "ALP",
    limit: 2.0,
    case: "potential cholestatic case",
    quadrants: [
        "Bilirubin and ALP raised (right upper)",
        "Bilirubin raised alone (left upper)",
        "ALP raised alone (right lower)",
    ],
};

fn liver_test<'a>(catalog: &'a Catalog, title: &str) -> Option<Measured<'a>> {
    find(catalog, Topic::Labs, titled(title)).filter(|measured| has_role(*measured, Role::UpperLimit))
}

/// The post-baseline results at a limit or above, of each of these tests that the study has.
fn raised(catalog: &Catalog, tests: &[&str], name: &str, limit: f64) -> Result<Vec<RecordSet>, Unbound> {
    let reaching = |measured| {
        narrowed(&results_of(measured), [times(Role::UpperLimit, Op::AtLeast, limit), quality(Quality::PostBaseline)])
    };
    let each: Vec<_> = tests.iter().filter_map(|test| liver_test(catalog, test)).map(reaching).collect();
    let lack = || Unbound::NotInStudy(format!("This study has no {name} results with an upper limit of normal."));
    if each.is_empty() { Err(lack()) } else { Ok(each) }
}

impl Screen {
    pub fn of(standard: Standard) -> &'static Self {
        if standard == Standard::Cholestasis { &CHOLESTATIC } else { &HEPATOCELLULAR }
    }

    /// The enzyme is raised; bilirubin is; and bilirubin is on the enzyme's day or later, within any days given.
    fn criteria(&self, catalog: &Catalog, within_days: Option<f64>) -> Result<[Criterion; 3], Unbound> {
        let enzymes = raised(catalog, self.tests, self.enzymes, self.limit)?;
        let bilirubin = raised(catalog, &[BILIRUBIN], "total bilirubin", BILIRUBIN_LIMIT)?.remove(0);
        let follows = |enzyme: &RecordSet| {
            has(&bilirubin, [Logic::Is(Detail::Relative(Relative::by_start(Op::AtLeast, enzyme.clone(), within_days)))])
        };
        Ok([
            Logic::any(enzymes.iter().map(|own| has(own, [])).collect()),
            has(&bilirubin, []),
            Logic::any(enzymes.iter().map(follows).collect()),
        ])
    }

    /// Where results have no dates, their order is not known, and any subject with both is a case.
    pub(super) fn cases(&self, catalog: &Catalog) -> Result<Vec<Criterion>, Unbound> {
        let mut conditions = self.criteria(catalog, (self.tests == CHOLESTATIC.tests).then_some(CLOSE_DAYS))?.to_vec();
        if crate::bind(&Reading { conditions: conditions.clone(), ..Reading::default() }, catalog).is_err() {
            conditions.pop();
        }
        Ok(conditions)
    }

    /// Whether conditions are still its own, which an edit could have changed.
    pub(super) fn is_in(&self, conditions: &[Criterion]) -> bool {
        let reaches = |criterion: &Criterion, limit, filters| {
            let wanted = [times(Role::UpperLimit, Op::AtLeast, limit), quality(Quality::PostBaseline)];
            let is_it = |fact: &Fact| {
                matches!(fact, Fact::Has(records) if records.filters.windows(2).any(|pair| pair == wanted)
                && records.filters.iter().filter(|filter| !matches!(filter, Logic::Not(_))).count() == filters)
            };
            !matches!(criterion, Logic::Not(_)) && criterion.leaves().into_iter().all(is_it)
        };
        let wanted = [(self.limit, 3), (BILIRUBIN_LIMIT, 3), (BILIRUBIN_LIMIT, 4)];
        (2..=3).contains(&conditions.len())
            && conditions.iter().zip(wanted).all(|(own, (limit, filters))| reaches(own, limit, filters))
    }
}

impl Builder<'_> {
    /// The cases, the quadrants, everyone's peaks, those whose rises were close, and each test of the cases.
    pub(super) fn liver(&mut self, screen: &Screen) -> Result<(), Unbound> {
        let ([enzyme, bilirubin, is_close], is_case) =
            (screen.criteria(self.catalog, Some(CLOSE_DAYS))?, screen.cases(self.catalog)?);
        let tests: Vec<_> =
            LIVER_TESTS.into_iter().filter_map(|own| Some((own, liver_test(self.catalog, own.0)?))).collect();
        for (_, name, _) in LIVER_TESTS.into_iter().filter(|own| tests.iter().all(|(found, _)| found != own)) {
            self.leave_out(
                &format!("Peak {name}"),
                Unbound::NotInStudy("This study has no such results with a range.".to_owned()),
            );
        }
        let (mut of_cases, mut of_everyone, mut is_measured) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        for ((title, name, key), measured) in &tests {
            let highest = |lead: &str, when| {
                let (field, records) =
                    (Field::Times(Role::UpperLimit).into(), narrowed(&results_of(*measured), [quality(when)]));
                let target = Target::Subject(Field::PerSubject { pick: Pick::Highest, field, records });
                (format!("{}_{key}", lead.to_lowercase()), format!("{lead} {name}"), target)
            };
            of_cases.extend([highest("Baseline", Quality::Baseline), highest("Peak", Quality::PostBaseline)]);
            if *title == BILIRUBIN || screen.tests.contains(title) {
                of_everyone.push(highest("Peak", Quality::PostBaseline));
                is_measured[usize::from(*title == BILIRUBIN)]
                    .push(has(&results_of(*measured), [judged(), quality(Quality::PostBaseline)]));
            }
        }
        let is_measured = is_measured.map(Logic::any).to_vec();
        let title = crate::english::capitalised(&format!("{}s", screen.case));
        self.add(&title, Reading { conditions: is_case.clone(), ..self.listing(None, &of_cases) });

        let [both, upper, lower] = screen.quadrants;
        let mut classes = vec![
            (both.to_owned(), Logic::All(vec![enzyme.clone(), bilirubin.clone()])),
            (upper.to_owned(), Logic::All(vec![enzyme.clone().negated(), bilirubin.clone()])),
            (lower.to_owned(), Logic::All(vec![enzyme.clone(), bilirubin.clone().negated()])),
            ("Total".to_owned(), Logic::Any(vec![enzyme, bilirubin])),
        ];
        let is_dated = is_case.len() > 2;
        if is_dated {
            classes.extend(
                (is_case[2] != is_close)
                    .then(|| (format!("Bilirubin raised with or after {}", screen.enzymes), is_case[2].clone())),
            );
            classes
                .push((format!("Bilirubin raised 0 to {CLOSE_DAYS} days after {}", screen.enzymes), is_close.clone()));
        } else {
            self.leave_out("The order of the rises", Unbound::NotInStudy("These results have no dates.".to_owned()));
        }
        let cohort = [&self.base.cohort[..], &is_measured].concat();
        self.add_auxiliary(
            "Quadrants",
            "Quadrants",
            Reading { cohort, ..self.grouped([Grouping::SubjectClasses(classes)]) },
        );
        self.add_auxiliary("Peaks", "Peaks", Reading { conditions: is_measured, ..self.listing(None, &of_everyone) });
        if is_dated {
            self.add_auxiliary(
                "Close rises",
                "Close rises",
                Reading { conditions: vec![is_close], ..self.listing(None, &of_everyone) },
            );
            let shown = [
                ("day", "Day", of_record(Role::StartDay)),
                ("result", "× ULN", Target::Record(Field::Times(Role::UpperLimit))),
            ];
            for ((_, name, _), measured) in tests {
                let results = narrowed(&results_of(measured), [quality(Quality::AnyTime)]);
                let reading = Reading { conditions: is_case.clone(), ..self.listing(Some(results), &shown) };
                self.add_auxiliary(&format!("Course of {name}"), &crate::english::capitalised(name), reading);
            }
        }
        Ok(())
    }
}
