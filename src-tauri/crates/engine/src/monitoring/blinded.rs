//! The word "blinded" in a question. Only an import can make it true.

use std::sync::LazyLock;

use regex::Regex;
use sage_api::{ErrorCode, Problem};

use crate::Study;
use crate::pipeline::sanitize;

const ADVICE: &str = "This study holds its arms, so no answer from it is blinded. To stay blinded, import its files under another name \
                      as a blinded study: tick Blinded in the import dialog, or use import --blinded.";

/// The groups before and after the word catch those phrases that describe the trial, and ask for nothing.
static BLINDED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i)(?<design>\b(?:double|single|triple)[ -])?\(?\b(?:(?:and |but )?(?:stay(?:ing)?|remain(?:ing)?|keep(?:ing)? (?:it|me|us)|in an?|an?) )?blinded\b",
        r"(?: (?:manner|fashion|way|view|to (?:treatment|arm)s?)\b|(?<part> (?:independent|central|assessor|reader|period|phase|treatment|extension))?)\)?"
    ))
    .expect("the pattern is valid")
});

/// The screened question, with spaces where it asks to be blinded, so that its other words keep their places.
pub fn question(study: &Study, typed: &str) -> Result<String, Problem> {
    let screened = sanitize::question(study, typed)?;
    let mut question = screened.clone();
    for found in BLINDED.captures_iter(&screened).filter(|own| own.name("design").or(own.name("part")).is_none()) {
        if study.info().withheld.is_none() && sage_plan::arms(study.catalog()).len() > 1 {
            return Err(Problem::new(ErrorCode::Unsupported, ADVICE));
        }
        question.replace_range(found.get_match().range(), &" ".repeat(found[0].len()));
    }
    Ok(question)
}
