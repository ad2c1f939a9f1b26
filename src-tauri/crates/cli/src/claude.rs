//! The API key, the model and the other settings for Claude.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;

use clap::Subcommand;
use sage_engine::{Cancel, Engine};

use crate::print::printable;
use crate::{Outcome, Reader};

/// Well above the longest key.
const LONGEST_LINE: u64 = 4096;

#[derive(Subcommand)]
pub enum Action {
    /// Show the settings, and whether there is a key
    Show,
    /// Change the settings that are named
    #[command(arg_required_else_help = true)]
    Set {
        /// Who reads the questions
        #[arg(long)]
        reader: Option<Reader>,
        /// A model's id, from `models`
        #[arg(long)]
        model: Option<String>,
        /// Where the API is reached; "" for Anthropic's own address
        #[arg(long)]
        base_url: Option<String>,
        /// A proxy's address; "" for the system's
        #[arg(long)]
        proxy: Option<String>,
    },
    /// Read an API key from standard input, and save it in the OS keychain
    SaveKey,
    /// Try the key and the connection, without spending tokens
    TestKey,
    /// Remove the key from the OS keychain
    RemoveKey,
    /// List the models that the key can use
    Models,
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    let said = match action {
        Action::Show => format!("{}\nKey: {}", settings(engine)?, engine.key_status().message),
        Action::Set { reader, model, base_url, proxy } => {
            let mut changed = engine.store().settings()?;
            let address = |typed: String| Some(typed.trim().to_owned()).filter(|address| !address.is_empty());
            changed.reader = reader.map_or(changed.reader, Reader::choice);
            changed.model = model.map_or(changed.model, |model| model.trim().to_owned());
            changed.base_url = base_url.map_or(changed.base_url, address);
            changed.proxy = proxy.map_or(changed.proxy, address);
            engine.store().save_settings(&changed)?;
            settings(engine)?
        }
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

fn settings(engine: &Engine) -> Result<String, Box<dyn std::error::Error>> {
    let settings = engine.store().settings()?;
    let shown = |address: Option<String>, otherwise: &str| {
        let address = address.as_deref().unwrap_or(otherwise);
        address.rsplit_once('@').map_or_else(|| address.to_owned(), |(_, host)| format!("{host}, with a password"))
    };
    let base_url = std::env::var("ANTHROPIC_BASE_URL").ok().filter(|address| !address.trim().is_empty());
    Ok(format!(
        "Reader: {}\nModel: {}\nAPI address: {}\nProxy: {}",
        serde_json::json!(settings.reader).as_str().unwrap_or_default(),
        settings.model,
        shown(base_url.or(settings.base_url), "Anthropic's own"),
        shown(settings.proxy, "the system's"),
    ))
}
