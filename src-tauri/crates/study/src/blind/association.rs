//! How closely something about each subject follows their arm.

use std::collections::HashMap;

const FEWEST_SUBJECTS: usize = 12;
const MOST_GROUPS: usize = 20;
const SUBJECTS_A_GROUP: usize = 6;
/// The share of the wrong guesses about an arm that knowing the value must put right.
const TELLING: f64 = 0.7;
/// The chance, under which a value's subjects are not all in one arm by luck.
const NO_ACCIDENT: f64 = 1e-8;

/// `values` holds each subject's place in the order of the values, and their arm. Place 0 is for those with none.
pub fn follows_the_arm(values: &[(u64, &str)]) -> bool {
    let (subjects, mut sorted) = (values.len(), values.to_vec());
    sorted.sort_unstable();
    let mut groups: Vec<Vec<&str>> = Vec::new();
    let alike: Vec<_> = sorted.chunk_by(|a, b| a.0 == b.0).collect();
    // Many different values, such as kit numbers or concentrations, are judged in bands.
    let least = if alike.len() > MOST_GROUPS.min(subjects / 3) {
        SUBJECTS_A_GROUP.min(subjects / 4).max(subjects / MOST_GROUPS)
    } else {
        0
    };
    let mut is_closed = true;
    for own in alike {
        if is_closed || own.len() >= least {
            groups.push(Vec::new());
        }
        let group = groups.len() - 1;
        groups[group].extend(own.iter().map(|(_, arm)| *arm));
        is_closed = own[0].0 == 0 || groups[group].len() >= least;
    }
    let mut sizes = HashMap::<&str, usize>::new();
    values.iter().for_each(|(_, arm)| *sizes.entry(arm).or_default() += 1);
    let gives_away = |(arm, size): (&&str, &usize)| {
        let within = |group: &[&str]| group.iter().filter(|own| *own == arm).count();
        // Each subject is guessed from the others in their group, so that a group of one tells nothing.
        let wrong = groups.iter().map(|group| match (within(group), group.len() - within(group)) {
            (inside, outside) if inside.abs_diff(outside) <= 1 => inside + outside,
            (inside, outside) => inside.min(outside),
        });
        let (blindly, share) = ((*size).min(subjects - size), *size as f64 / subjects as f64);
        let is_pure = |group: &Vec<&str>| match within(group) {
            0 => (1.0 - share).powi(group.len() as i32) < NO_ACCIDENT,
            all => all == group.len() && share.powi(all as i32) < NO_ACCIDENT,
        };
        blindly >= FEWEST_SUBJECTS / 3 && wrong.sum::<usize>() as f64 <= (1.0 - TELLING) * blindly as f64
            || groups.iter().any(is_pure)
    };
    subjects >= FEWEST_SUBJECTS && sizes.iter().any(gives_away)
}

#[cfg(test)]
mod tests {
    use super::follows_the_arm;

    #[test]
    fn only_a_value_that_gives_an_arm_away_follows_it() {
        let of = |value: fn(u64) -> u64| {
            follows_the_arm(&Vec::from_iter((0..150).map(|own| (value(own), ["a", "b", "c"][own as usize % 3]))))
        };
        assert!(of(|own| 1 + own % 3), "a code");
        assert!(of(|own| 1 + u64::from(own % 3 == 0)), "active or not");
        assert!(of(|own| 1 + 1000 * (own % 3) + own), "kit numbers in blocks");
        assert!(of(|own| u64::from(own % 6 == 0)), "only ever set in one arm");
        assert!(!of(|own| 1 + own), "a serial number");
        assert!(!of(|own| 1 + own % 2), "sex");
        assert!(!of(|_| 1), "a constant");
    }
}
