use std::ops::ControlFlow;

use avoidance_core::geometry::Obstacle;
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit};

use super::piece::Piece;
use super::region::Region;
use super::shapes::{self, EachPiece};
use super::{Colliders, convert};

/// A leg that meets more colliders, pieces and cells than this is given up for a shorter one.
const BUSY_LEG: usize = 128;

/// A leg that meets fewer than this is followed by a longer one.
const IDLE_LEG: usize = BUSY_LEG / 4;

/// No leg is shorter than this share of the way so far, which bounds their number.
const SHORTEST_SHARE: f64 = 1.0 / 4096.0;

/// One cast, and its best hit so far.
pub(super) struct Cast<'c, Id> {
    pub capsule: &'c Capsule,
    pub direction: Vec3,
    /// No hit past this can win.
    pub distance: f32,
    pub best: Option<Hit<Id>>,
}

impl<'c, Id: Copy> Cast<'c, Id> {
    #[inline]
    pub fn new(capsule: &'c Capsule, direction: Vec3, distance: f32) -> Self {
        Self {
            capsule,
            direction,
            distance,
            best: None,
        }
    }

    #[inline]
    pub fn meet(&mut self, piece: &impl Obstacle, collider: Id) {
        if let Some(hit) = piece.sweep(self.capsule, self.direction, self.distance, collider)
            && self.best.is_none_or(|best| hit.precedes(&best))
        {
            self.distance = hit.distance;
            self.best = Some(hit);
        }
    }

    /// Goes through the world in legs, each as long as its bounding box is quiet. So a long cast costs
    /// by what lies along it. Every piece is swept from the start, and the legs change no bit.
    pub fn through<C: Colliders<Id = Id>>(
        mut self,
        colliders: &C,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        let whole = Region::around(self.capsule);
        let size = 2.0 * (whole.radius + whole.axis.half.length());
        let is_sound = (whole.axis.center + size + self.direction.as_dvec3()).is_finite();
        if !is_sound || self.distance.is_nan() {
            return None;
        }
        let (mut done, mut length) = (0.0, f64::INFINITY);
        loop {
            let remaining = f64::from(self.distance.clamp(0.0, f32::MAX / 4.0)) - done;
            let shortest = size
                .max(done * SHORTEST_SHARE)
                .max(f32::MIN_POSITIVE.into());
            length = length.max(shortest).min(remaining);
            let budget = if length > shortest {
                BUSY_LEG
            } else {
                usize::MAX
            };
            let work = self.leg(colliders, accept, done, length, budget);
            if work > budget {
                length /= 4.0;
                continue;
            }
            done += length;
            if length >= remaining || done >= f64::from(self.distance) {
                return self.best;
            }
            if work < IDLE_LEG {
                length *= 2.0;
            }
        }
    }

    /// Meets the pieces along one leg, until the work is over `budget`. Returns the work done.
    fn leg<C: Colliders<Id = Id>>(
        &mut self,
        colliders: &C,
        accept: &dyn Fn(Id) -> bool,
        start: f64,
        length: f64,
        budget: usize,
    ) -> usize {
        let mut region = Region::around(self.capsule);
        region.half_travel = self.direction.as_dvec3() * (0.5 * length);
        region.axis.center += self.direction.as_dvec3() * start + region.half_travel;
        // A hit's distance is rounded, so a piece just past the end may tie with one before it.
        region.radius += (start + length) * f64::from(4.0 * f32::EPSILON);
        let mut work = 0;
        let mut spend = || {
            work += 1;
            if work > budget {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        colliders.near(&region.aabb(), &mut |collider, pose, shape| {
            spend()?;
            if !accept(collider) {
                return ControlFlow::Continue(());
            }
            let mut sink = EachPiece(&mut |piece: Option<&Piece>| {
                if let Some(piece) = piece {
                    self.meet(piece, collider);
                }
                spend()
            });
            shapes::take_apart(shape, &convert::frame(pose), &region, &mut sink)
        });
        work
    }
}
