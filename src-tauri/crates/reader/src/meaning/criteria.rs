//! Turns what is said of subjects into criteria.

use sage_catalog::{Dataset, Role};
use sage_plan::english::capitalised;
use sage_plan::{
    ArmBasis, Check, Criterion, Detail, Exit, Fact, Field, Logic, Op, Pick, Population, Status, Test, exits,
};

use super::Resolver;
use super::results::is_at_one_time;
use super::sets::Set;
use crate::chart::need;
use crate::follow::Mode;
use crate::logic::{fact, is_findings, status, tidy_criterion};
use crate::memory::Doubt;
use crate::phrase::{
    Basis, Conditions, Count, Ending, Junction, Kind, Quantifier, Records, Said, Trait, Traits, Tree, Way, When,
};
use crate::sense::Word;

/// No one record is at two visits or of two severities, so saying both speaks of two.
pub fn occasions(kind: &Kind) -> Option<Vec<(Kind, bool)>> {
    let apart = |place: usize, parts: &[Traits]| {
        let each = parts.iter().map(|part| {
            let mut own = kind.clone();
            own.traits[place] = if part.is_negated() { part.negated() } else { part.clone() };
            (own, part.is_negated())
        });
        Some(each.collect())
    };
    if let Some((place, Tree::Joined(_, parts))) =
        kind.traits.iter().enumerate().find(|(_, own)| own.junction() == Some(Junction::Both))
    {
        return apart(place, parts);
    }
    let places = |holds: &dyn Fn(&Traits) -> bool| {
        (0..kind.traits.len()).filter(|at| holds(&kind.traits[*at])).collect::<Vec<_>>()
    };
    let is_time = |one: &Trait| is_at_one_time(one) || one.is(sage_plan::Quality::PostBaseline);
    let [first, second] = places(&|own| own.every(is_time) && own.junction().is_none())[..] else { return None };
    let is_baseline = |at: usize| kind.traits[at].every(|one| one.is(sage_plan::Quality::Baseline));
    let results = places(&|own| own.any(Trait::is_result));
    let is_change = kind.says(|one| matches!(one, Trait::Change(_) | Trait::Shift));
    let is_denied = kind.traits[second].is_negated();
    let is_within =
        [first, second].iter().any(|at| kind.traits[*at].every(|one| one.is(sage_plan::Quality::PostBaseline)));
    let has_baseline = is_baseline(first) || is_baseline(second);
    need(kind.traits[first] != kind.traits[second] && (is_denied || !is_within || has_baseline))?;
    need(!has_baseline || results.len() < 2 && !is_change)?;
    let without = |left: [Option<usize>; 2]| {
        let kept = (0..kind.traits.len()).filter(|at| !left.contains(&Some(*at)));
        let plain =
            |at: usize| if at == second && is_denied { kind.traits[at].negated() } else { kind.traits[at].clone() };
        Kind { traits: kept.map(plain).collect(), predicate: 0, ..kind.clone() }
    };
    let result = |which: usize| results.get(which).copied().filter(|_| results.len() == 2);
    Some(vec![(without([Some(second), result(1)]), false), (without([Some(first), result(0)]), is_denied)])
}

impl<'a> Resolver<'a> {
    pub(super) fn criterion(&mut self, said: &Conditions) -> Option<Criterion> {
        let criterion = said.logic(&mut |said| match said {
            Said::Fact(criterion) => Some(criterion.clone()),
            Said::Arms(arms, basis) => Some(self.in_arms(arms, *basis)),
            Said::Has(records) => self.has(records),
            Said::Ending(ending) => self.ended(ending),
        });
        criterion.map(tidy_criterion)
    }

    /// In "randomised to A but given B", each arm is of its own column.
    fn in_arms(&mut self, arms: &[String], basis: Option<Basis>) -> Criterion {
        let says = |planned: bool| {
            let is_it = |said: &Said| matches!(said, Said::Arms(_, Some(own)) if (*own == Basis::Planned) == planned);
            self.named_bases.iter().any(|own| is_it(&Said::Arms(Vec::new(), Some(*own))))
        };
        let field = match basis {
            Some(Basis::Planned) if says(false) => Field::Role(Role::PlannedArm),
            Some(_) if says(true) && says(false) => Field::Role(Role::ActualArm),
            _ => Field::Arm,
        };
        match basis.filter(|_| field == Field::Arm) {
            Some(Basis::Planned) => self.draft.reading.arm_basis = Some(ArmBasis::Planned),
            Some(Basis::Actual) => self.draft.reading.arm_basis = Some(ArmBasis::Actual),
            Some(Basis::Given) => self.implies_safety = true,
            None => {}
        }
        fact(field, Check::OneOf(arms.to_vec()))
    }

    /// A bare "A and B" is asked about, unless the rest of the question says how they go together.
    pub(super) fn junction(&mut self, records: &Records) -> Junction {
        let kinds = records.leaves();
        let is_alike = |kind: &&Kind| {
            kind.name.is_some()
                && !kind.is_closed
                && kind.is_drug() == kinds[0].is_drug()
                && (&kind.traits, &kind.home, kind.is_tests())
                    == (&kinds[0].traits, &kinds[0].home, kinds[0].is_tests())
        };
        match records.junction() {
            None => Junction::Or,
            Some(Junction::And) if kinds.iter().all(|kind| kind.is_tests() && !kind.is_tested()) && self.is_summary => {
                Junction::Or
            }
            Some(Junction::And) if self.is_comparing || self.slots.take(&[Word::Separately, Word::Each]) => {
                Junction::Versus
            }
            Some(Junction::Or) if self.slots.take(&[Word::Separately]) => Junction::Versus,
            Some(Junction::And) if self.slots.take(&[Word::Pooled]) => Junction::Or,
            Some(Junction::And) if self.slots.take(&[Word::Both]) || !kinds.iter().all(is_alike) => Junction::Both,
            Some(Junction::And) => {
                let words = self.question.quote(&(kinds[0].words.start..kinds[kinds.len() - 1].words.end));
                let (both, either) = match kinds.len() {
                    2 => ("Both, in the same subject", "Either one"),
                    _ => ("Each of them, in the same subject", "Any of them"),
                };
                let doubt = Doubt::new(words, [("both", both), ("either", either), ("apart", "Counted separately")]);
                [Junction::Both, Junction::Or, Junction::Versus][self.decide(doubt)]
            }
            Some(other) => other,
        }
    }

    /// Whether it is one set of records, of which a subject has any.
    pub(super) fn is_plain(records: &Records) -> bool {
        let is_flat =
            |parts: &[Records]| parts.iter().all(|part| part.one().is_some() || part.junction() == Some(Junction::Or));
        records.every(|kind| {
            kind.count.is_none()
                && kind.quantifier.is_none()
                && occasions(kind).is_none()
                && !kind.says(|one| matches!(one, Trait::Consecutive))
        }) && if let Tree::Joined(_, parts) = records { is_flat(parts) } else { true }
    }

    fn has(&mut self, records: &Records) -> Option<Criterion> {
        let kinds = records.leaves();
        let junction = self.junction(records);
        let is_one_list = kinds.iter().all(|kind| {
            kind.quantifier == Some(Quantifier::Only) || kind.count.is_some() && kind.count == kinds[0].count
        }) && records.junction().is_some();
        if Self::is_plain(records) && junction == Junction::Or || is_one_list && junction != Junction::Versus {
            let (before, plain) = (self.out.clone(), records.changed(|kind| kind.count = None));
            match self.union(&plain, Junction::Or) {
                Some(set) => return self.held(kinds[0], &set),
                None => need(kinds.len() > 1 && self.out.absent.is_none()).map(|()| self.out = before)?,
            }
        }
        let mut datasets = self.datasets(&kinds)?.into_iter();
        let decided =
            if let Tree::Joined(_, parts) = records { &Tree::Joined(junction, parts.clone()) } else { records };
        decided.logic(&mut |kind| self.has_kind(kind, datasets.next()?))
    }

    fn has_kind(&mut self, kind: &Kind, dataset: &'a Dataset) -> Option<Criterion> {
        let each =
            occasions(kind).unwrap_or_else(|| vec![(kind.clone(), false)]).into_iter().map(|(kind, is_denied)| {
                let set = self.set(&kind, dataset)?;
                self.named_last = Some(set.records());
                let held = self.held(&kind, &set)?;
                Some(if is_denied { held.negated() } else { held })
            });
        each.collect::<Option<_>>().map(Logic::all)
    }

    fn held(&mut self, kind: &Kind, set: &Set<'a>) -> Option<Criterion> {
        need(set.kinds.is_empty() && set.times.is_empty() && !set.is_shift_table)?;
        self.out.is_guess |= self.is_only_measured(set);
        let tests = || Some(Logic::all(set.tests.clone())).filter(|_| !set.tests.is_empty());
        Some(match (&kind.count, kind.quantifier) {
            (count, None) if kind.says(|one| *one == Trait::Consecutive) => {
                let length = count.as_ref().map_or(Some(2.0), |Count { amount, .. }| match amount.op {
                    None | Some(Op::AtLeast) => Some(amount.number).filter(|_| amount.upper.is_none()),
                    op => (op == Some(Op::Greater)).then_some(amount.number + 1.0),
                })?;
                Logic::Is(Fact::Has(set.with([Logic::Is(Detail::Run { length: length as u32, of: tests()?.into() })])))
            }
            (Some(Count { amount, distinct }), None) => {
                let ops = [Op::AtLeast, Op::Equal];
                let choices = ops.map(|op| (op.title(), capitalised(&format!("{} {}", op.title(), amount.number))));
                let is_open = amount.is_exact() && amount.number > 0.0;
                let unstated =
                    ops[if is_open { self.decide(Doubt::new(self.question.quote(&amount.words), choices)) } else { 1 }];
                // Events have no visits, and one term is not several.
                let is_apart = |own: &Field| {
                    if *own == Field::Role(Role::Visit) {
                        is_findings(set.dataset)
                    } else {
                        kind.term().is_none_or(|term| term.is_class)
                    }
                };
                let (pick, field) = distinct
                    .clone()
                    .filter(is_apart)
                    .map_or((Pick::Count, Field::Role(Role::SubjectId)), |own| (Pick::Distinct, own));
                amount.tests(
                    &Field::PerSubject { pick, field: field.into(), records: set.records() },
                    1.0,
                    unstated,
                    Fact::Test,
                )
            }
            (None, None) => Logic::Is(Fact::Has(set.records())),
            // "Only mild rash" is about the subject's rashes, and "only rash" about all their events.
            (None, Some(quantifier)) => Logic::Is(match (tests(), &set.name) {
                (Some(only), _) => Fact::HasOnly { records: set.with([]), only },
                _ if quantifier == Quantifier::Every => return None,
                (None, Some(only)) => {
                    Fact::HasOnly { records: Set { name: None, ..set.clone() }.with([]), only: only.clone() }
                }
                (None, None) => {
                    let only = Some(Logic::all(set.scope.clone())).filter(|_| !set.scope.is_empty())?;
                    Fact::HasOnly { records: Set::of(set.dataset).with([]), only }
                }
            }),
            _ => return None,
        })
    }

    /// "Had a severe exacerbation", where that is a test with a number for a result, is true of all who were assessed.
    pub(super) fn is_only_measured(&self, set: &Set) -> bool {
        is_findings(set.dataset) && set.name.is_some() && !set.is_tested && set.scope.is_empty() && !self.says_measured
    }

    /// What was left, where the question does not say: what it or the last one named elsewhere, or else a choice.
    pub(super) fn exit_of(&mut self, ending: &Ending) -> Exit {
        let is_follow_up = self.draft.mode != Mode::New || self.draft.opens_narrowly;
        let last =
            self.previous.filter(|_| is_follow_up).into_iter().flat_map(|last| last.facts()).find_map(
                |fact| match fact {
                    Fact::Status(Status::Discontinued(exit) | Status::Completed(exit))
                    | Fact::Test(Test { field: Field::ExitReason(exit), .. }) => Some(*exit),
                    _ => None,
                },
            );
        let is_of_study = ending.way != Way::Discontinued || ending.is_implied;
        let earlier = self.named_exit.filter(|_| ending.way == Way::Discontinued);
        let exit = match (ending.exit.or(earlier).or(last), exits(self.catalog).as_slice()) {
            (Some(exit), _) | (None, &[exit]) => exit,
            (None, [_, _]) if !is_of_study => {
                let choices = [("study", "Left the study"), ("treatment", "Stopped the study treatment")];
                [Exit::Study, Exit::Treatment][self.decide(Doubt::new(self.question.quote(&ending.words), choices))]
            }
            _ => Exit::Study,
        };
        self.named_exit = (ending.way == Way::Discontinued).then_some(exit).or(self.named_exit);
        exit
    }

    fn ended(&mut self, ending: &Ending) -> Option<Criterion> {
        if ending.way == Way::Died {
            return Some(Logic::all(
                [status(Status::Died)]
                    .into_iter()
                    .chain(ending.when.as_ref().map(died).map_or(Some(None), |own| own.map(Some))?)
                    .collect(),
            ));
        }
        let exit = self.exit_of(ending);
        let left = status(match ending.way {
            Way::Completed => Status::Completed(exit),
            Way::Ongoing => Status::Ongoing(exit),
            _ => Status::Discontinued(exit),
        });
        let mut parts = match &ending.reasons {
            None => vec![left],
            Some(reasons) => {
                let given = fact(
                    Field::ExitReason(exit),
                    Check::OneOf(reasons.leaves().into_iter().flatten().cloned().collect()),
                );
                if matches!(reasons.junction(), Some(Junction::Versus)) {
                    self.slots.cues.push(Word::Why);
                }
                if reasons.is_negated() { vec![left, given.negated()] } else { vec![given] }
            }
        };
        if let Some(when) = &ending.when {
            let in_time = when.days()?.into_iter().map(|check| match check {
                Check::Between(1.0, last) => fact(Field::ExitDay(exit), Check::Compare(Op::AtMost, last)),
                other => fact(Field::ExitDay(exit), other),
            });
            parts.push(Logic::any(in_time.collect()));
        }
        Some(Logic::all(parts))
    }
}

/// Day 1 is the day of the first dose, so a death on day N is N - 1 days after it.
fn died(when: &When) -> Option<Criterion> {
    let after = |from, check| fact(Field::Days { from, to: Role::DeathDate }, check);
    Some(match when {
        When::From(anchor, Check::Between(0.0, last)) => after(*anchor, Check::Compare(Op::AtMost, *last)),
        When::From(anchor, check) => after(*anchor, check.clone()),
        When::Dates(checks) => {
            Logic::all(checks.iter().map(|own| fact(Field::Role(Role::DeathDate), own.clone())).collect())
        }
        _ => Logic::any(
            when.days()?
                .into_iter()
                .map(|check| match check {
                    Check::Between(first, last) => after(Role::FirstDose, Check::Between(first - 1.0, last - 1.0)),
                    Check::Compare(op, day) => after(Role::FirstDose, Check::Compare(op, day - 1.0)),
                    other => after(Role::FirstDose, other),
                })
                .collect(),
        ),
    })
}

/// The population that a condition names, if it says nothing else.
pub fn population(said: &Conditions) -> Option<Population> {
    if let Said::Fact(Logic::Is(Fact::Status(Status::In(population)))) = said.one()? { Some(*population) } else { None }
}
