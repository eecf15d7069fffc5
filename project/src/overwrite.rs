//! Guards against a slip in the name of an output: takes that name, and fails if writing there would destroy a source
//! or a snapshot. Paths are compared by the file that they lead to, so a link changes nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use scarpia_compiler::SourceFile;
use scarpia_compiler::internal::is_tosca;
use scarpia_grammar::{Limit, Limits, has_scenario, is_block_list, top_level_value};
use scarpia_ir::Ir;

use crate::archive::Format;
use crate::digest::hex_sha256;
use crate::error::Error;
use crate::remote::{Cache, lock};
use crate::{atomic, config, disk};

/// How much of a file is read to tell whether it holds a service.
const HEAD_BYTES: usize = 64 << 10;
/// How each playbook of ours begins, in every release.
const OWN_PLAYBOOK: &str = "# Written by `scarpia ";
/// Files that the next command would take for settings, whether or not they exist yet.
const SETTINGS: [&str; 3] = [config::FILE_NAME, lock::FILE_NAME, "TOSCA.meta"];

fn refusal(file: &Path, what: &str) -> Error {
    Error::new(format!("will not write over `{}`, which {what}", file.display()))
}

/// Fails if the file is a template, a package, a script, a playbook, a scenario or a file of settings, whichever service it belongs to.
pub fn spare_services(file: &Path) -> Result<(), Error> {
    let head = disk::head(file, HEAD_BYTES).unwrap_or_default();
    if Format::of_bytes(&head).is_some() || is_tosca(&head) {
        return Err(refusal(file, "holds a service"));
    }
    if let Some(kind) = handwritten_kind(head) {
        return Err(refusal(file, &format!("looks like {kind} that Scarpia did not write")));
    }
    let target = atomic::follow_links(file).map_err(|error| Error::cannot("write", file.display(), &error))?;
    if SETTINGS.iter().any(|name| file.ends_with(name) || target.ends_with(name)) {
        return Err(refusal(file, "is the name of a file of settings"));
    }
    Ok(())
}

/// Tells by its first bytes a file that a service may need although no template names it, such as a role's tasks.
fn handwritten_kind(head: Vec<u8>) -> Option<&'static str> {
    let (source, _) = SourceFile::decode("", head);
    let text = source.text();
    if text.starts_with("#!") {
        Some("a script")
    } else if is_block_list(text) && !text.starts_with(OWN_PLAYBOOK) {
        Some("a playbook")
    } else if has_scenario(text) {
        Some("a scenario")
    } else {
        None
    }
}

/// Fails if the file is one of a service's sources, or lies in one that is a folder.
pub fn spare_sources(file: &Path, service: &Path, sources: &[impl AsRef<Path>]) -> Result<(), Error> {
    let Some(target) = real_file(file) else { return Ok(()) };
    let service = fs::canonicalize(service).unwrap_or_default();
    // A folder that holds the service itself also holds its earlier outputs.
    let is_hit = |source: PathBuf| source == target || (target.starts_with(&source) && !service.starts_with(&source));
    if sources.iter().filter_map(|source| fs::canonicalize(source).ok()).any(is_hit) {
        return Err(refusal(file, "the service or this command reads"));
    }
    Ok(())
}

/// Like [`spare_sources`], for the files that a compiled IR names. It does not say where its package is, so they
/// are looked for from the working folder, from each folder above the IR, and from where a snapshot found them.
pub fn spare_files_of(file: &Path, compiled: &Path, ir: &Ir) -> Result<(), Error> {
    if real_file(file).is_none() {
        return Ok(());
    }
    let interfaces = ir.nodes.iter().map(|it| &it.interfaces).chain(ir.relationships.iter().map(|it| &it.interfaces));
    let operations = interfaces.flat_map(|all| all.iter()).flat_map(|(_, interface)| interface.operations.iter());
    let implementations = operations.filter_map(|(_, operation)| operation.implementation.as_deref());
    let scripts = implementations.flat_map(|it| it.primary.iter().chain(&it.dependencies));
    let artifacts = ir.nodes.iter().flat_map(|node| node.artifacts.iter()).map(|(_, artifact)| artifact);
    let local = scripts.chain(artifacts).map(|it| it.file.as_str()).filter(|name| Path::new(name).is_relative());
    let names: BTreeSet<&str> = local.collect();

    let real = fs::canonicalize(compiled).unwrap_or_default();
    let recorded = ir.state.iter().flat_map(|state| state.values()).filter_map(|state| state.package.as_deref());
    let roots: BTreeSet<&Path> = recorded.chain(["."]).map(Path::new).chain(real.ancestors().skip(1)).collect();
    let sources: Vec<_> = roots.iter().flat_map(|root| names.iter().map(|name| root.join(name))).collect();
    spare_sources(file, compiled, &sources)
}

/// Fails if the file is a snapshot, which may be the only record of what is deployed.
pub fn spare_snapshot(file: &Path) -> Result<(), Error> {
    if read(file).is_some_and(is_snapshot) {
        return Err(refusal(file, "is a snapshot that this command does not continue; delete it to start afresh"));
    }
    Ok(())
}

/// Where one scenario saves its snapshot.
pub struct Save<'p> {
    pub scenario: &'p Path,
    pub file: &'p Path,
}

impl Save<'_> {
    /// Like [`spare_snapshot`], unless the file has these very bytes, or still those that the scenario last saved.
    pub fn spare_other_snapshot(&self, new: &[u8]) -> Result<(), Error> {
        let last = self.name_in_cache().and_then(|name| Cache::of_user().last_digest(&name));
        let is_own = read(self.file).is_some_and(|old| old == new || Some(hex_sha256(&old)) == last);
        if is_own { Ok(()) } else { spare_snapshot(self.file) }
    }

    pub fn remember(&self, saved: &[u8]) {
        if let Some(name) = self.name_in_cache() {
            Cache::of_user().set_last_digest(&name, &hex_sha256(saved));
        }
    }

    fn name_in_cache(&self) -> Option<String> {
        Some(format!("{:?} saves {:?}", real_file(self.scenario)?, real_file(self.file)?))
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    real_file(a).is_some_and(|a| real_file(b) == Some(a))
}

fn real_file(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().filter(|real| real.is_file())
}

fn read(file: &Path) -> Option<Vec<u8>> {
    disk::read(file, Limit::IrSize, &Limits::default()).ok()
}

/// It need not pass verification: a snapshot with a slip in it can still be mended.
fn is_snapshot(bytes: Vec<u8>) -> bool {
    let (source, _) = SourceFile::decode("", bytes);
    ["ir_version", "state"].iter().all(|key| top_level_value(source.text(), key).is_some())
}
