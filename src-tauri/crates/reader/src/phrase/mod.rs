//! What a stretch of a question can come to. These are loose: they hold no dataset, scope or default yet.

mod amount;
mod bands;
mod records;
mod slots;
mod subjects;
mod time;
mod tree;

use sage_catalog::Role;
use sage_plan::{Op, Statistic};

pub use amount::Amount;
pub use records::*;
pub use slots::*;
pub use subjects::*;
pub use time::{Moment, When};
pub use tree::{Junction, Tree};

use crate::sense::{Unit, Word};

/// What time is counted from.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "rules match inside these, which a box would stop")]
pub enum Anchor {
    Date(Role),
    Records(Records, sage_plan::Edge),
}

macro_rules! phrases {
    ($($(#[$about:meta])* $name:ident($held:ty),)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Phrase { $($(#[$about])* $name($held)),* }

        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Category { $($name),* }

        pub const CATEGORIES: usize = [$(Category::$name),*].len();

        impl Phrase {
            pub fn category(&self) -> Category {
                match self { $(Self::$name(_) => Category::$name),* }
            }
        }
    };
}

phrases! {
    Word(Word),
    Number(f64),
    /// The first and last day of a date, month or year.
    Dates([String; 2]),
    Unit(Unit),
    Op(Op),
    /// What a result can be a multiple of.
    Limit(Role),
    /// None for a comma, which takes the junction that ends its list.
    Join(Option<Junction>),
    Amount(Amount),
    Moments(Vec<Moment>),
    Order(Op),
    Anchor(Anchor),
    Time(When),
    Field(Attribute),
    Reason(Tree<Vec<String>>),
    Change(Change),
    Trait(Traits),
    Records(Records),
    /// A word such as "died" or "treated", which is a verb, a noun and an adjective.
    State(Said),
    Condition(Condition),
    Subjects(Subjects),
    Asker(Asker),
    Statistics(Vec<Statistic>),
    Ranking(Ranking),
    Split(Split),
    Grouping(Vec<Split>),
    Covariates(Vec<Covariate>),
    Slot(Slot),
}
