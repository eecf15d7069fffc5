//! The one way in for files: disk, archives, the network and an editor's buffers all stand behind it.

mod algorithm;

use std::collections::BTreeMap;

use scarpia_grammar::Span;
use sha2::{Digest, Sha256};

pub use self::algorithm::Algorithm;
use crate::Location;

/// Supplies the files that the compiler asks for. It is called from several threads.
pub trait Sources: Sync {
    /// The bytes of a file.
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError>;

    /// The files in a folder, or with `deep` also those in its subfolders. Profiles and libraries are found with it.
    fn list(&self, _folder: &Location, _deep: bool) -> Vec<Location> {
        Vec::new()
    }

    /// Whether there is a file or folder there. It is never asked of a URL.
    fn exists(&self, file: &Location) -> bool {
        !matches!(self.read(file), Err(SourceError::NotFound))
    }

    /// The SHA-256 of an artifact, which may be too large to read at once. It is never asked of a URL.
    fn sha256(&self, file: &Location) -> Result<[u8; 32], SourceError> {
        Ok(Sha256::digest(self.read(file)?).into())
    }

    /// What [`Sources::list`] gives, and what could not be listed.
    #[doc(hidden)]
    fn contents(&self, folder: &Location, deep: bool) -> Contents {
        Contents { files: self.list(folder, deep), unreadable: Vec::new() }
    }

    /// Tells that a file is imported, and by which import of a local file it is reached.
    #[doc(hidden)]
    fn note_import(&self, _file: &Location, _import: &Span) {}

    /// The digest of an artifact by any algorithm, or `None` for a folder.
    #[doc(hidden)]
    fn digest(&self, file: &Location, algorithm: Algorithm) -> Result<Option<Vec<u8>>, SourceError> {
        let digest = match algorithm {
            Algorithm::Sha256 => self.sha256(file).map(Vec::from),
            _ => self.read(file).map(|bytes| algorithm.digest(bytes.as_slice()).expect("memory can be read")),
        };
        match digest {
            Err(_) if !self.list(file, true).is_empty() => Ok(None),
            digest => digest.map(Some),
        }
    }
}

/// What a folder holds.
#[derive(Default)]
pub struct Contents {
    pub files: Vec<Location>,
    /// The folders and files in it that could not be looked at.
    pub unreadable: Vec<(Location, SourceError)>,
}

/// Why a file could not be supplied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceError {
    /// There is no such file.
    NotFound,
    /// It could not be read or fetched. The text says why, and holds no credentials.
    Failed(String),
    /// Its archive is damaged. The text says how.
    #[doc(hidden)]
    Damaged(String),
    /// It is past one of the limits.
    #[doc(hidden)]
    TooLarge(scarpia_grammar::Limit),
}

impl SourceError {
    /// What follows "cannot read it:" in a message.
    #[doc(hidden)]
    pub fn reason(&self) -> String {
        match self {
            Self::NotFound => "it is gone, or is a link that leads nowhere".to_owned(),
            Self::Failed(reason) | Self::Damaged(reason) => reason.clone(),
            Self::TooLarge(limit) => format!("it is past the limit `{}`", limit.name()),
        }
    }
}

/// Files in memory.
impl Sources for BTreeMap<Location, Vec<u8>> {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.get(file).cloned().ok_or(SourceError::NotFound)
    }

    fn list(&self, folder: &Location, deep: bool) -> Vec<Location> {
        let is_listed =
            |file: &&Location| if deep { *file != folder && file.is_within(folder) } else { file.folder() == *folder };
        self.keys().filter(is_listed).cloned().collect()
    }
}
