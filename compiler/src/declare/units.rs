//! Scalar types: their units, and the arithmetic that converts to the canonical one.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node, parse_float, parse_integer};
use scarpia_ir::internal::DURATION_UNITS;
use scarpia_ir::{Text, Value};

use super::{Base, Refiner, TypeId};
use crate::report::{at, listed};

/// A multiplier, or the number of a scalar. Integers stay exact.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

#[derive(Clone)]
pub struct Units {
    /// The data type of the number.
    pub number: TypeId,
    pub canonical: Text,
    /// Every unit, with every prefix.
    pub all: Vec<(Text, Number)>,
    /// Simple Profile takes a unit in any case, and with no space before it.
    pub is_lenient: bool,
    /// Whether an integer may be written with a fraction of a larger unit, as in `1.5 h`.
    pub takes_fractions: bool,
    bare: Vec<(Text, Number)>,
    prefixes: Vec<(Text, Number)>,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        parse_integer(text).map(Self::Integer).or_else(|| parse_float(text).map(Self::Float))
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// Rounded to 15 digits where floats are involved, so that `1.1 kB` is 1100 and not 1100.0000000000002.
    pub fn times(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) if let Some(product) = a.checked_mul(b) => Self::Integer(product),
            (value, Self::Integer(1)) => value,
            _ => {
                let product = self.as_f64() * other.as_f64();
                Self::Float(if product.fract() == 0.0 {
                    product
                } else {
                    format!("{product:.14e}").parse().unwrap_or(product)
                })
            }
        }
    }

    /// The integer, if that is what it amounts to.
    pub fn whole(self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(value),
            Self::Float(value) => (value.fract() == 0.0 && value.abs() < i64::MAX as f64).then_some(value as i64),
        }
    }

    pub fn to_value(self) -> Value {
        match self {
            Self::Integer(value) => value.into(),
            Self::Float(value) => value.into(),
        }
    }
}

impl Units {
    pub fn find(&self, unit: &str) -> Option<Number> {
        let exact = self.all.iter().find(|(name, _)| name == unit);
        let any_case = || self.all.iter().find(|(name, _)| self.is_lenient && name.eq_ignore_ascii_case(unit));
        exact.or_else(any_case).map(|(_, multiplier)| *multiplier)
    }

    /// The units of Simple Profile's `scalar-unit` types, and of `duration`.
    pub(super) fn builtin(id: TypeId) -> Option<Arc<Self>> {
        use Number::{Float, Integer};
        let decimal =
            |kilo| [("", 1), (kilo, 1000), ("M", 1000_i64.pow(2)), ("G", 1000_i64.pow(3)), ("T", 1000_i64.pow(4))];
        let binary = [("Ki", 1 << 10), ("Mi", 1 << 20), ("Gi", 1 << 30), ("Ti", 1 << 40)];
        let both =
            |kilo| decimal(kilo).into_iter().chain(binary).map(|(prefix, factor)| (prefix, Integer(factor))).collect();
        let (number, bare, prefixes): (_, Vec<_>, Vec<_>) = match id {
            TypeId::SIZE => (TypeId::INTEGER, vec![("B", Integer(1))], both("k")),
            TypeId::BITRATE => (TypeId::FLOAT, vec![("bps", Integer(1)), ("Bps", Integer(8))], both("K")),
            TypeId::FREQUENCY => (
                TypeId::FLOAT,
                vec![("Hz", Integer(1))],
                decimal("k")[..4].iter().map(|&(prefix, factor)| (prefix, Integer(factor))).collect(),
            ),
            TypeId::TIME => {
                let whole =
                    [("s", 1), ("m", 60), ("h", 3600), ("d", 86400)].map(|(unit, seconds)| (unit, Integer(seconds)));
                (
                    TypeId::FLOAT,
                    [&whole[..], &[("ms", Float(1e-3)), ("us", Float(1e-6)), ("ns", Float(1e-9))]].concat(),
                    vec![],
                )
            }
            TypeId::DURATION => {
                (TypeId::INTEGER, DURATION_UNITS.map(|(unit, size)| (unit, Integer(size))).into(), vec![])
            }
            _ => return None,
        };
        let owned =
            |table: Vec<(&str, Number)>| table.into_iter().map(|(name, factor)| (name.into(), factor)).collect();
        let mut units = Self {
            number,
            canonical: bare[0].0.into(),
            all: vec![],
            is_lenient: id != TypeId::DURATION,
            takes_fractions: id == TypeId::DURATION,
            bare: owned(bare),
            prefixes: owned(prefixes),
        };
        units.combine();
        Some(Arc::new(units))
    }

    fn combine(&mut self) {
        let prefixed = self.bare.iter().flat_map(|(unit, size)| {
            self.prefixes.iter().map(move |(prefix, factor)| (format!("{prefix}{unit}").into(), factor.times(*size)))
        });
        // A table of prefixes may lack the empty one, and the unit is still a unit.
        let has_empty_prefix = self.prefixes.iter().any(|(prefix, _)| prefix.is_empty());
        self.all = self.bare.iter().filter(|_| !has_empty_prefix).cloned().chain(prefixed).collect();
    }
}

impl<'a> Refiner<'_, 'a> {
    /// `None` for a type that is no scalar, or whose units are too broken to check values with.
    pub(super) fn units(&mut self, id: TypeId) -> Option<Units> {
        let own = &self.model[id];
        let key = own.key_node()?;
        let body = own.body()?;
        if own.base != Base::Scalar {
            let misplaced = body.entries().find(|(key, _)| {
                matches!(key.key(), Some(Key::Units | Key::Prefixes | Key::CanonicalUnit | Key::DataType))
            });
            if let Some((key, _)) = misplaced.filter(|_| !own.layout.is_incomplete) {
                self.report.add(at(
                    Code::MisplacedKeyname,
                    key,
                    format!("only a type that derives from `scalar` has `{}`", key.text()),
                ));
            }
            return None;
        }
        let inherited = match own.parent? {
            TypeId::SCALAR => None,
            parent => Some(self.model[parent].units.as_deref()?),
        };
        let fresh = || Units {
            number: TypeId::FLOAT,
            canonical: Text::default(),
            all: vec![],
            is_lenient: false,
            takes_fractions: false,
            bare: vec![],
            prefixes: vec![],
        };
        let mut units = inherited.cloned().unwrap_or_else(fresh);
        if let Some(name) = body.field(Key::DataType) {
            units.number = self.number_type(name, inherited)?;
        }
        let is_integer = self.model[units.number].base == Base::Integer;
        let are_units_sound = self.multipliers(&mut units.bare, body.field(Key::Units), is_integer);
        if !(self.multipliers(&mut units.prefixes, body.field(Key::Prefixes), is_integer) && are_units_sound) {
            return None;
        }
        if units.bare.is_empty() {
            self.report.add(at(Code::MissingKeyname, key, format!("scalar type `{}` needs `units`", own.name)));
            return None;
        }
        if let Some((prefixes, _)) = body.entry(Key::Prefixes).filter(|_| units.bare.len() > 1 && inherited.is_none()) {
            let diagnostic =
                at(Code::NonstandardDefinition, prefixes, "with `prefixes`, `units` must have exactly one entry");
            self.report.add(diagnostic.help("write the prefixed units out under `units`"));
        }
        if let Some((prefixes, _)) = body.entry(Key::Prefixes)
            && !units.prefixes.is_empty()
            && units.prefixes.iter().all(|(_, multiplier)| multiplier.as_f64() != 1.0)
        {
            let diagnostic =
                at(Code::NonstandardDefinition, prefixes, "one of the prefixes must have the multiplier 1");
            self.report.add(diagnostic.help("add the empty prefix: `\"\": 1`"));
        }
        units.combine();
        units.canonical = self.canonical_unit(&units, key, body, inherited.is_some())?;
        Some(units)
    }

    fn number_type(&mut self, name: Node<'a>, inherited: Option<&Units>) -> Option<TypeId> {
        let number = self.model.resolve_type(TypeKind::Data, name, self.report)?;
        let problem = match inherited {
            Some(inherited) if inherited.number != number => at(
                Code::InvalidRefinement,
                name,
                format!("the inherited `data_type` is `{}`, and cannot be changed", self.model[inherited.number].name),
            ),
            _ if matches!(self.model[number].base, Base::Integer | Base::Float) => return Some(number),
            _ => at(
                Code::InvalidDefinition,
                name,
                "`data_type` must be `integer` or `float`, or derive from one of them",
            ),
        };
        self.report.add(problem);
        None
    }

    /// Adds a table's entries, and says whether all are sound.
    fn multipliers(&mut self, into: &mut Vec<(Text, Number)>, table: Option<Node<'a>>, is_integer: bool) -> bool {
        let Some(table) = table else { return true };
        let mut problems = Vec::new();
        if table.kind() != Kind::Map {
            problems.push(at(
                Code::WrongShape,
                table,
                format!("this needs a map of multipliers, but it is {}", table.describe()),
            ));
        }
        for (name, multiplier) in table.entries() {
            let number =
                Number::parse(multiplier.text()).filter(|_| matches!(multiplier.kind(), Kind::Integer | Kind::Float));
            let old = into.iter().find(|(unit, _)| unit == name.text()).map(|(_, old)| old.as_f64());
            problems.push(match number {
                _ if name.text().contains(char::is_whitespace) => {
                    at(Code::InvalidDefinition, name, "a unit cannot hold a space")
                }
                None => at(
                    Code::TypeMismatch,
                    multiplier,
                    format!("a multiplier is a number, but this is {}", multiplier.describe()),
                ),
                Some(Number::Float(_)) if is_integer => at(
                    Code::TypeMismatch,
                    multiplier,
                    "the scalar's `data_type` is an integer, so a multiplier must be one too",
                ),
                Some(number) if !(number.as_f64() > 0.0 && number.as_f64().is_finite()) => {
                    at(Code::InvalidDefinition, multiplier, "a multiplier must be above zero")
                }
                Some(number) if old.is_some_and(|old| old != number.as_f64()) => at(
                    Code::InvalidRefinement,
                    multiplier,
                    format!("the inherited multiplier of `{}` cannot be changed", name.text()),
                ),
                Some(number) => {
                    into.extend(old.is_none().then(|| (name.text().into(), number)));
                    continue;
                }
            });
        }
        let is_sound = problems.is_empty();
        problems.into_iter().for_each(|problem| self.report.add(problem));
        is_sound
    }

    fn canonical_unit(&mut self, units: &Units, key: Node<'a>, body: Node<'a>, is_inherited: bool) -> Option<Text> {
        let ones: Vec<&Text> =
            units.all.iter().filter(|(_, size)| size.as_f64() == 1.0).map(|(unit, _)| unit).collect();
        let problem = match (body.field(Key::CanonicalUnit), ones.as_slice()) {
            (Some(name), _) if is_inherited && units.canonical != name.text() => at(
                Code::InvalidRefinement,
                name,
                format!("the inherited canonical unit is `{}`, and cannot be changed", units.canonical),
            ),
            _ if is_inherited => return Some(units.canonical.clone()),
            (Some(name), _) if ones.iter().any(|unit| *unit == name.text()) => return Some(name.text().into()),
            (Some(name), _) if units.find(name.text()).is_some() => {
                at(Code::InvalidDefinition, name, "the canonical unit must have the multiplier 1")
            }
            (Some(name), _) => at(Code::UnknownUnit, name, format!("`{}` is not one of the type's units", name.text()))
                .suggest(name.text(), ones.iter().map(|unit| unit.as_str())),
            (None, [only]) => return Some((*only).clone()),
            (None, []) => at(Code::InvalidDefinition, key, "a scalar type needs a unit with the multiplier 1"),
            (None, _) => {
                let message = format!(
                    "{} all have the multiplier 1, so `canonical_unit` must name one",
                    listed(ones.iter().map(|unit| unit.as_str()))
                );
                at(Code::MissingKeyname, key, message)
            }
        };
        self.report.add(problem);
        None
    }
}
