//! Which clauses choose the denominator, which are counted in it, and which set groups side by side.

use sage_catalog::Role;
use sage_plan::{Field, Grouping, Logic, Population};

use super::Resolver;
use super::criteria::population;
use super::sets::Set;
use super::slots::{Asked, Clause, Standing};
use crate::chart::need;
use crate::logic::conjuncts;
use crate::phrase::{Asker, Conditions, Junction, Records, Said, Trait, Tree, When};
use crate::sense::Word;

fn width(population: Population) -> usize {
    let widest = [Population::Screened, Population::Enrolled, Population::Randomized, Population::IntentToTreat];
    widest.iter().position(|wide| *wide == population).unwrap_or(widest.len())
}

impl<'a> Resolver<'a> {
    /// The widest population that is named is the denominator, and any other is a condition.
    pub(super) fn take_population(&mut self) {
        let clauses = &mut self.slots.clauses;
        clauses.retain(|clause| {
            clause.said != Tree::One(Said::Fact(Logic::All(Vec::new()))) && !clause.said.leaves().is_empty()
        });
        let is_the_question = matches!(clauses.as_slice(), [Clause { standing: Standing::Predicate, .. }])
            && self.slots.askers == [Asker::Percent]
            && self.slots.splits.is_empty();
        let widest = clauses.iter().filter_map(|clause| population(&clause.said)).min_by_key(|own| width(*own));
        if widest.is_some() && !is_the_question {
            self.draft.reading.population = widest;
            clauses.retain(|clause| population(&clause.said) != widest);
        }
    }

    /// "Than on placebo" may stand apart from what it is compared with.
    pub(super) fn pair_sides(&mut self) {
        // "What percent of women had a rash, and what percent of men" asks twice.
        let clauses = &self.slots.clauses;
        let counts = self.slots.askers.iter().filter(|own| matches!(own, Asker::HowMany | Asker::Percent)).count();
        if counts > 1
            && let [rest @ .., last] = &clauses[..]
            && rest.iter().any(|own| {
                own.said.field().is_some() && own.said.field() == last.said.field() && own.said.excludes(&last.said)
            })
            && self.slots.against.is_none()
        {
            self.slots.against = self.slots.clauses.pop().map(|own| own.said);
        }
        let Some(other) = self.slots.against.clone() else { return };
        let is_like = |own: &Conditions| own.field().is_some() && own.field() == other.field() || own.excludes(&other);
        if let Some(clause) = self.slots.clauses.iter_mut().rfind(|clause| is_like(&clause.said)) {
            let sides = clause.said.split(&[Junction::List]).into_iter().cloned().chain([other]);
            (clause.said, self.slots.against) = (Tree::Joined(Junction::Versus, sides.collect()), None);
        }
    }

    /// "Men vs women", and "men and women" unless they are to be taken together.
    pub(super) fn take_cohorts(&mut self) -> Option<()> {
        let is_pooled = self.slots.has(&[Word::Pooled, Word::Total]) && !self.is_comparing;
        let is_restriction = self.slots.has(&[Word::Only]) && !self.is_comparing;
        let is_apart = self.is_comparing || self.slots.has(&[Word::Separately]);
        let are_sides = |said: &Conditions| match said {
            _ if said.field() == Some(&Field::Role(Role::SubjectId)) => false,
            Tree::Joined(Junction::Versus, _) => true,
            Tree::Joined(Junction::List, _) => !is_pooled && (!is_restriction || said.field() == Some(&Field::Arm)),
            Tree::Joined(Junction::Or, parts) => is_apart && parts[0].excludes(&parts[1]),
            _ => false,
        };
        for clause in self.slots.clauses.iter_mut().filter(|_| self.slots.cues.contains(&Word::Separately)) {
            if let Some(arms) = clause.said.arms().filter(|arms| arms.len() > 1).cloned() {
                clause.said = Tree::Joined(
                    Junction::Versus,
                    arms.into_iter().map(|arm| Tree::One(Said::Arms(vec![arm], None))).collect(),
                );
            }
        }
        while let Some(place) = self.slots.clauses.iter().position(|clause| are_sides(&clause.said)) {
            let said = self.slots.clauses.remove(place).said;
            let sides = said.split(&[Junction::Versus, Junction::List, said.junction()?]);
            let cohorts = sides.into_iter().map(|side| self.criterion(side)).collect::<Option<Vec<_>>>()?;
            self.slots.take(&[Word::Separately, Word::Each]);
            self.draft.reading.groups.push(Grouping::Cohorts(cohorts));
        }
        if self.slots.clauses.iter().any(|clause| clause.said.junction() == Some(Junction::List)) {
            self.slots.take(&[Word::Pooled]);
        }
        Some(())
    }

    /// "High at week 4 and at week 8" is of one subject at both, unless each visit has its own count.
    fn at_both_visits(&mut self) {
        let repeats_at = self
            .question
            .tokens
            .windows(2)
            .any(|pair| ["and", "also", "as"].contains(&pair[0].key.as_str()) && pair[1].key == "at");
        let said = self.slots.clauses.iter_mut().flat_map(|clause| clause.said.leaves_mut());
        let kinds = said
            .filter_map(|own| if let Said::Has(records) = own { Some(records.leaves_mut()) } else { None })
            .flatten();
        for traits in kinds.filter(|kind| kind.is_tested() && repeats_at).flat_map(|kind| &mut kind.traits) {
            if let Tree::One(Trait::Time(When::At(moments), edge)) = traits.clone()
                && moments.len() > 1
            {
                *traits = Tree::Joined(
                    Junction::Both,
                    moments.into_iter().map(|one| Tree::One(Trait::Time(When::At(vec![one]), edge))).collect(),
                );
            }
        }
    }

    /// What follows the verb is counted. With no verb, it is the records that are named, or else the last thing said.
    fn counted(&self, has_outcome: bool) -> Vec<bool> {
        let clauses = &self.slots.clauses;
        let is_said = |clause: &Clause| matches!(clause.standing, Standing::Predicate | Standing::Named);
        let has_named = clauses.iter().any(|own| own.named().is_some());
        let mut counted: Vec<_> = clauses
            .iter()
            .map(|own| {
                is_said(own)
                    && !(has_named
                        && (own.said.arms().is_some() || self.slots.having.is_some() && own.said.describes()))
            })
            .collect();
        let is_ending = |clause: &Clause| {
            clause.standing != Standing::Scope && clause.said.every(|own| matches!(own, Said::Ending(_)))
        };
        let only_narrows = self.draft.opens_narrowly && self.previous.is_some() && self.slots.askers.is_empty();
        if self.draft.asks_why {
            counted.iter_mut().zip(clauses).for_each(|(is, clause)| *is |= is_ending(clause));
        } else if !counted.contains(&true) && !has_outcome && !only_narrows {
            let is_setting = |own: &Clause| {
                matches!(own.said.field(), Some(Field::Arm | Field::Role(Role::Site)))
                    || own.standing == Standing::Scope
            };
            let last = clauses.iter().rposition(|own| !own.said.describes() && own.standing != Standing::Scope);
            let last = last.or_else(|| clauses.iter().rposition(|own| !is_setting(own)));
            let last = last.or_else(|| clauses.iter().rposition(|own| !own.said.describes()));
            last.or(clauses.len().checked_sub(1)).into_iter().for_each(|place| counted[place] = true);
            // "On A, never on B" is one description.
            if last.is_some_and(|last| {
                last > 0
                    && clauses[last].said.is_negated()
                    && clauses[last - 1].records().is_some()
                    && clauses[last - 1].standing != Standing::Scope
            }) {
                counted[last.unwrap_or(1) - 1] = true;
            }
        }
        counted
    }

    /// The records of a clause as one set, if that is all that it asks for.
    pub(super) fn as_set(&mut self, records: &Records) -> Option<Set<'a>> {
        // "All" adds nothing to the records that are listed, but is the point of "how many had all of them resolve".
        let counts_subjects = self.slots.is_counting() && self.slots.asked != Asked::Records;
        let is_verdict = |one: &Trait| {
            one.is_result()
                || one.plays(&[Role::Outcome])
                || one.is(sage_plan::Quality::Unrelated)
                || one.is(sage_plan::Quality::Related)
        };
        let is_listed = self.slots.asks(&[Asker::List, Asker::Show, Asker::Which]);
        let is_idle = |kind: &crate::phrase::Kind| {
            kind.predicate == 0
                && (kind.noun.is_some()
                    || is_listed
                    || kind.quantifier != Some(crate::phrase::Quantifier::Every)
                    || !self.types(&["every"]))
                && !(counts_subjects
                    && kind.says(is_verdict)
                    && kind.quantifier == Some(crate::phrase::Quantifier::Every))
        };
        let unquantified = records.changed(|kind| kind.quantifier = kind.quantifier.filter(|_| !is_idle(kind)));
        need(Self::is_plain(&unquantified))?;
        let junction = match self.junction(records) {
            Junction::Both if self.slots.asked == Asked::Records => Junction::Versus,
            Junction::Both => return None,
            junction => junction,
        };
        self.union(&unquantified, junction)
    }

    /// Puts each clause in the denominator or among the conditions, and gives the records that the answer is about.
    ///
    /// Those are the named ones, else the last that a counted subject must have. `homes` are the datasets that can hold
    /// what the question groups by. With `is_summary`, only named records are, and every other clause is a subgroup.
    pub(super) fn take_clauses(&mut self, has_outcome: bool, is_summary: bool) -> Option<Option<Set<'a>>> {
        if self.lists_visits
            && !is_summary
            && self.slots.asks(&[Asker::HowMany])
            && !self.slots.has(&[Word::Each, Word::Separately])
        {
            self.at_both_visits();
        }
        let needs_records = !self.record_fields().is_empty();
        let mut counted =
            if is_summary { vec![false; self.slots.clauses.len()] } else { self.counted(has_outcome || needs_records) };
        let clauses = std::mem::take(&mut self.slots.clauses);
        let is_plain = |place: &usize| clauses[*place].records().is_some_and(Self::is_plain);
        let places = || (0..clauses.len()).rev();
        let named = places().filter(|place| clauses[*place].named().is_some());
        let is_open = |place: &usize| clauses[*place].named().is_some_and(|own| own.every(|kind| !kind.is_tested()));
        // A test that is only named, beside one that is asked about, was a heading.
        let is_tests = |clause: &Clause| clause.records().is_some_and(|own| own.every(|kind| kind.is_tests()));
        let is_heading = |place: usize| {
            is_open(&place)
                && is_tests(&clauses[place])
                && clauses.iter().any(|own| own.standing != Standing::Named && is_tests(own))
        };
        need(is_summary || needs_records || !named.clone().any(is_heading))?;
        let is_of_subjects = has_outcome && !needs_records;
        let focus = match () {
            () if is_summary && !needs_records && self.slots.fields.iter().any(|own| self.is_quantity(own)) => None,
            () if is_summary => named.clone().rfind(is_open).or(named.clone().next_back()),
            () => named.clone().next_back().filter(|_| !is_of_subjects || self.slots.asked == Asked::Records),
        };
        let focus = focus.or_else(|| places().filter(|place| counted[*place] && !is_of_subjects).find(is_plain));
        let focus = focus.or_else(|| places().find(is_plain).filter(|_| needs_records));
        self.out.cost += crate::weights::PHRASE * named.clone().count().saturating_sub(1) as i32;
        self.out.is_guess |= named
            .clone()
            .filter(|place| {
                clauses[*place]
                    .named()
                    .is_some_and(|own| own.every(|kind| !kind.is_tested() && kind.home.is_none() && !kind.is_drug()))
            })
            .count()
            > 1;
        // In "how many subjects had ...", records that stand by themselves were probably meant as part of something.
        let is_had = |clause: &Clause| clause.standing == Standing::Predicate && !clause.said.describes();
        if clauses.iter().any(is_had)
            && named.clone().next().is_some()
            && self.slots.asked != Asked::Records
            && !is_summary
        {
            self.out.cost += crate::weights::PARTIAL + 1;
            self.out.is_guess |= !needs_records && self.slots.asked == Asked::Subjects;
        }
        self.slots.clauses.clone_from(&clauses);
        let mut found = None;
        for (place, clause) in clauses.iter().enumerate() {
            self.is_summary = is_summary && Some(place) == focus;
            if Some(place) == focus {
                let before = (self.out.clone(), self.slots.cues.clone());
                found = self.as_set(clause.records()?);
                if found.is_some() {
                    continue;
                }
                need(self.out.absent.is_none() && !is_summary && self.slots.asked != Asked::Records)?;
                ((self.out, self.slots.cues), counted[place]) = (before, true);
            }
            let unquantified = clause.named().map(|own| {
                own.changed(|kind| {
                    kind.quantifier = kind.quantifier.filter(|own| *own != crate::phrase::Quantifier::Only)
                })
            });
            let parts =
                conjuncts(self.criterion(&unquantified.map_or(clause.said.clone(), |own| Tree::One(Said::Has(own))))?);
            let reading = &mut self.draft.reading;
            if counted[place] { &mut reading.conditions } else { &mut reading.cohort }.extend(parts);
        }
        self.slots.clauses.clear();
        // Of "a history of gout and a rash", the rash is what its events are counted of.
        let conditions = &mut self.draft.reading.conditions;
        if found.is_none()
            && !is_summary
            && !is_of_subjects
            && let Some(place) = conditions.iter().rposition(|own| matches!(own, Logic::Is(sage_plan::Fact::Has(_))))
            && let Logic::Is(sage_plan::Fact::Has(records)) = conditions.remove(place)
        {
            let set = Set::of(self.catalog.dataset(&records.dataset)?);
            found = Some(Set { scope: records.filters, is_tested: true, is_implied: false, ..set });
        }
        Some(found)
    }
}
