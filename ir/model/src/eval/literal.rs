//! Versions and timestamps, as they are written in the IR.

use std::cmp::Ordering;

/// `MAJOR.MINOR[.FIX[.QUALIFIER[-BUILD]]]`.
#[derive(Debug, PartialEq, Eq)]
pub struct Version<'t> {
    numbers: [u64; 3],
    qualifier: Option<&'t str>,
    build: u64,
}

fn digits(text: &str) -> Option<u64> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) { text.parse().ok() } else { None }
}

impl<'t> Version<'t> {
    /// The version, if the text is one.
    pub fn parse(text: &'t str) -> Option<Self> {
        let mut parts = text.splitn(4, '.');
        let numbers = [digits(parts.next()?)?, digits(parts.next()?)?, parts.next().map_or(Some(0), digits)?];
        let Some(rest) = parts.next() else {
            return Some(Self { numbers, qualifier: None, build: 0 });
        };
        let (qualifier, build) = match rest.split_once('-') {
            Some((qualifier, build)) => (qualifier, digits(build)?),
            None => (rest, 0),
        };
        let is_word = !qualifier.is_empty() && qualifier.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_word.then_some(Self { numbers, qualifier: Some(qualifier), build })
    }
}

/// A qualifier marks a pre-release. Two different qualifiers are branches, and have no order.
impl PartialOrd for Version<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.numbers.cmp(&other.numbers), self.qualifier, other.qualifier) {
            (Ordering::Equal, Some(a), Some(b)) => (a == b).then(|| self.build.cmp(&other.build)),
            (Ordering::Equal, a, b) => Some(a.is_none().cmp(&b.is_none())),
            (order, ..) => Some(order),
        }
    }
}

/// An instant, from an RFC 3339 date and time, or from a date alone, which means its midnight in UTC.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp {
    minutes: i64,
    nanoseconds: u64,
}

impl Timestamp {
    /// The instant, if the text is one.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, rest) = text.split_at_checked(10)?;
        let [year, month, day] = fields(date, '-', [4, 2, 2])?;
        let days = days_since_year_zero(year, month, day)?;
        if rest.is_empty() {
            return Some(Self { minutes: days * 1440, nanoseconds: 0 });
        }
        let (time, rest) = rest.strip_prefix(['T', 't'])?.split_at_checked(8)?;
        let [hour @ 0..24, minute @ 0..60, second @ 0..=60] = fields(time, ':', [2, 2, 2])? else { return None };
        let (fraction, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-'])?);
        let nanoseconds = match fraction.strip_prefix('.') {
            Some(places) if !places.is_empty() && places.bytes().all(|byte| byte.is_ascii_digit()) => {
                digits(&format!("{places:0<9.9}"))?
            }
            _ if fraction.is_empty() => 0,
            _ => return None,
        };
        let offset = match zone.split_at(1) {
            ("Z" | "z", "") => 0,
            (sign @ ("+" | "-"), offset) => {
                let [hours @ 0..24, minutes @ 0..60] = fields(offset, ':', [2, 2])? else { return None };
                (hours * 60 + minutes) * if sign == "-" { -1 } else { 1 }
            }
            _ => return None,
        };
        let minutes = days * 1440 + hour * 60 + minute - offset;
        Some(Self { minutes, nanoseconds: second as u64 * 1_000_000_000 + nanoseconds })
    }

    /// How long after the start of 1970 it is.
    pub fn unix_nanoseconds(&self) -> i128 {
        const DAYS_BEFORE_1970: i64 = 719_529;
        i128::from(self.minutes - DAYS_BEFORE_1970 * 1440) * 60_000_000_000 + i128::from(self.nanoseconds)
    }

    /// The instant that is so long after the start of 1970, in UTC. `None` unless its year has four digits.
    pub fn text_of(unix_nanoseconds: i128) -> Option<String> {
        // A civil time reaches to the end of the year 9999, which jiff's own timestamps do not.
        let length = jiff::SignedDuration::try_from_nanos_i128(unix_nanoseconds)?;
        let time = jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(length).ok()?;
        (time.year() >= 0).then(|| format!("{time}Z"))
    }
}

/// Numbers of fixed widths between separators.
fn fields<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i64; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        *number = digits(parts.next().filter(|part| part.len() == width)?)? as i64;
    }
    parts.next().is_none().then_some(numbers)
}

fn days_since_year_zero(year: i64, month: i64, day: i64) -> Option<i64> {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let lengths = [31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let month = usize::try_from(month - 1).ok()?;
    let leap_days = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    (1..=*lengths.get(month)?)
        .contains(&day)
        .then(|| year * 365 + leap_days + lengths[..month].iter().sum::<i64>() + day)
}
