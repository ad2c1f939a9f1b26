//! Identifiers that have a shape or a label: numbers, e-mail and postal addresses, dates of birth.

use crate::Identifier::{self, *};
use crate::pattern::Pattern;

/// A date that names its day. A year or a month alone identifies nobody.
macro_rules! full_date {
    () => {
        r"(?: \d{1,2}[-/.~]\d{1,2}[-/.~]\d{2,4} | \d{4}[-/.]\d{1,2}[-/.]\d{1,2} | \d{8}
            | (?:\d{1,2}(?:st|nd|rd|th)? | (?:twenty.|thirty.)?(?:first|second|third|[a-z]+th)~of) [-/.~]*(?:of~)?
              (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* (?:[-/.,'~]*\d{2,4})?
            | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/.~]*(?:the~)?\d{1,2}(?:st|nd|rd|th)?\b
              (?:[-/,'~]+\d{2,4})? )"
    };
}

/// What may stand between a label and its number.
macro_rules! label_end {
    () => {
        r#"(?: [-:\x23=.,'"(~] | numbers?|num|no|nr|id|is|was|of|ending|ends|in|with|code )*"#
    };
}

/// Matches that are an identifier wherever they stand.
static LABELLED: [(Identifier, Pattern); 13] = [
    (Email, Pattern::new(r"[a-z0-9] (?: @ | ~?[\[(]at[\])]~? ) [a-z0-9-]+ (?: \. | ~?[\[(]dot[\])]~? ) [a-z]{2}")),
    (Email, Pattern::new(r"\w (?:~at~|~@~) [a-z][a-z0-9-]+ (?:~dot~|\.) (?:com|org|net|edu|gov|co)\b")),
    (
        SocialSecurityNumber,
        Pattern::new(concat!(
            r"\b(?: ssn | ss~?\x23 | s\.s\.n | social~sec(?:urity)? | (?:his|her|whose)~social )",
            label_end!(),
            r"[x*-]*\d(?:[-.~]?\d){3}"
        )),
    ),
    (
        MedicalRecordNumber,
        Pattern::new(concat!(
            r"\b(?: mrn | m\.r\.n | mr~?\x23 | med(?:ical)?\.?~rec(?:ord)? | health~record | nhs | ehr | emr
                  | (?:hospital|chart|clinic|patient(?:'s)?
                      ~(?:record|file)|admission|encounter|accession)~?(?:number|no\b|id\b|\x23) )",
            label_end!(),
            r"(?: (?<ok>(?:19|20)\d\d\b) | [a-z]{0,4}-?\d(?:[-~]?\d){3} ) | \bchart~\d{6}"
        )),
    ),
    (
        OtherNumber,
        Pattern::new(concat!(
            r"\b(?: passport | driv(?:er'?s?|ing)~licen[cs]e | licen[cs]e~plate | insurance | medicare | medicaid
                  | national~(?:id|identity|identification) | (?:credit|debit|id|identity|health)~card | iban | aadhaar
                  | health~plan | beneficiary | tax~?(?:payer~)?id | (?:bank~)account | ip~address
                  | (?:account|policy|member|licen[cs]e|serial)~?(?:number|no\b|id\b|\x23) )",
            label_end!(),
            r"[a-z]{0,5}[-~]?\d(?:[-.~]?[a-z]{0,2}\d){4}"
        )),
    ),
    (
        Phone,
        Pattern::new(concat!(
            r"\b(?: (?:tele|cell)?phone | tel | fax | mobile | pager | whatsapp | (?:cell|contact|home)~(?:number|no\b)
                  | (?:his|her|my)~(?:cell|number) | reach(?:ed|able)~(?:on|at)
                  | (?:call|ring|text|reach|contact)~(?:me|him|her|them|the~\w+)(?:~back)?~(?:on|at) )",
            label_end!(),
            r"(?: (?<ok>\d{4}-\d\d-\d\d\b) | \+?\d(?:[-.()~]{0,2}\d){6} )"
        )),
    ),
    (Phone, Pattern::new(r"\(\d{3}\)[-~]?\d{3}[-.~]?\d{4}\b | (?:^|[~(:'])\+[1-9]\d{0,2}(?:[-.()~]{0,2}\d){8}")),
    (
        BirthDate,
        Pattern::new(concat!(
            r#"\b(?: dob | d\.o\.b | birth~?(?:date|day) | date~of~birth | born | brthdt[cm]? )
               (?: [-:=.,'"(~] | is|was|on|of|for|the|this|subject|patient|date|equals )*"#,
            full_date!(),
            r"(?<ok>~(?:or|and)~(?:later|earlier|after|before|onwards?)|~(?:to|through|onwards?)\b)?"
        )),
    ),
    (BirthDate, Pattern::new(concat!(full_date!(), r"~\(?(?:as~\w+~)?(?:dob|birth~?(?:date|day)|date~of~birth)\b"))),
    (
        Address,
        Pattern::new(
            r"\b(?: (?:lives?|lived|living|resides?|resided|residing)~(?:at|on) | address(?:~is|~of|:)
                | (?:the|home|with|at|his|her)~address )~\d+[a-z]?,?~
                (?: (?<ok>(?:days?|weeks?|months?|years?|sites?|or|and|of|percent|mg)\b) | [a-z]{2} )
              | \b(?:lives?|lived|living|resides?|residing)~(?:at|on|in)~
                  (?:\w+~){1,3}(?:street|road|avenue|lane|drive)\b
              | \b[a-z]{3,}(?:strasse|straße|straat|gatan)~\d
              | \bp\.?~?o\.?~?box~\d
              | \b(?:zip|zip~?code|post~?code|postal~code)(?:[:=~]|is|of)*(?:\d{4}|[a-z]{1,2}\d)
              | (?-i:[A-Z][a-z]+,~(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ALN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HK]|PA|RI
                  |S[CD]|T[NX]|UT|V[AT]|W[AIVY]))~\d{5}\b",
        ),
    ),
    (
        Address,
        Pattern::new(
            r"\b\d{1,5}[a-z]?,?~
              (?: (?<ok>(?:\w+~)?(?:a|the|of|or|and|in|on|to|with|had|have|used?|took|who|were|was|for|by))~
                | (?:[nsew]~)?(?:[a-z0-9][a-z'.]+~){1,3}? )
              (?:street|avenue|boulevard|blvd|road|lane|terrace|crescent|parkway|highway|ave|rd)\b
              (?<ok_term>~(?:drugs?|traffic|accidents?))?",
        ),
    ),
    // These endings are also clinical words (ST segment, sex drive), so they count only as a name is written.
    (
        Address,
        Pattern::new(
            r"(?<ok>\b(?:week|day|month|visit|cycle|grade|top|phase|stage|site|arm|with|had|least|than)~)?
              \b\d{1,5}[a-z]?,?~(?-i:(?:[A-Z][a-z]*\.?~){1,3}(?:St|Dr|Ln|Ct|Pl|Drive|Court|Place|Way|Close|Square
                  |Circle))\b",
        ),
    ),
    (Name, Pattern::new(r"\binitials(?:[:=~]|are|is)*(?-i:[A-Z]\.?[-~]?[A-Z]\.?[A-Z]?)\b")),
];

/// Shapes that a study's subject ids may share.
static UNLABELLED: [(Identifier, Pattern); 3] = [
    (SocialSecurityNumber, Pattern::new(r"\d{3}-\d\d-\d{4} | \d{3}~\d\d~\d{4} | \d{3}\.\d\d\.\d{4}")),
    (
        Phone,
        Pattern::new(
            r"(?:1-)?[2-9]\d\d-[2-9]\d\d-\d{4} | [2-9]\d\d\.[2-9]\d\d\.\d{4}
                | [2-9]\d\d~[2-9]\d\d[-~]\d\d(?:[1-9]\d|0[1-9])
              | 0[1-9]\d{1,2}~\d{3,4}~\d{4} | 0[1-9]\d{3}~\d{3}~?\d{3} | 0[1-9](?:~\d\d){4}",
        ),
    ),
    (OtherNumber, Pattern::new(r"[3-6]\d{3}(?:[-~]\d{4}){3}")),
];

pub(crate) fn find(text: &str, is_known_word: &dyn Fn(&str) -> bool) -> Option<Identifier> {
    let labelled = LABELLED.iter().find(|(_, pattern)| pattern.is_in(text));
    let unlabelled = || UNLABELLED.iter().find(|(_, shape)| has_stray(shape, text, is_known_word));
    labelled.or_else(unlabelled).map(|(kind, _)| *kind)
}

/// Whether the shape occurs other than as a subject id: part of a longer id, one of the study's, or called one.
fn has_stray(shape: &Pattern, text: &str, is_known_word: &dyn Fn(&str) -> bool) -> bool {
    let mut called_an_id = false;
    let mut previous_end = 0;
    shape.regex().find_iter(text).any(|found| {
        if let Some(word) = last_telling_word(&text[previous_end..found.start()]) {
            called_an_id = is_one_of(word, "subject subjects subj usubjid subjid participant participants");
        }
        previous_end = found.end();
        let is_part = continues(text[..found.start()].chars().rev()) || continues(text[found.end()..].chars());
        !(is_part || called_an_id || is_known_word(found.as_str()))
    })
}

fn last_telling_word(text: &str) -> Option<&str> {
    text.rsplit(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty() && !is_one_of(word, "and or vs in not is id ids no number like"))
}

fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other.eq_ignore_ascii_case(word))
}

fn continues(mut onward: impl Iterator<Item = char>) -> bool {
    match onward.next() {
        Some('-' | '_' | '/') => onward.next().is_some_and(char::is_alphanumeric),
        next => next.is_some_and(char::is_alphanumeric),
    }
}
