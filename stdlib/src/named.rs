//! The profiles that a file imports by name.

/// A profile that 2.0 files import by name: a complete single file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    /// The same for all names of one profile, so it tells whether two imports give the same types.
    pub file_name: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($file:literal) => {
        Profile { file_name: $file, text: include_str!(concat!("../profiles/", $file)) }
    };
}

const SIMPLE_2_0: Profile = embed!("tosca_simple_2_0.yaml");

/// One row for each name. A new profile is a file in profiles/ and a row `("NAME", embed!("FILE"))`.
static PROFILES: &[(&str, Profile)] = &[
    ("org.oasis-open.simple:2.0", SIMPLE_2_0),
    ("org.oasis-open.tosca.simple:2.0", SIMPLE_2_0),
    ("org.oasis-open.simple-tosca:2.0", SIMPLE_2_0),
    ("scarpia.core:1.0", embed!("scarpia_core_1_0.yaml")),
    (crate::kubernetes::NAME, crate::kubernetes::PROFILE),
];

/// The built-in profile that `profile: NAME` imports.
pub fn profile(name: &str) -> Option<Profile> {
    PROFILES.iter().find(|(known, _)| *known == name).map(|&(_, profile)| profile)
}

/// Every name that [`profile`] knows.
pub fn profile_names() -> impl Iterator<Item = &'static str> {
    PROFILES.iter().map(|&(name, _)| name)
}
