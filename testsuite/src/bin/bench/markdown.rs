//! Prints Markdown tables, and words the figures in their cells.

use std::borrow::Borrow;

use crate::ratio::Quartiles;

pub fn heading(cells: &[impl Borrow<str>]) {
    println!();
    row(cells);
    println!("|{}", "---|".repeat(cells.len()));
}

pub fn row(cells: &[impl Borrow<str>]) {
    println!("| {} |", cells.join(" | "));
}

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

/// A ratio, marked if it misses its target.
pub fn judged(ratio: f64, target: Target) -> String {
    match target {
        Target::AtMost(bound) if ratio > bound => format!("**{ratio:.2}, misses {bound}**"),
        Target::AtLeast(bound) if ratio < bound => format!("**{ratio:.2}, misses {bound}**"),
        _ => format!("{ratio:.1}"),
    }
}

pub fn middle_half(ratios: &Quartiles) -> String {
    format!("{:.1} to {:.1}", ratios.lower, ratios.upper)
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..0.001 => format!("{:.0} µs", seconds * 1e6),
        ..0.1 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

/// A number below a million, with its comma.
pub fn count(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", number / 1000, number % 1000) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_miss_is_marked() {
        assert_eq!(judged(12.0, Target::AtMost(12.0)), "12.0");
        assert_eq!(judged(12.04, Target::AtMost(12.0)), "**12.04, misses 12**");
        assert_eq!(judged(10.0, Target::AtLeast(10.0)), "10.0");
        assert_eq!(judged(9.5, Target::AtLeast(10.0)), "**9.50, misses 10**");
    }
}
