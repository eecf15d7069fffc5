//! Follows a reference to its cells: those that it names now, or all that it may ever name.

use rustc_hash::FxHashSet;
use scarpia_ir::{EvalError, Ref, Step, Text, Value};

use super::{CellId, Def, EntityId, Graph, Key, Member, Part};

/// Where a relationship ends.
#[derive(Clone)]
pub(crate) struct Target {
    /// `None` for a node outside the service.
    pub node: Option<EntityId>,
    pub capability: Option<Text>,
}

impl Target {
    /// What the cell of a fulfilled requirement holds.
    pub fn value(node: &Text, capability: Option<&Text>) -> Value {
        [Some(node), capability].into_iter().flatten().cloned().map(Value::from).collect()
    }

    /// The node's id and the capability, from the cell of a requirement.
    pub fn parts(value: &Value) -> Option<(Text, Option<Text>)> {
        let mut parts = value.as_list()?.iter().map(Value::to_text);
        Some((parts.next()?, parts.next()))
    }
}

/// Says where open requirements lead.
pub(crate) trait Links {
    /// Whether each has at most one target: its present one.
    const IS_EXACT: bool;

    fn open_targets(&mut self, graph: &Graph, open: EntityId) -> Result<Vec<Target>, EvalError>;
}

/// Leads to every candidate, and notes the requirements that it passes.
#[derive(Default)]
pub(crate) struct Possible {
    pub passed: Vec<CellId>,
}

impl Links for Possible {
    const IS_EXACT: bool = false;

    fn open_targets(&mut self, graph: &Graph, open: EntityId) -> Result<Vec<Target>, EvalError> {
        self.passed.push(graph.presence(open));
        let mut targets = graph.possible_targets(open);
        targets.push(Target { node: None, capability: None });
        Ok(targets)
    }
}

/// An entity or a part of one. `None` lies outside the service, where everything is unset.
type Place = Option<(EntityId, Part)>;

fn whole(entity: EntityId) -> Place {
    Some((entity, Part::Whole))
}

impl Graph {
    /// The target of a relationship, or all that an open requirement may have.
    pub fn possible_targets(&self, link: EntityId) -> Vec<Target> {
        let target =
            |node, capability: Option<&Text>| Target { node: self.find(node, link), capability: capability.cloned() };
        match &self.entities[link].def {
            Def::Relationship(it) => vec![target(&it.target, it.capability.as_ref())],
            Def::Open(open) => {
                let offers =
                    open.candidates.iter().map(|it| (&it.node, it.capability.as_ref().or(open.capability.as_ref())));
                let first =
                    self.entities[link].first_target.iter().map(|(node, capability)| (node, capability.as_ref()));
                let first = first.filter(|first| offers.clone().all(|offer| offer != *first));
                offers.clone().chain(first).map(|(node, capability)| target(node, capability)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn targets(&self, link: EntityId, links: &mut impl Links) -> Result<Vec<Target>, EvalError> {
        if self.entities[link].open().is_some() {
            links.open_targets(self, link)
        } else {
            Ok(self.possible_targets(link))
        }
    }

    /// The cells that a reference in `from` names, and whether its value is the list of them.
    pub fn cells_of(
        &self,
        from: EntityId,
        reference: &Ref,
        links: &mut impl Links,
    ) -> Result<(Vec<Option<CellId>>, bool), EvalError> {
        let (places, is_list) = self.follow(from, reference, links)?;
        Ok((places.iter().map(|place| self.member(place, reference)).collect(), is_list))
    }

    /// The entities that a reference leads to.
    pub fn entities_of(
        &self,
        from: EntityId,
        reference: &Ref,
        links: &mut impl Links,
    ) -> Result<Vec<EntityId>, EvalError> {
        Ok(self.follow(from, reference, links)?.0.into_iter().flatten().map(|(entity, _)| entity).collect())
    }

    fn follow<L: Links>(
        &self,
        from: EntityId,
        reference: &Ref,
        links: &mut L,
    ) -> Result<(Vec<Place>, bool), EvalError> {
        let start =
            reference.entity.as_ref().or(reference.requirement.as_ref()).map_or(Some(from), |id| self.find(id, from));
        let start = match start {
            Some(start) if reference.requirement.is_none() || !self.targets(start, links)?.is_empty() => start,
            _ => return Ok((Vec::new(), false)),
        };
        let (mut places, mut lists) = (vec![whole(start)], 0_isize);
        let mut steps = reference.via.iter().peekable();
        while let Some(step) = steps.next() {
            let index = steps.next_if(|step| matches!(step, Step::Index(_)));
            lists += isize::from(matches!(step, Step::Outgoing(_) | Step::Incoming) && index.is_none());
            let mut next = Vec::new();
            for (entity, part) in places.into_iter().flatten() {
                let reached = self.step(entity, part, step, reference, links)?;
                match index {
                    Some(Step::Index(index)) if L::IS_EXACT => next.extend(reached.into_iter().nth(*index as usize)),
                    _ => next.extend(reached),
                }
            }
            if !L::IS_EXACT {
                next.sort_unstable();
                next.dedup();
            }
            places = next;
        }
        Ok((places, lists > 0))
    }

    fn step<L: Links>(
        &self,
        entity: EntityId,
        part: Part,
        step: &Step,
        reference: &Ref,
        links: &mut L,
    ) -> Result<Vec<Place>, EvalError> {
        let mut reached = Vec::new();
        match step {
            Step::Source => reached.extend(self.source(entity).map(whole)),
            Step::Target => reached.extend(self.targets(entity, links)?.into_iter().map(|it| whole(it.node?))),
            Step::TargetCapability => {
                reached.extend(
                    self.targets(entity, links)?.into_iter().map(|it| it.node.zip(it.capability.map(Part::Capability))),
                );
            }
            Step::Capability(name) => reached.push(Some((entity, Part::Capability(name.clone())))),
            Step::Outgoing(name) => {
                for &link in self.links(entity, name) {
                    if !self.targets(link, links)?.is_empty() {
                        reached.push(whole(link));
                    }
                }
            }
            Step::Incoming => {
                let arrives = |target: Target| {
                    target.node == Some(entity)
                        && (part == Part::Whole || target.capability.map(Part::Capability).as_ref() == Some(&part))
                };
                for &link in &self.incoming[entity] {
                    if self.targets(link, links)?.into_iter().any(arrives) {
                        reached.push(whole(link));
                    }
                }
            }
            Step::Host => {
                let (mut guests, mut seen) = (vec![entity], FxHashSet::default());
                while let Some(guest) = guests.pop() {
                    let mut hosts = Vec::new();
                    for &link in
                        self.outgoing[guest].iter().filter(|it| self.entities[**it].link().is_some_and(|it| it.2))
                    {
                        hosts.extend(self.targets(link, links)?.into_iter().filter_map(|target| target.node));
                    }
                    hosts.truncate(if L::IS_EXACT { 1 } else { usize::MAX });
                    for host in hosts.into_iter().filter(|host| seen.insert(*host)) {
                        if self.member(&whole(host), reference).is_some() {
                            reached.push(whole(host))
                        } else {
                            guests.push(host)
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(reached)
    }

    /// In a validation, a reference that names no entity and no part may mean the part that is checked.
    pub fn cell_in_part(&self, entity: EntityId, part: &Part, reference: &Ref) -> Option<CellId> {
        let is_bare = reference.entity.is_none() && reference.requirement.is_none() && reference.via.is_empty();
        self.member(&is_bare.then(|| (entity, part.clone())), reference)
    }

    fn member(&self, place: &Place, reference: &Ref) -> Option<CellId> {
        let (entity, reached) = place.as_ref()?;
        let part = match (&reference.capability, &reference.interface) {
            (Some(name), _) => Part::Capability(name.clone()),
            (None, Some(name)) => Part::Interface(name.clone()),
            (None, None) => reached.clone(),
        };
        let members = [
            (Member::Attribute, &reference.attribute),
            (Member::Property, &reference.attribute),
            (Member::Property, &reference.property),
            (Member::Artifact, &reference.artifact),
            (Member::Remaining, &reference.allocation),
        ];
        members
            .into_iter()
            .find_map(|(member, name)| self.cell(*entity, &Key { name: name.clone()?, part: part.clone(), member }))
    }
}
