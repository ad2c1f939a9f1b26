//! The API key, the model and the other settings for Claude.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;

use clap::Subcommand;
use sage_api::SharingPreview;
use sage_engine::{Cancel, Engine};

use crate::print::printable;
use crate::{Outcome, Reader, StudyName};

type Said = Result<String, Box<dyn std::error::Error>>;

/// Well above the longest key.
const LONGEST_LINE: u64 = 4096;

#[derive(Subcommand)]
pub enum Action {
    /// Show the settings, and whether there is a key
    Show,
    /// Change the settings that are named
    #[command(arg_required_else_help = true)]
    Set {
        /// Who reads the questions. Giving auto or claude turns Claude on
        #[arg(long)]
        reader: Option<Reader>,
        /// A model's id, from `models`
        #[arg(long)]
        model: Option<String>,
        /// Where the API is reached; "" for Anthropic's own address
        #[arg(long)]
        base_url: Option<String>,
        /// The header that carries the key, such as x-api-key; "" for a bearer token
        #[arg(long)]
        key_header: Option<String>,
        /// The workspace, for a key that is not scoped to one; "" for none
        #[arg(long)]
        workspace_id: Option<String>,
        /// A proxy's address; "" for the system's
        #[arg(long)]
        proxy: Option<String>,
    },
    /// Read an API key from standard input, save it in the OS keychain, and turn Claude on
    SaveKey,
    /// Try the key, the connection and the model, with a few tokens
    TestKey,
    /// Remove the key from the OS keychain, and turn Claude off
    RemoveKey,
    /// List the models that the key can use
    Models,
    /// Show what Claude is told of a study, and allow or withhold the values of a sponsor's own columns
    Sharing {
        #[command(flatten)]
        study: StudyName,
        #[arg(long, value_name = "DATASET.COLUMN")]
        allow: Vec<String>,
        #[arg(long, value_name = "DATASET.COLUMN")]
        withhold: Vec<String>,
    },
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    let said = match action {
        Action::Show => format!("{}\nKey: {}", settings(engine)?, engine.key_status().message),
        Action::Set { reader, model, base_url, key_header, workspace_id, proxy } => {
            let mut changed = engine.store().settings()?;
            let address = |typed: String| Some(typed.trim().to_owned()).filter(|address| !address.is_empty());
            changed.is_claude_on |= reader.is_some();
            changed.reader = reader.map_or(changed.reader, Reader::choice);
            changed.key_header = key_header.map_or(changed.key_header, address);
            changed.workspace_id = workspace_id.map_or(changed.workspace_id, address);
            changed.model = model.map_or(changed.model, |model| model.trim().to_owned());
            changed.base_url = base_url.map_or(changed.base_url, address);
            changed.proxy = proxy.map_or(changed.proxy, address);
            engine.save_settings(changed)?;
            settings(engine)?
        }
        Action::Sharing { study, allow, withhold } => sharing(engine, study, &allow, &withhold)?,
        Action::SaveKey => engine.save_key(&typed_key()?)?.message,
        Action::TestKey => engine.test_key(&Cancel::default())?,
        Action::RemoveKey => engine.remove_key()?.message,
        Action::Models => {
            let lines = engine.models(&Cancel::default())?.into_iter().map(|model| {
                let retires = model.retires_at.map(|time| format!(", retires at {time}")).unwrap_or_default();
                format!("{:28} {}{retires}", model.id, model.name)
            });
            lines.collect::<Vec<_>>().join("\n")
        }
    };
    writeln!(io::stdout(), "{}", printable(&said))?;
    Ok(ExitCode::SUCCESS)
}

/// A key is never an argument, where the shell's history and other processes would see it.
fn typed_key() -> io::Result<String> {
    if io::stdin().is_terminal() {
        return rpassword::prompt_password("API key: ");
    }
    let mut line = String::new();
    io::stdin().lock().take(LONGEST_LINE).read_line(&mut line)?;
    Ok(line)
}

fn sharing(engine: &Engine, study: StudyName, allow: &[String], withhold: &[String]) -> Said {
    let study = engine.open_study(study.study.as_deref())?;
    let SharingPreview { mut sharing, own_columns, .. } = engine.preview_sharing(&study, engine.sharing(&study)?);
    for name in allow {
        let own = own_columns.iter().find(|own| own.name.eq_ignore_ascii_case(name));
        let own =
            own.ok_or_else(|| format!("{name} is not one of the sponsor's own columns whose values could be sent."))?;
        sharing.columns.extend((!sharing.columns.contains(&own.name)).then(|| own.name.clone()));
    }
    sharing.columns.retain(|allowed| !withhold.iter().any(|name| name.eq_ignore_ascii_case(allowed)));
    if !allow.is_empty() || !withhold.is_empty() {
        engine.save_sharing(&study, &sharing)?;
    }
    let withheld = own_columns.iter().filter(|own| !sharing.columns.contains(&own.name));
    let withheld: String =
        withheld.map(|own| format!("\nWithheld: {} ({})", own.name, own.values.join(", "))).collect();
    Ok(engine.preview_sharing(&study, sharing).description + &withheld)
}

fn settings(engine: &Engine) -> Said {
    let settings = engine.store().settings()?;
    let shown = |address: Option<String>, otherwise: &str| {
        let address = address.as_deref().unwrap_or(otherwise);
        address.rsplit_once('@').map_or_else(|| address.to_owned(), |(_, host)| format!("{host}, with a password"))
    };
    Ok(format!(
        "Reader: {}\nModel: {}\nAPI address: {}\nKey header: {}\nWorkspace: {}\nProxy: {}",
        serde_json::json!(settings.reader_in_force()).as_str().unwrap_or_default(),
        settings.model,
        shown(engine.api_address()?, "Anthropic's own"),
        settings.key_header.as_deref().unwrap_or("a bearer token"),
        settings.workspace_id.as_deref().unwrap_or("the key's own"),
        shown(settings.proxy, "the system's")
    ))
}
