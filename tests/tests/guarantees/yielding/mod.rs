//! Crowds that yield. The oracle judges every step of every member.

mod contract;
mod flow;
mod pressure;
mod rig;

pub use flow::pass_the_door;
pub use rig::SETUPS;
