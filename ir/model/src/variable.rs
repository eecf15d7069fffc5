//! Names the variables through which values reach a script or a target: takes any name, and gives one that a shell has.

/// The name with `_` for each character that a variable cannot have.
pub fn variable(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| !c.is_ascii_digit()) { name } else { format!("_{name}") }
}

/// The environment variable that gives an open input its value.
pub fn input_variable(input: &str) -> String {
    format!("SCARPIA_INPUT_{}", variable(input))
}
