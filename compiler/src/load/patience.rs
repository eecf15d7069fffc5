//! How long a run may search for the slip behind an error. The search rewords errors, and never adds the first one.

use std::sync::Arc;

#[derive(Clone, Default)]
pub enum Patience {
    /// The search goes on until its own budget is spent.
    #[default]
    Full,
    /// It stops once this says that something else waits, which it must then say until the run ends.
    Until(Arc<dyn Fn() -> bool + Send + Sync>),
    /// There is no search, as on a keystroke.
    None,
}

impl Patience {
    pub fn is_spent(&self) -> bool {
        match self {
            Self::Full => false,
            Self::Until(is_awaited) => is_awaited(),
            Self::None => true,
        }
    }
}
