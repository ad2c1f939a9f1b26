//! The words that a reviewer has taught SAGE for one study.

use std::process::ExitCode;

use clap::Subcommand;
use sage_api::{Meaning, SavedPhrase};
use sage_engine::{Engine, Study};

use crate::Outcome;
use crate::records::say;

#[derive(Subcommand)]
pub enum Action {
    /// List the saved phrases
    List,
    /// Read a phrase as other words
    Synonym {
        phrase: String,
        means: String,
        /// Take over a phrase that already has a meaning
        #[arg(long)]
        force: bool,
    },
    /// Name a group of the study's terms
    Group {
        name: String,
        #[arg(required = true)]
        terms: Vec<String>,
        /// Take over a name that already has a meaning
        #[arg(long)]
        force: bool,
    },
    /// Name the subjects behind an answer. They are worked out afresh on each data cut
    Cohort {
        name: String,
        response_id: String,
        /// Take over a name that already has a meaning
        #[arg(long)]
        force: bool,
    },
    /// Forget a phrase
    Remove { phrase: String },
}

pub fn run(engine: &Engine, study: &Study, action: Action) -> Outcome {
    let line = |SavedPhrase { phrase, meaning }| format!("{phrase}: {}", meaning.text());
    let save = |phrase, meaning, force| engine.save_phrase(study, SavedPhrase { phrase, meaning }, force);
    match action {
        Action::List => return say(engine.phrases(study)?.into_iter().map(line)),
        Action::Synonym { phrase, means, force } => save(phrase, Meaning::Words(means), force)?,
        Action::Group { name, terms, force } => save(name, Meaning::Terms(terms), force)?,
        Action::Cohort { name, response_id, force } => {
            let (saved, subjects) = engine.save_cohort(study, &name, &response_id, force)?;
            return say([format!("{} ({subjects} on this data cut)", line(saved))]);
        }
        Action::Remove { phrase } => {
            let removed =
                engine.remove_phrase(study, &phrase)?.ok_or(format!("\"{phrase}\" is not a saved phrase."))?;
            return say([format!("Forgot {}", line(removed))]);
        }
    }
    Ok(ExitCode::SUCCESS)
}
