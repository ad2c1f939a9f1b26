//! The numbers of subjects that stand under a plot, a row for each series.

use sage_api::{Anchor, Tone};

use crate::canvas::{Canvas, Key, LABEL, LINE_HEIGHT, folded, widest};

/// Between a row's name and the plot's left edge, for the half of a number that stands out.
const GAP: f32 = 14.0;

/// Where a plot must start for the names to fit beside their rows.
pub fn margin(series: &[(usize, &str)], key: Key, width: f32) -> f32 {
    (key.width() + 4.5 + widest(LABEL, series.iter().map(|(_, name)| *name)) + GAP).min(width * 0.3).max(52.0)
}

/// `counts` gives a series' numbers, each with its place across.
pub fn draw(
    canvas: &mut Canvas,
    title: &str,
    series: &[(usize, &str)],
    key: Key,
    counts: impl Fn(usize) -> Vec<(f32, u64)>,
) {
    let name_start = key.width() + 4.0;
    let name_room = margin(series, key, canvas.width) - name_start - GAP;
    canvas.strong((0.0, canvas.y + LINE_HEIGHT / 2.0), title, Anchor::Start, Tone::Ink);
    canvas.y += LINE_HEIGHT + 2.0;
    for (series, name) in series {
        let name = folded(name, name_room, 3);
        let height = LINE_HEIGHT * name.len() as f32 + 4.0;
        let middle = canvas.y + height / 2.0;
        canvas.line(&[(0.0, canvas.y), (canvas.width, canvas.y)], 0.5, Tone::Rule);
        canvas.key((0.0, middle), *series, key);
        canvas.lines((name_start, middle), &name, Anchor::Start);
        for (x, count) in counts(*series) {
            canvas.text((x, middle), &count.to_string(), Anchor::Middle, Tone::Ink);
        }
        canvas.y += height;
    }
}
