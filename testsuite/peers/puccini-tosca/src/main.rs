//! Validates one file with the `puccini-tosca` library, and ends with status 1 at the first error.
//!
//! It loads the file and completes its entities. It does not go on to build Floria templates, which
//! is the counterpart of `scarpia compile`.

use std::error::Error;

use compris::annotate::WithAnnotations;
use kutil::std::error::FailFastErrorReceiver;
use puccini_tosca::dialect::tosca_2_0::Dialect;
use puccini_tosca::grammar::{Catalog, SourceID};
use read_url::UrlContext;

// Scarpia's allocator, so that the comparison is not one of allocators.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: puccini-tosca-driver ABSOLUTE_PATH")?;
    let mut catalog = Catalog::default();
    catalog.add_dialect_ref(Dialect::default().into());
    catalog.add_source(Dialect::implicit_source::<WithAnnotations>());

    let (entry, stop) = (SourceID::URL(file.into()), &mut FailFastErrorReceiver);
    catalog
        .load_source_with_annotations::<WithAnnotations, _>(&entry, &UrlContext::new(), stop)
        .and_then(|()| catalog.complete_entities(stop))
        .map_err(|error| error.to_string())?;

    // Freeing the catalog is no part of validating.
    std::process::exit(0)
}
