//! Looks at an artifact's local file: takes the artifact's definition, and gives it the file's path and digest.
//!
//! Invariant: a file that cannot be read, and a checksum that does not hold or is not compared, is reported.

use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir as ir;
use scarpia_ir::Text;
use scarpia_ir::internal::display::{hex, sha256_digest};

use crate::declare::Artifact;
use crate::report::{Report, at};
use crate::resolve::request::Goal;
use crate::resolve::values::Evaluator;
use crate::sources::Algorithm;
use crate::{Location, SourceError};

impl<'a> Evaluator<'a> {
    pub(super) fn locate_artifact(&mut self, definition: &Artifact<'a>, file: Node<'a>, artifact: &mut ir::Artifact) {
        let program = self.program;
        let path = file.text();
        let owner = self.model.scopes.file_of(file);
        let folder = program.files[owner].location.folder();
        let from_root = program.root.join(path.trim_start_matches('/'));
        let is_absolute = path.starts_with('/');
        let exists = |place: &Location| place.as_url().is_none() && self.sources.exists(place);
        // An absolute path that is not in the package is one on the target machine.
        if folder.is_builtin() || (is_absolute && !from_root.as_ref().is_some_and(exists)) {
            return;
        }
        let beside = folder.join(path).filter(|_| !is_absolute);
        let found = beside.iter().chain(&from_root).find(|place| place.as_url().is_some() || exists(place));
        match found {
            Some(place) => {
                artifact.file = program.path_from(owner, place).into();
                if place.as_url().is_none() {
                    self.read_local_file(definition, file, place, artifact);
                }
            }
            None if artifact.digest.is_some() || !self.names_a_file(definition, path) => artifact.file = path.into(),
            None => {
                let mut shown = path.to_owned();
                if let Some(place) = &beside {
                    artifact.file = program.path_from(owner, place).into();
                    shown = place.relative_to(&program.root);
                }
                let diagnostic = at(Code::MissingFile, file, format!("there is no file `{shown}`"));
                self.report.add(diagnostic.note("its digest is unknown, so a change to it goes unseen"));
            }
        }
    }

    /// An image's name or a command has no extension, or has a tag. A role's name, `owner.role`, is told by its type.
    fn names_a_file(&self, definition: &Artifact<'a>, path: &str) -> bool {
        let has_extension = path.rsplit('/').next().is_some_and(|name| name.contains('.'));
        has_extension && !path.contains([':', ' ', '\n', ',']) && !self.is_galaxy_artifact(definition)
    }

    fn is_galaxy_artifact(&self, definition: &Artifact<'a>) -> bool {
        // What is wrong with the type is reported where the artifact is resolved.
        let find = |name| self.model.find_type(TypeKind::Artifact, name, &mut Report::default());
        let Some(type_id) = definition.field(Key::Type).and_then(find) else { return false };
        self.model.lineage(type_id).any(|id| {
            let name = self.model[id].name.to_lowercase();
            name.contains("ansible") && ["galaxy", "role", "collection"].iter().any(|word| name.contains(word))
        })
    }

    fn read_local_file(
        &mut self,
        definition: &Artifact<'a>,
        file: Node<'a>,
        place: &Location,
        artifact: &mut ir::Artifact,
    ) {
        // A check needs no digest, but only reading a member of an archive shows that it is whole.
        if self.goal == Goal::Compile || place.as_member().is_some() {
            match self.sha256(place) {
                Ok(digest) => artifact.digest = digest.or(artifact.digest.take()),
                Err(error) => return self.report.add(unreadable(file, &error)),
            }
        }
        if let Err(error) = self.compare_checksum(definition, place) {
            self.report.add(unreadable(file, &error));
        }
    }

    /// `None` for a folder.
    fn sha256(&mut self, place: &Location) -> Result<Option<Text>, SourceError> {
        if let Some(known) = self.known.digests.get(place) {
            return Ok(known.clone());
        }
        let digest = self.sources.digest(place, Algorithm::Sha256)?.map(|digest| sha256_digest(&digest));
        self.known.digests.insert(place.clone(), digest.clone());
        Ok(digest)
    }

    fn compare_checksum(&mut self, definition: &Artifact<'a>, place: &Location) -> Result<(), SourceError> {
        let Some(checksum) = definition.field(Key::Checksum).filter(|checksum| checksum.as_name().is_some()) else {
            return Ok(());
        };
        let written = checksum.text().trim();
        let (prefix, digits) = written.split_once(':').map_or((None, written), |(name, rest)| (Some(name), rest));
        let name = definition.text(Key::ChecksumAlgorithm).or(prefix);
        // With no algorithm named, the length tells: a hexadecimal digit has four bits.
        let by_length = format!("SHA-{}", digits.len() * 4);
        let Some(algorithm) = Algorithm::from_name(name.unwrap_or(&by_length)) else {
            let reason = match name {
                Some(name) => format!("Scarpia does not compute `{name}`"),
                // TOSCA 2.0 requires the algorithm, so its absence is an error already.
                None if !checksum.is_simple_profile() => return Ok(()),
                None => "it names no algorithm".to_owned(),
            };
            let help = "give the file's SHA-256, with `checksum_algorithm: SHA-256`";
            self.report.add(not_compared(checksum, &reason).help(help));
            return Ok(());
        };
        let Some(digest) = self.sources.digest(place, algorithm)? else {
            self.report.add(not_compared(checksum, "the artifact is a folder"));
            return Ok(());
        };
        let actual = hex(&digest);
        if !actual.eq_ignore_ascii_case(digits) {
            let message = format!("`{}` does not have this checksum", place.relative_to(&self.program.root));
            let diagnostic = at(Code::ChecksumMismatch, checksum, message)
                .note(format!("its {} is {actual}", name.unwrap_or(&by_length)))
                .note("the IR has the digest of the file as it is")
                .help("restore the file, or write its new checksum if the change is meant");
            self.report.add(diagnostic);
        }
        Ok(())
    }
}

fn not_compared(checksum: Node<'_>, reason: &str) -> Diagnostic {
    at(Code::IgnoredKeyname, checksum, format!("this checksum is not compared with the file: {reason}"))
}

/// A damaged package is an error. A file on disk that cannot be read is much like one that is absent.
fn unreadable(file: Node<'_>, error: &SourceError) -> Diagnostic {
    let diagnostic = at(Code::InvalidPackage, file, format!("cannot read `{}`: {}", file.text(), error.reason()));
    match error {
        SourceError::Damaged(_) => diagnostic,
        SourceError::TooLarge(limit) => Diagnostic::new(Code::LimitExceeded, file.span(), diagnostic.message)
            .help(format!("raise it with `--limit {}=NUMBER`", limit.name())),
        _ => diagnostic.tolerated(Code::ImportFailed).note("its digest is unknown, so a change to it goes unseen"),
    }
}
