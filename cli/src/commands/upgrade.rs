//! `scarpia upgrade`.

use crate::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<(), Failure> {
    Err(Failure::cannot("run", "upgrade", &std::io::ErrorKind::Unsupported.into()))
}
