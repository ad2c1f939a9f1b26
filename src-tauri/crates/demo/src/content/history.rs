//! Medicines, and the conditions that subjects bring to the study.

use super::events::{EYES, GUT, HEART, KIDNEYS, LIVER, LUNGS, METABOLISM, MIND, MUSCLES, NERVES, VESSELS};

pub struct Drug {
    pub name: &'static str,
    pub class: &'static str,
    pub route: &'static str,
}

const fn oral(name: &'static str, class: &'static str) -> Drug {
    Drug { name, class, route: "ORAL" }
}

pub const AMLODIPINE: Drug = oral("AMLODIPINE", "BLOOD PRESSURE MEDICINES");
pub const AMOXICILLIN: Drug = oral("AMOXICILLIN", "ANTIBIOTICS");
pub const ASPIRIN: Drug = oral("ASPIRIN", "BLOOD THINNERS");
pub const ATORVASTATIN: Drug = oral("ATORVASTATIN", "STATINS");
pub const CETIRIZINE: Drug = oral("CETIRIZINE", "ANTIHISTAMINES");
pub const GABAPENTIN: Drug = oral("GABAPENTIN", "PAINKILLERS");
pub const HYDROCORTISONE: Drug = Drug { name: "HYDROCORTISONE", class: "STEROIDS", route: "TOPICAL" };
pub const IBUPROFEN: Drug = oral("IBUPROFEN", "PAINKILLERS");
pub const INSULIN: Drug = Drug { name: "INSULIN", class: "DIABETES MEDICINES", route: "SUBCUTANEOUS" };
pub const LACTULOSE: Drug = oral("LACTULOSE", "LAXATIVES");
pub const LEVOTHYROXINE: Drug = oral("LEVOTHYROXINE", "THYROID MEDICINES");
pub const LISINOPRIL: Drug = oral("LISINOPRIL", "BLOOD PRESSURE MEDICINES");
pub const LOPERAMIDE: Drug = oral("LOPERAMIDE", "BOWEL MEDICINES");
pub const METFORMIN: Drug = oral("METFORMIN", "DIABETES MEDICINES");
pub const NITROFURANTOIN: Drug = oral("NITROFURANTOIN", "ANTIBIOTICS");
pub const OMEPRAZOLE: Drug = oral("OMEPRAZOLE", "STOMACH ACID MEDICINES");
pub const ONDANSETRON: Drug = oral("ONDANSETRON", "ANTI-SICKNESS MEDICINES");
pub const PARACETAMOL: Drug = oral("PARACETAMOL", "PAINKILLERS");
pub const SALBUTAMOL: Drug = Drug { name: "SALBUTAMOL", class: "INHALERS", route: "RESPIRATORY (INHALATION)" };
pub const SERTRALINE: Drug = oral("SERTRALINE", "ANTIDEPRESSANTS");
pub const SIMVASTATIN: Drug = oral("SIMVASTATIN", "STATINS");

pub struct Condition {
    pub name: &'static str,
    pub system: &'static str,
    pub percent: f64,
    pub ongoing: bool,
    /// Most subjects with the condition take one of these.
    pub remedies: &'static [Drug],
}

const fn ongoing(name: &'static str, system: &'static str, percent: f64, remedies: &'static [Drug]) -> Condition {
    Condition { name, system, percent, ongoing: true, remedies }
}

const fn past(name: &'static str, system: &'static str, percent: f64) -> Condition {
    Condition { name, system, percent, ongoing: false, remedies: &[] }
}

pub static CONDITIONS: [Condition; 17] = [
    ongoing("TYPE 2 DIABETES", METABOLISM, 100.0, &[METFORMIN]),
    ongoing("HYPERTENSION", VESSELS, 58.0, &[LISINOPRIL, AMLODIPINE]),
    ongoing("HIGH CHOLESTEROL", METABOLISM, 49.0, &[ATORVASTATIN, SIMVASTATIN]),
    ongoing("OSTEOARTHRITIS", MUSCLES, 19.0, &[PARACETAMOL, IBUPROFEN]),
    ongoing("ACID REFLUX", GUT, 16.0, &[OMEPRAZOLE]),
    ongoing("DIABETIC NEUROPATHY", NERVES, 13.0, &[GABAPENTIN]),
    ongoing("DEPRESSION", MIND, 11.0, &[SERTRALINE]),
    ongoing("CORONARY ARTERY DISEASE", HEART, 10.0, &[ASPIRIN]),
    ongoing("HYPOTHYROIDISM", METABOLISM, 9.0, &[LEVOTHYROXINE]),
    ongoing("FATTY LIVER", LIVER, 9.0, &[]),
    ongoing("ASTHMA", LUNGS, 8.0, &[SALBUTAMOL]),
    ongoing("SLEEP APNOEA", LUNGS, 7.0, &[]),
    ongoing("DIABETIC EYE DISEASE", EYES, 6.0, &[]),
    past("APPENDICITIS", GUT, 8.0),
    past("CATARACT", EYES, 7.0),
    past("KIDNEY STONES", KIDNEYS, 5.0),
    past("HEART ATTACK", HEART, 4.0),
];
