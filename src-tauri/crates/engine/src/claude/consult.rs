//! Gets a usable reply: from the study's saved ones, or by a call and at most one repair.

use sage_api::{ClaudeUse, Problem, Step};
use sage_claude::{Briefing, Client, Question, repair_message};

use super::derive::Derived;
use super::saved;
use crate::Engine;
use crate::conversation::{Asked, Kept, State};
use crate::pipeline::Run;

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
        let (study, cancel, allowed) = (run.study, run.cancel(), self.sharing(run.study)?.columns);
        let briefing = run.step(Step::Context, || Briefing::new(study.catalog(), &allowed));
        let phrases = run.taught.clone();
        let question = Question { text: &asked.question, earlier: &[], phrases: &phrases, chosen: &asked.chosen };
        let alone = briefing.message(&question, &mut state.mask);
        let message = briefing.message(&Question { earlier: &state.earlier, ..question }, &mut state.mask);
        let [key_alone, key_in_context] =
            [&alone, &message].map(|text| saved::key(&used.model, briefing.system(), text));

        let stands_alone = |kept: &Kept| kept.reply.stands_alone(&alone) && !refers_back;
        let saved = match self
            .saved_reply(study, &key_alone)?
            .filter(stands_alone)
            .or(self.saved_reply(study, &key_in_context)?)
        {
            None => self.migrated_reply(study, &used.model, &asked.question, &alone)?.filter(stands_alone),
            found => found,
        };
        if let Some(kept) = saved {
            let derived = self.derive(&kept.reply, &state.mask, run)?;
            if derived.is_usable() {
                return Ok((kept, derived));
            }
        }

        used.system = briefing.system().to_vec();
        let mut read = |message: &str, run: &mut Run| {
            let is_cancelled = || cancel.is_cancelled();
            let reply = run.step(Step::Consult, || {
                client.read(&used.model, &used.system, message, &mut used.calls, &is_cancelled)
            })?;
            let derived = self.derive(&reply, &state.mask, run)?;
            Ok::<_, Problem>((reply, derived))
        };
        let (mut reply, mut derived) = read(&message, run)?;
        let recovery = derived.fault().map(|fault| fault.recovery);
        if let Some(fault) = derived.to_repair() {
            match read(&repair_message(&message, &reply, &fault, &state.mask), run) {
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
        let key = if stands_alone(&kept) { key_alone } else { key_in_context };
        self.store.set_note(&study.info().study, &key, &serde_json::json!(kept))?;
        Ok((kept, derived))
    }
}
