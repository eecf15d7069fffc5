//! Gives a value, a condition or an implementation the forms in which it is shown and compared.

use std::sync::Arc;

use scarpia_grammar::Lowered;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_ir::{self as ir, Expr, Text, Value, Variable};

use super::ProfileTable;
use crate::declare::{Artifact, Clauses, Named, Property, Schema};
use crate::plain::untyped_value;
use crate::profile::{Formula, Rule};
use crate::resolve::instances::{Cursor, Typed};
use crate::resolve::values::{Context, GraphFunction};

impl<'a> ProfileTable<'_, 'a> {
    pub(super) fn preset(&mut self, value: Node<'a>, property: &Property<'a>) -> Formula {
        let typed = self.evaluator.check_slot(value, property, Context::new(&self.this).probe());
        // A value is also a secret if one of its fields is.
        if property.is_sensitive || typed.traits.is_sensitive {
            self.secrets.insert(value);
        }
        Formula { expr: meaning(value, typed), ..as_written(value) }
    }

    pub(super) fn validation(&mut self, clauses: &Clauses<'a>, schema: &Arc<Schema<'a>>) -> Vec<Formula> {
        let formula = |clause| {
            let typed = self.evaluator.clause(clause, schema, Context::new(&self.this).probe());
            Formula { expr: meaning(clause, typed), ..as_written(clause) }
        };
        conjuncts(clauses).into_iter().map(formula).collect()
    }

    /// Its files count by where they are in the package, so that it can move to a file in another folder.
    pub(super) fn implementation(&mut self, body: Node<'a>, owner: &Cursor<'a>) -> Formula {
        let resolved = self.evaluator.implementation(body, owner);
        let written = body.field_or_short(Key::Primary).into_iter().chain(body.list(Key::Dependencies));
        let files = resolved.primary.iter().chain(&resolved.dependencies);
        let mut parts: Vec<Value> = files.zip(written).map(|(file, body)| artifact_shape(file, body)).collect();
        parts.push(resolved.timeout.map_or(Value::Null, |seconds| seconds.to_string().as_str().into()));
        parts.push(optional(&resolved.host));
        let text = resolved.primary.map(|primary| primary.file.to_string()).unwrap_or_default();
        Formula { text, shape: parts.into_iter().collect(), ..as_written(body) }
    }

    pub(super) fn artifact(&mut self, own: &Artifact<'a>, owner: &Cursor<'a>) -> Rule {
        let resolved = self.evaluator.artifact(own, owner);
        let mut rule = self.rule(Named { key: own.key, body: own.body });
        rule.formula.text = resolved.file.to_string();
        rule.formula.shape = artifact_shape(&resolved, own.body);
        if resolved.properties.values().any(|property| property.sensitive) {
            self.secrets.extend(own.body.field(Key::Properties));
        }
        rule
    }
}

fn optional(text: &Option<Text>) -> Value {
    text.clone().map_or(Value::Null, Value::from)
}

fn artifact_shape(resolved: &ir::Artifact, body: Node<'_>) -> Value {
    let facts = [&resolved.type_id, &resolved.repository, &resolved.version, &resolved.deploy_path].map(optional);
    let written = [Key::Checksum, Key::Properties].map(|key| body.field(key).map_or(Value::Null, shape));
    [Value::from(resolved.file.clone())].into_iter().chain(facts).chain(written).collect()
}

/// The parts of all clauses, the earliest first.
pub(super) fn conjuncts<'a>(clauses: &Clauses<'a>) -> Vec<Node<'a>> {
    let mut pending: Vec<Node<'a>> = clauses.iter().collect();
    pending.reverse();
    let mut parts = Vec::new();
    while let Some(clause) = pending.pop() {
        match clause.call().filter(|call| call.is_conjunction()) {
            Some(all) => pending.extend(all.args.iter()),
            None => parts.push(clause),
        }
    }
    parts.reverse();
    parts
}

/// With no service, all that reads one comes out as the same unknown, so two such values only seem to be equal.
fn meaning(written: Node<'_>, typed: Typed<'_>) -> Option<Expr> {
    let mut is_closed = !typed.traits.is_invalid && !calls_getter(written);
    typed.expr.walk(&mut |part| {
        is_closed &=
            matches!(part, Expr::Literal(_) | Expr::Call(_) | Expr::Function(_) | Expr::Variable(Variable::Value));
    });
    is_closed.then_some(typed.expr)
}

fn calls_getter(node: Node<'_>) -> bool {
    match node.call() {
        Some(call) => call.name.starts_with("get_") || call.args.iter().any(calls_getter),
        None => node.items().iter().chain(node.entries().map(|(_, value)| value)).any(calls_getter),
    }
}

pub(super) fn as_written(node: Node<'_>) -> Formula {
    let name_in_service = name_in_service(node).map(|name| name.text().into());
    Formula { span: node.span(), text: one_line(node), shape: shape(node), expr: None, name_in_service }
}

/// The first input or template that a value names.
fn name_in_service(node: Node<'_>) -> Option<Node<'_>> {
    let Some(call) = node.call() else {
        return node.items().iter().chain(node.entries().map(|(_, value)| value)).find_map(name_in_service);
    };
    let is_relative = |start: &Node<'_>| matches!(start.text(), "SELF" | "SOURCE" | "TARGET" | "HOST");
    let starts_at_service = call.args.get(0).is_some_and(|start| matches!(start.text(), "inputs" | "nodes"));
    let named = match GraphFunction::from_name(call.name) {
        Some(GraphFunction::Input) => call.args.get(0),
        Some(function) if function.takes_path() => call.args.get(0).filter(|start| !is_relative(start)),
        _ if call.is(Lowered::Path) && starts_at_service => call.args.get(1),
        _ => None,
    };
    named.or_else(|| call.args.iter().find_map(name_in_service))
}

fn shape(node: Node<'_>) -> Value {
    if let Some(call) = node.call() {
        let name = call.lowered().map_or_else(|| call.name.to_owned(), |lowered| format!("{lowered:?}"));
        let args: Value = call.args.iter().map(shape).collect();
        return Value::Map([(format!("call {name}"), args)].into_iter().collect());
    }
    match node.kind() {
        Kind::List => node.items().iter().map(shape).collect(),
        Kind::Map => {
            let entries = node.entries().filter(|(key, _)| !key.key().is_some_and(Key::only_informs));
            // A key may be a call too.
            Value::Map(entries.map(|(key, value)| (shape(key).to_string(), shape(value))).collect())
        }
        Kind::String => node.value_text().into(),
        // As a version or a string, `1.10` is not `1.1`.
        Kind::Float | Kind::Integer => Value::Map([("number", node.text().into())].into_iter().collect()),
        _ => untyped_value(node),
    }
}

/// In the flow style of YAML.
pub(super) fn one_line(node: Node<'_>) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match node.kind() {
        Kind::List if node.items().is_empty() => "[]".to_owned(),
        Kind::List => format!("[ {} ]", joined(node.items().iter().map(one_line).collect())),
        Kind::Map if node.entries().len() == 0 => "{}".to_owned(),
        Kind::Map => {
            let entries = node.entries().map(|(key, value)| format!("{}: {}", one_line(key), one_line(value)));
            format!("{{ {} }}", joined(entries.collect()))
        }
        Kind::Null => "null".to_owned(),
        Kind::String if !node.is_plain() => Value::from(node.text()).to_string(),
        Kind::Call | Kind::Invalid => {
            let span = node.span();
            let text = span.text().lines().map(str::trim).collect::<Vec<_>>().join(" ");
            // The span of an expression lacks the `$( )` that tells it from a string.
            let before = &span.file.text()[..span.range.start];
            let is_expression = before.trim_end_matches(|it: char| it == '(' || it.is_whitespace()).ends_with('$');
            if is_expression { format!("$({text})") } else { text }
        }
        _ => node.text().to_owned(),
    }
}
