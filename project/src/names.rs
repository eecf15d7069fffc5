//! What the name of a file says about it.

/// Where a CSAR may have its TOSCA.meta. The first is where one is added.
pub const META_PATHS: [&str; 2] = ["TOSCA-Metadata/TOSCA.meta", "TOSCA.meta"];

pub fn has_tosca_extension(name: &str) -> bool {
    ["yaml", "yml", "tosca"].iter().any(|extension| has_extension(name, extension))
}

/// Whether this follows the last dot of the name, in any case.
pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
}
