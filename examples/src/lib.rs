//! The `avoid` runner, and worked ports of the avoidance capsule mover to other engines.

pub mod cli;
mod compare;
pub mod ports;
