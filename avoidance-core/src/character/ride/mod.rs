//! The moving world: what carries the character, what pushes it, and what crushes it. Nothing here changes a tick.
//!
//! One thing is known: a tick ago the character was clear of each collider. So its old place, moved along with a
//! collider, is clear of that collider now. [`movers`] lists those places, [`platform`] tells the ground by them,
//! and [`sweep`] casts from them. Where that finds no room, [`crush`] takes over. [`exit`] is for the overlaps
//! that no motion explains, and [`heap`] for those among other characters.

mod belt;
mod crush;
mod exit;
mod heap;
mod movers;
mod platform;
mod riders;
mod sweep;
mod travel;

pub(super) use belt::belt_over_tick;
pub(super) use exit::Exit;
pub(super) use movers::Movers;
pub(super) use travel::Travel;
