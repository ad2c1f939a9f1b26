//! Cleaning text, and reducing it to a form in which a disguise does not hide a pattern.

use std::iter::{self, Peekable};
use std::str::Chars;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Composes accents and unwinds ligatures and wide or styled letters. Full compatibility normalisation is not used,
/// because it would turn `10⁹` into `109` and `m²` into `m2`.
pub(crate) fn clean(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\u{1b}' | '\u{9b}' => skip_terminal_escape(c, &mut chars),
            c if c.is_whitespace() => visible.push(' '),
            c if c.is_control() || is_invisible(c) => {}
            '\u{fb00}'..='\u{fb06}' | '\u{ff01}'..='\u{ff5e}' | '\u{1d400}'..='\u{1d7ff}' => {
                visible.extend(iter::once(c).nfkc());
            }
            c => visible.push(c),
        }
    }
    visible.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// Skips the rest of an ECMA-48 sequence. What is not well formed is kept, so that no word of a question is lost.
fn skip_terminal_escape(introducer: char, chars: &mut Peekable<Chars>) {
    let mut rest = chars.clone();
    let is_complete = match if introducer == '\u{9b}' { Some('[') } else { rest.next() } {
        Some('[') => rest.find(|c| !('0'..='?').contains(c)).is_some_and(|last| ('@'..='~').contains(&last)),
        Some(']' | 'P' | 'X' | '^' | '_') => match rest.find(|c| c.is_control()) {
            Some('\u{7}' | '\u{9c}') => true,
            Some('\u{1b}') => rest.next() == Some('\\'),
            _ => false,
        },
        Some('(' | ')') => rest.next().is_some(),
        _ => false,
    };
    if is_complete {
        *chars = rest;
    }
}

/// Unicode's default-ignorable code points, and the marks that stand in for an embedded object.
fn is_invisible(c: char) -> bool {
    matches!(
        c as u32,
        0xad | 0x34f
            | 0x61c
            | 0x115f..=0x1160
            | 0x17b4..=0x17b5
            | 0x180b..=0x180f
            | 0x200b..=0x200f
            | 0x202a..=0x202e
            | 0x2060..=0x206f
            | 0x3164
            | 0xfe00..=0xfe0f
            | 0xfeff
            | 0xffa0
            | 0xfff0..=0xfffc
            | 0x1bca0..=0x1bca3
            | 0x1d173..=0x1d17a
            | 0xe0000..=0xe0fff
    )
}

/// For matching only: no accents, straight quotes and hyphens, and Latin letters for their look-alikes.
pub(crate) fn plain(clean: &str) -> String {
    const LOOK_ALIKES: &str = "аеорсухіјѕԁοινАВЕКМНОРСТХІЅΑΒΕΗΙΚΜΝΟΡΤΧıøØłŁ";
    const LATIN: &str = "aeopcyxijsdoivABEKMHOPCTXISABEHIKMNOPTXioOlL";
    let simplify = |c: char| match c {
        c if c.is_ascii() => c,
        '‘' | '’' | 'ʼ' | '′' => '\'',
        '“' | '”' | '„' => '"',
        '\u{2010}'..='\u{2013}' | '−' => '-',
        c => LOOK_ALIKES.chars().zip(LATIN.chars()).find(|(other, _)| *other == c).map_or(c, |(_, latin)| latin),
    };
    // Decomposition would write "≠" as "=" and a stroke.
    clean.replace('≠', "<>").nfkd().filter(|c| !is_combining_mark(*c)).map(simplify).collect()
}
