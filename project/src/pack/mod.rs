//! Packs a folder as a CSAR. Open a [`Folder`], find its main file, gather its members, and [`write()`] them.

mod folder;
mod gather;
mod write;

pub use self::folder::{Folder, MainFile};
pub(crate) use self::gather::gather;
pub use self::write::{Content, Members, write};
