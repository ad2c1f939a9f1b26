//! Taking in a colleague's hand-over file. Nothing in it is trusted, and nothing that is here is replaced.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use sage_api::{
    DataCut, ErrorCode, Import, ImportProgress, Problem, StoredResponse, SubjectMark, TakenOver, TrailKind,
};
use sage_store::Turn;
use sage_study::{Handed, ImportOptions};
use serde_json::json;
use ulid::Ulid;
use zip::ZipArchive;

use super::hand_over::{FORMAT_VERSION, MANIFEST, Manifest, table_entry};
use crate::records::{checked_note, refuse};
use crate::seal::storage;
use crate::{Cancel, Engine, Study, home};

const LARGEST_MANIFEST: u64 = 256 << 20;
const LONGEST_NAME: usize = 200;
const MOST_CUTS: usize = 200;

/// The id here of each of the sender's cuts that is here.
type Cuts = HashMap<String, String>;

fn damaged(cause: impl std::fmt::Display) -> Problem {
    refuse(format!("That file is damaged, or is no hand-over file of SAGE's ({cause:.200})."))
}

fn is_name(text: &str) -> bool {
    text.chars().count() <= LONGEST_NAME && !text.contains(char::is_control)
}

/// A day's grace is for clocks that differ. A later time would outrank all that is done here until then.
fn is_past(time: Option<Timestamp>) -> bool {
    time.is_some_and(|time| time < Timestamp::now() + jiff::SignedDuration::from_hours(24))
}

fn is_id(text: &str, lead: &str) -> bool {
    let id = text.strip_prefix(lead).and_then(|rest| rest.parse::<Ulid>().ok().filter(|id| id.to_string() == rest));
    is_past(id.and_then(|id| Timestamp::from_millisecond(id.timestamp_ms() as i64).ok()))
}

fn read(zip: &mut ZipArchive<File>) -> Result<Manifest, Problem> {
    let entry = zip.by_name(MANIFEST).map_err(damaged)?;
    if entry.size() > LARGEST_MANIFEST {
        return Err(Problem::new(
            ErrorCode::TooLong,
            format!("A hand-over file may hold {} MB besides its data cuts.", LARGEST_MANIFEST >> 20),
        ));
    }
    let manifest: Manifest =
        serde_json::from_reader(io::BufReader::new(entry.take(LARGEST_MANIFEST))).map_err(damaged)?;
    if manifest.format_version > FORMAT_VERSION {
        return Err(refuse(format!(
            "That file is in hand-over format {}, which needs a newer SAGE.",
            manifest.format_version
        )));
    }
    let is_mark = |by: &str, at: &str, status, note: &str| {
        is_name(by) && is_past(at.parse().ok()) && checked_note(status, note).is_ok()
    };
    let is_turn = |own: &StoredResponse| {
        is_id(&own.conversation_id, "conv_")
            && is_id(&own.response.response_id, "resp_")
            && is_id(&own.data_cut, "")
            && is_name(&own.os_user)
            && is_past(own.recorded_at.parse().ok())
            && own.reviews.iter().all(|mark| is_mark(&mark.os_user, &mark.recorded_at, mark.status, &mark.note))
    };
    let is_table =
        |name: &str| is_name(name) && !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':']);
    let checks = [
        (
            is_name(&manifest.exported.os_user) && manifest.format_version > 0 && !manifest.data_cuts.is_empty(),
            "its heading",
        ),
        (
            manifest.handed.len() <= MOST_CUTS
                && manifest
                    .handed
                    .iter()
                    .all(|own| is_id(&own.info.id, "") && own.datasets.iter().all(|own| is_table(&own.name))),
            "a data cut",
        ),
        (manifest.conversations.iter().flat_map(|own| &own.1).all(is_turn), "an answer"),
        (
            manifest.marks.iter().all(|own| {
                is_name(&own.subject) && is_id(&own.data_cut, "") && is_mark(&own.by, &own.at, own.status, &own.note)
            }),
            "a mark",
        ),
    ];
    match checks.iter().find(|(passes, _)| !passes) {
        Some((_, part)) => Err(damaged(format!("{part} is not as SAGE writes it"))),
        None => Ok(manifest),
    }
}

fn has_same_data(own: &DataCut, sent: &DataCut) -> bool {
    let hashes =
        |cut: &DataCut| std::collections::BTreeSet::from_iter(cut.sources.iter().map(|source| source.sha256.clone()));
    own.id == sent.id || hashes(own) == hashes(sent) && own.withheld == sent.withheld
}

impl Engine {
    /// `into` is the study to add it to, if not the one that the file names. Taking a file in twice adds nothing.
    pub fn take_over(
        &self,
        file: &Path,
        into: Option<&str>,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<TakenOver, Problem> {
        let file = &home::expanded(file);
        let open = || File::open(file).map_err(|cause| refuse(format!("{} cannot be read: {cause}.", file.display())));
        let mut zip = ZipArchive::new(open()?).map_err(damaged)?;
        let manifest = read(&mut zip)?;
        let named = sage_study::checked_name(into.unwrap_or(&manifest.study)).map_err(refuse)?;
        let (name, from) = (self.find_study(named)?.unwrap_or_else(|| named.to_owned()), &manifest.exported.os_user);
        let is_open = manifest.data_cuts.iter().any(|cut| cut.withheld.is_none())
            || manifest.handed.iter().any(|own| own.info.withheld.is_none());
        if is_open && self.withheld_from(&name)?.is_some() {
            return Err(refuse(format!(
                "That file is from a study that holds its arms, and \"{name}\" is blinded. Nothing was taken in."
            )));
        }
        if manifest.handed.is_empty() && self.find_study(&name)?.is_none() {
            return Err(refuse(format!(
                "That file holds no data, and no study here is named \"{name}\". Import the study first, or name the one to add it to."
            )));
        }
        let (cuts, added) = self.take_cuts(&name, &manifest, &mut zip, progress, cancel)?;
        let mut said = vec![format!("Data cuts added: {added}.")];
        let study = self.take_words(self.open_study(Some(&name))?, &manifest, &mut said)?;
        let mut answers = 0;
        for (title, turns) in &manifest.conversations {
            answers += self.take_conversation(&name, title, turns, &cuts)?;
        }
        let (known, mut marks) = (self.store.subject_marks(&name)?, 0);
        let key = |own: &SubjectMark| (own.subject.clone(), own.by.clone(), own.at.clone(), own.note.clone());
        let mut known: std::collections::HashSet<_> = known.iter().map(key).collect();
        for mark in manifest.marks.iter().filter(|mark| known.insert(key(mark))) {
            let data_cut = cuts.get(&mark.data_cut).unwrap_or(&mark.data_cut).clone();
            self.store.mark_subject(
                &name,
                &study.info().id,
                &SubjectMark { data_cut, is_handed_over: true, ..mark.clone() },
            )?;
            marks += 1;
        }
        said.extend([format!("Answers added: {answers}."), format!("Marks on subjects added: {marks}.")]);
        let files = json!([{ "file": file.file_name().unwrap_or_default().to_string_lossy(), "sha256": sage_study::sha256(open()?).map_err(storage)? }]);
        self.store.append(
            TrailKind::TakeOver,
            &*name,
            &*study.info().id,
            &json!({ "from": from, "files": files, "outcome": said }),
        )?;
        Ok(TakenOver { study: name, from: from.clone(), said })
    }

    fn take_cuts(
        &self,
        name: &str,
        manifest: &Manifest,
        zip: &mut ZipArchive<File>,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<(Cuts, usize), Problem> {
        let (here, mut added) = (self.data_cuts(name)?, 0);
        let twin = |sent: &DataCut| {
            Some((
                sent.id.clone(),
                here.iter().filter(|own| has_same_data(own, sent)).min_by_key(|own| own.id != sent.id)?.id.clone(),
            ))
        };
        let mut cuts: Cuts = manifest.data_cuts.iter().filter_map(twin).collect();
        let _alone = self.home.alone("backup")?;
        for (place, sent) in manifest.handed.iter().enumerate() {
            if cuts.contains_key(&sent.info.id) {
                continue;
            }
            let scratch = self.home.scratch().map_err(storage)?;
            for (table, dataset) in sent.datasets.iter().enumerate() {
                let entry = zip.by_name(&table_entry(place, table)).map_err(damaged)?;
                // A table is stored as it is, so none can unpack to more than the file's own size.
                let most = entry.compressed_size();
                let copy = |mut file| io::copy(&mut entry.take(most + 1), &mut file);
                File::create_new(scratch.path().join(format!("{}.parquet", dataset.name)))
                    .and_then(copy)
                    .map_err(damaged)?;
            }
            let (import, options) = self.prepared(&Import::of(name, &[scratch.path().to_owned()]))?;
            let mut handed: Handed = sent.clone();
            if self.held_cut(&handed.info.id).is_ok() {
                handed.info.id = Ulid::generate().to_string();
            }
            let options = ImportOptions {
                earlier: options.earlier.filter(|cut| cut.info.id < handed.info.id),
                withheld_before: options
                    .withheld_before
                    .into_iter()
                    .chain(handed.info.withheld.clone())
                    .reduce(|own, sent| [own, sent].concat()),
                blinding: if handed.info.withheld.is_some() { options.blinding } else { sage_api::Blinding::Unblinded },
                handed: Some(handed),
                ..options
            };
            let cut = self.add_cut(&import, options, progress, cancel).map_err(|problem| match problem.code {
                ErrorCode::NeedsConfirmation => {
                    refuse(format!("{problem} Take the file in under another study's name."))
                }
                _ => problem,
            })?;
            cuts.insert(sent.info.id.clone(), cut.info().id.clone());
            added += 1;
        }
        Ok((cuts, added))
    }

    /// Each word and description goes through the checks that a typed one does.
    fn take_words(
        &self,
        mut study: Arc<Study>,
        manifest: &Manifest,
        said: &mut Vec<String>,
    ) -> Result<Arc<Study>, Problem> {
        let (mut words, mut notes) = (0, 0);
        for note in &manifest.column_notes {
            let own = self
                .column_notes(&study)?
                .into_iter()
                .find(|own| (&own.dataset, &own.column) == (&note.dataset, &note.column));
            match own.map_or_else(
                || self.save_column_note(&study, note.clone()).map(Some),
                |own| if own == *note { Ok(None) } else { Err(refuse("Yours is kept.")) },
            ) {
                Ok(Some(described)) => (study, notes) = (described, notes + 1),
                Ok(None) => {}
                Err(problem) => said.push(format!(
                    "The description of {:.40}.{:.40} was left out. {problem}",
                    note.dataset, note.column
                )),
            }
        }
        for sent in &manifest.phrases {
            match self.store.phrase(&study.info().study, &sent.phrase)? {
                Some(own) if own.meaning == sent.meaning => {}
                Some(_) => said.push(format!(
                    "Your meaning of \"{:.80}\" is kept. Theirs was: {:.300}.",
                    sent.phrase,
                    sent.meaning.text()
                )),
                None => match self.save_phrase(
                    &study,
                    super::cohorts::described(&study, sent.clone()),
                    matches!(sent.meaning, sage_api::Meaning::Choice { .. }),
                ) {
                    Ok(()) => words += 1,
                    Err(problem) => said.push(format!("One saved phrase was left out. {problem}")),
                },
            }
        }
        said.extend([
            format!("Words, groups and cohorts added: {words}."),
            format!("Descriptions of columns added: {notes}."),
        ]);
        Ok(study)
    }

    /// Gives the number of turns that were new.
    fn take_conversation(
        &self,
        study: &str,
        title: &str,
        turns: &[StoredResponse],
        cuts: &Cuts,
    ) -> Result<usize, Problem> {
        let Some(id) = turns.first().map(|turn| &turn.conversation_id) else { return Ok(0) };
        let (own, mut added) = (self.store.conversation(id)?, 0);
        if own.as_ref().is_some_and(|own| own.summary.study != study) {
            return Ok(0);
        }
        let memory = own.as_ref().map_or_else(|| json!({}), |own| own.memory.clone());
        for sent in turns {
            let (mut response, known) = (sent.response.clone(), self.store.response(&sent.response.response_id)?);
            let data_cut = cuts.get(&sent.data_cut).unwrap_or(&sent.data_cut);
            let is_foreign = self.store.standing(data_cut)?.is_some_and(|(owner, _)| owner != study);
            if is_foreign || known.as_ref().is_some_and(|own| own.conversation_id != *id) {
                continue;
            }
            if known.is_none() {
                response
                    .methodology
                    .iter_mut()
                    .for_each(|how| (how.study, how.data_cut) = (study.to_owned(), data_cut.clone()));
                let made = format!(
                    "Handed over: {} made this on {:.10}, on another computer. Replay it to check its numbers here.",
                    sent.os_user, sent.recorded_at
                );
                response.warnings.insert(0, made);
                self.store.record_turn(&Turn {
                    conversation_id: id,
                    study,
                    data_cut,
                    request: &sent.request,
                    response: &response,
                    memory: &memory,
                })?;
                added += 1;
            }
            let marks = known.map(|own| own.reviews).unwrap_or_default();
            for mark in sent.reviews.iter().filter(|sent| {
                marks.iter().all(|own| (&own.os_user, &own.recorded_at) != (&sent.os_user, &sent.recorded_at))
            }) {
                self.store.mark_as_handed(&response.response_id, mark)?;
            }
        }
        if own.is_none() && added > 0 {
            self.store.rename_conversation(id, &format!("{:.150} (from {:.40})", title, turns[0].os_user))?;
        }
        Ok(added)
    }
}
