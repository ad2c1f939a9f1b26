//! How the things said of subjects go together: negation, "or", comparison, and who is in the denominator.

use sage_catalog::Role;
use sage_plan::{Check, Criterion, Fact, Field, Grouping, Logic, Op, Pick, Status, Test};

use super::Composer;
use super::frame::{Junction, join_tests};
use super::parts::Part;
use crate::sense::Word;

/// One thing that a subject must meet.
#[derive(Debug, Clone)]
pub struct Clause {
    pub criterion: Criterion,
    /// The frame that it plainly asks for one record of.
    pub frame: Option<usize>,
    pub first: usize,
    pub last: usize,
    pub is_cohort: bool,
}

/// Words that may stand between a negation and what it denies.
const UNDER_NEGATION: &[Word] = &[
    Word::Had,
    Word::Have,
    Word::Took,
    Word::With,
    Word::All,
    Word::Exists,
    Word::Be,
    Word::Of,
    Word::On,
    Word::In,
    Word::Both,
    Word::Either,
    Word::To,
    Word::Other,
    Word::From,
    Word::Onset,
    Word::Records,
    Word::One,
    Word::That,
    Word::Also,
];
pub const VERBS: &[Word] = &[Word::Had, Word::Have, Word::Be, Word::Took];
/// The field that a criterion tests, if it tests just one.
pub fn tested_field(criterion: &Criterion) -> Option<&Field> {
    let fields: Vec<_> = criterion
        .leaves()
        .into_iter()
        .map(|fact| if let Fact::Test(test) = fact { Some(&test.field) } else { None })
        .collect::<Option<_>>()?;
    fields.first().copied().filter(|first| fields.iter().all(|field| field == first))
}

/// Whether a criterion says who subjects are, and not what happened to them.
pub fn describes_subjects(criterion: &Criterion) -> bool {
    criterion.leaves().into_iter().all(|fact| match fact {
        Fact::Test(test) => !matches!(
            test.field,
            Field::ExitReason(_) | Field::ExitDay(_) | Field::PerSubject { .. } | Field::Days { .. }
        ),
        Fact::Status(status) => matches!(status, Status::In(_)),
        _ => false,
    })
}

/// Whether no subject can meet both, so that "and" between them must be a list.
fn are_exclusive(a: &Criterion, b: &Criterion) -> bool {
    match (a, b) {
        (Logic::Is(Fact::Test(a)), Logic::Is(Fact::Test(b))) if a.field == b.field => match (&a.check, &b.check) {
            (Check::OneOf(a), Check::OneOf(b)) => a.iter().all(|value| !b.contains(value)),
            (Check::Compare(a_op, a), Check::Compare(b_op, b)) => {
                a_op.is_upward() != b_op.is_upward() && if a_op.is_upward() { a >= b } else { b >= a }
                    || *a_op == Op::Equal && *b_op == Op::Equal
            }
            (Check::Between(..), _) | (_, Check::Between(..)) => true,
            _ => false,
        },
        (Logic::Is(Fact::Status(Status::Completed(a))), Logic::Is(Fact::Status(Status::Discontinued(b))))
        | (Logic::Is(Fact::Status(Status::Discontinued(a))), Logic::Is(Fact::Status(Status::Completed(b)))) => a == b,
        _ => false,
    }
}

fn either(a: Criterion, b: Criterion) -> Criterion {
    match (a, b) {
        (Logic::Is(Fact::Test(mut a)), Logic::Is(Fact::Test(b))) => {
            if join_tests(&mut a, &b) {
                Logic::Is(Fact::Test(a))
            } else {
                Logic::Any([a, b].map(|test: Test| Logic::Is(Fact::Test(test))).into())
            }
        }
        (Logic::Any(parts), b) => Logic::Any([parts, vec![b]].concat()),
        (a, b) => Logic::Any(vec![a, b]),
    }
}

impl Composer<'_> {
    /// Takes up every criterion and frame, but for the frame that is summarised.
    pub(super) fn clauses(&mut self, summarised: Option<usize>) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for place in 0..self.items.len() {
            if self.part(place) != summarised.map(Part::Frame).as_ref() {
                clauses.extend(self.clause_at(place));
            }
        }
        self.question_empty_clauses(&mut clauses);
        let mut clauses = self.join(clauses);
        self.take_population(&mut clauses);
        self.mark_cohort(&mut clauses, summarised.is_some());
        clauses
    }

    /// Beside other records, "had some record of this kind" is nearly always true, and so probably a misreading.
    fn question_empty_clauses(&mut self, clauses: &mut Vec<Clause>) {
        let named = |index: &usize| {
            !self.frames[*index].is_bare() && (!self.frames[*index].is_findings() || self.frames[*index].is_tested)
        };
        let telling: Vec<_> = clauses.iter().filter_map(|clause| clause.frame).filter(named).collect();
        let is_used = |index: usize| self.draft.wanted_frame == Some(index);
        for clause in std::mem::take(clauses) {
            let empty = clause.frame.filter(|index| {
                !telling.is_empty()
                    && !telling.contains(index)
                    && !is_used(*index)
                    && self.frames[*index].filters.is_empty()
            });
            match empty.map(|index| &self.frames[index]) {
                Some(frame) if telling.iter().any(|other| self.frames[*other].dataset.name == frame.dataset.name) => {}
                Some(frame) if frame.is_findings() => self.out.unplaced.push(self.items[clause.last].span.clone()),
                Some(_)
                    if !self.follows(
                        clause.first,
                        &[],
                        &[Word::All, Word::Exists, Word::Had, Word::Have, Word::With],
                    ) =>
                {
                    self.out.cost += crate::weights::STRAINED;
                    self.out.guesses += 1;
                    clauses.push(clause);
                }
                _ => clauses.push(clause),
            }
        }
    }

    pub(super) fn pick_at(&self, place: usize) -> Option<Pick> {
        match self.word(place)? {
            Word::Highest | Word::Worst => Some(Pick::Highest),
            Word::Lowest => Some(Pick::Lowest),
            Word::First => Some(Pick::First),
            Word::Last => Some(Pick::Last),
            _ => None,
        }
    }

    fn clause_at(&mut self, place: usize) -> Option<Clause> {
        let names_same = |other: usize| matches!((self.part(other), self.part(place)), (Some(Part::Noun(a)), Some(Part::Frame(b))) if a == b);
        let mut first = (0..place)
            .rev()
            .take_while(|before| {
                names_same(*before) || self.is(*before, &[Word::Of]) || self.part(*before) == Some(&Part::Used)
            })
            .filter(|before| names_same(*before))
            .last()
            .unwrap_or(place);
        let last = (place + 1..self.items.len()).take_while(|after| names_same(*after)).last().unwrap_or(place);
        let (mut criterion, mut frame) = match self.part(place)? {
            Part::Criterion(criterion) => (criterion.clone(), None),
            Part::Frame(index) => self.frame_clause(*index, first, last),
            _ => return None,
        };
        let through_subjects = [UNDER_NEGATION, &[Word::Subjects, Word::Who, Word::That, Word::Those]].concat();
        let is_idle =
            |before: &usize, words: &[Word]| self.is(*before, words) || self.part(*before) == Some(&Part::Used);
        let negation = (0..first)
            .rev()
            .find(|before| !is_idle(before, UNDER_NEGATION))
            .filter(|before| self.is(*before, &[Word::Not, Word::No]));
        let exception = (0..first)
            .rev()
            .find(|before| !is_idle(before, &through_subjects))
            .filter(|before| self.is(*before, &[Word::Except, Word::Differs]));
        if exception.is_some() && self.draft.asks_why && frame.is_some_and(|index| self.frames[index].is_bare()) {
            // "The reasons, apart from adverse event" leaves out a reason.
            self.out.cost += crate::weights::UNPLACED;
        }
        let denial = negation.or(exception);
        if denial.is_some() != frame.is_some_and(|index| self.frames[index].is_denied) {
            (criterion, frame) = (criterion.negated(), None);
        }
        if let Some(denial) = denial {
            first = denial;
            self.mark_used(denial);
        }
        self.items[place].part = Part::Noun(frame.unwrap_or(usize::MAX));
        Some(Clause { criterion, frame, first, last, is_cohort: exception.is_some() })
    }

    fn frame_clause(&mut self, index: usize, first: usize, last: usize) -> (Criterion, Option<usize>) {
        let frame = &self.frames[index];
        let picked = (first.saturating_sub(3)..self.items.len().min(last + 4)).find(|place| {
            self.pick_at(*place).is_some()
                && (*place < first
                    && (place + 1..first).all(|between| self.is(between, &[Word::Of]) || self.field(between).is_some())
                    || *place > last && self.follows(*place, &[], &[Word::With, Word::At, Word::Be, Word::Those]))
        });
        let picked = picked.filter(|_| {
            frame.filters.iter().any(|filter| {
                matches!(filter, Logic::Is(sage_plan::Detail::Test(_)))
                    || matches!(filter, Logic::Is(sage_plan::Detail::Range { .. }))
                        && picked.is_some_and(|place| self.is(place, &[Word::Worst]))
            }) && !self.ranks_by_value()
                || self.word(picked.unwrap_or(0)) == Some(Word::First)
        });
        let only = self.back(first, &[Word::All]).filter(|before| {
            self.is(*before, &[Word::Only])
                && (self.follows(*before, &[], &[Word::Had, Word::Have, Word::With, Word::Took, Word::That, Word::Who])
                    || self.is(before + 1, VERBS))
        });
        let only =
            only.or(self.back(first, VERBS).filter(|before| self.is(*before, &[Word::Only]) && before + 1 < first));
        let only = only.or(self.back(first, &[Word::In]).filter(|before| {
            self.is(*before, &[Word::Only])
                && self.follows(*before, &[], &[Word::Be])
                && frame.has_noun
                && self.has(&[Word::Subjects])
        }));
        // "Whose only event was rash", and "rash was the only event".
        let only = only.or((0..self.items.len()).find(|place| {
            let is_said_of_it = self.follows(*place, &[], &[Word::With, Word::Those])
                || *place > last && self.has(&[Word::Be]) && !frame.members.is_empty();
            self.is(*place, &[Word::Only])
                && is_said_of_it
                && self.part(self.skip(place + 1, &[Word::Of])) == Some(&Part::Noun(index))
        }));
        let only = only.or(Some(self.skip(last + 1, &[Word::Those])).filter(|after| {
            self.is(*after, &[Word::Only])
                && !frame.members.is_empty()
                && !frame.is_findings()
                && self.follows(first, &[], &[Word::Had, Word::Have, Word::With, Word::Took])
        }));
        if (only.is_some() || frame.is_exclusive) && frame.count.is_none() && !frame.is_bare() {
            return (frame.exclusive(), None);
        }
        // The highest passes a floor exactly when any value does.
        let pick = picked.and_then(|place| self.pick_at(place)).filter(|pick| {
            let op = frame.filters.iter().rev().find_map(|filter| {
                if let Logic::Is(sage_plan::Detail::Test(Test { check: Check::Compare(op, _), .. })) = filter {
                    Some(*op)
                } else {
                    None
                }
            });
            !matches!(
                (pick, op),
                (Pick::Highest, Some(Op::AtLeast | Op::Greater)) | (Pick::Lowest, Some(Op::AtMost | Op::Less))
            )
        });
        let criterion = frame.criterion(pick);
        let is_plain = matches!(criterion, Logic::Is(Fact::Has(_))) && frame.junction != Junction::Both;
        // "Whose first event was severe" is not "who had a severe event", so the word must not pass as placed.
        let is_dropped = pick == Some(Pick::First) && is_plain && !frame.predicate.is_empty() && !frame.is_findings();
        picked.into_iter().filter(|_| !is_dropped).for_each(|place| self.mark_used(place));
        (criterion, is_plain.then_some(index))
    }

    /// "Or" makes one clause of two. "Versus", or "and" between things that exclude each other, makes groups.
    fn join(&mut self, clauses: Vec<Clause>) -> Vec<Clause> {
        let mut joined: Vec<Clause> = Vec::new();
        let mut cohorts: Vec<Criterion> = Vec::new();
        let mut compared_until = None;
        let is_comparison = self.has(&[Word::Compare]);
        for (number, clause) in clauses.iter().cloned().enumerate() {
            let after = compared_until.or(joined.last().map(|last| last.last));
            let gap: Vec<_> = after.map_or(0..0, |after| after + 1..clause.first).collect();
            let says = |words: &[Word]| gap.iter().any(|place| self.is(*place, words));
            let is_alike = |other: &Criterion| {
                tested_field(other).is_some()
                    && tested_field(other) == tested_field(&clause.criterion)
                    && (are_exclusive(other, &clause.criterion) || says(&[Word::Versus]))
            };
            let list_ends_in_or = || {
                clauses[number..]
                    .windows(2)
                    .find(|pair| !(pair[0].last + 1..pair[1].first).all(|place| self.is(place, &[Word::Comma])))
                    .is_some_and(|pair| (pair[0].last + 1..pair[1].first).any(|place| self.is(place, &[Word::Or])))
            };
            let is_or = says(&[Word::Or]) || gap.len() == 1 && says(&[Word::Comma]) && list_ends_in_or();
            let rival = joined.iter().rposition(|other| {
                is_alike(&other.criterion)
                    || are_exclusive(&other.criterion, &clause.criterion)
                    || other.criterion == clause.criterion.clone().negated()
            });
            let is_contrast = says(&[Word::Versus])
                || rival.is_some() && (!is_or || is_comparison) && !self.is_list_of_subjects(&clause);
            compared_until = None;
            if cohorts.last().is_some_and(is_alike) {
                cohorts.push(clause.criterion);
                compared_until = Some(clause.last);
            } else if is_contrast
                && cohorts.is_empty()
                && let Some(other) = rival.or(joined.len().checked_sub(1)).map(|place| joined.remove(place))
            {
                match other
                    .frame
                    .zip(clause.frame)
                    .filter(|(a, b)| self.frames[*a].dataset.name == self.frames[*b].dataset.name)
                {
                    Some((a, b)) => joined.push(self.compare_frames(a, b, other)),
                    None => {
                        let is_unasked = !says(&[Word::Versus, Word::And, Word::Or, Word::Comma]) && !is_comparison;
                        if is_unasked
                            || rival.is_none()
                                && (tested_field(&other.criterion) != tested_field(&clause.criterion)
                                    || other.frame.is_some())
                        {
                            self.out.cost += crate::weights::STRAINED;
                            self.out.guesses += 1;
                        }
                        cohorts = vec![other.criterion, clause.criterion];
                    }
                }
                compared_until = Some(clause.last);
            } else if let Some(last) = joined.last_mut().filter(|_| is_or || rival.is_some() && !is_contrast) {
                last.criterion = match (last.criterion.clone(), &clause.criterion) {
                    (Logic::Not(first), second)
                        if !matches!(second, Logic::Not(_)) && !says(VERBS) && !says(&[Word::With]) =>
                    {
                        either(*first, clause.criterion).negated()
                    }
                    (first, _) => either(first, clause.criterion),
                };
                (last.frame, last.last) = (None, clause.last);
            } else {
                joined.push(clause);
                continue;
            }
            gap.iter()
                .copied()
                .filter(|place| self.is(*place, &[Word::Versus, Word::Or]))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|place| self.mark_used(place));
        }
        self.contrast_with_the_rest(&mut joined, &mut cohorts);
        if !cohorts.is_empty() {
            let split_again = tested_field(&cohorts[0]).map(|field| Grouping::By(field.clone()));
            self.draft.reading.groups.retain(|group| Some(group) != split_again.as_ref());
            self.draft.reading.groups.insert(0, Grouping::Cohorts(cohorts));
        }
        joined
    }

    fn is_list_of_subjects(&self, clause: &Clause) -> bool {
        let is_combined =
            self.question.tokens.iter().any(|token| ["combined", "pooled", "together"].contains(&token.key.as_str()))
                && !self.has(&[Word::Compare]);
        let field = tested_field(&clause.criterion);
        let is_restriction =
            self.has(&[Word::Only]) && !self.has(&[Word::Compare]) && field.is_some_and(|field| *field != Field::Arm);
        is_combined || is_restriction || field == Some(&Field::Role(Role::SubjectId))
    }

    /// "Serious rash vs mild nausea" compares two kinds of one dataset's records.
    fn compare_frames(&mut self, a: usize, b: usize, clause: Clause) -> Clause {
        let kinds = [a, b].map(|index| Logic::all(self.frames[index].records().filters)).into();
        let frame = &mut self.frames[a];
        (frame.members, frame.filters, frame.kinds) = (Vec::new(), Vec::new(), kinds);
        Clause { criterion: frame.criterion(None), ..clause }
    }

    /// "With vs without diabetes" and "smokers vs the others" name one side only.
    fn contrast_with_the_rest(&mut self, clauses: &mut Vec<Clause>, cohorts: &mut Vec<Criterion>) {
        let is_two_sided = |clause: &Clause| {
            clause.first >= 2
                && self.is(clause.first - 2, &[Word::With])
                && self.is(clause.first - 1, &[Word::Versus, Word::And])
                && matches!(clause.criterion, Logic::Not(_))
        };
        let rest = |clause: &Clause| {
            let end = self.skip(clause.last + 2, &[Word::Those, Word::Subjects, Word::Who, Word::That, Word::All]);
            (self.is(clause.last + 1, &[Word::Versus]) && self.is(end, &[Word::No, Word::Not, Word::Other]))
                .then_some(end)
        };
        let Some(place) = clauses
            .iter()
            .position(|clause| is_two_sided(clause) || rest(clause).is_some())
            .filter(|_| cohorts.is_empty())
        else {
            return;
        };
        let used = rest(&clauses[place])
            .map_or_else(|| vec![clauses[place].first - 1], |end| vec![clauses[place].last + 1, end]);
        used.into_iter().for_each(|place| self.mark_used(place));
        let criterion = clauses.remove(place).criterion;
        *cohorts = vec![criterion.clone(), criterion.negated()];
        cohorts.sort_by_key(|cohort| matches!(cohort, Logic::Not(_)));
    }
}
