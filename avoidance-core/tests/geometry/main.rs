//! The exact geometry against a brute-force oracle, and on the cases that movers rely on.

mod cases;
mod oracle;
mod properties;
