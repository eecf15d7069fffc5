//! `scarpia breaking`.

use crate::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> Result<(), Failure> {
    Err(Failure::cannot("run", "breaking", &std::io::ErrorKind::Unsupported.into()))
}
