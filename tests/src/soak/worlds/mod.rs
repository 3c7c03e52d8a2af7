//! Small generated worlds that are hard to walk on.

mod cave;
mod park;
mod props;
mod stairs;
mod terrain;

use std::fmt;

use avoidance_core::glam::{Vec3, vec3};
use fastrand::Rng;

use crate::scene::{Collider, Mode, Scene};

/// Metres a second, where no soak gives a speed.
const NEIGHBOUR_SPEED: f32 = 5.0;

/// A kind of world that is generated from a seed: in metres with +Y up, and walled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GeneratedWorld {
    /// Rolling terrain that can be walked everywhere at the default slope limit.
    Gentle,
    /// Bumpy terrain with faces on both sides of that limit.
    Rough,
    /// Jagged terrain with pits of faces that are too steep.
    Craggy,
    /// Tilted boxes, hulls, round props, pebbles and slabs.
    Rubble,
    /// Upright boxes, stacks and low beams.
    Crates,
    /// Solid stairs, some beside walls that lean.
    Stairs,
    /// Stairs of thin treads or round rungs, with gaps between them.
    OpenStairs,
    /// Spiral stairs, some with little headroom.
    SpiralStairs,
    /// One-way kerbs, ramps, stairs and racks.
    Shelves,
    /// Sealed carriages with steps and crates inside, steady or swaying.
    Vehicles,
    /// Sealed cabins that rise or fall, and open decks that come out of a floor.
    Lifts,
    /// Rooms that turn, and discs that turn among still props.
    Turntables,
    /// Doors that swing or slide.
    Doors,
    /// Rams and presses that crush, also inside a vehicle.
    Pistons,
    /// A still room with characters that block each other.
    Crowds,
    /// A room or a vehicle with characters that push each other aside.
    Yielding,
    /// Quarter pipes round a floor with kickers, kerbs and humps.
    Park,
    /// A ring of tunnel in bumpy rock, whose floor curves up into its walls and its roof.
    Cave,
}

impl GeneratedWorld {
    /// Every kind that stands still and is walked alone.
    pub const ALL: &[Self] = &[
        Self::Gentle,
        Self::Rough,
        Self::Craggy,
        Self::Rubble,
        Self::Crates,
        Self::Stairs,
        Self::OpenStairs,
        Self::SpiralStairs,
        Self::Shelves,
        Self::Cave,
    ];

    /// The still kinds of the soak with [`action`](super::Options::action): those, and the park.
    pub const ACTION: &[Self] = &[
        Self::Park,
        Self::Gentle,
        Self::Rough,
        Self::Craggy,
        Self::Rubble,
        Self::Crates,
        Self::Stairs,
        Self::OpenStairs,
        Self::SpiralStairs,
        Self::Shelves,
        Self::Cave,
    ];

    /// Every kind that moves or holds a crowd, with up to a hundred characters.
    pub const MOVING: &[Self] = &[
        Self::Vehicles,
        Self::Lifts,
        Self::Turntables,
        Self::Doors,
        Self::Pistons,
        Self::Crowds,
        Self::Yielding,
    ];

    /// Its name in reports and for `avoid soak --world`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gentle => "gentle",
            Self::Rough => "rough",
            Self::Craggy => "craggy",
            Self::Rubble => "rubble",
            Self::Crates => "crates",
            Self::Stairs => "stairs",
            Self::OpenStairs => "open-stairs",
            Self::SpiralStairs => "spiral-stairs",
            Self::Shelves => "shelves",
            Self::Vehicles => "vehicles",
            Self::Lifts => "lifts",
            Self::Turntables => "turntables",
            Self::Doors => "doors",
            Self::Pistons => "pistons",
            Self::Crowds => "crowds",
            Self::Yielding => "yielding",
            Self::Park => "park",
            Self::Cave => "cave",
        }
    }

    /// The world of this seed, in character mode and with no start or inputs. A
    /// [`Spawner`](super::Spawner) finds starts. One of [`MOVING`](Self::MOVING) has its start and
    /// its neighbours, and is valid once it has inputs.
    pub fn scene(self, seed: u64) -> Scene {
        let random = &mut Rng::with_seed(seed);
        let mut scene = Scene {
            about: format!("The {self} world of seed {seed}."),
            mode: Mode::Character,
            ..Scene::default()
        };
        scene.colliders = match self {
            Self::Gentle => terrain::generate(&terrain::GENTLE, random),
            Self::Rough => terrain::generate(&terrain::ROUGH, random),
            Self::Craggy => terrain::generate(&terrain::CRAGGY, random),
            Self::Rubble => props::rubble(random),
            Self::Crates => props::crates(random),
            Self::Stairs => stairs::solid(random),
            Self::OpenStairs => stairs::open(random),
            Self::SpiralStairs => stairs::spiral(random),
            Self::Shelves => stairs::shelves(random),
            Self::Park => park::generate(random),
            Self::Cave => cave::generate(random),
            _ => {
                super::moving::populate(self, &mut scene, NEIGHBOUR_SPEED, random);
                return scene;
            }
        };
        scene
    }
}

impl fmt::Display for GeneratedWorld {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Four walls whose inner faces are `half` from the origin.
fn walls(half: f32) -> impl Iterator<Item = Collider> {
    const THICKNESS: f32 = 0.2;
    /// From below the deepest pit to above a jump from the highest stair.
    const HEIGHT: f32 = 16.0;
    let length = 2.0 * (half + THICKNESS);
    let wall = move |side: Vec3| {
        let size = Vec3::select(
            side.cmpne(Vec3::ZERO),
            Vec3::splat(THICKNESS),
            Vec3::splat(length),
        );
        Collider::cuboid(size.with_y(HEIGHT)).at(side * (half + THICKNESS / 2.0))
    };
    [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .into_iter()
        .map(wall)
}

/// Those walls round a floor at height 0.
fn yard(half: f32) -> Vec<Collider> {
    let floor = Collider::cuboid(vec3(2.0 * half, 1.0, 2.0 * half)).at([0.0, -0.5, 0.0]);
    walls(half).chain([floor]).collect()
}
