//! Reads a scenario, loads each revision that it names, and checks every step against the revision of its time.
//!
//! Invariants: nothing runs unless the whole scenario is right, and one mistake hides no other. No diagnostic quotes a
//! line with a secret in it.

mod any;
mod catalog;
mod inputs;
mod schema;
mod secrets;
mod steps;
mod values;

use std::ops::Range;
use std::sync::Arc;

use scarpia_engine::internal::{Answer, Fields, Lifecycles, Revision, unix_ms};
use scarpia_grammar::yaml::{Document, Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Limits, SourceFile, Span, Withheld};
use scarpia_ir::internal::CLOCK_KEY;
use scarpia_ir::{Definition, Ir, Map, Text, Value};

pub(crate) use self::any::{Any, Choice, Script};
use self::catalog::Catalog;
use self::inputs::Input;
pub use self::schema::json_schema;
use crate::expect::{CallCount, Expectation, PlanCounts};

/// How the name ends under which a loader hands on a scenario's input values.
pub const INPUTS_SUFFIX: &str = ".scenario-inputs";

/// Gives the IR of a template, a CSAR or a compiled IR.
pub trait Loader {
    /// An error says why the file cannot be read at all.
    fn load(&mut self, request: &Request<'_>) -> Result<Loaded, String>;
}

pub struct Request<'r> {
    /// As the scenario names it: relative to the scenario's own file.
    pub template: &'r str,
    /// The scenario's input values, as a YAML map. Diagnostics about this text are moved to the scenario.
    pub inputs: &'r str,
    /// A file of input values, relative to the scenario. It wins over other files, and loses to `inputs`.
    pub inputs_file: Option<&'r str>,
    /// The inputs that `update` steps have set. They win even over the command line.
    pub updated: &'r [&'r str],
}

#[derive(Default)]
pub struct Loaded {
    /// `None` if a diagnostic is an error.
    pub ir: Option<Ir>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether there is no such file.
    pub is_missing: bool,
    /// Whether there is no such file as the request's `inputs_file`. If there is, it is the last of `input_files`.
    pub lacks_inputs_file: bool,
    /// Whether the file was an IR already, so that no input value went into it.
    pub was_compiled: bool,
    /// The other sources of input values, for the inputs that stay open: files, which the scenario wins over, in
    /// rising order; and values as typed on the command line.
    pub input_files: Vec<Arc<SourceFile>>,
    pub typed_inputs: Vec<(String, String)>,
}

/// A scenario with no errors.
pub struct Scenario {
    /// With secrets masked.
    source: Arc<SourceFile>,
    secrets: Vec<Range<usize>>,
    pub(crate) start: Service,
    pub(crate) start_text: String,
    pub(crate) start_range: Range<usize>,
    /// Whether it starts with the plan from nothing, and not with a service that is already there.
    pub(crate) deploys: bool,
    /// The date of the start, in milliseconds from the start of 1970.
    pub(crate) date_ms: Option<i64>,
    pub(crate) answers: Arc<Vec<Answer>>,
    pub(crate) steps: Vec<Step>,
    /// Empty unless a step is `any`.
    pub(crate) script: Script,
}

/// A revision, with the values of its open inputs.
pub(crate) struct Service {
    pub revision: Revision,
    pub inputs: Map<Value>,
    pub lifecycles: Lifecycles,
}

pub(crate) struct Step {
    pub range: Range<usize>,
    pub text: String,
    pub action: Action,
}

pub(crate) enum Action {
    Send(Message),
    Together(Vec<Message>),
    Expect(Expectation),
    ExpectCalls(CallCount),
    Update(Service),
    Wait(u64),
    Operations(Vec<Answer>),
    Run {
        workflow: Text,
        inputs: Fields,
    },
    ExpectPlan(PlanCounts),
    /// The step before it ends in this fault.
    ExpectFault(Code),
    Any(Any),
}

impl Action {
    /// Whether it only looks at what the steps before it have done.
    pub fn is_expectation(&self) -> bool {
        matches!(self, Self::Expect(_) | Self::ExpectCalls(_) | Self::ExpectPlan(_) | Self::ExpectFault(_))
    }
}

/// Whether a file in a folder is meant as a scenario. One that does not parse may be.
pub fn is_scenario(bytes: Vec<u8>, limits: &Limits) -> bool {
    let (source, error) = SourceFile::decode("", bytes);
    let (document, errors) = Document::parse_values(source, limits);
    let has = |keys: [&str; 2]| document.root().is_some_and(|root| keys.iter().any(|key| root.get(key).is_some()));
    let is_other = has(["tosca_definitions_version", "ir_version"]) || has(["plan_version", "trace_version"]);
    !is_other && (error.is_some() || !errors.is_empty() || has(["template", "steps"]))
}

pub(crate) struct Message {
    pub written_to: String,
    pub to: Vec<Text>,
    pub event: Text,
    pub payload: Fields,
    pub definitions: Map<Definition>,
}

/// The text with stars in these places. Every offset stays as it is.
pub(crate) fn masked(text: &str, places: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for place in places {
        let place = text.floor_char_boundary(place.start)..text.ceil_char_boundary(place.end);
        bytes[place].iter_mut().filter(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b'*');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Scenario {
    /// Gives the scenario unless a diagnostic is an error. It fails if a template cannot be read.
    pub fn read(
        name: &str,
        bytes: Vec<u8>,
        limits: &Limits,
        loader: &mut dyn Loader,
    ) -> Result<(Option<Self>, Vec<Diagnostic>), String> {
        let (source, error) = SourceFile::decode(name, bytes);
        if let Some(error) = error {
            return Ok((None, vec![Withheld::new(&source).without_excerpt(error)]));
        }
        let (document, errors) = Document::parse_values(source.clone(), limits);
        let withheld = Withheld::new(&source);
        let diagnostics = errors.into_iter().map(|error| explain_syntax(error, &withheld)).collect();
        let mut reader = Reader {
            loader,
            limits,
            diagnostics,
            catalogs: Vec::new(),
            inputs: Vec::new(),
            secrets: Vec::new(),
            template: None,
            inputs_file: None,
            is_broken: false,
        };
        let scenario = match document.root() {
            _ if reader.diagnostics.iter().any(|it| it.code != Code::DuplicateKey) => None,
            Some(root) => reader.scenario(root)?,
            None => {
                let error = Diagnostic::new(Code::MissingKeyname, source.span(0..0), "this scenario is empty");
                reader.report(error.help("a scenario starts with a line such as `template: service.yaml`"))
            }
        };
        let Reader { mut diagnostics, mut secrets, .. } = reader;
        secrets.extend(secrets::hide_unchecked(&document, &mut diagnostics, &withheld));
        let shown = SourceFile::new(name, masked(source.text(), &secrets));
        for diagnostic in &mut diagnostics {
            let related = diagnostic.related.iter_mut().map(|it| &mut it.span);
            let edits = diagnostic.fix.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
            for span in [&mut diagnostic.span]
                .into_iter()
                .chain(related)
                .chain(edits)
                .filter(|span| Arc::ptr_eq(&span.file, &source))
            {
                span.file = shown.clone();
            }
        }
        // Those of the templates come first, and then the scenario's own, in the order of the file.
        diagnostics.sort_by_key(|it| (it.span.file.name() == name).then_some(it.span.range.start));
        let scenario = scenario.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
        Ok((scenario.map(|scenario| Self { source: shown, secrets, ..scenario }), diagnostics))
    }

    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        self.source.span(range)
    }

    pub(crate) fn span_hiding(&self, range: Range<usize>, secrets: &[Range<usize>]) -> Span {
        SourceFile::new(self.source.name(), masked(self.source.text(), secrets)).span(range)
    }

    /// Whether a secret is masked within this range.
    pub(crate) fn hides(&self, range: &Range<usize>) -> bool {
        self.secrets.iter().any(|secret| range.contains(&secret.start))
    }
}

/// The error for an expression that YAML cuts short, on the line of this offset, if there is one with no quotes.
fn cut_expression(source: &Arc<SourceFile>, offset: usize) -> Option<Diagnostic> {
    let text = source.text();
    let start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line = text[start..].split(['\n', '\r']).next()?;
    let range = start + line.find("expect: $(")? + "expect: ".len()..start + line.rfind(')')? + 1;
    // The fix only inserts, so that it repeats no secret. A quote inside is doubled.
    let inner = text.get(range.clone())?.match_indices('\'').map(|(at, _)| range.start + at);
    let places = [range.start].into_iter().chain(inner).chain([range.end]);
    let quotes: Vec<_> = places.map(|at| (source.span(at..at), "'".to_owned())).collect();
    let diagnostic = Diagnostic::new(
        Code::UnquotedExpression,
        source.span(range),
        "this expression needs quotes, or YAML cuts it short",
    );
    Some(diagnostic.fix("put it in single quotes", quotes))
}

/// Adds the cure to the YAML errors that a scenario's own notations invite.
fn explain_syntax(error: Diagnostic, withheld: &Withheld) -> Diagnostic {
    let file = &error.span.file;
    let at = error.span.range.start;
    match cut_expression(file, at) {
        _ if error.code != Code::YamlSyntax => withheld.without_text(error),
        Some(cut) => withheld.without_excerpt(cut),
        None if file.text()[at..].starts_with('[') => {
            withheld.without_text(error).help("inside `{ }`, a name with an index needs quotes: \"worker[3]\"")
        }
        None => withheld.without_text(error),
    }
}

struct Reader<'r> {
    loader: &'r mut dyn Loader,
    limits: &'r Limits,
    diagnostics: Vec<Diagnostic>,
    /// Every revision that has loaded so far.
    catalogs: Vec<Arc<Catalog>>,
    /// Whether the latest revision has failed to load, so that nothing can be checked against it.
    is_broken: bool,
    template: Option<Node<'r>>,
    inputs_file: Option<Node<'r>>,
    inputs: Vec<Input<'r>>,
    secrets: Vec<Range<usize>>,
}

impl<'r> Reader<'r> {
    fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.diagnostics.push(diagnostic.error_if(true));
        None
    }

    fn wrong_shape<T>(&mut self, node: Node, what: &str, needed: &str) -> Option<T> {
        self.report(Diagnostic::new(
            Code::WrongShape,
            node.span(),
            format!("{what} needs {needed}, but this is {}", node.describe()),
        ))
    }

    /// The values of a map's keys, of which the first `required` must be there. Other keys are errors.
    fn keys<const N: usize>(
        &mut self,
        node: Node<'r>,
        what: &str,
        keys: [&str; N],
        required: usize,
    ) -> Option<[Option<Node<'r>>; N]> {
        if node.kind() != Kind::Map {
            return self.wrong_shape(node, what, &format!("a map with `{}`", keys[..required.max(1)].join("` and `")));
        }
        let mut meant = Vec::new();
        for (key, _) in node.entries().filter(|(key, _)| !keys.contains(&key.text())) {
            meant.extend(scarpia_grammar::nearest(key.text(), keys));
            let unknown =
                Diagnostic::new(Code::UnknownKeyname, key.span(), format!("{what} has no key `{}`", key.text()));
            self.report::<()>(unknown.help(format!("its keys are `{}`", keys.join("`, `"))).suggest(key.text(), keys));
        }
        let values = keys.map(|key| node.get(key).filter(|value| !value.is_null()));
        for (key, _) in
            keys.iter().zip(&values).take(required).filter(|(key, value)| value.is_none() && !meant.contains(key))
        {
            let place = node.entries().next().map_or(node, |(first, _)| first);
            self.report::<()>(Diagnostic::new(Code::MissingKeyname, place.span(), format!("{what} needs `{key}`")));
        }
        Some(values)
    }

    fn name(&mut self, node: Node<'r>, what: &str) -> Option<&'r str> {
        node.as_name().or_else(|| self.wrong_shape(node, what, "a string"))
    }

    fn flag(&mut self, node: Option<Node>, what: &str) -> bool {
        let flag = node.and_then(|node| {
            node.as_bool()
                .filter(|_| node.kind() == Kind::Bool)
                .or_else(|| self.wrong_shape(node, what, "`true` or `false`"))
        });
        flag.unwrap_or(false)
    }

    fn items(&mut self, node: Option<Node<'r>>, what: &str) -> Vec<Node<'r>> {
        match node {
            Some(node) if node.kind() != Kind::List => self.wrong_shape(node, what, "a list").unwrap_or_default(),
            _ => node.into_iter().flat_map(|node| node.items().iter()).collect(),
        }
    }

    fn entries(&mut self, node: Option<Node<'r>>, what: &str) -> Vec<(Node<'r>, Node<'r>)> {
        match node {
            Some(node) if node.kind() != Kind::Map => self.wrong_shape(node, what, "a map").unwrap_or_default(),
            _ => node.into_iter().flat_map(Node::entries).collect(),
        }
    }

    /// The latest revision, unless it did not load.
    fn catalog(&self) -> Option<Arc<Catalog>> {
        self.catalogs.last().filter(|_| !self.is_broken).cloned()
    }

    fn date(&mut self, node: Node<'r>, start: Option<&Service>) -> Option<i64> {
        let Some(date_ms) = node.as_str().and_then(unix_ms) else {
            let error = Diagnostic::new(Code::InvalidLiteral, node.span(), "`start` needs a timestamp");
            return self.report(error.help("write a date, as in `2030-01-31` or `2030-01-31T12:00:00Z`"));
        };
        let saved = start.and_then(|it| it.revision.state().get(CLOCK_KEY)?.value.as_ref()?.as_str());
        match saved.filter(|saved| unix_ms(saved).is_some_and(|saved| saved > date_ms)) {
            Some(saved) => {
                let message = format!("this is before the time of the snapshot, {saved}");
                self.report(Diagnostic::new(Code::InvalidLiteral, node.span(), message))
            }
            None => Some(date_ms),
        }
    }

    fn scenario(&mut self, root: Node<'r>) -> Result<Option<Scenario>, String> {
        if let Some((key, _)) =
            root.entries().find(|(key, _)| matches!(key.text(), "tosca_definitions_version" | "ir_version"))
        {
            let error = Diagnostic::new(Code::WrongShape, key.span(), "this is a service, not a scenario");
            return Ok(
                self.report(error.help("a scenario is a file of its own, which names the service under `template`"))
            );
        }
        let keys = ["template", "description", "inputs", "inputs_file", "start", "deploy", "operations", "steps"];
        let Some([template, description, inputs, inputs_file, date, deploy, operations, steps]) =
            self.keys(root, "a scenario", keys, 1)
        else {
            return Ok(None);
        };
        self.inputs_file = inputs_file.filter(|node| self.name(*node, "`inputs_file`").is_some());
        let description = description.and_then(|node| self.name(node, "`description`"));
        let deploys = self.flag(deploy, "`deploy`");
        let start = self.load(template, inputs, false)?;
        let date_ms = date.and_then(|node| self.date(node, start.as_ref()));
        let steps = self.steps(steps, deploys)?;
        let answers = Arc::new(self.answers(operations));
        let has_any = steps.iter().any(|step| matches!(step.action, Action::Any(_)));
        let script = if has_any { Script::of(root, &self.secrets) } else { Script::default() };
        Ok(start.zip(template).map(|(start, template)| {
            let about = description
                .map(|text| format!(": {}", text.split_whitespace().collect::<Vec<_>>().join(" ")))
                .unwrap_or_default();
            let at = date.map(|date| format!(" at {}", date.text())).unwrap_or_default();
            let start_text = format!("{} {}{at}{about}", if deploys { "deploy" } else { "start" }, template.text());
            let source = root.document().source().clone();
            Scenario {
                source,
                secrets: Vec::new(),
                start,
                start_text,
                start_range: template.range(),
                deploys,
                date_ms,
                answers,
                steps,
                script,
            }
        }))
    }
}
