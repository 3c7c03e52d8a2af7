//! Small generated worlds that are hard to walk on.

mod props;
mod stairs;
mod terrain;

use std::fmt;

use avoidance_core::glam::{Vec3, vec3};
use fastrand::Rng;

use crate::scene::{Collider, Mode, Scene};

/// A kind of world that is generated from a seed: in metres with +Y up, walled, and from 10 to 25 m
/// across.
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
}

impl GeneratedWorld {
    /// Every kind.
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
        }
    }

    /// The world of this seed, in character mode and with no start or inputs. A
    /// [`Spawner`](super::Spawner) finds starts.
    pub fn scene(self, seed: u64) -> Scene {
        let random = &mut Rng::with_seed(seed);
        let colliders = match self {
            Self::Gentle => terrain::generate(&terrain::GENTLE, random),
            Self::Rough => terrain::generate(&terrain::ROUGH, random),
            Self::Craggy => terrain::generate(&terrain::CRAGGY, random),
            Self::Rubble => props::rubble(random),
            Self::Crates => props::crates(random),
            Self::Stairs => stairs::solid(random),
            Self::OpenStairs => stairs::open(random),
            Self::SpiralStairs => stairs::spiral(random),
            Self::Shelves => stairs::shelves(random),
        };
        Scene {
            about: format!("The {self} world of seed {seed}."),
            mode: Mode::Character,
            ..Scene::of(colliders)
        }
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
