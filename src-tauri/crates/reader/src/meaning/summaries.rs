//! Questions about values: means and medians, and who had the highest.

use sage_catalog::{Role, Structure};
use sage_plan::{Field, Measure, Pick, Rank, Statistic, Tally, Target, Top, Unit as Counted};

use super::Resolver;
use super::sets::Set;
use super::slots::{Asked, Clause};
use crate::chart::need;
use crate::follow::Mode;
use crate::logic::is_findings;
use crate::phrase::{Asker, Attribute, Kind, Name, Ranking, Scale, Trait};
use crate::sense::{Place, Unit, Word};

/// A scale with no more levels than this is counted level by level, unless a statistic is asked for.
const MOST_LEVELS: u64 = 7;

impl<'a> Resolver<'a> {
    pub(super) fn named_kinds(&self) -> impl Iterator<Item = &Kind> {
        self.slots.clauses.iter().filter_map(Clause::named).flat_map(|records| records.leaves())
    }

    pub(super) fn structure_of(&self, kind: &Kind) -> Option<Structure> {
        let dataset = match &kind.name {
            Some(Name::Tests { dataset, .. }) => self.catalog.dataset(dataset),
            Some(Name::Term(_)) => None,
            _ => kind.home.as_ref().map_or(self.last_dataset(), |home| self.catalog.dataset(home)),
        };
        dataset.map(|own| own.structure())
    }

    pub(super) fn is_quantity(&self, field: &Attribute) -> bool {
        let is_scale =
            field.plays(&[Role::Grade]) || field.column(self.catalog).is_some_and(|own| own.distinct <= MOST_LEVELS);
        let is_wanted = !self.slots.statistics.is_empty()
            || self.needs_a_value()
            || !field.plays(&[Role::Grade])
                && (self.slots.has(&[Word::Summary, Word::Total]) || self.slots.ranking.is_some());
        field.is_numeric(self.catalog) && (is_wanted || !is_scale)
    }

    /// Whether it names a test whose results are numbers, and asks nothing of them.
    pub(super) fn is_measurement(&self, kind: &Kind) -> bool {
        let is_text = |(dataset, code): (&String, &String)| {
            let dataset = self.catalog.dataset(dataset)?;
            let results = dataset.parameter(code)?.values_of(dataset.role(Role::TextValue)?);
            results.iter().find(|result| result.starts_with(char::is_alphabetic)).map(drop)
        };
        let has_texts = matches!(&kind.name, Some(Name::Tests { dataset, codes, .. }) if codes.len() == 1 && is_text((dataset, &codes[0])).is_some());
        let is_named = kind.is_tests() || kind.is_implied() || kind.says(|one| matches!(one, Trait::Change(_)));
        self.structure_of(kind) == Some(Structure::Findings)
            && !kind.is_tested()
            && !kind.says(|one| *one == Trait::Shift)
            && kind.count.is_none()
            && (is_named && !has_texts || !self.slots.statistics.is_empty())
    }

    fn asks_who(&self) -> bool {
        self.slots.asked == Asked::Subjects
            && self.slots.asks(&[Asker::Which, Asker::List, Asker::Show])
            && self.question.tokens[0].key != "how"
    }

    /// Whether it names a method that is only of values.
    pub(super) fn needs_a_value(&self) -> bool {
        let summary = Measure::Summary { of: Vec::new(), statistics: Vec::new() };
        self.slots.methods.iter().any(|own| own.suits(&summary) && !own.suits(&Measure::default()))
    }

    pub(super) fn is_summary(&self) -> bool {
        let slots = &self.slots;
        let has_quantity = slots.fields.iter().any(|field| self.is_quantity(field))
            || self.named_kinds().any(|kind| self.is_measurement(kind));
        let is_extreme = slots.ranking.is_some_and(|own| own.scale != Scale::Frequency || own.n.is_some())
            || self.named_kinds().any(|kind| kind.pick.is_some());
        let was_summary = self.previous.is_some_and(|last| matches!(last.measure, Measure::Summary { .. }));
        let is_by_level = slots
            .fields
            .iter()
            .chain(
                slots
                    .splits
                    .iter()
                    .filter_map(|own| if let crate::phrase::Split::Field(field) = own { Some(field) } else { None }),
            )
            .any(|field| field.plays(&[Role::Grade, Role::RangeFlag, Role::BaselineRangeFlag]));
        let is_one_subject = slots.clauses.iter().any(|own| own.said.field() == Some(&Field::Role(Role::SubjectId)));
        let is_listed = slots.asks(&[Asker::List, Asker::Exists]) && slots.methods.is_empty() && !self.is_comparing
            || self.asks_who()
            || is_one_subject
            || slots.has_pronoun
                && self.previous.is_some_and(|last| matches!(last.measure, Measure::List(_)))
                && slots.fields.len() > 1
            || slots.asks(&[Asker::Show])
                && self.named_kinds().any(|kind| kind.quantifier.is_some() || kind.name == Some(Name::Same));
        let is_plain = !slots.is_counting()
            && !is_by_level
            && (!is_listed || is_extreme)
            && slots.counting.is_none()
            && slots.standard.is_none()
            && (is_extreme || !self.opens_with_subjects);
        !slots.statistics.is_empty()
            || has_quantity && is_plain
            || was_summary
                && slots.ranking.is_some_and(|own| own.scale == Scale::Size)
                && slots.clauses.is_empty()
                && !slots.is_counting()
    }

    /// Fields that stand alone beside a summary are what it is compared across.
    pub(super) fn take_loose_groups(&mut self, focus: &mut Option<Set<'a>>) -> Option<()> {
        for field in std::mem::take(&mut self.slots.fields) {
            let is_asked = self.slots.asked == Asked::Values(field.clone().into());
            need(is_asked || field.is_arm() || self.is_comparing)?;
            self.out.cost += if is_asked { 0 } else { crate::weights::LOOSE_FIELD };
            self.group_by(&field, true, focus)?;
        }
        Some(())
    }

    /// "How long were they treated" asks for the treatment's duration, and not for any record's.
    fn treatment_length(&mut self) {
        let is_of_treatment =
            self.named_kinds().next().is_none() && (self.says_treated || self.slots.has(&[Word::Treatment]));
        for field in self.slots.fields.iter_mut().filter(|field| is_of_treatment && field.plays(&[Role::Duration])) {
            field.place = Place::subject(Field::Role(Role::TreatmentDays));
            self.slots.cues.retain(|cue| *cue != Word::Treatment);
        }
    }

    pub(super) fn summary(&mut self) -> Option<()> {
        self.treatment_length();
        let mut statistics = std::mem::take(&mut self.slots.statistics);
        let is_stated = !statistics.is_empty();
        self.slots.statistics.clone_from(&statistics);
        let (quantities, others): (Vec<_>, Vec<_>) =
            self.slots.fields.iter().cloned().partition(|field| self.is_quantity(field));
        let counts_records = quantities.is_empty()
            && self.named_kinds().next().is_some_and(|kind| {
                !self.is_measurement(kind)
                    && (self.slots.is_per_subject
                        || self.slots.asks(&[Asker::HowMany]) && self.slots.asked == Asked::Records)
                    || kind.noun.is_some()
                        && self.slots.asks(&[Asker::HowMany])
                        && self.slots.asked == Asked::Records
                        && self.slots.is_per_subject
            });
        let counts_something = self.slots.is_counting()
            && !counts_records
            && !matches!(self.slots.asked, Asked::Unsaid | Asked::Values(_));
        need(
            !counts_something
                || self.slots.asked == Asked::Subjects
                    && self.slots.clauses.iter().all(|own| own.standing != super::slots::Standing::Predicate)
                    && self.asks_plain_count,
        )?;
        let mut focus = self.take_clauses(true, true)?;
        (self.slots.statistics, self.slots.fields) = (Vec::new(), others);
        quantities.iter().try_for_each(|field| self.holder(field, &mut focus))?;
        self.take_splits(&mut focus)?;
        self.take_loose_groups(&mut focus)?;

        // "How did it change over time" asks for its values.
        if self.slots.has(&[Word::HowDid])
            && self.draft.reading.groups.contains(&crate::logic::across(Role::Visit))
            && !self.says_baseline
        {
            focus.iter_mut().for_each(|set| set.measured = Field::Role(Role::Value));
        }
        let mut ranking = self.slots.ranking.take();
        let mut pick =
            focus.as_mut().and_then(|set| set.pick.take()).or(quantities.iter().find_map(|field| field.pick));
        let falls = focus.as_ref().is_some_and(|set| set.falls);
        let is_per_subject = std::mem::take(&mut self.slots.is_per_subject);
        let is_size = |pick: &mut Pick| matches!(pick, Pick::Highest | Pick::Lowest) && ranking.is_none();
        // "Mean peak ALT" takes each subject's highest first. With no other statistic, "highest" is the maximum.
        if let Some(own) = pick.take_if(|own| is_size(own) && !is_stated && (!is_per_subject || self.asks_who())) {
            ranking = Some(Ranking { n: None, lowest: (own == Pick::Lowest) != falls, scale: Scale::Size });
        }
        let lowest = ranking.is_some_and(|own| own.lowest != falls);
        let ranks_groups = ranking.is_some()
            && is_stated
            && matches!(&self.slots.asked, Asked::Values(field) if !quantities.contains(field));
        let ranks_subjects = ranking.is_some_and(|own| !ranks_groups && (self.asks_who() || own.n.is_some()));
        let extreme = if lowest { Pick::Lowest } else { Pick::Highest };
        if ranking.is_some() && !ranks_groups && !ranks_subjects {
            need(ranking?.scale != Scale::Frequency)?;
            if is_stated && is_per_subject && pick.is_none() {
                // "The highest mean per subject" takes each subject's mean first.
                need(statistics == [Statistic::Mean])?;
                (pick, statistics) = (Some(Pick::Mean), Vec::new());
            }
            need(!is_stated || pick.is_some() || self.ranking_is_last || statistics.len() > 1)?;
            statistics.push(if lowest { Statistic::Min } else { Statistic::Max });
        }
        if self.slots.has(&[Word::Total]) && statistics.is_empty() && (counts_records || !quantities.is_empty()) {
            statistics.push(Statistic::Sum);
        }
        let pick = match () {
            () if counts_records => Some(Pick::Count),
            () if ranks_subjects && is_stated => need(statistics == [Statistic::Mean]).map(|()| Some(Pick::Mean))?,
            () if ranks_subjects => pick.or(Some(extreme)),
            () if is_per_subject && self.slots.has(&[Word::Total]) => Some(Pick::Sum),
            () if is_per_subject && pick.is_none() && statistics == [Statistic::Mean] && quantities.is_empty() => {
                Some(Pick::Mean)
            }
            () => pick,
        };
        let unit = self.slots.unit.take().and_then(|unit| if let Unit::Time(unit) = unit { Some(unit) } else { None });
        let mut fields: Vec<_> =
            quantities.iter().map(|own| (own.place.field.clone(), own.place.is_subject())).collect();
        match &focus {
            Some(_) if counts_records => fields.push((Field::Role(Role::SubjectId), false)),
            Some(set)
                if set.dataset.structure() == Structure::TimeToEvent
                    && quantities.iter().any(|own| own.plays(&[Role::StartDay])) =>
            {
                return None;
            }
            Some(set) if fields.is_empty() => {
                need(is_findings(set.dataset) || set.is_implied)?;
                fields.extend(is_findings(set.dataset).then(|| (set.measured.clone(), false)));
            }
            _ => need(!fields.is_empty() || self.previous.is_some())?,
        }
        fields.dedup();
        let is_of_records = fields.iter().any(|(_, is_subject)| !is_subject);
        need(fields.iter().all(|(_, is_subject)| *is_subject != is_of_records))?;
        let target = |(field, is_subject): (Field, bool)| {
            let field = unit
                .filter(|_| field != Field::Role(Role::Age) && !counts_records)
                .map_or(field.clone(), |unit| Field::In(field.into(), unit));
            match focus.as_ref().filter(|_| !is_subject).map(|set| (set, pick)) {
                Some((set, Some(pick))) => {
                    Target::Subject(Field::PerSubject { pick, field: field.into(), records: set.records() })
                }
                Some(_) => Target::Record(field),
                None => Target::Subject(field),
            }
        };
        let of: Vec<_> = fields.into_iter().map(target).collect();
        if let Some(set) = &focus {
            self.out.is_guess |= set.is_implied
                && self.previous.is_none()
                && set.records().filters.is_empty()
                && quantities.iter().any(|own| own.plays(&[Role::Duration]));
            self.draft.focus_is_implied = set.is_implied;
            self.draft.reading.records = Some(set.records()).filter(|_| pick.is_none());
            if quantities.iter().any(|own| own.plays(&[Role::StartDay])) && !is_findings(set.dataset) {
                // The study's own endpoint of that kind may be what was meant.
                let has_endpoint = self
                    .catalog
                    .datasets
                    .iter()
                    .flat_map(|own| &own.parameters)
                    .any(|own| own.name.to_lowercase().starts_with("time to first"));
                self.out.is_guess |=
                    has_endpoint && self.question.text.to_lowercase().contains("time to") && !self.types(&["onset"]);
                self.out
                    .notes
                    .push("This is among subjects who had the event. It is not a Kaplan-Meier estimate.".to_owned());
            }
        }
        self.slots.take(&[Word::Lasting, Word::Onset]);
        self.slots
            .counting
            .take_if(|unit| *unit == Counted::Records && focus.is_some() || pick.is_some() || self.previous.is_some());
        let is_own = !of.is_empty() && !self.draft.focus_is_implied;
        self.draft.says_measure = !statistics.is_empty()
            || ranks_subjects
            || self.slots.has(&[Word::Summary, Word::Distribution])
            || self.draft.mode == Mode::Narrow && is_own;
        let n = ranking.and_then(|own| own.n).unwrap_or(1);
        let reading = &mut self.draft.reading;
        if ranks_subjects {
            reading.top = Some(Top { n, by: Rank::Value(of.first()?.clone()), lowest, per_group: false });
            reading.measure = Measure::List(Counted::Subjects);
            return Some(());
        }
        if ranks_groups {
            let tally = [(Statistic::Mean, Tally::Mean), (Statistic::Median, Tally::Median)]
                .into_iter()
                .find(|own| statistics.contains(&own.0))?
                .1;
            reading.top = Some(Top { n, by: Rank::Tally(tally), lowest, per_group: false });
        }
        reading.measure = Measure::Summary { of, statistics };
        Some(())
    }
}
