//! The two rules of Kubernetes that both the compiler and the back end apply: default names, and quantities.

use std::fmt;

/// The longest name that every kind takes.
const MAX_NAME_LENGTH: usize = 63;

/// The name of an object whose template gives none: the template's name as a DNS label, with the index if there is one.
pub fn object_name(template: &str, index: Option<u64>) -> String {
    let suffix = index.map(|index| format!("-{index}")).unwrap_or_default();
    let words = template.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    // The name of a Service must start with a letter.
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) {
        name.insert_str(0, "x-");
    }
    name.truncate(MAX_NAME_LENGTH - suffix.len());
    format!("{}{suffix}", name.trim_end_matches('-'))
}

/// From a billionth upwards, each a thousand times the one before.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const BILLION: i128 = 1_000_000_000;

/// An amount such as `500m` or `2Gi`. It prints as the API server respells it, and two are equal if their amounts are.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    billionths: i128,
    is_binary: bool,
}

impl Quantity {
    /// As the server does, it rounds up what is finer than a billionth.
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
        let (number, suffix) = unsigned.split_at(end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let mut digits: i128 = format!("{whole}{fraction}").parse().ok()?;

        let binary = BINARY_SUFFIXES.iter().zip(1..).find(|(known, _)| **known == suffix);
        let decimal = DECIMAL_SUFFIXES.iter().zip(-3..).find(|(known, _)| **known == suffix);
        let exponent: i64 = match (binary, decimal) {
            (Some((_, power)), _) => {
                digits = digits.checked_mul(1024_i128.pow(power))?;
                0
            }
            (_, Some((_, power))) => 3 * power,
            _ => suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(),
        };
        let shift = exponent + 9 - i64::try_from(fraction.len()).ok()?;
        let scale = 10_i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
        let size = if shift < 0 { digits.checked_add(scale - 1)? / scale } else { digits.checked_mul(scale)? };
        let billionths = if text.starts_with('-') { -size } else { size };
        Some(Self { billionths, is_binary: binary.is_some() })
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.billionths == other.billionths
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.billionths == 0 {
            return f.write_str("0");
        }
        let is_binary = self.is_binary && self.billionths % BILLION == 0 && self.billionths.abs() >= 1024 * BILLION;
        let (mut number, mut suffix, step, larger) = if is_binary {
            (self.billionths / BILLION, "", 1024, &BINARY_SUFFIXES[..])
        } else {
            (self.billionths, DECIMAL_SUFFIXES[0], 1000, &DECIMAL_SUFFIXES[1..])
        };
        for next in larger {
            if number % step != 0 {
                break;
            }
            number /= step;
            suffix = next;
        }
        write!(f, "{number}{suffix}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_respelled_as_the_server_does() {
        let rows = [
            ("0.5", "500m"),
            ("1000m", "1"),
            ("1.5Gi", "1536Mi"),
            ("1024Mi", "1Gi"),
            ("0.5Ki", "512"),
            ("2000", "2k"),
            ("1E", "1E"),
            ("12e6", "12M"),
            ("-.25", "-250m"),
            ("0.0000000001", "1n"),
            ("0Gi", "0"),
        ];
        for (written, respelled) in rows {
            assert_eq!(Quantity::parse(written).unwrap().to_string(), respelled);
        }
        assert_eq!(Quantity::parse("1Ki"), Quantity::parse("1024"));
        for wrong in ["", "Gi", "1GB", "1 Gi", "1.2.3", "1e999999999", "--1", "1K"] {
            assert_eq!(Quantity::parse(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn a_default_name_is_a_dns_label() {
        assert_eq!(object_name("Web_Server", None), "web-server");
        assert_eq!(object_name("2nd try!", Some(3)), "x-2nd-try-3");
        assert_eq!(object_name("é", None), "x");
        assert_eq!(object_name(&"a".repeat(80), Some(12)), format!("{}-12", "a".repeat(60)));
    }
}
