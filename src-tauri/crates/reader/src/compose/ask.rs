//! What the question asks for: a count, a listing, a ranking or a summary, and of what.

use sage_catalog::{Role, Structure};
use sage_plan::{Detail, Fact, Field, Grouping, Having, Logic, Measure, Op, Population, Tally, Target, Unit};

use super::Composer;
use super::asked::Asked;
use super::clauses::Clause;
use super::parts::Part;
use crate::sense::Word;
use crate::weights;

const ANY_SUBJECT: Having = Having::new(Tally::Subjects, Op::AtLeast, 1.0);

impl Composer<'_> {
    pub(super) fn ask(&mut self) {
        let tally = self.ranking_tally();
        let mut grouped = self.groups();
        for place in 0..self.items.len() {
            let is_worst = self.is(place, &[Word::Worst, Word::Highest]) && !self.has_statistic();
            if let Some((grouping, frame, _)) = is_worst.then(|| self.worst(place)).flatten() {
                self.add_grouping(grouping);
                grouped = frame;
            } else if self.is(place, &[Word::Why])
                && self.has(&[Word::List, Word::Who])
                && self.follows(place, &[Word::Those], &[Word::With, Word::And])
            {
                self.mark_used(place);
            } else if let Some(grouping) = self.is(place, &[Word::Why]).then(|| self.reasons(place)).flatten() {
                self.add_grouping(grouping);
            }
        }
        self.having();
        self.rank_groups_by_summary();
        match self.survival().or_else(|| self.summary()) {
            Some(summarised) => {
                // Only the summarised records can be grouped by what they hold.
                let other = grouped.filter(|frame| summarised.frame.is_some_and(|own| own != *frame));
                let other = other.and_then(|frame| self.items.iter().find(|item| item.part == Part::Frame(frame)));
                self.out.unplaced.extend(other.map(|item| item.span.clone()));
                self.take_remaining_fields(true);
                let clauses = self.clauses(summarised.frame);
                let reading = &mut self.draft.reading;
                reading.cohort.extend(clauses.into_iter().map(|clause| clause.criterion));
                self.items.retain(|item| summarised.frame.is_none_or(|index| item.part != Part::Frame(index)));
            }
            None => self.count_or_list(grouped, tally),
        }
        self.complete_groups();
        let distributions =
            self.draft.reading.groups.iter().filter(|group| matches!(group, Grouping::Across(Target::Subject(_))));
        if distributions.count() > 1 && self.has(&[Word::And]) && !self.question.text.to_lowercase().contains("cross") {
            self.out.guesses += 1;
            self.out.notes.push(
                "These are crossed with each other. For each on its own, ask for the demographics table.".to_owned(),
            );
        }
        let reading = &mut self.draft.reading;
        if self.draft.implies_safety
            && reading.population.is_none()
            && reading.record_sets().is_empty()
            && reading
                .facts()
                .all(|fact| matches!(fact, Fact::Test(test) if !matches!(test.field, Field::ExitReason(_))))
            && self.previous.is_none()
        {
            reading.population = Some(Population::Safety);
        }
    }

    /// Every field that is still unplaced is something to break the result down by.
    fn take_remaining_fields(&mut self, is_by: bool) -> Option<usize> {
        let mut grouped = None;
        for place in 0..self.items.len() {
            let is_limit = self.plays(place, Role::UpperLimit) || self.plays(place, Role::LowerLimit);
            let is_date = self.field(place).and_then(|field| self.column(field)).is_some_and(|column| {
                column.distinct > 60 && column.kind != sage_catalog::Kind::Text || column.name.ends_with("DTC")
            });
            // "In any arm" and "at any post-baseline visit" group nothing.
            let is_any_visit = self.plays(place, Role::Visit) && !self.follows(place, &[], &[Word::Which]);
            let is_just_where = self.plays(place, Role::Site)
                && matches!(self.part(place.wrapping_sub(1)), Some(Part::Criterion(_)))
                && self.touches(place - 1)
                && !self.follows(place - 1, &[], &[Word::HowMany, Word::Which]);
            // "The flare endpoint" and "rash as their only event term" have one kind, which is already named.
            let is_named_again = self.frame_at(place.wrapping_sub(1)).is_some_and(|frame| {
                let is_one_term = matches!(self.frames[frame].members.as_slice(), [Logic::Is(Detail::Terms(terms))] if terms.len() == 1);
                self.plays(place, Role::Term) && is_one_term || self.plays(place, Role::ParameterName) && self.frames[frame].members.len() == 1 && self.parameters_of(frame).len() == 1
            });
            if is_any_visit
                || is_named_again
                || is_just_where
                || self.is_arm_field(place)
                    && self.follows(place, &[], &[Word::All, Word::Both, Word::Either])
                    && !self.has(&[Word::Compare])
            {
                self.mark_used(place);
            } else if let Some(named) = (!is_limit && !is_date).then(|| self.take_field(place)).flatten() {
                self.out.cost += weights::LOOSE_FIELD;
                // In "how many had ...", a field that nothing asks to group by was probably meant as something else.
                let follows_count = self.find(&[Word::HowMany]).is_some_and(|count| count + 2 < place);
                self.out.guesses += u8::from(
                    follows_count && !self.has(&[Word::Distribution, Word::Compare, Word::Which, Word::Versus]),
                );
                let grouping = self.grouping_of(named.field, named.frame, is_by);
                self.add_grouping(grouping);
                grouped = named.frame.or(grouped);
            }
        }
        grouped
    }

    fn count_or_list(&mut self, mut grouped: Option<usize>, tally: Option<Tally>) {
        let asked = self.asked();
        // "How many sites had at least one patient" counts those that had any.
        let counts_groups =
            matches!(asked, Asked::Values(_)) && self.has(&[Word::HowMany]) && self.draft.reading.groups.is_empty();
        self.draft.reading.having.take_if(|having| counts_groups && *having == ANY_SUBJECT);
        let is_ranking = self.has(&[Word::MostCommon, Word::LeastCommon])
            || self.has(&[Word::Highest, Word::Lowest]) && self.has(&[Word::Which]);
        let is_counting = self.has(&[Word::HowMany, Word::Percent, Word::Rate]) && !self.is_aside_count();
        let wants_kinds = is_ranking || self.draft.reading.having.is_some() || self.has(&[Word::Different]);
        let mut measure = None;
        let mut noun = None;
        match asked {
            Asked::Values(place)
                if self.has(&[Word::HowMany])
                    && !self.field(place).is_some_and(|field| matches!(field.field, Field::Column(_)))
                    && !wants_kinds_of_groups(self, is_ranking)
                    && self.follows(place, &[Word::Different, Word::Of, Word::Study], &[Word::HowMany])
                    || self.has(&[Word::Different]) && is_counting && matches!(asked, Asked::Values(_)) =>
            {
                if let Some(named) = self.take_field(place) {
                    grouped = named.frame.or(grouped);
                    measure = Some(Measure::Distinct(if named.frame.is_some() {
                        Target::Record(named.field)
                    } else {
                        Target::Subject(named.field)
                    }));
                }
            }
            Asked::Values(place) => noun = Some(place),
            Asked::Records { frame, place } => {
                noun = Some(place);
                let has_kinds =
                    self.draft.reading.groups.iter().any(|group| matches!(group, Grouping::Across(Target::Record(_))))
                        || (0..self.items.len())
                            .any(|other| self.field(other).is_some_and(|field| !field.is_subject()));
                let names_kinds = self.has(&[Word::Which])
                    && !is_counting
                    && self.frames[frame].kinds.is_empty()
                    && (self.frames[frame].dataset.structure() == Structure::Occurrence
                        || self.frames[frame].members.is_empty()
                        || self.kind_of(frame) == Some(Field::Role(Role::TextValue)));
                match self
                    .kind_of(frame)
                    .filter(|kind| (wants_kinds || names_kinds) && !has_kinds && *kind != Field::Role(Role::Value))
                {
                    Some(kind) if is_counting && !is_ranking && self.has(&[Word::Different]) => {
                        measure = Some(Measure::Distinct(Target::Record(kind)))
                    }
                    Some(kind) => self.add_grouping(Grouping::Across(Target::Record(kind))),
                    None => {}
                }
                grouped = Some(frame);
            }
            Asked::Subjects | Asked::Unsaid => {}
        }
        let is_listing = !is_counting
            && measure.is_none()
            && self
                .draft
                .reading
                .groups
                .iter()
                .all(|group| self.has(&[Word::List]) && *group == Grouping::By(Field::Arm))
            && (self.has(&[Word::List, Word::Which])
                || self.asks_when()
                || asked == Asked::Subjects
                    && (0..self.items.len()).any(|place| self.is(place, &[Word::Who]) && !self.is_relative(place))
                || self.has(&[Word::Show])
                    && !self.has(&[Word::Compare, Word::Versus, Word::Distribution])
                    && (self.previous.is_none()
                        || !self.frames.is_empty()
                        || self.has(&[
                            Word::Subjects,
                            Word::Those,
                            Word::One,
                            Word::Who,
                            Word::Records,
                            Word::Occurrences,
                        ])
                        || self.items.iter().any(
                            |item| matches!(&item.part, Part::Criterion(own) if !super::describes_subjects(own)),
                        )));
        let mut lists_records = false;
        if is_listing && !matches!(asked, Asked::Values(_)) {
            lists_records = self.take_listed_fields() || self.asks_when();
            self.draft.reading.groups.clear();
        }
        grouped = self
            .take_remaining_fields(if matches!(asked, Asked::Values(_)) {
                is_ranking || self.draft.reading.having.is_some()
            } else {
                is_counting && !self.has(&[Word::Distribution])
            })
            .or(grouped);
        grouped = self.group_bare_results(wants_kinds && measure.is_none(), is_listing).or(grouped);
        let subjects_ranked = is_ranking && asked == Asked::Subjects && self.draft.reading.groups.is_empty();
        self.draft.wanted_frame = grouped;
        let mut clauses = self.clauses(None);
        if matches!(asked, Asked::Values(_))
            && grouped.is_none()
            && measure.is_none()
            && !is_ranking
            && !self.has(&[Word::Percent])
            && self.has(&[Word::Which])
        {
            self.keep_groups_with_hits(&mut clauses);
        }
        let focus = self.take_focus(&mut clauses, grouped);
        for clause in clauses {
            let reading = &mut self.draft.reading;
            if clause.is_cohort { &mut reading.cohort } else { &mut reading.conditions }.push(clause.criterion);
        }
        let is_one_subject = self
            .draft
            .reading
            .facts()
            .any(|fact| matches!(fact, Fact::Test(test) if test.field == Field::Role(Role::SubjectId)));
        let is_records = matches!(asked, Asked::Records { frame, .. } if Some(frame) == focus)
            || (lists_records || asked == Asked::Unsaid && is_one_subject) && focus.is_some();
        let is_of_kinds =
            self.draft.reading.groups.iter().any(|group| matches!(group, Grouping::Across(Target::Record(_))))
                && !self.has(&[Word::HowMany]);
        // A rate is a percent of subjects, whatever it is the rate of.
        let is_rate = self.has(&[Word::Rate]) && !self.has(&[Word::HowMany]);
        let unit = if is_records && !is_of_kinds && !is_rate && tally != Some(Tally::Subjects)
            || tally == Some(Tally::Records) && focus.is_some()
        {
            Unit::Records
        } else {
            Unit::Subjects
        };
        let is_listing = (is_listing || is_one_subject && !is_counting && !self.has(&[Word::Exists]))
            && self.draft.reading.groups.is_empty();
        let shared = focus.filter(|frame| is_records && self.has(&[Word::Percent]) && self.is_percent_of(*frame));
        let counts_records = self
            .find(&[Word::HowMany, Word::List])
            .is_some_and(|cue| self.is(self.skip(cue + 1, &[Word::Of, Word::Those]), &[Word::Records]))
            && self.previous.is_some_and(|previous| previous.records.is_some());
        let counts_records =
            counts_records || lists_records && self.previous.is_some_and(|previous| previous.records.is_some());
        let unit = if counts_records && self.draft.reading.facts().next().is_none() && focus.is_none() {
            Unit::Records
        } else {
            unit
        };
        self.draft.only_says_percent = self.has(&[Word::Percent]) && self.draft.is_terse;
        self.draft.counts_last_records = unit == Unit::Records && focus.is_none();
        self.draft.says_unit = (asked != Asked::Unsaid || counts_records) && (is_counting || is_listing);
        self.draft.says_measure = is_counting || is_listing || measure.is_some() || self.has(&[Word::Exists]);
        self.draft.reading.measure = measure.or_else(|| shared.map(|frame| self.share(frame))).unwrap_or(match () {
            () if is_listing => Measure::List(unit),
            () if self.has(&[Word::Exists]) && !is_counting && self.draft.reading.groups.is_empty() => Measure::Exists,
            () => Measure::Count(unit),
        });
        if is_ranking {
            self.rank(noun, tally, subjects_ranked);
        } else {
            self.draft.tally = tally;
        }
    }

    /// "When did it start" is answered by the records, which have their days.
    fn asks_when(&self) -> bool {
        matches!(self.question.tokens, [first, second, ..] if first.key == "when" && ["did", "was", "were", "do"].contains(&second.typed.to_lowercase().as_str()))
    }

    /// A listing has its usual columns, so naming some of them adds nothing. Says whether any is a record's.
    fn take_listed_fields(&mut self) -> bool {
        let of_records = |composer: &Self| {
            (0..composer.items.len())
                .filter(|place| composer.field(*place).is_some_and(|field| !field.is_subject()))
                .count()
        };
        let before = of_records(self);
        for place in 0..self.items.len() {
            if self
                .field(place)
                .is_some_and(|field| matches!(field.field, Field::Arm | Field::Role(_) | Field::ExitReason(_)))
                && !self.plays(place, Role::UpperLimit)
                && !self.plays(place, Role::LowerLimit)
                && self.follows(
                    place,
                    &[Word::Those, Word::Be, Word::Which, Word::Subjects],
                    if self.draft.refers_back {
                        &[Word::With, Word::And, Word::Comma, Word::List]
                    } else {
                        &[Word::With, Word::And, Word::Comma]
                    },
                )
            {
                self.mark_used(place);
            }
        }
        of_records(self) < before
    }

    /// A result that is named with nothing said of it, such as "best response by arm", is broken down by its values.
    fn group_bare_results(&mut self, wants_kinds: bool, is_listing: bool) -> Option<usize> {
        let has_kinds =
            self.draft.reading.groups.iter().any(|group| !matches!(group, Grouping::By(_) | Grouping::Cohorts(_)));
        let frames: Vec<_> = self
            .items
            .iter()
            .filter_map(|item| if let Part::Frame(index) = item.part { Some(index) } else { None })
            .collect();
        if let Some(index) = frames.iter().copied().find(|index| self.frames[*index].is_shift_table) {
            self.shift_table(index);
            return Some(index);
        }
        let index = frames.into_iter().find(|index| {
            let frame = &self.frames[*index];
            let is_result = !frame.is_tested
                && !frame.members.is_empty()
                && self.kind_of(*index) == Some(Field::Role(Role::TextValue));
            let is_ranked = wants_kinds
                && (self.draft.reading.groups.is_empty()
                    || self.draft.reading.having.is_some()
                        && self.draft.reading.groups == [Grouping::By(Field::Arm)]
                        && !self.has(&[Word::Which]))
                && !self.has(&[Word::Who])
                && self.find(&[Word::Subjects]).is_none_or(|subjects| !self.follows(subjects, &[], &[Word::Which]));
            !has_kinds && !is_listing && (is_result || is_ranked)
        })?;
        self.add_grouping(Grouping::Across(Target::Record(self.kind_of(index)?)));
        Some(index)
    }

    /// The records that the question is about: those it groups or counts, else the last that a subject must have.
    fn take_focus(&mut self, clauses: &mut Vec<Clause>, wanted: Option<usize>) -> Option<usize> {
        let has_kinds = |clause: &Clause| clause.frame.is_some_and(|frame| !self.frames[frame].kinds.is_empty());
        let place = clauses
            .iter()
            .position(|clause| wanted.is_some() && clause.frame == wanted)
            .or_else(|| clauses.iter().position(has_kinds));
        let is_distribution =
            self.draft.reading.groups.iter().any(|group| matches!(group, Grouping::Across(Target::Subject(_))));
        let place = place.or_else(|| {
            clauses.iter().rposition(|clause| clause.frame.is_some() && !clause.is_cohort && !is_distribution)
        })?;
        let index = clauses.remove(place).frame?;
        let is_one_subject = clauses
            .iter()
            .any(|clause| super::clauses::tested_field(&clause.criterion) == Some(&Field::Role(Role::SubjectId)));
        let frame = &self.frames[index];
        self.draft.focus_is_implied = frame.is_implied;
        self.draft.reading.records = Some(frame.records());
        let names_visits = frame
            .filters
            .iter()
            .flat_map(Logic::leaves)
            .any(|detail| matches!(detail, Detail::Visits(visits) if visits.len() > 1));
        let is_listed = names_visits
            && self.question.tokens.iter().any(|token| token.key == "and")
            && !self.question.tokens.iter().any(|token| token.key == "between");
        self.draft.reading.groups.extend((!frame.kinds.is_empty()).then(|| Grouping::Kinds(frame.kinds.clone())));
        // One subject's results are listed in their order anyway.
        if frame.is_findings() && (self.take(&[Word::Trend]) || is_listed) && !is_one_subject {
            self.add_grouping(Grouping::Across(Target::Record(Field::Role(Role::Visit))));
        }
        Some(index)
    }
}

/// Whether "how many sites" is really asking which groups pass a limit.
fn wants_kinds_of_groups(composer: &Composer, is_ranking: bool) -> bool {
    is_ranking || composer.draft.reading.having.is_some()
}
