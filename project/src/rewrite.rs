//! Takes the bytes of a file that a command is to rewrite, and gives its text; then takes new text, and writes it.
//!
//! Invariant: the new file has the encoding and the byte-order mark of the old one, and is written whole or not at all.

use std::path::Path;
use std::sync::Arc;

use scarpia_grammar::{Diagnostic, Encoding, SourceFile};

use crate::{Error, atomic};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// A file as its author saved it.
pub struct Original {
    pub source: Arc<SourceFile>,
    encoding: Encoding,
    has_mark: bool,
}

impl Original {
    /// Refuses bytes that are not text, since writing their text back would lose some.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Self, Box<Diagnostic>> {
        let encoding = Encoding::of(&bytes);
        let has_mark = bytes.starts_with(&encoding.encode(BYTE_ORDER_MARK));
        match SourceFile::decode(name, bytes) {
            (source, None) => Ok(Self { source, encoding, has_mark }),
            (_, Some(error)) => Err(Box::new(error)),
        }
    }

    /// The bytes of other text, saved as this file was.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        self.encoding.encode(&format!("{mark}{text}"))
    }

    pub fn write(&self, path: &Path, text: &str) -> Result<(), Error> {
        let bytes = self.encode(text);
        atomic::write(path, |out| out.write_all(&bytes)).map_err(|error| Error::cannot("write", path.display(), &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unchanged_text_gives_the_same_bytes() {
        use Encoding::*;
        for encoding in [Utf8, Utf16Little, Utf16Big, Utf32Little, Utf32Big] {
            for text in ["a: é😀\r\n", "\u{FEFF}a: é😀\n"] {
                let bytes = encoding.encode(text);
                let original = Original::decode("a.yaml", bytes.clone()).unwrap();
                assert!(original.source.text().starts_with("a: é😀"));
                assert_eq!(original.encode(original.source.text()), bytes);
            }
        }
    }
}
