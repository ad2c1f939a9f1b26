//! Names of the study that give way to what the same words say of its records.

use std::ops::Range;

use sage_catalog::{Column, Role, Topic};
use sage_plan::{Field, Quality};

use super::{Link, Question};
use crate::sense::{Meaning, Method, Place, Sense, Word};
use crate::text::is_minor;
use crate::weights;

/// How the words begin that speak of a time to an event.
const TIMED: [&str; 19] = [
    "hazard", "cox", "hr", "logrank", "rank", "composit", "endpoint", "time", "median", "km", "kaplan", "surviv",
    "censor", "long", "soon", "quick", "curv", "tt", "free",
];

impl Question<'_> {
    /// With no word of time, "a bleed" is the event itself, and not the endpoint that is named after it.
    pub(super) fn weigh_endpoints(&self, links: &mut [Link]) {
        let is_timed = self.tokens.iter().any(|token| TIMED.iter().any(|word| token.key.starts_with(word)))
            || self.text.contains("at risk");
        for link in
            links.iter_mut().filter(|link| !is_timed && (link.span.len() > 1 || link.meaning.method != Method::Exact))
        {
            let Sense::Parameter { dataset, codes, .. } = &link.meaning.sense else { continue };
            let timed =
                self.catalog.dataset(dataset).filter(|own| own.structure() == sage_catalog::Structure::TimeToEvent);
            let endpoint = timed.and_then(|own| own.parameter(codes.first()?));
            let is_spelled_out = self.tokens[link.span.clone()].iter().filter(|token| !is_minor(&token.key)).count()
                > 4
                && link.meaning.method < Method::Partial
                && !self.quote(&link.span).contains("event");
            if endpoint.is_some_and(|own| own.name.to_lowercase().starts_with("time to")) && !is_spelled_out {
                link.meaning.cost += weights::LINK * link.span.len() as i32 + weights::PHRASE;
            }
        }
    }

    /// Where a study has a flag for who was vaccinated, the word is not about its own treatment.
    pub(super) fn prefer_own_flags(&self, links: &mut Vec<Link>) {
        let is_own = |link: &&Link| {
            matches!(&link.meaning.sense, Sense::Field(place) if place.is_subject())
                && link.meaning.method < Method::Partial
        };
        let own: Vec<_> = links.iter().filter(is_own).map(|link| link.span.clone()).collect();
        links.retain(|link| {
            link.meaning.sense != Sense::Word(Word::Treated)
                || !own.contains(&link.span)
                || self.tokens[link.span.start].key == "treated"
        });
    }

    /// "Baseline" and a test's whole name are not part of some longer label.
    pub(super) fn prefer_whole_names(&self, links: &mut [Link]) {
        let is_whole = |link: &&Link| {
            matches!(link.meaning.sense, Sense::Parameter { .. }) && link.meaning.method == Method::Exact
        };
        let whole: Vec<_> = links.iter().filter(is_whole).map(|link| link.span.clone()).collect();
        let is_baseline = |place: usize| self.tokens[place].key == crate::text::key("baseline");
        let takes_one = |span: &Range<usize>| {
            whole.iter().any(|own| {
                span.len() > own.len()
                    && span
                        .clone()
                        .all(|place| own.contains(&place) || is_baseline(place) || is_minor(&self.tokens[place].key))
                    && span.start <= own.start
                    && own.end <= span.end
            })
        };
        for link in links.iter_mut().filter(|link| link.meaning.method >= Method::Partial && takes_one(&link.span)) {
            link.meaning.cost += 2 * weights::LINK;
        }
    }

    /// Where a response is named, "responders" elsewhere are of that one.
    pub(super) fn echoes(&self, links: &[Link]) -> Vec<Link> {
        let is_response = |link: &&Link| {
            matches!(&link.meaning.sense, Sense::Parameter { dataset, codes, results } if results.is_empty() && crate::logic::is_yes_or_no(self.catalog, dataset, &codes[0]))
                && link.meaning.method < Method::Partial
        };
        let named: Vec<_> = links.iter().filter(is_response).map(|link| &link.span).collect();
        let is_echo = |place: &usize| {
            self.tokens[*place].key == "responder"
                && !named.is_empty()
                && named.iter().all(|span| !span.contains(place))
                && self
                    .tokens
                    .get(place + 1)
                    .is_some_and(|next| ["rate", "proportion", "analysis"].contains(&next.key.as_str()))
        };
        let filler = Meaning::new(Sense::Filler, Method::Language, weights::EFFECT_WORD);
        (0..self.tokens.len())
            .filter(is_echo)
            .map(|place| Link { span: place..place + 1, meaning: filler.clone() })
            .collect()
    }

    /// A name may be turned round at a comma, but not by taking half of the next or the last term of a list.
    pub(super) fn keep_listed_terms_whole(&self, links: &mut Vec<Link>) {
        let is_term =
            |link: &&Link| matches!(link.meaning.sense, Sense::Term(_)) && link.meaning.method < Method::Partial;
        let terms: Vec<_> = links.iter().filter(is_term).map(|link| link.span.clone()).collect();
        links.retain(|Link { span, .. }| {
            let takes_half = |comma: usize| {
                terms.iter().any(|term| {
                    term.start == comma + 1 && term.end > span.end || term.end == comma && term.start < span.start
                })
            };
            !span.clone().any(|place| self.tokens[place].key == "," && takes_half(place))
        });
    }

    /// A subject's flag may only sum up their records, and disagree with them. Words that describe the records mean those.
    pub(super) fn weigh_summary_flags(&self, links: &mut [Link]) {
        let is_flag = |link: &Link| {
            let Sense::Field(Place { datasets, field: Field::Column(name) }) = &link.meaning.sense else {
                return false;
            };
            let column = self.catalog.subject_table().and_then(|subjects| subjects.column(name));
            datasets.is_empty() && column.is_some_and(Column::is_flag)
        };
        let is_of_events = |link: &&Link| match &link.meaning.sense {
            Sense::Value(place, _) => place.plays(Role::Action) || place.plays(Role::Outcome),
            Sense::Quality(own) => [Quality::Serious, Quality::Related, Quality::Fatal].contains(own),
            _ => false,
        };
        let restates_records = |flag: &Range<usize>| {
            let inside = || {
                let is_inside = |own: &&Link| flag.start <= own.span.start && own.span.end <= flag.end;
                links.iter().filter(is_inside).filter(|own| own.meaning.cost == 0)
            };
            let is_said =
                |place: usize| is_minor(&self.tokens[place].key) || inside().any(|own| own.span.contains(&place));
            // The flag may be known by only the end of its name, after the word for events.
            let mut near = inside().chain(links.iter().filter(|own| own.span.end == flag.start));
            inside().any(|own| is_of_events(&own))
                && near.any(|own| matches!(own.meaning.sense, Sense::Topic(Topic::Events) | Sense::Quality(_)))
                && flag.clone().all(is_said)
        };
        let has_events = self.catalog.preferred(Topic::Events).is_some();
        let is_summary = |place: &usize| has_events && is_flag(&links[*place]) && restates_records(&links[*place].span);
        for place in (0..links.len()).filter(is_summary).collect::<Vec<_>>() {
            links[place].meaning.cost += weights::LINK * links[place].span.len() as i32;
        }
    }
}
