//! A question that asks for one of the standard outputs.

use sage_catalog::{Catalog, Role, Topic};
use sage_plan::standard::profile_of;
use sage_plan::{
    Analysis, Detail, Field, Grouping, Measure, Method, Quality, Reading, Standard, Target, Unbound, Unit,
};

use super::cues::{Cue, Found};
use super::{EMPTY, Lifting, Read, is_word};
use crate::follow::Mode;
use crate::link::Link;
use crate::outcome::Outcome;
use crate::sense::{Sense, Word};
use crate::text::{Token, tokenize};

fn is_by(reading: &Reading, role: Role) -> bool {
    reading.groups.contains(&Grouping::Across(Target::Record(Field::Role(role))))
}

fn topic_of(reading: &Reading, catalog: &Catalog) -> Option<Topic> {
    Some(catalog.dataset(&reading.records.as_ref()?.dataset)?.topic())
}

/// The standard output that an ordinary reading spells out, if it does.
pub fn recognised(reading: &Reading, catalog: &Catalog) -> Option<Reading> {
    let is_plain = reading.standard.is_none() && reading.conditions.is_empty() && reading.top.is_none();
    let (standard, scope) = match (&reading.measure, topic_of(reading, catalog).filter(|_| is_plain)?) {
        (Measure::Count(Unit::Subjects), Topic::Events)
            if is_by(reading, Role::Class) && is_by(reading, Role::Term) =>
        {
            // Its columns are those that it asked for, or none.
            let mut scope = Reading { standard: Some(Standard::EventTable), ..reading.clone() };
            scope
                .analysis
                .iter_mut()
                .filter(|own| own.method == Method::RiskDifference)
                .for_each(|own| own.method = Method::Compare);
            (Standard::EventTable, scope)
        }
        (Measure::Summary { of, .. }, Topic::Labs | Topic::Vitals | Topic::Ecg)
            if *of == [Target::Record(Field::Role(Role::Change))]
                && is_by(reading, Role::Visit)
                && reading.records.as_ref()?.parameters().is_empty() =>
        {
            let groups = reading
                .groups
                .iter()
                .filter(|group| **group != Grouping::Across(Target::Record(Field::Role(Role::Visit))));
            (Standard::ChangeByVisit, Reading { groups: groups.cloned().collect(), ..reading.clone() })
        }
        _ => return None,
    };
    standard.over(scope, catalog).ok().filter(|reading| standard.accepts(reading))
}

fn subject_named(link: &Link) -> Option<&String> {
    match &link.meaning.sense {
        Sense::Value(place, ids) if place.plays(Role::SubjectId) => ids.first(),
        _ => None,
    }
}

impl<'a> Lifting<'a> {
    pub(super) fn standard(mut self, read: Read) -> Option<Outcome> {
        if self.lattice.iter().any(|link| subject_named(link).is_some()) {
            return self.profile();
        }
        let catalog = self.question.catalog;
        let (standard, cue) = self.named_standard()?;
        self.take(|_, found| found.cue == Cue::Standard(standard) || matches!(found.cue, Cue::Table | Cue::Overview));
        let methods = self.take_methods().ok()?;
        let is_usual = |found: &&Found| {
            matches!(found.cue, Cue::Method(Method::Compare | Method::Interval | Method::RiskDifference))
        };
        (methods.iter().all(is_usual) && self.take_cue(Cue::Forest).is_none()).then_some(())?;
        let arms = if self.sets_against() { self.take_arms() } else { Default::default() };
        self.take_covered(standard);
        if standard == Standard::EventOverview {
            self.take_listed_lines(cue.span.end);
        }
        self.take(|_, found| found.cue == Cue::Incidental && !found.is_weak);
        let is_of_common = self.cues.iter().any(|found| found.cue == Cue::Common);
        let common = self.take_common();
        // A result's own threshold or visit makes it a question of its own, which the standard output would ignore.
        let is_about_tests = matches!(standard, Standard::Liver | Standard::LabShifts | Standard::LabOutliers);
        let has_tests = self.left().any(|link| matches!(link.meaning.sense, Sense::Parameter { .. }));
        if is_about_tests
            && has_tests
            && (standard == Standard::Liver
                || self.left().any(|link| matches!(link.meaning.sense, Sense::Visit(_) | Sense::Side(_))))
        {
            return None;
        }

        let mut understood = if self.is_bare() && !self.says(&[Word::Those]) {
            self.understood(Reading::default(), Mode::New)
        } else {
            let previous = self.previous.filter(|_| self.says(&[Word::Those]));
            let is_count = |outcome: &Outcome| matches!(outcome, Outcome::Read(read) if matches!(read.reading.measure, Measure::Count(_)) && !read.is_partial);
            let in_place = read(self.rest(cue.span.start, "how many subjects"), previous);
            let mut leading = self.rest(cue.span.start, "");
            let source = self.question.tokens[cue.span.start].source.clone();
            leading.splice(
                ..0,
                tokenize("how many subjects with").into_iter().map(|token| Token {
                    source: source.clone(),
                    depth: 1,
                    ..token
                }),
            );
            let leading = (!is_count(&in_place)).then(|| read(leading, previous)).filter(is_count);
            match leading.unwrap_or(in_place) {
                Outcome::Read(understood) => understood,
                refusal @ (Outcome::NotInStudy(_) | Outcome::NoAntecedent | Outcome::Unsupported(_)) => {
                    return Some(refusal);
                }
                _ => return None,
            }
        };
        let mut scope = Reading { standard: None, analysis: None, ..understood.reading.clone() };
        matches!(scope.measure, Measure::Count(_) | Measure::Exists | Measure::List(_)).then_some(())?;
        for group in &mut scope.groups {
            if let Grouping::Across(Target::Subject(
                field @ (Field::Column(_)
                | Field::Role(
                    Role::Sex
                    | Role::Race
                    | Role::AgeGroup
                    | Role::Site
                    | Role::Country
                    | Role::Region
                    | Role::Ethnicity,
                )),
            )) = group.clone()
            {
                *group = Grouping::By(field);
            }
        }
        let names_terms =
            scope.records.iter().flat_map(|records| records.details()).any(|detail| matches!(detail, Detail::Terms(_)));
        let is_by_hierarchy = is_by(&scope, Role::Class) && is_by(&scope, Role::Term);
        let standard =
            if is_by_hierarchy && standard == Standard::EventOverview { Standard::EventTable } else { standard };
        // "Table" and "summary" ask for a standard output only of adverse events in general.
        if matches!(cue.cue, Cue::Table | Cue::Overview) {
            let is_other_table =
                !is_by_hierarchy && !is_of_common && scope.groups.iter().any(|group| !group.splits_subjects());
            (topic_of(&scope, catalog) == Some(Topic::Events) && !names_terms && !is_other_table).then_some(())?;
        }
        scope.having = scope.having.or(common);
        let control = if arms.is_empty() { None } else { arms.apply(&mut scope, false, catalog) };
        let mut reading = match standard.over(scope, catalog) {
            Ok(reading) => reading,
            Err(Unbound::NotInStudy(reason)) => return Some(Outcome::NotInStudy(reason)),
            Err(Unbound::Incoherent(_)) => return None,
        };
        let is_compared = control.is_some() || !methods.is_empty();
        reading.analysis = (is_compared && standard.compares()).then(|| Analysis { control, ..Analysis::default() });
        if !methods.is_empty() && !standard.compares() {
            self.notes.push(format!(
                "The {} has no tests or intervals. Ask for one variable's, such as \"t test of age\".",
                standard.title()
            ));
            understood.understanding = understood.understanding.saturating_sub(crate::weights::DOUBT_PER_GUESS);
        }
        (standard.accepts(&reading) || standard == Standard::Profile).then_some(())?;
        self.matched(&cue.span, format!("the standard {}", standard.title()));
        understood.reading = reading;
        Some(self.finish(understood))
    }

    /// The standard output that the longest cue names.
    fn named_standard(&mut self) -> Option<(Standard, &'a Found)> {
        let counts = self.says(&[Word::HowMany, Word::Which, Word::Percent]) && self.says(&[Word::Subjects])
            || self.says(&[Word::Who]);
        let has_sides = self.left().any(|link| matches!(link.meaning.sense, Sense::Side(_) | Sense::Number(_)));
        let asks_who = self.says(&[Word::Who]) || self.says(&[Word::Which, Word::List]) && self.says(&[Word::Subjects]);
        let is_plot = self.cues.iter().any(|found| found.cue == Cue::Plot);
        let lists = self.says(&[Word::List, Word::Show, Word::Who, Word::Which])
            && !self.says(&[Word::HowMany, Word::Percent, Word::Rate]);
        let named = |found: &'a Found| match found.cue {
            Cue::Standard(Standard::LabShifts) if found.is_weak => {
                (!counts && !has_sides && !self.says(&[Word::HowMany])).then_some((Standard::LabShifts, found))
            }
            Cue::Standard(Standard::Liver) if found.is_weak => (is_plot
                || lists && !has_sides && self.question.quote(&found.span).to_lowercase().contains("law"))
            .then_some((Standard::Liver, found)),
            Cue::Standard(Standard::LabOutliers) if asks_who => None,
            Cue::Standard(standard) if !found.is_weak => Some((standard, found)),
            _ => None,
        };
        let is_of_subjects = counts
            || self.left().any(|link| {
                is_word(link, &[Word::Subjects])
                    && self.after(link.span.end).is_some_and(|next| is_word(next, &[Word::With, Word::That]))
            });
        let general = |cue, standard| {
            self.cues.iter().find(|found| found.cue == cue && !is_of_subjects).map(|found| (standard, found))
        };
        let (standard, found) = self
            .cues
            .iter()
            .find_map(named)
            .or_else(|| general(Cue::Overview, Standard::EventOverview))
            .or_else(|| general(Cue::Table, Standard::EventTable))?;
        self.lift(&found.span);
        // "Line listing of deaths" names the listing with one more word.
        let begun = self.left().find(|link| link.span.end == found.span.start + 1 && is_word(link, &[Word::List]));
        begun.into_iter().for_each(|link| self.lift(&link.span));
        Some((standard, found))
    }

    /// Lifts what the output shows anyway, unless it is what the subjects are split or chosen by.
    fn take_covered(&mut self, standard: Standard) {
        self.take(|lifting, found| {
            let is_grouped =
                lifting.before(found.span.start).is_some_and(|link| is_word(link, &[Word::By, Word::Each]));
            let is_tested = lifting.after(found.span.end).is_some_and(|link| {
                matches!(link.meaning.sense, Sense::Op(_) | Sense::Number(_))
                    || is_word(link, &[Word::Above, Word::Below, Word::Between])
            });
            let is_in_a_name = lifting.path.iter().any(|link| {
                link.span.len() > found.span.len()
                    && link.span.contains(&found.span.start)
                    && lifting.is_free(&link.span)
            });
            found.cue == Cue::Covered(standard) && !is_grouped && !is_tested && !is_in_a_name
        });
    }

    /// In "the overview, with serious, related and fatal events", these are its lines and not one kind of event.
    fn take_listed_lines(&mut self, after: usize) {
        let is_line = |link: &&Link| match &link.meaning.sense {
            Sense::Quality(quality) => [Quality::Serious, Quality::Related, Quality::Fatal].contains(quality),
            Sense::Value(place, _) => place.plays(Role::Severity),
            Sense::Word(word) => [Word::Died, Word::Discontinued, Word::LedTo].contains(word),
            _ => false,
        };
        let lines: Vec<_> = self.left().filter(|link| link.span.start >= after).filter(is_line).collect();
        let has_comma = |link: &&Link| self.after(link.span.end).is_some_and(|next| is_word(next, &[Word::Comma]));
        if lines.len() > 1 && lines.iter().any(has_comma) {
            lines.into_iter().for_each(|link| self.lift(&link.span));
        }
    }

    /// One subject's id, with nothing else but words that ask for all there is.
    fn profile(mut self) -> Option<Outcome> {
        let named: Vec<_> = self.lattice.iter().filter(|link| subject_named(link).is_some()).collect();
        let [link] = named.as_slice() else { return None };
        self.lift(&link.span);
        let cues = self.take(|_, found| found.cue == Cue::Standard(Standard::Profile));
        // What comes before the cue is asked for in its own right: "events of 0101, for the narrative".
        let is_named =
            |found: &&Found| !found.is_weak || self.question.quote(&found.span).eq_ignore_ascii_case("profile");
        let first_topic = self.left().find(|link| matches!(link.meaning.sense, Sense::Topic(_)));
        if cues
            .iter()
            .copied()
            .filter(is_named)
            .any(|found| first_topic.is_none_or(|topic| topic.span.start > found.span.start))
        {
            self.take_covered(Standard::Profile);
        }
        let follows = |last: &Reading| {
            last.standard != Some(Standard::Profile)
                && (self.says(&[Word::WhatAbout, Word::Instead, Word::For])
                    || last.subject_fields().contains(&&Field::Role(Role::SubjectId)))
        };
        let is_follow_up = cues.is_empty() && self.previous.is_some_and(follows);
        let is_idle = |link: &Link| {
            is_word(link, EMPTY)
                && !is_word(link, &[Word::Had, Word::Took, Word::Records, Word::Treatment, Word::Exists])
                || is_word(link, &[Word::Subjects, Word::List, Word::Who])
                || link.meaning.sense == Sense::Filler
                || link.meaning.sense == Sense::English && !cues.is_empty()
        };
        // A sentence of its own may lead up to the request, if the request itself names nothing more.
        let stop_before =
            |cue: &&Found| self.left().rfind(|stop| is_word(stop, &[Word::Stop]) && stop.span.end <= cue.span.start);
        let lead_in = cues.iter().find(|cue| !cue.is_weak).and_then(stop_before).map(|stop| 0..stop.span.end);
        let lead_in = lead_in.filter(|span| {
            first_topic.is_none() && self.left().any(|link| link.span.end <= span.end && !is_idle(link))
        });
        let start = lead_in.as_ref().map_or(0, |span| span.end);
        (!is_follow_up && self.left().filter(|link| link.span.start >= start).all(is_idle)).then_some(())?;
        lead_in.iter().for_each(|span| self.lift(span));
        let id = subject_named(link)?;
        self.matched(&link.span, format!("subject {id}"));
        let mut understood = self.understood(profile_of(id), Mode::New);
        understood.courtesies.extend(lead_in.map(|span| self.question.quote(&span)));
        Some(self.finish(understood))
    }
}
