//! Takes a file before and after its fixes, and writes the difference as a unified diff with no credentials in it.

use std::io::{self, Write};

use scarpia_ir::internal::escape::{Unprintable, terminal};
use scarpia_project::check::fix::Draft;
use scarpia_project::redact::redact;
use similar::TextDiff;

use super::{Names, printable};

/// Who reads the diff.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// It must not obey the file's control characters.
    Terminal,
    /// `patch` needs each byte as it is.
    Program,
}

pub fn write(out: &mut dyn Write, draft: &Draft, names: &Names, reader: Reader) -> io::Result<()> {
    let (before, after) = draft.before_and_after();
    let name = printable(&names.file(&before.span(0..0)));
    let (before, after) = (redact(before.text()), redact(after.text()));
    // With no tab after it, `patch` ends the name at its first space.
    let name = if reader == Reader::Program && name.contains(' ') { format!("{name}\t") } else { name };
    let diff = TextDiff::from_lines(&*before, &*after).unified_diff().header(&name, &name).to_string();
    match reader {
        Reader::Terminal => diff.lines().try_for_each(|line| writeln!(out, "{}", terminal(line, Unprintable::Layout))),
        Reader::Program => out.write_all(diff.as_bytes()),
    }
}
