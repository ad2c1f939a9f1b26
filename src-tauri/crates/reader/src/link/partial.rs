//! Some of the words of a name standing for all of it: "high dose" for an arm, "smokers" for a sponsor's column.

use sage_plan::Field;

use super::{Link, Question};
use crate::language::LANGUAGE;
use crate::sense::{Meaning, Method, Place, Sense, Word};
use crate::text::{bag_of, is_minor, stem};
use crate::thesaurus::{Kind, THESAURUS};
use crate::weights;

const JOINING: [&str; 7] = ["by", "per", "without", "and", "or", "after", "befor"];
const LONGEST_PART: usize = 8;

fn is_arm(sense: &Sense) -> bool {
    matches!(sense, Sense::Value(Place { field: Field::Arm, .. }, _))
}

/// Values of one column that hold the same words are taken together, as a drug's arms are.
fn pool(meanings: &mut Vec<Meaning>, meaning: Meaning) {
    let same_column = meanings.iter_mut().find_map(|other| match (&mut other.sense, &meaning.sense) {
        (Sense::Value(place, values), Sense::Value(own, more)) if place == own => Some((values, more)),
        _ => None,
    });
    match same_column {
        Some((values, more)) => {
            values.extend(more.iter().cloned());
            values.sort();
            values.dedup();
        }
        None => meanings.push(meaning),
    }
}

impl Question<'_> {
    /// Part of a name must hold a word with no other job, and gains nothing by taking in words that have one.
    pub(super) fn partial_meanings(&self, span: &std::ops::Range<usize>, phrases: &[Link]) -> Vec<Meaning> {
        let tokens = &self.tokens[span.clone()];
        let words: Vec<_> = tokens
            .iter()
            .filter(|token| !is_minor(&token.key) && !["+", "%"].contains(&token.key.as_str()) && token.typed != "a")
            .collect();
        if words.is_empty()
            || tokens[0].key == "%"
            || tokens[tokens.len() - 1].key == "%"
                && !tokens.iter().any(|token| [">=", "≥", "<", "least"].contains(&token.key.as_str()))
            || words.len() > LONGEST_PART
            || tokens[0].typed == "a"
            || tokens[tokens.len() - 1].typed == "a"
            || ["and", "or"].contains(&tokens[0].key.as_str())
            || ["and", "or"].contains(&tokens[tokens.len() - 1].key.as_str())
        {
            return Vec::new();
        }
        // "Two doses" counts them, and is not "dose 2".
        if tokens[0].number.is_some() && tokens.len() == 2 && tokens[1].is_plural() {
            return Vec::new();
        }
        let stems: Vec<_> = words.iter().map(|token| stem(token)).collect();
        // A word said twice opens the next phrase.
        if stems.len() > 2 && stems[..stems.len() - 1].contains(&stems[stems.len() - 1]) {
            return Vec::new();
        }
        let has_job = |link: &&Link| {
            link.meaning.method == Method::Language
                && !matches!(
                    link.meaning.sense,
                    Sense::Filler | Sense::Covered(_) | Sense::Unit(crate::sense::Unit::Visit(_))
                )
                && link.meaning.cost < weights::UNLIKELY
        };
        // A general noun has no job beside another word of the name: "symptom score".
        let is_general = |link: &&Link| {
            words.len() > 1 && matches!(link.meaning.sense, Sense::Word(Word::Disorder | Word::Occurrences))
        };
        let has_job = |link: &&Link| has_job(link) && !is_general(link);
        let is_busy = |place: usize| phrases.iter().filter(has_job).any(|link| link.span.contains(&place));
        let is_filler = |place: usize| {
            phrases.iter().any(|link| {
                link.span == (place..place + 1)
                    && link.meaning.sense == Sense::Filler
                    && link.meaning.cost <= weights::FILLER
            })
        };
        let has_open = span.clone().any(|place| {
            self.tokens[place].is_word() && self.tokens[place].key.len() > 1 && !is_busy(place) && !is_filler(place)
        });
        // "Discontinued due" takes half of "due to".
        let splits_a_phrase = phrases
            .iter()
            .filter(has_job)
            .any(|link| link.span.start < span.end && span.end < link.span.end && span.start < link.span.start);
        if splits_a_phrase && !has_open {
            return Vec::new();
        }
        let taken_in = phrases.iter().filter(has_job).filter(|link| {
            link.span.start >= span.start
                && link.span.end <= span.end
                && link.span.len() == 1
                && !self.lexicon.is_soft(&stem(&self.tokens[link.span.start]))
        });
        let taken_in = taken_in.map(|link| link.span.start).collect::<std::collections::BTreeSet<_>>().len() as i32;
        let is_rare = words.iter().any(|token| self.is_open(token) && !LANGUAGE.is_english(&token.key));
        let telling = stems.iter().filter(|stem| !self.lexicon.is_soft(stem)).count();
        // A test's whole name inside a longer one, as in "HDL cholesterol", is as a rule another test.
        let is_a_test = THESAURUS.named(&bag_of(tokens)).any(|concept| concept.kind == Kind::Test);
        let has_statistic = phrases
            .iter()
            .any(|link| link.span.start == span.start && matches!(link.meaning.sense, Sense::Statistic(_)));
        let is_a_column =
            phrases.iter().any(|link| link.span == *span && matches!(link.meaning.sense, Sense::Field(_)));
        let mut meanings = Vec::new();
        for (meaning, share) in self.lexicon.names_with(&stems) {
            // In "worst pain", a scale's own word picks nothing, and two such words name it however long it goes on.
            let is_its_own = (matches!(meaning.sense, Sense::Parameter { .. })
                || telling > 1 && matches!(&meaning.sense, Sense::Field(own) if own.is_subject()))
                && tokens
                    .iter()
                    .all(|token| token.is_word() && !is_minor(&token.key) && !JOINING.contains(&token.key.as_str()))
                && self.lexicon.has_in_order(meaning, tokens);
            let share = if is_its_own && telling > 1 { share.max(0.5) } else { share };
            let is_enough = if is_arm(&meaning.sense) {
                has_open || telling > 1
            } else {
                let is_timed = matches!(&meaning.sense, Sense::Parameter { dataset, .. } if self.catalog.dataset(dataset).is_some_and(|own| own.structure() == sage_catalog::Structure::TimeToEvent));
                share == 1.0 && (has_open || stems.len() > 1 || is_timed && is_a_column)
                    || is_its_own && telling > 1 && share > 0.6 && matches!(meaning.sense, Sense::Field(_))
                    || has_open && (share >= 0.33 || is_rare)
            };
            let taken_in = if is_its_own && !has_statistic { 0 } else { taken_in };
            if is_enough {
                let (method, cost) = match share {
                    _ if is_arm(&meaning.sense) => (Method::Synonym, weights::SYNONYM),
                    1.0 => (Method::Synonym, weights::PARTIAL - 1),
                    _ => (
                        if (share >= 0.5 || is_rare) && !is_a_test { Method::Partial } else { Method::Fragment },
                        weights::PARTIAL
                            + (weights::LINK + 1) * taken_in
                            + ((1.0 - share) * weights::MISSING_WORDS).round() as i32,
                    ),
                };
                pool(&mut meanings, Meaning::new(meaning.sense.clone(), method, meaning.cost + cost));
            }
        }
        // The words fit each of these names as well, however long the rest of it is.
        let is_part = |own: &Meaning| own.method >= Method::Partial && matches!(own.sense, Sense::Parameter { .. });
        let least = meanings.iter().filter(|own| is_part(own) && is_rare).map(|own| own.cost).min();
        for own in meanings
            .iter_mut()
            .filter(|own| is_part(own) && least.is_some_and(|least| own.cost <= least + 1) && tokens.len() == 1)
        {
            own.cost = least.unwrap_or(own.cost);
        }
        meanings
    }

    /// A bare drug name pools every arm with that drug, even where one arm has just that name.
    pub(super) fn prefer_pooled_arms(&self, links: &mut [Link]) {
        let spans: Vec<_> =
            links.iter().filter(|link| is_arm(&link.meaning.sense)).map(|link| link.span.clone()).collect();
        for link in links.iter_mut().filter(|link| is_arm(&link.meaning.sense) && link.meaning.method == Method::Exact)
        {
            let is_singled_out = self
                .tokens
                .get(link.span.end)
                .is_some_and(|next| ["arm", "group", "alon", "only", "monotherapy"].contains(&next.key.as_str()));
            let is_singled_out = is_singled_out
                || self.tokens[..link.span.start]
                    .last()
                    .is_some_and(|last| ["arm", "group"].contains(&last.key.as_str()));
            if !is_singled_out && spans.iter().all(|other| other.start < link.span.end && other.end > link.span.start) {
                link.meaning.cost += weights::SPONSOR;
            }
        }
    }

    /// In "high dose arm" and "high and low doses", "high" names an arm and says nothing of a result.
    pub(super) fn keep_doses_whole(&self, links: &mut Vec<Link>) {
        let is_dose = |place: usize| self.tokens.get(place).is_some_and(|token| token.key == "dose");
        let arms = links.iter().filter(|link| is_arm(&link.meaning.sense)).map(|link| &link.span);
        let doses =
            arms.filter(|span| span.len() > 1 && is_dose(span.end - 1) || span.len() == 1 && is_dose(span.start + 3));
        let starts: Vec<_> = doses.map(|span| span.start).collect();
        links.retain(|link| !(matches!(link.meaning.sense, Sense::Side(_)) && starts.contains(&link.span.start)));
    }

    /// In "low vs high dose" and "10 or 20 mg", one word names an arm because another arm follows it.
    pub(super) fn arm_fragments(&self, links: &[Link]) -> Vec<Link> {
        let mut fragments = Vec::new();
        for (place, token) in self.tokens.iter().enumerate().filter(|(_, token)| !self.is_open(token)) {
            let joins = |link: &&Link| {
                matches!(link.meaning.sense, Sense::Word(Word::Versus | Word::And | Word::Or | Word::Comma))
            };
            let arm_at =
                |fits: &dyn Fn(&Link) -> bool| links.iter().any(|link| fits(link) && is_arm(&link.meaning.sense));
            let leads = links
                .iter()
                .filter(joins)
                .any(|join| join.span.start == place + 1 && arm_at(&|arm| arm.span.start == join.span.end));
            let follows = links
                .iter()
                .filter(joins)
                .any(|join| join.span.end == place && arm_at(&|arm| arm.span.end == join.span.start));
            let is_named_arm = self
                .tokens
                .get(place + 1)
                .is_some_and(|next| ["arm", "group"].contains(&next.key.as_str()) && !next.is_plural());
            let mut meanings = Vec::new();
            for (meaning, _) in
                self.lexicon.names_with(&[stem(token)]).into_iter().filter(|(meaning, _)| is_arm(&meaning.sense))
            {
                pool(&mut meanings, Meaning::new(meaning.sense.clone(), Method::Synonym, weights::PARTIAL));
            }
            let is_generic =
                LANGUAGE.book.meanings(&token.key, None).any(|meaning| meaning.sense == Sense::Word(Word::Treatment));
            if is_generic && (leads || follows) {
                meanings.extend(self.lexicon.phrases.meanings(&crate::text::key("active"), None));
            }
            let is_telling = token.number.is_some()
                || is_generic
                || ["low", "high", "mid", "medium", "a", "b", "c"].contains(&token.key.as_str());
            if is_telling && (leads || follows || is_named_arm) {
                fragments.extend(meanings.into_iter().map(|meaning| Link { span: place..place + 1, meaning }));
            }
        }
        fragments
    }
}
