//! The three stages of a move: [`block`], [`slip`] and [`verify`], after [`depenetrate`] has freed an
//! overlapping start. [`slide`] loops over them; [`classic`] runs them on the original's budget.
//!
//! Positions here are `f64`, so that only the position that is returned gets rounded.

mod block;
mod classic;
mod config;
mod contact_set;
mod context;
mod coplanar;
mod depenetrate;
mod observer;
mod outcome;
mod single_plane;
mod slide;
mod slip;
mod solver;
mod sweep;
#[cfg(feature = "alloc")]
mod trace;
mod verify;

pub(crate) use block::{PathSegment, block};
pub(crate) use classic::classic;
pub use config::Config;
pub(crate) use contact_set::{ContactSet, NearContact};
pub(crate) use context::{MoveContext, focused};
pub(crate) use coplanar::add_coplanar;
pub(crate) use depenetrate::{DEPENETRATION_QUERIES, depenetrate, push_out, way_is_free, way_out};
#[cfg(target_family = "wasm")]
pub(crate) use observer::BorrowedObserver;
pub use observer::Observer;
pub use outcome::{Contact, Status};
pub(crate) use outcome::{Contacts, MAX_CONTACTS, clip, clip_moving};
pub(crate) use single_plane::SINGLE_PLANE_QUERIES;
pub(crate) use slide::{SLIDE_QUERIES, Slide};
pub(crate) use slip::{PlaneRules, SlipPlanes, TruePlanes};
pub(crate) use sweep::sweep;
#[cfg(feature = "alloc")]
pub(crate) use trace::Trace;
