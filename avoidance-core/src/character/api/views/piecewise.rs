//! A cast that passes some pieces of a collider and stops at others.
//!
//! A world's cast can leave out only whole colliders. So among such pieces this one advances by
//! overlaps, each as far as is sure to be free.

use core::fmt::Debug;

use glam::Vec3;

use crate::contract::{Hit, Overlap, PhysicsQuery};
use crate::geometry::Capsule;

/// A cast advances at most this often.
pub(super) const MAX_ADVANCES: usize = 64;

pub(super) struct PiecewiseCast<'a, Id> {
    pub world: &'a dyn PhysicsQuery<ColliderId = Id>,
    /// How far ahead one advance looks.
    pub margin: f32,
    /// A gap that is only rounding.
    pub noise: f32,
    pub accept: &'a dyn Fn(Id) -> bool,
    /// Whether a piece stops the capsule that has arrived at it.
    pub is_solid: &'a dyn Fn(&Capsule, &Overlap<Id>) -> bool,
}

/// What lies just ahead.
enum Advance<Id> {
    /// No piece is near, so a plain cast finds the next.
    Clear,
    /// It can go this far and meet nothing solid.
    By(f32),
    Arrived(Hit<Id>),
}

impl<Id: Copy + Eq + Debug> PiecewiseCast<'_, Id> {
    /// The first hit on a solid piece. If the advances run out, the error is the distance known to be free.
    pub fn run(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
    ) -> Result<Option<Hit<Id>>, f32> {
        let (mut travelled, half_margin) = (0.0, self.margin / 2.0);
        for _ in 0..MAX_ADVANCES {
            let here = capsule.translated(direction * travelled);
            travelled += match self.advance(&here, direction) {
                Advance::Arrived(hit) => {
                    let hit = farther_by(hit, travelled);
                    return Ok((hit.distance <= distance).then_some(hit));
                }
                Advance::By(length) => length,
                Advance::Clear => {
                    let left = distance - travelled;
                    match (self.world).capsule_cast(&here, direction, left, self.accept) {
                        Some(hit) => (hit.distance - half_margin).max(half_margin),
                        None => return Ok(None),
                    }
                }
            };
            if travelled > distance {
                return Ok(None);
            }
        }
        Err(travelled)
    }

    /// How far `capsule` can go by what lies within the margin of it.
    fn advance(&self, capsule: &Capsule, direction: Vec3) -> Advance<Id> {
        let (mut is_clear, mut first) = (true, None::<(Hit<_>, f32)>);
        let wide = capsule.with_radius(capsule.radius() + self.margin);
        self.world.overlap_capsule(&wide, &mut |overlap| {
            if !(self.accept)(overlap.collider) {
                return;
            }
            is_clear = false;
            let (gap, closing) = (self.margin - overlap.depth, -overlap.normal.dot(direction));
            // Whether a piece is solid depends on where it is met, so it is asked only on arrival.
            let arrived = Overlap {
                depth: -gap,
                ..overlap
            };
            if closing <= 0.0 || gap <= self.noise && !(self.is_solid)(capsule, &arrived) {
                return;
            }
            let distance = gap.max(0.0) / closing;
            let hit = Hit::new(overlap.collider, distance, overlap.point, overlap.normal);
            if first.is_none_or(|(known, _)| hit.precedes(&known)) {
                first = Some((hit, gap));
            }
        });
        match first {
            Some((hit, gap)) if gap <= self.noise => Advance::Arrived(hit),
            Some((hit, _)) => Advance::By(hit.distance.min(self.margin)),
            None if is_clear => Advance::Clear,
            None => Advance::By(self.margin),
        }
    }
}

/// `hit` as seen from a start that is `distance` farther back.
pub(super) fn farther_by<Id: Copy>(hit: Hit<Id>, distance: f32) -> Hit<Id> {
    Hit::new(hit.collider, distance + hit.distance, hit.point, hit.normal)
}

/// The earlier of two hits, and `a` in a tie.
pub(super) fn earlier<Id: Copy>(a: Option<Hit<Id>>, b: Option<Hit<Id>>) -> Option<Hit<Id>> {
    b.filter(|b| a.is_none_or(|a| b.precedes(&a))).or(a)
}
