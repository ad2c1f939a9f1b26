//! Questions about how two values go together.

use sage_plan::{Detail, Field, Logic, Measure, Pick, Target};

use super::Resolver;
use super::sets::Set;
use crate::chart::need;
use crate::phrase::{Junction, Kind, Name, Trait};
use crate::sense::Word;

/// A subject's field, or their result.
enum Side<'a> {
    Field(Field),
    Result(Box<Set<'a>>),
}

impl<'a> Resolver<'a> {
    fn result(&mut self, kind: &Kind) -> Option<Side<'a>> {
        let changes = kind.traits.iter().filter(|own| own.any(|one| matches!(one, Trait::Change(_))));
        need(self.is_measurement(kind) && kind.is_tests() && changes.count() < 2)?;
        self.is_summary = true;
        let dataset = self.dataset_of(&[kind])?;
        Some(Side::Result(self.set(kind, dataset)?.into()))
    }

    pub(super) fn correlation(&mut self) -> Option<()> {
        let (quantities, others): (Vec<_>, Vec<_>) =
            self.slots.fields.iter().cloned().partition(|own| self.is_quantity(own));
        need(quantities.iter().all(|own| own.place.is_subject()) && self.slots.statistics.is_empty())?;
        let is_side = |clause: &mut super::slots::Clause| {
            clause.named().is_some_and(|own| matches!(own.junction(), None | Some(Junction::And | Junction::Versus)))
        };
        let named: Vec<_> = self.slots.clauses.extract_if(.., is_side).collect();
        let mut sides: Vec<_> = quantities.into_iter().map(|own| Side::Field(own.place.field)).collect();
        let kinds: Vec<_> = named.iter().filter_map(|own| own.records()).flat_map(|own| own.leaves()).collect();
        for kind in &kinds {
            // "And its change" is of the other side's test.
            let name = if kind.name == Some(Name::Same) || kind.is_implied() && kind.noun.is_none() {
                &kinds[0].name
            } else {
                &kind.name
            }
            .clone();
            sides.push(self.result(&Kind { name, ..Kind::clone(kind) })?);
        }
        self.slots.fields = others;
        self.slots.take(&[Word::Versus]);
        let mut focus = self.take_clauses(true, true)?;
        need(focus.is_none())?;
        // "And by Spearman's?" keeps the last answer's sides.
        let was_correlated = self.previous.and_then(|last| last.method()).is_some_and(|own| own.correlates());
        if !(sides.is_empty() && was_correlated) {
            let [mut partner, own] = <[Side; 2]>::try_from(sides).ok()?;
            let of = match own {
                Side::Field(field) => Target::Subject(field),
                Side::Result(set) => Target::Record(focus.insert(*set).measured.clone()),
            };
            // "ALT and AST at week 8" says the time once for both.
            if let (Side::Result(other), Some(set)) = (&mut partner, &mut focus) {
                // "Their changes" are of one kind.
                let says_changes = self.question.tokens.iter().any(|token| token.key == "chang" && token.is_plural());
                need(!says_changes || other.measured == set.measured)?;
                let times = |set: &Set| {
                    Vec::from_iter(
                        set.scope.iter().filter(|own| own.leaves().into_iter().any(Detail::is_timing)).cloned(),
                    )
                };
                other.scope.extend(Some(times(set)).filter(|_| times(other).is_empty()).into_iter().flatten());
                set.scope.extend(Some(times(other)).filter(|_| times(set).is_empty()).into_iter().flatten());
            }
            self.partner = Some(Target::Subject(match partner {
                Side::Field(field) => field,
                Side::Result(set) => {
                    let is_placed =
                        set.pick.is_some() || set.scope.iter().flat_map(Logic::leaves).any(Detail::is_timing);
                    need(is_placed || self.parameters_of(&set).iter().all(|own| !own.repeats))?;
                    Field::PerSubject {
                        pick: set.pick.unwrap_or(Pick::Highest),
                        field: set.measured.clone().into(),
                        records: set.with([]),
                    }
                }
            }));
            self.draft.reading.measure = Measure::Summary { of: vec![of], statistics: Vec::new() };
            self.draft.says_measure = true;
        }
        self.take_splits(&mut focus)?;
        self.take_loose_groups(&mut focus)?;
        self.draft.reading.records = focus.map(|set| set.records());
        Some(())
    }
}
