//! Random draws that are the same on every platform: none depends on the width of `usize`, or on a function such as
//! `ln` whose last bit differs between maths libraries.

use std::ops::RangeInclusive;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0.i32(range)
    }

    pub fn percent(&mut self, chance: f64) -> bool {
        self.uniform() * 100.0 < chance
    }

    /// Close to normal, and never more than 3.5 standard deviations out.
    pub fn normal(&mut self, mean: f64, sd: f64) -> f64 {
        let sum = self.uniform() + self.uniform() + self.uniform() + self.uniform();
        mean + sd * (sum - 2.0) * 3f64.sqrt()
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    pub fn weighted<'a, T>(&mut self, items: &'a [(T, u32)]) -> &'a T {
        let mut left = self.0.u32(..items.iter().map(|(_, weight)| weight).sum::<u32>());
        for (item, weight) in items {
            if left < *weight {
                return item;
            }
            left -= weight;
        }
        unreachable!("the draw is below the sum of the weights")
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.index(last + 1));
        }
    }

    fn index(&mut self, length: usize) -> usize {
        self.0.u32(..length as u32) as usize
    }

    fn uniform(&mut self) -> f64 {
        f64::from(self.0.u32(..)) / 4_294_967_296.0
    }
}

pub fn round(value: f64, decimals: u32) -> f64 {
    let scale = f64::from(10u32.pow(decimals));
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}
