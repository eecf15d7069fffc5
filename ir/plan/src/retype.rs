//! Finds the attributes whose type changes, and those whose present value does not fit their new definition.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scarpia_ir::internal::fits_attribute;
use scarpia_ir::{Schema, Slot, Text, Types};

use crate::instance::TypeKey;
use crate::member::{Cell, Member, Role};
use crate::revision::Revision;

pub(crate) struct Retyped<'a> {
    pub member: Member<'a>,
    /// The old and the new type, if they differ.
    pub types: Option<[Text; 2]>,
    /// Whether it starts again from its initial value.
    pub loses_value: bool,
}

/// Such as `list<string>`, by declared names, so that another id for the same type changes nothing.
fn type_name(types: &Types, schema: &Schema) -> Text {
    let name = TypeKey::of(&types.data, &schema.type_id).name.unwrap_or(&schema.type_id);
    let inner = [&schema.key_schema, &schema.entry_schema].into_iter().flatten();
    let inner: Vec<String> = inner.map(|it| type_name(types, it).to_string()).collect();
    if inner.is_empty() { name.clone() } else { format!("{name}<{}>", inner.join(", ")).into() }
}

fn is_spelled_alike(old: &Slot, new: &Slot) -> bool {
    old.type_id == new.type_id && old.key_schema == new.key_schema && old.entry_schema == new.entry_schema
}

/// By new instance, those of its attributes that an old instance of the same type has too.
pub(crate) fn find<'a>(
    old: &Revision<'a>,
    new: &Revision<'a>,
    predecessor: &[Option<usize>],
) -> FxHashMap<usize, Vec<Retyped<'a>>> {
    let has_same_types = old.ir.types == new.ir.types;
    let of_instance = |(instance, before): (usize, &Option<usize>)| {
        let before = &old.instances[(*before)?];
        let it = &new.instances[instance];
        let attribute = |member: Member<'a>, b: &Slot| {
            let a = before.slot(member)?;
            let held = before.observed(member).or(a.value.as_ref());
            if is_spelled_alike(a, b) && (held.is_none() || has_same_types && !before.is_behind()) {
                return None;
            }
            let definition = new.definition(Cell { instance, member });
            let misfits = held.is_some_and(|it| !fits_attribute(&new.ir.types, b, definition, it));
            // A value that nobody has observed is lost if no value of the old type is of the new one.
            let is_alien = match (old.base(&a.type_id), new.base(&b.type_id)) {
                ("any", _) | (_, "any") | ("integer", "float") | ("version" | "timestamp" | "bytes", "string") => false,
                (was, is) => was != is && before.observed(member).is_none(),
            };
            let types = [type_name(&old.ir.types, &a.schema()), type_name(&new.ir.types, &b.schema())];
            let types = (types[0] != types[1]).then_some(types);
            let loses_value = misfits || is_alien;
            (types.is_some() || loses_value).then_some(Retyped { member, types, loses_value })
        };
        let sets = it.attribute_sets().filter(|_| before.type_key == it.type_key && !before.is_missing());
        let all = sets.flat_map(|(part, slots)| {
            slots.iter().filter_map(move |(name, slot)| attribute(Member { part, role: Role::Attribute, name }, slot))
        });
        Some((instance, Vec::from_iter(all))).filter(|(_, all)| !all.is_empty())
    };
    predecessor.par_iter().enumerate().with_min_len(1024).filter_map(of_instance).collect()
}
