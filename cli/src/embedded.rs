//! Runs `check`, `compile` and `plan` inside a host program: takes a command's words, and returns its result.
//!
//! Invariants: nothing is printed, no signal is handled, and the process goes on. The words are parsed, and the
//! diagnostics written, by the code that does so for the command line.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use clap::{Args, Command, FromArgMatches};
use scarpia_ir::Ir;
use scarpia_plan::Plan;
use scarpia_project::check::Checker;
use scarpia_project::disk::is_descriptor;

use crate::commands::simulate::check::{is_scenario, with_scenarios};
use crate::commands::{engine, plan};
use crate::failure::Failure;
use crate::report::Reporter;
use crate::service;
pub use crate::shared::Transcript;
use crate::shared::{MessageFormat, Shared};
pub use crate::text::printable;

/// One run of a command.
pub struct Call {
    words: Vec<OsString>,
    in_memory: BTreeMap<PathBuf, Arc<[u8]>>,
    transcript: Arc<Mutex<Transcript>>,
}

/// Why a call gives no result.
#[derive(Debug)]
pub enum Stop {
    /// The service has errors, which are in the transcript.
    Invalid,
    /// The service is sound and its plan is refused, for the reasons in the transcript.
    Refused,
    /// What would be exit status 2, with its reason.
    CannotRun(String),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Reported => Self::Invalid,
            Failure::CannotRun(reason) => Self::CannotRun(printable(&reason)),
        }
    }
}

#[derive(Args)]
struct OnePath {
    path: PathBuf,
    #[command(flatten)]
    shared: Shared,
}

impl Call {
    /// `words` follow the command's name. Where one names a key of `in_memory`, those bytes stand for the file.
    pub fn new(words: Vec<OsString>, in_memory: BTreeMap<PathBuf, Arc<[u8]>>) -> Self {
        Self { words, in_memory, transcript: Arc::default() }
    }

    /// Leaves all findings in the transcript. Errors among them are no reason to fail.
    pub fn check(&self) -> Result<(), Stop> {
        let OnePath { path, mut shared } = self.parse()?;
        self.adopt(&mut shared, [&path])?;
        let paths = [path];
        let checker = Checker::open(&paths, (&shared).into(), is_scenario).map_err(Failure::from)?;
        let findings = with_scenarios(&checker, &shared);
        service::warn(&findings.lock_errors, &shared);
        let reporter = Reporter::new(&shared.reporting, &paths);
        match service::tell(&reporter, &findings.diagnostics, &findings.limits, &shared) {
            Ok(()) | Err(Failure::Reported) => Ok(()),
            Err(failure) => Err(failure.into()),
        }
    }

    /// The verified IR of a template, a CSAR, an IR or a snapshot.
    pub fn load(&self) -> Result<Ir, Stop> {
        let OnePath { path, mut shared } = self.parse()?;
        self.adopt(&mut shared, [&path])?;
        Ok(service::load_with_all_inputs(&path, &shared)?)
    }

    /// Like [`load`](Self::load), but it refuses a value for an input that stays open.
    pub fn load_for_engine(&self) -> Result<Ir, Stop> {
        let OnePath { path, mut shared } = self.parse()?;
        self.adopt(&mut shared, [&path])?;
        let attempt = service::attempt(&path, &shared, |_| {})?;
        Ok(engine::accept(&path, &shared, attempt)?)
    }

    pub fn plan(&self) -> Result<Plan, Stop> {
        let mut arguments: plan::Arguments = self.parse()?;
        self.adopt(&mut arguments.shared, arguments.from.iter().chain(&arguments.new))?;
        let request = plan::Request::load(&arguments)?;
        request.plan(&arguments.shared).map_err(|failure| match failure {
            Failure::Reported => Stop::Refused,
            failure => failure.into(),
        })
    }

    /// What the call has told so far. Diagnostics are in the `json` format.
    pub fn into_transcript(self) -> Transcript {
        std::mem::take(&mut self.transcript.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn parse<A: Args + FromArgMatches>(&self) -> Result<A, Failure> {
        let command = A::augment_args(Command::new("scarpia")).no_binary_name(true).disable_help_flag(true);
        let parsed = command.try_get_matches_from(&self.words).and_then(|matches| A::from_arg_matches(&matches));
        parsed.map_err(|error| {
            // The rest is advice on how to type a command.
            let text = error.to_string();
            let reason = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Failure::CannotRun(reason.trim_end().to_owned())
        })
    }

    /// Ties the options to this call. `services` are the paths that it will read.
    fn adopt<'p>(&self, shared: &mut Shared, services: impl IntoIterator<Item = &'p PathBuf>) -> Result<(), Failure> {
        services.into_iter().try_for_each(|path| refuse_descriptor(path))?;
        shared.inputs.iter().try_for_each(|path| refuse_descriptor(path))?;
        shared.reporting.message_format = MessageFormat::Json;
        shared.in_memory.clone_from(&self.in_memory);
        shared.transcript = Some(self.transcript.clone());
        Ok(())
    }
}

/// A process reads a descriptor once and keeps its bytes, but a host program goes on to use its number for other files.
fn refuse_descriptor(path: &Path) -> Result<(), Failure> {
    if is_descriptor(path) {
        return Err(Failure::CannotRun(format!("cannot read `{}`: give the path of a file", path.display())));
    }
    Ok(())
}
