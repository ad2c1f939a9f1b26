//! The results of several plans as the rows of one answer.

use sage_analysis::PART;
use sage_api::Row;
use sage_plan::Plan;
use sage_plan::algebra::Output;
use serde_json::Value;

pub(crate) struct Piece<'a> {
    pub title: &'a str,
    pub plan: Plan,
    pub rows: Vec<Row>,
}

/// Side by side if that is wanted and no name would stand twice, and otherwise one under another.
pub(crate) fn combined(mut pieces: Vec<Piece>, is_beside: bool) -> Vec<Row> {
    if pieces.len() == 1 {
        return pieces.remove(0).rows;
    }
    is_beside.then(|| beside(&pieces)).flatten().unwrap_or_else(|| stacked(pieces))
}

/// Gives every row each column that any has.
fn squared(rows: Vec<Row>) -> Vec<Row> {
    let blank: Row = rows.iter().flat_map(Row::keys).map(|name| (name.clone(), Value::Null)).collect();
    rows.into_iter().map(|row| blank.clone().into_iter().chain(row).collect()).collect()
}

/// Each row is led by its section's title.
fn stacked(pieces: Vec<Piece>) -> Vec<Row> {
    let titled = |title: &str, row: Row| [(PART.to_owned(), title.into())].into_iter().chain(row).collect();
    squared(
        pieces
            .into_iter()
            .flat_map(|Piece { title, rows, .. }| rows.into_iter().map(move |row| titled(title, row)))
            .collect(),
    )
}

fn beside(pieces: &[Piece]) -> Option<Vec<Row>> {
    let keys: Vec<_> = pieces.first()?.plan.groups.iter().map(|group| &group.name).collect();
    let mut joined: Vec<Row> = Vec::new();
    for Piece { plan, rows, .. } in pieces {
        plan.groups.iter().map(|group| &group.name).eq(keys.iter().copied()).then_some(())?;
        // A summary's `n` says how many it is of, which leaves `subjects` to a count.
        let is_given = |name: &String| name != "subjects" || !matches!(plan.output, Output::Summary { .. });
        for row in rows {
            let place = joined.iter().position(|own| keys.iter().all(|key| own.get(*key) == row.get(*key)));
            let own = match place {
                Some(place) => &mut joined[place],
                None => joined.push_mut(Row::new()),
            };
            for (name, cell) in row.iter().filter(|(name, _)| is_given(name)) {
                (own.insert(name.clone(), cell.clone()).is_none() || keys.contains(&name)).then_some(())?;
            }
        }
    }
    Some(squared(joined))
}
