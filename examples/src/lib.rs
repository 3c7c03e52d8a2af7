//! The `avoid` runner, and worked ports of the avoidance capsule mover to other engines.

pub mod cli;
mod compare;
#[cfg(doctest)]
mod manual;
pub mod ports;
