//! The last step of resolving: a draft becomes a reading, if every slot and word has found its use.

use sage_plan::{Fact, Field, Logic, Measure, Population, Reading, Standard};

use super::{Resolver, comparisons, oddities, outputs, statistics};
use crate::chart::need;
use crate::follow::{self, Mode, Turn};
use crate::logic::describes_subjects;
use crate::phrase::{Asker, Idle, Trait};
use crate::sense::Word;

impl Resolver<'_> {
    pub(super) fn finish(
        &mut self,
        method: Option<sage_plan::Method>,
        standard: Option<Standard>,
        sides: statistics::Sides,
    ) -> Option<()> {
        let reading = &mut self.draft.reading;
        let is_of_subjects = reading.record_sets().is_empty()
            && reading
                .facts()
                .all(|fact| matches!(fact, Fact::Test(test) if !matches!(test.field, Field::ExitReason(_))));
        if self.implies_safety && reading.population.is_none() && is_of_subjects && self.previous.is_none() {
            reading.population = Some(Population::Safety);
        }
        // Those who were screened and not randomised are in no other population.
        if reading.population.is_none()
            && reading.facts().any(|fact| *fact == Fact::Status(sage_plan::Status::In(Population::Screened)))
        {
            reading.population = Some(Population::Screened);
        }
        let is_only_a_reason =
            |own: &sage_plan::Criterion| matches!(crate::logic::tested_field(own), Some(Field::ExitReason(_)));
        self.out.is_guess |=
            self.names_reason_alone && reading.cohort.iter().any(is_only_a_reason) && self.previous.is_none();
        let focus = reading.records.clone().map(|records| Logic::Is(Fact::Has(records)));
        reading.conditions.retain(|own| Some(own) != focus.as_ref());
        reading.conditions.dedup();
        self.draft.released.append(&mut self.slots.released);
        let is_asked = method.is_some()
            || standard.is_some()
            || self.slots.has(&[Word::Curves, Word::AtRisk, Word::Assessed])
            || self.slots.censoring.is_some();
        need(!self.draft.is_empty() || is_asked || !sides.is_empty())?;
        let own = &self.draft.reading;
        let names_subjects = !own.groups.is_empty() || own.facts().next().is_some() || own.population.is_some();
        self.out.is_whole = self.draft.has_subject_matter()
            || standard.is_some()
            || self.draft.says_measure
                && names_subjects
                && !self.slots.asks(&[Asker::Rate])
                && !self.draft.focus_is_implied;
        let is_of_more = own.subject_fields().iter().any(|field| **field != Field::Arm)
            || own.facts().any(|fact| !matches!(fact, Fact::Test(_) | Fact::Status(sage_plan::Status::In(_))));
        self.out.is_whole |= self.previous.is_none() && own.record_sets().iter().any(|set| !set.filters.is_empty());
        self.out.has_matter = self.out.is_whole && !own.record_sets().is_empty()
            || standard.is_some()
            || own.population.is_some() && !self.out.asks_percent
            || is_of_more;
        self.out.leans_back = self.draft.refers_back || self.out.leans_back;
        let is_bare =
            !self.draft.has_subject_matter() && self.draft.reading.facts().next().is_none() && standard.is_none();
        let previous = self.previous.filter(|_| standard.is_none() || self.draft.refers_back);
        if is_bare
            && (method.is_some() || !sides.is_empty())
            && previous.is_some()
            && (!self.slots.has(&[Word::Forest]) || self.draft.refers_back)
        {
            (self.draft.mode, self.draft.refers_back) = (Mode::Swap, false);
            self.draft.says_measure &=
                !matches!(self.draft.reading.measure, sage_plan::Measure::Exists | sage_plan::Measure::List(_));
        }
        let is_general = self.slots.has(&[Word::Forest]) || method == Some(sage_plan::Method::ExposureAdjusted);
        self.draft.points_at_subjects |=
            is_bare && method.is_some() && !is_general && self.draft.reading.groups.is_empty();
        let draft = self.draft.clone();
        let (moves_limit, turn) = (draft.loose_amount.is_some(), draft.turn.filter(|turn| *turn != Turn::Plain));
        let (mode, mut reading) = follow::apply(previous, draft, self.catalog);
        need(!(moves_limit || turn.is_some()) || mode != Mode::New && previous != Some(&reading))?;
        self.out.is_guess |= previous == Some(&reading)
            && method.is_none()
            && standard.is_none()
            && sides.is_empty()
            && self.slots.asks(&[Asker::Exists]);
        self.out.is_guess |= previous.is_some()
            && mode == Mode::New
            && self.slots.has(&[Word::Only])
            && reading.record_sets().iter().flat_map(|own| own.details()).all(|own| own.terms().is_none())
            && self.question.tokens.len() < 9;
        // "And those who did not" may deny the subgroup or what was counted in it.
        let has_subgroup = previous.is_some_and(|last| {
            !last.cohort.iter().all(describes_subjects) || last.conditions.len() + last.records.iter().len() > 1
        });
        self.out.is_guess |= turn == Some(Turn::Complement { asks_how_many: false }) && has_subgroup;
        match standard {
            Some(standard) => reading = self.output(standard, reading, method, sides)?,
            None => self.analyse(&mut reading, method, sides, mode != Mode::New)?,
        }
        self.take_assessed(&mut reading)?;
        // "In each" is of subgroups, which were not found.
        self.out.is_guess |= self.slots.has(&[Word::Each])
            && method.is_some_and(sage_plan::Method::sizes_an_effect)
            && reading.groups.len() == 1
            && mode == Mode::New;
        self.spent(&reading)?;
        need(!oddities::is_odd(&reading, mode != Mode::New, self.catalog))?;
        if mode == Mode::New && oddities::asks_what_it_says(&reading) {
            (self.out.is_guess, self.out.cost) = (true, self.out.cost + crate::weights::LOOSE_FIELD);
        }
        self.out.is_guess |= reading == Reading::default() && !self.names_subjects && self.question.tokens.len() > 6;
        let names_who = self.types(&["who", "exclud", "without", "experienc"]);
        // "Those with higher weight" does not say higher than what.
        let has_no_sides = reading.groups.is_empty() && reading.analysis.is_none() && mode == Mode::New;
        self.out.is_guess |= self.is_comparing
            && (has_no_sides && self.types(&["higher", "lower", "heavier", "taller"])
                || self.types(&["than"]) && comparisons::only_lists_its_sides(&reading));
        self.out.is_guess |= mode == Mode::New && !comparisons::is_usual(&reading, names_who, self.catalog);
        self.out.mode = mode;
        self.out.reading = outputs::recognised(&reading, self.catalog).unwrap_or(reading);
        Some(())
    }

    /// Whether every slot was used, and every word that is left could change nothing.
    fn spent(&mut self, reading: &Reading) -> Option<()> {
        let slots = &mut self.slots;
        let has_groups = !reading.groups.is_empty();
        slots.take(&[Word::HowDid, Word::Distribution, Word::Table, Word::Summary, Word::Plot, Word::Compare]);
        let is_per_subject = reading.subject_fields().iter().any(|own| matches!(own, Field::PerSubject { .. }));
        slots.cues.retain(|cue| *cue != Word::Commoner || !has_groups && reading.standard.is_none() || is_per_subject);
        if has_groups || matches!(reading.measure, sage_plan::Measure::List(_)) {
            slots.take(&[Word::Sorted, Word::Separately, Word::Each]);
        }
        if reading.record_sets().len() > 1
            || reading.subject_fields().iter().any(|own| matches!(own, Field::PerSubject { .. }))
        {
            slots.take(&[Word::Both]);
        }
        if reading.groups.len() > 1 {
            slots.take(&[Word::Versus]);
        }
        if !has_groups {
            slots.take(&[Word::Pooled]);
        }
        if reading.analysis.is_some()
            || matches!(reading.measure, sage_plan::Measure::Survival { .. } | sage_plan::Measure::Summary { .. })
        {
            slots.take(&[Word::Including, Word::Incidental]);
        }
        if reading.analysis.as_ref().is_some_and(|own| {
            !own.covariates.is_empty()
                || own.method.adjusts()
                    && own.method.suits(&Measure::Summary { of: Vec::new(), statistics: Vec::new() })
        }) {
            slots.take(&[Word::Adjusting]);
        }
        let restricts = slots.has(&[Word::Overall])
            || !reading.cohort.is_empty()
            || reading.records.is_some()
            || reading.population.is_some()
            || !reading.conditions.is_empty();
        let is_included = |idle: &Idle| match idle {
            Idle::Including(traits) => traits.iter().flat_map(|own| own.leaves()).all(|one| !is_filtered(one, reading)),
            Idle::Both => reading.record_sets().len() > 1,
            _ => false,
        };
        let is_left = |cue: &Word| crate::grammar::needs_a_use(*cue) && !(*cue == Word::Only && restricts);
        need(
            !slots.cues.iter().any(is_left)
                && slots.idle.iter().all(is_included)
                && slots.fields.is_empty()
                && slots.ranking.is_none()
                && slots.ranked_by.is_none()
                && slots.against.is_none()
                && slots.control.is_none()
                && slots.covariates.is_none()
                && slots.strata.is_none()
                && slots.censoring.is_none()
                && slots.origin.is_none()
                && slots.variants.is_empty()
                && slots.counting.is_none()
                && slots.unit.is_none()
                && !slots.is_per_subject,
        )
    }
}

/// Whether a reading limits the very thing that is said to be included.
fn is_filtered(one: &Trait, reading: &Reading) -> bool {
    let Trait::Filter(_, own) = one else { return false };
    let filters = reading.record_sets().into_iter().flat_map(|set| &set.filters);
    filters.into_iter().any(|filter| crate::logic::are_rival_values(filter, own) || *filter == own.clone().negated())
}
