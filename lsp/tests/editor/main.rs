//! Asks the server, in this process, about unfinished texts in which `$0` marks the cursor.

mod completion;
mod cuts;
mod diagnostics;
mod harness;
mod hover;
mod navigation;
mod overview;
mod protocol;
mod variables;
