//! Reads the `occurrences` of a Simple Profile capability or requirement: a range, or one integer.

use crate::report::Report;
use crate::report::at;
use scarpia_grammar::Code;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;

#[derive(Clone, Copy)]
pub struct Occurrences {
    pub min: u64,
    pub max: Option<u64>,
}

impl Occurrences {
    /// `None` if it is malformed.
    pub fn read(node: Node<'_>) -> Option<Self> {
        let bound = |node: Node<'_>| u64::try_from(node.as_integer()?).ok();
        let [low, high] = node.items().exactly().unwrap_or([node, node]);
        let min = bound(low)?;
        let max = if high.text() == "UNBOUNDED" { None } else { Some(bound(high).filter(|max| *max >= min)?) };
        Some(Self { min, max })
    }

    /// Reads those of an assignment, which may only narrow the upper bound of the definition.
    pub fn assigned<'a>(node: Node<'a>, defined_max: Option<u64>, report: &mut Report<'a>) -> Option<Self> {
        let Some(own) = Self::read(node) else {
            if node.kind() != Kind::Invalid {
                let diagnostic = at(Code::NonstandardValue, node, "this is not a range, so it has no effect");
                report.add(diagnostic.help("write two bounds in order, such as `[ 2, 2 ]` or `[ 1, UNBOUNDED ]`"));
            }
            return None;
        };
        if let Some(defined) = defined_max.filter(|defined| own.max.is_none_or(|max| max > *defined)) {
            let message = format!("this range goes past that of the definition, which ends at {defined}");
            report.add(at(Code::NonstandardValue, node, message));
        }
        Some(own)
    }

    /// How many relationships a requirement assignment makes: the fewest allowed, but one rather than none.
    pub fn count(self) -> u64 {
        self.min.max(1).min(self.max.unwrap_or(u64::MAX))
    }
}
