//! The golden walks.
//!
//! They use only the public API of the core, parry and rapier crates, and no file, clock or thread,
//! so `.ci/same-bits` can build them for any target. Inputs come from integers, arithmetic and square
//! roots, whose bits IEEE 754 fixes. Do not add trigonometry, or `f32` quaternion products, which use SIMD.

mod habits;
mod levels;
mod numbers;
pub mod play;
pub mod record;
mod sections;
mod worlds;

pub use sections::sections;
