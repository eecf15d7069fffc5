//! Turns YAML into values of the IR, and checks them against their definitions.

use scarpia_engine::internal::{Datum, Fault, Fields, MAX_VALUE_SIZE, Revision, fit};
use scarpia_grammar::yaml::{Kind, Node, parse_float};
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::internal::Constants;
use scarpia_ir::{Definition, Map, Schema, Text, Types, Value};

use super::Reader;
use crate::failure::Failure;

/// The schema keeps the text of a version such as `1.10`, which YAML takes for a number.
fn value_of(node: Node, schema: Option<&Schema>, types: &Types) -> Result<Value, Failure> {
    let declared = schema.and_then(|schema| types.data.get(&schema.type_id));
    let base = declared.map_or(schema.map(|schema| &schema.type_id), |declared| declared.base.as_ref());
    let entry = schema.and_then(|schema| schema.entry_schema.as_deref()).or_else(|| declared?.entry_schema.as_deref());
    let too_large = || Failure::new(Code::InvalidLiteral, "the number is too large");
    Ok(match node.kind() {
        Kind::Float if base.is_some_and(|base| *base == "version") => node.text().into(),
        Kind::Bool => node.as_bool().unwrap_or_default().into(),
        Kind::Integer => node.as_integer().ok_or_else(too_large)?.into(),
        Kind::Float => parse_float(node.text()).ok_or_else(too_large)?.into(),
        Kind::String => node.text().into(),
        Kind::List => node.items().iter().map(|item| value_of(item, entry, types)).collect::<Result<_, _>>()?,
        Kind::Map => {
            let entries = node.entries().map(|(key, value)| {
                let field = declared.and_then(|declared| declared.properties.get(key.text())).map(Definition::schema);
                Ok((
                    value_of(key, Some(&plain_version()), types)?.to_text(),
                    value_of(value, field.as_ref().or(entry), types)?,
                ))
            });
            Value::Map(entries.collect::<Result<_, Failure>>()?)
        }
        _ => Value::Null,
    })
}

/// A key keeps its spelling, as a version does.
fn plain_version() -> Schema {
    scarpia_ir::build!(Schema { type_id: "version".into() })
}

pub(super) fn typed_value(node: Node, definition: Option<&Definition>, types: &Types) -> Result<Value, Failure> {
    let schema = definition.map(Definition::schema);
    let value = Datum::plain(value_of(node, schema.as_ref(), types)?);
    if value.size().is_none() {
        return Err(Failure::new(Code::LimitExceeded, format!("the value has more than {} MiB", MAX_VALUE_SIZE >> 20)));
    }
    schema
        .map_or(Ok(value.value.clone()), |schema| fit(types, &schema, &value.value, &mut Constants(None)))
        .map_err(|misfit| Fault::from(misfit).into())
}

impl<'r> Reader<'r> {
    /// Reads a payload, outputs or a workflow's inputs. `kind` is what one field is called, and `of` is what has them.
    /// With no definitions, any field is right.
    pub(super) fn fields(
        &mut self,
        node: Option<Node<'r>>,
        definitions: Option<&Map<Definition>>,
        revision: &Revision,
        (kind, of): (&str, &str),
    ) -> Fields {
        let mut fields = Vec::new();
        let (holder, unknown_code) = match kind {
            "output" => ("`outputs`", Code::UnknownOutput),
            "input" => ("`inputs`", Code::UnknownInput),
            _ => ("`payload`", Code::UnknownProperty),
        };
        for (key, value) in self.entries(node, holder) {
            let name = key.text();
            let definition = definitions.and_then(|all| all.get(key.text()));
            if let (Some(all), None) = (definitions, definition) {
                let unknown = Diagnostic::new(unknown_code, key.span(), format!("`{of}` has no {kind} `{name}`"));
                self.report::<()>(among(unknown, name, all.keys()));
                continue;
            }
            let is_secret = definition.is_some_and(|it| revision.secrets().is_secret(it));
            self.secrets.extend(is_secret.then(|| value.range()));
            match typed_value(value, definition, &revision.ir().types) {
                Ok(value) => fields.push((name, Datum::new(value, is_secret))),
                Err(fault) => {
                    let mut error = Diagnostic::new(
                        fault.code,
                        value.span(),
                        format!("{kind} `{name}` of `{of}`: {}", fault.message),
                    );
                    if value.is_plain()
                        && !is_secret
                        && definition.is_some_and(|it| it.type_id == "string")
                        && value.kind() != Kind::String
                    {
                        error = error.replace("put it in quotes", format!("\"{}\"", value.text()));
                    }
                    self.report::<()>(error);
                }
            }
        }
        fields.into_iter().collect()
    }
}

/// Adds the name that was probably meant, or else all names if they are few.
pub(super) fn among<'n>(diagnostic: Diagnostic, written: &str, known: impl Iterator<Item = &'n Text>) -> Diagnostic {
    let known: Vec<&str> = known.map(Text::as_str).collect();
    let listed = scarpia_query::bind::suggest(written, known.iter().copied());
    listed.into_iter().fold(diagnostic, Diagnostic::help).suggest(written, known)
}
