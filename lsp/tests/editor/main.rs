//! Asks the server, in this process, about unfinished texts in which `$0` marks the cursor.

mod actions;
mod companions;
mod completion;
mod cuts;
mod diagnostics;
mod harness;
mod hover;
mod navigation;
mod overview;
mod protocol;
mod signatures;
mod slips;
mod syntax_errors;
mod variables;
mod workspace;
