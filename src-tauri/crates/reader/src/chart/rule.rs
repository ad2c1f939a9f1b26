//! What a rule is, and the notation in which the grammar writes one.

use std::ops::Range;

use sage_catalog::Catalog;

use crate::phrase::{Category, Phrase};
use crate::sense::Word;

/// All that a rule may know besides its parts.
pub struct Here<'a> {
    pub catalog: &'a Catalog,
    /// The tokens that the rule covers, so that a doubt can quote them.
    pub words: Range<usize>,
}

pub enum Part {
    Phrase(Category),
    /// One of these words, which the rule is given.
    Named(&'static [Word]),
    Word(&'static [Word]),
    /// Any run of these words, or none. It never opens or ends a pattern.
    Glue(&'static [Word]),
}

pub struct Rule {
    /// Words that the rule reads. They also name it.
    pub example: &'static str,
    /// Words that it must leave alone.
    #[cfg(test)]
    pub near_miss: Option<&'static str>,
    pub pattern: &'static [Part],
    pub make: fn(&Here, &[&Phrase]) -> Option<Made>,
}

pub struct Made {
    pub phrase: Phrase,
    pub cost: i32,
}

impl From<Phrase> for Made {
    fn from(phrase: Phrase) -> Self {
        Self { phrase, cost: 0 }
    }
}

impl Phrase {
    /// A way of reading that gives way to a cheaper one. Where two cost the same, both are run.
    pub fn costing(self, cost: impl Into<i32>) -> Made {
        Made { phrase: self, cost: cost.into() }
    }
}

pub fn need(holds: bool) -> Option<()> {
    holds.then_some(())
}

macro_rules! part {
    (($name:ident @ $($word:ident)+)) => { $crate::chart::Part::Named(&[$($crate::sense::Word::$word),+]) };
    (($category:ident $held:pat)) => { $crate::chart::Part::Phrase($crate::phrase::Category::$category) };
    ([$($word:ident)+]) => { $crate::chart::Part::Word(&[$($crate::sense::Word::$word),+]) };
    ({$($word:ident)+}) => { $crate::chart::Part::Glue(&[$($crate::sense::Word::$word),+]) };
}

macro_rules! bind {
    ($parts:ident ($name:ident @ $($word:ident)+)) => {
        let &$crate::phrase::Phrase::Word($name) = *$parts.next()? else { return None };
    };
    ($parts:ident ($category:ident $held:pat)) => {
        let $crate::phrase::Phrase::$category($held) = *$parts.next()? else { return None };
    };
    ($parts:ident $words:tt) => {};
}

/// Each rule is its example, any near miss, its pattern and what it makes. In a pattern `(Amount a)` is a phrase,
/// `[Of For]` one of those words, `(w @ Of For)` the same by name, and `{Of For}` any run of them.
macro_rules! rules {
    ($here:ident; $($example:literal $(not $miss:literal)? [$($part:tt)+] => $made:expr;)+) => {
        pub const RULES: &[$crate::chart::Rule] = &[$($crate::chart::Rule {
            example: $example,
            #[cfg(test)]
            near_miss: { let miss: &[&str] = &[$($miss)?]; miss.first().copied() },
            pattern: &[$($crate::chart::part!($part)),+],
            make: |$here, parts| {
                let parts = &mut parts.iter();
                $($crate::chart::bind!(parts $part);)+
                let _ = ($here, parts);
                Some($made.into())
            },
        }),+];
    };
}

pub(crate) use {bind, part, rules};
