//! "And", "or" and "not", for every kind of phrase.

use sage_plan::Logic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Junction {
    /// Said one after the other, or with a bare "and" whose sense is still open.
    And,
    /// Plainly all of them at once.
    Both,
    Or,
    /// Things that exclude each other, named in a row: "men and women".
    List,
    Versus,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Tree<T> {
    One(T),
    Not(Box<Tree<T>>),
    Joined(Junction, Vec<Tree<T>>),
}

impl<T: Clone> Tree<T> {
    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::Joined(Junction::And, parts) }
    }

    pub fn negated(&self) -> Self {
        if let Self::Not(inner) = self { (**inner).clone() } else { Self::Not(self.clone().into()) }
    }

    pub fn is_negated(&self) -> bool {
        matches!(self, Self::Not(_))
    }

    pub fn one(&self) -> Option<&T> {
        if let Self::One(one) = self { Some(one) } else { None }
    }

    pub fn junction(&self) -> Option<Junction> {
        if let Self::Joined(junction, _) = self { Some(*junction) } else { None }
    }

    /// A run of one junction is built from the right, so that it is built once.
    pub fn joined(&self, junction: Junction, other: &Self) -> Option<Self> {
        let rest = match other {
            _ if self.junction() == Some(junction) => return None,
            Self::Joined(own, parts) if *own == junction => parts.clone(),
            other => vec![other.clone()],
        };
        Some(Self::Joined(junction, [vec![self.clone()], rest].concat()))
    }

    /// Its parts, as far down as these junctions go.
    pub fn split(&self, junctions: &[Junction]) -> Vec<&Self> {
        match self {
            Self::Joined(own, parts) if junctions.contains(own) => {
                parts.iter().flat_map(|part| part.split(junctions)).collect()
            }
            whole => vec![whole],
        }
    }

    pub fn leaves(&self) -> Vec<&T> {
        match self {
            Self::One(one) => vec![one],
            Self::Not(inner) => inner.leaves(),
            Self::Joined(_, parts) => parts.iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn leaves_mut(&mut self) -> Vec<&mut T> {
        match self {
            Self::One(one) => vec![one],
            Self::Not(inner) => inner.leaves_mut(),
            Self::Joined(_, parts) => parts.iter_mut().flat_map(Self::leaves_mut).collect(),
        }
    }

    pub fn any(&self, holds: impl Fn(&T) -> bool) -> bool {
        self.leaves().into_iter().any(holds)
    }

    pub fn every(&self, holds: impl Fn(&T) -> bool) -> bool {
        self.leaves().into_iter().all(holds)
    }

    pub fn changed(&self, change: impl FnMut(&mut T)) -> Self {
        let mut copy = self.clone();
        copy.leaves_mut().into_iter().for_each(change);
        copy
    }

    /// A copy with each leaf changed, unless one refuses.
    pub fn edited(&self, edit: impl FnMut(&mut T) -> Option<()>) -> Option<Self> {
        let mut copy = self.clone();
        copy.leaves_mut().into_iter().try_for_each(edit)?;
        Some(copy)
    }

    /// What it says as logic, given what each leaf says. "Versus" says nothing that is true or false.
    pub fn logic<U>(&self, leaf: &mut impl FnMut(&T) -> Option<Logic<U>>) -> Option<Logic<U>> {
        Some(match self {
            Self::One(one) => leaf(one)?,
            Self::Not(inner) => inner.logic(leaf)?.negated(),
            Self::Joined(Junction::Versus, _) => return None,
            Self::Joined(junction, parts) => {
                let parts = parts.iter().map(|part| part.logic(leaf)).collect::<Option<_>>()?;
                if matches!(junction, Junction::Or | Junction::List) { Logic::any(parts) } else { Logic::all(parts) }
            }
        })
    }
}
