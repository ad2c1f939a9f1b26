//! The grammar. A rule is a pattern and a pure function, with its example and any near miss beside it.
//!
//! A rule sees its parts and the study's types, and never the text or its neighbours. Where careful readers agree on a
//! scope, the other scope costs more. Where they would not, both cost the same, and both are run.

mod amounts;
mod asks;
mod conditions;
mod endings;
mod fields;
mod groups;
mod joins;
mod missing;
mod records;
mod results;
mod statistics;
mod subjects;
#[cfg(test)]
mod tests;
mod times;
mod traits;
mod words;

use std::sync::LazyLock;

pub use words::{is_loose_end, needs_a_use, standing};

use crate::chart::{Grammar, Part, Rule};
use crate::phrase::{CATEGORIES, Category};

#[rustfmt::skip]
const FAMILIES: [&[Rule]; 14] = [
    amounts::RULES, times::RULES, fields::RULES, traits::RULES, results::RULES, records::RULES, endings::RULES,
    conditions::RULES, subjects::RULES, joins::RULES, groups::RULES, asks::RULES, statistics::RULES,
    missing::RULES,
];

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut rules: [Vec<_>; CATEGORIES] = Default::default();
    for rule in FAMILIES.into_iter().flatten() {
        let opening = if let Part::Phrase(category) = rule.pattern[0] { category } else { Category::Word };
        rules[opening as usize].push(rule);
    }
    Grammar { rules, word: words::phrase_of }
});
