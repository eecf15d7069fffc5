//! The encodings that YAML allows: bytes to text, and text back to bytes of the same kind.

/// How a file's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
    Utf32Little,
    Utf32Big,
}

/// Text, with a replacement character wherever the bytes were not valid.
pub(crate) struct Decoded {
    pub text: String,
    pub is_valid: bool,
}

impl Encoding {
    /// Tells the encoding from the first bytes, by the table of the YAML standard.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => Self::Utf32Little,
            [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=255, ..] => Self::Utf32Big,
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => Self::Utf16Little,
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => Self::Utf16Big,
            _ => Self::Utf8,
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Utf32Little => text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
            Self::Utf32Big => text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
        }
    }

    pub(crate) fn decode(self, bytes: Vec<u8>) -> Decoded {
        match self {
            Self::Utf8 => match String::from_utf8(bytes) {
                Ok(text) => Decoded { text, is_valid: true },
                Err(error) => Decoded { text: String::from_utf8_lossy(error.as_bytes()).into_owned(), is_valid: false },
            },
            Self::Utf16Little => decode_utf16(&bytes, u16::from_le_bytes),
            Self::Utf16Big => decode_utf16(&bytes, u16::from_be_bytes),
            Self::Utf32Little => decode_utf32(&bytes, u32::from_le_bytes),
            Self::Utf32Big => decode_utf32(&bytes, u32::from_be_bytes),
        }
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    collect_chars(char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok), rest.is_empty())
}

fn decode_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    collect_chars(units.iter().copied().map(unit).map(char::from_u32), rest.is_empty())
}

fn collect_chars(chars: impl Iterator<Item = Option<char>>, mut is_valid: bool) -> Decoded {
    let text = chars.inspect(|c| is_valid &= c.is_some()).map(|c| c.unwrap_or('\u{FFFD}')).collect();
    Decoded { text, is_valid }
}
