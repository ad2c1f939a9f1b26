use serde::{Deserialize, Serialize};

macro_rules! roles {
    ($($role:ident, $title:literal: $($name:literal)*;)*) => {
        /// What a column is for, whatever the study calls it.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Role { $($role),* }

        impl Role {
            pub const ALL: &[Role] = &[$(Role::$role),*];

            /// The CDISC variables that play this role, best first. `--` stands for the dataset's domain code.
            pub fn standard_names(self) -> &'static [&'static str] {
                match self { $(Role::$role => &[$($name),*]),* }
            }

            /// The role in a reviewer's words.
            pub fn title(self) -> &'static str {
                match self { $(Role::$role => $title),* }
            }
        }
    };
}

roles! {
    SubjectId, "subject identifier": "USUBJID";
    ShortSubjectId, "subject number": "SUBJID";
    Site, "site": "SITEID";
    Country, "country": "COUNTRY";
    Region, "region": "REGION1" "REGION";
    Age, "age": "AGE" "AAGE";
    AgeGroup, "age group": "AGEGR1" "AGEGRP" "AGEGR2";
    Sex, "sex": "SEX";
    Race, "race": "RACE";
    Ethnicity, "ethnicity": "ETHNIC";
    Weight, "baseline weight": "WEIGHTBL" "BLWEIGHT" "WGTBL" "BWEIGHT" "WEIGHT";
    Height, "baseline height": "HEIGHTBL" "BLHEIGHT" "HGTBL" "BHEIGHT" "HEIGHT";
    Bmi, "baseline body mass index": "BMIBL" "BLBMI" "BBMI" "BMI";
    ActualArm, "actual treatment": "TRT01A" "ACTARM" "TRTA";
    PlannedArm, "planned treatment": "TRT01P" "ARM" "TRTP";
    SafetyFlag, "safety population flag": "SAFFL" "SAFETY";
    IntentToTreatFlag, "intent-to-treat population flag": "ITTFL" "ITT";
    FullAnalysisFlag, "full analysis set flag": "FASFL" "FULLSET";
    RandomizedFlag, "randomized population flag": "RANDFL";
    EfficacyFlag, "efficacy population flag": "EFFFL" "EFFICACY";
    PerProtocolFlag, "per-protocol population flag": "PPROTFL" "PPSFL" "PPFL" "PPROT";
    EnrolledFlag, "enrolled population flag": "ENRLFL";
    FirstDose, "first-dose date": "TRTSDT" "TR01SDT" "TRTSDTM" "RFXSTDTC" "RFSTDTC";
    LastDose, "last-dose date": "TRTEDT" "TR01EDT" "TRTEDTM" "RFXENDTC";
    RandomizationDate, "randomization date": "RANDDT";
    TreatmentDays, "treatment duration": "TRTDURD" "TRTDUR" "TR01DURD";
    CumulativeDose, "cumulative dose": "CUMDOSE" "TOTDOSE";
    StudyStatus, "end-of-study status": "EOSSTT";
    TreatmentStatus, "end-of-treatment status": "EOTSTT" "EOT01STT";
    DiscontinuedFlag, "discontinuation flag": "DISCONFL";
    CompletedFlag, "completion flag": "COMPLFL" "COMPFL";
    StudyExitReason, "reason for leaving the study": "DCSREAS" "DCREASCD" "DCDECOD";
    TreatmentExitReason, "reason for stopping treatment": "DCTREAS" "DCT01RS";
    StudyExitDate, "end-of-study date": "EOSDT" "RFENDT" "RFPENDTC" "RFENDTC";
    DeathFlag, "death flag": "DTHFL";
    DeathDate, "date of death": "DTHDT" "DTHDTC";
    DeathCause, "cause of death": "DTHCAUS";

    Sequence, "sequence number": "--SEQ" "ASEQ";
    Term, "term": "--DECOD" "ADECOD" "PREFTERM" "--TERM" "--TRT" "ATERM";
    ReportedTerm, "reported term": "--TERM" "--TRT" "ATERM";
    LowerLevelTerm, "lowest-level term": "--LLT";
    HighLevelTerm, "high-level term": "--HLT";
    HighLevelGroup, "high-level group term": "--HLGT";
    Class, "class": "--BODSYS" "--SOC" "--CLAS" "ATC2" "ATC1" "ATCTEXT2";
    Category, "category": "PARCAT1" "--CAT" "ACAT1";
    Subcategory, "subcategory": "PARCAT2" "--SCAT";
    Occurred, "occurrence flag": "--OCCUR";
    Severity, "severity": "--SEV" "ASEV";
    Grade, "toxicity grade": "ATOXGR" "--TOXGR" "ATOXGRN" "--TOXGRN";
    Serious, "seriousness flag": "--SER" "ASER";
    Causality, "causality": "--REL" "AREL" "--REL1" "AREL1";
    Outcome, "outcome": "--OUT";
    Action, "action taken with study treatment": "--ACN" "--ACN1";
    Emergent, "treatment-emergent flag": "TRTEMFL" "--TRTEM";
    ResultsInDeath, "results-in-death flag": "--SDTH";
    Hospitalisation, "hospitalisation flag": "--SHOSP" "--HOSP";
    LifeThreatening, "life-threatening flag": "--SLIFE";
    Disability, "disability flag": "--SDISAB";
    CongenitalAnomaly, "congenital anomaly flag": "--SCONG";
    MedicallyImportant, "medically important flag": "--SMIE";
    StartDate, "date": "ASTDT" "ADT" "ASTDTM" "ADTM" "--STDTC" "--DTC";
    EndDate, "end date": "AENDT" "AENDTM" "--ENDTC";
    StartDay, "study day": "ASTDY" "ADY" "--STDY" "--DY";
    EndDay, "end day": "AENDY" "--ENDY";
    Duration, "duration": "ADURN" "ADUR";
    Dose, "dose": "--DOSE";
    DoseUnit, "dose unit": "--DOSU";
    Route, "route": "--ROUTE";
    Indication, "indication": "--INDC";
    Period, "period": "APERIOD";
    OnTreatmentFlag, "on-treatment flag": "ONTRTFL";
    PriorFlag, "pre-treatment flag": "PREFL";

    ParameterCode, "parameter code": "PARAMCD" "--TESTCD" "PARAM" "--TEST";
    ParameterName, "parameter": "PARAM" "--TEST";
    Value, "value": "AVAL" "--STRESN";
    TextValue, "result": "AVALC" "--STRESC" "--ORRES";
    Unit, "unit": "AVALU" "--STRESU";
    OriginalValue, "result in original units": "--ORRES";
    OriginalUnit, "original unit": "--ORRESU";
    Baseline, "baseline value": "BASE";
    Change, "change from baseline": "CHG";
    PercentChange, "percent change from baseline": "PCHG";
    BaselineFlag, "baseline flag": "ABLFL" "--BLFL" "--LOBXFL";
    AnalysisFlag, "analysis record flag": "ANL01FL";
    Derivation, "derivation type": "DTYPE";
    Visit, "visit": "AVISIT" "VISIT";
    VisitOrder, "visit number": "AVISITN" "VISITNUM";
    TimePoint, "time point": "ATPT" "--TPT";
    Position, "position": "--POS";
    Specimen, "specimen": "--SPEC" "PARSPEC" "ASPEC";
    Evaluator, "evaluator": "--EVAL" "PARQUAL" "AEVAL";
    UpperLimit, "upper limit of normal": "ANRHI" "A1HI" "--STNRHI";
    LowerLimit, "lower limit of normal": "ANRLO" "A1LO" "--STNRLO";
    RangeFlag, "reference range flag": "ANRIND" "--NRIND";
    BaselineRangeFlag, "baseline range flag": "BNRIND";
    BaselineGrade, "baseline toxicity grade": "BTOXGR";
    HighGrade, "toxicity grade for high values": "ATOXGRH";
    LowGrade, "toxicity grade for low values": "ATOXGRL";
    Censored, "censoring flag": "CNSR";
}

impl Role {
    pub const SERIOUSNESS_CRITERIA: [Role; 6] = [
        Role::ResultsInDeath,
        Role::LifeThreatening,
        Role::Hospitalisation,
        Role::Disability,
        Role::CongenitalAnomaly,
        Role::MedicallyImportant,
    ];
}
