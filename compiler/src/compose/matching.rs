//! Finds the substituting template for a node: the one picked by hand, or else the best that the catalogs offer.

use std::rc::Rc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::{Code, Diagnostic, Span};
use scarpia_ir::internal::fold;
use scarpia_ir::{Environment, EvalError, Expr, Node, Ref, Substitution, Value};

use super::composition::Composition;
use super::{Composer, Level, Unit};
use crate::Location;
use crate::resolve::Goal;

/// How many refused templates a diagnostic explains.
const SHOWN_REFUSALS: usize = 6;

/// A file with `substitution_mappings`, known only by its text.
#[derive(Clone)]
pub struct Offer {
    file: Location,
    /// Its `node_type`, with no prefix.
    type_name: String,
    place: Span,
}

enum Decision {
    Fits,
    /// Only values that are still open can tell.
    Undecided,
    Refused(String),
}

/// An offer for the node's type.
struct Candidate {
    offer: Offer,
    unit: Rc<Unit>,
    decision: Decision,
    /// How many steps its type is above the node's.
    distance: usize,
}

/// The order of preference among candidates: the least wins, and an earlier field counts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_refused: bool,
    /// Whether the node is itself a part of this template.
    is_cycle: bool,
    distance: usize,
    /// Whether it has no filter and no constants, and so takes any node of its type.
    is_unconditional: bool,
    is_undecided: bool,
}

impl Candidate {
    fn rank(&self, level: &Level) -> Rank {
        let has_condition = |it: &Substitution| it.filter.is_some() || constants(it).next().is_some();
        Rank {
            is_refused: matches!(self.decision, Decision::Refused(_)),
            is_cycle: level.outwards().any(|outer| outer.file == self.offer.file),
            distance: self.distance,
            is_unconditional: !self.unit.ir.substitution.as_ref().is_some_and(has_condition),
            is_undecided: matches!(self.decision, Decision::Undecided),
        }
    }
}

/// Reads the outer node, as far as it is known.
struct OuterNode<'g> {
    composition: &'g Composition,
    node: &'g Node,
}

impl Environment for OuterNode<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        self.composition.outer_value(self.node, reference).expr.as_literal().cloned().ok_or(EvalError::Unknown)
    }
}

fn constants(substitution: &Substitution) -> impl Iterator<Item = (&Ref, &Value)> {
    substitution.properties.iter().filter_map(|mapping| Some((&mapping.outer, mapping.value.as_ref()?)))
}

/// A constant in a property mapping is a condition too, unless the node leaves the property unset.
fn decide(substitution: &Substitution, mut node: OuterNode<'_>) -> Decision {
    let mut decision = Decision::Fits;
    for (outer, wanted) in constants(substitution) {
        match node.read(outer) {
            Ok(value) if value.is_null() || value == *wanted => {}
            Ok(_) => {
                let name = outer.property.as_deref().unwrap_or_default();
                return Decision::Refused(format!("it needs `{name}` to be {wanted}"));
            }
            Err(_) => decision = Decision::Undecided,
        }
    }
    match substitution.filter.as_ref().map(|filter| fold(filter, &mut node)) {
        None | Some(Expr::Literal(Value::Bool(true))) => decision,
        Some(Expr::Literal(_)) => Decision::Refused("its substitution filter is false for the node".into()),
        Some(_) => Decision::Undecided,
    }
}

impl<'c> Composer<'c> {
    /// The file for a node, and what it compiles to by itself. `None` if the node stays as it is.
    pub(super) fn choose(
        &mut self,
        composition: &Composition,
        node: &Node,
        level: &Level,
        place: &Span,
    ) -> Option<(Location, Rc<Unit>)> {
        let pick = self.pick(node, level);
        if pick.is_none() && !node.directives.iter().any(|word| word == "substitute") {
            return None;
        }
        let places = pick.map_or(&self.options.catalogs[..], std::slice::from_ref);
        let offers: Vec<_> = places.iter().map(|place| self.offers_in(place)).collect();
        let lineage = composition.lineage(&node.type_id);
        let mut candidates = Vec::new();
        for offer in offers.iter().flat_map(|offers| offers.iter()) {
            // Simple Profile has short names for its types.
            if lineage.iter().any(|own| own.name.as_ref().is_some_and(|name| name.ends_with(&offer.type_name))) {
                let unit = self.unit(&offer.file, None, place)?;
                let Some(substitution) = &unit.ir.substitution else { continue };
                let wanted = unit.ir.types.node.get(&substitution.node_type);
                if let Some(distance) = wanted.and_then(|wanted| composition.distance(&node.type_id, wanted)) {
                    let decision = decide(substitution, OuterNode { composition, node });
                    candidates.push(Candidate { offer: offer.clone(), unit, decision, distance });
                }
            }
        }
        match (candidates.iter().min_by_key(|candidate| candidate.rank(level)), pick) {
            (Some(best), _) if pick.is_some() || matches!(best.decision, Decision::Fits) => {
                if let Decision::Refused(why) = &best.decision {
                    let message = format!("`{}` is picked for `{}`, but {why}", self.name(&best.offer.file), node.id);
                    self.report(Diagnostic::new(Code::UnfitSubstitute, place.clone(), message));
                }
                return Some((best.offer.file.clone(), best.unit.clone()));
            }
            (_, Some(pick)) => self.report_bad_pick(pick, offers[0].first(), node, place),
            // A check has no input values, and a compilation may yet get them.
            (Some(Candidate { decision: Decision::Undecided, .. }), _) if self.goal == Goal::Check => {}
            _ if self.options.catalogs.is_empty() => {}
            _ => self.report_no_match(&candidates, node, place),
        }
        None
    }

    /// An id wins over a template's name, and a later pick over an earlier one.
    fn pick(&mut self, node: &Node, level: &Level) -> Option<&'c Location> {
        let picks = &self.options.substitutes;
        let mut by_id = None;
        for ((name, file), is_unmet) in picks.iter().zip(&mut self.unmet_picks) {
            if node.id == name.as_str() {
                *is_unmet = false;
                by_id = Some(file);
            }
        }
        let by_name = || picks.iter().rfind(|(name, _)| name.strip_prefix(&level.path) == Some(&node.template));
        by_id.or_else(|| by_name().map(|(_, file)| file))
    }

    /// The substituting templates in a file or a folder, and in the CSARs there.
    fn offers_in(&mut self, place: &Location) -> Rc<[Offer]> {
        let Self { sources, cache, options, .. } = *self;
        let offer = |file: &Location| {
            let parsed = cache.parse(file, sources, &options.limits).ok()?;
            let name = parsed.root()?.field(Key::Service)?.field(Key::Substitution)?.field(Key::Type)?;
            Some(Offer { file: file.clone(), type_name: name.text().rsplit(':').next()?.into(), place: name.span() })
        };
        let find = || {
            let mut archives = sources.list(place, true);
            archives.retain(|file| file.file_name().to_lowercase().ends_with(".csar"));
            archives.sort();
            let folders = [place.clone()].into_iter().chain(archives.iter().filter_map(|archive| archive.member("")));
            let listings: Vec<_> = folders.map(|folder| cache.list(&folder, true, sources)).collect();
            listings.iter().flat_map(|listing| listing.iter()).filter_map(|listed| offer(&listed.location)).collect()
        };
        self.offers.entry(place.clone()).or_insert_with(find).clone()
    }

    fn report_bad_pick(&mut self, pick: &Location, offer: Option<&Offer>, node: &Node, place: &Span) {
        // Its own errors may be why it offers nothing.
        if offer.is_none() && self.sources.list(pick, true).is_empty() && self.unit(pick, None, place).is_none() {
            return;
        }
        let message = format!("`{}` cannot stand in for `{}`, which is a `{}`", self.name(pick), node.id, node.type_id);
        let diagnostic = Diagnostic::new(Code::InvalidMapping, place.clone(), message);
        self.report(match offer {
            Some(offer) => diagnostic.related(offer.place.clone(), "it stands in for this type"),
            None => diagnostic.note("it has no `substitution_mappings`"),
        });
    }

    fn report_no_match(&mut self, candidates: &[Candidate], node: &Node, place: &Span) {
        let why = match candidates {
            [] => format!("no template of the catalog stands in for a `{}`", node.type_id),
            [Candidate { decision: Decision::Refused(why), offer, .. }] => {
                format!("`{}` has its type, but {why}", self.name(&offer.file))
            }
            _ => format!("no substitution filter for a `{}` is known to hold for it", node.type_id),
        };
        let mut diagnostic =
            Diagnostic::new(Code::NoSubstitute, place.clone(), format!("`{}` stays abstract: {why}", node.id));
        for Candidate { offer, decision, .. } in candidates.iter().take(SHOWN_REFUSALS) {
            let why = match decision {
                Decision::Fits => "it fits, unless a narrower template does",
                Decision::Undecided => "its filter reads a value that is not known at compile time",
                Decision::Refused(why) => why,
            };
            diagnostic = diagnostic.related(offer.place.clone(), why);
        }
        let help = format!("add a template to the catalog, or pick one with `--substitute {}=FILE`", node.id);
        self.report(diagnostic.help(help));
    }
}
