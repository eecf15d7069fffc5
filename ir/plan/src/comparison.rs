//! Both sides of a plan, matched, with the value of every slot before and after it.
//!
//! A value that neither side knows has changed only if its expression has, or something that it reads.

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::{Topology, artifact_value, fold, gives_id, input_key};
use scarpia_ir::{Environment, EvalError, Expr, Ir, Mutability, Ref, Slot, State, Text, Value, evaluate};

use crate::live::LiveSlots;
use crate::member::{Cell, Role};
use crate::resolve::{Allocation, is_direct};
use crate::retype::{self, Retyped};
use crate::revision::Revision;
use crate::same::Same;
use crate::sides::Sides;
use crate::{Options, Tagged};

/// What becomes of the instance behind an entity of the new graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Life {
    /// It goes on.
    Kept,
    /// Its unfinished creation goes on.
    Resumed,
    /// It starts in this plan.
    Fresh,
}

/// One of the two revisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// What there is.
    Old,
    /// What there should be.
    New,
}

/// Which of the things that an expression reads are looked at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sources {
    All,
    /// All but the slots of the instance that has the expression.
    Foreign,
}

/// What a mutable attribute is taken to hold where no snapshot has its value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unobserved {
    /// Anything, since an event may have written it.
    Unknown,
    /// Its initial value. A count goes by this, since a plan cannot leave open which nodes it has.
    Initial,
}

/// What a slot with an expression will hold.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Forecast {
    pub value: Option<Value>,
    pub changed: bool,
}

/// Two revisions with their instances paired, and the value of every slot before and after the plan.
pub struct Comparison<'a> {
    /// What there is.
    pub old: Revision<'a>,
    /// What there should be.
    pub new: Revision<'a>,
    /// By new instance, the old one that it continues or replaces.
    pub predecessor: Vec<Option<usize>>,
    /// By old instance, the new one that continues or replaces it.
    pub successor: Vec<Option<usize>>,
    /// By new instance, whether it goes on or starts anew.
    pub life: Vec<Life>,
    pub(crate) live: LiveSlots<'a>,
    /// By new instance.
    pub(crate) retyped: FxHashMap<usize, Vec<Retyped<'a>>>,
    /// The attributes that an operation or handler of the plan may write, or that start again with a new type.
    pub(crate) rewritten: FxHashSet<Cell<'a>>,
    /// In the order of `live.slots`.
    pub(crate) forecasts: Vec<Forecast>,
    pub(crate) sides: &'a Sides<'a>,
    /// By new id, the id that a moved entity had.
    origins: FxHashMap<&'a str, &'a str>,
    unobserved: Unobserved,
    options: &'a Options,
    old_live: LiveSlots<'a>,
    old_values: Vec<Option<Value>>,
    /// The relationships that have another id in the new graph.
    renamed: FxHashMap<&'a str, &'a str>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(sides: &'a Sides<'a>, options: &'a Options, unobserved: Unobserved) -> Self {
        static NO_STATE: State = State::new();
        let old: &Ir = &sides.old;
        let new: &Ir = &sides.new;
        let state = old.state.as_ref().unwrap_or(&NO_STATE);
        let side = |ir, own| {
            let revision = Revision::new(ir, own, state);
            let live = LiveSlots::new(&revision);
            (revision, live)
        };
        let ((old, old_live), (new, live)) = rayon::join(|| side(old, state), || side(new, &NO_STATE));
        let predecessor = pair(&old, &new);
        let mut successor = vec![None; old.instances.len()];
        let mut renamed = FxHashMap::default();
        for (at, before) in predecessor.iter().enumerate().filter_map(|(at, before)| Some((at, (*before)?))) {
            successor[before] = Some(at);
            if old.instances[before].id != new.instances[at].id {
                renamed.insert(old.instances[before].id.as_str(), new.instances[at].id.as_str());
            }
        }
        let retyped = retype::find(&old, &new, &predecessor);
        let lost = retyped.iter().flat_map(|(&instance, all)| {
            all.iter().filter(|it| it.loses_value).map(move |it| Cell { instance, member: it.member })
        });
        let mut comparison = Self {
            life: predecessor.iter().map(|before| if before.is_some() { Life::Kept } else { Life::Fresh }).collect(),
            rewritten: lost.collect(),
            retyped,
            forecasts: vec![Forecast::default(); live.slots.len()],
            old_values: vec![None; old_live.slots.len()],
            old,
            new,
            live,
            predecessor,
            successor,
            sides,
            origins: sides.moved.iter().map(|(old, new)| (new.as_str(), old.as_str())).collect(),
            unobserved,
            options,
            old_live,
            renamed,
        };
        for at in 0..comparison.old_values.len() {
            let (cell, expr) = comparison.old_live.slots[at];
            comparison.old_values[at] = evaluate(expr, &mut comparison.reader(Side::Old, cell.instance)).ok();
        }
        for at in 0..comparison.forecasts.len() {
            comparison.forecasts[at] = comparison.forecast(at);
        }
        comparison
    }

    /// One of the two.
    pub fn revision(&self, side: Side) -> &Revision<'a> {
        if side == Side::Old { &self.old } else { &self.new }
    }

    pub(crate) fn same(&self) -> Same<'_> {
        Same { renamed: &self.renamed }
    }

    pub(crate) fn reader(&self, side: Side, from: usize) -> Reader<'_, 'a> {
        Reader { comparison: self, side, from }
    }

    /// The same member of the old instance.
    pub fn before<'c>(&self, cell: Cell<'c>) -> Option<Cell<'c>> {
        self.predecessor_of(cell.instance).map(|instance| Cell { instance, ..cell })
    }

    /// As `predecessor`, also of an open requirement, which is matched by its id.
    fn predecessor_of(&self, at: usize) -> Option<usize> {
        if self.new.is_open(at) { self.old.open_number(self.new.instance(at).id) } else { self.predecessor[at] }
    }

    /// As `life`, also of an open requirement.
    fn life_of(&self, at: usize) -> Life {
        match self.life.get(at) {
            Some(life) => *life,
            None if self.predecessor_of(at).is_some() => Life::Kept,
            None => Life::Fresh,
        }
    }

    /// The value of a member, if the plan knows it.
    pub fn value(&self, side: Side, cell: Cell<'_>) -> Option<Value> {
        let instance = self.revision(side).instance(cell.instance);
        if cell.member.role == Role::Artifact {
            return Some(instance.artifacts().get(cell.member.name).map(artifact_value).unwrap_or_default());
        }
        let Some(slot) = instance.slot(cell.member) else { return Some(Value::Null) };
        if let Some(observed) = instance.observed(cell.member).filter(|_| !slot.sensitive) {
            return Some(observed.clone());
        }
        let initial = || self.initial(side, slot);
        match (cell.member.role, side, &slot.expr) {
            (Role::Attribute, Side::Old, _) => initial(),
            (Role::Attribute, Side::New, _) if self.is_reset(cell) => initial(),
            (Role::Attribute, Side::New, _) => {
                let before = self.before(cell).filter(|before| self.old.slot(*before).is_some());
                let before = before.filter(|before| {
                    self.unobserved == Unobserved::Unknown || !self.old.instance(before.instance).is_missing()
                });
                before.map_or_else(initial, |before| self.value(Side::Old, before))
            }
            // What the template leaves out of a selected node comes from the node that is found.
            (_, _, None) if instance.is_selected() && slot.value.is_none() => {
                let is_kept = side == Side::New && self.life_of(cell.instance) == Life::Kept;
                let found = if is_kept { self.before(cell) } else { None };
                found.and_then(|before| self.old.instances[before.instance].observed(cell.member).cloned())
            }
            (_, _, None) => Some(slot.value.clone().unwrap_or_default()),
            (_, Side::Old, Some(_)) => self.old_values[self.old_live.position(cell)?].clone(),
            (_, Side::New, Some(_)) => self.forecasts[self.live.position(cell)?].value.clone(),
        }
    }

    /// The value of an attribute that nobody has observed, if the plan may go by the one that it starts with.
    fn initial(&self, side: Side, slot: &Slot) -> Option<Value> {
        match (self.unobserved, &slot.expr) {
            (Unobserved::Unknown, _) => slot.value.clone().filter(|_| slot.mutability == Some(Mutability::Immutable)),
            (Unobserved::Initial, _) if slot.sensitive => None,
            (Unobserved::Initial, None) => Some(slot.value.clone().unwrap_or_default()),
            // What it reads of the graph may have changed since it started.
            (Unobserved::Initial, Some(expr)) if !expr.refs().is_empty() => None,
            (Unobserved::Initial, Some(expr)) => evaluate(expr, &mut self.reader(side, 0)).ok(),
        }
    }

    /// What a reference with no member gives: the ids that it leads to, as they are before or after the moves.
    fn ids(&self, side: Side, from: usize, reference: &Ref) -> Option<Value> {
        let ends = self.revision(side).ends(from, reference)?;
        let id = |id: &str| match side {
            Side::Old => Some(Value::from(self.origins.get(id).copied().unwrap_or(id))),
            // The requirement has lost its target, and gets another at run time.
            Side::New if self.old.current(id).is_some() && self.new.current(id).is_none() => None,
            Side::New => Some(Value::from(id)),
        };
        let mut ids = ends.ids.iter().map(|it| id(it));
        if ends.is_list { ids.collect() } else { ids.next().unwrap_or(Some(Value::Null)) }
    }

    /// The whole value of a member, as a plan may show it: a secret is left out.
    pub fn shown(&self, side: Side, cell: Cell<'_>) -> Tagged {
        let revision = self.revision(side);
        match revision.slot(cell) {
            Some(slot) if revision.declared(cell, slot).holds_secret() => Tagged::Sensitive,
            _ => self.value(side, cell).into(),
        }
    }

    /// Whether an attribute of the new graph starts again, since its value does not fit its new definition.
    pub fn loses_value(&self, cell: Cell<'_>) -> bool {
        self.retyped.get(&cell.instance).into_iter().flatten().any(|it| it.member == cell.member && it.loses_value)
    }

    /// Whether an attribute of the new graph may lose the value that it has.
    fn is_reset(&self, cell: Cell<'_>) -> bool {
        match self.life_of(cell.instance) {
            Life::Fresh => true,
            Life::Resumed if self.before(cell).is_none_or(|before| self.value(Side::Old, before).is_none()) => true,
            _ => self.rewritten.contains(&cell),
        }
    }

    /// Whether a member of the new graph may have another value after the plan.
    pub(crate) fn is_changed(&self, cell: Cell<'_>) -> bool {
        let Some(before) = self.before(cell) else { return true };
        let is_attribute = cell.member.role == Role::Attribute;
        let has_expr = |slot: Option<&Slot>| slot.is_some_and(|slot| slot.expr.is_some());
        if !is_attribute && has_expr(self.new.slot(cell)) {
            return self.live.position(cell).is_some_and(|at| self.forecasts[at].changed);
        }
        match (self.value(Side::Old, before), self.value(Side::New, cell)) {
            (Some(old), Some(new)) => old != new,
            _ if is_attribute => self.is_reset(cell),
            _ => has_expr(self.old.slot(before)) || self.life_of(cell.instance) == Life::Fresh,
        }
    }

    /// The properties and operation inputs that would be behind if an attribute of the new graph changed, although
    /// the plan does not expect it to. An input that only reads a property of its own entity is left to that.
    pub fn unprepared_readers(&self, attribute: Cell<'a>) -> Vec<Cell<'a>> {
        if self.is_changed(attribute) {
            return Vec::new();
        }
        let reads_it = |&slot: &usize| {
            let (cell, expr) = self.live.slots[slot];
            expr.refs().into_iter().any(|it| self.new.reads(cell.instance, it).cells.contains(&attribute))
        };
        let mut found: Vec<usize> =
            self.live.watchers.of(attribute.instance).iter().copied().filter(reads_it).collect();
        let mut seen: FxHashSet<usize> = FxHashSet::default();
        let mut readers = Vec::new();
        while let Some(slot) = found.pop() {
            if seen.insert(slot) {
                let cell = self.live.slots[slot].0;
                let is_echo = |it: Cell<'_>| it.instance == cell.instance && matches!(it.member.role, Role::Input(_));
                found.extend(self.live.followers.of(slot).iter().filter(|&&it| !is_echo(self.live.slots[it].0)));
                readers.extend((!self.new.is_open(cell.instance)).then_some(cell));
            }
        }
        readers
    }

    /// Evaluates one of `live.slots`, from what is decided so far.
    pub(crate) fn forecast(&self, at: usize) -> Forecast {
        let (cell, expr) = self.live.slots[at];
        let value = evaluate(expr, &mut self.reader(Side::New, cell.instance)).ok();
        let Some(before) = self.before(cell) else { return Forecast { value, changed: true } };
        let changed = match (self.value(Side::Old, before), &value, self.old.slot(before)) {
            (Some(old), Some(new), _) => old != *new,
            (.., Some(Slot { expr: Some(old), .. }))
                if self.same().expr(old, expr) && !self.follows_change(cell.instance, expr) =>
            {
                false
            }
            (.., Some(Slot { expr: Some(old), .. })) => {
                let old = self.fold(Side::Old, before.instance, old);
                let new = self.fold(Side::New, cell.instance, expr);
                !self.same().expr(&old, &new) || self.follows_change(cell.instance, &new)
            }
            _ => true,
        };
        Forecast { value, changed }
    }

    pub(crate) fn fold(&self, side: Side, from: usize, expr: &Expr) -> Expr {
        fold(expr, &mut self.reader(side, from))
    }

    /// Whether an expression of the new graph reads anything that changes.
    pub(crate) fn follows_change(&self, from: usize, expr: &Expr) -> bool {
        self.changed_source(from, expr, Sources::All).is_some()
    }

    /// The first reference or input in an expression that changes.
    pub(crate) fn changed_source<'e>(&self, from: usize, expr: &'e Expr, sources: Sources) -> Option<&'e Expr> {
        let changed = match expr {
            Expr::Ref(reference) if !is_direct(reference) => self.is_path_changed(from, reference, sources),
            Expr::Ref(reference) => match self.new.resolve(from, reference) {
                Some(cell) => (sources == Sources::All || cell.instance != from) && self.is_changed(cell),
                // The entity that it read is gone.
                None => self.predecessor_of(from).is_some_and(|before| self.old.resolve(before, reference).is_some()),
            },
            Expr::Input(name) => self.is_input_changed(name),
            _ => return expr.args().iter().find_map(|arg| self.changed_source(from, arg, sources)),
        };
        changed.then_some(expr)
    }

    /// Whether a path reads a cell that changes, or leads to other cells than before.
    fn is_path_changed(&self, from: usize, reference: &Ref, sources: Sources) -> bool {
        let new = self.new.reads(from, reference);
        if new.cells.iter().any(|&cell| (sources == Sources::All || cell.instance != from) && self.is_changed(cell)) {
            return true;
        }
        let Some(before) = self.predecessor_of(from) else { return false };
        if self.changed_possibility(from, reference).is_some() || self.may_lose_end(before, reference) {
            return true;
        }
        if gives_id(reference) && self.ids(Side::Old, before, reference) != self.ids(Side::New, from, reference) {
            return true;
        }
        let old = self.old.reads(before, reference);
        let old_ids = old.cells.iter().map(|cell| (self.renamed(self.old.instance(cell.instance).id), cell.member));
        let new_ids = new.cells.iter().map(|cell| (self.new.instance(cell.instance).id.as_str(), cell.member));
        if !old_ids.eq(new_ids) {
            return true;
        }
        // A new open requirement may get a target, and so add a way for the path.
        if new.unfulfilled.iter().any(|&open| self.predecessor_of(open).is_none()) {
            return true;
        }
        let mut pairs = old.cells.iter().zip(&new.cells);
        reference.allocation.is_some() && pairs.any(|(&old, &new)| self.are_allocations_changed(old, new))
    }

    /// A cell that changes, and that a path may have read through an open requirement whose target is not recorded.
    pub(crate) fn changed_possibility<'r>(&self, from: usize, reference: &'r Ref) -> Option<Cell<'r>>
    where
        'a: 'r,
    {
        // A node that did not exist was not the target.
        let existed =
            |cell: &Cell<'_>| self.before(*cell).is_some_and(|it| !self.old.instance(it.instance).is_missing());
        self.new.possible_reads(from, reference).into_iter().filter(existed).find(|&cell| self.is_changed(cell))
    }

    /// Whether such a path in the old instance `from` may have led to a node that goes, or to an id that moves.
    fn may_lose_end(&self, from: usize, reference: &Ref) -> bool {
        let mut ends = self.old.possible_ends(from, reference).into_iter().filter(|&end| !self.old.is_open(end));
        ends.any(|end| {
            let it = &self.old.instances[end];
            let has_new_id = gives_id(reference) && self.origins.contains_key(it.id.as_str());
            !it.is_missing() && (self.successor[end].is_none() || has_new_id)
        })
    }

    /// The id that an entity of the old graph has in the new one.
    fn renamed(&self, id: &'a str) -> &'a str {
        self.renamed.get(id).copied().unwrap_or(id)
    }

    /// Whether the links to a capability may take other shares of one of its properties.
    fn are_allocations_changed(&self, old: Cell<'_>, new: Cell<'_>) -> bool {
        let shares = |side: Side, property: Cell<'_>| {
            let share = |it: Allocation<'a>| (it.source, self.fold(side, it.link, &it.amount));
            let mut shares: Vec<_> = self.revision(side).allocations(property).into_iter().map(share).collect();
            shares.sort_by_key(|(source, _)| *source);
            shares
        };
        let may_take_a_share = |&link: &usize| {
            let open = self.new.instance(link).entity.as_open();
            open.is_some_and(|it| it.allocation.contains_key(new.member.name)) && self.predecessor_of(link).is_none()
        };
        shares(Side::Old, old) != shares(Side::New, new)
            || self.new.links().incoming(new.instance).iter().any(may_take_a_share)
    }

    /// The value of an input. One that stays open keeps the value that the snapshot has.
    pub fn input(&self, side: Side, name: &str) -> Option<Value> {
        let ir = self.revision(side).ir;
        let definition = ir.inputs.get(name);
        if definition.is_some_and(|definition| definition.sensitive) {
            return None;
        }
        let given = input_state(ir, name).and_then(|state| state.value.clone());
        let stated = definition.and_then(|definition| definition.value.clone()).or(given);
        stated.or_else(|| input_state(self.old.ir, name).and_then(|state| state.value.clone()))
    }

    /// The caller's label for a secret: the one given for this plan, or else the last one.
    pub fn input_version(&self, name: &str) -> Option<&'a Text> {
        let recorded = |ir: &'a Ir| input_state(ir, name).and_then(|state| state.version.as_ref());
        self.options.input_versions.get(name).or_else(|| recorded(self.new.ir)).or_else(|| recorded(self.old.ir))
    }

    fn is_input_changed(&self, name: &str) -> bool {
        self.input(Side::Old, name) != self.input(Side::New, name)
            || self.input_version(name) != input_state(self.old.ir, name).and_then(|state| state.version.as_ref())
    }
}

fn input_state<'a>(ir: &'a Ir, name: &str) -> Option<&'a scarpia_ir::EntityState> {
    ir.state.as_ref()?.get(&input_key(name))
}

/// By new instance, the old one: nodes by template and index, which is what their ids hold, and relationships by
/// source, requirement and target.
fn pair(old: &Revision<'_>, new: &Revision<'_>) -> Vec<Option<usize>> {
    let key = |instance: &crate::instance::Instance<'_>| {
        instance.relationship().map(|it| (it.source.clone(), it.requirement.clone(), it.target.clone()))
    };
    let mut taken = vec![false; old.instances.len()];
    let mut paired: Vec<Option<usize>> = Vec::with_capacity(new.instances.len());
    for instance in &new.instances {
        let same_id =
            old.current(instance.id).filter(|&at| match (old.instances[at].relationship(), instance.relationship()) {
                (Some(a), Some(b)) => {
                    !old.instances[at].is_missing()
                        && a.source == b.source
                        && a.requirement == b.requirement
                        && a.target == b.target
                }
                (a, b) => a.is_none() && b.is_none(),
            });
        paired.push(same_id.filter(|&at| !std::mem::replace(&mut taken[at], true)));
    }
    // The relationships whose index has moved. Those that exist are popped before those that are missing.
    let mut rest: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for missing in [true, false] {
        for (at, instance) in old.instances.iter().enumerate().rev().filter(|(at, _)| !taken[*at]) {
            if let Some(key) =
                key(instance).filter(|_| instance.is_missing() == missing && instance.retired().is_none())
            {
                rest.entry(key).or_default().push(at);
            }
        }
    }
    for (instance, paired) in new.instances.iter().zip(&mut paired).filter(|(_, paired)| paired.is_none()) {
        *paired = key(instance).and_then(|key| rest.get_mut(&key)?.pop());
    }
    paired
}

pub(crate) struct Reader<'w, 'a> {
    comparison: &'w Comparison<'a>,
    side: Side,
    from: usize,
}

impl Environment for Reader<'_, '_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        let revision = self.comparison.revision(self.side);
        let value = |cell: Cell<'_>| self.comparison.value(self.side, cell).ok_or(EvalError::Unknown);
        let start = reference.entity.as_ref().or(reference.requirement.as_ref());
        if start.is_some_and(|id| self.comparison.sides.absent(self.side).contains(id)) {
            return Ok(Value::Null);
        }
        if gives_id(reference) {
            return self.comparison.ids(self.side, self.from, reference).ok_or(EvalError::Unknown);
        }
        if is_direct(reference) {
            return value(revision.resolve(self.from, reference).ok_or(EvalError::Unknown)?);
        }
        let reads = revision.reads(self.from, reference);
        if !reads.is_complete {
            return Err(EvalError::Unknown);
        }
        let mut values = reads.cells.into_iter().map(value);
        if reads.is_list { values.collect() } else { values.next().unwrap_or(Ok(Value::Null)) }
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        self.comparison.input(self.side, name).ok_or(EvalError::Unknown)
    }
}
