//! Checks a scenario against the unsaved texts of its templates and its inputs file.

use scarpia_compiler::{Diagnostic, Location, Options, SourceFile, Sources};
use scarpia_project::service::Service;
use scarpia_project::{Settings, disk, package};
use scarpia_simulate::{INPUTS_SUFFIX, Loaded, Loader, Request};

use super::{Texts, Workspace, beside};
use crate::text::Text;

struct Templates<'t> {
    workspace: &'t mut Workspace,
    scenario: &'t Location,
    trial: &'t Texts,
}

impl Templates<'_> {
    /// `None` if there is no such file.
    fn locate(&mut self, path: &str) -> Option<Location> {
        let file = beside(self.scenario, path)?;
        self.workspace.watch(&file);
        self.workspace.inputs.insert(self.workspace.real(&file));
        (self.workspace.buffer(&file).is_some() || disk::may_exist(disk::path(&file))).then_some(file)
    }
}

/// What a template that is not a TOSCA file turns out to be.
enum Opened {
    Entry(package::Entry),
    /// A compiled IR, or a package with no entry.
    Done(Box<Loaded>),
}

/// It downloads nothing, and never writes the lock.
fn open(template: &Location) -> Result<Opened, String> {
    let settings = Settings { offline: true, ..Settings::default() };
    let service = Service::open(disk::path(template), settings).map_err(|error| error.to_string())?;
    if service.is_compiled() {
        let attempt = service.load();
        let loaded =
            Loaded { ir: attempt.ir, diagnostics: attempt.diagnostics, was_compiled: true, ..Loaded::default() };
        return Ok(Opened::Done(loaded.into()));
    }
    if !disk::path(template).is_dir() && scarpia_project::archive::Format::of_name(template.file_name()).is_none() {
        return Ok(Opened::Entry(package::Entry::of_file(template.clone())));
    }
    Ok(match package::open(template, &service.project.files, &service.project.options.limits) {
        (Some(entry), _) => Opened::Entry(entry),
        (None, diagnostics) => Opened::Done(Loaded { diagnostics, ..Loaded::default() }.into()),
    })
}

impl Loader for Templates<'_> {
    fn load(&mut self, request: &Request<'_>) -> Result<Loaded, String> {
        let Some(template) = self.locate(request.template) else {
            return Ok(Loaded { is_missing: true, ..Loaded::default() });
        };
        let inputs_file = request.inputs_file.map(|path| self.locate(path));
        if inputs_file == Some(None) {
            return Ok(Loaded { lacks_inputs_file: true, ..Loaded::default() });
        }
        let workspace = &*self.workspace;
        let opened = match workspace.text_with(&template, self.trial) {
            Some(text) if text.is_tosca() && !template.file_name().ends_with(".json") => {
                Opened::Entry(package::Entry::of_file(template.clone()))
            }
            _ => open(&template)?,
        };

        let project = workspace.project(&template, self.trial);
        let own_inputs = Location::local(&format!("{}{INPUTS_SUFFIX}", self.scenario));
        let mut sources = workspace.overlay(&project, self.trial);
        sources.made_up = Some((&own_inputs, request.inputs));
        let mut options: Options = project.options.clone();
        options.input_files.extend(inputs_file.flatten());
        let read = |file| Some(SourceFile::decode("", sources.read(file).ok()?).0);
        let input_files = options.input_files.iter().filter_map(read).collect();
        options.input_files.extend((!request.inputs.is_empty()).then(|| own_inputs.clone()));
        let loaded = match opened {
            _ if !project.errors.is_empty() => Loaded { diagnostics: project.errors.clone(), ..Loaded::default() },
            Opened::Done(loaded) => *loaded,
            Opened::Entry(entry) => {
                workspace.session.compile(&entry.file, &sources, &entry.options(&options), |diagnostics, graph| {
                    Loaded { ir: graph.map(|graph| graph.ir()), diagnostics, ..Loaded::default() }
                })
            }
        };
        let mut inputs = sources.finish(&project.files.touched());
        self.workspace.inputs.append(&mut inputs);
        Ok(Loaded { input_files, ..loaded })
    }
}

impl Workspace {
    pub(super) fn check_scenario(&mut self, file: &Location, text: &Text, trial: &Texts) -> Vec<Diagnostic> {
        let options = self.project(file, trial).options;
        let mut templates = Templates { workspace: self, scenario: file, trial };
        scarpia_simulate::check(
            &file.to_string(),
            text.as_str().into(),
            &options.limits,
            &options.allow,
            &mut templates,
        )
    }
}
