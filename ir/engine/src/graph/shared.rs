//! Takes the cells of a graph, and gives each large expression that several of them hold a cell of its own.
//!
//! Without it, N instances that each read an average over N would make one write cost N² work. A reader names the
//! shared cell as if it were an input, under a name that no input can have.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::{Builtin, Call, Expr, Text, Value};

use super::{Cell, CellKey, CellKind, Instance, Rule, SERVICE, Standing};
use crate::machine::fingerprint;

/// A smaller expression costs less to compute again than to share.
const MIN_SIZE: usize = 32;

const PREFIX: char = '\0';

pub(crate) fn is_shared_name(name: &str) -> bool {
    name.starts_with(PREFIX)
}

#[derive(Clone, Default)]
struct Summary {
    fingerprint: u128,
    size: usize,
    /// Whether its value depends on whose expression it is.
    is_local: bool,
    /// The names of comprehensions around it that it reads.
    items: Vec<Value>,
}

#[derive(Default)]
struct Sharing {
    /// Of the large calls, by address, since instances often hold the very same one.
    summaries: FxHashMap<*const Call, Summary>,
    /// By fingerprint, how often a call that can be shared occurs.
    counts: FxHashMap<u128, usize>,
    shared: BTreeMap<Text, Expr>,
}

impl Sharing {
    fn count(&mut self, expr: &Expr) -> Summary {
        let leaf = |fingerprint, is_local| Summary { fingerprint, size: 1, is_local, items: Vec::new() };
        let call = match expr {
            Expr::Call(call) => call,
            Expr::Literal(value) => return leaf(fingerprint(("literal", value.to_string())), false),
            Expr::Input(name) => return leaf(fingerprint(("input", name)), false),
            Expr::Ref(it) => return leaf(fingerprint(("ref", it)), it.entity.is_none() && it.requirement.is_none()),
            _ => return leaf(0, true),
        };
        let known = self.summaries.get(&Arc::as_ptr(call)).cloned();
        let summary = known.unwrap_or_else(|| self.count_arguments(call));
        if summary.size >= MIN_SIZE {
            self.summaries.insert(Arc::as_ptr(call), summary.clone());
            if !summary.is_local && summary.items.is_empty() {
                *self.counts.entry(summary.fingerprint).or_default() += 1;
            }
        }
        summary
    }

    fn count_arguments(&mut self, call: &Call) -> Summary {
        let parts: Vec<Summary> = call.args.iter().map(|arg| self.count(arg)).collect();
        let name = call.args.first().and_then(Expr::as_literal);
        let mut items: Vec<Value> = parts.iter().flat_map(|part| part.items.iter().cloned()).collect();
        match call.call {
            Builtin::Item => items.extend(name.cloned()),
            Builtin::For => {
                items.retain(|item| Some(item) != name);
                // The list is outside the scope of the name.
                items.extend(parts.get(1).into_iter().flat_map(|list| list.items.iter().cloned()));
            }
            _ => {}
        }
        let arguments: Vec<u128> = parts.iter().map(|part| part.fingerprint).collect();
        Summary {
            fingerprint: fingerprint((call.call.name(), call.operand.map(|it| it as u8), arguments)),
            size: parts.iter().fold(1, |size, part| part.size.saturating_add(size)),
            is_local: call.call == Builtin::Now || parts.iter().any(|part| part.is_local),
            items,
        }
    }

    /// Replaces the calls that occur more often than what is around them does.
    fn rewrite(&mut self, expr: &Expr, around: usize) -> Expr {
        let Expr::Call(call) = expr else { return expr.clone() };
        let Some(summary) = self.summaries.get(&Arc::as_ptr(call)) else { return expr.clone() };
        let count = self.counts.get(&summary.fingerprint).copied().unwrap_or(0);
        if count <= around {
            return self.rewrite_arguments(call, around);
        }
        let name = Text::from(format!("{PREFIX}{:032x}", summary.fingerprint));
        if !self.shared.contains_key(&name) {
            let inner = self.rewrite_arguments(call, count);
            self.shared.insert(name.clone(), inner);
        }
        Expr::Input(name)
    }

    fn rewrite_arguments(&mut self, call: &Call, around: usize) -> Expr {
        Expr::call(call.call, call.operand, call.args.iter().map(|arg| self.rewrite(arg, around)).collect())
    }
}

/// Rewrites the rules of the cells, and returns the new cells in the order of their keys.
pub(super) fn share(cells: &mut [Cell], entities: &[Instance]) -> Vec<Cell> {
    // To an instance of an earlier revision, an id may mean another entity than it does to the service.
    let is_current = |entity: &Instance| entity.standing == Standing::Current && entity.progress.is_none();
    let mut exprs: Vec<&mut Expr> = Vec::new();
    for cell in cells.iter_mut().filter(|cell| is_current(&entities[cell.owner])) {
        if let Rule::Live(expr @ Expr::Call(_)) | Rule::Invariant(expr) = &mut cell.rule {
            exprs.push(expr);
        }
    }
    let mut sharing = Sharing::default();
    for expr in &exprs {
        sharing.count(expr);
    }
    // The addresses in `summaries` hold only while every original does.
    let rewritten: Vec<Expr> = exprs.iter().map(|expr| sharing.rewrite(expr, 1)).collect();
    for (expr, new) in exprs.into_iter().zip(rewritten) {
        *expr = new;
    }
    let cell = |(name, expr)| Cell {
        owner: SERVICE,
        key: CellKey::own(CellKind::Shared, name),
        rule: Rule::Shared(expr),
        secret: false,
    };
    sharing.shared.into_iter().map(cell).collect()
}
