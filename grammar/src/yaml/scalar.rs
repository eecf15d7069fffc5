//! Plain scalars, by YAML 1.2's core schema.

use super::Kind;

/// What a scalar with no quotes is.
#[inline]
pub fn plain_kind(text: &str) -> Kind {
    match text.as_bytes().first() {
        None => Kind::Null,
        Some(b'~' | b'n' | b'N') if matches!(text, "~" | "null" | "Null" | "NULL") => Kind::Null,
        Some(b't' | b'T' | b'f' | b'F') if matches!(text, "true" | "True" | "TRUE" | "false" | "False" | "FALSE") => {
            Kind::Bool
        }
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') if integer_parts(text).is_some() => Kind::Integer,
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') if parse_float(text).is_some() => Kind::Float,
        _ => Kind::String,
    }
}

fn integer_parts(text: &str) -> Option<(&str, u32)> {
    let (signed, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'o', ..] => (&text[2..], 8),
        _ => (text, 10),
    };
    let digits = if radix == 10 { signed.strip_prefix(['+', '-']).unwrap_or(signed) } else { signed };
    (!digits.is_empty() && digits.chars().all(|c| c.is_digit(radix))).then_some((signed, radix))
}

/// `None` if the text is no integer, or does not fit 64 bits.
pub fn parse_integer(text: &str) -> Option<i64> {
    integer_parts(text).and_then(|(digits, radix)| i64::from_str_radix(digits, radix).ok())
}

/// Also takes an integer.
pub fn parse_float(text: &str) -> Option<f64> {
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" => Some(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }),
        ".nan" | ".NaN" | ".NAN" => text.starts_with('.').then_some(f64::NAN),
        number if number.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            text.parse().ok().or_else(|| Some(parse_integer(text)? as f64))
        }
        _ => None,
    }
}
