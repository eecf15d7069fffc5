//! Packs a folder as a CSAR. Open a [`Folder`], find its main file, gather its members, and [`write()`] them.

mod folder;
mod gather;
mod write;

pub use self::folder::{Folder, MainFile};
pub use self::write::{Content, Members, write};
