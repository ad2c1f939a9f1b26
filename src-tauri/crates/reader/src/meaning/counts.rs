//! Questions that count, list or rank subjects, records or the values of a field.

use sage_catalog::{Role, Structure};
use sage_plan::{Field, Grouping, Having, Logic, Measure, Op, Pick, Rank, Tally, Target, Top, Unit};

use super::Resolver;
use super::sets::Set;
use super::slots::Asked;
use crate::chart::need;
use crate::logic::{across, describes_subjects, is_findings};
use crate::phrase::{Asker, Attribute, Ranking, Scale, Split};
use crate::sense::Word;

/// How many are shown for "the most common events".
const USUAL_TOP: u32 = 10;
/// In a longer question than this, a field with no "by" before it is not a note of what to split by.
const MOST_NOTED: usize = 12;
const ANY_SUBJECT: Having = Having::new(Tally::Subjects, Op::AtLeast, 1.0);

impl<'a> Resolver<'a> {
    fn is_one_subject(&self) -> bool {
        self.slots.clauses.iter().any(|clause| clause.said.field() == Some(&Field::Role(Role::SubjectId)))
    }

    /// "Which" and "list" ask for the subjects or records themselves, and so does "show" where nothing is split.
    fn is_listing(&self) -> bool {
        let slots = &self.slots;
        let is_by_arm = |split: &Split| matches!(split, Split::Field(field) if field.is_arm());
        let is_split = !slots.splits.iter().all(|own| {
            is_by_arm(own) && slots.asks(&[Asker::List, Asker::Which]) && slots.asked == Asked::Subjects
                || is_by_arm(own) && slots.asks(&[Asker::List])
        });
        let is_table = self.is_comparing
            || slots.has(&[Word::Distribution, Word::Table, Word::Summary])
            || slots.ranking.is_some()
            || slots.having.is_some();
        let shows = slots.asks(&[Asker::Show])
            && !is_table
            && !slots.clauses.iter().all(|own| {
                own.said.describes() && self.previous.is_some() && !slots.has_pronoun && slots.asked == Asked::Unsaid
            })
            || slots.asks(&[Asker::Show]) && slots.has_pronoun && !is_table;
        let is_asked = slots.asks(&[Asker::List, Asker::Which])
            || shows
            || slots.has(&[Word::WhenDid])
            || self.is_one_subject() && !slots.asks(&[Asker::Exists]);
        let is_of_values = matches!(&slots.asked, Asked::Values(_)) && !self.is_one_subject() && !slots.has_pronoun;
        let is_why = self.draft.asks_why && !slots.lists_subjects;
        is_asked
            && !slots.is_counting()
            && !is_split
            && !is_of_values
            && !is_why
            && !self.draft.reading.groups.iter().any(Grouping::splits_subjects)
            && slots.methods.is_empty()
            && slots.standard.is_none()
    }

    pub(super) fn count(&mut self) -> Option<()> {
        let (is_one_subject, is_counting) = (self.is_one_subject(), self.slots.is_counting());
        let is_ranking = self.slots.ranking.is_some();
        // "Which AEs" asks for their terms, and "list the AEs" for the records.
        let names_kinds = self.slots.asked == Asked::Records
            && self.slots.asks(&[Asker::Which, Asker::What])
            && !self.slots.asks(&[Asker::List])
            && !is_one_subject
            && !self.slots.has(&[Word::WhenDid])
            && (!is_counting || self.slots.askers == [Asker::Which, Asker::HowMany]);
        let mut is_listing = self.is_listing() && !(is_ranking && self.slots.asked != Asked::Subjects);
        let mut lists_records = self.slots.take(&[Word::WhenDid]);
        if is_listing && !names_kinds {
            // A listing has its usual columns, so naming some of them adds nothing.
            lists_records |= self.slots.fields.iter().any(|field| !field.place.is_subject());
            need(self.slots.fields.drain(..).all(|field| !matches!(field.place.field, Field::Column(_))))?;
            (self.slots.splits, self.draft.reading.groups) = (Vec::new(), Vec::new());
        }
        let values = if let Asked::Values(field) = &self.slots.asked {
            Some(Attribute::clone(field)).filter(|_| !is_listing)
        } else {
            None
        };
        let counts_values =
            values.is_some() && self.slots.counts_values && !self.slots.asks(&[Asker::Which]) && !is_ranking;
        let is_distribution = |field: &Attribute| {
            field.place.is_subject()
                && !field.is_arm()
                && !is_counting
                && values.as_ref().is_none_or(|asked| asked != field || !self.slots.asks(&[Asker::Which]))
        };
        let has_outcome = self.slots.fields.iter().any(is_distribution) && !self.is_comparing || self.draft.asks_why;
        let mut focus = self.take_clauses(has_outcome, false)?;
        self.take_splits(&mut focus)?;

        let mut measure = None;
        for field in std::mem::take(&mut self.slots.fields) {
            let is_asked = values.as_ref() == Some(&field);
            if is_asked && counts_values {
                need(!field.is_numeric(self.catalog) && self.is_plural(&field.words) || self.slots.is_distinct)?;
                self.holder(&field, &mut focus)?;
                self.draft.reading.having.take_if(|having| *having == ANY_SUBJECT);
                let own = field.place.field.clone();
                measure = Some(Measure::Distinct(if field.place.is_subject() {
                    Target::Subject(own)
                } else {
                    Target::Record(own)
                }));
                continue;
            }
            // In "how many had ...", a field that nothing asks to group by was meant as something else.
            let is_wanted = is_asked
                || !is_counting
                || self.is_comparing
                || self.slots.has(&[Word::Distribution, Word::Table, Word::Summary, Word::Each])
                || field.pick.is_some()
                || self.slots.asked == Asked::Unsaid
                || self.slots.asks(&[Asker::Rate]);
            need(is_asked || !self.is_quantity(&field) || self.slots.has(&[Word::Distribution]))?;
            need(
                is_wanted
                    && (!field.plays(&[Role::Visit]) || is_asked || self.slots.has(&[Word::Distribution, Word::Table])),
            )?;
            self.out.cost += if is_asked { 0 } else { crate::weights::LOOSE_FIELD };
            let is_cued = is_asked
                || self.slots.counts_records
                    && self.slots.asked == Asked::Records
                    && self.question.tokens[..field.words.start].is_empty()
                || focus.is_none() && self.draft.reading.conditions.is_empty()
                || is_ranking
                || has_outcome
                || self.draft.reading.having.is_some()
                || field.is_arm()
                || field.pick.is_some()
                || self.is_comparing
                || self.slots.has(&[Word::Distribution, Word::Table, Word::Summary, Word::Each]);
            self.out.is_guess |= !is_cued && self.question.tokens.len() > MOST_NOTED;
            let has_other_outcome = focus.is_some() || !self.draft.reading.conditions.is_empty();
            self.group_by(
                &field,
                has_other_outcome && !has_outcome || is_asked && (is_ranking || self.draft.reading.having.is_some()),
                &mut focus,
            )?;
        }
        if let Some(set) = &mut focus {
            let kind = self.kind_of(set);
            let has_lines = self.draft.reading.groups.iter().any(|group| !group.splits_subjects());
            let is_limited = is_ranking || self.draft.reading.having.is_some();
            let ranks_kinds = is_limited
                && values.is_none()
                && (self.slots.asked != Asked::Subjects
                    || self.slots.askers.len() > 1 && self.slots.asks(&[Asker::HowMany])
                    || self.types(&["common", "frequen"])
                    || !self.slots.asks(&[Asker::Which, Asker::List, Asker::Show, Asker::What])
                        && self.slots.ranking.is_none_or(|own| own.scale == Scale::Frequency));
            let is_result = kind == Role::TextValue && !set.is_tested && set.name.is_some() && !is_listing;
            let has_kinds = set.dataset.structure() == Structure::Occurrence
                || set.name.is_none()
                || kind == Role::TextValue && !set.is_tested;
            if set.is_shift_table {
                self.shift_table(set);
            } else if self.slots.is_distinct && values.is_none() && is_counting {
                measure = Some(Measure::Distinct(Target::Record(Field::Role(kind))));
            } else if !has_lines
                && (is_result
                    || kind != Role::Value
                        && (ranks_kinds || names_kinds && has_kinds || self.slots.is_distinct && values.is_none()))
            {
                self.add_group(across(kind));
                is_listing = false;
            } else {
                self.out.is_guess |=
                    self.is_only_measured(set) && !has_lines && !is_listing && self.slots.asked != Asked::Records;
            }
            self.draft.focus_is_implied = set.is_implied
                || self.slots.has_pronoun && self.slots.has(&[Word::It]) && set.records().filters.is_empty();
            self.draft.reading.records = Some(set.records());
        }
        if values.as_ref().is_some_and(|field| field.place.is_subject())
            && self.slots.askers == [Asker::Which]
            && !is_ranking
        {
            self.keep_groups_with_hits(focus.is_some());
        }

        let has_lines =
            self.draft.reading.groups.iter().any(|group| matches!(group, Grouping::Across(Target::Record(_))));
        let is_records = self.slots.asked == Asked::Records
            && (is_listing
                || self.slots.asks(&[Asker::HowMany]) && !names_kinds
                || self.slots.asks(&[Asker::Percent]) && !self.slots.asks(&[Asker::Rate]) && !has_lines)
            || is_listing
                && (lists_records || is_one_subject && self.slots.asked != Asked::Subjects && focus.is_some());
        let counting = self.slots.counting.take();
        self.draft.rejects_unit = counting.is_some();
        let tally = self.slots.ranked_by.take().or(counting
            .filter(|_| is_ranking)
            .map(|unit| if unit == Unit::Records { Tally::Records } else { Tally::Subjects }));
        let is_records = is_records
            || is_listing
                && self.slots.asks(&[Asker::List])
                && self.slots.asked == Asked::Unsaid
                && self.says_noun
                && !self.names_subjects
                && self.previous.is_none()
                && !self.question.tokens.iter().any(|token| ["id", "ids"].contains(&token.key.as_str()))
            || values.is_some() && self.slots.counts_records;
        let is_records = counting.map_or(
            is_records && tally != Some(Tally::Subjects) || tally == Some(Tally::Records) && focus.is_some(),
            |unit| unit == Unit::Records,
        );
        let has_last = self.previous.is_some_and(|last| last.records.is_some());
        need(!is_records || focus.is_some() || has_last)?;
        self.out.is_guess |=
            is_records && is_counting && focus.as_ref().is_some_and(|set| set.records().imputation().is_some());
        let unit = if is_records { Unit::Records } else { Unit::Subjects };
        let is_share = is_records
            && self.slots.asks(&[Asker::Percent])
            && !self.slots.asks(&[Asker::HowMany, Asker::Rate])
            && self.says_noun
            && !self.types(&["responder", "remitter"]);

        let is_said = self.slots.asked != Asked::Unsaid
            || counting.is_some()
            || self.has_verb && (!self.draft.refers_back || focus.as_ref().is_none_or(|set| !set.is_implied));
        self.draft.says_measure =
            is_counting || is_listing || measure.is_some() || self.slots.asks(&[Asker::Exists]) || counting.is_some();
        self.draft.says_unit = is_said && (is_counting || is_listing || counting.is_some());
        self.draft.counts_last_records = is_records
            && focus
                .as_ref()
                .is_none_or(|set| (set.is_implied || counting.is_some()) && set.records().filters.is_empty());
        self.draft.only_says_percent = self.slots.askers == [Asker::Percent] && self.draft.is_terse;
        self.draft.reading.measure = match measure {
            Some(measure) => measure,
            None if is_share => self.share(focus.as_ref()?),
            None if is_listing => Measure::List(unit),
            None if self.slots.asks(&[Asker::Exists]) && !is_counting && self.draft.reading.groups.is_empty() => {
                Measure::Exists
            }
            None => Measure::Count(if self.slots.asks(&[Asker::Percent]) && counting.is_none() {
                Unit::Subjects
            } else {
                unit
            }),
        };
        match self.slots.ranking.take() {
            Some(ranking) => self.rank(ranking, tally, values.as_ref(), focus.as_ref())?,
            None if self.previous.is_some_and(|last| last.top.is_some()) || tally.is_none() => self.draft.tally = tally,
            None => need(self.draft.reading.groups.iter().any(|own| *own != Grouping::By(Field::Arm)))?,
        }
        self.slots.is_per_subject &= !self.draft.reading.groups.iter().any(|group| matches!(group, Grouping::Worst(_)))
            && focus.is_none_or(|set| set.pick.is_none())
            && self.draft.reading.top.is_none();
        Some(())
    }

    /// Of "severe events were serious", what follows the verb is the share and the rest is the whole.
    fn share(&mut self, set: &Set) -> Measure {
        let is_breakdown = self.draft.reading.groups.iter().any(|group| !group.splits_subjects());
        let mut whole = set.records();
        let part = match () {
            () if self.has_predicate
                && !set.tests.is_empty()
                && !set.tests.iter().all(|own| matches!(own, Logic::Is(sage_plan::Detail::Parameters(_)))) =>
            {
                set.tests.clone()
            }
            () if is_breakdown => Vec::new(),
            () if is_findings(set.dataset) => set.tests.clone(),
            () => Vec::from_iter(set.last_said.clone()),
        };
        whole.filters.retain(|filter| !part.contains(filter));
        self.draft.reading.records = Some(whole);
        Measure::Share(part)
    }

    /// "Which sites had a death" keeps the sites with one, and "which sites had no deaths" those with none.
    fn keep_groups_with_hits(&mut self, has_records: bool) {
        let reading = &mut self.draft.reading;
        if reading.having.is_none()
            && (has_records
                || !reading.conditions.iter().all(describes_subjects)
                || self.has_verb && !reading.conditions.is_empty())
        {
            let none = reading.conditions.last_mut().filter(|last| matches!(last, Logic::Not(_)) && !has_records);
            let is_none = none.map(|last| *last = last.clone().negated()).is_some();
            reading.having = Some(if is_none { Having::new(Tally::Subjects, Op::Equal, 0.0) } else { ANY_SUBJECT });
        }
    }

    fn rank(
        &mut self,
        ranking: Ranking,
        tally: Option<Tally>,
        values: Option<&Attribute>,
        focus: Option<&Set>,
    ) -> Option<()> {
        let says_episodes = self.types(&["occurrenc", "episod"]);
        let is_plural = values.map_or(self.names_many, |field| self.is_plural(&field.words));
        let reading = &mut self.draft.reading;
        let by_rate =
            self.slots.asks(&[Asker::Percent, Asker::Rate]) && reading.groups.iter().all(Grouping::splits_subjects);
        need(
            ranking.scale != Scale::Size || self.slots.asks(&[Asker::Percent, Asker::Rate]) || self.previous.is_some(),
        )?;
        need(ranking.scale == Scale::Frequency || self.slots.askers != [Asker::HowMany])?;
        let counts_records = ranking.scale == Scale::Number
            && self.says_noun
            && focus.is_some()
            && (values.is_some() || says_episodes)
            && !self.names_subjects;
        let by = match reading.records.take_if(|_| reading.groups.is_empty() && self.slots.asked == Asked::Subjects) {
            Some(records) => {
                reading.measure = Measure::List(Unit::Subjects);
                let field = Field::Role(Role::SubjectId).into();
                Rank::Value(Target::Subject(Field::PerSubject { pick: Pick::Count, field, records }))
            }
            None if reading.groups.is_empty() && self.previous.is_none() => return None,
            None => Rank::Tally(tally.unwrap_or(match () {
                () if by_rate => Tally::Percent,
                () if counts_records => Tally::Records,
                () => Tally::Subjects,
            })),
        };
        let n = ranking.n.unwrap_or(if is_plural && matches!(by, Rank::Tally(_)) && ranking.scale != Scale::Size {
            USUAL_TOP
        } else {
            1
        });
        let per_group =
            self.says_each && reading.groups.len() > 1 && reading.groups.iter().any(Grouping::splits_subjects);
        reading.top = Some(Top { n, by, lowest: ranking.lowest, per_group });
        Some(())
    }
}
