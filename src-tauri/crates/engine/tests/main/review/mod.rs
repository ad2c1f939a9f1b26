//! The safety review, on twelve invented subjects. Expected statistics are from scipy, statsmodels and lifelines.

mod guide;
mod questions;
mod signals;
mod standard_outputs;
mod statistics;

use sage_api::{Exhibit, Grid, Response};

use crate::support::{Shared, assert_answered};

static STUDY: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, TRT01P,       TRT01A,       SAFFL, ITTFL, SEX, AGE, SITEID, TRTSDT,     TRTEDT,     TRTDURD, EOSSTT,       DCSREAS,       DTHFL
         S-01,    Placebo,      Placebo,      Y,     Y,     F,   50,  1,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-02,    Placebo,      Placebo,      Y,     Y,     F,   60,  2,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-03,    Placebo,      Placebo,      Y,     Y,     M,   70,  1,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-04,    Placebo,      Placebo,      Y,     Y,     M,   64,  2,      2024-01-01, 2024-06-03, 155,     COMPLETED,    ,
         S-05,    Zorvex 5 mg,  Zorvex 5 mg,  Y,     Y,     F,   55,  1,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-06,    Zorvex 5 mg,  Zorvex 5 mg,  Y,     Y,     F,   66,  2,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-07,    Zorvex 5 mg,  Zorvex 5 mg,  Y,     Y,     F,   71,  1,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-08,    Zorvex 5 mg,  Zorvex 5 mg,  Y,     Y,     M,   48,  2,      2024-01-01, 2024-04-09, 100,     DISCONTINUED, ADVERSE EVENT,
         S-09,    Zorvex 20 mg, Zorvex 20 mg, Y,     Y,     F,   52,  1,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-10,    Zorvex 20 mg, Zorvex 20 mg, Y,     Y,     M,   58,  2,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,
         S-11,    Zorvex 20 mg, Zorvex 20 mg, Y,     Y,     M,   80,  1,      2024-01-01, 2024-04-09, 100,     DISCONTINUED, DEATH,         Y
         S-12,    Zorvex 20 mg, Zorvex 20 mg, Y,     Y,     M,   75,  2,      2024-01-01, 2024-04-09, 100,     COMPLETED,    ,",
    ),
    (
        "adae",
        "USUBJID, AEDECOD,         AEBODSYS,                   AESEV,    AESER, AEREL,    AEOUT,              TRTEMFL, ASTDY, AENDY
         S-01,    RASH,            SKIN DISORDERS,             MILD,     N,     NONE,     RECOVERED/RESOLVED, Y,       20,    22
         S-01,    NAUSEA,          GASTROINTESTINAL DISORDERS, MILD,     N,     NONE,     RECOVERED/RESOLVED, Y,       10,    11
         S-01,    NAUSEA,          GASTROINTESTINAL DISORDERS, MODERATE, N,     NONE,     RECOVERED/RESOLVED, Y,       30,    31
         S-02,    NAUSEA,          GASTROINTESTINAL DISORDERS, MILD,     N,     NONE,     RECOVERED/RESOLVED, ,        -3,    -1  # before the first dose
         S-03,    NAUSEA,          GASTROINTESTINAL DISORDERS, MILD,     N,     NONE,     RECOVERED/RESOLVED, Y,       120,   121 # after the last
         S-05,    RASH,            SKIN DISORDERS,             MILD,     N,     POSSIBLE, RECOVERED/RESOLVED, Y,       10,    12
         S-06,    RASH,            SKIN DISORDERS,             MODERATE, N,     POSSIBLE, RECOVERED/RESOLVED, Y,       15,    19
         S-06,    PRURITUS,        SKIN DISORDERS,             MILD,     N,     POSSIBLE, RECOVERED/RESOLVED, Y,       15,    19
         S-09,    RASH,            SKIN DISORDERS,             MILD,     N,     PROBABLE, RECOVERED/RESOLVED, Y,       5,     9
         S-10,    RASH,            SKIN DISORDERS,             SEVERE,   N,     PROBABLE, RECOVERED/RESOLVED, Y,       10,    30
         S-11,    RASH,            SKIN DISORDERS,             MILD,     N,     PROBABLE, RECOVERED/RESOLVED, Y,       20,    25
         S-11,    HEPATIC FAILURE, HEPATOBILIARY DISORDERS,    SEVERE,   Y,     POSSIBLE, FATAL,              Y,       98,    101
         S-12,    RASH,            SKIN DISORDERS,             MILD,     N,     NONE,     RECOVERED/RESOLVED, Y,       40,    41",
    ),
    (
        "adlb",
        "USUBJID, PARAMCD, PARAM,                          AVISIT,      AVISITN, ADY, ABLFL, AVAL, BASE, CHG, ANRLO, ANRHI
         S-01,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     20,   20,   ,    10,    40
         S-02,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     30,   30,   ,    10,    40
         S-03,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     25,   25,   ,    10,    40
         S-04,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     40,   40,   ,    10,    40 # on the limit
         S-05,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     22,   22,   ,    10,    40
         S-06,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     35,   35,   ,    10,    40
         S-07,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     28,   28,   ,    10,    40
         S-08,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     31,   31,   ,    10,    40
         S-09,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     24,   24,   ,    10,    40
         S-10,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     26,   26,   ,    10,    40
         S-11,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     38,   38,   ,    10,    40
         S-12,    ALT,     Alanine Aminotransferase (U/L), Baseline,    0,       1,   Y,     30,   30,   ,    10,    40
         S-01,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      22,   20,   2,   10,    40
         S-02,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      29,   30,   -1,  10,    40
         S-03,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      28,   25,   3,   10,    40
         S-04,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      41,   40,   1,   10,    40
         S-05,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      30,   22,   8,   10,    40
         S-06,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      40,   35,   5,   10,    40 # on the limit
         S-07,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      39,   28,   11,  10,    40
         S-08,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      33,   31,   2,   10,    40
         S-09,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      45,   24,   21,  10,    40
         S-10,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      44,   26,   18,  10,    40
         S-11,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      150,  38,   112, 10,    40
         S-12,    ALT,     Alanine Aminotransferase (U/L), Week 4,      4,       29,  ,      48,   30,   18,  10,    40
         S-09,    ALT,     Alanine Aminotransferase (U/L), Unscheduled, 99,      50,  ,      8,    24,   -16, 10,    40
         S-01,    BILI,    Bilirubin (umol/L),             Week 4,      4,       29,  ,      40,   ,     ,    2,     20 # twice the limit, alone
         S-10,    BILI,    Bilirubin (umol/L),             Week 4,      4,       29,  ,      10,   ,     ,    2,     20
         S-11,    BILI,    Bilirubin (umol/L),             Baseline,    0,       1,   Y,     12,   12,   ,    2,     20
         S-11,    BILI,    Bilirubin (umol/L),             Unscheduled, 99,      90,  ,      45,   12,   33,  2,     20
         S-11,    ALP,     Alkaline Phosphatase (U/L),     Week 4,      4,       29,  ,      110,  ,     ,    30,    100",
    ),
    (
        "adtte",
        "USUBJID, PARAMCD, PARAM,                  AVAL, CNSR
         S-01,    TTF,     Time to Flare (days),   100,  1
         S-02,    TTF,     Time to Flare (days),   100,  1
         S-03,    TTF,     Time to Flare (days),   40,   0
         S-04,    TTF,     Time to Flare (days),   100,  1
         S-05,    TTF,     Time to Flare (days),   10,   0
         S-06,    TTF,     Time to Flare (days),   100,  1
         S-07,    TTF,     Time to Flare (days),   30,   0
         S-08,    TTF,     Time to Flare (days),   50,   1
         S-09,    TTF,     Time to Flare (days),   5,    0
         S-10,    TTF,     Time to Flare (days),   10,   0
         S-11,    TTF,     Time to Flare (days),   20,   0
         S-12,    TTF,     Time to Flare (days),   40,   0",
    ),
]);

fn grids(response: &Response) -> Vec<&Grid> {
    assert_answered(response);
    response
        .exhibits
        .iter()
        .filter_map(|exhibit| if let Exhibit::Table(grid) = exhibit { Some(grid) } else { None })
        .collect()
}

/// The first cells of the first line with this label that comes after the line `under`.
#[track_caller]
fn line(response: &Response, under: &str, label: &str, cells: usize) -> String {
    let lines = grids(response).into_iter().flat_map(|grid| &grid.lines);
    let mut lines = lines.skip_while(|line| !line.cells[0].text.starts_with(under));
    let found = lines.find(|line| line.cells[0].text == label).unwrap_or_else(|| panic!("no line is {label}"));
    found.cells[1..=cells].iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" | ")
}
