//! Finds what a scenario names, for an editor: takes its YAML, and returns its files and the names of its services.
//!
//! It needs no IR, so it also serves a scenario or a service that has errors.

use std::ops::Range;

use scarpia_grammar::Span;
use scarpia_grammar::expression::{BinaryOperator, Expression, Kind, ScalarOffsets, Segment};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::route::{Hop, Mention, in_value, with};
use scarpia_grammar::yaml::Node;
use scarpia_query::bind;

/// Names, with the template in which they are looked up.
pub struct Names {
    /// As the scenario writes it.
    pub template: String,
    pub mentions: Vec<Mention>,
}

fn items<'s>(list: Option<Node<'s>>) -> impl Iterator<Item = Node<'s>> {
    list.into_iter().flat_map(|list| list.items().iter())
}

/// The paths of the first revision, and of those that updates name.
pub fn templates(root: Node<'_>) -> Vec<Node<'_>> {
    let updates = items(root.get("steps")).filter_map(|step| step.get("update"));
    [root].into_iter().chain(updates).filter_map(|map| map.get("template")).filter(|path| path.is_scalar()).collect()
}

/// One entry for each revision. The inputs and the answers at the top hold for all of them.
pub fn names(root: Node<'_>) -> Vec<Names> {
    let mut shared = inputs(root);
    shared.extend(items(root.get("operations")).flat_map(operation));
    let revision = |path: Node<'_>| Names { template: path.text().to_owned(), mentions: shared.clone() };
    let mut all: Vec<Names> = root.get("template").map(revision).into_iter().collect();
    for item in items(root.get("steps")) {
        all.extend(item.get("update").and_then(|update| update.get("template")).map(revision));
        if let Some(latest) = all.last_mut() {
            latest.mentions.extend(step(item));
        }
    }
    all
}

fn inputs(map: Node<'_>) -> Vec<Mention> {
    map.get("inputs").map(|values| in_value(values, &[Hop::Section(Key::Inputs)])).unwrap_or_default()
}

fn step(item: Node<'_>) -> Vec<Mention> {
    let of_entry = |(key, value): (Node<'_>, Node<'_>)| match key.text() {
        "send" => member(value, value.get("to"), Key::Events, ["event", "payload"]),
        "together" => value.items().iter().flat_map(step).collect(),
        "any" => items(value.get("of")).flat_map(step).collect(),
        "operations" => value.items().iter().flat_map(operation).collect(),
        "expect_calls" => operation(value),
        "expect" => expectation(value),
        "update" => inputs(value),
        "run" => with_fields(value, &[Hop::Section(Key::Workflows)], ["workflow", "inputs"]),
        _ => Vec::new(),
    };
    item.entries().flat_map(of_entry).collect()
}

fn operation(map: Node<'_>) -> Vec<Mention> {
    member(map, map.get("node"), Key::Operations, ["operation", "outputs"])
}

/// The name under one key of a map, and the fields under another.
fn with_fields(map: Node<'_>, route: &[Hop], [name, fields]: [&str; 2]) -> Vec<Mention> {
    let Some(name) = map.get(name) else { return Vec::new() };
    let mention = Mention::new(route, name.text(), name.span());
    let mut found = map.get(fields).map(|values| in_value(values, &mention.onward())).unwrap_or_default();
    found.push(mention);
    found
}

/// An event or an operation, of one entity or else of any.
fn member(map: Node<'_>, owner: Option<Node<'_>>, section: Key, keys: [&str; 2]) -> Vec<Mention> {
    let mut found = owner.map(entity).unwrap_or_default();
    let route = found.last().map_or(vec![Hop::Section(Key::NodeTemplates), Hop::Any], Mention::onward);
    if let Some(name) = map.get(keys[0])
        && let Some((interface, _)) = name.text().rsplit_once('.')
    {
        let interfaces = with(&route, Hop::Section(Key::Interfaces));
        found.push(Mention::new(&interfaces, interface, part(name, 0..interface.len())));
    }
    found.extend(with_fields(map, &with(&route, Hop::Section(section)), keys));
    found
}

/// Where some bytes of a scalar's text are written.
fn part(scalar: Node<'_>, range: Range<usize>) -> Span {
    let span = scalar.span();
    let range = ScalarOffsets::new(span.text(), scalar.text()).source_range(range);
    span.file.span(span.range.start + range.start..span.range.start + range.end)
}

/// The names in `db`, `nodes.worker[3]`, `worker[3].database[0]` or `group:all`, from left to right.
fn entity(id: Node<'_>) -> Vec<Mention> {
    let text = id.text();
    let starts = [("nodes.", Key::NodeTemplates), ("group:", Key::Groups), ("policy:", Key::Policies)];
    let (prefix, section) =
        starts.into_iter().find(|(prefix, _)| text.starts_with(prefix)).unwrap_or(("", Key::NodeTemplates));
    let mut route = vec![Hop::Section(section)];
    let mut start = prefix.len();
    let mut found = Vec::new();
    for segment in text[prefix.len()..].split("].") {
        let name = segment.split('[').next().unwrap_or_default();
        let mention = Mention::new(&route, name, part(id, start..start + name.len()));
        route = with(&mention.onward(), Hop::Section(Key::Requirements));
        found.push(mention);
        start += segment.len() + "].".len();
    }
    found
}

fn expectation(scalar: Node<'_>) -> Vec<Mention> {
    let mut paths = Paths { scalar, variables: Vec::new(), found: Vec::new() };
    if let Ok(tree) = bind::parse(scalar.text()) {
        paths.visit(&tree);
    }
    paths.found
}

/// The walk through one expression.
struct Paths<'s> {
    scalar: Node<'s>,
    /// The innermost is last. One has no route if its list is computed.
    variables: Vec<(String, Option<Vec<Hop>>)>,
    found: Vec<Mention>,
}

impl Paths<'_> {
    /// Gives the route to what the expression reads, if it computes nothing.
    fn visit(&mut self, expression: &Expression) -> Option<Vec<Hop>> {
        let parts: Vec<&Expression> = match &expression.kind {
            Kind::Path(segments) => return self.path(segments),
            Kind::Select(whole, segments) => {
                let route = self.visit(whole);
                return self.follow(route, segments);
            }
            Kind::For(each) => {
                let route = self.visit(&each.list).map(|list| with(&list, Hop::Item));
                self.variables.push((each.name.clone(), route));
                each.condition.iter().chain([&each.value]).for_each(|inner| _ = self.visit(inner));
                self.variables.pop();
                return None;
            }
            Kind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, operands) => {
                let [subject, constant] = &**operands;
                if let (Some(route), Kind::String(text)) = (self.visit(subject), &constant.kind) {
                    let span = part(self.scalar, constant.range.clone());
                    self.found.push(Mention::new(&with(&route, Hop::Values), text, span));
                }
                vec![constant]
            }
            Kind::List(parts) | Kind::Call { args: parts, .. } => parts.iter().collect(),
            Kind::Unary(_, operand) => vec![operand],
            Kind::Binary(_, operands) => operands.iter().collect(),
            Kind::Chain { first, rest } => rest.iter().map(|(_, operand)| operand).chain([&**first]).collect(),
            Kind::If(branches) => branches.iter().collect(),
            Kind::Map(entries) => entries.iter().flatten().collect(),
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|inner| _ = self.visit(inner));
        None
    }

    fn path(&mut self, segments: &[Segment]) -> Option<Vec<Hop>> {
        let [Segment::Name(head, _), rest @ ..] = segments else { return None };
        match self.variables.iter().rfind(|(name, _)| name == head).cloned() {
            Some((_, route)) => self.follow(route, rest),
            None => self.follow(Some(Vec::new()), segments),
        }
    }

    fn follow(&mut self, mut route: Option<Vec<Hop>>, segments: &[Segment]) -> Option<Vec<Hop>> {
        for segment in segments {
            let hop = match segment {
                Segment::Name(name, range) | Segment::Index(Expression { kind: Kind::String(name), range }) => {
                    let span = part(self.scalar, range.clone());
                    self.found.extend(route.as_ref().map(|route| Mention::new(route, name, span)));
                    Hop::Name(name.clone())
                }
                Segment::Index(index) => {
                    self.visit(index);
                    Hop::Any
                }
                Segment::All(_) => Hop::Any,
            };
            route = route.map(|route| with(&route, hop));
        }
        route
    }
}
