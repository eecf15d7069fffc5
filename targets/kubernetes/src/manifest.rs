//! The manifest of an object: takes the values of its properties, and says which parts have none yet.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use scarpia_engine::internal::Machine;
use scarpia_ir::internal::display::Key;
use scarpia_ir::{Builtin, Expr, Map, Ref, Text, Types, Value, build};
use serde_json::{Value as Json, json};

use crate::kinds::{CLUSTER_ROLE, SECRET};
use crate::problem::Problem;
use crate::service::{Object, misplaced_secret};
use crate::shape::{Shape, entries, text};

#[derive(Clone, PartialEq)]
pub struct Manifest {
    /// By field, as the IR has them.
    pub values: Map<Value>,
    /// The fields that are set, as the template gives them.
    pub fields: Json,
    /// The paths of the parts that read something which has no value yet.
    pub gaps: Vec<String>,
}

/// Finds the parts of a value that are unset although they read the graph. Only `if` may mean that.
fn find_gaps(expr: &Expr, value: &Value, path: String, gaps: &mut Vec<String>) {
    let part = |key: &Text| value.as_map().and_then(|map| map.get(key)).cloned().unwrap_or_default();
    match expr {
        Expr::Call(call) if call.call == Builtin::Map && !value.is_null() => {
            for pair in call.args.chunks_exact(2) {
                if let Some(key) = pair[0].as_literal().map(Value::to_text) {
                    find_gaps(&pair[1], &part(&key), format!("{path}{}", Key(&key)), gaps);
                }
            }
        }
        Expr::Call(call) if call.call == Builtin::List && !value.is_null() => {
            for (at, (expr, item)) in call.args.iter().zip(value.as_list().unwrap_or_default()).enumerate() {
                find_gaps(expr, item, format!("{path}[{at}]"), gaps);
            }
        }
        Expr::Call(call) if call.call == Builtin::If && call.args.contains(&Expr::default()) => {}
        _ if value.is_null() && !expr.refs().is_empty() => gaps.push(path),
        _ => {}
    }
}

impl Manifest {
    /// `value_of` gives `None` for a property that is not known.
    pub fn new(
        object: &Object,
        types: &Types,
        mut value_of: impl FnMut(&Text) -> Result<Option<Value>, Problem>,
    ) -> Result<Self, Problem> {
        let mut manifest = Self { values: Map::new(), fields: json!({}), gaps: Vec::new() };
        for field in &object.fields {
            let slot = &object.node.properties[field.as_str()];
            let value =
                if slot.expr.is_some() { value_of(field)? } else { Some(slot.value.clone().unwrap_or_default()) };
            let Some(value) = value else {
                manifest.gaps.push(field.to_string());
                continue;
            };
            if let Some(expr) = &slot.expr {
                find_gaps(expr, &value, field.to_string(), &mut manifest.gaps);
            }
            if !value.is_null() {
                manifest.fields[field.as_str()] = Shape::of(types, slot).write(&value);
            }
            manifest.values.insert(field.clone(), value);
        }
        if !matches!(manifest.fields["metadata"], Json::Null | Json::Object(_)) {
            return Err(object.problem("has `metadata` that is no map"));
        }
        Ok(manifest)
    }

    /// With the values that an engine has now.
    pub fn of_engine(object: &Object, engine: &Machine) -> Result<Self, Problem> {
        Self::new(object, &engine.revision().ir().types, |field| {
            let reference = build!(Ref { entity: Some(object.id().clone()), property: Some(field.clone()) });
            let datum = engine.evaluate(&Expr::Ref(reference.into()))?;
            if datum.secret && !object.holds_secret_in(field) {
                return Err(misplaced_secret(object, field));
            }
            Ok(Some(datum.value))
        })
    }

    /// The fields as they are sent. `stringData` becomes `data`, since only then does a key that goes get removed.
    pub fn sent(&self, object: &Object) -> Json {
        let mut fields = self.fields.clone();
        let map = fields.as_object_mut().filter(|_| object.kind.is(SECRET));
        let texts = map.and_then(|fields| fields.remove("stringData")).unwrap_or_default();
        for (key, value) in entries(&texts) {
            set(&mut fields, &["data", key.as_str()], STANDARD.encode(text(value)).into());
        }
        // A controller writes the rules of an aggregated role, and an empty list only leaves room for them.
        let is_aggregated = object.kind.is(CLUSTER_ROLE) && !fields["aggregationRule"].is_null();
        if let Some(fields) = fields.as_object_mut().filter(|_| is_aggregated) {
            fields.retain(|field, value| field != "rules" || *value != json!([]));
        }
        fields
    }

    /// The values in a Secret, which no message may show.
    pub fn secret_texts(&self, object: &Object) -> Vec<String> {
        let fields = entries(&self.fields).filter(|(field, _)| object.holds_secret_in(field));
        fields.flat_map(|(_, map)| entries(map)).map(|(_, value)| text(value).to_owned()).collect()
    }
}

/// Writes a part, and makes a map of whatever is on the way to it.
pub fn set(whole: &mut Json, path: &[&str], value: Json) {
    let Some((key, rest)) = path.split_first() else {
        *whole = value;
        return;
    };
    if !whole.is_object() {
        *whole = json!({});
    }
    set(&mut whole[*key], rest, value);
}

/// Makes a whole manifest of the fields.
pub fn complete(mut fields: Json, object: &Object) -> Json {
    set(&mut fields, &["apiVersion"], object.kind.api_version().into());
    set(&mut fields, &["kind"], object.kind.name.as_str().into());
    if text(&fields["metadata"]["name"]).is_empty() {
        set(&mut fields, &["metadata", "name"], object.default_name.as_str().into());
    }
    fields
}
