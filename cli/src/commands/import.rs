//! `scarpia import`: writes a profile from Kubernetes schemas, or a service template from manifests.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use scarpia_grammar::{Limit, Limits, SourceFile};
use scarpia_kubernetes::Source;

use super::kubernetes::{Printer, say};
use crate::{Failure, Shared, output, service};

/// Turn Kubernetes manifests into a service template, or CRDs and OpenAPI into a profile
///
/// Files that hold nothing but CustomResourceDefinitions and OpenAPI give a profile. The values of a Secret are not
/// copied: each becomes a sensitive input.
#[derive(Args)]
pub struct Arguments {
    /// YAML or JSON files; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The name of the profile, such as example.com:1.0 [default: the group and the version of a kind]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Write to this file, unless it holds TOSCA already [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn read(path: &Path) -> Result<String, Failure> {
    let most = Limits::default().get(Limit::FileSize);
    let mut bytes = Vec::new();
    let mut fill = |stream: &mut dyn Read| stream.take(most as u64 + 1).read_to_end(&mut bytes);
    let read = if path == Path::new("-") {
        fill(&mut io::stdin())
    } else {
        fs::File::open(path).and_then(|mut file| fill(&mut file))
    };
    let refuse = |reason: &str| Failure::CannotRun(format!("cannot read `{}`: {reason}", path.display()));
    if read.map_err(|error| Failure::cannot("read", path.display(), &error))? > most {
        return Err(refuse(&format!("it has more than {most} bytes")));
    }
    match SourceFile::decode("", bytes) {
        (source, None) => Ok(source.text().to_owned()),
        (_, Some(_)) => Err(refuse("it is not valid text")),
    }
}

pub fn run(Arguments { files, profile, output }: Arguments) -> Result<(), Failure> {
    service::spare_arguments(output.as_deref(), &files)?;
    let names: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
    let texts: Vec<String> = files.iter().map(|file| read(file)).collect::<Result<_, _>>()?;
    let sources: Vec<Source<'_>> = names.iter().zip(&texts).map(|(name, text)| Source { name, text }).collect();
    let imported = scarpia_kubernetes::import(&sources, profile.as_deref());
    let imported = imported.map_err(|error| Printer { path: &files[0], shared: &Shared::default() }.fail(error))?;
    imported.notes.iter().for_each(|note| say(&format!("note: {note}")));
    output::write(output.as_deref(), |out| out.write_all(imported.text.as_bytes()))
}
