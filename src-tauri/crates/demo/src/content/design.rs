//! The protocol: arms, visits, sites and who takes part.

use crate::simulate::Date;

pub const STUDY_ID: &str = "SYNTHETIC-01";
/// 8 January 2024.
pub const FIRST_SCREENING: Date = Date(23_383);
pub const SCREENING_DAYS: i32 = 14;
/// Subjects are followed, and events are treatment-emergent, for this long after the last dose.
pub const FOLLOW_UP_DAYS: i32 = 14;
pub const TABLETS_A_DAY: i32 = 2;

pub struct Arm {
    pub name: &'static str,
    pub product: &'static str,
    pub daily_mg: i32,
    /// How much of the drug's full effect the arm has.
    pub effect: f64,
}

pub static ARMS: [Arm; 3] = [
    Arm { name: "Placebo", product: "PLACEBO", daily_mg: 0, effect: 0.0 },
    Arm { name: "Tavoglin 10 mg", product: "TAVOGLIN", daily_mg: 10, effect: 0.55 },
    Arm { name: "Tavoglin 20 mg", product: "TAVOGLIN", daily_mg: 20, effect: 1.0 },
];

pub const VISITS: [(&str, i32); 6] =
    [("Baseline", 0), ("Week 4", 4), ("Week 8", 8), ("Week 12", 12), ("Week 16", 16), ("Week 24", 24)];
pub const LAST_WEEK: i32 = VISITS[VISITS.len() - 1].1;
pub const UNSCHEDULED: (&str, i32) = ("Unscheduled", 99);

/// How a subject's time in the study goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Course {
    Completes,
    /// Completes, on another arm's tablets throughout.
    WrongKit,
    StopsForEvent,
    /// Stops with the liver tests of a potential Hy's law case.
    LiverInjury,
    Dies,
    /// Leaves for this reason.
    Leaves(&'static str),
    NeverDosed,
    FailsScreening,
}

pub const WITHDRAWAL: &str = "WITHDRAWAL BY SUBJECT";
pub const LOST: &str = "LOST TO FOLLOW-UP";

/// How many subjects of each planned arm take each course.
pub const COURSES: [(Course, [usize; 3]); 10] = [
    (Course::Completes, [79, 82, 75]),
    (Course::WrongKit, [1, 0, 2]),
    (Course::StopsForEvent, [3, 6, 11]),
    (Course::LiverInjury, [0, 0, 2]),
    (Course::Dies, [2, 1, 2]),
    (Course::Leaves(WITHDRAWAL), [5, 4, 5]),
    (Course::Leaves(LOST), [3, 2, 2]),
    (Course::Leaves("LACK OF EFFICACY"), [6, 2, 1]),
    (Course::Leaves("PROTOCOL DEVIATION"), [1, 1, 1]),
    (Course::NeverDosed, [1, 2, 1]),
];
pub const SCREEN_FAILURES: usize = 27;

pub struct Site {
    pub id: &'static str,
    pub country: &'static str,
    pub region: &'static str,
    pub races: &'static [(&'static str, u32)],
    pub percent_hispanic: f64,
}

const BLACK: &str = "BLACK OR AFRICAN AMERICAN";

const fn north_america(id: &'static str, country: &'static str) -> Site {
    let races = &[("WHITE", 68), (BLACK, 20), ("ASIAN", 8), ("AMERICAN INDIAN OR ALASKA NATIVE", 2), ("MULTIPLE", 2)];
    Site { id, country, region: "North America", races, percent_hispanic: 20.0 }
}

const fn europe(id: &'static str, country: &'static str) -> Site {
    Site { id, country, region: "Europe", races: &[("WHITE", 90), (BLACK, 4), ("ASIAN", 6)], percent_hispanic: 4.0 }
}

const fn asia(id: &'static str, country: &'static str) -> Site {
    Site { id, country, region: "Asia", races: &[("ASIAN", 1)], percent_hispanic: 0.0 }
}

/// Each site, with its share of the subjects.
pub static SITES: [(Site, u32); 10] = [
    (north_america("101", "USA"), 16),
    (north_america("102", "USA"), 13),
    (north_america("103", "USA"), 9),
    (north_america("201", "CAN"), 9),
    (europe("301", "GBR"), 11),
    (europe("401", "DEU"), 10),
    (europe("402", "DEU"), 6),
    (europe("501", "POL"), 12),
    (asia("601", "JPN"), 9),
    (asia("602", "JPN"), 5),
];
