//! Runs the Rust snippets of the README and of every page in `docs/` as doc tests.
//!
//! A Markdown viewer would show rustdoc's hidden `# ` lines, so the pages use comments in their place:
//!
//! | Comment | Effect |
//! |---|---|
//! | a line `<!-- hidden`, lines of code, and a line `-->` | adds that code to the snippet directly below or above it |
//! | `<!-- continues the first snippet -->` | the snippet directly below starts with the code of the page's first |
//!
//! A snippet with no `fn main` may use `?`.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
