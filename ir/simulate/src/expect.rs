//! Expectations: checked against the graph when the scenario is read, and evaluated when their step comes.

use std::ops::Range;

use rustc_hash::FxHashSet;
use scarpia_engine::internal::{Cause, Datum, Machine, Mock, Revision, Seen, What};
use scarpia_grammar::expression::{Expression, Kind, ScalarOffsets, Segment};
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, Span};
use scarpia_ir::{Expr, Text, Value};
use scarpia_plan::Op;
use scarpia_query::Reader;
use scarpia_query::bind::{self, BindError, ErrorKind};

use crate::failure::Failure;
use crate::scenario::{Scenario, masked};
use crate::states::{UnknownState, unknown_state};
use crate::update::Summary;

pub(crate) struct Expectation {
    text: String,
    tree: Expression,
    /// Where the text stands in the scenario.
    start: usize,
    offsets: ScalarOffsets,
}

/// The expression and all that is inside it, from left to right.
fn parts(tree: &Expression) -> Vec<&Expression> {
    let mut all = Vec::new();
    let mut pending = vec![tree];
    while let Some(part) = pending.pop() {
        all.push(part);
        match &part.kind {
            Kind::List(items) | Kind::Call { args: items, .. } => pending.extend(items.iter().rev()),
            Kind::Unary(_, operand) => pending.push(operand),
            Kind::Binary(_, operands) => pending.extend(operands.iter().rev()),
            Kind::Chain { first, rest } => {
                pending.extend(rest.iter().rev().map(|(_, operand)| operand));
                pending.push(first);
            }
            Kind::If(branches) => pending.extend(branches.iter().rev()),
            Kind::Map(entries) => pending.extend(entries.iter().flatten().rev()),
            Kind::For(each) => pending.extend(each.condition.iter().chain([&each.list, &each.value])),
            Kind::Select(whole, _) => pending.push(whole),
            _ => {}
        }
    }
    all
}

impl Expectation {
    pub fn parse(node: Node) -> Result<Self, Vec<Diagnostic>> {
        let text = node.text().to_owned();
        let span = node.span();
        let offsets = ScalarOffsets::new(span.text(), &text);
        let mut expectation =
            Self { text, tree: Expression { kind: Kind::Error, range: 0..0 }, start: span.range.start, offsets };
        match bind::parse(&expectation.text) {
            Ok(tree) => expectation.tree = tree,
            Err(errors) => return Err(errors.into_iter().map(|error| expectation.diagnostic(&span, error)).collect()),
        }
        Ok(expectation)
    }

    fn locate(&self, range: Range<usize>) -> Range<usize> {
        let range = self.offsets.source_range(range);
        self.start + range.start..self.start + range.end
    }

    fn diagnostic(&self, within: &Span, error: BindError) -> Diagnostic {
        let code = match error.kind {
            ErrorKind::Syntax => Code::ExpressionSyntax,
            ErrorKind::UnknownFunction => Code::UnknownFunction,
            ErrorKind::TypeMismatch => Code::TypeMismatch,
            ErrorKind::Fault => Code::EvaluationFailed,
            _ => Code::InvalidPath,
        };
        let diagnostic =
            Diagnostic::new(code, within.file.span(self.locate(error.range)), error.message).error_if(true);
        error.help.into_iter().fold(diagnostic, Diagnostic::help)
    }

    /// Whether a path has an index that only the present values can give.
    fn has_computed_index(&self) -> bool {
        let is_computed = |segment: &Segment| matches!(segment, Segment::Index(index) if !matches!(index.kind, Kind::Integer(_) | Kind::String(_)));
        parts(&self.tree)
            .iter()
            .any(|part| matches!(&part.kind, Kind::Path(segments) if segments.iter().any(is_computed)))
    }

    /// Where its constants are. One that is compared with a secret may be that secret.
    fn literals(&self) -> Vec<Range<usize>> {
        let is_literal = |part: &&Expression| {
            matches!(part.kind, Kind::String(_) | Kind::Integer(_) | Kind::Float(_) | Kind::Quantity(_))
        };
        parts(&self.tree).into_iter().filter(is_literal).map(|part| part.range.clone()).collect()
    }

    /// Checks it against a revision, and gives the places in the scenario that must not be shown.
    pub fn bind(&self, revision: &Revision, within: &Span) -> Result<Vec<Range<usize>>, Vec<Diagnostic>> {
        let reader = Reader::new(revision);
        match bind::bind_condition(&reader, &self.tree, None) {
            Ok(bound) if !reader.reads_secret(&bound.expr) => match unknown_state(revision, &bound.expr) {
                Some(unknown) => Err(vec![self.no_state(within, &unknown)]),
                None => Ok(Vec::new()),
            },
            Ok(_) => Ok(self.secret_places()),
            Err(_) if self.has_computed_index() => Ok(Vec::new()),
            Err(errors) => Err(errors.into_iter().map(|error| self.diagnostic(within, error)).collect()),
        }
    }

    fn no_state(&self, within: &Span, unknown: &UnknownState) -> Diagnostic {
        let is_it = |part: &&Expression| matches!(&part.kind, Kind::String(text) if Some(text.as_str()) == unknown.value.as_str());
        let place = parts(&self.tree).into_iter().find(is_it).unwrap_or(&self.tree);
        let shown = |value: &Value| Datum::plain(value.clone()).shortened();
        let message = format!("{} is not one of the states of `{}`", shown(unknown.value), unknown.attribute);
        let states: Vec<String> = unknown.transitions.iter().map(|row| shown(&row.from)).collect();
        Diagnostic::new(Code::InvalidTransition, within.file.span(self.locate(place.range.clone())), message)
            .error_if(true)
            .help(format!("its `transitions` list {}", states.join(", ")))
    }

    pub fn secret_places(&self) -> Vec<Range<usize>> {
        self.literals().into_iter().map(|range| self.locate(range)).collect()
    }

    /// Records the result, and gives a diagnostic unless it is true.
    pub fn check(&self, scenario: &Scenario, engine: &mut Machine, cause: Cause) -> Option<Diagnostic> {
        let revision = engine.revision().clone();
        // Binding reads values only for an index, and listing them all takes time.
        let state = if self.has_computed_index() { engine.state() } else { engine.topology() };
        let reader = Reader::with_state(&revision, &state);
        let whole = scenario.span(self.locate(self.tree.range.clone()));
        let result = match bind::bind_condition(&reader, &self.tree, None) {
            Ok(bound) if is_unbound(&bound.expr) => {
                Err(Diagnostic::new(Code::InvalidPath, whole.clone(), "a part of this has no meaning at this point"))
            }
            Ok(bound) => engine.evaluate(&bound.expr).map_err(|fault| {
                let fault = Failure::from(fault);
                Diagnostic::new(fault.code, whole.clone(), fault.message)
            }),
            Err(mut errors) => Err(self.diagnostic(&whole, errors.swap_remove(0))),
        };
        let ok = result.as_ref().is_ok_and(|result| result.value == Value::Bool(true));
        if ok && !engine.trace.is_on {
            return None;
        }
        let mut values = Vec::new();
        let mut listed = FxHashSet::default();
        for part in parts(&self.tree).into_iter().filter(|part| matches!(part.kind, Kind::Path(_))) {
            let bound = bind::bind(&reader, part, None).ok().filter(|_| listed.insert(part.to_string()));
            if let Some(value) = bound.and_then(|bound| engine.evaluate(&bound.expr).ok()) {
                values.push(Seen { path: part.to_string(), value });
            }
        }
        let is_secret = values.iter().any(|seen| seen.value.secret) || scenario.hides(&whole.range);
        let text = masked(&self.text, &if is_secret { self.literals() } else { Vec::new() });
        let expression = text[self.tree.range.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        let expression = if is_secret { collapse_stars(&expression) } else { self.tree.to_string() };
        engine.record(cause, || What::Expect { expression, ok, values: values.clone() });
        let mut diagnostic = match result {
            _ if ok => return None,
            Ok(result) if result.value.is_null() => {
                Diagnostic::new(Code::ExpectationFailed, whole, "this expectation is unset, and so not true")
            }
            Ok(_) => Diagnostic::new(Code::ExpectationFailed, whole, "this expectation is false"),
            Err(diagnostic) => diagnostic,
        };
        if is_secret {
            diagnostic.span = scenario.span_hiding(diagnostic.span.range, &self.secret_places());
        }
        Some(
            values
                .iter()
                .map(|seen| format!("`{}` is {}", seen.path, seen.value.shortened()))
                .fold(diagnostic, Diagnostic::note),
        )
    }
}

/// A variable stands in for a part that did not bind, as past a requirement that has no target.
fn is_unbound(expr: &Expr) -> bool {
    matches!(expr, Expr::Variable(_)) || expr.args().iter().any(is_unbound)
}

/// Shortens each run of stars, which would tell the length of a secret.
fn collapse_stars(text: &str) -> String {
    let words = text.split(' ').map(|word| match word.find("**").zip(word.rfind('*')) {
        Some((first, last)) => format!("{}***{}", &word[..first], &word[last + 1..]),
        None => word.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// How often the last step that did something has called an operation.
pub(crate) struct CallCount {
    pub operation: Text,
    /// As the scenario names them, with their ids.
    pub nodes: Option<(String, FxHashSet<Text>)>,
    pub count: u64,
}

impl CallCount {
    pub fn check(&self, span: Span, mock: &Mock, engine: &mut Machine, cause: Cause) -> Option<Diagnostic> {
        let counts = |(id, operation): &(Text, Text)| {
            *operation == self.operation && self.nodes.as_ref().is_none_or(|(_, ids)| ids.contains(id))
        };
        let seen: u64 = mock.calls.iter().flatten().filter(|(key, _)| counts(key)).map(|(_, count)| count).sum();
        let on = self.nodes.as_ref().map(|(name, _)| format!(" on {name}")).unwrap_or_default();
        let path = format!("calls of {}{on}", self.operation);
        let expression = format!("{path} == {}", self.count);
        let ok = seen == self.count;
        let message = format!("expected {} {path}, but there were {seen}", self.count);
        engine.record(cause, || What::Expect {
            expression,
            ok,
            values: vec![Seen { path, value: Datum::plain(seen as i64) }],
        });
        (!ok).then(|| Diagnostic::new(Code::ExpectationFailed, span, message))
    }
}

/// How many nodes the plan of the last update was to create, update, replace and delete.
pub(crate) struct PlanCounts(pub [usize; 4]);

impl PlanCounts {
    pub const OPS: [Op; 4] = [Op::Create, Op::Update, Op::Replace, Op::Delete];

    fn words(&self) -> String {
        let changes = Self::OPS.iter().zip(self.0).filter(|(_, count)| *count > 0);
        let parts: Vec<String> = changes.map(|(op, count)| format!("{count} to {}", op.as_str())).collect();
        if parts.is_empty() { "no change".to_owned() } else { parts.join(", ") }
    }

    pub fn check(&self, span: Span, summary: &Summary, engine: &mut Machine, cause: Cause) -> Option<Diagnostic> {
        let planned = Self(Self::OPS.map(|op| summary.get(&op).copied().unwrap_or(0)));
        let ok = planned.0 == self.0;
        engine.record(cause, || What::Expect {
            expression: format!("a plan with {}", self.words()),
            ok,
            values: vec![Seen { path: "the plan".to_owned(), value: Datum::plain(planned.words().as_str()) }],
        });
        let message = format!("expected a plan with {}, but it had {}", self.words(), planned.words());
        (!ok).then(|| Diagnostic::new(Code::ExpectationFailed, span, message))
    }
}
