//! The words that a reviewer has taught SAGE for one study.

use std::io::Write;
use std::process::ExitCode;

use clap::Subcommand;
use sage_api::{Meaning, SavedPhrase};
use sage_engine::{Engine, Study};

use crate::Outcome;
use crate::print::printable;

#[derive(Subcommand)]
pub enum Action {
    /// List the saved phrases
    List,
    /// Read a phrase as other words
    Synonym { phrase: String, means: String },
    /// Name a group of the study's terms
    Group {
        name: String,
        #[arg(required = true)]
        terms: Vec<String>,
    },
    /// Forget a phrase
    Remove { phrase: String },
}

pub fn run(engine: &Engine, study: &Study, action: Action) -> Outcome {
    match action {
        Action::List => {
            for SavedPhrase { phrase, meaning } in engine.phrases(study)? {
                let meaning = match meaning {
                    Meaning::Words(text) | Meaning::Choice { text, .. } => text,
                    Meaning::Terms(terms) => terms.join(", "),
                };
                writeln!(std::io::stdout(), "{}", printable(&format!("{phrase}: {meaning}")))?;
            }
        }
        Action::Synonym { phrase, means } => {
            engine.save_phrase(study, SavedPhrase { phrase, meaning: Meaning::Words(means) })?
        }
        Action::Group { name, terms } => {
            engine.save_phrase(study, SavedPhrase { phrase: name, meaning: Meaning::Terms(terms) })?
        }
        Action::Remove { phrase } if engine.remove_phrase(study, &phrase)? => {}
        Action::Remove { phrase } => return Err(format!("\"{phrase}\" is not a saved phrase.").into()),
    }
    Ok(ExitCode::SUCCESS)
}
