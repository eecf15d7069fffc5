//! Follows a path through the graph to a slot, and on into its value.

use std::ops::Range;

use scarpia_grammar::expression::{Expression, Kind, Segment};
use scarpia_ir::internal::Base;
use scarpia_ir::{Builtin, Expr, Map, Schema, Text, Value, Variable};

use super::members::Section;
use super::outside::Outside;
use super::types::{list_of, plain};
use super::{Bound, ErrorKind, Failure, Outcome, Scope};
use crate::{Entity, Existence, Owner, Part};

/// The names at which a path can start.
pub(super) const ROOTS: [&str; 6] = ["self", "source", "target", "nodes", "inputs", "outputs"];

/// How far a path has come.
#[derive(Clone)]
pub(super) enum Place<'g> {
    Nodes,
    Inputs,
    Outputs,
    Owner(Owner<'g>),
    Section(Owner<'g>, Section),
    /// The instances of a template, or the relationships of a requirement, before an index picks from them.
    Instances(Text, Vec<Entity>),
    /// After `[*]`.
    Each(Vec<Place<'g>>),
    /// After `[*]`, where the count gives no instances to list. One of them still tells the names and types.
    Unlisted(Unlisted, Box<Place<'g>>),
    Value(Bound),
    /// A target that only a snapshot knows of, or a part of one.
    Outside(Outside<'g>),
    /// Past a requirement that has no target. Whatever follows is unset.
    Beyond,
}

/// Why `[*]` has no instances to list.
#[derive(Clone, Copy)]
pub(super) enum Unlisted {
    Empty,
    /// Only run time knows the count.
    Unknown,
}

impl Unlisted {
    /// The list, given what one of its entries would be. That stays in it, so that a secret is seen to be read.
    pub fn list_of(self, example: Bound) -> Bound {
        let never = Expr::call(Builtin::Keep, None, vec![Expr::Literal(false.into()), example.expr]);
        let expr = match self {
            Self::Empty => never,
            // No reader knows this variable.
            Self::Unknown => Expr::call(Builtin::Concat, None, vec![Expr::Variable(Variable::Inputs), never]),
        };
        Bound { expr, schema: list_of(example.schema) }
    }
}

pub(super) fn entity(entity: Entity) -> Place<'static> {
    Place::Owner(Owner { entity, part: Part::Whole })
}

pub(super) fn constant(value: impl Into<Value>, type_id: &str) -> Place<'static> {
    Place::Value(Bound { expr: Expr::Literal(value.into()), schema: plain(type_id) })
}

pub(super) fn unknown(
    message: String,
    name: &str,
    at: &Range<usize>,
    known: impl IntoIterator<Item = Text>,
) -> Box<Failure> {
    Failure::new(ErrorKind::UnknownName, at, message).among(name, known)
}

pub(super) fn names<T>(map: &Map<T>) -> Vec<Text> {
    map.keys().cloned().collect()
}

impl<'g> Scope<'_, 'g> {
    pub(super) fn path(&mut self, segments: &[Segment], range: &Range<usize>) -> Outcome {
        let is_shared = segments.iter().enumerate().all(|(position, segment)| match segment {
            Segment::Name(name, _) => {
                position > 0 || !(matches!(name.as_str(), "self" | "source" | "target") || self.item(name).is_some())
            }
            Segment::Index(index) => super::operators::is_literal(index) && !matches!(index.kind, Kind::If(_)),
            Segment::All(_) => true,
        });
        if let Some(bound) = self.binder.shared.get(&(range.start, range.end)) {
            return Ok(bound.clone());
        }
        let bound = self.follow(segments, range).map_err(|it| Box::new(Failure { is_final: is_shared, ..*it }))?;
        Ok(if is_shared { self.share(range, bound) } else { bound })
    }

    /// Where a path ends, which need not be at a value.
    pub(super) fn walk(&mut self, segments: &[Segment], range: &Range<usize>) -> Outcome<Place<'g>> {
        let [Segment::Name(root, at), rest @ ..] = segments else {
            return Err(Failure::new(ErrorKind::Syntax, range, "a path starts at a name".into()));
        };
        let mut place = match self.item(root) {
            Some(item) => self.start_at_item(item.clone(), rest.first()),
            None => self.root(root, at)?,
        };
        for segment in rest {
            place = self.step(place, segment)?;
        }
        Ok(place)
    }

    fn follow(&mut self, segments: &[Segment], range: &Range<usize>) -> Outcome {
        let place = self.walk(segments, range)?;
        let bound = self.finish(place, range)?;
        if self.binder.is_query && self.reader.reads_secret(&bound.expr) {
            let failure = Failure::new(ErrorKind::Sensitive, range, "this value is sensitive".into());
            return Err(failure.help("a query can neither show nor test a sensitive value"));
        }
        Ok(bound)
    }

    fn root(&mut self, name: &str, at: &Range<usize>) -> Outcome<Place<'g>> {
        self.uses_of_self += usize::from(matches!(name, "self" | "source" | "target"));
        Ok(match (name, self.this) {
            ("nodes", _) => Place::Nodes,
            ("inputs", _) => Place::Inputs,
            ("outputs", _) => Place::Outputs,
            ("self", Some(this)) => entity(this),
            ("source" | "target", Some(link @ (Entity::Relationship(_) | Entity::Open(_)))) => self.end(link, name),
            _ => {
                let roots = ["nodes", "inputs", "outputs"].into_iter().chain(self.this.map(|_| "self"));
                let roots = roots.chain(self.items.iter().map(|item| item.name.as_str()));
                let failure = unknown(format!("a path cannot start at `{name}` here"), name, at, roots.map(Text::from));
                let graph = self.reader.graph();
                let types = graph.ir().types.node.values();
                let is_member = ["id", "type", "template", "index"].contains(&name)
                    || types.into_iter().any(|it| it.properties.contains_key(name) || it.attributes.contains_key(name));
                return Err(match self.this {
                    Some(_) if is_member => failure.help(format!("did you mean `self.{name}`?")),
                    _ if !graph.instances(None, name).is_empty() => {
                        failure.help(format!("did you mean `nodes.{name}`, or the string \"{name}\"?"))
                    }
                    _ if scarpia_grammar::nearest(name, ["self", "nodes", "inputs", "outputs"]).is_none() => failure
                        .help(format!(
                            "a path starts at `self`, `nodes`, `inputs` or `outputs`; a string needs quotes: \"{name}\""
                        )),
                    _ => failure,
                });
            }
        })
    }

    /// The source or the target of a relationship.
    pub(super) fn end(&self, link: Entity, which: &str) -> Place<'g> {
        let graph = self.reader.graph();
        if which == "source" {
            return graph.source(link).map_or(Place::Beyond, |node| entity(Entity::Node(node)));
        }
        match (self.reader.target(link), link) {
            (Some((id, _)), _) if let Some(target) = graph.entity(id) => entity(target),
            (Some((id, _)), Entity::Open(at)) => Place::Outside(Outside::new(id, &graph.ir().open_requirements[at])),
            _ => Place::Beyond,
        }
    }

    pub(super) fn step(&mut self, place: Place<'g>, segment: &Segment) -> Outcome<Place<'g>> {
        let (name, at) = match segment {
            Segment::Name(name, at) | Segment::Index(Expression { kind: Kind::String(name), range: at }) => {
                (Some(name.as_str()), at)
            }
            Segment::Index(Expression { range: at, .. }) | Segment::All(at) => (None, at),
        };
        match (place, name, segment) {
            (Place::Beyond, ..) => Ok(Place::Beyond),
            (Place::Outside(outside), Some(name), _) => outside.step(self.reader.graph(), name, at),
            (Place::Each(places), ..) => {
                places.into_iter().map(|place| self.step(place, segment)).collect::<Outcome<_>>().map(Place::Each)
            }
            (Place::Instances(_, all), _, Segment::All(_)) => {
                let is = |it: &Entity, existence| self.reader.existence_at(*it) == existence;
                let existing: Vec<_> =
                    all.iter().filter(|it| is(it, Existence::Present)).map(|it| entity(*it)).collect();
                Ok(match all.first() {
                    Some(first) if all.iter().any(|it| is(it, Existence::Unknown)) => {
                        Place::Unlisted(Unlisted::Unknown, Box::new(entity(*first)))
                    }
                    Some(first) if existing.is_empty() => Place::Unlisted(Unlisted::Empty, Box::new(entity(*first))),
                    _ => Place::Each(existing),
                })
            }
            (Place::Unlisted(why, example), ..) => Ok(Place::Unlisted(why, Box::new(self.step(*example, segment)?))),
            (Place::Instances(name, all), None, Segment::Index(index)) => self.pick(&name, &all, index),
            (Place::Instances(name, all), ..) => match all[..] {
                [] => Ok(Place::Beyond),
                [only] => self.step(entity(only), segment),
                _ => Err(Failure::mismatch(at, format!("`{name}` has {} instances, so it needs an index", all.len()))
                    .help(format!("write `{name}[0]` for one of them, or `{name}[*]` for a list of all"))),
            },
            (Place::Value(whole), ..) => self.inside(whole, name, segment).map(Place::Value),
            (Place::Nodes, Some(name), _) => self.template(name, at),
            (Place::Inputs, Some(name), _) => {
                let inputs = &self.reader.graph().ir().inputs;
                let missing = || unknown(format!("there is no input `{name}`"), name, at, names(inputs));
                Ok(Place::Value(Bound {
                    expr: Expr::Input(name.into()),
                    schema: inputs.get(name).ok_or_else(missing)?.schema(),
                }))
            }
            (Place::Outputs, Some(name), _) => self.output(name, at),
            (Place::Owner(owner), Some(name), _) => self.member(owner, name, at),
            (Place::Section(owner, section), Some(name), _) => self.in_section(owner, section, name, at),
            _ => Err(Failure::mismatch(at, "expected a name here, not an index".into())),
        }
    }

    fn template(&self, name: &str, at: &Range<usize>) -> Outcome<Place<'g>> {
        let graph = self.reader.graph();
        match (graph.instances(None, name), graph.node_position(name)) {
            ([], Some(node)) => Ok(entity(Entity::Node(node))),
            ([], None) => {
                Err(unknown(format!("there is no node template `{name}`"), name, at, graph.templates().cloned()))
            }
            (all, _) => Ok(Place::Instances(name.into(), all.iter().copied().map(Entity::Node).collect())),
        }
    }

    fn output(&self, name: &str, at: &Range<usize>) -> Outcome<Place<'g>> {
        let outputs = &self.reader.graph().ir().outputs;
        let slot = outputs
            .get(name)
            .ok_or_else(|| unknown(format!("there is no output `{name}`"), name, at, names(outputs)))?;
        let expr = slot.expr.clone().unwrap_or_else(|| Expr::Literal(slot.value.clone().unwrap_or_default()));
        // The expression stands in for the slot, and does not carry the slot's own mark.
        if self.reader.graph().is_sensitive(slot) && !self.reader.reads_secret(&expr) {
            return Err(Failure::new(ErrorKind::Sensitive, at, format!("output `{name}` is sensitive")));
        }
        Ok(Place::Value(Bound { expr, schema: slot.schema() }))
    }

    /// The index may be computed, as long as it is known now.
    fn pick(&mut self, name: &str, all: &[Entity], index: &Expression) -> Outcome<Place<'g>> {
        let expr = self.expect(index, &plain("integer"))?.expr;
        let Some(wanted) = scarpia_ir::evaluate(&expr, &mut self.reader.fresh()).ok().and_then(|it| it.as_i64()) else {
            return Err(Failure::mismatch(&index.range, "the value of this index is not known".into()));
        };
        match usize::try_from(wanted).ok().and_then(|wanted| all.get(wanted)) {
            Some(found) => Ok(entity(*found)),
            None if all.is_empty() => Ok(Place::Beyond),
            None => {
                Err(Failure::new(ErrorKind::UnknownName, &index.range, format!("`{name}` has no instance {wanted}"))
                    .help(format!("its indexes run from 0 to {}", all.len() - 1)))
            }
        }
    }

    /// A field, a key or an index of a value.
    fn inside(&mut self, whole: Bound, name: Option<&str>, segment: &Segment) -> Outcome {
        let (at, base) = (segment.range(), self.base(&whole.schema));
        let key = |name: &str| Expr::Literal(name.into());
        let (key, schema): (Expr, Schema) = match (base, name, segment) {
            (Base::List, _, Segment::All(_)) => return Ok(whole),
            (_, Some(name), _) if whole.schema.type_id == ARTIFACT => {
                let fields = ["digest", "file", "version"];
                if !fields.contains(&name) {
                    return Err(unknown(format!("an artifact has no `{name}`"), name, &at, fields.map(Text::from)));
                }
                (key(name), plain("string"))
            }
            (Base::Record, Some(name), _) => {
                let fields = self.data_type(&whole.schema).map(|data| data.properties.clone()).unwrap_or_default();
                let message = || format!("data type `{}` has no field `{name}`", whole.schema.type_id);
                (key(name), fields.get(name).ok_or_else(|| unknown(message(), name, &at, names(&fields)))?.schema())
            }
            (Base::Map | Base::Any, Some(name), _) => (key(name), self.entry(&whole.schema)),
            (Base::List, None, Segment::Index(index)) => {
                (self.expect(index, &plain("integer"))?.expr, self.entry(&whole.schema))
            }
            (Base::Map | Base::Record | Base::Any, None, Segment::Index(index)) => {
                (self.value(index, None).expr, self.entry(&whole.schema))
            }
            _ => {
                let lacks = name.map_or("entries".into(), |name| format!("field `{name}`"));
                return Err(Failure::mismatch(&at, format!("{} has no {lacks}", self.describe(&whole.schema))));
            }
        };
        if depth(&whole.expr) >= scarpia_grammar::expression::MAX_DEPTH {
            return Err(Failure::mismatch(&at, "this path is too long".into()));
        }
        Ok(Bound { expr: Expr::call(Builtin::Get, None, vec![whole.expr, key]), schema })
    }

    pub(super) fn finish(&mut self, place: Place<'g>, range: &Range<usize>) -> Outcome {
        match place {
            Place::Value(bound) => Ok(bound),
            Place::Beyond => {
                self.gaps += 1;
                Ok(Bound { expr: Expr::default(), schema: plain("any") })
            }
            Place::Outside(outside) if let Some(id) = outside.id() => {
                self.finish(constant(id.clone(), "string"), range)
            }
            Place::Unlisted(why, example) => Ok(why.list_of(self.finish(*example, range)?)),
            Place::Owner(Owner { entity, part: Part::Whole })
                if self.reader.existence_at(entity) == Existence::Absent =>
            {
                self.finish(constant(Value::Null, "string"), range)
            }
            Place::Owner(Owner { entity, part: Part::Whole }) => {
                self.finish(constant(self.reader.graph().id(entity).clone(), "string"), range)
            }
            Place::Instances(_, all) if all.len() == 1 => self.finish(entity(all[0]), range),
            Place::Instances(_, all) if all.is_empty() => self.finish(constant(Value::Null, "any"), range),
            Place::Instances(name, _) => Err(Failure::mismatch(range, format!("`{name}` has several instances"))
                .help(format!("write `{name}[*]` for a list of all"))),
            Place::Each(places) if places.is_empty() => {
                self.gaps += 1;
                Ok(Bound { expr: Expr::Literal(Value::from_iter([])), schema: list_of(plain("any")) })
            }
            Place::Each(places) => {
                let items = places.into_iter().map(|place| self.finish(place, range)).collect::<Outcome<_>>()?;
                Ok(self.list(items))
            }
            _ => Err(Failure::mismatch(range, "this path stops short of a value".into()).help("add `.NAME`")),
        }
    }
}

/// The type of what an artifact reads as.
pub(super) const ARTIFACT: &str = "map of an artifact's digest, file and version";

/// How many calls deep the first argument goes.
fn depth(expr: &Expr) -> usize {
    std::iter::successors(Some(expr), |expr| expr.args().first()).count()
}
