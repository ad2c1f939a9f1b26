//! What a reviewer teaches SAGE: choices and corrections for a conversation, and phrases saved for a study.

use sage_api::{ErrorCode, Meaning, Problem, Response, ResponseType, SavedPhrase};
use sage_plan::Reading;
use sage_reader::{Choice, Doubt, Memory, Mode, Outcome, Taught, Understood};
use serde::Deserialize;

use crate::conversation::{Answered, Conversation};
use crate::{Engine, Study};

pub(crate) fn memory<'a>(phrases: impl IntoIterator<Item = &'a SavedPhrase>) -> Memory {
    let taught = phrases.into_iter().filter_map(|saved| {
        let meaning = match &saved.meaning {
            Meaning::Words(words) => Taught::Words(words.clone()),
            Meaning::Terms(terms) => Taught::Terms(terms.clone()),
            Meaning::Choice { key, .. } => Taught::Choice(key.clone()),
            Meaning::Cohort { reading, .. } => Taught::Cohort(Reading::deserialize(reading).ok()?.membership()),
        };
        Some((saved.phrase.clone(), meaning))
    });
    Memory { taught: taught.collect() }
}

pub(crate) fn of_choice(doubt: &Doubt, choice: &Choice) -> SavedPhrase {
    SavedPhrase {
        phrase: doubt.words.clone(),
        meaning: Meaning::Choice { key: choice.key.clone(), text: choice.text.clone() },
    }
}

/// What "no, I meant ..." says about the words of the question that it corrects.
///
/// Words that named a term exactly are left alone: that correction is a change of mind, not of meaning.
pub(crate) fn of_correction(
    study: &Study,
    corrected: &Answered,
    typed: &str,
    correction: &Understood,
) -> Option<SavedPhrase> {
    (correction.mode == Mode::Correct).then_some(())?;
    let read = |memory: &Memory| match study.reader().read(
        &corrected.asked.question,
        corrected.asked.previous.as_ref(),
        memory,
    ) {
        Outcome::Read(understood) => Some(understood),
        _ => None,
    };
    let doubts = read(&Memory::default())?.doubts;
    let choices = doubts.iter().flat_map(|doubt| doubt.choices.iter().map(move |choice| of_choice(doubt, choice)));
    let mut names = correction.spans.iter().filter(|span| span.is_name).map(|span| &span.bytes);
    let meant = names.next().map(|first| &typed[first.start..names.next_back().unwrap_or(first).end.max(first.end)]);
    let reworded =
        |phrase: &String| Some(SavedPhrase { phrase: phrase.clone(), meaning: Meaning::Words(meant?.to_owned()) });
    // A lesson is kept only if the first question, read with it, is the corrected one.
    corrected
        .loose_terms
        .iter()
        .filter_map(reworded)
        .chain(choices)
        .find(|lesson| read(&memory([lesson])).is_some_and(|other| other.reading == correction.reading))
}

/// The lesson of a turn that is worth saving. A choice between readings of one whole question is not.
pub(crate) fn to_offer(taught: &[SavedPhrase], response: &Response) -> Option<SavedPhrase> {
    taught.last().filter(|lesson| response.kind == ResponseType::Answer && lesson.phrase != response.query).cloned()
}

/// How the methodology names a phrase that was taken as the reviewer taught.
pub(crate) fn credit(phrase: &str, meaning: &str, saved: &[SavedPhrase], lessons: &[SavedPhrase]) -> String {
    let is_it = |other: &SavedPhrase| other.phrase.eq_ignore_ascii_case(phrase);
    let source = if saved.iter().any(is_it) && !lessons.iter().any(is_it) {
        "as saved for this study"
    } else {
        "as you said in this conversation"
    };
    format!("\"{phrase}\" means: {meaning}, {source}.")
}

impl Engine {
    /// The synonyms, term groups and choices saved for a study.
    pub fn phrases(&self, study: &Study) -> Result<Vec<SavedPhrase>, Problem> {
        Ok(self.store.phrases(&study.info().study)?)
    }

    /// Refuses a meaning that the study cannot give, because it would turn into a confident zero.
    /// Unless `is_confirmed`, it also refuses to take over a phrase that has a meaning.
    pub fn save_phrase(&self, study: &Study, saved: SavedPhrase, is_confirmed: bool) -> Result<(), Problem> {
        crate::pipeline::sanitize::question(study, &saved.phrase)?;
        let unknown = match &saved.meaning {
            Meaning::Words(words) => crate::pipeline::sanitize::question(study, words)?
                .split(' ')
                .find(|word| word.contains(char::is_alphabetic) && !study.reader().knows(word))
                .map(str::to_owned),
            Meaning::Terms(terms) => {
                terms.iter().try_for_each(|term| crate::pipeline::sanitize::question(study, term).map(drop))?;
                terms.iter().find(|term| !study.reader().has_term(term)).cloned()
            }
            Meaning::Choice { .. } => None,
            Meaning::Cohort { reading, .. } => {
                let reading =
                    Reading::deserialize(reading).map_err(|cause| Problem::new(ErrorCode::BadRequest, cause))?;
                crate::pipeline::resolve::bound(study, &reading).map(|_| None)?
            }
        };
        if let Some(unknown) = unknown {
            return Err(Problem::new(
                ErrorCode::NotInStudy,
                format!("\"{unknown}\" is not in this study or in SAGE's vocabulary."),
            ));
        }
        let taken = match self.store.phrase(&study.info().study, &saved.phrase)? {
            _ if is_confirmed => None,
            Some(earlier) => (earlier.meaning != saved.meaning).then(|| earlier.meaning.text()),
            None => study.reader().meaning_of(&saved.phrase),
        };
        if let Some(meaning) = taken {
            let message = format!("\"{}\" already means: {meaning}. This would take its place.", saved.phrase);
            return Err(Problem::new(ErrorCode::NeedsConfirmation, message));
        }
        Ok(self.store.save_phrase(&study.info().study, &saved)?)
    }

    /// Gives what was removed.
    pub fn remove_phrase(&self, study: &Study, phrase: &str) -> Result<Option<SavedPhrase>, Problem> {
        let saved = self.store.phrase(&study.info().study, phrase)?;
        self.store.remove_phrase(&study.info().study, phrase)?;
        Ok(saved)
    }

    /// Saves the last turn's choice or correction for the study, and says what it was.
    pub(crate) fn remember(&self, conversation: &mut Conversation) -> Result<String, Problem> {
        let Some(lesson) = conversation.state.offered.clone() else {
            return Ok("The last answer came of no choice or corrected word, so there is nothing to save.".to_owned());
        };
        let said = format!("Saved for this study. \"{}\" means: {}.", lesson.phrase, lesson.meaning.text());
        let earlier = self.store.phrase(&conversation.study.info().study, &lesson.phrase)?;
        if let Some(SavedPhrase { phrase, meaning: Meaning::Terms(_) | Meaning::Cohort { .. } }) = earlier {
            return Ok(format!(
                "Nothing was saved, because \"{phrase}\" is the name of a term group or a cohort. Change that in Settings."
            ));
        }
        self.save_phrase(&conversation.study, lesson.clone(), true)?;
        conversation.state.lessons.retain(|other| *other != lesson);
        Ok(said)
    }
}
