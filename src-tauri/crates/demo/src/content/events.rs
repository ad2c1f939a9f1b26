//! The adverse events that can happen.

use super::history::{self as drugs, Drug};

pub struct Term {
    pub name: &'static str,
    pub system: &'static str,
    /// The percent of subjects who have it over the whole study, on placebo and on the full dose.
    pub percent: (f64, f64),
    /// How else an investigator might write it.
    pub also_reported_as: Option<&'static str>,
    /// Whether it always needs a stay in hospital.
    pub serious: bool,
    /// Whether it can kill.
    pub dangerous: bool,
    pub remedy: Option<&'static Drug>,
    /// For an event that is found by a test: the parameters and their typical results at that visit.
    pub findings: &'static [(&'static str, f64)],
}

const fn term(name: &'static str, system: &'static str, placebo: f64, full_dose: f64) -> Term {
    Term {
        name,
        system,
        percent: (placebo, full_dose),
        also_reported_as: None,
        serious: false,
        dangerous: false,
        remedy: None,
        findings: &[],
    }
}

impl Term {
    pub fn is_dose_related(&self) -> bool {
        self.percent.1 > 1.5 * self.percent.0
    }

    const fn or(self, words: &'static str) -> Self {
        Self { also_reported_as: Some(words), ..self }
    }

    const fn serious(self) -> Self {
        Self { serious: true, ..self }
    }

    const fn dangerous(self) -> Self {
        Self { serious: true, dangerous: true, ..self }
    }

    const fn treated(self, remedy: &'static Drug) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    const fn found(self, findings: &'static [(&'static str, f64)]) -> Self {
        Self { findings, ..self }
    }
}

pub const BLOOD: &str = "BLOOD";
pub const EYES: &str = "EYES AND EARS";
pub const GENERAL: &str = "GENERAL SYMPTOMS";
pub const GUT: &str = "GASTROINTESTINAL SYSTEM";
pub const HEART: &str = "CARDIAC SYSTEM";
pub const INFECTIONS: &str = "INFECTIONS";
pub const INJURIES: &str = "INJURIES";
pub const KIDNEYS: &str = "KIDNEYS AND BLADDER";
pub const LIVER: &str = "LIVER AND GALLBLADDER";
pub const LUNGS: &str = "RESPIRATORY SYSTEM";
pub const METABOLISM: &str = "METABOLISM AND HORMONES";
pub const MIND: &str = "MOOD AND SLEEP";
pub const MUSCLES: &str = "MUSCULOSKELETAL SYSTEM";
pub const NERVES: &str = "NERVOUS SYSTEM";
pub const SKIN: &str = "SKIN AND HAIR";
pub const TESTS: &str = "TEST RESULTS";
pub const VESSELS: &str = "VASCULAR SYSTEM";

pub const LOW_BLOOD_SUGAR: &str = "HYPOGLYCAEMIA";

pub static LIVER_INJURY: Term =
    term("LIVER INJURY", LIVER, 0.0, 2.0).serious().found(&[("ALT", 340.0), ("AST", 255.0), ("BILI", 58.0)]);

pub static TERMS: [Term; 62] = [
    term("NAUSEA", GUT, 7.0, 30.0).or("FEELING SICK").treated(&drugs::ONDANSETRON),
    term("DIARRHOEA", GUT, 7.0, 20.0).or("LOOSE STOOLS").treated(&drugs::LOPERAMIDE),
    term("VOMITING", GUT, 3.0, 13.0).or("THROWING UP").treated(&drugs::ONDANSETRON),
    term("CONSTIPATION", GUT, 4.0, 9.0).treated(&drugs::LACTULOSE),
    term("ABDOMINAL PAIN", GUT, 4.0, 8.0).or("STOMACH ACHE").treated(&drugs::PARACETAMOL),
    term("INDIGESTION", GUT, 3.0, 7.0).or("HEARTBURN").treated(&drugs::OMEPRAZOLE),
    term("BLOATING", GUT, 2.0, 5.0),
    term("DRY MOUTH", GUT, 2.0, 2.5),
    term("TOOTHACHE", GUT, 2.0, 2.0).treated(&drugs::IBUPROFEN),
    term("PANCREATITIS", GUT, 0.2, 1.5).serious(),
    term("HEADACHE", NERVES, 13.0, 18.0).or("HEAD PAIN").treated(&drugs::PARACETAMOL),
    term("DIZZINESS", NERVES, 5.0, 13.0).or("LIGHT-HEADED"),
    term("DROWSINESS", NERVES, 2.0, 3.0).or("SLEEPY IN THE DAYTIME"),
    term("MIGRAINE", NERVES, 2.0, 2.0).treated(&drugs::IBUPROFEN),
    term("TREMOR", NERVES, 1.5, 2.0).or("SHAKY HANDS"),
    term("TINGLING", NERVES, 2.0, 2.0).or("PINS AND NEEDLES"),
    term("FAINTING", NERVES, 1.0, 1.5),
    term("STROKE", NERVES, 0.6, 0.6).dangerous(),
    term("RASH", SKIN, 3.0, 11.0).or("RASH ON ARMS").treated(&drugs::HYDROCORTISONE),
    term("ITCHING", SKIN, 3.0, 7.0).or("ITCHY SKIN").treated(&drugs::CETIRIZINE),
    term("ITCHY RASH", SKIN, 1.0, 3.0).treated(&drugs::CETIRIZINE),
    term("DRY SKIN", SKIN, 2.0, 2.0),
    term("SWEATING", SKIN, 2.0, 3.0),
    term("HAIR LOSS", SKIN, 1.0, 1.5),
    term("COMMON COLD", INFECTIONS, 12.0, 12.0).or("HEAD COLD").treated(&drugs::PARACETAMOL),
    term("URINARY TRACT INFECTION", INFECTIONS, 5.0, 6.0).or("BLADDER INFECTION").treated(&drugs::NITROFURANTOIN),
    term("INFLUENZA", INFECTIONS, 4.0, 4.0).or("FLU").treated(&drugs::PARACETAMOL),
    term("BRONCHITIS", INFECTIONS, 3.0, 3.0).treated(&drugs::AMOXICILLIN),
    term("SINUS INFECTION", INFECTIONS, 3.0, 3.0).treated(&drugs::AMOXICILLIN),
    term("PNEUMONIA", INFECTIONS, 1.5, 1.5).dangerous().treated(&drugs::AMOXICILLIN),
    term("SEPSIS", INFECTIONS, 0.4, 0.4).dangerous(),
    term("FATIGUE", GENERAL, 7.0, 12.0).or("TIREDNESS"),
    term("FEVER", GENERAL, 3.0, 3.0).or("HIGH TEMPERATURE").treated(&drugs::PARACETAMOL),
    term("ANKLE SWELLING", GENERAL, 3.0, 3.0),
    term("CHEST PAIN", GENERAL, 2.0, 2.0),
    term("BACK PAIN", MUSCLES, 7.0, 7.0).or("BACKACHE").treated(&drugs::IBUPROFEN),
    term("JOINT PAIN", MUSCLES, 5.0, 5.0).or("SORE KNEE").treated(&drugs::IBUPROFEN),
    term("MUSCLE PAIN", MUSCLES, 3.0, 4.0).or("ACHING MUSCLES").treated(&drugs::PARACETAMOL),
    term("MUSCLE CRAMPS", MUSCLES, 2.0, 3.0),
    term("COUGH", LUNGS, 5.0, 5.0).or("DRY COUGH"),
    term("SORE THROAT", LUNGS, 3.0, 3.0),
    term("SHORTNESS OF BREATH", LUNGS, 2.0, 2.0).or("BREATHLESS"),
    term(LOW_BLOOD_SUGAR, METABOLISM, 3.0, 14.0).or("LOW BLOOD SUGAR"),
    term("HYPERGLYCAEMIA", METABOLISM, 9.0, 2.0).or("HIGH BLOOD SUGAR").treated(&drugs::INSULIN),
    term("LOSS OF APPETITE", METABOLISM, 2.0, 11.0).or("NOT HUNGRY"),
    term("HYPERKALAEMIA", METABOLISM, 1.5, 2.0).or("HIGH POTASSIUM").found(&[("K", 5.9)]),
    term("INSOMNIA", MIND, 4.0, 4.0).or("TROUBLE SLEEPING"),
    term("ANXIETY", MIND, 2.0, 2.0),
    term("DEPRESSION", MIND, 1.5, 1.5).or("LOW MOOD").treated(&drugs::SERTRALINE),
    term("PALPITATIONS", HEART, 2.0, 3.0),
    term("ATRIAL FIBRILLATION", HEART, 1.0, 1.0).serious(),
    term("HEART ATTACK", HEART, 0.8, 0.8).dangerous().treated(&drugs::ASPIRIN),
    term("HEART FAILURE", HEART, 0.6, 0.6).dangerous(),
    term("HYPERTENSION", VESSELS, 4.0, 3.0).treated(&drugs::AMLODIPINE).found(&[("SYSBP", 172.0), ("DIABP", 101.0)]),
    term("HYPOTENSION", VESSELS, 1.0, 3.0).or("LOW BLOOD PRESSURE").found(&[("SYSBP", 88.0), ("DIABP", 54.0)]),
    term("ALT RAISED", TESTS, 1.5, 7.0).found(&[("ALT", 150.0), ("AST", 96.0)]),
    term("CREATININE RAISED", TESTS, 1.5, 2.0).found(&[("CREAT", 155.0), ("UREA", 11.5)]),
    term("ANAEMIA", BLOOD, 2.0, 2.0).or("LOW HAEMOGLOBIN").found(&[("HGB", 101.0)]),
    term("KIDNEY STONES", KIDNEYS, 1.0, 1.0).treated(&drugs::IBUPROFEN),
    term("GALLSTONES", LIVER, 0.7, 1.0).serious(),
    term("BLURRED VISION", EYES, 2.0, 2.0),
    term("FALL", INJURIES, 3.0, 3.0),
];

/// Causality and its odds for an event that the drug can cause. A few are left blank, as in any real study.
pub const SUSPECTED: [(&str, u32); 6] = [
    ("NOT RELATED", 10),
    ("UNLIKELY RELATED", 14),
    ("POSSIBLY RELATED", 40),
    ("PROBABLY RELATED", 26),
    ("RELATED", 8),
    ("", 2),
];
pub const UNSUSPECTED: [(&str, u32); 5] =
    [("NOT RELATED", 58), ("UNLIKELY RELATED", 27), ("POSSIBLY RELATED", 11), ("PROBABLY RELATED", 2), ("", 2)];
pub const BLAMED: [(&str, u32); 3] = [("POSSIBLY RELATED", 3), ("PROBABLY RELATED", 5), ("RELATED", 2)];
pub const UNRELATED: &str = "NOT RELATED";
