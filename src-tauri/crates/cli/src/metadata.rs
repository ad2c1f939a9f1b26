//! The user's MedDRA release, and a reviewer's notes on a study's columns.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use sage_api::{ColumnNote, MeddraRelease, QueryList};
use sage_engine::Engine;

use crate::print::printable;
use crate::{Outcome, StudyName};

const NO_RELEASE: &str = "No MedDRA release is loaded.";

#[derive(Subcommand)]
pub enum Action {
    /// Load, show or remove your licensed MedDRA release, which every study shares
    #[command(subcommand)]
    Meddra(Meddra),
    /// Load, show or remove FDA's list of medical queries, which every study shares
    #[command(subcommand)]
    Ocmq(Ocmq),
    /// Describe a study's columns, or set their roles
    Columns {
        #[command(flatten)]
        study: StudyName,
        #[command(subcommand)]
        action: Columns,
    },
}

#[derive(Subcommand)]
pub enum Meddra {
    /// Load the ASCII release in a folder, in place of any earlier one
    Load { folder: PathBuf },
    /// Show which release is loaded
    Show,
    /// Remove SAGE's copy of the release
    Remove,
}

#[derive(Subcommand)]
pub enum Ocmq {
    /// Load an Excel or CSV file, in place of any earlier one
    Load { file: PathBuf },
    /// Show which list is loaded
    Show,
    /// Remove SAGE's copy of the list
    Remove,
}

#[derive(Subcommand)]
pub enum Columns {
    /// List the columns that a reviewer described
    List,
    /// List the roles that a column can be given
    Roles { dataset: String, column: String },
    /// Give a column a label, a role or both, in place of any given before
    Set {
        dataset: String,
        column: String,
        #[arg(long)]
        label: Option<String>,
        /// One of those that `columns roles` lists
        #[arg(long)]
        role: Option<String>,
    },
    /// Go back to what the study says of a column
    Remove { dataset: String, column: String },
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    let lines = match action {
        Action::Meddra(Meddra::Load { folder }) => vec![release(engine.load_meddra(&folder)?)],
        Action::Meddra(Meddra::Show) => vec![engine.meddra()?.map_or(NO_RELEASE.to_owned(), release)],
        Action::Meddra(Meddra::Remove) if engine.remove_meddra()? => Vec::new(),
        Action::Meddra(Meddra::Remove) => return Err(NO_RELEASE.into()),
        Action::Ocmq(Ocmq::Load { file }) => vec![list(engine.load_query_list(&file)?)],
        Action::Ocmq(Ocmq::Show) => {
            vec![engine.query_list()?.map_or("No list of medical queries is loaded.".to_owned(), list)]
        }
        Action::Ocmq(Ocmq::Remove) => engine.remove_query_list().map(|()| Vec::new())?,
        Action::Columns { study, action } => {
            let study = engine.open_study(study.study.as_deref())?;
            match action {
                Columns::List => engine.column_notes(&study)?.into_iter().map(note).collect(),
                Columns::Roles { dataset, column } => {
                    let roles = study.roles_for(&dataset, &column)?;
                    roles.into_iter().map(|role| format!("{}: {}", role.key, role.title)).collect()
                }
                Columns::Set { dataset, column, label, role } => {
                    engine.save_column_note(&study, ColumnNote { dataset, column, label, role })?;
                    Vec::new()
                }
                Columns::Remove { dataset, column } => {
                    engine.remove_column_note(&study, &dataset, &column)?;
                    Vec::new()
                }
            }
        }
    };
    for line in lines {
        writeln!(std::io::stdout(), "{}", printable(&line))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn release(MeddraRelease { version, loaded_at, preferred_terms, lower_level_terms, queries }: MeddraRelease) -> String {
    format!(
        "MedDRA {}, loaded {loaded_at}: {preferred_terms} preferred terms, {lower_level_terms} lowest-level terms, \
         {queries} SMQs.",
        version.as_deref().unwrap_or("(version not stated)")
    )
}

fn list(QueryList { file, loaded_at, queries, terms, .. }: QueryList) -> String {
    format!("{file}, loaded {loaded_at}: {queries} queries with {terms} terms.")
}

fn note(ColumnNote { dataset, column, label, role }: ColumnNote) -> String {
    let said = [label.map(|label| format!("\"{label}\"")), role.map(|role| format!("role {role}"))];
    format!("{dataset}.{column}: {}", said.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
