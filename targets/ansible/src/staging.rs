//! The files that are put beside an implementation, and the names that `get_artifact` gives for them.
//!
//! A script finds a file at its path in the package. A playbook finds it by its last name, as under xOpera.

use scarpia_ir::{Artifact, Builtin, Expr, Ref, Value};
use scarpia_plan::backend::Side;

use crate::jinja::{Program, Term, string};
use crate::operations::Runner;
use crate::tables::{Reading, Writer, is_remote, path_inside};

/// What lies beside one implementation.
pub(crate) struct Staging {
    pub runner: Runner,
    pub files: Vec<Staged>,
}

pub(crate) struct Staged {
    /// Its row in the table of files.
    pub number: usize,
    pub name: String,
    /// The artifact's `file`.
    source: String,
}

impl Staging {
    pub fn new(runner: Runner) -> Self {
        Self { runner, files: Vec::new() }
    }

    /// Adds a file that the playbook has in its table.
    pub fn add(&mut self, number: usize, artifact: &Artifact) -> &Staged {
        if let Some(at) = self.files.iter().position(|it| it.source == artifact.file.as_str()) {
            return &self.files[at];
        }
        let mut name = path_inside(artifact);
        if self.runner == Runner::Ansible {
            name = name.rsplit('/').next().unwrap_or_default().to_owned();
            while self.files.iter().any(|it| it.name == name) {
                name.insert(0, '_');
            }
        }
        self.files.push(Staged { number, name, source: artifact.file.to_string() });
        &self.files[self.files.len() - 1]
    }

    /// Adds an artifact, unless it is no file of the package, such as an image or a path on the machine.
    pub fn offer(
        &mut self,
        writer: &mut Writer<'_, '_>,
        side: Side,
        owner: usize,
        artifact: &Artifact,
    ) -> Option<&Staged> {
        let was_read = artifact.digest.is_some();
        let (is_wanted, reading) = match self.runner {
            // A script's files travel with each call, and one that is deployed has travelled already.
            Runner::Shell => (was_read && artifact.deploy_path.is_none(), Reading::BeforeTheRun),
            // A folder has no digest.
            Runner::Ansible => (was_read || !artifact.file.starts_with('/'), Reading::WhenCopied),
        };
        if !is_wanted || is_remote(artifact) || path_inside(artifact).is_empty() {
            return None;
        }
        Some(self.add(writer.file_if_there(side, owner, artifact, reading), artifact))
    }
}

/// The artifact whose file an expression asks for, as `get_artifact` does.
pub(crate) fn located(expr: &Expr) -> Option<&Ref> {
    let Expr::Call(call) = expr else { return None };
    match (call.call, call.args.as_slice()) {
        (Builtin::Get, [Expr::Ref(reference), Expr::Literal(Value::String(key))]) if key == "file" => {
            reference.artifact.is_some().then_some(reference)
        }
        _ => None,
    }
}

impl<'a> Program<'_, '_, 'a> {
    /// Where the implementation finds the artifact that an expression asks for, if it is staged.
    pub fn location(&mut self, side: Side, from: usize, expr: &'a Expr) -> Option<Term> {
        let revision = self.writer.comparison.revision(side);
        let cell = revision.resolve(from, located(expr)?)?;
        let artifact = revision.instances.get(cell.instance)?.artifacts().get(cell.member.name)?;
        let Staged { number, name, source } =
            self.staging.as_mut()?.offer(self.writer, side, cell.instance, artifact)?;
        let code = format!("{} if scarpia_files[{number}].path else {}", string(name), string(source));
        Some(Term { is_text: true, is_set: true, ..self.assign(&code) })
    }
}
