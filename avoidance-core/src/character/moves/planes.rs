//! Turning what the capsule touches into the planes that the solver works on.

use core::fmt::Debug;

use glam::DVec3;

use super::nearest;
use crate::character::context::CharacterContext;
use crate::character::ground::{Footing, Touch};
use crate::stages::NearContact;
use crate::support::List;
use crate::support::math::sqrt;
use crate::tolerances::{MIN_SUPPORT_UP_DOT, SAME_FACE, VERTICAL, same_normal};

/// A full contact set, and some walls of earlier looks.
const MAX_PLANES: usize = 18;

/// A foot rests on an edge at most this share of the radius from its axis. Beyond, the tangent is vertical.
const MAX_OFFSET: f64 = 1.0 - 1e-5;

/// Two touches within this share of the radius are on one spot of an edge or a curve.
const SAME_SPOT: f32 = 0.1;

/// What a plane stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source<Id> {
    /// A touch of the latest look, and what it is. `None` if it is not in the way, and so not worth a probe.
    Seen(NearContact<Id>, Option<Touch>),
    /// A wall that an earlier look has met.
    Met(NearContact<Id>),
    /// The end of the ground, for the ledge guard.
    Ledge,
    /// A floor that holds nothing: the height at which the capsule moves where it finds no ground.
    Air,
}

pub(super) type Plane<Id> = nearest::Plane<Source<Id>>;
pub(super) type Planes<Id> = List<Plane<Id>, MAX_PLANES, 5>;

impl<Id: Copy> Source<Id> {
    #[inline]
    pub fn near(&self) -> Option<&NearContact<Id>> {
        match self {
            Self::Seen(near, _) | Self::Met(near) => Some(near),
            Self::Ledge | Self::Air => None,
        }
    }
}

/// One look at the world, on a move from `footing` toward `target`.
pub(super) struct Look<'a> {
    pub footing: &'a Footing<'a>,
    pub target: DVec3,
    /// Where the feet are for it, from the start.
    pub at: DVec3,
    /// How far behind a plane the start may stay.
    pub give: f64,
    /// Whether it starts under a ceiling that it touches. Floors then give too.
    pub is_squeezed: bool,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The plane for `near`. A wall among the `known` planes is not probed again.
    #[inline]
    pub(super) fn plane_of(
        &self,
        near: &NearContact<Id>,
        look: &Look,
        known: &[Plane<Id>],
    ) -> Plane<Id> {
        let feet = look.footing.feet + look.at;
        let touch = self.judge(near, look, known);
        let is_near = near.depth().abs() <= look.give;
        let (normal, depth) = match touch {
            Some(Touch::Riser(top)) => self.riser_tangent(near, feet, top),
            _ if near.is_face || is_near => (near.normal(), near.depth()),
            Some(Touch::Floor | Touch::Rim) => {
                self.resting_tangent(feet, self.exact_point(feet, near))
            }
            _ => self.level_tangent(near),
        };
        let (offset, is_floor) = (
            depth + normal.dot(look.at),
            !matches!(touch, None | Some(Touch::Wall)),
        );
        // Rounding must not push, as that of a platform's pose would, and a slot that fits exactly must not jam.
        let (gap, give) = match is_floor {
            true if self.motion_of(near.collider).is_some() => {
                (self.mover.rounding_along(normal), look.give)
            }
            true if !look.is_squeezed => (0.0, 0.0),
            _ => (0.0, look.give),
        };
        Plane {
            normal,
            offset: offset - offset.clamp(-gap, give),
            is_floor,
            source: Source::Seen(*near, touch),
        }
    }

    #[inline]
    fn judge(&self, near: &NearContact<Id>, look: &Look, known: &[Plane<Id>]) -> Option<Touch> {
        let (normal, feet) = (near.normal(), look.footing.feet + look.at);
        if !self.is_walkable(&near.contact()) && !self.is_forbidden_floor(&near.contact()) {
            if self.is_sure_wall(near, look.footing) {
                return Some(Touch::Wall);
            }
            let is_passed = self.height(normal) <= MIN_SUPPORT_UP_DOT
                && near.depth() <= look.give + self.mover.noise()
                && normal.dot(look.target) >= -SAME_FACE * look.target.length();
            let is_apart = -near.depth() > look.give
                && -near.depth() > -normal.dot(self.horizontal(look.target - look.at));
            if is_passed || is_apart {
                return None;
            }
            // A verdict stands for the whole stride, so that it cannot flip.
            let is_same_wall = |wall: &Plane<Id>| {
                let is_alike = |it: &NearContact<Id>| match it.is_face && near.is_face {
                    true => same_normal(it.normal, normal, SAME_FACE),
                    false => it.point.distance(near.point) <= SAME_SPOT * self.mover.radius as f32,
                };
                wall.source
                    .near()
                    .is_some_and(|it| it.collider == near.collider && is_alike(it))
            };
            if known.iter().any(is_same_wall) {
                return Some(Touch::Wall);
            }
        }
        Some(self.classify(near, feet, look.footing))
    }

    /// The normal and depth of the tangent where the foot, moved straight up or down from `feet`, rests on `point`.
    /// From deep in an edge, the contact's own tangent would lift it far too high.
    pub(super) fn resting_tangent(&self, feet: DVec3, point: DVec3) -> (DVec3, f64) {
        let (arm, radius) = (self.foot(feet) - point, self.mover.radius);
        let offset = self.horizontal(arm).clamp_length_max(MAX_OFFSET * radius);
        let normal = (offset + self.up * sqrt(radius * radius - offset.length_squared())) / radius;
        (normal, radius - normal.dot(arm))
    }

    /// The same for a riser that ends at the height `top`: its own plane, until the foot is over that edge.
    fn riser_tangent(&self, near: &NearContact<Id>, feet: DVec3, top: f64) -> (DVec3, f64) {
        let top = self.up_the_face(self.exact_point(feet, near), near.normal(), top);
        let (on_top, up_dot) = (self.resting_tangent(feet, top), self.height(near.normal()));
        match up_dot > MIN_SUPPORT_UP_DOT && up_dot >= self.height(on_top.0) {
            true => (near.normal(), near.depth()),
            false => on_top,
        }
    }

    /// The normal and depth of the tangent where the capsule, moved straight back, only touches the edge at `near`.
    /// From deep in a low edge, the contact's own tangent would push it far too much.
    fn level_tangent(&self, near: &NearContact<Id>) -> (DVec3, f64) {
        let (normal, radius) = (near.normal(), self.mover.radius);
        let arm = normal * (radius - near.depth());
        let (height, level) = (self.height(arm), self.horizontal(normal));
        if near.depth() <= 0.0 || near.depth() >= radius || level.length_squared() < VERTICAL {
            return (normal, near.depth());
        }
        let aside = level.normalize() * sqrt(radius * radius - height * height);
        let normal = (aside + self.up * height) / radius;
        (normal, radius - normal.dot(arm))
    }
}
