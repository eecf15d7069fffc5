//! Lists the candidates for a requirement, and indexes them by type, so that choosing stays linear.

use super::Matcher;
use super::assignments::Admissions;
use super::candidates::FilterFault;
use crate::declare::TypeId;
use crate::declare::Wanted;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Part;
use crate::resolve::instances::Place;
use rustc_hash::FxHashMap;
use scarpia_ir::Text;
use scarpia_ir::Value;
use std::sync::Arc;

#[derive(Default)]
pub struct Pools {
    /// The node templates of each type.
    by_type: Option<Vec<(TypeId, Vec<u32>)>>,
    by_need: FxHashMap<Need, Pool>,
    by_places: FxHashMap<Vec<(TypeId, Part)>, Pool>,
    /// How much of each capability property is taken.
    pub allocated: FxHashMap<(Place, Text), Value>,
    pub admissions: Admissions,
    /// The assignments whose filter has been reported.
    pub filter_faults: FxHashMap<u32, FilterFault>,
}

/// The types of the source, the target and the relationship; a named template; the capability's type and name; the requirement.
type Need = (Option<TypeId>, Option<TypeId>, Option<TypeId>, u32, Option<TypeId>, Text, Text);

pub type Pool = Arc<[Place]>;

impl<'a> Matcher<'_, 'a> {
    pub(super) fn named_pool(&mut self, template: u32, parts: &[Part], nodes: impl Iterator<Item = EntityId>) -> Pool {
        let key = (None, None, None, template, None, Text::default(), format!("{parts:?}").into());
        self.evaluator
            .matching
            .pools
            .by_need
            .entry(key)
            .or_insert_with(|| nodes.flat_map(|entity| parts.iter().map(move |&part| Place { entity, part })).collect())
            .clone()
    }

    fn templates_by_type(&mut self) -> &[(TypeId, Vec<u32>)] {
        self.evaluator.matching.pools.by_type.get_or_insert_with(|| {
            let mut by_type: std::collections::BTreeMap<TypeId, Vec<u32>> = Default::default();
            for (template, position) in self.evaluator.graph.templates.iter().zip(0..) {
                template.layout.type_id.into_iter().for_each(|id| by_type.entry(id).or_default().push(position));
            }
            by_type.into_iter().collect()
        })
    }

    /// Every capability of the service that fits an assignment, filters and allocations aside.
    pub(super) fn pool(&mut self, source: EntityId, assignment: &Assignment<'a>) -> Pool {
        let (capability_type, capability_name) = match assignment.capability {
            Wanted::Any => (None, ""),
            Wanted::Type(id, _) => (Some(id), ""),
            Wanted::Name(name) => (None, name.text()),
        };
        let need = (
            self.graph().entities[source].layout.type_id,
            assignment.node_type,
            assignment.layout.type_id,
            u32::MAX,
            capability_type,
            capability_name.into(),
            assignment.key.text().into(),
        );
        if let Some(pool) = self.evaluator.matching.pools.by_need.get(&need) {
            return pool.clone();
        }
        let types: Vec<TypeId> = self.templates_by_type().iter().map(|(id, _)| *id).collect();
        let fitting = |id: TypeId| {
            self.fitting_parts(source, assignment, &self.model[id].layout)
                .unwrap_or_default()
                .into_iter()
                .map(move |part| (id, part))
        };
        let places: Vec<(TypeId, Part)> = types
            .into_iter()
            .filter(|id| assignment.node_type.is_none_or(|wanted| self.model.may_be(*id, wanted)))
            .flat_map(fitting)
            .collect();
        let pool = self.evaluator.matching.pools.by_places.get(&places).cloned().unwrap_or_else(|| {
            let parts_of = |id| {
                &places[places.partition_point(|(other, _)| *other < id)
                    ..places.partition_point(|(other, _)| *other <= id)]
            };
            let templates = self
                .templates_by_type()
                .iter()
                .filter(|(id, _)| !parts_of(*id).is_empty())
                .flat_map(|(_, templates)| templates.iter().copied())
                .collect();
            let nodes = self
                .evaluator
                .instances_by_name(templates)
                .into_iter()
                .filter_map(|entity| Some((entity, self.graph().entities[entity].layout.type_id?)));
            let all = nodes.flat_map(|(entity, id)| parts_of(id).iter().map(move |&(_, part)| Place { entity, part }));
            all.filter(|it| {
                self.graph().instance(it.entity).is_none_or(|node| !self.is_external(node.template, it.part))
            })
            .collect()
        });
        self.evaluator.matching.pools.by_places.insert(places, pool.clone());
        self.evaluator.matching.pools.by_need.insert(need, pool.clone());
        pool
    }
}
