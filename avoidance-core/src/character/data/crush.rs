//! What a crushed character remembers.

use glam::{DQuat, DVec3, Vec3};

use crate::error::{self, Error};
use crate::tolerances::SAME_SIDE_COS;

/// Crushers that come in turn from more sides than this are not told apart.
const MAX_SIDES: usize = 4;

/// The unit directions in which crushers have pushed it, in the order of their coming. Unused ones are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Crush([Vec3; MAX_SIDES]);

impl Crush {
    pub fn new(side: Vec3) -> Self {
        let mut sides = [Vec3::ZERO; MAX_SIDES];
        sides[0] = side;
        Self(sides)
    }

    /// Adds `side`, unless one like it is known. With no room left, it replaces the latest.
    pub fn add(&mut self, side: Vec3) {
        if self.0.iter().all(|known| known.dot(side) < SAME_SIDE_COS) {
            self.0[self.sides().count().min(MAX_SIDES - 1)] = side;
        }
    }

    /// The same sides of a crusher that has made this `turn`.
    pub fn turned(self, turn: DQuat) -> Self {
        Self(self.0.map(|side| (turn * side.as_dvec3()).as_vec3()))
    }

    pub fn first(self) -> DVec3 {
        self.0[0].as_dvec3()
    }

    pub fn sides(self) -> impl Iterator<Item = DVec3> {
        (self.0.into_iter().filter(|&it| it != Vec3::ZERO)).map(|it| it.as_dvec3())
    }

    pub fn validate(self) -> Result<(), Error> {
        (self.0.into_iter()).try_for_each(|it| error::finite_vector("the crush", it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_distinct_sides_and_never_forgets_the_first() {
        let mut crush = Crush::new(Vec3::X);
        crush.add(Vec3::new(1.0, 0.1, 0.0).normalize());
        assert_eq!(crush.sides().count(), 1);
        for side in [Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            crush.add(side);
        }
        assert!(
            crush
                .sides()
                .eq([DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_Z])
        );
    }
}
