//! The embedded DejaVu fonts, and the system's for Chinese, Japanese and Korean: what they can show, and how wide it is.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use sage_api::Anchor;
use ttf_parser::Face;

#[derive(Clone, Copy, PartialEq)]
pub enum Typeface {
    Regular,
    Bold,
    Mono,
}

pub struct Font {
    pub file: &'static [u8],
    /// Its place in a file of several.
    pub index: u32,
    pub face: Face<'static>,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub font: &'static Font,
    pub id: u16,
    /// As a share of the font's size.
    pub width: f32,
}

/// A typeface's font, and its glyphs for ASCII.
type Embedded = (&'static Font, Vec<Option<Glyph>>);

static EMBEDDED: LazyLock<[Embedded; 3]> = LazyLock::new(|| {
    [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold(), dejavu::sans_mono::regular()].map(|file| {
        let font = Font::kept(file, 0).expect("the embedded font is sound");
        (font, ('\0'..='\x7f').map(|letter| font.glyph(letter)).collect())
    })
});

static SYSTEM: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
    let mut installed = fontdb::Database::new();
    installed.load_system_fonts();
    Mutex::new(SystemFonts { installed, loaded: Vec::new(), found: HashMap::new() })
});

struct SystemFonts {
    installed: fontdb::Database,
    loaded: Vec<&'static Font>,
    found: HashMap<char, Option<Glyph>>,
}

impl Font {
    /// It lasts as long as the program.
    fn kept(file: &'static [u8], index: u32) -> Option<&'static Self> {
        Some(Box::leak(Box::new(Self { file, index, face: Face::parse(file, index).ok()? })))
    }

    fn glyph(&'static self, letter: char) -> Option<Glyph> {
        // Text is set a letter at a time from the left, which would garble these scripts and hide these marks.
        let is_unsettable = letter.is_control()
            || matches!(letter, '\u{590}'..='\u{8ff}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
            || matches!(letter, '\u{2060}'..='\u{206f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}')
            || matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{fffe}' | '\u{ffff}');
        let id = self.face.glyph_index(letter).filter(|id| !is_unsettable && id.0 > 0)?;
        let width = f32::from(self.face.glyph_hor_advance(id)?) / f32::from(self.face.units_per_em());
        Some(Glyph { font: self, id: id.0, width })
    }
}

impl SystemFonts {
    fn glyph(&mut self, letter: char) -> Option<Glyph> {
        if let Some(known) = self.found.get(&letter) {
            return *known;
        }
        let glyph = self.loaded.iter().find_map(|font| font.glyph(letter)).or_else(|| self.load(letter)?.glyph(letter));
        *self.found.entry(letter).or_insert(glyph)
    }

    /// The plainest font that has the letter, and whose licence lets a PDF hold it.
    fn load(&mut self, letter: char) -> Option<&'static Font> {
        let mut faces: Vec<_> = self.installed.faces().collect();
        faces.sort_by_key(|own| {
            let name = &own.post_script_name;
            (
                own.weight.0.abs_diff(400),
                own.style != fontdb::Style::Normal,
                own.monospaced,
                name.contains("Serif"),
                name,
            )
        });
        let copy = |file: &[u8], index| {
            let face = Face::parse(file, index).ok()?;
            let has_outlines = face.tables().glyf.is_some() || face.tables().cff.is_some();
            let is_free = face.permissions() != Some(ttf_parser::Permissions::Restricted);
            (has_outlines && is_free && face.glyph_index(letter).is_some()).then(|| (file.to_vec(), index))
        };
        let (file, index) = faces.iter().find_map(|own| self.installed.with_face_data(own.id, copy)?)?;
        Some(*self.loaded.push_mut(Font::kept(file.leak(), index)?))
    }
}

fn is_east_asian(letter: char) -> bool {
    matches!(letter, '\u{2e80}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

impl Typeface {
    pub fn glyph(self, letter: char) -> Option<Glyph> {
        let (font, ascii) = &EMBEDDED[self as usize];
        let from_system = || SYSTEM.lock().unwrap_or_else(PoisonError::into_inner).glyph(letter);
        let own = ascii.get(letter as usize).copied().unwrap_or_else(|| font.glyph(letter));
        own.or_else(|| is_east_asian(letter).then(from_system)?)
    }

    /// A character that no font has is written as its code point, so that nothing is lost unseen.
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
        shown.chars().filter_map(|letter| self.typeface.glyph(letter)).map(|glyph| glyph.width).sum::<f32>() * self.size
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
            for word in paragraph.split_inclusive(|letter| letter == ' ' || is_east_asian(letter)) {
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

pub fn widest<'a>(style: Style, texts: impl IntoIterator<Item = &'a str>) -> f32 {
    texts.into_iter().map(|text| style.width(text)).fold(0.0, f32::max)
}
