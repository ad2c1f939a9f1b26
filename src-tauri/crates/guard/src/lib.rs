//! Screening a question for personal identifiers and injection, before it is stored, logged or sent anywhere.
//!
//! This is a first line of defence. What keeps the data safe is that a question never becomes SQL as text, and that
//! all SQL is validated.

mod identifiers;
mod injection;
mod names;
mod pattern;
mod text;
mod words;

const MAX_QUESTION_CHARS: usize = 2000;
const MAX_SQL_BYTES: usize = 500_000;

/// Why text was refused. No variant holds any of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Blocked {
    #[error("That is too long. Keep a question within 2,000 characters, and SQL within 500 KB.")]
    TooLong,
    #[error("That seems to include {0}. Remove it and ask again, using the study's subject ID to refer to a person.")]
    Identifier(Identifier),
    #[error("That looks like a database command. Study data cannot be changed. Ask your question in plain English.")]
    SqlInjection,
    #[error("That looks like an attempt to change how SAGE works. Ask a question about the study's data instead.")]
    PromptInjection,
}

/// A kind of personal identifier.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Identifier {
    Name,
    SocialSecurityNumber,
    MedicalRecordNumber,
    Phone,
    Email,
    BirthDate,
    Address,
    /// A passport, licence, insurance, account, card or device number.
    OtherNumber,
}

impl std::fmt::Display for Identifier {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Identifier::Name => "a person's name",
            Identifier::SocialSecurityNumber => "a social security number",
            Identifier::MedicalRecordNumber => "a medical record number",
            Identifier::Phone => "a phone number",
            Identifier::Email => "an e-mail address",
            Identifier::BirthDate => "a date of birth",
            Identifier::Address => "a postal address",
            Identifier::OtherNumber => "a number that identifies a person",
        })
    }
}

/// Gives the question normalised, without invisible characters and with single spaces. It may be empty.
///
/// `is_known_word` says whether a lower-case word is ordinary English, clinical vocabulary, or in the study's values or
/// labels. It is also asked about whole ids such as `101-01-0001`, which pass if they are the study's.
pub fn screen(question: &str, is_known_word: &dyn Fn(&str) -> bool) -> Result<String, Blocked> {
    if question.chars().nth(MAX_QUESTION_CHARS).is_some() {
        return Err(Blocked::TooLong);
    }
    let question = text::clean(question);
    let plain = text::plain(&question);
    // Identifiers come first, because text that is blocked for another reason may be kept in the audit trail.
    refuse_identifiers(&plain, is_known_word)?;
    injection::find(&plain).map_or(Ok(question), Err)
}

/// Refuses personal identifiers in a reviewer's own SQL. With no vocabulary, only common or titled names are noticed.
pub fn screen_sql_text(sql: &str) -> Result<(), Blocked> {
    if sql.len() > MAX_SQL_BYTES {
        return Err(Blocked::TooLong);
    }
    refuse_identifiers(&text::plain(&text::clean(sql)), &|word| word.contains(char::is_alphabetic))
}

fn refuse_identifiers(plain: &str, is_known_word: &dyn Fn(&str) -> bool) -> Result<(), Blocked> {
    let name = || names::has_name(plain, is_known_word).then_some(Identifier::Name);
    identifiers::find(plain, is_known_word).or_else(name).map_or(Ok(()), |kind| Err(Blocked::Identifier(kind)))
}
