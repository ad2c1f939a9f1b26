//! A small random study and random readings of it, each from a seed. The tests of verification use them too.

pub mod readings;
pub mod study;

fn pick<T: Clone>(rng: &mut fastrand::Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}
