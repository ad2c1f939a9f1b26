//! What words mean in a question that names a statistical method.

use sage_plan::{Method as Analysis, Statistic};

use super::{Link, Question};
use crate::language::LANGUAGE;
use crate::sense::{Meaning, Sense, Word};
use crate::text::key_of;
use crate::weights;

/// In tokens.
const LONGEST_EFFECT: usize = 3;

/// Pearson has a chi-square test too.
fn correlates(links: &[Link]) -> bool {
    let names = |holds: fn(Analysis) -> bool| {
        links.iter().any(|link| matches!(link.meaning.sense, Sense::Method(own) if holds(own)))
    };
    names(Analysis::correlates) && !names(|own| own == Analysis::ChiSquare)
}

impl Question<'_> {
    /// Whether some words surely name a method. "HR" and "OR" do only where their capitals stand out.
    pub fn names_a_method(&self, words: &std::ops::Range<usize>, meaning: &Meaning) -> bool {
        let stands_out =
            || self.tokens[words.clone()].iter().all(|own| own.is_capitals()) && self.text.contains(char::is_lowercase);
        match meaning.sense {
            Sense::Method(Analysis::Compare | Analysis::Interval) => false,
            Sense::Method(Analysis::HazardRatio) if words.len() == 1 && self.measures("heart rate") => {
                meaning.cost == 0
            }
            Sense::Method(_) => meaning.cost == 0 || stands_out(),
            Sense::Variant(_) | Sense::Statistic(Statistic::GeometricMean) => true,
            Sense::Word(Word::Survival | Word::Forest | Word::Percentile) => meaning.cost == 0,
            _ => false,
        }
    }

    fn measures(&self, test: &str) -> bool {
        self.lexicon
            .bags
            .meanings(&crate::text::bag(test), None)
            .any(|own| matches!(own.sense, Sense::Parameter { .. }))
    }

    /// Talk of the effect is filler, and "significant" is about a p-value.
    pub(super) fn beside_a_method(&self, phrases: &mut Vec<Link>, names: &[Link]) {
        if !phrases.iter().any(|link| self.names_a_method(&link.span, &link.meaning)) {
            return;
        }
        let tests: Vec<_> = phrases
            .iter()
            .filter(|link| link.meaning.sense == Sense::Method(Analysis::Compare))
            .map(|link| link.span.clone())
            .collect();
        phrases.retain(|link| !matches!(link.meaning.sense, Sense::Vague(_)) || !tests.contains(&link.span));
        // Beside a correlation, to be related is to be correlated.
        if correlates(phrases) {
            let is_related = |link: &&mut Link| {
                link.meaning.sense == Sense::Quality(sage_plan::Quality::Related) && link.span.len() == 1
            };
            for link in phrases.iter_mut().filter(is_related) {
                link.meaning.sense = Sense::Method(Analysis::Pearson);
            }
        }
        // "Test" is the statistical one, unless results are split by it.
        let is_split = |link: &Link| {
            self.tokens[..link.span.start]
                .last()
                .is_some_and(|own| ["by", "each", "per", "every", "all", "which"].contains(&own.key.as_str()))
        };
        phrases.retain(|link| {
            !matches!(&link.meaning.sense, Sense::Field(own) if own.plays(sage_catalog::Role::ParameterName))
                || is_split(link)
        });
        for start in 0..self.tokens.len() {
            for span in (start + 1..=self.tokens.len().min(start + LONGEST_EFFECT)).map(|end| start..end) {
                // What names a subgroup or an endpoint of this study is no filler in it.
                let is_name = |own: &&Link| match &own.meaning.sense {
                    Sense::Value(place, _) => place.is_subject(),
                    sense => {
                        matches!(sense, Sense::Parameter { .. }) && own.meaning.method < crate::sense::Method::Partial
                    }
                };
                if names.iter().filter(is_name).any(|own| own.span == span) {
                    continue;
                }
                let key = key_of(&self.tokens[span.clone()]);
                phrases
                    .extend(LANGUAGE.effects.meanings(&key, None).map(|meaning| Link { span: span.clone(), meaning }));
            }
        }
    }

    /// In "adjust the odds ratio for age" the verb has its preposition further on.
    pub(super) fn join_adjusting(&self, links: &mut Vec<Link>) {
        let key = |place: usize| self.tokens.get(place).map_or("", |own| own.key.as_str());
        let Some(verb) = (0..self.tokens.len()).find(|place| key(*place) == "adjust" && key(place + 1) == "the") else {
            return;
        };
        let is_factor = |link: &Link| matches!(&link.meaning.sense, Sense::Field(own) if own.is_subject());
        let leads = |place: &usize| {
            key(*place) == "for" && links.iter().any(|link| link.span.start == place + 1 && is_factor(link))
        };
        let Some(preposition) = (verb..self.tokens.len()).rfind(leads) else { return };
        links.retain(|link| !link.span.contains(&verb) && !link.span.contains(&preposition));
        for (place, sense) in [(verb, Sense::Filler), (preposition, Sense::Word(Word::Adjusting))] {
            links
                .push(Link { span: place..place + 1, meaning: Meaning::new(sense, crate::sense::Method::Language, 0) });
        }
    }

    /// In a correlation, "weight vs baseline ALT" names two sides, and no change from baseline.
    pub(super) fn keep_sides_apart(&self, links: &mut [Link]) {
        let correlates = correlates(links);
        let is_name = |link: &&Link| matches!(link.meaning.sense, Sense::Parameter { .. } | Sense::Field(_));
        let names: Vec<_> = links.iter().filter(is_name).map(|link| link.span.start).collect();
        let is_change = |link: &&mut Link| link.meaning.sense == Sense::Word(Word::Change) && link.span.len() > 1;
        for link in links.iter_mut().filter(is_change).filter(|link| correlates && names.contains(&link.span.end)) {
            link.meaning.cost += if self.tokens[link.span.start].key == "from" { 0 } else { 2 * weights::LINK };
        }
    }
}
