//! The word lists that tell a person's name from a term. None is about a particular study.

use std::collections::HashSet;
use std::sync::LazyLock;

pub(crate) type WordList = LazyLock<HashSet<&'static str>>;

fn parse(list: &'static str) -> HashSet<&'static str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace).collect()
}

pub(crate) static GIVEN_NAMES: WordList = LazyLock::new(|| parse(include_str!("../words/given-names.txt")));
pub(crate) static SURNAMES: WordList = LazyLock::new(|| parse(include_str!("../words/surnames.txt")));
pub(crate) static EPONYMS: WordList = LazyLock::new(|| parse(include_str!("../words/eponyms.txt")));
pub(crate) static TERM_HEADS: WordList = LazyLock::new(|| parse(include_str!("../words/term-heads.txt")));

/// Names that are also everyday words, and so need another sign of being a name.
pub(crate) static WORDLIKE_GIVEN_NAMES: WordList = LazyLock::new(|| {
    parse(
        "ada amber ana april art bill bob chase daisy dawn dean don earl eve faith frank gene grace grant guy hazel
         holly hope hunter iris ivy jack joy june lance lily mark max may miles olive pat pearl penny ray rich rob
         rose ruby sandy sue victor violet virginia wade will",
    )
});
pub(crate) static WORDLIKE_SURNAMES: WordList = LazyLock::new(|| {
    parse(
        "baker banks bell bird black brooks brown bush carpenter cook field fields finch fisher ford fox gray green
         grey hall hill hunt hunter king knight lane long marsh mason park porter price reed rice stone ward wells
         west white wood woods young",
    )
});

/// Endings of diseases, drugs and salts.
const CLINICAL_ENDINGS: &str = "itis emia osis iasis pathy algia penia plasia ectomy otomy oscopy rrhea rrhoea uria
    oma cardia phagia plegia coccus bacter virus mab nib pril sartan statin olol azole mycin cillin cycline oxacin vir
    parin formin azepam dipine amine idine etine azine amide oxide oride sone olone profen ium fate phate
    trate arate leate ylate";

pub(crate) fn has_clinical_ending(word: &str) -> bool {
    CLINICAL_ENDINGS.split_ascii_whitespace().any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending))
}
