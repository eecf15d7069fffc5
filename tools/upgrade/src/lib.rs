//! Internal to Scarpia: rewrites TOSCA 1.x as 2.0.
//!
//! It takes a service through [`Sources`], and gives the files of the result and what it has to say of them. It does no
//! I/O. Each Simple Profile file is edited by `rewrite`, with the `facts` that the compiler found in it. An `attempt`
//! compiles the result, and `compare`s its IR with the original's.
//!
//! Invariant: there are files only if the result compiles, has every comment, and differs from the original in
//! nothing but names, definitions and what the caller has allowed.
#![doc(hidden)]

mod attempt;
pub mod compare;
mod compile;
mod facts;
mod files;
mod loosen;
mod meta;
mod names;
mod rewrite;
mod support;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use scarpia_compiler::internal::survey::{ENTRY, Survey};
use scarpia_compiler::internal::{Session, is_tosca};
use scarpia_compiler::{Code, Diagnostic, Location, Options, Severity, SourceFile, Sources, Span};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::{Dialect, VERSION_KEY, has_service, top_level_value};

use self::attempt::{Attempt, Original};
use self::compile::{Compiled, compile_original, options_for, with_open_inputs};
use self::facts::Facts;
use self::files::{Places, is_near};
use self::loosen::Loosening;
use self::names::{Names, Normative, PROFILE};
use self::rewrite::Plan;

#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub entry: &'r Location,
    pub sources: &'r dyn Sources,
    pub options: &'r Options,
    /// TOSCA 2.0, or a dialect that builds on it.
    pub dialect: Dialect,
    /// The TOSCA.meta of the entry's package.
    pub meta: Option<&'r Location>,
    /// Files that belong to the result, though nothing names them.
    pub members: &'r [Location],
}

pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if one of the diagnostics is an error.
    pub upgraded: Option<Upgraded>,
}

pub struct Upgraded {
    /// The path of the entry in the result.
    pub entry: String,
    pub files: Vec<File>,
}

/// One file of the result.
pub struct File {
    /// From the folder of the result.
    pub path: String,
    /// `None` if it is new.
    pub origin: Option<Location>,
    /// `None` if it is a copy.
    pub text: Option<String>,
}

impl Outcome {
    fn refused(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, upgraded: None }
    }
}

/// Upgrades a service that is one file in memory.
pub fn upgrade_bytes(bytes: &[u8], options: &Options) -> Outcome {
    let entry = Location::local("/service.yaml");
    let sources = BTreeMap::from([(entry.clone(), bytes.to_vec())]);
    upgrade(&Request {
        entry: &entry,
        sources: &sources,
        options,
        dialect: Dialect::Tosca2_0,
        meta: None,
        members: &[],
    })
}

pub fn upgrade(request: &Request<'_>) -> Outcome {
    let Request { entry, sources, options, .. } = *request;
    if let Some(refusal) = is_upgraded_already(request) {
        return Outcome::refused(vec![refusal]);
    }
    let session = Session::default();
    let compiled = match compile_original(&session, entry, sources, options) {
        Ok(compiled) => compiled,
        Err(found) => return Outcome::refused(only_errors(found)),
    };
    let mut with_others = options.clone();
    with_others.extra_files = substituting_templates(request);
    with_others.extra_files.extend(request.members.iter().filter(|file| old_version(file, sources).is_some()).cloned());
    session.survey(entry, sources, &with_others, |survey| upgrade_surveyed(request, &session, survey, compiled))
}

fn only_errors(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.retain(Diagnostic::is_error);
    if let Some(last) = found.last_mut() {
        last.notes.push("only a service with no errors can be upgraded, since the result is compared with it".into());
    }
    found
}

/// The version of a file, with the place that states it.
fn stated_version(file: &Location, sources: &dyn Sources) -> Option<(Dialect, Span)> {
    let (source, _) = SourceFile::decode(file.to_string(), sources.read(file).ok()?);
    let version = top_level_value(source.text(), VERSION_KEY)?;
    let start = version.as_ptr().addr() - source.text().as_ptr().addr();
    Some((Dialect::from_version_string(version)?.0, source.span(start..start + version.len())))
}

fn is_upgraded_already(request: &Request<'_>) -> Option<Diagnostic> {
    let (dialect, span) = stated_version(request.entry, request.sources)?;
    let message = format!("this file is {} already, and only Simple Profile is upgraded", dialect.title());
    (!dialect.is_simple_profile()).then(|| Diagnostic::new(Code::NotUpgraded, span, message).error_if(true))
}

/// The local templates that may stand in for a node. They share its types, so they are upgraded with it.
fn substituting_templates(request: &Request<'_>) -> Vec<Location> {
    let Request { entry, sources, options, .. } = *request;
    let places = options.catalogs.iter().chain(options.substitutes.iter().map(|(_, file)| file));
    let mut files = Vec::new();
    for place in places.filter(|place| is_near(entry, place)) {
        files.push(place.clone());
        files.extend(sources.list(place, true));
    }
    let is_template = |bytes: Vec<u8>| is_tosca(&bytes) && has_service(SourceFile::decode("", bytes).0.text());
    files.retain(|file| sources.read(file).is_ok_and(is_template));
    files
}

fn upgrade_surveyed(request: &Request<'_>, session: &Session, survey: &Survey<'_>, entry: Compiled) -> Outcome {
    let Request { sources, options, dialect, .. } = *request;
    if survey.services.len() > 1 {
        let errors = only_errors(session.check(request.entry, sources, options).diagnostics);
        if !errors.is_empty() {
            return Outcome::refused(errors);
        }
    }
    let places = Places::new(survey.program, sources, options);
    let mut diagnostics = Vec::new();
    let mut originals = vec![Original { file: ENTRY, compiled: entry, open: None }];
    originals.extend(other_templates(request, session, survey, &places, &mut diagnostics));
    for original in &mut originals {
        match compile_open(request, session, survey, &places, original) {
            Ok(open) => original.open = open,
            Err(warning) => diagnostics.push(*warning),
        }
    }

    let facts = Facts::new(survey);
    let loosening = Loosening::find(survey);
    let staying = staying_imports(survey, &places);
    let choices =
        if staying.is_empty() { &[Normative::Profile, Normative::Upgraded][..] } else { &[Normative::Shared] };
    diagnostics.extend(staying);
    let choices: Vec<Names> = choices.iter().filter_map(|normative| Names::new(&facts, *normative)).collect();

    // The first attempt that does the least harm wins. A definition gives way only if nothing else compiles.
    let mut attempts: Vec<Attempt<'_, '_>> = Vec::new();
    for loosens in [false, true] {
        if loosens && (loosening.is_empty() || attempts.iter().any(Attempt::compiles)) {
            break;
        }
        for names in &choices {
            if attempts.iter().all(|attempt| !attempt.errors.is_empty()) {
                let plan = Plan { facts: &facts, names, places: &places, loosening: &loosening, loosens, dialect };
                attempts.push(Attempt::new(plan, request, &originals));
            }
        }
    }
    let best = (0..attempts.len()).min_by_key(|at| attempts[*at].harm()).expect("there is always one choice");
    diagnostics.extend(why_not_the_profile(&attempts, best));
    finish(request, attempts.swap_remove(best), diagnostics)
}

/// The other service templates, and the files of a package that nothing imports, each compiled by itself.
fn other_templates(
    request: &Request<'_>,
    session: &Session,
    survey: &Survey<'_>,
    places: &Places,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Original> {
    let mut originals = Vec::new();
    let others = survey.program.files.iter().enumerate().skip(ENTRY + 1);
    for (id, file) in others.filter(|(_, file)| places.is_moved(&file.location)) {
        let Some(root) = file.root() else { continue };
        let stands_alone = file.importer.is_none() && !file.is_library;
        let Some((key, _)) = root.entry(Key::Service).or(root.entries().next().filter(|_| stands_alone)) else {
            continue;
        };
        let options = options_for(id, request.options, &places.root);
        match compile_original(session, &file.location, request.sources, &options) {
            Ok(compiled) => originals.push(Original { file: id, compiled, open: None }),
            Err(_) => {
                let message = "this file does not compile by itself, so its upgrade is not compared";
                warnings.push(Diagnostic::new(Code::NotUpgraded, key.span(), message));
            }
        }
    }
    originals
}

/// An original once more, with its inputs open. A count of 0 hides a node, and a filter all targets but one.
fn compile_open(
    request: &Request<'_>,
    session: &Session,
    survey: &Survey<'_>,
    places: &Places,
    original: &Original,
) -> Result<Option<Compiled>, Box<Diagnostic>> {
    let file = &survey.program.files[original.file];
    let options = options_for(original.file, request.options, &places.root);
    let Some(options) = file.root().and_then(|root| with_open_inputs(root, &options)) else { return Ok(None) };
    let inputs = original.compiled.ir["inputs"].as_object();
    if inputs.is_none_or(|inputs| inputs.values().all(|input| input.get("value").is_none())) {
        return Ok(None);
    }
    compile_original(session, &file.location, request.sources, &options).map(Some).map_err(|found| {
        let error = found.into_iter().find(Diagnostic::is_error).expect("a failure has an error");
        let message = "the upgrade is compared only for the present values of the inputs";
        let warning = Diagnostic::new(Code::NotUpgraded, error.span, message);
        Box::new(warning.note(format!("with the inputs open, {}", error.message)))
    })
}

/// A warning for each import of a Simple Profile file that is not the service's own.
fn staying_imports(survey: &Survey<'_>, places: &Places) -> Vec<Diagnostic> {
    let files = &survey.program.files;
    let mut warnings = Vec::new();
    for file in files.iter().filter(|file| !file.location.is_builtin() && !places.is_moved(&file.location)) {
        let Some(root) = file.root().filter(|root| root.is_simple_profile()) else { continue };
        let span = match &file.importer {
            Some((importer, _)) if !places.is_moved(&files[*importer].location) => continue,
            Some((_, import)) => import.clone(),
            None => root.document().source().span(0..0),
        };
        let warning = Diagnostic::new(Code::NotUpgraded, span, "this file is not local, so it stays Simple Profile")
            .note("Scarpia lets TOSCA 2.0 import it, and other tools may not")
            .note("the normative types that the service shares with it stay Simple Profile too, in a file of their own")
            .help("to upgrade it too, import a local copy");
        warnings.push(warning);
    }
    warnings
}

fn why_not_the_profile(attempts: &[Attempt<'_, '_>], best: usize) -> Option<Diagnostic> {
    let chosen = &attempts[best];
    let support = &chosen.plan.places.support;
    if chosen.plan.names.normative != Normative::Upgraded || !chosen.texts.contains_key(support) {
        return None;
    }
    let message = format!("the normative types are in `{}`, since `{PROFILE}` does not fit", support.file_name());
    let is_new = |error: &&Diagnostic| chosen.errors.iter().all(|other| other.span.range != error.span.range);
    let with_profile = attempts[..best].last().filter(|attempt| attempt.plan.names.normative == Normative::Profile);
    Some(match with_profile.and_then(|attempt| attempt.errors.iter().find(is_new)) {
        Some(error) => {
            let reason = if error.code == Code::NotUpgraded { Some(&error.message) } else { error.notes.first() };
            let reason = reason.map_or("", |reason| reason.trim_start_matches(attempt::REFUSAL));
            Diagnostic::new(Code::NotUpgraded, error.span.clone(), message).note(format!("with the profile: {reason}"))
        }
        None => {
            let entry = chosen.plan.facts.survey.program.files[ENTRY].parsed.document.source();
            let warning = Diagnostic::new(Code::NotUpgraded, entry.span(0..0), message);
            warning.note("the service defines a type with a normative name, or with one that the profile has")
        }
    })
}

fn finish(request: &Request<'_>, mut attempt: Attempt<'_, '_>, mut diagnostics: Vec<Diagnostic>) -> Outcome {
    let Request { sources, options, .. } = *request;
    let places = attempt.plan.places;
    let compiles = attempt.compiles();
    if compiles {
        attempt.conclude();
    }
    let Attempt { mut texts, copies, warnings, errors, .. } = attempt;
    diagnostics.extend(warnings);
    let rewritten: Vec<String> = texts.keys().map(|file| file.relative_to(&places.root)).collect();
    for file in request.members {
        diagnostics.extend(meta::stale_hash(file, sources, &rewritten));
        if !texts.contains_key(file)
            && let Some(span) = old_version(file, sources)
        {
            diagnostics.push(Diagnostic::new(
                Code::NotUpgraded,
                span,
                "this file cannot be parsed, so it is only copied",
            ));
        }
    }
    if let Some(file) = request.meta {
        let source = sources.read(file).map(|bytes| SourceFile::decode("", bytes).0);
        texts.extend(source.ok().and_then(|source| meta::upgrade(&source)).map(|text| (file.clone(), text)));
    }
    // What would have been a warning about a result that cannot be had is only in the way.
    let mut diagnostics: Vec<_> =
        diagnostics.into_iter().filter(|_| compiles).filter_map(|it| options.judge(it)).collect();
    diagnostics.extend(errors.into_iter().filter_map(|error| judged(error, options)));
    diagnostics.sort_by_cached_key(|it| (it.is_error(), it.span.file.name().to_owned(), it.span.range.start));
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Outcome::refused(diagnostics);
    }

    let all: BTreeSet<&Location> = texts.keys().chain(&copies).chain(request.meta).collect();
    let base = places.base(all.iter().copied());
    let file = |file: &Location| File {
        path: file.relative_to(&base),
        origin: (*file != places.support).then(|| file.clone()),
        text: texts.get(file).cloned(),
    };
    let files = all.into_iter().map(file).collect();
    Outcome { diagnostics, upgraded: Some(Upgraded { entry: request.entry.relative_to(&base), files }) }
}

/// Where a file of a package says that it is Simple Profile, if it does.
fn old_version(file: &Location, sources: &dyn Sources) -> Option<Span> {
    let may_be_tosca = [".yaml", ".yml", ".tosca"].iter().any(|ending| file.file_name().ends_with(ending));
    let (dialect, span) = may_be_tosca.then(|| stated_version(file, sources))??;
    dialect.is_simple_profile().then_some(span)
}

/// A changed definition is a warning like any other. A changed graph that the caller allows is still told.
fn judged(mut found: Diagnostic, options: &Options) -> Option<Diagnostic> {
    let is_allowed = options.allow.contains(&found.code) && !options.deny.contains(&found.code);
    match found.code {
        Code::ChangedDefinition => return options.judge(found),
        Code::ChangedGraph if is_allowed => found.severity = Severity::Warning,
        Code::ChangedGraph => found = found.help("to accept the change, add `--allow changed-graph`"),
        _ => {}
    }
    Some(found)
}
