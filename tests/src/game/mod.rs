//! One game with every feature on, played through a host's real entry point.
//!
//! The [`suite`](mod@crate::suite) certifies a backend's queries. This certifies the host that runs
//! [`Characters`](avoidance_core::Characters) on them. Implement [`Game`] as a game would use your host, and
//! call [`check`] from a test. [`ParryGame`] is the model.

mod level;
#[cfg(feature = "parry")]
mod parry;
mod scenarios;

use avoidance_core::glam::Vec3;
use avoidance_core::{Controls, Response, Settings};

use self::level::Script;
#[cfg(feature = "parry")]
pub use self::parry::ParryGame;

/// The acceleration with which crates fall.
pub const GRAVITY: f32 = 9.81;

/// A box in the level, along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// Its centre at the start.
    pub center: Vec3,
    /// Half its size.
    pub half_size: Vec3,
    /// What it is.
    pub kind: Kind,
}

/// What a [`Prop`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A plain solid.
    Solid,
    /// A platform that moves at this velocity from the first tick on.
    Lift(Vec3),
    /// A conveyor with this surface velocity.
    Belt(Vec3),
    /// A surface with this grip.
    Ice(f32),
    /// A one-way platform.
    Shelf,
    /// A trigger.
    Coin,
    /// A dynamic body with a friction of 0.5. A host without bodies leaves it out.
    Crate {
        /// In kilograms.
        mass: f32,
        /// At the start.
        velocity: Vec3,
    },
}

impl Kind {
    /// Its surface, unless that is plain.
    pub fn response(&self) -> Option<Response> {
        match *self {
            Self::Belt(velocity) => Some(Response::SOLID.with_surface_velocity(velocity)),
            Self::Ice(grip) => Some(Response::SOLID.with_grip(grip)),
            Self::Shelf => Some(Response::ONE_WAY),
            _ => None,
        }
    }
}

/// What a game reads of a character after a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seen {
    /// Its feet.
    pub position: Vec3,
    /// From tip to tip.
    pub height: f32,
    /// Whether it stands.
    pub is_grounded: bool,
    /// How fast it really moved, relative to its ground.
    pub velocity: Vec3,
    /// The props whose triggers it entered on this tick, by index.
    pub entered: Vec<usize>,
    /// Those that it left.
    pub left: Vec<usize>,
}

/// A game on one host.
pub trait Game: Sized {
    /// Whether the host has dynamic bodies.
    const HAS_BODIES: bool;
    /// All that a rollback restores.
    type Snapshot;

    /// Builds the level, and spawns `people` with their feet at these points. All of them have a motor, detect
    /// triggers and yield, and differ only in mass. Each tick lasts `dt` seconds.
    fn new(props: &[Prop], people: &[(Settings, Vec3)], dt: f32) -> Self;

    /// Moves the lifts, steps the engine, and steps each character by its own of `controls`. Those use only
    /// `stick`, `jump`, `height` and `drop_through`.
    fn tick(&mut self, controls: &[Controls]);

    /// Reads a character, by its index in `people`.
    fn character(&self, index: usize) -> Seen;

    /// The centre of a lift or a crate, by its index in `props`.
    fn prop(&self, index: usize) -> Vec3;

    /// Saves the world and the characters.
    fn save(&self) -> Self::Snapshot;

    /// Rolls back to what was saved.
    fn restore(&mut self, snapshot: &Self::Snapshot);
}

/// Plays the game at 30 and at 60 ticks a second.
///
/// # Panics
///
/// With a list of what did not hold.
#[track_caller]
pub fn check<G: Game>() {
    let mut failures = Vec::new();
    for rate in [30, 60] {
        let script = Script::new(rate, G::HAS_BODIES);
        let found = scenarios::failures(&script, &script.play::<G>());
        failures.extend(found.into_iter().map(|it| format!("at {rate} Hz: {it}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
