//! `scarpia fmt`: lays out TOSCA files and scenarios in one style.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use scarpia_format::{DEFAULT_WIDTH, format};
use scarpia_grammar::Limits;
use scarpia_project::format::{LeftAlone, Subjects, gather};
use scarpia_project::{Settings, disk};

use crate::failure::Failure;
use crate::output;
use crate::report::{Reporter, printable};
use crate::shared::Reporting;

/// Lay out TOSCA files and scenarios in one style
///
/// It rewrites the files in place, and prints the name of each that changes. Values, comments, anchors, the encoding and
/// the line ends stay. Other YAML is passed over, and a file that does not parse is left alone.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a scenario, or a folder
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing, and exit with status 1 if a file would change
    #[arg(long)]
    check: bool,
    /// Break a list in brackets or a map in braces that goes past this column
    #[arg(long, value_name = "COLUMNS", default_value_t = DEFAULT_WIDTH)]
    width: usize,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(Arguments { paths, check, width, reporting }: Arguments) -> Result<(), Failure> {
    let settings = Settings { limits: reporting.limit.clone(), ..Settings::default() };
    let Subjects { files, others, mut errors } = gather(&paths, &settings)?;
    for LeftAlone { path, reason } in others {
        let name = printable(&path.to_string_lossy());
        let _ = writeln!(io::stderr(), "note: `{name}` is left alone: {reason}");
    }

    let reporter = Reporter::new(&reporting, &paths);
    let results: Vec<_> = files.par_iter().map(|file| format(&file.original.source, width, &file.limits)).collect();
    let mut has_changes = false;
    for (file, result) in files.iter().zip(results) {
        match result {
            Err(faults) => errors.extend(faults),
            Ok(text) if text == file.original.source.text() => {}
            Ok(text) => {
                if !check {
                    file.original.write(disk::path(&file.location), &text)?;
                }
                has_changes = true;
                output::print(&format!("{}\n", printable(&reporter.name_of(&file.original.source.span(0..0)))))?;
            }
        }
    }

    let limits = files.first().map_or_else(Limits::default, |file| file.limits);
    reporter.print(&errors, &limits)?;
    if check && has_changes { Err(Failure::Reported) } else { Ok(()) }
}
