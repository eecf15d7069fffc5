//! The one way in for files: disk, archives, the network and an editor's buffers all stand behind it.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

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
}

/// Why a file could not be supplied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceError {
    /// There is no such file.
    NotFound,
    /// It could not be read or fetched. The text says why, and holds no credentials.
    Failed(String),
    /// It is past one of the limits.
    #[doc(hidden)]
    TooLarge(scarpia_grammar::Limit),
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
