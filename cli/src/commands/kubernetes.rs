//! What the commands for Kubernetes share: the options that name a cluster, and how their problems are printed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use clap::Args;
use scarpia_ir::Ir;
use scarpia_ir::internal::input_variable;
use scarpia_ir::internal::object_name;
use scarpia_kubernetes::{Connection, Error, Inputs, Problem};

use crate::report::printable;
use crate::{Failure, Shared, service};

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Cluster {
    /// The kubeconfig [default: KUBECONFIG, or else ~/.kube/config]
    #[arg(long, value_name = "FILE", help_heading = "Cluster")]
    kubeconfig: Option<PathBuf>,
    /// The context in the kubeconfig [default: its current one]
    #[arg(long, value_name = "NAME", help_heading = "Cluster")]
    context: Option<String>,
    /// The namespace of the service, and of objects that name none [default: that of the context]
    #[arg(short, long, value_name = "NAME", help_heading = "Cluster")]
    namespace: Option<String>,
    /// The name of this instance of the service [default: its `template_name`, or else its folder's name]
    #[arg(long, value_name = "NAME", help_heading = "Cluster")]
    name: Option<String>,
}

impl Cluster {
    pub fn connection(&self, ir: &Ir, path: &Path) -> Result<Connection, Failure> {
        let named = ir.metadata.get("template_name").and_then(|name| name.as_str()).map(str::to_owned);
        let name = match (&self.name, named) {
            (Some(name), _) => name.clone(),
            (None, Some(name)) => object_name(&name, None),
            (None, None) => object_name(&folder_name(path)?, None),
        };
        let Self { kubeconfig, context, namespace, .. } = self;
        Ok(Connection { kubeconfig: kubeconfig.clone(), context: context.clone(), namespace: namespace.clone(), name })
    }
}

fn folder_name(path: &Path) -> Result<String, Failure> {
    let real = fs::canonicalize(path).ok().filter(|_| !crate::output::is_descriptor(path));
    let folder = real.as_deref().and_then(|real| if real.is_dir() { Some(real) } else { real.parent() });
    let name = folder.and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
    name.ok_or_else(|| Failure::CannotRun("the service has no `template_name` and no folder, so give `--name`".into()))
}

/// The service to run on a cluster. It fails if the caller gave a value that only the environment can give, or if
/// writing the output would destroy a file of the service.
pub fn load(output: Option<&Path>, path: &Path, shared: &Shared) -> Result<Ir, Failure> {
    let attempt = service::attempt(path, shared, |_| {})?;
    service::spare_sources(output, path, &attempt)?;
    let remedy = |name: &str| format!("give its value in the environment variable {}", input_variable(name));
    service::report_for_running(path, shared, attempt, remedy)
}

/// A variable that is not UTF-8 counts as not set.
pub fn inputs(ir: &Ir) -> Result<Inputs, Error> {
    Inputs::read(ir, |variable| env::var(variable).ok())
}

/// Prints what concerns the service at one path.
#[derive(Clone, Copy)]
pub struct Printer<'p> {
    pub path: &'p Path,
    pub shared: &'p Shared,
}

/// A line on standard error. Nobody may be reading, and that is no reason to stop halfway through a change.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// `service` is the path that the problem's place is relative to.
pub fn print(level: &str, problem: &Problem, service: &Path) {
    let mut lines = problem.message.lines();
    say(&format!("{level}: {}", lines.next().unwrap_or_default()));
    lines.for_each(|line| say(&format!("    {line}")));
    if let Some(location) = &problem.location {
        let name = location.path.as_str();
        let beside = if service.is_dir() { service.join(name) } else { service.with_file_name(name) };
        let file = if beside.is_file() { beside } else { name.into() };
        say(&format!("  --> {}:{}:{}", file.display(), location.line, location.column));
    }
    if let Some(help) = &problem.help {
        say(&format!("   = help: {help}"));
    }
}

impl Printer<'_> {
    pub fn fail(self, error: Error) -> Failure {
        match error {
            Error::CannotRun(reason) => Failure::CannotRun(reason),
            Error::Refused(refusals) => {
                super::plan::refusal::report(&refusals, Some(self.path), Some(self.path), self.shared)
            }
            Error::Problems(problems) => {
                problems.iter().for_each(|problem| print("error", problem, self.path));
                Failure::Reported
            }
        }
    }
}

/// For a failure to write, inside a call from the back end.
pub fn as_error(failure: Failure) -> Error {
    match failure {
        Failure::CannotRun(reason) => Error::CannotRun(reason),
        Failure::Reported => Error::Problems(Vec::new()),
    }
}
