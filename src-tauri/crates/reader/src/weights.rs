//! Every weight that ranks readings. The reading with the lowest total cost wins.

/// Each link costs this much, so that fewer and longer links win.
pub const LINK: u32 = 10;
/// Readings this close to the best are run beside it, and asked about if their numbers differ.
pub const RIVAL_MARGIN: u32 = 0;
/// How many ways of linking a question are kept at each word.
pub const BEAM: usize = 160;

/// A filler, where the word also has a part to play.
pub const FILLER: u32 = 1;
/// A sense that the vocabulary marks as less likely, or an abbreviation typed in the other letter case.
pub const UNLIKELY: u32 = 3;
/// A sponsor's column or one of its values, where a standard concept has the same name.
pub const SPONSOR: u32 = 2;
/// A column of records, where the subject table has one of the same name.
pub const OF_RECORDS: u32 = 1;
/// A parameter, where the subject table has a column of the same name.
pub const PARAMETER: u32 = 1;
pub const SYNONYM: u32 = 1;
/// A term, where a word of the language is spelled the same.
pub const TERM: u32 = 1;
/// A whole body system, where a term has the same name.
pub const CLASS: u32 = 3;
/// A reason for discontinuing, where the words also name something else.
pub const REASON: u32 = 5;
pub const SHORTHAND: u32 = 4;
pub const VAGUE: u32 = 4;
/// Some of the words of a name, and then up to this much more for the share that is missing.
pub const PARTIAL: u32 = 4;
pub const MISSING_WORDS: f64 = 6.0;
/// Something that the study lacks.
pub const ABSENT: u32 = 8;
/// Words that only occur inside terms.
pub const INSIDE_TERMS: u32 = 11;
pub const IGNORED_WORD: u32 = 20;
pub const UNKNOWN_WORD: u32 = 25;

/// A phrase whose dataset had to be supplied.
pub const IMPLIED_RECORDS: u32 = 2;
/// A field that becomes a grouping with no "by" before it.
pub const LOOSE_FIELD: u32 = 2;
/// A phrase that was placed, but oddly.
pub const STRAINED: u32 = 8;
/// A term that the dataset never recorded.
pub const NEVER_RECORDED: u32 = 6;
/// A reading that the study cannot bind. It only breaks ties: what the study lacks must be said, not read around.
pub const UNBOUND: u32 = 2;
/// A phrase that could change the result and was not placed. It is low on purpose: a reading that must break
/// phrases apart and take unlikely senses to place every word is worse than asking.
pub const UNPLACED: u32 = 16;
/// A reading that costs this much more than the cheapest linking of its words is a guess.
pub const FAR_FETCHED: u32 = 14;

/// What each ordinary word that was ignored takes off the understanding score.
pub const DOUBT_PER_IGNORED_WORD: u8 = 12;
/// What a reading that had to guess, or that finds nothing beside close terms, takes off it.
pub const DOUBT_PER_GUESS: u8 = 15;
