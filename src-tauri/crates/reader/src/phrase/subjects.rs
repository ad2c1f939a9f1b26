//! Subjects as a question describes them.

use std::ops::Range;

use sage_plan::{Check, Criterion, Exit, Fact, Field, Logic, Op};

use super::records::Records;
use super::time::When;
use super::tree::{Junction, Tree};
use crate::logic::{describes_subjects, tested_field};

pub type Conditions = Tree<Said>;

/// Something true or false of a subject.
#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    Fact(Criterion),
    Arms(Vec<String>, Option<Basis>),
    Has(Records),
    Ending(Ending),
}

/// Which of a subject's two arms is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    Planned,
    Actual,
    /// "Received", which is the actual arm beside a planned one, and otherwise only implies a dose.
    Given,
}

/// How a subject's time in the study, or on treatment, ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub way: Way,
    pub exit: Option<Exit>,
    pub reasons: Option<Tree<Vec<String>>>,
    pub when: Option<When>,
    /// Whether only its reason is named.
    pub is_implied: bool,
    pub words: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Discontinued,
    Completed,
    Ongoing,
    Died,
}

/// How a condition stands in its sentence, which decides whether it narrows the denominator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// "Female", "over 65".
    Bare,
    /// "With rash", "who died".
    Modifier,
    /// "Among women".
    Scope,
    /// "Had rash".
    Verb,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub said: Conditions,
    pub form: Form,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subjects {
    pub described: Vec<Condition>,
    pub has_noun: bool,
    /// Whether it is "those" or "them", and so about an earlier answer.
    pub is_pronoun: bool,
    /// "Them with rash" is still about it, where "those with rash" need not be.
    pub is_known: bool,
}

impl Said {
    /// Whether it says who subjects are, and not what happened to them.
    pub fn describes(&self) -> bool {
        matches!(self, Self::Arms(..)) || matches!(self, Self::Fact(fact) if describes_subjects(fact))
    }

    pub fn field(&self) -> Option<&Field> {
        match self {
            Self::Fact(fact) => tested_field(fact),
            Self::Arms(..) => Some(&Field::Arm),
            _ => None,
        }
    }

    /// Whether no subject can meet both.
    fn excludes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Arms(own, a), Self::Arms(others, b)) => {
                own.iter().all(|arm| !others.contains(arm)) && (a == b || a.is_none() || b.is_none())
            }
            (Self::Ending(a), Self::Ending(b)) => {
                let ways = [a.way, b.way];
                a.exit == b.exit && ways.contains(&Way::Completed) && ways.contains(&Way::Discontinued)
            }
            (Self::Fact(Logic::Is(Fact::Test(a))), Self::Fact(Logic::Is(Fact::Test(b)))) if a.field == b.field => {
                match (&a.check, &b.check) {
                    (Check::OneOf(a), Check::OneOf(b)) => a.iter().all(|value| !b.contains(value)),
                    (Check::Compare(Op::Equal, _), _) | (Check::Between(..), _) | (_, Check::Between(..)) => true,
                    (Check::Compare(a_op, a), Check::Compare(b_op, b)) => {
                        a_op.is_upward() == b_op.is_upward() || if a_op.is_upward() { a >= b } else { b >= a }
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }
}

impl Conditions {
    pub fn describes(&self) -> bool {
        self.every(Said::describes)
    }

    /// The one field that all of it is about.
    pub fn field(&self) -> Option<&Field> {
        let leaves = self.leaves();
        leaves.first()?.field().filter(|first| leaves.iter().all(|said| said.field() == Some(first)))
    }

    /// The arms that it names, if it says nothing else.
    pub fn arms(&self) -> Option<&Vec<String>> {
        if let Said::Arms(arms, _) = self.one()? { Some(arms) } else { None }
    }

    /// Whether "and" between the two must be a list.
    pub fn excludes(&self, other: &Self) -> bool {
        let other = other.split(&[Junction::List])[0];
        let [own, others] = [self, other].map(|side| side.split(&[Junction::And]));
        own.iter().any(|a| {
            others.iter().any(|b| **a == b.negated() || a.one().zip(b.one()).is_some_and(|(a, b)| a.excludes(b)))
        })
    }

    pub fn standing(self, form: Form) -> Condition {
        Condition { said: self, form }
    }
}

impl Subjects {
    pub fn who(condition: Condition) -> Self {
        Self { described: vec![condition], ..Self::default() }
    }

    pub fn whole(&self) -> Conditions {
        Tree::all(self.described.iter().map(|own| own.said.clone()).collect())
    }
}
