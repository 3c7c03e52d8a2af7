//! Who is compared with whom.

use std::fmt;

use avoidance_conformance::Scene;
use avoidance_conformance::backend::Refused;

use super::timing::Entrant;
use super::walks::HEIGHT;
use super::{name_of, parry, rapier};

/// Builds a mover's world.
type Builder = fn(&Scene) -> Result<Entrant, Refused>;

/// One of the movers in the comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Contender {
    /// The free mover on the stand-alone parry world.
    AvoidanceParry,
    /// The free mover on rapier.
    AvoidanceRapier,
    /// The free mover on avian.
    AvoidanceAvian,
    /// The controller's whole tick on rapier.
    AvoidanceCharacter,
    /// The literal original algorithm, on the stand-alone parry world.
    Original,
    /// rapier's `KinematicCharacterController`, with neither autostep nor snap.
    Rapier,
    /// rapier's `KinematicCharacterController`, with autostep and snap.
    RapierCharacter,
    /// avian's `MoveAndSlide`.
    Avian,
    /// Box3D's mover.
    Box3d,
    /// Jolt's `CharacterVirtual`, which walks stairs and sticks to the floor.
    Jolt,
}

/// A peer, and the mover of ours that does the same job.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub ours: Contender,
    pub peer: Contender,
}

pub const PAIRINGS: [Pairing; 6] = {
    use Contender::*;
    const fn pair(ours: Contender, peer: Contender) -> Pairing {
        Pairing { ours, peer }
    }
    [
        pair(AvoidanceCharacter, Jolt),
        pair(AvoidanceCharacter, RapierCharacter),
        pair(AvoidanceRapier, Rapier),
        pair(AvoidanceAvian, Avian),
        pair(AvoidanceParry, Box3d),
        pair(AvoidanceParry, Original),
    ]
};

impl Contender {
    /// Whether it is this library's.
    pub fn is_ours(self) -> bool {
        PAIRINGS.iter().any(|pairing| pairing.ours == self)
    }

    /// Whether it walks under gravity, with steps and snap. The others only slide.
    pub fn is_character(self) -> bool {
        matches!(
            self,
            Self::AvoidanceCharacter | Self::RapierCharacter | Self::Jolt
        )
    }

    /// The cargo feature to build with, if it is not compiled in.
    pub fn feature(self) -> &'static str {
        match self {
            Self::Jolt => "jolt",
            _ => "peers",
        }
    }

    /// How deep it rests in a surface on purpose, in metres.
    pub fn slop(self) -> f64 {
        match self {
            Self::Box3d => 0.005,
            _ => 0.0,
        }
    }

    /// How far it keeps from a surface with its default settings, in metres.
    pub fn skin(self) -> f64 {
        match self {
            Self::Rapier | Self::RapierCharacter => 0.01 * f64::from(HEIGHT),
            Self::Avian => 0.01,
            Self::Jolt => 0.02,
            _ => 0.0,
        }
    }

    pub fn is_compiled_in(self) -> bool {
        self.builder().is_some()
    }

    /// `None` if its engine is not compiled in.
    pub fn builder(self) -> Option<Builder> {
        Some(match self {
            Self::AvoidanceParry => parry::ours,
            Self::Original => parry::original,
            Self::AvoidanceRapier => rapier::ours,
            Self::AvoidanceCharacter => rapier::our_character,
            Self::Rapier => rapier::controller,
            Self::RapierCharacter => rapier::stepping_controller,
            #[cfg(feature = "avian")]
            Self::AvoidanceAvian => super::avian::ours,
            #[cfg(feature = "avian")]
            Self::Avian => super::avian::move_and_slide,
            #[cfg(feature = "box3d")]
            Self::Box3d => super::box3d::mover,
            #[cfg(feature = "jolt")]
            Self::Jolt => super::jolt::character,
            #[cfg(not(all(feature = "avian", feature = "box3d", feature = "jolt")))]
            _ => return None,
        })
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&name_of(self))
    }
}
