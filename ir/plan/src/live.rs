//! The slots that follow an expression, in an order in which they can be evaluated.

use rustc_hash::FxHashMap;
use scarpia_ir::{Expr, Map, Part, Ref, Slot};

use crate::lists::Lists;
use crate::member::{Cell, Member, Role};
use crate::revision::Revision;
use crate::seen::Seen;

/// The properties and operation inputs of one graph that have an `expr`, with those of its open requirements.
pub(crate) struct LiveSlots<'a> {
    /// Each comes after those that it reads, unless they read each other.
    pub slots: Vec<(Cell<'a>, &'a Expr)>,
    /// By slot, the slots that read it.
    pub followers: Lists,
    /// By instance, the slots that read one of its attributes.
    pub watchers: Lists,
    positions: FxHashMap<Cell<'a>, usize>,
}

impl<'a> LiveSlots<'a> {
    pub fn new(revision: &Revision<'a>) -> Self {
        let mut found: Vec<(Cell<'a>, &'a Expr)> = Vec::new();
        let mut seen = Seen::default();
        for (instance, it) in revision.instances.iter().chain(&revision.open).enumerate() {
            let mut look = |part, role, slots: &'a Map<Slot>| {
                let count = found.len();
                let exprs = slots.iter().filter_map(|(name, slot)| Some((name, slot.expr.as_ref()?)));
                found.extend(exprs.map(|(name, expr)| (Cell { instance, member: Member { part, role, name } }, expr)));
                found.len() == count
            };
            look(Part::Whole, Role::Property, it.properties);
            seen.unless_idle([it.capabilities(); 2], || {
                it.property_sets().skip(1).fold(true, |idle, (part, slots)| look(part, Role::Property, slots) & idle)
            });
            seen.unless_idle([it.interfaces; 2], || {
                let mut idle = true;
                for (name, interface) in it.interfaces.iter() {
                    for (operation, it) in interface.operations.iter() {
                        idle &= look(Part::Interface(name), Role::Input(operation), &it.inputs);
                    }
                }
                idle
            });
        }
        let mut positions: FxHashMap<Cell<'a>, usize> =
            found.iter().enumerate().map(|(at, (cell, _))| (*cell, at)).collect();

        let mut reads = Vec::new();
        let mut watches = Vec::new();
        for (at, (cell, expr)) in found.iter().enumerate() {
            each_ref(expr, &mut |reference| {
                let mut note = |read: Cell<'a>| match read.member.role {
                    Role::Attribute => watches.push((read.instance, at)),
                    _ => reads.extend(positions.get(&read).map(|&read| (at, read))),
                };
                revision.each_read(cell.instance, reference, &mut note);
                revision.possible_reads(cell.instance, reference).into_iter().for_each(note);
            });
        }
        let order = post_order(found.len(), &Lists::new(found.len(), reads.iter().copied()));
        let mut rank = vec![0; found.len()];
        order.iter().enumerate().for_each(|(position, &at)| rank[at] = position);
        positions.values_mut().for_each(|at| *at = rank[*at]);

        let instances = revision.instances.len() + revision.open.len();
        Self {
            followers: Lists::new(found.len(), reads.iter().map(|&(reader, read)| (rank[read], rank[reader]))),
            watchers: Lists::new(instances, watches.iter().map(|&(instance, reader)| (instance, rank[reader]))),
            slots: order.iter().map(|&at| found[at]).collect(),
            positions,
        }
    }

    pub fn position(&self, cell: Cell<'_>) -> Option<usize> {
        self.positions.get(&cell).copied()
    }
}

pub(crate) fn each_ref<'e>(expr: &'e Expr, visit: &mut impl FnMut(&'e Ref)) {
    expr.walk(&mut |expr| {
        if let Expr::Ref(reference) = expr {
            visit(reference);
        }
    });
}

/// Every number below `count`, each after those that it needs. The stack is explicit, since chains are long.
fn post_order(count: usize, needs: &Lists) -> Vec<usize> {
    let mut order = Vec::with_capacity(count);
    let mut seen = vec![false; count];
    let mut stack = Vec::new();
    for root in 0..count {
        if !std::mem::replace(&mut seen[root], true) {
            stack.push((root, needs.of(root).iter()));
        }
        while let Some((at, rest)) = stack.last_mut() {
            match rest.find(|&&next| !seen[next]) {
                Some(&next) => {
                    seen[next] = true;
                    stack.push((next, needs.of(next).iter()));
                }
                None => {
                    order.push(*at);
                    stack.pop();
                }
            }
        }
    }
    order
}
