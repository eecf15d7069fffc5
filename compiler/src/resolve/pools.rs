//! Lists the candidates for a requirement, and indexes them by type and by value, so that choosing stays linear.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_ir::{Builtin, Expr, Ref, Step, Text, Value};

use super::{Assignment, EntityId, Part, Place, Resolver, SlotId};
use crate::declare::{Base, TypeId, Wanted};

#[derive(Default)]
pub struct Pools {
    /// The node templates of each type.
    by_type: Option<Vec<(TypeId, Vec<u32>)>>,
    by_need: FxHashMap<Need, Pool>,
    by_places: FxHashMap<Vec<(TypeId, Part)>, Pool>,
    /// For a pool and a property: which candidates have each value. `None` if some value is not plain or not known.
    by_value: FxHashMap<(usize, Ref), Option<ValueIndex>>,
    /// How much of each capability property is taken.
    pub allocated: FxHashMap<(Place, Text), Value>,
    /// For an assignment's pool and demand: how many candidates at its front are full.
    pub exhausted: FxHashMap<(usize, Vec<(Text, Value)>), usize>,
}

/// The types of the source, the target and the relationship; a named template; the capability's type and name; the requirement.
type Need = (Option<TypeId>, Option<TypeId>, Option<TypeId>, u32, Option<TypeId>, Text, Text);
type ValueIndex = FxHashMap<Value, Vec<Place>>;

pub type Pool = Arc<[Place]>;

impl<'a> Resolver<'a> {
    pub(super) fn named_pool(&mut self, template: u32, parts: &[Part], nodes: impl Iterator<Item = EntityId>) -> Pool {
        let key = (None, None, None, template, None, Text::default(), format!("{parts:?}").into());
        self.pools
            .by_need
            .entry(key)
            .or_insert_with(|| nodes.flat_map(|entity| parts.iter().map(move |&part| Place { entity, part })).collect())
            .clone()
    }

    pub(super) fn templates_by_type(&mut self) -> &[(TypeId, Vec<u32>)] {
        self.pools.by_type.get_or_insert_with(|| {
            let mut by_type: std::collections::BTreeMap<TypeId, Vec<u32>> = Default::default();
            for (template, position) in self.templates.iter().zip(0..) {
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
            self.entities[source].layout.type_id,
            assignment.node_type,
            assignment.layout.type_id,
            u32::MAX,
            capability_type,
            capability_name.into(),
            assignment.key.text().into(),
        );
        if let Some(pool) = self.pools.by_need.get(&need) {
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
        let pool = self.pools.by_places.get(&places).cloned().unwrap_or_else(|| {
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
                .instances_by_name(templates)
                .into_iter()
                .filter_map(|entity| Some((entity, self.entities[entity].layout.type_id?)));
            nodes.flat_map(|(entity, id)| parts_of(id).iter().map(move |&(_, part)| Place { entity, part })).collect()
        });
        self.pools.by_places.insert(places, pool.clone());
        self.pools.by_need.insert(need, pool.clone());
        pool
    }

    /// The candidates that a filter can hold for, if it asks for one value of one property.
    pub(super) fn matching(&mut self, pool: &Pool, filter: &Expr) -> Option<Vec<Place>> {
        let Expr::Call(call) = filter else { return None };
        let (reference, value) = match (call.call, call.args.as_slice()) {
            (Builtin::And, parts) => return parts.iter().find_map(|part| self.matching(pool, part)),
            (
                Builtin::Equal,
                [Expr::Ref(reference), Expr::Literal(value)] | [Expr::Literal(value), Expr::Ref(reference)],
            ) if call.operand.is_none() => (reference, value),
            _ => return None,
        };
        let mut key = (Arc::as_ptr(pool).addr(), Ref::clone(reference));
        key.1.requirement.take()?;
        if !self.pools.by_value.contains_key(&key) {
            let index = self.index_by_value(pool, &key.1);
            self.pools.by_value.insert(key.clone(), index);
        }
        Some(self.pools.by_value[&key].as_ref()?.get(value).cloned().unwrap_or_default())
    }

    pub(super) fn index_by_value(&mut self, pool: &[Place], reference: &Ref) -> Option<ValueIndex> {
        let name =
            reference.property.as_ref().or(reference.attribute.as_ref()).filter(|_| reference.interface.is_none())?;
        let mut index: FxHashMap<Value, Vec<Place>> = FxHashMap::default();
        for &candidate in pool {
            let part = match (reference.via.as_slice(), &reference.capability) {
                ([Step::TargetCapability], None) => candidate.part,
                ([Step::Target], None) => Part::Own,
                ([Step::Target], Some(name)) => {
                    Part::Capability(self.entities[candidate.entity].layout.capabilities.position(name)? as u32)
                }
                _ => return None,
            };
            let place = Place { entity: candidate.entity, part };
            let layout = self.layout_of(place);
            let id = SlotId {
                place,
                is_attribute: false,
                position: layout.properties.position(name).filter(|_| layout.attributes.get(name).is_none())? as u32,
            };
            // A value that is computed may need this very requirement, so only what is written out is indexed.
            let definition = self.definition_of(id);
            let is_plain = matches!(self.base_of(&definition.schema), Base::String | Base::Integer | Base::Boolean)
                && definition.mutability.is_none_or(|(declared, _)| declared != scarpia_ir::Mutability::Mutable);
            if !is_plain || self.is_selected(place.entity) || self.reads_graph(id) {
                return None;
            }
            let value = self.slot(id).map_or(Some(Value::Null), |at| self.values[at as usize].constant().cloned())?;
            index.entry(value).or_default().push(candidate);
        }
        Some(index)
    }
}
