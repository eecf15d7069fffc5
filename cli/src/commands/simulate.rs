//! `scarpia simulate`: runs scenarios, and prints their traces.

pub(crate) mod check;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use scarpia_compiler::{Code, Location, SourceError, SourceFile};
use scarpia_grammar::{Limit, Limits};
use scarpia_ir::Ir;
use scarpia_project::service::Attempt;
use scarpia_project::{self as project, Home, Project, disk, overwrite};
use scarpia_simulate::{Loaded, Loader, Mode, Outcome, Request, Scenario, Schedule, Settings, Verdict, report};

use crate::report::{Reporter, printable};
use crate::{Failure, Shared, output, service};

const EXAMPLES: &str = "\
Examples:
  scarpia simulate scenarios
  scarpia simulate scenarios/race.yaml --explore
  scarpia simulate scenarios/failover.yaml --save snapshot.json";

/// Run scenarios: send events to a service, and check what follows
///
/// Nothing is deployed and no operation runs. The exit status is 1 if a scenario fails or is inconclusive, as one with
/// an `any` step is without --explore. `scarpia schema scenario` describes a scenario file.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Try every interleaving of each `together` block, and every sequence of each `any` step
    #[arg(long)]
    explore: bool,
    /// The most states that --explore visits in one scenario
    #[arg(long, value_name = "STATES", requires = "explore", value_parser = positive(), default_value_t = scarpia_simulate::DEFAULT_BOUND)]
    bound: usize,
    /// Run the interleaving that --explore has printed
    #[arg(long, value_name = "SCHEDULE", conflicts_with = "explore")]
    replay: Option<Schedule>,
    /// The most handler runs in one step [default: 100000, or 10 for each handler of the graph if that is more]
    #[arg(long, value_name = "NUMBER", value_parser = positive())]
    max_runs: Option<usize>,
    /// Write the final state as a snapshot, in YAML if FILE ends in .yaml or .yml
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// How to print the traces
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// In the text format, print only the verdict of a scenario that passes
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    shared: Shared,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    /// A step-by-step account, for people
    Text,
    /// One record a line
    Json,
    /// JUnit XML, with one test case for each scenario
    Junit,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn may_be_scenario(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["yaml", "yml", "json"].iter().any(|suffix| own.eq_ignore_ascii_case(suffix)))
}

/// The paths, with the scenarios in each folder in its place. Services, snapshots and files of inputs are passed over.
fn scenario_files(paths: Vec<PathBuf>, shared: &Shared) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path);
            continue;
        }
        let folder = disk::argument(&path)?;
        let limits = Project::open(Home::of(&folder), shared)?.options.limits;
        let contents = disk::walk(&folder, disk::Depth::All);
        let unreadable = contents.unreadable.iter().map(|(file, _)| file);
        let is_scenario = |file: &&Location| {
            may_be_scenario(disk::path(file))
                && match disk::read(disk::path(file), Limit::FileSize, &limits) {
                    Ok(bytes) => scarpia_simulate::is_scenario(bytes, &limits),
                    Err(SourceError::TooLarge(_)) => false,
                    // Running it says what is wrong.
                    Err(_) => true,
                }
        };
        let first = files.len();
        let found = contents.files.iter().filter(is_scenario).chain(unreadable);
        files.extend(found.map(|file| path.join(file.relative_to(&folder))));
        if files.len() == first {
            return Err(Failure::CannotRun(format!("there is no scenario in `{}`", path.display())));
        }
    }
    Ok(files)
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { scenarios, explore, bound, replay, max_runs, save, format, quiet, shared } = arguments;
    let scenarios = scenario_files(scenarios, &shared)?;
    if scenarios.len() > 1 && (save.is_some() || replay.is_some()) {
        let option = if save.is_some() { "--save" } else { "--replay" };
        return Err(Failure::CannotRun(format!("`{option}` takes one scenario, and there are {}", scenarios.len())));
    }
    let mut save = save.map(|file| Target { file, is_continued: false });
    if let Some(Target { file, .. }) = &save {
        overwrite::spare_services(file)?;
        overwrite::spare_sources(file, &scenarios[0], &scenarios)?;
    }
    let mode = if explore { Mode::Explore(bound) } else { replay.map_or(Mode::Plain, Mode::Replay) };
    let settings = Settings { mode, max_runs, keeps_snapshot: save.is_some() };
    // With `--save -`, standard output is the snapshot alone.
    let is_silent = save.as_ref().is_some_and(|save| save.file == Path::new("-"));
    let print = |fill: &mut dyn FnMut(&mut dyn Write) -> std::io::Result<()>| {
        if is_silent { Ok(()) } else { output::write(None, fill) }
    };

    let (mut outcomes, mut diagnostics, mut limits, mut trouble) = (Vec::new(), Vec::new(), Limits::default(), None);
    for path in &scenarios {
        let mut outcome = match simulate(path, &shared, &settings, save.as_mut(), &mut limits) {
            Ok(outcome) => outcome,
            Err(failure) => {
                trouble.get_or_insert(failure);
                continue;
            }
        };
        let name = path.display().to_string();
        match format {
            Format::Text => print(&mut |out| {
                report::write_text(out, &name, &outcome, !quiet || outcome.verdict == Verdict::Failed)
            })?,
            Format::Json => print(&mut |out| report::write_json(out, &name, &outcome))?,
            Format::Junit => {}
        }
        if format == Format::Text && scenarios.len() > 1 && !quiet {
            print(&mut |out| writeln!(out))?;
        }
        diagnostics.extend(outcome.diagnostics.iter().cloned());
        outcome.trace.truncate(if format == Format::Junit { usize::MAX } else { 0 });
        outcomes.push((name, outcome));
    }
    let verdicts: Vec<Verdict> = outcomes.iter().map(|(_, outcome)| outcome.verdict).collect();
    match format {
        Format::Junit => print(&mut |out| report::write_junit(out, &outcomes, printable))?,
        Format::Text if verdicts.len() > 1 => print(&mut |out| writeln!(out, "{}", report::summary(&verdicts)))?,
        _ => {}
    }
    let reported = if diagnostics.is_empty() {
        Ok(())
    } else {
        Reporter::new(&shared.reporting, &scenarios).print(&diagnostics, &limits)
    };
    if let Some((target, snapshot)) =
        save.as_ref().zip(outcomes.first().and_then(|(_, outcome)| outcome.snapshot.as_ref()))
    {
        target.write(snapshot, &scenarios[0])?;
    }
    if settings.keeps_snapshot && outcomes.iter().any(|(_, it)| it.verdict == Verdict::Passed && it.snapshot.is_none())
    {
        return Err(Failure::CannotRun("there is no state to save after a fault, even one that is expected".into()));
    }
    trouble.map_or(reported, Err)
}

/// The file that `--save` names.
struct Target {
    file: PathBuf,
    /// Whether it is a snapshot that the scenario starts from.
    is_continued: bool,
}

impl Target {
    /// Fails if saving would destroy a file of a service that the scenario names.
    fn spare(&mut self, service: &Path, attempt: &Attempt) -> Result<(), Failure> {
        if attempt.ir.as_ref().is_some_and(|ir| ir.state.is_some()) {
            self.is_continued |= overwrite::is_same_file(&self.file, service);
        } else {
            overwrite::spare_sources(&self.file, service, &[service])?;
        }
        service::spare_sources(Some(&self.file), service, attempt)
    }

    fn write(&self, snapshot: &Ir, scenario: &Path) -> Result<(), Failure> {
        let file = self.file.as_path();
        let mut bytes = Vec::new();
        let written =
            if output::is_yaml(Some(file)) { snapshot.write_yaml(&mut bytes) } else { snapshot.write_json(&mut bytes) };
        written.map_err(|error| Failure::cannot("write", file.display(), &error))?;
        let save = overwrite::Save { scenario, file };
        if !self.is_continued {
            save.spare_other_snapshot(&bytes)?;
        }
        output::write(Some(file), |out| out.write_all(&bytes))?;
        // A snapshot that was continued holds more than this scenario can make again.
        if !self.is_continued {
            save.remember(&bytes);
        }
        Ok(())
    }
}

fn simulate(
    path: &Path,
    shared: &Shared,
    settings: &Settings,
    save: Option<&mut Target>,
    limits: &mut Limits,
) -> Result<Outcome, Failure> {
    let file = disk::argument(path)?;
    let mut project = Project::open(Home::of(&file), shared)?;
    project.admit(path, &file)?;
    if let Some(save) = &save {
        overwrite::spare_sources(&save.file, path, &project.sources())?;
    }
    *limits = project.options.limits;
    let bytes = match project.files.read_up_to(&file, Limit::FileSize) {
        Ok(bytes) => bytes,
        Err(error) => return Ok(Outcome::invalid(vec![project::unreadable(Code::ImportFailed, &file, error, limits)])),
    };
    // A scenario from a pipe has no folder of its own.
    let folder = path.parent().filter(|_| !output::is_descriptor(path)).unwrap_or(Path::new(""));
    let mut templates = Templates {
        folder,
        inputs: Location::local(&format!("{file}{}", scarpia_simulate::INPUTS_SUFFIX)),
        shared,
        save,
    };
    let (scenario, diagnostics) =
        Scenario::read(&file.to_string(), bytes, limits, &mut templates).map_err(Failure::CannotRun)?;
    let Some(scenario) = scenario else { return Ok(Outcome::invalid(diagnostics)) };
    let mut outcome = scarpia_simulate::run(&scenario, settings).map_err(Failure::CannotRun)?;
    outcome.diagnostics.splice(..0, diagnostics);
    Ok(outcome)
}

/// Loads what one scenario names.
struct Templates<'t> {
    folder: &'t Path,
    /// The name under which the compiler gets the scenario's input values. No such file is read or shown.
    inputs: Location,
    shared: &'t Shared,
    save: Option<&'t mut Target>,
}

impl Loader for Templates<'_> {
    fn load(&mut self, request: &Request<'_>) -> Result<Loaded, String> {
        let path = self.folder.join(request.template);
        if !path.try_exists().unwrap_or(true) {
            return Ok(Loaded { is_missing: true, ..Loaded::default() });
        }
        let inputs_file = request.inputs_file.map(|name| self.folder.join(name));
        if inputs_file.as_ref().is_some_and(|file| !file.is_file()) {
            return Ok(Loaded { lacks_inputs_file: true, ..Loaded::default() });
        }
        let inputs_file = inputs_file.as_deref().map(|file| disk::open(file).and_then(|_| disk::locate(file)));
        let inputs_file = inputs_file.transpose().map_err(|error| format!("cannot read `inputs_file`: {error}"))?;
        let mut loaded = Loaded::default();
        let attempt = service::attempt(&path, self.shared, |project| {
            project.options.inputs.retain(|(name, _)| !request.updated.contains(&name.as_str()));
            loaded.typed_inputs.clone_from(&project.options.inputs);
            project.options.input_files.extend(inputs_file);
            let read = |file| Some(SourceFile::decode("", project.files.read_up_to(file, Limit::FileSize).ok()?).0);
            loaded.input_files = project.options.input_files.iter().filter_map(read).collect();
            if !request.inputs.is_empty() {
                project.add_inputs(self.inputs.clone(), request.inputs.into());
            }
        });
        let attempt = attempt.and_then(|attempt| match &mut self.save {
            Some(save) => save.spare(&path, &attempt).map(|()| attempt),
            None => Ok(attempt),
        });
        match attempt {
            Ok(attempt) => Ok(Loaded {
                ir: attempt.ir,
                diagnostics: attempt.diagnostics,
                was_compiled: attempt.was_compiled,
                ..loaded
            }),
            Err(Failure::CannotRun(reason)) => Err(reason),
            Err(Failure::Reported) => Err(format!("cannot load `{}`", path.display())),
        }
    }
}
