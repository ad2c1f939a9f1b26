//! The embedded DejaVu fonts: what they can show, and how wide it is.

use std::borrow::Cow;
use std::sync::LazyLock;

use sage_api::Anchor;
use ttf_parser::Face;

#[derive(Clone, Copy, PartialEq)]
pub enum Typeface {
    Regular,
    Bold,
    Mono,
}

/// A character's glyph, and its width as a share of the font's size.
pub type Glyph = (u16, f32);

struct Metrics {
    face: Face<'static>,
    ascii: Vec<Option<Glyph>>,
}

static METRICS: LazyLock<[Metrics; 3]> = LazyLock::new(|| {
    Typeface::ALL.map(|typeface| {
        let face = Face::parse(typeface.file(), 0).expect("the embedded font is sound");
        Metrics { ascii: ('\0'..='\x7f').map(|letter| look_up(&face, letter)).collect(), face }
    })
});

fn look_up(face: &Face, letter: char) -> Option<Glyph> {
    // Text is set a letter at a time from the left, which would garble these scripts and hide these marks.
    let is_unsettable = letter.is_control()
        || matches!(letter, '\u{590}'..='\u{8ff}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{206f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}');
    let id = face.glyph_index(letter).filter(|_| !is_unsettable)?;
    Some((id.0, f32::from(face.glyph_hor_advance(id)?) / f32::from(face.units_per_em())))
}

impl Typeface {
    pub const ALL: [Self; 3] = [Self::Regular, Self::Bold, Self::Mono];

    pub fn file(self) -> &'static [u8] {
        match self {
            Self::Regular => dejavu::sans_condensed::regular(),
            Self::Bold => dejavu::sans_condensed::bold(),
            Self::Mono => dejavu::sans_mono::regular(),
        }
    }

    pub fn face(self) -> &'static Face<'static> {
        &METRICS[self as usize].face
    }

    pub fn glyph(self, letter: char) -> Option<Glyph> {
        let Metrics { face, ascii } = &METRICS[self as usize];
        ascii.get(letter as usize).copied().unwrap_or_else(|| look_up(face, letter))
    }

    /// A character that the font lacks is written as its code point, so that nothing is lost unseen.
    pub fn showable(self, text: &str) -> Cow<'_, str> {
        if text.chars().all(|letter| self.glyph(letter).is_some()) {
            return text.into();
        }
        let shown = text.chars().map(|letter| match letter {
            '\t' => " ".to_owned(),
            _ if self.glyph(letter).is_some() => letter.to_string(),
            _ => format!("[U+{:04X}]", u32::from(letter)),
        });
        shown.collect::<String>().into()
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub typeface: Typeface,
    pub size: f32,
}

impl Style {
    pub const fn new(typeface: Typeface, size: f32) -> Self {
        Self { typeface, size }
    }

    pub fn line_height(self) -> f32 {
        self.size * 1.35
    }

    pub fn width(self, text: &str) -> f32 {
        let shown = self.typeface.showable(text);
        shown.chars().filter_map(|letter| self.typeface.glyph(letter)).map(|(_, width)| width).sum::<f32>() * self.size
    }

    /// How much of the text comes before the place that it is anchored to.
    pub fn before(self, anchor: Anchor, text: &str) -> f32 {
        match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => self.width(text) / 2.0,
            Anchor::End => self.width(text),
        }
    }

    /// Breaks at spaces, and inside a word only where it is wider than a line. There is always one line.
    pub fn wrap(self, text: &str, room: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let (mut line, mut used) = (String::new(), 0.0);
            for word in paragraph.split_inclusive(' ') {
                let is_too_wide = self.width(word.trim_end()) > room;
                for piece in word.split_inclusive(|_| is_too_wide) {
                    if used + self.width(piece.trim_end()) > room && !line.is_empty() && piece != " " {
                        lines.push(std::mem::take(&mut line).trim_end().to_owned());
                        used = 0.0;
                    }
                    line += piece;
                    used += self.width(piece);
                }
            }
            lines.push(line);
        }
        lines.resize(lines.len().max(1), String::new());
        lines
    }

    /// For labels, whose whole text stands elsewhere.
    pub fn shortened(self, text: &str, room: f32) -> String {
        let mut used = self.width("…");
        let fits = |letter: &&str| {
            used += self.width(letter);
            used <= room
        };
        if self.width(text) <= room {
            text.to_owned()
        } else {
            text.split_inclusive(|_| true).take_while(fits).chain(["…"]).collect()
        }
    }
}
