//! What binding knows of types, and the literals whose meaning depends on one.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use scarpia_ir::internal::{Base, DURATION, DURATION_UNITS, Timestamp, Version, complete_value};
use scarpia_ir::{Expr, Operand, Schema, Type, Types, build};

use super::{Bound, Failure, Outcome, Scope};

pub fn plain(type_id: &str) -> Schema {
    build!(Schema { type_id: type_id.into() })
}

pub fn list_of(entry: Schema) -> Schema {
    build!(Schema { type_id: "list".into(), entry_schema: Some(Arc::new(entry)) })
}

pub fn map_of(entry: Schema) -> Schema {
    build!(Schema { type_id: "map".into(), entry_schema: Some(Arc::new(entry)) })
}

/// A document lists only the types that it uses, and an expression may need `duration` all the same.
static BUILT_IN: LazyLock<Types> = LazyLock::new(|| {
    let duration = build!(Type {
        base: Some("scalar".into()),
        number: Some("integer".into()),
        unit: Some("ms".into()),
        units: DURATION_UNITS.iter().map(|(unit, size)| (*unit, (*size).into())).collect(),
    });
    build!(Types { data: [(DURATION, duration)].into_iter().collect() })
});

impl<'g> Scope<'_, 'g> {
    pub(super) fn data_type(&self, schema: &Schema) -> Option<&'g Type> {
        self.reader.graph().ir().types.data.get(&schema.type_id).or_else(|| BUILT_IN.data.get(&schema.type_id))
    }

    /// A range counts as a list, which is the leniency `RangeAsList`.
    pub(super) fn base(&self, schema: &Schema) -> Base {
        match self.data_type(schema).map_or(Some(schema.type_id.as_str()), |data| data.base.as_deref()) {
            None => Base::Record,
            Some("boolean") => Base::Boolean,
            Some("integer") => Base::Integer,
            Some("float") => Base::Float,
            Some("string") => Base::String,
            Some("bytes") => Base::Bytes,
            Some("version") => Base::Version,
            Some("timestamp") => Base::Timestamp,
            Some("scalar") => Base::Scalar,
            Some("list" | "range") => Base::List,
            Some("map") => Base::Map,
            Some(_) => Base::Any,
        }
    }

    /// The type of the entries of a list or map.
    pub(super) fn entry(&self, schema: &Schema) -> Schema {
        let entry = schema.entry_schema.as_deref().or_else(|| self.data_type(schema)?.entry_schema.as_deref());
        entry.cloned().unwrap_or_else(|| plain("any"))
    }

    /// The type of the keys of a map.
    pub(super) fn key(&self, schema: &Schema) -> Schema {
        let key = schema.key_schema.as_deref().or_else(|| self.data_type(schema)?.key_schema.as_deref());
        key.cloned().unwrap_or_else(|| plain(if self.base(schema) == Base::Any { "any" } else { "string" }))
    }

    /// Whether values of the two types can be compared.
    pub(super) fn agree(&self, a: &Schema, b: &Schema) -> bool {
        use Base::*;
        match (self.base(a), self.base(b)) {
            (Scalar, Scalar) => self.data_type(a).map(|it| &it.unit) == self.data_type(b).map(|it| &it.unit),
            (Any, _) | (_, Any) | (Integer | Float, Integer | Float) | (Map | Record, Map | Record) => true,
            (String, Version | Timestamp | Bytes) | (Version | Timestamp | Bytes, String) => true,
            (a, b) => a == b,
        }
    }

    /// As `agree`, with no leniency.
    pub(super) fn agree_strictly(&self, a: &Schema, b: &Schema) -> bool {
        match (self.base(a), self.base(b)) {
            (Base::Any, _) | (_, Base::Any) => true,
            (Base::Record, Base::Record) => a.type_id == b.type_id,
            (Base::List, Base::List) | (Base::Map, Base::Map) => {
                let [first, second] = [a, b].map(|schema| self.entry(schema));
                let is_nested = matches!(self.base(&first), Base::List | Base::Map);
                // A type may hold itself, so this goes one level deep.
                if is_nested { self.agree(&first, &second) } else { self.agree_strictly(&first, &second) }
            }
            (first, second) => self.agree(a, b) && (first == second || first.is_number()),
        }
    }

    /// How the evaluator must compute with numbers or scalars of this type.
    pub(super) fn number_operand(&self, schema: &Schema) -> Option<Operand> {
        let scalar = self.data_type(schema).and_then(|scalar| scalar.number.as_deref());
        match (self.base(schema), scalar) {
            (Base::Integer, _) | (_, Some("integer")) => Some(Operand::Integer),
            (Base::Float, _) | (_, Some("float")) => Some(Operand::Float),
            _ => None,
        }
    }

    /// How the evaluator must read values of these types, or their entries.
    pub(super) fn operand(&self, schemas: &[&Schema]) -> Option<Operand> {
        schemas.iter().flat_map(|schema| [self.base(schema), self.base(&self.entry(schema))]).find_map(
            |base| match base {
                Base::Version => Some(Operand::Version),
                Base::Timestamp => Some(Operand::Timestamp),
                _ => None,
            },
        )
    }

    pub(super) fn describe(&self, schema: &Schema) -> String {
        match schema.type_id.as_str() {
            "integer" => "an integer".into(),
            "bytes" => "bytes".into(),
            "any" => "a value".into(),
            id if self.data_type(schema).is_some() => format!("a `{id}`"),
            id => format!("a {id}"),
        }
    }

    pub(super) fn string(&mut self, text: &str, range: &Range<usize>, hint: Option<&Schema>) -> Outcome {
        let malformed = |what, help| Err(Failure::mismatch(range, format!("this is not a {what}")).help(help));
        let type_id = match hint.map(|hint| self.base(hint)) {
            Some(Base::Scalar) if text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(' ') => {
                return self.quantity(text, range, hint);
            }
            Some(Base::Version) if Version::parse(text).is_none() => {
                return malformed("version", "a version is MAJOR.MINOR[.FIX[.QUALIFIER[-BUILD]]], such as \"1.30.2\"");
            }
            Some(Base::Timestamp) if Timestamp::parse(text).is_none() => {
                return malformed("timestamp", "write \"2025-01-31\" or \"2025-01-31T12:00:00Z\"");
            }
            _ => "string",
        };
        Ok(Bound { expr: Expr::Literal(text.into()), schema: plain(type_id) })
    }

    /// Without a hint, a quantity has the first scalar type that knows its unit, in any case.
    /// These are the leniencies `BareQuantity` and `UnitCase`.
    pub(super) fn quantity(&mut self, text: &str, range: &Range<usize>, hint: Option<&Schema>) -> Outcome {
        let unit = text.rsplit(' ').next().unwrap_or(text);
        let hinted = hint.and_then(|hint| match self.base(hint) {
            Base::Scalar => Some(hint.type_id.as_str()),
            Base::Timestamp => Some(DURATION),
            _ => None,
        });
        let own = &self.reader.graph().ir().types;
        let built_in = Some(&*BUILT_IN).filter(|_| !own.data.contains_key(DURATION));
        let scalars = || {
            let all = [own].into_iter().chain(built_in);
            let all = all.flat_map(|types| types.data.iter().map(move |(id, data)| (types, id, data)));
            all.filter(|(_, id, data)| hinted.map_or(data.unit.is_some(), |hinted| *id == hinted))
        };
        let has_unit = |data: &Type| data.units.keys().any(|known| known.eq_ignore_ascii_case(unit));
        let Some((types, id, _)) = scalars().find(|(.., data)| has_unit(data)) else {
            let message = match hinted {
                Some(id) => format!("`{unit}` is not a unit of `{id}`"),
                None => format!("no scalar type of this service has the unit `{unit}`"),
            };
            return Err(
                Failure::mismatch(range, message).among(unit, scalars().flat_map(|(.., it)| it.units.keys().cloned()))
            );
        };
        let schema = plain(id);
        let value =
            complete_value(types, &schema, &text.into()).map_err(|message| Failure::mismatch(range, message))?;
        Ok(Bound { expr: Expr::Literal(value), schema })
    }
}
