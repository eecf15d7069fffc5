//! Read-only copies of the files that an editor cannot open: built-in, remote and archived ones.

use std::io::Write;
use std::path::{Path, PathBuf};

use scarpia_compiler::{Location, SourceFile};
use scarpia_ir::internal::display::hex;
use sha2::{Digest, Sha256};

use super::Workspace;
use crate::{lsp, uri};

impl Workspace {
    fn copies_folder(&self) -> PathBuf {
        self.host.cache_folder().unwrap_or_else(|| std::env::temp_dir().join("scarpia")).join("sources")
    }

    /// Whether it is one of our copies of a file that is not on disk.
    pub fn is_copy(&self, file: &Location) -> bool {
        file.as_local().is_some_and(|path| Path::new(path).starts_with(self.copies_folder()))
    }

    /// The location of a source, if the user can edit it.
    pub fn editable(&self, source: &SourceFile) -> Option<Location> {
        let file = Location::local(source.name());
        (uri::is_path(source.name()) && !self.is_copy(&file) && !self.is_restated(source)).then_some(file)
    }

    /// The one name of the file in which a source is shown. `None` if a copy cannot be written.
    pub fn file_of(&self, source: &SourceFile) -> Option<Location> {
        if uri::is_path(source.name()) {
            return Some(self.real(&Location::local(source.name())));
        }
        self.copy_of(source).ok()?.to_str().map(Location::local)
    }

    /// A read-only copy, in a folder named after its text.
    fn copy_of(&self, source: &SourceFile) -> std::io::Result<PathBuf> {
        let digest = hex(&Sha256::digest(source.text())[..8]);
        let name = source.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let name = name.trim_start_matches('.').replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "_");
        let folder = self.copies_folder().join(digest);
        let path = folder.join(if name.contains('.') { name } else { name + "_.yaml" });
        if std::fs::read(&path).ok().is_none_or(|bytes| bytes != source.text().as_bytes()) {
            std::fs::create_dir_all(&folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(source.text().as_bytes())?;
            let mut permissions = file.as_file().metadata()?.permissions();
            permissions.set_readonly(true);
            file.as_file().set_permissions(permissions)?;
            file.persist(&path)?;
        }
        std::path::absolute(path)
    }

    /// A URI that any editor opens. `None` if a copy cannot be written.
    pub fn uri_of(&self, source: &SourceFile) -> Option<lsp::Uri> {
        if !uri::is_path(source.name()) {
            return self.copy_of(source).ok()?.to_str().map(uri::of_path);
        }
        Some(self.uri_of_file(&Location::local(source.name())))
    }
}
