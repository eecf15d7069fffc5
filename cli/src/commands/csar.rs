//! `scarpia csar create`: packs a folder, with a TOSCA.meta of its own making where the archive needs one.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueHint};
use scarpia_compiler::{Location, SourceFile, Sources};
use scarpia_grammar::Dialect;

use crate::files::archive::Format;
use crate::files::disk;
use crate::pack::{self, Content};
use crate::package::{self, META_PATHS};
use crate::project::Project;
use crate::report::Reporter;
use crate::shared::Reporting;
use crate::{Failure, Shared, output, service};

/// Work with CSARs, TOSCA's packages
#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Create(Create),
}

/// Pack a folder as a reproducible CSAR
///
/// The same files always give the same bytes. A TOSCA.meta is added if the folder has none and the archive needs one.
/// The templates are not checked: run `scarpia check` on the result.
#[derive(Args)]
struct Create {
    /// The root of the package
    #[arg(value_hint = ValueHint::DirPath)]
    dir: PathBuf,
    /// The archive to write: a tarball if it ends in .tar, .tar.gz or .tgz, and otherwise a zip
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The main file, from DIR, if there is no TOSCA.meta to name it
    #[arg(long, value_name = "PATH")]
    entry: Option<String>,
    /// Accepted as by the other commands: packing never uses the network
    #[arg(long, hide = true)]
    offline: bool,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(Arguments { command: Command::Create(arguments) }: Arguments) -> Result<(), Failure> {
    let Create { dir, output, entry, offline, reporting } = arguments;
    let shared = Shared { offline, reporting, ..Shared::default() };
    let (project, _) = service::open(&dir, &shared)?;
    if !dir.is_dir() {
        return Err(Failure::CannotRun(format!("cannot pack `{}`: it is not a folder", dir.display())));
    }
    let (root, limits) = (disk::argument(&dir)?, &project.options.limits);
    let has_meta = !package::meta_files(&root, &project.files).is_empty();
    let (entry, diagnostics) = match entry {
        Some(_) if has_meta => {
            return Err(Failure::CannotRun("`--entry` is for a folder that has no TOSCA.meta".into()));
        }
        Some(path) => (Some(disk::argument(&dir.join(path))?), Vec::new()),
        None => {
            let (entry, diagnostics) = package::open(&root, &project.files, limits);
            let hint = "name the main file with `--entry PATH`, or in TOSCA-Metadata/TOSCA.meta";
            let diagnostics = diagnostics.into_iter().map(|found| if has_meta { found } else { found.help(hint) });
            (entry.map(|entry| entry.file), project.judge(diagnostics.collect()))
        }
    };
    Reporter::new(&shared.reporting, &[&dir]).print(&[project.errors.clone(), diagnostics].concat(), limits)?;
    let entry = entry.ok_or(Failure::Reported)?;

    // An earlier archive may be replaced, but nothing else that would have been packed.
    if !disk::head(&output, 8 << 10).is_ok_and(|head| head.is_empty() || Format::of_bytes(&head).is_some()) {
        output::spare_sources(Some(&output), disk::walk(&root, true).files.iter().map(disk::path))?;
    }
    let mut members = pack::members(&dir, &output)?;
    let name = entry.relative_to(&root);
    if !members.contains_key(&name) || name.contains(char::is_control) {
        return Err(Failure::CannotRun(format!("the main file `{name}` would not be a file of the archive")));
    }
    let root_yaml: Vec<_> =
        members.keys().filter(|name| !name.contains('/') && package::has_tosca_extension(name)).collect();
    let stands_alone = root_yaml == [&name] && package::needs_meta(&entry, &project.files, limits).is_none();
    if !has_meta && !stands_alone {
        members.insert(META_PATHS[0].into(), Content::Text(meta(&entry, &name, &project)?));
    }
    output::write(Some(&output), |out| pack::write(out, format_of(&output), &members))
}

fn format_of(archive: &Path) -> Format {
    Format::of_name(&archive.to_string_lossy()).unwrap_or(Format::Zip)
}

/// It does not name Scarpia's version, which would change the archive's bytes with each release.
fn meta(entry: &Location, name: &str, project: &Project) -> Result<String, Failure> {
    let bytes = project.files.read(entry).map_err(|error| Failure::unreadable(entry, &error))?;
    let (source, _) = SourceFile::decode("", bytes);
    let versions = match package::dialect_of(source.text()) {
        Some(Dialect::Simple1_3) => "TOSCA-Meta-File-Version: 1.1\nCSAR-Version: 1.1",
        Some(dialect) if dialect.is_simple_profile() => "TOSCA-Meta-File-Version: 1.0\nCSAR-Version: 1.1",
        _ => "CSAR-Version: 2.0",
    };
    Ok(format!("{versions}\nCreated-By: Scarpia\nEntry-Definitions: {name}\n"))
}
