//! What is measured at each visit.

pub struct Parameter {
    pub code: &'static str,
    pub name: &'static str,
    pub category: &'static str,
    pub decimals: u32,
    pub mean: f64,
    /// The standard deviation between subjects, and between one subject's visits.
    pub spread: (f64, f64),
    /// The mean change by the last visit, on placebo and on the full dose.
    pub change: (f64, f64),
    pub normal: Option<(f64, f64)>,
    /// Women's results and normal range, as a share of men's.
    pub in_women: f64,
    /// Each step of this size outside the normal range is one grade. The scale is invented, and is no published one.
    pub grade_step: Option<f64>,
}

const fn parameter(code: &'static str, name: &'static str, decimals: u32, mean: f64, spread: (f64, f64)) -> Parameter {
    Parameter {
        code,
        name,
        category: "",
        decimals,
        mean,
        spread,
        change: (0.0, 0.0),
        normal: None,
        in_women: 1.0,
        grade_step: None,
    }
}

impl Parameter {
    const fn normal(self, low: f64, high: f64) -> Self {
        Self { normal: Some((low, high)), ..self }
    }

    const fn lab(self, category: &'static str, grade_step: f64) -> Self {
        Self { category, grade_step: Some(grade_step), ..self }
    }

    const fn in_women(self, in_women: f64) -> Self {
        Self { in_women, ..self }
    }

    const fn changes(self, placebo: f64, full_dose: f64) -> Self {
        Self { change: (placebo, full_dose), ..self }
    }
}

const CHEMISTRY: &str = "CHEMISTRY";
const HAEMATOLOGY: &str = "HAEMATOLOGY";

#[rustfmt::skip]
pub static LABS: [Parameter; 12] = [
    parameter("ALT", "Alanine Aminotransferase (U/L)", 0, 26.0, (6.5, 3.5)).normal(6.0, 41.0).lab(CHEMISTRY, 95.0).changes(0.0, 4.0),
    parameter("AST", "Aspartate Aminotransferase (U/L)", 0, 24.0, (5.0, 3.0)).normal(8.0, 37.0).lab(CHEMISTRY, 90.0).changes(0.0, 2.0),
    parameter("ALP", "Alkaline Phosphatase (U/L)", 0, 78.0, (17.0, 6.0)).normal(35.0, 120.0).lab(CHEMISTRY, 160.0),
    parameter("BILI", "Total Bilirubin (umol/L)", 0, 11.0, (3.0, 1.8)).normal(3.0, 21.0).lab(CHEMISTRY, 18.0),
    parameter("CREAT", "Creatinine (umol/L)", 0, 86.0, (12.0, 5.0)).normal(60.0, 110.0).lab(CHEMISTRY, 55.0).in_women(0.8),
    parameter("UREA", "Urea (mmol/L)", 1, 5.5, (1.1, 0.6)).normal(2.5, 8.0).lab(CHEMISTRY, 6.0),
    parameter("SODIUM", "Sodium (mmol/L)", 0, 140.0, (1.7, 1.6)).normal(135.0, 145.0).lab(CHEMISTRY, 5.0),
    parameter("K", "Potassium (mmol/L)", 1, 4.3, (0.25, 0.22)).normal(3.5, 5.1).lab(CHEMISTRY, 0.45),
    parameter("CA", "Calcium (mmol/L)", 2, 2.36, (0.08, 0.06)).normal(2.15, 2.6).lab(CHEMISTRY, 0.22),
    parameter("HGB", "Haemoglobin (g/L)", 0, 150.0, (9.0, 4.0)).normal(132.0, 172.0).lab(HAEMATOLOGY, 20.0).in_women(0.89),
    parameter("WBC", "White Blood Cell Count (10^9/L)", 1, 7.0, (1.3, 0.8)).normal(4.0, 11.0).lab(HAEMATOLOGY, 1.2),
    parameter("PLAT", "Platelet Count (10^9/L)", 0, 255.0, (48.0, 18.0)).normal(150.0, 400.0).lab(HAEMATOLOGY, 45.0),
];

/// A subject's usual weight follows from their height and build, so the mean and the spread between subjects are 0.
pub const WEIGHT: &str = "WEIGHT";

pub static VITALS: [Parameter; 5] = [
    parameter("SYSBP", "Systolic Blood Pressure (mmHg)", 0, 129.0, (10.0, 6.5)).normal(90.0, 140.0).changes(0.0, -4.5),
    parameter("DIABP", "Diastolic Blood Pressure (mmHg)", 0, 78.0, (6.5, 4.5)).normal(60.0, 90.0).changes(0.0, -1.5),
    parameter("PULSE", "Pulse Rate (beats/min)", 0, 74.0, (7.5, 5.0)).normal(55.0, 100.0).changes(0.0, 3.0),
    parameter("TEMP", "Temperature (C)", 1, 36.6, (0.2, 0.2)).normal(36.0, 37.5),
    parameter(WEIGHT, "Weight (kg)", 1, 0.0, (0.0, 0.7)).changes(-0.6, -3.6),
];

pub const HBA1C: &str = "HBA1C";
pub const HBA1C_TARGET: f64 = 7.0;

pub static EFFICACY: [Parameter; 2] = [
    parameter(HBA1C, "HbA1c (%)", 1, 8.3, (0.55, 0.25)).changes(-0.15, -1.25),
    parameter("FPG", "Fasting Plasma Glucose (mmol/L)", 1, 9.6, (1.2, 0.7)).changes(-0.2, -2.3),
];
