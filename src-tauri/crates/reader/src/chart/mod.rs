//! A bottom-up chart over the lattice: every phrase that any stretch of a question can be, at its lowest cost.

mod covers;
mod rule;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use sage_catalog::Catalog;

pub use covers::Cover;
pub use rule::{Here, Made, Part, Rule, need};
pub(crate) use rule::{bind, part, rules};

use crate::lattice::Lattice;
use crate::phrase::{CATEGORIES, Category, Phrase};
use crate::sense::{Sense, Word};
use crate::weights;

/// How many meanings of one category a stretch keeps.
const BEAM: usize = 10;
/// A question that takes more matches than this is too tangled to read.
const MOST_MATCHES: usize = 150_000;
/// Each match copies the tree that it joins, so a question with more "and"s and "or"s than this gets a third as many.
const MANY_JOINS: usize = 12;

pub struct Grammar {
    /// By the category that opens their pattern.
    pub rules: [Vec<&'static Rule>; CATEGORIES],
    /// What a link is as a phrase.
    pub word: fn(&Here, &Sense) -> Option<Made>,
}

pub struct Edge {
    pub to: usize,
    pub words: Range<usize>,
    pub phrase: Phrase,
    pub cost: i32,
    pub rule: Option<&'static Rule>,
    /// The edges that a rule joined, or for a word its arcs: those that were passed over, and then its own.
    pub parts: Vec<usize>,
    /// Whether a meaning of the same stretch that cost no more was pruned.
    pub is_crowded: bool,
}

pub struct Chart<'a> {
    grammar: &'a Grammar,
    catalog: &'a Catalog,
    pub edges: Vec<Edge>,
    /// The edges that start at each node, by category, shortest first.
    starts: Vec<[Vec<usize>; CATEGORIES]>,
    brackets: Vec<Range<usize>>,
    matches_left: usize,
}

impl<'a> Chart<'a> {
    pub fn parse(lattice: &Lattice, grammar: &'a Grammar, catalog: &'a Catalog) -> Option<Self> {
        let starts = (0..lattice.nodes).map(|_| Default::default()).collect();
        let joins = lattice.cheapest().iter().filter(|arc| arc.is(&[Word::And, Word::Or])).count();
        let matches_left = if joins > MANY_JOINS { MOST_MATCHES / 3 } else { MOST_MATCHES };
        let mut chart =
            Self { grammar, catalog, edges: Vec::new(), starts, brackets: lattice.brackets.clone(), matches_left };
        // From the right, so that everything that can follow an edge is already there.
        for node in (0..lattice.nodes).rev() {
            chart.fill(node, chart.words_at(node, lattice))?;
        }
        Some(chart)
    }

    /// Each word that starts at a node, or after words that can be passed over.
    fn words_at(&self, node: usize, lattice: &Lattice) -> Vec<Edge> {
        let mut words = Vec::new();
        for (place, arc) in lattice.from(node) {
            let here = Here { catalog: self.catalog, words: arc.words.clone() };
            if let Some(Made { phrase, cost }) = (self.grammar.word)(&here, &arc.meaning.sense) {
                let (to, cost, parts) = (arc.to, arc.cost + cost, vec![place]);
                words.push(Edge { to, words: here.words, phrase, cost, rule: None, parts, is_crowded: false });
            }
            let later = self.starts[arc.to].iter().flatten().map(|edge| &self.edges[*edge]);
            for edge in later.filter(|edge| arc.can_be_passed() && edge.rule.is_none()) {
                let (parts, cost) = ([&[place], &edge.parts[..]].concat(), arc.cost + edge.cost);
                if parts.iter().map(|arc| lattice.arcs[*arc].cost).sum::<i32>() < weights::MOST_PASSED || arc.is_free()
                {
                    words.push(Edge { parts, cost, words: edge.words.clone(), phrase: edge.phrase.clone(), ..*edge });
                }
            }
        }
        words
    }

    fn fill(&mut self, node: usize, words: Vec<Edge>) -> Option<()> {
        let mut waiting: Vec<_> = words.into_iter().map(Some).collect();
        let turn = |(place, edge): (usize, &Option<Edge>)| edge.as_ref().map(|own| Reverse((own.to, own.cost, place)));
        let mut agenda: BinaryHeap<_> = waiting.iter().enumerate().filter_map(turn).collect();
        while let Some(Reverse((.., place))) = agenda.pop() {
            let Some(added) = self.add(node, waiting[place].take()?) else { continue };
            let before = waiting.len();
            for rule in &self.grammar.rules[self.edges[added].phrase.category() as usize] {
                if self.fits(&rule.pattern[0], added) {
                    let ways = self.extend(rule, 1, &mut vec![(added, &rule.pattern[0])], &mut waiting);
                    self.matches_left = self.matches_left.checked_sub(ways)?;
                }
            }
            agenda.extend(waiting.iter().enumerate().skip(before).filter_map(turn));
        }
        Some(())
    }

    /// Equal meanings merge, and the cheaper came first.
    fn add(&mut self, node: usize, edge: Edge) -> Option<usize> {
        let category = edge.phrase.category();
        let alike = &mut self.starts[node][category as usize];
        let cell = &alike[alike.partition_point(|other| self.edges[*other].to < edge.to)..];
        need(cell.iter().all(|other| self.edges[*other].phrase != edge.phrase))?;
        if cell.len() >= BEAM && category != Category::Word {
            cell.iter().for_each(|other| self.edges[*other].is_crowded |= self.edges[*other].cost >= edge.cost);
            return None;
        }
        alike.push(self.edges.len());
        self.edges.push(edge);
        Some(self.edges.len() - 1)
    }

    fn fits(&self, part: &Part, edge: usize) -> bool {
        match (part, &self.edges[edge].phrase) {
            (Part::Named(words) | Part::Word(words) | Part::Glue(words), Phrase::Word(word)) => words.contains(word),
            _ => true,
        }
    }

    /// Matches the rest of a pattern in every way, and gives the number of ways.
    fn extend(
        &self,
        rule: &'static Rule,
        place: usize,
        matched: &mut Vec<(usize, &'static Part)>,
        made: &mut Vec<Option<Edge>>,
    ) -> usize {
        let Some(part) = rule.pattern.get(place) else {
            made.extend(self.apply(rule, matched).map(Some));
            return 1;
        };
        let is_glue = matches!(part, Part::Glue(_));
        let mut ways = if is_glue { self.extend(rule, place + 1, matched, made) } else { 0 };
        let category = if let Part::Phrase(category) = part { *category } else { Category::Word };
        let next = &self.starts[self.edges[matched[matched.len() - 1].0].to][category as usize];
        for edge in next.iter().filter(|edge| self.fits(part, **edge)) {
            matched.push((*edge, part));
            ways += self.extend(rule, place + usize::from(!is_glue), matched, made);
            matched.pop();
        }
        ways
    }

    fn apply(&self, rule: &'static Rule, matched: &[(usize, &Part)]) -> Option<Edge> {
        let edges = || matched.iter().map(|(edge, _)| &self.edges[*edge]);
        let given = matched.iter().filter(|(_, part)| matches!(part, Part::Phrase(_) | Part::Named(_)));
        let given: Vec<_> = given.map(|(edge, _)| &self.edges[*edge].phrase).collect();
        let last = edges().next_back()?;
        let here = Here { catalog: self.catalog, words: edges().next()?.words.start..last.words.end };
        let crosses = |a: &Range<usize>, b: &Range<usize>| a.start < b.start && b.start < a.end && a.end < b.end;
        need(!self.brackets.iter().any(|inside| crosses(inside, &here.words) || crosses(&here.words, inside)))?;
        let Made { phrase, cost } = (rule.make)(&here, &given)?;
        Some(Edge {
            to: last.to,
            words: here.words,
            phrase,
            cost: cost + edges().map(|edge| edge.cost).sum::<i32>(),
            rule: Some(rule),
            parts: matched.iter().map(|(edge, _)| *edge).collect(),
            is_crowded: false,
        })
    }

    /// An edge and all that it was made of, with the words in their order.
    pub fn within(&self, edge: usize) -> Vec<&Edge> {
        let own = &self.edges[edge];
        let parts = own.parts.iter().filter(|_| own.rule.is_some()).flat_map(|part| self.within(*part));
        [own].into_iter().chain(parts).collect()
    }

    /// Whether a rule makes a phrase of everything from the first node to this one.
    #[cfg(test)]
    pub fn is_read_by(&self, rule: &'static Rule, end: usize) -> bool {
        let category = if let Part::Phrase(category) = rule.pattern[0] { category } else { Category::Word };
        let mut made = Vec::new();
        for edge in self.starts[0][category as usize].iter().filter(|edge| self.fits(&rule.pattern[0], **edge)) {
            self.extend(rule, 1, &mut vec![(*edge, &rule.pattern[0])], &mut made);
        }
        made.iter().flatten().any(|edge| edge.to == end)
    }
}
