//! The hash functions with which an artifact's file is digested, and its `checksum` compared.

use std::io::{self, Read};

use sha2::{Digest, Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};

/// A member of the SHA-2 family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    Sha224,
    Sha256,
    Sha384,
    Sha512,
    Sha512Cut224,
    Sha512Cut256,
}

impl Algorithm {
    /// By a name in any case and with any punctuation, such as `SHA-256` or `sha2_256`.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().replace(|c: char| !c.is_alphanumeric(), "").as_str() {
            "sha224" | "sha2224" => Some(Self::Sha224),
            "sha256" | "sha2256" => Some(Self::Sha256),
            "sha384" | "sha2384" => Some(Self::Sha384),
            "sha512" | "sha2512" => Some(Self::Sha512),
            "sha512224" => Some(Self::Sha512Cut224),
            "sha512256" => Some(Self::Sha512Cut256),
            _ => None,
        }
    }

    /// Reads to the end, a piece at a time.
    pub fn digest(self, reader: impl Read) -> io::Result<Vec<u8>> {
        match self {
            Self::Sha224 => digest::<Sha224>(reader),
            Self::Sha256 => digest::<Sha256>(reader),
            Self::Sha384 => digest::<Sha384>(reader),
            Self::Sha512 => digest::<Sha512>(reader),
            Self::Sha512Cut224 => digest::<Sha512_224>(reader),
            Self::Sha512Cut256 => digest::<Sha512_256>(reader),
        }
    }
}

fn digest<H: Digest>(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut hash = H::new();
    let mut buffer = vec![0; 64 << 10];
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(hash.finalize().to_vec()),
            Ok(length) => hash.update(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
