//! The command line: a thin shell over the engine that the window also uses.

mod audit;
mod chat;
mod claude;
mod home;
mod metadata;
mod monitoring;
mod phrases;
mod print;
mod records;
mod review;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, ValueEnum};
use sage_api::{Blinding, ErrorCode, Import, Problem, ReaderChoice, Request, ResponseType};
use sage_engine::{Cancel, Control, Conversation, Engine};

type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// Verified answers to plain-English questions about clinical trial data.
///
/// Studies, conversations, settings and the audit trail are kept in SAGE_HOME.
#[derive(Parser)]
#[command(name = "sage-cli", version)]
enum Command {
    /// Import folders or files as a new data cut of a study
    Import {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[arg(long)]
        study: String,
        /// Of the CSV and SAS files, such as shift_jis [default: UTF-8, else windows-1252]
        #[arg(long)]
        encoding: Option<String>,
        /// Take files that do not look like a later cut of that study, or confirm --unblind
        #[arg(long)]
        force: bool,
        /// Keep out whatever would give an arm away. The study's later cuts are blinded too
        #[arg(long)]
        blinded: bool,
        /// Also keep out a column, a parameter or a dataset, as ADSL.KITNO, ADLB:CONC or PC
        #[arg(long, value_name = "NAME", requires = "blinded")]
        withhold: Vec<String>,
        /// List what would be withheld, and import nothing
        #[arg(long, requires = "blinded")]
        preview: bool,
        /// Import a blinded study's files with their arms
        #[arg(long, conflicts_with = "blinded")]
        unblind: bool,
    },
    /// Ask one question
    Ask {
        #[command(flatten)]
        asking: Asking,
        question: String,
    },
    /// Hold a conversation: a question a line, or with --json a request a line
    Chat {
        #[command(flatten)]
        asking: Asking,
    },
    /// Show how a question is read: its links, ranked readings and plan
    Explain {
        #[command(flatten)]
        study: StudyName,
        question: String,
    },
    /// List, add or remove a study's own synonyms, term groups, cohorts and saved choices
    Phrases {
        #[command(flatten)]
        study: StudyName,
        #[command(subcommand)]
        action: phrases::Action,
    },
    #[command(flatten)]
    Metadata(metadata::Action),
    /// Set up Claude as a second reader: its key, model and connection
    #[command(subcommand)]
    Claude(claude::Action),
    #[command(flatten)]
    Records(records::Action),
    #[command(flatten)]
    Review(review::Action),
    #[command(flatten)]
    Monitoring(monitoring::Action),
    #[command(flatten)]
    Home(home::Action),
    /// Put a backup into an empty home, once it has been checked
    Restore {
        file: PathBuf,
        /// Set aside what the home holds, and take a backup whose trail or data cuts fail their check
        #[arg(long)]
        force: bool,
    },
    /// Work with the audit trail
    #[command(subcommand)]
    Audit(audit::Action),
    /// Print the script that completes sage-cli's commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct StudyName {
    /// The study to use [default: the one last used, else the demo]
    #[arg(long, global = true)]
    study: Option<String>,
}

#[derive(Args)]
struct Asking {
    #[command(flatten)]
    study: StudyName,
    /// Print each response as one line of JSON
    #[arg(long)]
    json: bool,
    /// Who reads the questions. Giving auto or claude is consent to ask Claude [default: as in the settings]
    #[arg(long)]
    reader: Option<Reader>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Reader {
    Auto,
    BuiltIn,
    Claude,
}

impl Reader {
    fn choice(self) -> ReaderChoice {
        match self {
            Self::Auto => ReaderChoice::Auto,
            Self::BuiltIn => ReaderChoice::BuiltIn,
            Self::Claude => ReaderChoice::Claude,
        }
    }
}

impl Asking {
    fn control(&self) -> Control {
        Control { reader: self.reader.map(Reader::choice), ..Control::default() }
    }

    fn conversation(&self, engine: &Engine) -> Result<Conversation, Problem> {
        Ok(Conversation::new(engine.open_study(self.study.study.as_deref())?))
    }
}

fn main() -> ExitCode {
    sage_engine::serve_if_worker();
    let command = Command::parse();
    run(command).unwrap_or_else(|error| {
        // A reader such as `head` has all that it wanted.
        if error.downcast_ref::<io::Error>().is_some_and(|own| own.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let asks = error.downcast_ref::<Problem>().is_some_and(|own| own.code == ErrorCode::NeedsConfirmation);
        let advice = if asks { " Add --force to go ahead." } else { "" };
        eprintln!("sage-cli: {}{advice}", print::printable(&error.to_string()));
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Outcome {
    let out = &mut io::stdout();
    // This runs where packages are built, so it must not create a home.
    if let Command::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Command::command(), "sage-cli", &mut script);
        out.write_all(&script)?;
        return Ok(ExitCode::SUCCESS);
    }
    let home = sage_engine::default_home()?;
    sage_engine::start_log(&home, "sage-cli");
    if let Command::Restore { file, force } = &command {
        return home::report("Restored", &sage_engine::restore(&home, file, *force)?);
    }
    let engine = Engine::open(&home)?;
    match command {
        Command::Import { paths, study, encoding, force, blinded, withhold, preview, unblind } => {
            let blinding = match (blinded, unblind) {
                (true, _) => Blinding::Blinded(withhold),
                (_, true) => Blinding::Unblinded,
                _ => Blinding::AsBefore,
            };
            let (import, cancel) =
                (Import { study, paths, encoding, is_confirmed: force, blinding }, &Cancel::default());
            if preview {
                return records::say(print::withheld(&engine.preview_blinding(&import, &mut |_| {}, cancel)?));
            }
            print::import(out, engine.import(&import, &mut |_| {}, cancel)?.as_ref())?
        }
        Command::Ask { asking, question } => {
            let response =
                engine.respond(&mut asking.conversation(&engine)?, Request::Ask(question), &asking.control());
            print::response(out, &response, asking.json)?;
            if response.kind == ResponseType::Error && !asking.json {
                return Ok(ExitCode::FAILURE);
            }
        }
        Command::Chat { asking } => chat::run(&engine, asking.conversation(&engine)?, &asking.control(), asking.json)?,
        Command::Explain { study, question } => {
            let study = engine.open_study(study.study.as_deref())?;
            writeln!(out, "{}", print::printable(&study.explain(&question, &engine.phrases(&study)?)?))?;
        }
        Command::Phrases { study, action } => {
            return phrases::run(&engine, engine.open_study(study.study.as_deref())?.as_ref(), action);
        }
        Command::Metadata(action) => return metadata::run(&engine, action),
        Command::Claude(action) => return claude::run(&engine, action),
        Command::Records(action) => return records::run(&engine, action),
        Command::Review(action) => return review::run(&engine, action),
        Command::Monitoring(action) => return monitoring::run(&engine, action),
        Command::Audit(action) => return audit::run(&engine, action),
        Command::Home(action) => return home::run(&engine, action),
        Command::Completions { .. } | Command::Restore { .. } => {}
    }
    Ok(ExitCode::SUCCESS)
}
