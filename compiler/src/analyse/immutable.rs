//! Counts the sources of each immutable attribute, and of each immutable field inside a mutable one.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::{Builtin, Expr, Mutability, Ref, Value};

use super::cells::CellId;
use super::{Analysis, Findings, SHOWN};
use crate::declare::{Model, TypeId};
use crate::report::at;
use crate::resolve::{Site, Write};

/// How many fields of one data type are searched, since types can nest without end.
const SEARCHED_FIELDS: usize = 2000;

/// The way to an immutable part of a value, and the word that declares it so.
type Fixed<'a> = (Vec<&'a str>, Node<'a>);

#[derive(Clone, Copy)]
struct Source<'r, 'a> {
    write: &'r Write<'a>,
    /// Of a `set` in a handler.
    site: Option<&'r Site<'a>>,
}

/// What a value holds at a path.
#[derive(Clone, Copy, PartialEq)]
enum Given<'r> {
    /// Nothing, or what the attribute has there already.
    Nothing,
    Constant(&'r Value),
    Computed,
}

fn immutable_fields<'a>(model: &Model<'a>, root: TypeId) -> Vec<Fixed<'a>> {
    let mut found = Vec::new();
    let mut budget = SEARCHED_FIELDS;
    let mut pending = vec![(Vec::new(), vec![root])];
    while let Some((path, types)) = pending.pop() {
        for (name, field) in model[types[types.len() - 1]].layout.properties.iter().take(budget) {
            budget -= 1;
            let path = [&path[..], &[name]].concat();
            match field.mutability {
                Some((Mutability::Immutable, word)) => found.push((path, word)),
                _ if types.contains(&field.schema.type_id) => {}
                _ => pending.push((path, [&types[..], &[field.schema.type_id]].concat())),
            }
        }
    }
    found
}

fn is_name(key: &Expr, name: &str) -> bool {
    key.as_literal().and_then(Value::as_str) == Some(name)
}

fn is_read_of(expr: &Expr, attribute: &Ref, path: &[&str]) -> bool {
    match (expr, path.split_last()) {
        (Expr::Ref(reference), None) => **reference == *attribute,
        (Expr::Call(call), Some((last, rest))) if call.call == Builtin::Get => {
            matches!(&call.args[..], [whole, key] if is_name(key, last) && is_read_of(whole, attribute, rest))
        }
        _ => false,
    }
}

/// `value` is what is written at the first `depth` steps of `path`.
fn given<'r>(value: &'r Expr, attribute: &Ref, path: &[&str], depth: usize) -> Given<'r> {
    match (value, path.get(depth)) {
        _ if is_read_of(value, attribute, &path[..depth]) => Given::Nothing,
        (Expr::Literal(value), _) => (path[depth..].iter())
            .try_fold(value, |value, name| value.as_map()?.get(name))
            .filter(|value| !value.is_null())
            .map_or(Given::Nothing, Given::Constant),
        (Expr::Call(call), Some(name)) if call.call == Builtin::Map => (call.args.chunks_exact(2))
            .find(|entry| is_name(&entry[0], name))
            .map_or(Given::Nothing, |entry| given(&entry[1], attribute, path, depth + 1)),
        (Expr::Call(call), _) if call.call == Builtin::If => {
            let mut branches = call.args.iter().skip(1).map(|branch| given(branch, attribute, path, depth));
            if branches.all(|branch| branch == Given::Nothing) { Given::Nothing } else { Given::Computed }
        }
        _ => Given::Computed,
    }
}

impl<'r> Source<'r, '_> {
    fn gives(&self, path: &[&str]) -> Given<'r> {
        match &self.write.output {
            Some(part) if part.iter().zip(path).all(|(key, name)| key.as_str() == Some(name)) => Given::Computed,
            Some(_) => Given::Nothing,
            None if path.is_empty() => Given::Computed,
            None => given(&self.write.value, &self.write.to, path, 0),
        }
    }

    fn title(&self) -> String {
        match self.site {
            Some(site) => site.title(),
            None if self.write.output.is_some() => "an output mapping".to_owned(),
            None => "a workflow step".to_owned(),
        }
    }
}

impl<'r, 'a> Analysis<'r, 'a> {
    pub(super) fn count_sources(&self, findings: &mut Findings<'a>) {
        // An output counts as its mapping, however many handlers call the operation.
        let sets = self.actors.iter().flat_map(|actor| {
            let sets = actor.writes.iter().filter(|(_, write)| write.output.is_none());
            sets.map(|&(cell, write)| (cell, Source { write, site: Some(actor.site) }))
        });
        let stores = self.stores.iter().map(|&(cell, write)| (cell, Source { write, site: None }));
        let mut all: Vec<(CellId, Source<'r, 'a>)> = stores.chain(sets).collect();
        all.sort_by_key(|(cell, _)| *cell);
        let mut fields: FxHashMap<TypeId, Vec<Fixed<'a>>> = FxHashMap::default();
        for sources in all.chunk_by(|a, b| a.0 == b.0) {
            let cell = sources[0].0;
            if let Some(word) = self.cells.immutable_at(cell) {
                self.count_at(cell, &(Vec::new(), word), sources, findings);
            } else if let Some(type_id) = self.cells.definition(cell).map(|definition| definition.schema.type_id) {
                for fixed in &*fields.entry(type_id).or_insert_with(|| immutable_fields(self.graph.model, type_id)) {
                    self.count_at(cell, fixed, sources, findings);
                }
            }
        }
    }

    fn count_at(&self, cell: CellId, fixed: &Fixed<'a>, all: &[(CellId, Source<'r, 'a>)], findings: &mut Findings<'a>) {
        let path = &fixed.0[..];
        let initial = match self.cells.value(cell) {
            Some(typed) if typed.traits.is_invalid => Given::Nothing,
            Some(typed) => given(&typed.expr, &Ref::default(), path, 0),
            None if path.is_empty() && self.cells.place(cell).is_none() && self.initial_at(cell).is_some() => {
                Given::Computed
            }
            None => Given::Nothing,
        };
        let (mut sources, mut first): (Vec<Source<'r, 'a>>, _) = (Vec::new(), initial);
        for (_, source) in all {
            let is_same_handler = (sources.last().and_then(|last| last.site))
                .zip(source.site)
                .is_some_and(|(last, site)| last.is_same_handler(site));
            match source.gives(path) {
                Given::Nothing => {}
                // A field's default is filled into every value, and writing it again changes nothing.
                constant @ Given::Constant(_) if constant == first => {}
                _ if is_same_handler => {}
                value => {
                    first = if first == Given::Nothing { value } else { first };
                    sources.push(*source);
                }
            }
        }
        let has_initial = initial != Given::Nothing;
        if let Some(second) = sources.get(usize::from(!has_initial)) {
            let word = || self.second_source(cell, fixed, has_initial, *second, &sources);
            findings.add(Code::WriteToImmutable, second.write.at, word);
        }
    }

    /// Where an attribute's initial value is written.
    pub(super) fn initial_at(&self, cell: CellId) -> Option<Node<'a>> {
        let assigned = self.cells.place(cell).filter(|_| self.cells[cell].interface.is_none()).and_then(|place| {
            self.graph.bodies_of(place.entity).iter().find_map(|body| {
                let part = self.cells[cell].capability.map_or(Some(body), |it| body.field(Key::Capabilities)?.get(it));
                part?.field(Key::Attributes)?.get(self.cells[cell].name())
            })
        });
        assigned.or_else(|| self.cells.definition(cell).map(Arc::as_ref)?.preset())
    }

    fn second_source(
        &self,
        cell: CellId,
        (path, word): &Fixed<'a>,
        has_initial: bool,
        second: Source<'r, 'a>,
        sources: &[Source<'r, 'a>],
    ) -> Diagnostic {
        let name = [&[self.cells[cell].name()], &path[..]].concat().join(".");
        let count = sources.len() + usize::from(has_initial);
        let repeats = sources.iter().filter(|source| source.write.at == second.write.at).count();
        let label = match repeats {
            1 => format!("{} writes it here", second.title()),
            _ => format!("{} writes it here, from each of {repeats} instances", second.title()),
        };
        let message = format!("`{name}` is immutable, but it has {count} sources");
        let mut diagnostic = at(Code::WriteToImmutable, second.write.at, message).label(label);
        if let Some(initial) = self.initial_at(cell).filter(|_| has_initial) {
            diagnostic = diagnostic.related(initial.span(), "it already has this initial value");
        }
        let mut shown = FxHashSet::from_iter([second.write.at]);
        for other in sources.iter().filter(|source| shown.insert(source.write.at)).take(SHOWN) {
            diagnostic = diagnostic.related(other.write.at.span(), format!("{} writes it too", other.title()));
        }
        diagnostic.related(word.span(), "it is declared immutable here").help(match path[..] {
            [] => "keep one source: an initial value, one handler or one output mapping".to_owned(),
            _ => format!("keep one source, and have the others pass on the present value of `{name}`"),
        })
    }
}
