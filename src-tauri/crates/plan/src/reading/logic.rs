//! And, or and not.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Logic<T> {
    Is(T),
    Not(Box<Logic<T>>),
    Any(Vec<Logic<T>>),
    All(Vec<Logic<T>>),
}

impl<T> Logic<T> {
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn any(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::Any(parts) }
    }

    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts) }
    }

    pub fn leaves(&self) -> Vec<&T> {
        match self {
            Self::Is(leaf) => vec![leaf],
            Self::Not(inner) => inner.leaves(),
            Self::Any(parts) | Self::All(parts) => parts.iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn leaves_mut(&mut self) -> Vec<&mut T> {
        match self {
            Self::Is(leaf) => vec![leaf],
            Self::Not(inner) => inner.leaves_mut(),
            Self::Any(parts) | Self::All(parts) => parts.iter_mut().flat_map(Self::leaves_mut).collect(),
        }
    }
}
