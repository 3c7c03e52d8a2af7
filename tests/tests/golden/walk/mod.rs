//! The golden walks.
//!
//! They use only the public API of the core, parry and rapier crates, and no file, clock or thread,
//! so they can be built for any target. Inputs come from integers, arithmetic and square roots, whose
//! bits IEEE 754 fixes. Do not add trigonometry, or `f32` quaternion products, which use SIMD.

mod levels;
mod numbers;
mod play;
mod record;
mod sections;
mod worlds;

pub use play::Section;
pub use record::Record;
pub use sections::sections;
pub use worlds::{Parry, Rapier};
