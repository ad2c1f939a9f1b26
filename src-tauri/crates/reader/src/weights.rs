//! Every weight that ranks readings. The reading with the lowest total cost wins.

/// Each link costs this much, so that fewer and longer links win.
pub const LINK: i32 = 10;
/// A filler, where the word also has a part to play.
pub const FILLER: i32 = 1;
/// A word about an effect in general, beside a statistical method.
pub const EFFECT_WORD: i32 = 2;
/// A sense that the vocabulary marks as less likely, or an abbreviation typed in the other letter case.
pub const UNLIKELY: i32 = 3;
/// A sponsor's column or one of its values, where a standard concept has the same name.
pub const SPONSOR: i32 = 2;
/// A column of records, where the subject table has one of the same name.
pub const OF_RECORDS: i32 = 1;
/// A parameter, where the subject table has a column of the same name.
pub const PARAMETER: i32 = 1;
pub const SYNONYM: i32 = 1;
/// A term, where a word of the language is spelled the same.
pub const TERM: i32 = 1;
/// A whole body system, where a term has the same name.
pub const CLASS: i32 = 3;
/// A reason for discontinuing, where the words also name something else.
pub const REASON: i32 = 5;
pub const SHORTHAND: i32 = 4;
pub const VAGUE: i32 = 4;
/// Some of the words of a name, and then up to this much more for the share that is missing.
pub const PARTIAL: i32 = 4;
pub const MISSING_WORDS: f64 = 6.0;
/// Something that the study lacks.
pub const ABSENT: i32 = 8;
/// Words that only occur inside terms.
pub const INSIDE_TERMS: i32 = 11;
pub const IGNORED_WORD: i32 = 18;
pub const UNKNOWN_WORD: i32 = 20;

/// A phrase whose dataset had to be supplied.
pub const IMPLIED_RECORDS: i32 = 2;
/// A field that becomes a grouping with no "by" before it.
pub const LOOSE_FIELD: i32 = 2;
/// A term that the dataset never recorded.
pub const NEVER_RECORDED: i32 = 6;
/// A reading that the study cannot bind. It only breaks ties: what the study lacks must be said, not read around.
pub const UNBOUND: i32 = 2;

/// Each phrase at the top of a question, so that words which a rule joins win over words that stand apart.
pub const PHRASE: i32 = 3;
/// A word such as "of" that no rule used.
pub const TIE: i32 = 1;
/// Leaving out a word that has a meaning. It is low on purpose: a reading that must break phrases apart and take
/// unlikely senses to place every word is worse than asking.
pub const SKIPPED: i32 = 30;
/// A phrase goes on across ordinary words only while they cost less than this together.
pub const MOST_PASSED: i32 = 110;
/// Setting aside a lead-in or a remark that no word marks as one, and then as much again if it is doubtful.
pub const ASIDE: i32 = 8;
/// A reading that costs this much more than the cheapest cover has bent some words to fit, and must be confirmed.
pub const FAR_FETCHED: i32 = 3 * LINK;
