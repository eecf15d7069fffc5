//! Lowers `$( … )` expressions.

use std::ops::Range;

use super::{Callee, Lowered};
use crate::check::Checker;
use crate::expression::{
    self, BinaryOperator as Op, Comprehension, Expression, Kind as Syntax, ScalarOffsets, Segment, UnaryOperator,
};
use crate::yaml::{Document, Kind, Node, flag};
use crate::{Code, Diagnostic, Dialect, NEEDS_1_1};

impl Checker<'_> {
    /// Lowers every expression in a value, at any depth.
    pub(crate) fn lower_expressions(&mut self, id: u32) -> u32 {
        let node = self.node(id);
        match node.kind() {
            Kind::String if node.text().starts_with("$(") && node.function_name().is_some() => self.lower_path(id),
            Kind::String if embeds_expression(node.text()) => {
                let message = "`$( )` inside a longer string is plain text";
                let diagnostic = Diagnostic::new(Code::EmbeddedExpression, node.span(), message)
                    .help("make the whole string an expression, as in `$(\"db://\" + self.host)`");
                self.diagnostics.push(diagnostic);
                id
            }
            Kind::List | Kind::Map => {
                for slot in self.slots(id) {
                    self.document.children[slot] = self.lower_expressions(self.document.children[slot]);
                }
                id
            }
            _ => id,
        }
    }

    /// Lowers a string that is an expression, with or without `$( )` around it.
    pub(crate) fn lower_path(&mut self, id: u32) -> u32 {
        let node = self.node(id);
        let text = node.text().trim_end();
        let span = node.span();
        let (inner, skipped) = match text.strip_prefix("$(").map(|rest| rest.strip_suffix(')')) {
            None => (text, 0),
            Some(Some(inner)) => (inner, 2),
            Some(None) => {
                let diagnostic = Diagnostic::new(
                    Code::ExpressionSyntax,
                    span,
                    "an expression is the whole string, from `$(` to `)`",
                )
                .help("join text inside it, as in `$(self.name + \"-x\")`; for a plain `$` at the start, write `$$`");
                return self.reject(id, diagnostic);
            }
        };
        let (tree, errors) = expression::parse(inner);
        let mut place = Place::new(node, skipped);
        for error in &errors {
            let mut diagnostic =
                Diagnostic::new(Code::ExpressionSyntax, span.file.span(place.of(&error.range)), &error.message);
            diagnostic.help.clone_from(&error.help);
            self.diagnostics.push(diagnostic);
        }
        if !errors.is_empty() {
            return self.document.push(Kind::Invalid, 0, span.range, 0, 0);
        }
        let lowered = place.lower(self.document, &tree);
        match place.later_form.filter(|_| self.dialect < Dialect::Scarpia1_1) {
            Some((range, form)) => {
                let message = format!("{} has no {form}", self.dialect.title());
                self.reject(id, Diagnostic::new(Code::ExpressionSyntax, span.file.span(range), message).help(NEEDS_1_1))
            }
            None => lowered,
        }
    }

    /// Lowers each key of a `set` that names an entry of a map, such as `members[event.name]`.
    pub(crate) fn lower_written_entries(&mut self, set: u32) {
        if self.dialect < Dialect::Scarpia1_1 || self.node(set).kind() != Kind::Map {
            return;
        }
        for slot in self.slots(set).step_by(2) {
            let key = self.document.children[slot];
            if self.node(key).as_str().is_some_and(|text| text.ends_with(']')) {
                self.document.children[slot] = self.lower_written_entry(key);
            }
        }
    }

    fn lower_written_entry(&mut self, id: u32) -> u32 {
        let node = self.node(id);
        let (tree, errors) = expression::parse(node.text());
        let mut place = Place::new(node, 0);
        let entry = match &tree.kind {
            Syntax::Path(path) if let [.., Segment::Name(_, last), Segment::Index(key)] = &path[..] => {
                Some((last, key))
            }
            _ => None,
        };
        let Some((last_name, key)) = entry.filter(|_| errors.is_empty()) else {
            let message =
                errors.first().map_or("`set` writes an attribute, or one entry of it", |error| &error.message);
            let diagnostic = Diagnostic::new(Code::ExpressionSyntax, node.span(), message);
            return self.reject(id, diagnostic.help("write `ATTRIBUTE[KEY]`, such as `members[event.name]`"));
        };
        let range = node.range();
        let name = node.text()[..last_name.end].to_owned();
        let attribute = self.document.push_text(Kind::String, flag::VERBATIM, place.of(&(0..last_name.end)), &name);
        let key = place.lower(self.document, key);
        self.document.push_call(Lowered::Entry, range.clone(), range, &[attribute, key])
    }
}

/// A shell's `$(date)` does not count, and neither does text that starts with the escape `$$`.
fn embeds_expression(text: &str) -> bool {
    let reads_graph =
        |rest: &str| ["self.", "event.", "inputs.", "nodes."].iter().any(|root| rest.trim_start().starts_with(root));
    !text.starts_with('$') && text.split("$(").skip(1).any(reads_graph)
}

/// Where an expression's text lies in the file.
struct Place {
    offsets: ScalarOffsets,
    start: usize,
    skipped: usize,
    /// The names that the comprehensions around the present part bind.
    bound: Vec<String>,
    /// The first part that only `scarpia_1_1` has, and what a message calls such parts.
    later_form: Option<(Range<usize>, &'static str)>,
}

impl Place {
    fn new(node: Node<'_>, skipped: usize) -> Self {
        let span = node.span();
        let offsets = ScalarOffsets::new(span.text(), node.text());
        Self { offsets, start: span.range.start, skipped, bound: Vec::new(), later_form: None }
    }

    fn of(&self, range: &Range<usize>) -> Range<usize> {
        let inner = self.offsets.source_range(range.start + self.skipped..range.end + self.skipped);
        self.start + inner.start..self.start + inner.end
    }

    fn lower(&mut self, document: &mut Document, tree: &Expression) -> u32 {
        let range = self.of(&tree.range);
        let mut literal =
            |kind, flags, text: &str| document.push_text(kind, flag::VERBATIM | flags, range.clone(), text);
        let (callee, mut name_range, args): (Callee<'_>, _, &[Expression]) = match &tree.kind {
            Syntax::Null => return literal(Kind::Null, flag::PLAIN, "null"),
            Syntax::Bool(value) => return literal(Kind::Bool, flag::PLAIN, &value.to_string()),
            Syntax::Integer(value) => return literal(Kind::Integer, flag::PLAIN, &value.to_string()),
            Syntax::Float(value) => return literal(Kind::Float, flag::PLAIN, &format!("{value:?}")),
            Syntax::String(text) => return literal(Kind::String, 0, text),
            Syntax::Quantity(text) => return literal(Kind::String, flag::QUANTITY, text),
            Syntax::Error => return literal(Kind::Invalid, 0, ""),
            Syntax::List(items) => {
                let items = self.lower_all(document, items);
                return document.push_collection(Kind::List, flag::FLOW, range, &items);
            }
            Syntax::Map(entries) => return self.lower_map(document, range, entries),
            Syntax::For(parts) => return self.lower_comprehension(document, range, parts),
            Syntax::Select(whole, segments) => {
                self.later_form.get_or_insert((range.clone(), "fields or items of a computed value"));
                let mut args = vec![self.lower(document, whole)];
                args.extend(segments.iter().map(|segment| self.lower_segment(document, segment)));
                return document.push_call(Lowered::Select, range.clone(), range, &args);
            }
            Syntax::Path(segments) => {
                let segments: Vec<u32> = segments.iter().map(|segment| self.lower_segment(document, segment)).collect();
                return document.push_call(Lowered::Path, range.clone(), range, &segments);
            }
            Syntax::Call { name, name_range, args } => (Callee::Named(name), self.of(name_range), args),
            Syntax::Unary(UnaryOperator::Not, operand) => {
                (Callee::Named("not"), range.clone(), std::slice::from_ref(operand))
            }
            Syntax::Unary(UnaryOperator::Negate, operand) => {
                (Lowered::Negate.into(), range.clone(), std::slice::from_ref(operand))
            }
            Syntax::Binary(operator, operands) => (function_of(*operator), range.clone(), &operands[..]),
            Syntax::Chain { first, rest } => return self.lower_chain(document, range, first, rest),
            Syntax::If(parts) => (Lowered::If.into(), range.start..range.start + 2, &parts[..]),
        };
        if let (Syntax::Binary(..), [left, right]) = (&tree.kind, args) {
            name_range = self.operator_between(document, left, right);
        }
        let args = self.lower_all(document, args);
        let call = document.push_call(callee, name_range.clone(), range.clone(), &args);
        match tree.kind {
            Syntax::Binary(Op::NotEqual, _) => document.push_call("not", name_range, range, &[call]),
            _ => call,
        }
    }

    /// With constant keys it is a map like any in the file, and so may stand for a value of a data type.
    fn lower_map(&mut self, document: &mut Document, range: Range<usize>, entries: &[[Expression; 2]]) -> u32 {
        self.later_form.get_or_insert((range.clone(), "map literals"));
        let mut children = Vec::with_capacity(entries.len() * 2);
        for [key, value] in entries {
            children.push(match key.as_bare_name().filter(|name| !self.bound.iter().any(|bound| bound == name)) {
                Some(name) => document.push_text(Kind::String, flag::VERBATIM, self.of(&key.range), name),
                None => self.lower(document, key),
            });
            children.push(self.lower(document, value));
        }
        if children.iter().step_by(2).all(|key| document.node(*key).is_scalar()) {
            return document.push_collection(Kind::Map, flag::FLOW, range, &children);
        }
        document.push_call(Lowered::Map, range.clone(), range, &children)
    }

    fn lower_comprehension(&mut self, document: &mut Document, range: Range<usize>, parts: &Comprehension) -> u32 {
        self.later_form.get_or_insert((range.clone(), "comprehensions"));
        let name = document.push_text(Kind::String, flag::VERBATIM, self.of(&parts.name_range), &parts.name);
        let mut args = vec![name, self.lower(document, &parts.list)];
        self.bound.push(parts.name.clone());
        args.push(self.lower(document, &parts.value));
        args.extend(parts.condition.iter().map(|condition| self.lower(document, condition)));
        self.bound.pop();
        document.push_call(Lowered::For, range.clone(), range, &args)
    }

    /// Makes one call of a long chain. No call subtracts many operands, so `a - b` is `a + -b`.
    fn lower_chain(
        &mut self,
        document: &mut Document,
        range: Range<usize>,
        first: &Expression,
        rest: &[(Op, Expression)],
    ) -> u32 {
        let mut args = vec![self.lower(document, first)];
        let Some((operator, second)) = rest.first() else { return args[0] };
        let callee = function_of(if *operator == Op::Subtract { Op::Add } else { *operator });
        let name_range = self.operator_between(document, first, second);
        for (operator, operand) in rest {
            let mut arg = self.lower(document, operand);
            if *operator == Op::Subtract {
                let place = self.of(&operand.range);
                arg = document.push_call(Lowered::Negate, place.clone(), place, &[arg]);
            }
            args.push(arg);
        }
        document.push_call(callee, name_range, range, &args)
    }

    fn operator_between(&self, document: &Document, left: &Expression, right: &Expression) -> Range<usize> {
        let between = self.of(&(left.range.end..right.range.start));
        let text = document.source.text().get(between.clone()).unwrap_or_default();
        let is_padding = |c: char| c.is_whitespace() || c == '(' || c == ')';
        let start = between.end - text.trim_start_matches(is_padding).len();
        start..start + text.trim_matches(is_padding).len()
    }

    fn lower_all(&mut self, document: &mut Document, trees: &[Expression]) -> Vec<u32> {
        trees.iter().map(|tree| self.lower(document, tree)).collect()
    }

    fn lower_segment(&mut self, document: &mut Document, segment: &Segment) -> u32 {
        match segment {
            Segment::Name(name, range) => {
                document.push_text(Kind::String, flag::VERBATIM | flag::PLAIN, self.of(range), name)
            }
            Segment::Index(index) => self.lower(document, index),
            Segment::All(range) => document.push_call(Lowered::AllIndexes, self.of(range), self.of(range), &[]),
        }
    }
}

fn function_of(operator: Op) -> Callee<'static> {
    match operator {
        Op::Or => Callee::Named("or"),
        Op::And => Callee::Named("and"),
        Op::Equal | Op::NotEqual => Callee::Named("equal"),
        Op::Less => Callee::Named("less_than"),
        Op::LessOrEqual => Callee::Named("less_or_equal"),
        Op::Greater => Callee::Named("greater_than"),
        Op::GreaterOrEqual => Callee::Named("greater_or_equal"),
        Op::In => Callee::Lowered(Lowered::In),
        Op::Add => Callee::Lowered(Lowered::Add),
        Op::Subtract => Callee::Named("difference"),
        Op::Multiply => Callee::Named("product"),
        Op::Divide => Callee::Named("quotient"),
        Op::Remainder => Callee::Named("remainder"),
    }
}
