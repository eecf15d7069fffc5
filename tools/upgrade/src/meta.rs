//! Rewrites TOSCA.meta for a CSAR of TOSCA 2.0, and finds what in a package vouches for the old bytes of a file.

use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location, SourceFile, Sources};
use scarpia_grammar::meta;

/// TOSCA 2.0 has only `CSAR-Version`.
const FILE_VERSION: &str = "TOSCA-Meta-File-Version";

pub fn upgrade(source: &Arc<SourceFile>) -> Option<String> {
    let text = source.text();
    let first_line = format!("CSAR-Version: 2.0{}", source.line_end());
    let mut edits = vec![match meta::parse(source).0.version {
        Some(version) => (version.span.range, "2.0"),
        None => (0..0, first_line.as_str()),
    }];
    let starts = source.line_starts();
    for (number, &start) in starts.iter().enumerate() {
        let end = starts.get(number + 1).copied().unwrap_or(text.len());
        if text[start..end].split_once(':').is_some_and(|(name, _)| name.trim_end().eq_ignore_ascii_case(FILE_VERSION))
        {
            edits.push((start..end, ""));
        }
    }
    source.edited(edits)
}

/// A warning if this is a manifest or a TOSCA.meta with the hash of a rewritten file, or a signature of the package.
pub fn stale_hash(file: &Location, sources: &dyn Sources, rewritten: &[String]) -> Option<Diagnostic> {
    if !file.file_name().ends_with(".mf") && file.file_name() != "TOSCA.meta" {
        return None;
    }
    let (source, _) = SourceFile::decode(file.to_string(), sources.read(file).ok()?);
    let mut subject = None;
    let mut offset = 0;
    for line in source.text().split_inclusive('\n') {
        let (name, value) = line.split_once(':').unwrap_or((line, ""));
        match name.trim() {
            "Name" | "Source" => subject = rewritten.iter().find(|path| *path == value.trim()),
            "Hash" if let Some(path) = subject => {
                let span = source.span(offset..offset + line.trim_end().len());
                let warning = Diagnostic::new(Code::NotUpgraded, span, format!("this is the hash of the old `{path}`"));
                return Some(warning.help("compute the hashes of the upgraded files, and sign the package again"));
            }
            _ => {}
        }
        offset += line.len();
    }
    None
}
