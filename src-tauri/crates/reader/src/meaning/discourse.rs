//! Whether a question stands alone, edits the last one, or corrects it.

use sage_plan::{Check, Detail, Fact, Field, Reading};

use super::slots::{Asked, Clause, Standing};
use super::{Piece, Resolver};
use crate::chart::need;
use crate::follow::{Mode, Turn};
use crate::logic::{describes_subjects, is_findings};
use crate::phrase::{Asker, Idle, Phrase, Slot};
use crate::sense::Word;

/// So few words are taken with the last question: "how many subjects?"
const MOST_TERSE: usize = 4;

fn is_courtesy(piece: &&Piece) -> bool {
    matches!(
        piece.phrase,
        Phrase::Word(Word::Comma | Word::Stop | Word::Thanks | Word::Greeting | Word::Yes)
            | Phrase::Slot(Slot::Aside(_))
    )
}

/// Whether each word that is idle only at the edge of a clause stands there.
fn ends_are_loose(pieces: &[Piece]) -> bool {
    let is_word =
        |piece: &&Piece| matches!(piece.phrase, Phrase::Word(word) if !matches!(word, Word::Stop | Word::Comma));
    let is_edge = |piece: Option<&Piece>| {
        piece.is_none_or(|own| matches!(own.phrase, Phrase::Word(_) | Phrase::Slot(Slot::Aside(_))))
    };
    pieces.iter().enumerate().all(|(place, piece)| {
        let &Phrase::Word(word) = piece.phrase else { return true };
        let (before, after) =
            (pieces[..place].iter().rfind(|own| !is_word(own)), pieces[place..].iter().find(|own| !is_word(own)));
        let asks_next =
            after.is_some_and(|own| matches!(own.phrase, Phrase::Slot(Slot::Ask(..)) | Phrase::Statistics(_)));
        let opens = pieces[..place].iter().all(|own| is_edge(Some(own))) || is_edge(before) && asks_next;
        let has_object = matches!(pieces.get(place + 1).map(|next| next.phrase), Some(Phrase::Word(Word::Study)));
        !crate::grammar::is_loose_end(word) && word != Word::Greeting
            || opens
            || !has_object && word != Word::Then && (is_edge(after) || asks_next && word == Word::To)
    })
}

/// Whether each "only" that no rule used stands beside something that it can restrict the answer to.
fn only_restricts(pieces: &[Piece]) -> bool {
    let restricts = |piece: &Piece| {
        matches!(
            piece.phrase,
            Phrase::Condition(_)
                | Phrase::Subjects(_)
                | Phrase::Trait(_)
                | Phrase::Records(_)
                | Phrase::Word(Word::Overall)
                | Phrase::Slot(Slot::PerSubject | Slot::Only(_))
        )
    };
    let is_stray = |place: usize| {
        *pieces[place].phrase == Phrase::Word(Word::Only)
            && !pieces[place.saturating_sub(1)..(place + 2).min(pieces.len())].iter().any(restricts)
    };
    !(0..pieces.len()).any(is_stray)
}

/// Each number that a reading compares something with.
fn numbers(reading: &Reading) -> Vec<(&Field, f64)> {
    let details = reading.record_sets().into_iter().flat_map(|records| records.details());
    let of_records = details.filter_map(|detail| if let Detail::Test(test) = detail { Some(test) } else { None });
    let of_subjects = reading.facts().filter_map(|fact| if let Fact::Test(test) = fact { Some(test) } else { None });
    let number = |check: &Check| {
        if let Check::Compare(_, number) | Check::Between(number, _) = check { Some(*number) } else { None }
    };
    of_records.chain(of_subjects).filter_map(|test| Some((&test.field, number(&test.check)?))).collect()
}

impl Resolver<'_> {
    pub(super) fn discourse(&mut self, pieces: &[Piece]) -> Option<()> {
        need(ends_are_loose(pieces) && (self.previous.is_some() || only_restricts(pieces)))?;
        let said: Vec<_> = pieces.iter().skip_while(is_courtesy).collect();
        let is_mark = |piece: &&&Piece| matches!(piece.phrase, Phrase::Word(_));
        let marks: Vec<_> = said.iter().take_while(is_mark).filter_map(|piece| piece.opener).collect();
        let opens =
            |words: &[Word]| said.first().and_then(|piece| piece.opener).is_some_and(|word| words.contains(&word));
        let leads = |piece: &&&Piece| {
            matches!(piece.phrase, Phrase::Word(Word::And | Word::But | Word::WhatAbout | Word::Comma))
        };
        let first = said.iter().find(|piece| !leads(piece)).and_then(|piece| piece.opener);
        let slots = &mut self.slots;
        let is_denial = opens(&[Word::No])
            && said
                .get(1)
                .is_some_and(|next| matches!(next.phrase, Phrase::Word(Word::Comma | Word::Stop | Word::Correction)));
        let is_correction = (is_denial && slots.take(&[Word::No])) | marks.contains(&Word::Correction);
        // "Who died" asks, where "who also died" goes on from the last question.
        need(first != Some(Word::That) || self.says_also && self.previous.is_some())?;
        need(
            first != Some(Word::Whose)
                || !slots.askers.is_empty()
                || !slots.statistics.is_empty()
                || self.previous.is_some(),
        )?;
        let is_last = |piece: &&Piece| self.previous.is_some() && piece.opener == Some(Word::WhatAbout);
        need(
            !slots.has(&[Word::WhatAbout])
                || marks.contains(&Word::WhatAbout)
                || said.iter().copied().rfind(|piece| !is_courtesy(piece)).is_some_and(|piece| is_last(&piece)),
        )?;
        need(is_correction || !slots.has(&[Word::Correction]) || self.previous.is_some())?;
        // With nothing to correct, "sorry" is a courtesy.
        let is_correction = is_correction && (self.previous.is_some() || slots.clauses.len() + slots.splits.len() < 2);
        slots.cues.retain(|cue| *cue != Word::Correction || is_correction || self.previous.is_some());
        let asks_nothing = slots.askers.is_empty() && slots.statistics.is_empty() && !is_correction;
        // "With no vomiting" and "who also had rash" go on from the last question's words.
        let goes_on = asks_nothing
            && matches!(first, Some(Word::With | Word::Also | Word::That))
            && !slots.has(&[Word::WhatAbout, Word::Instead]);
        let is_as_well = self.says_also && slots.clauses.len() == 1 && slots.clauses[0].standing == Standing::Predicate;
        let refers_back = slots.has_pronoun || self.previous.is_some() && (goes_on || is_as_well);
        let is_swap = slots.has(&[Word::Instead])
            || marks.contains(&Word::WhatAbout)
            || slots.idle.contains(&Idle::Rejected(None));
        let draft = &mut self.draft;
        draft.mode = match () {
            () if is_correction || slots.has(&[Word::Correction]) => Mode::Correct,
            () if is_swap => Mode::Swap,
            () if refers_back => Mode::Narrow,
            () if opens(&[Word::And, Word::But, Word::Or]) => Mode::Swap,
            () => Mode::New,
        };
        need(!slots.idle.contains(&Idle::Rejected(None)) || self.previous.is_some() || self.says_rather)?;
        slots.idle.retain(|idle| *idle != Idle::Rejected(None));
        let ends_in_only =
            said.iter().rfind(|piece| !is_courtesy(piece)).is_some_and(|piece| piece.closer == Some(Word::Only));
        let narrowing: &[_] = if marks.contains(&Word::WhatAbout) {
            &[Word::Only, Word::Except, Word::No]
        } else {
            &[Word::Only, Word::Except, Word::No, Word::Among, Word::In, Word::On, Word::For, Word::Considering]
        };
        draft.opens_narrowly = !is_denial && first.is_some_and(|word| narrowing.contains(&word)) || ends_in_only;
        draft.refers_back = refers_back;
        draft.leans_on_last = self.previous.is_some()
            && asks_nothing
            && slots.clauses.is_empty()
            && matches!(first, Some(Word::By | Word::Each));
        // "These patients" are the study's, where nothing was asked before.
        let is_of_study = self.previous.is_none()
            && self.question.tokens.windows(2).any(|pair| pair[0].key == "thes" && pair[1].is_plural());
        draft.points_at_subjects = slots.has_pronoun && !slots.has(&[Word::It]) && !is_of_study
            || ends_in_only && asks_nothing && said.len() <= 2 && slots.clauses.iter().all(|own| own.named().is_some());
        draft.is_terse =
            said.iter().filter(|piece| !is_courtesy(piece)).count() <= 2 && self.question.tokens.len() <= MOST_TERSE;
        draft.replaces_groups = !slots.has(&[Word::Also]) && !self.says_also;
        draft.released = std::mem::take(&mut slots.released);
        draft.released.extend(slots.has(&[Word::Overall]).then_some(Field::Arm));
        let Some(last) = self.previous else { return need(self.slots.amount.is_none()) };
        self.take_amount(last)?;
        self.draft.turn = self.turn(last, first, asks_nothing);
        let restates = opens(&[Word::As])
            || asks_nothing
                && (opens(&[Word::Either, Word::DueTo, Word::From, Word::Any])
                    || self.names_one_like_thing(said.len()));
        if self.draft.turn.is_some() || self.draft.mode == Mode::New && restates {
            (self.draft.mode, self.draft.refers_back) = (Mode::Swap, false);
        }
        Some(())
    }

    /// "What about 3x" moves the last limit. "Over 65" does so only where that limit was of about that size.
    fn take_amount(&mut self, last: &Reading) -> Option<()> {
        let Some(amount) = self.slots.amount.take() else { return Some(()) };
        let is_near = |(field, number): &(&Field, f64)| {
            amount.unit.is_some()
                || amount.op.is_none()
                || !matches!(field, Field::Times(_)) && (0.2..=5.0).contains(&(amount.number / number).abs())
        };
        need(
            self.draft.mode != Mode::Narrow
                && (numbers(last).iter().any(is_near) || last.top.is_some() && amount.is_bare()),
        )?;
        self.draft.loose_amount = Some(amount);
        self.out.cost -= 1;
        Some(())
    }

    /// "Vomiting?" after a question about nausea.
    fn names_one_like_thing(&self, pieces: usize) -> bool {
        let ([clause], Some(last)) = (self.slots.clauses.as_slice(), self.last_dataset()) else { return false };
        let is_like = |kind: &crate::phrase::Kind| {
            kind.is_tests() && is_findings(last) || kind.term().is_some_and(|term| term.topic == last.topic())
        };
        let marks = self.slots.cues.iter().filter(|cue| matches!(cue, Word::Stop | Word::Also)).count();
        pieces == marks + 1
            && clause.named().is_some_and(|own| own.every(|kind| is_like(kind) && kind.traits.is_empty()))
    }

    fn turn(&mut self, last: &Reading, first: Option<Word>, asks_nothing: bool) -> Option<Turn> {
        let slots = &mut self.slots;
        let names_nothing = slots.clauses.is_empty() && slots.fields.is_empty() && !slots.has(&[Word::Why]);
        let has_subgroup = last.cohort.iter().any(describes_subjects);
        if slots.has(&[Word::Restore]) {
            let field = |clause: &Clause| {
                clause.said.field().or_else(|| clause.records()?.one()?.traits.first()?.one()?.valued()).cloned()
            };
            self.draft
                .released
                .extend(slots.clauses.iter().map(field).collect::<Option<Vec<_>>>().filter(|own| !own.is_empty())?);
            slots.clauses.clear();
            slots.take(&[Word::Restore, Word::Including]).then_some(Turn::Plain)
        } else if names_nothing && self.draft.mode != Mode::Correct && slots.take(&[Word::Not, Word::No]) {
            Some(Turn::Complement { asks_how_many: slots.asks(&[Asker::HowMany, Asker::Percent]) })
        } else if names_nothing
            && self.is_past
            && slots.lists_subjects
            && matches!(last.conditions[..], [sage_plan::Logic::Not(_)])
        {
            // "And the ones who did?"
            (slots.askers, slots.asked, slots.lists_subjects) = (Vec::new(), Asked::Unsaid, false);
            Some(Turn::Complement { asks_how_many: true })
        } else if names_nothing && slots.splits.is_empty() && slots.take(&[Word::Both]) {
            Some(Turn::Both)
        } else if asks_nothing
            && names_nothing
            && has_subgroup
            && slots.methods.is_empty()
            && last.analysis.is_none()
            && (slots.against.is_some() || slots.has(&[Word::Other]))
        {
            slots.clauses.extend(slots.against.take().map(|said| Clause { said, standing: Standing::Scope }));
            slots.take(&[Word::Versus, Word::Compare, Word::Other]).then_some(Turn::Contrast).or(Some(Turn::Contrast))
        } else if self.draft.mode == Mode::Swap && self.says_everyone && names_nothing && slots.asked != Asked::Records
        {
            Some(Turn::Everyone)
        } else {
            let widens = asks_nothing
                && slots.clauses.len() == 1
                && slots.covariates.is_none()
                && matches!(first, Some(Word::Or | Word::Including));
            (widens && slots.take(&[Word::Or, Word::Including])).then_some(Turn::Widen)
        }
    }
}
