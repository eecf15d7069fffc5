//! Ratios that bear a noisy machine. Both sides of a ratio come from one round, so that a slow spell
//! slows both, and the median of the rounds drops those in which it did not.

use std::time::{Duration, Instant};

use crate::Outcome;

const FEWEST_ROUNDS: usize = 5;

/// Repeats a round until the time is spent, so that quick rounds give more samples.
pub fn rounds<T>(time: Duration, round: impl Fn() -> Outcome<T>) -> Outcome<Vec<T>> {
    let start = Instant::now();
    let mut rounds = Vec::new();
    while rounds.len() < FEWEST_ROUNDS || start.elapsed() < time {
        rounds.push(round()?);
    }
    Ok(rounds)
}

pub struct Quartiles {
    pub lower: f64,
    pub median: f64,
    pub upper: f64,
}

/// The quartiles of one figure over the rounds, of which there must be at least one.
pub fn quartiles<T>(rounds: &[T], figure: impl Fn(&T) -> f64) -> Quartiles {
    let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| {
        let rank = share * (figures.len() - 1) as f64;
        let (below, above) = (figures[rank.floor() as usize], figures[rank.ceil() as usize]);
        below + (above - below) * rank.fract()
    });
    Quartiles { lower, median, upper }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wild_round_moves_no_quartile() {
        let Quartiles { lower, median, upper } = quartiles(&[12.0, 900.0, 9.0, 10.0, 11.0], |&ratio| ratio);
        assert_eq!([lower, median, upper], [10.0, 11.0, 12.0]);
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_two_rounds() {
        assert_eq!(quartiles(&[4.0, 1.0, 2.0, 3.0], |&ratio| ratio).median, 2.5);
    }
}
