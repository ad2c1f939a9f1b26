//! Units of time.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeUnit {
    Days,
    Weeks,
    Months,
    Years,
}

impl TimeUnit {
    pub const ALL: [Self; 4] = [Self::Days, Self::Weeks, Self::Months, Self::Years];

    pub fn days(self) -> f64 {
        match self {
            Self::Days => 1.0,
            Self::Weeks => 7.0,
            Self::Months => 365.25 / 12.0,
            Self::Years => 365.25,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Days => "days",
            Self::Weeks => "weeks",
            Self::Months => "months",
            Self::Years => "years",
        }
    }

    /// The unit that a label or unit names, as "Duration of disease (months)" does.
    pub fn named_in(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let mut words = text.rsplit(|letter: char| !letter.is_alphabetic());
        words.find_map(|word| {
            Self::ALL.into_iter().find(|unit| [unit.name(), unit.name().trim_end_matches('s')].contains(&word))
        })
    }
}
