//! Reads the `transitions` of an attribute, and checks constants against its states.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Code;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_ir::{Transition, Value, build};

use super::Evaluator;
use super::context::Context;
use super::validate::shown;
use crate::declare::{Property, Schema};
use crate::report::at;
use crate::resolve::instances::Cursor;

impl<'a> Evaluator<'a> {
    /// Empty if the type has none. The faults of a table are reported when it is first read.
    pub fn transitions(&mut self, schema: &Schema<'a>) -> Arc<[Transition]> {
        let Some(table) = schema.transitions else { return Arc::default() };
        if let Some(known) = self.known.transitions.get(&table) {
            return known.clone();
        }
        let states = Arc::new(Schema { transitions: None, ..schema.clone() });
        let mut rows = self.rows(table, &states).unwrap_or_default();
        rows.sort_by_cached_key(|row| row.from.to_text());
        self.known.transitions.entry(table).or_insert(rows.into()).clone()
    }

    /// `None` if it has an error.
    fn rows(&mut self, table: Node<'a>, states: &Arc<Schema<'a>>) -> Option<Vec<Transition>> {
        let odd = table.entries().map(|(_, next)| next).find(|next| next.kind() != Kind::List);
        if let Some(odd) = odd.or((table.entries().len() == 0).then_some(table)) {
            let message = "`transitions` is a map that gives each value the list of those that may follow";
            let diagnostic = at(Code::WrongShape, odd, message).help("write `{ starting: [ ready ], ready: [] }`");
            self.report.add(diagnostic);
            return None;
        }
        let sources: Vec<Option<Value>> = table.entries().map(|(from, _)| self.state(from, states)).collect();
        let known: FxHashSet<&Value> = sources.iter().flatten().collect();
        let mut rows = Vec::new();
        for ((_, next), from) in table.entries().zip(&sources) {
            let mut to = Vec::new();
            for node in next.items().iter() {
                let state = self.state(node, states);
                if let Some(state) = state.as_ref().filter(|state| !known.contains(state)) {
                    let diagnostic =
                        at(Code::InvalidTransition, node, format!("{} has no entry of its own", shown(state)))
                            .note("nothing may follow it; give it the entry `[]` if that is meant");
                    let names = table.entries().map(|(from, _)| from.text());
                    self.report.add(diagnostic.suggest(node.text(), names).tolerated(Code::InvalidTransition));
                }
                to.push(state);
            }
            rows.push(from.clone().zip(to.into_iter().collect()).map(|(from, to)| build!(Transition { from, to })));
        }
        rows.into_iter().collect()
    }

    fn state(&mut self, node: Node<'a>, states: &Arc<Schema<'a>>) -> Option<Value> {
        let typed = self.check(node, states, Context::new(&Cursor::Nowhere));
        let state = typed.constant().filter(|state| !state.is_null()).cloned();
        if state.is_none() && !typed.traits.is_invalid {
            self.report.add(at(Code::InvalidTransition, node, "a state is a constant"));
        }
        state
    }

    /// Whether a value is one of the states of its type, with an error if not.
    pub fn check_state(&mut self, value: &Value, schema: &Schema<'a>, node: Node<'a>, cx: Context<'_, 'a>) -> bool {
        let rows = self.transitions(schema);
        let states = || rows.iter().flat_map(|row| row.to.iter().chain([&row.from]));
        let Some(table) = schema.transitions.filter(|_| !rows.is_empty() && !states().any(|state| state == value))
        else {
            return true;
        };
        let diagnostic = at(Code::InvalidTransition, node, format!("{} is not one of the states", shown(value)))
            .related(table.span(), "they are listed here");
        self.unknown_name(cx, diagnostic, &value.to_text(), states().filter_map(Value::as_str));
        false
    }

    /// Warns of the states that no way leads to from the default. With no default, an attribute may start at any.
    pub(super) fn check_reach_of_states(&mut self, attribute: &Property<'a>, start: Option<&Value>) {
        let rows = self.transitions(&attribute.schema);
        let Some((table, start)) = attribute.schema.transitions.zip(start).filter(|_| !rows.is_empty()) else { return };
        let mut unreached: FxHashMap<&Value, &[Value]> = rows.iter().map(|row| (&row.from, &row.to[..])).collect();
        let mut pending = vec![start];
        while let Some(state) = pending.pop() {
            pending.extend(unreached.remove(state).unwrap_or_default());
        }
        let states = Arc::new(Schema { transitions: None, ..Schema::clone(&attribute.schema) });
        for (node, _) in table.entries() {
            if let Some(state) = self.state(node, &states).filter(|state| unreached.contains_key(state)) {
                let message = format!("nothing leads to {} from the default, {}", shown(&state), shown(start));
                let diagnostic =
                    at(Code::InvalidTransition, node, message).help("list it after another state, or remove it");
                self.report.add(diagnostic.tolerated(Code::InvalidTransition));
            }
        }
    }
}
