//! Which of the things said of subjects choose the denominator, and which are counted in it.

use super::Composer;
use super::clauses::{Clause, VERBS, describes_subjects, tested_field};
use super::parts::Part;
use crate::sense::Word;
use sage_catalog::Role;
use sage_plan::{Fact, Field, Grouping, Logic, Population, Status, Test};

const ASKING: &[Word] = &[Word::HowMany, Word::Percent, Word::Rate, Word::Which, Word::List, Word::Who];

impl Composer<'_> {
    /// The widest population that is named is the denominator, and any other is a condition.
    pub(super) fn take_population(&mut self, clauses: &mut Vec<Clause>) {
        let named = |clause: &Clause| {
            if let Logic::Is(Fact::Status(Status::In(population))) = clause.criterion { Some(population) } else { None }
        };
        let width = |population: Population| {
            [Population::Screened, Population::Enrolled, Population::Randomized, Population::IntentToTreat]
                .iter()
                .position(|wide| *wide == population)
                .unwrap_or(4)
        };
        let is_the_question = clauses.len() == 1
            && self.frames.is_empty()
            && self.has(&[Word::Percent])
            && !self.has(&[Word::By, Word::Each, Word::HowMany])
            && self.follows(clauses[0].first, &[Word::In], &[Word::Be]);
        let widest = (0..clauses.len())
            .filter_map(|place| Some((place, named(&clauses[place])?)))
            .min_by_key(|(_, population)| width(*population));
        if let Some((_, population)) = widest.filter(|_| !is_the_question) {
            self.draft.reading.population = Some(population);
            clauses.retain(|clause| named(clause) != Some(population));
        }
    }

    /// "Of the women" and "in women" narrow the denominator. What is said after the main verb does not.
    pub(super) fn mark_cohort(&mut self, clauses: &mut [Clause], is_summary: bool) {
        let asking = self.find(ASKING);
        let opening = self.skip(0, &[Word::And, Word::Comma]);
        let scope_end = (opening..self.items.len()).find(|place| self.is(*place, &[Word::Comma]));
        let opens_with_scope = self.is(opening, &[Word::Among, Word::Of, Word::In, Word::For])
            || self.is(opening, &[Word::With]) && scope_end.is_some();
        // The verb of "did not go on" is dropped as filler, and its denial is left to mark the place.
        let is_denied_verb = |place: usize| {
            clauses.iter().any(|clause| clause.first == place) && self.typed(place).to_lowercase().starts_with("did")
        };
        let is_relative = |place: usize| {
            self.follows(
                place,
                &[Word::Also, Word::Not, Word::No],
                &[Word::That, Word::Who, Word::Which, Word::And, Word::Or, Word::But],
            ) || self.back(place, &[]).is_some_and(|before| {
                self.part(before) == Some(&Part::Used) && self.follows(before, &[], &[Word::That, Word::Who])
            })
        };
        let is_verb = |place: usize| {
            self.is(place, VERBS)
                || is_denied_verb(place)
                || clauses.iter().any(|clause| {
                    clause.first == place
                        && clause.criterion.leaves().into_iter().any(|fact| {
                            matches!(fact, Fact::Status(_) | Fact::Test(Test { field: Field::ExitReason(_), .. }))
                        })
                        && !self.is(clause.last + 1, &[Word::Subjects])
                        && !self.follows(place, &[], &[Word::Of])
                })
        };
        let main_verb = asking.and_then(|asking| {
            (asking + 1..self.items.len())
                .find(|place| is_verb(*place) && !is_relative(*place) && !self.follows(*place, &[], &[Word::Which]))
        });
        let denied_verbs: Vec<_> = main_verb.into_iter().filter(|verb| is_denied_verb(*verb)).collect();
        let trailing_scope = (1..self.items.len()).find(|place| {
            self.is(*place, &[Word::Among])
                || self.is(*place, &[Word::In, Word::For])
                    && self.is(place + 1, &[Word::Subjects, Word::Those])
                    && self.is(place + 2, &[Word::With, Word::Who, Word::That, Word::On, Word::Took])
        });
        let trailing_scope = trailing_scope.filter(|scope| clauses.iter().any(|clause| clause.last < *scope));
        let mut predicate_end = None;
        for clause in clauses.iter_mut() {
            let goes_on =
                predicate_end.is_some_and(|end: usize| self.is(end + 1, &[Word::And]) && end + 2 == clause.first);
            let is_predicate = goes_on
                || main_verb.is_some_and(|verb| {
                    self.is(verb, &[Word::Be, Word::Had, Word::Have])
                        && self.skip(verb + 1, &[Word::Also, Word::Both]) == clause.first
                        || verb == clause.first && denied_verbs.contains(&verb)
                });
            predicate_end = (is_predicate && describes_subjects(&clause.criterion)).then_some(clause.last);
            clause.is_cohort |= is_summary
                || opens_with_scope
                    && asking.is_some_and(|asking| clause.last < asking.min(scope_end.unwrap_or(asking)))
                || main_verb.is_some_and(|verb| clause.last < verb && asking < Some(clause.first))
                || trailing_scope.is_some_and(|scope| clause.first > scope)
                || describes_subjects(&clause.criterion) && !is_predicate;
        }
        // Something must be left to count: "percent of women on placebo" is women, of those on placebo.
        let has_outcome =
            self.draft.reading.groups.iter().any(|group| !matches!(group, Grouping::By(_) | Grouping::Cohorts(_)));
        let only_narrows = self.draft.opens_narrowly && self.previous.is_some() && asking.is_none();
        if !is_summary && !has_outcome && !only_narrows && clauses.iter().all(|clause| clause.is_cohort) {
            let is_scope = |clause: &Clause| {
                matches!(tested_field(&clause.criterion), Some(Field::Arm | Field::Role(Role::Site)))
                    || self.follows(clause.first, &[Word::Subjects], &[Word::In, Word::Among])
            };
            let is_asked_of_scope = |clause: &Clause| {
                opens_with_scope
                    && asking.is_some_and(|asking| asking < clause.first)
                    && clauses[0].first < asking.unwrap_or(0)
            };
            let counted = clauses
                .iter()
                .rposition(is_asked_of_scope)
                .or_else(|| clauses.iter().rposition(|clause| !describes_subjects(&clause.criterion)))
                .or_else(|| clauses.iter().rposition(|clause| !is_scope(clause)))
                .or(clauses.len().checked_sub(1));
            counted.into_iter().for_each(|place| clauses[place].is_cohort = false);
        }
    }
}
