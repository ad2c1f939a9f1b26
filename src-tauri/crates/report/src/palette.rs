//! Each tone's colour on paper.

use sage_api::Tone;

const SERIES: [u32; 8] = [0x2a8a82, 0xd98a2b, 0x4a5fb5, 0xb8517f, 0x6b7570, 0x5aa9de, 0x7a5230, 0x9ba52f];

/// As 0xRRGGBB.
pub fn colour(tone: Tone) -> u32 {
    match tone {
        Tone::Ink => 0x1b2422,
        Tone::Soft => 0x57625e,
        Tone::Rule => 0xd9dcd4,
        Tone::Accent => 0x1d6661,
        Tone::Caution => 0x8a4b08,
        Tone::Alert => 0xac2a24,
        Tone::Series(place) => SERIES[usize::from(place) % SERIES.len()],
    }
}
