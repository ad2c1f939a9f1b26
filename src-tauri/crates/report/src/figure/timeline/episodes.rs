//! A lane's spans and moments, each with its words beside it, stacked so that none covers another.

use sage_api::{Anchor, Lane, LaneMark, Tone};

use super::results::{Reading, Sign};
use crate::canvas::{Axis, Canvas, Extent, LABEL, Point, STRONG, around};
use sage_api::numbers::tidy;

const ROW_HEIGHT: f32 = 10.0;
const HALF_BAR: f32 = 2.2;
const ARROW: f32 = 5.0;
const DIAMOND: f32 = 3.4;
const GAP: f32 = 3.0;
/// Past this many rows the rest share the last and lose their words, so that a lane always fits a page.
const MOST_ROWS: usize = 12;

pub const SIGNS: [Sign; 2] = [
    Sign {
        name: "Began earlier",
        is_for: began_earlier,
        draw: |canvas, (x, y)| canvas.arrowhead((x + 2.0, y), (ARROW, 0.0), Tone::Soft),
    },
    Sign {
        name: "No end recorded",
        is_for: |mark, _| matches!(mark, LaneMark::Span { to: None, .. }),
        draw: |canvas, (x, y)| canvas.arrowhead((x + 2.0 + ARROW, y), (-ARROW, 0.0), Tone::Soft),
    },
];

fn began_earlier(mark: &LaneMark, axis: &Axis) -> bool {
    matches!(mark, LaneMark::Span { from, .. } if from.is_none_or(|day| !axis.holds(day)))
}

struct Episode<'a> {
    mark: &'a LaneMark,
    is_alert: bool,
    began_earlier: bool,
    bar: Extent,
    words: String,
    words_start: f32,
    /// Where the bar leaves its words no room beside it, they take the row above.
    are_words_above: bool,
    row: usize,
}

pub struct Episodes<'a> {
    episodes: Vec<Episode<'a>>,
    rows: usize,
}

impl<'a> Episode<'a> {
    fn of(mark: &'a LaneMark, axis: &Axis, (left, right): Extent) -> Option<Self> {
        let began_earlier = began_earlier(mark, axis);
        let (bar, text, is_alert) = match mark {
            LaneMark::Span { from, to, text, is_alert } => {
                let start = from.filter(|_| !began_earlier).map_or(left, |day| axis.at(day));
                let end = to.map_or(right, |day| if axis.holds(day) { axis.at(day) } else { left + ARROW });
                // A span of one day still shows.
                ((start.min(end), end.max(start).max(start.min(end) + 2.0)), text, *is_alert)
            }
            LaneMark::Moment { day, text, is_alert } => (around(axis.at(*day), DIAMOND), text, *is_alert),
            LaneMark::Result { .. } => return None,
        };
        let style = if is_alert { STRONG } else { LABEL };
        let words = style.shortened(text, right - left);
        let width = style.width(&words);
        let beside = [bar.1 + GAP, bar.0 - GAP - width].into_iter().find(|x| *x >= left && x + width <= right);
        let words_start = beside.unwrap_or((bar.0 + ARROW).min(right - width));
        let are_words_above = beside.is_none() && !words.is_empty();
        Some(Self { mark, is_alert, began_earlier, bar, words, words_start, are_words_above, row: 0 })
    }

    fn reach(&self) -> Extent {
        if self.words.is_empty() {
            return self.bar;
        }
        let width = if self.is_alert { STRONG } else { LABEL }.width(&self.words);
        (self.bar.0.min(self.words_start) - GAP, self.bar.1.max(self.words_start + width) + GAP)
    }

    fn draw(&self, canvas: &mut Canvas, label: &str, y: f32) {
        let (tone, (start, end)) = (if self.is_alert { Tone::Alert } else { Tone::Series(0) }, self.bar);
        if let LaneMark::Span { to, .. } = self.mark {
            let solid = (start + if self.began_earlier { ARROW } else { 0.0 }, end - to.map_or(ARROW, |_| 0.0));
            // With no end recorded, how long it lasted is not known.
            canvas.fill(solid, around(y, HALF_BAR), tone, if to.is_some() { 0.9 } else { 0.4 });
            if self.began_earlier {
                canvas.arrowhead((start, y), (ARROW, 0.0), tone);
            } else {
                canvas.fill((start, start + 2.0), around(y, HALF_BAR + 0.8), tone, 1.0);
            }
            if to.is_none() {
                canvas.arrowhead((end, y), (-ARROW, 0.0), tone);
            }
        } else {
            let x = f32::midpoint(start, end);
            canvas.area(vec![(start, y), (x, y - DIAMOND), (end, y), (x, y + DIAMOND)], tone, 1.0);
        }
        let at: Point = (self.words_start, if self.are_words_above { y - ROW_HEIGHT + 1.5 } else { y });
        if self.is_alert {
            canvas.strong(at, &self.words, Anchor::Start, Tone::Alert);
        } else {
            canvas.text(at, &self.words, Anchor::Start, Tone::Soft);
        }
        let tip = format!("{label}\n{}", described(self.mark));
        canvas.spot((start - 1.5, end + 1.5), around(y, ROW_HEIGHT / 2.0), tip, None);
    }
}

impl<'a> Episodes<'a> {
    pub fn lay_out(lane: &'a Lane, axis: &Axis, edges: Extent) -> Self {
        let mut episodes: Vec<_> = lane.marks.iter().filter_map(|mark| Episode::of(mark, axis, edges)).collect();
        episodes.sort_by(|a, b| a.bar.0.total_cmp(&b.bar.0));
        let mut rows: Vec<Vec<Extent>> = vec![Vec::new(); MOST_ROWS];
        for episode in &mut episodes {
            let (reach, above) = (episode.reach(), usize::from(episode.are_words_above));
            let is_free = |row: &Vec<Extent>| row.iter().all(|other| other.1 <= reach.0 || reach.1 <= other.0);
            let free = (above..MOST_ROWS - 1).find(|row| rows[row - above..=*row].iter().all(is_free));
            episode.row = free.unwrap_or(MOST_ROWS - 1);
            match free {
                Some(row) => rows[row - above..=row].iter_mut().for_each(|row| row.push(reach)),
                None => episode.words.clear(),
            }
        }
        Self { rows: episodes.iter().map(|episode| episode.row + 1).max().unwrap_or(0), episodes }
    }

    pub fn height(&self) -> f32 {
        ROW_HEIGHT * self.rows as f32
    }

    pub fn draw(&self, canvas: &mut Canvas, label: &str, top: f32) {
        for episode in &self.episodes {
            episode.draw(canvas, label, top + ROW_HEIGHT * (episode.row as f32 + 0.5));
        }
    }
}

pub fn described(mark: &LaneMark) -> String {
    let with = |when: String, text: &str| if text.is_empty() { when } else { format!("{when}: {text}") };
    match mark {
        LaneMark::Span { from, to, text, .. } => {
            let when = match (from.map(tidy), to.map(tidy)) {
                (Some(from), Some(to)) if from == to => format!("Day {from}"),
                (Some(from), Some(to)) => format!("Days {from} to {to}"),
                (Some(from), None) => format!("From day {from}, no end recorded"),
                (None, Some(to)) => format!("Began earlier, to day {to}"),
                (None, None) => "Began earlier, no end recorded".to_owned(),
            };
            with(when, text)
        }
        LaneMark::Moment { day, text, .. } => with(format!("Day {}", tidy(*day)), text),
        LaneMark::Result { .. } => Reading::of(mark).map(|reading| reading.described()).unwrap_or_default(),
    }
}
