//! Gets a usable reply: from the study's saved ones, or by a call and at most one repair.

use sage_api::{ClaudeUse, Problem, Step};
use sage_claude::{Briefing, Client, Question, Reply, repair_message};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::derive::{Derived, derive};
use crate::Engine;
use crate::conversation::{Asked, State};
use crate::pipeline::{Recovery, Run};

/// In the key of each saved reply. A new form of reply takes a new number, and the old ones are then not found.
const KEPT_VERSION: u32 = 1;

/// A reply as it is saved, with its placeholders.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub reply: Reply,
    pub recovery: Option<Recovery>,
}

/// The same words to the same model, about a study that is described the same way.
fn note_key(model: &str, system: &[String], message: &str) -> String {
    let digest = Sha256::digest(serde_json::json!([model, system, message]).to_string());
    format!("claude-reply-{KEPT_VERSION}-{}", digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

impl Engine {
    pub(super) fn consult(
        &self,
        client: &Client,
        state: &mut State,
        asked: &Asked,
        refers_back: bool,
        used: &mut ClaudeUse,
        run: &mut Run,
    ) -> Result<(Kept, Derived), Problem> {
        let (study, cancel) = (run.study, run.cancel());
        let briefing = run.step(Step::Context, || Briefing::new(study.catalog()));
        let phrases = [self.phrases(study)?, state.lessons.clone()].concat();
        let question = Question { text: &asked.question, earlier: &[], phrases: &phrases, chosen: &asked.chosen };
        let alone = briefing.message(&question, &mut state.mask);
        let message = briefing.message(&Question { earlier: &state.earlier, ..question }, &mut state.mask);
        let [key_alone, key_in_context] = [&alone, &message].map(|text| note_key(&used.model, briefing.system(), text));
        let saved = |key| {
            let note = self.store.note(&study.info().study, key)?;
            Ok::<_, Problem>(note.and_then(|note| serde_json::from_value::<Kept>(note).ok()))
        };
        let standalone = saved(&key_alone)?.filter(|kept| kept.reply.stands_alone(&alone) && !refers_back);
        if let Some(kept) = standalone.or(saved(&key_in_context)?) {
            let derived = derive(&kept.reply, &state.mask, run)?;
            if derived.is_usable() {
                return Ok((kept, derived));
            }
        }

        used.system = briefing.system().to_vec();
        let mut read = |message: &str, run: &mut Run| {
            let is_cancelled = || cancel.is_cancelled();
            let reply = run.step(Step::Extract, || {
                client.read(&used.model, &used.system, message, &mut used.calls, &is_cancelled)
            })?;
            let derived = derive(&reply, &state.mask, run)?;
            Ok::<_, Problem>((reply, derived))
        };
        let (mut reply, mut derived) = read(&message, run)?;
        let recovery = derived.fault().map(|fault| fault.recovery);
        if let Some(fault) = derived.fault() {
            match read(&repair_message(&message, &reply, &fault.for_claude, &state.mask), run) {
                Ok(repaired) if repaired.1.is_usable() || !derived.is_usable() => (reply, derived) = repaired,
                Err(problem) if cancel.is_cancelled() || !derived.is_usable() => return Err(problem),
                _ => {}
            }
        }
        if let Some(fault) = derived.fault() {
            if !derived.is_usable() {
                return Err(fault.after_repair());
            }
            // The reading answers, and SQL that failed is not run again each time.
            reply.sql.clear();
        }
        let kept = Kept { reply, recovery };
        let key = if kept.reply.stands_alone(&alone) && !refers_back { key_alone } else { key_in_context };
        self.store.set_note(&study.info().study, &key, &serde_json::json!(kept))?;
        Ok((kept, derived))
    }
}
