//! One look: turning what the capsule touches into the planes that the solver works on.

use core::fmt::Debug;

use glam::DVec3;

use super::way::{Plane, Source, Way};
use crate::character::context::CharacterContext;
use crate::character::ground::Touch;
use crate::stages::NearContact;
use crate::support::math::sqrt;
use crate::tolerances::{
    MIN_SUPPORT_UP_DOT, SAME_FACE, SAME_SIDE_COS, SUPPORT_GAP, VERTICAL, same_normal,
};

/// A foot rests on an edge at most this share of the radius from its axis. Beyond, the tangent is vertical.
const MAX_OFFSET: f64 = 1.0 - 1e-5;

/// Two touches within this share of the radius are on one spot of an edge or a curve.
const SAME_SPOT: f64 = 0.1;

/// In this many looks a wall that is seen again replaces its earlier plane. After that both count, which ends
/// any cycle.
const FORGETFUL_LOOKS: usize = 5;

impl<Id: Copy + Eq + Debug> Way<'_, Id> {
    /// Measures the world from `at`, and makes planes of it. The walls of earlier looks stay.
    #[inline]
    pub(super) fn look(&mut self) {
        let end = &mut self.stride.end;
        match self.at == DVec3::ZERO {
            true => end.copy_from(self.from),
            false => self.context.look_into(end, self.from.at + self.at),
        }
        self.looks += 1;
        for plane in self.planes.iter_mut() {
            if let Source::Seen(near, Some(Touch::Wall)) = plane.source {
                plane.source = Source::Met(near);
            }
        }
        (self.planes).retain(|it| matches!(it.source, Source::Met(_) | Source::Ledge));
        for index in 0..self.stride.end.contacts.len() {
            let near = self.stride.end.contacts[index];
            let plane = self.plane_of(&near);
            if !plane.is_floor && self.looks <= FORGETFUL_LOOKS {
                let is_alike = |it: NearContact<Id>| it.normal.dot(near.normal) > SAME_SIDE_COS;
                (self.planes).retain(|it| !matches!(it.source, Source::Met(it) if is_alike(it)));
            }
            self.planes.push(plane);
        }
    }

    #[inline]
    fn plane_of(&self, near: &NearContact<Id>) -> Plane<Id> {
        let (context, feet, touch) = (self.context, self.from.at + self.at, self.judge(near));
        let is_floor = !matches!(touch, None | Some(Touch::Wall));
        let (normal, depth) = match touch {
            Some(Touch::Riser(top)) => context.riser_tangent(near, feet, top),
            _ if near.is_face || near.depth().abs() <= self.give => (near.normal(), near.depth()),
            _ if is_floor => context.resting_tangent(feet, context.exact_point(feet, near)),
            _ => context.level_tangent(near),
        };
        // Rounding must not push, as that of a platform's pose would, and a slot that fits exactly must not jam.
        let is_overhead = |it: &NearContact<Id>| context.height(it.normal()) < -MIN_SUPPORT_UP_DOT;
        let offset = depth + normal.dot(self.at);
        let ignored = match is_floor {
            true if context.motion_of(near.collider).is_some() => offset
                .min(self.give)
                .max(-context.mover.rounding_along(normal)),
            true if offset <= 0.0 || !context.touching(self.from).any(is_overhead) => 0.0,
            _ => offset.min(self.give).max(0.0),
        };
        Plane::new(
            normal,
            offset - ignored,
            is_floor,
            Source::Seen(*near, touch),
        )
    }

    /// What `near` is, if that matters. A wall stays one for the whole stride, so that no verdict can flip.
    #[inline]
    fn judge(&self, near: &NearContact<Id>) -> Option<Touch> {
        let (context, normal) = (self.context, near.normal());
        if !context.is_walkable(&near.contact()) && !context.is_forbidden_floor(&near.contact()) {
            let is_same = |it: &NearContact<Id>| match it.is_face && near.is_face {
                true => same_normal(it.normal, normal, SAME_FACE),
                false => {
                    f64::from(it.point.distance(near.point)) <= SAME_SPOT * context.mover.radius
                }
            };
            let was_met = |it: &Plane<Id>| matches!(&it.source, Source::Met(it) if is_same(it));
            if context.is_sure_wall(near, &self.footing) || self.planes.iter().any(was_met) {
                return Some(Touch::Wall);
            }
            let is_passed = context.height(normal) <= MIN_SUPPORT_UP_DOT
                && near.depth() <= self.give + context.mover.noise()
                && normal.dot(self.target) >= -SAME_FACE * self.target.length();
            let left = context.horizontal(self.target - self.at);
            // What is near enough to count as a wall must be known to be one.
            let reach =
                (self.give.max(SUPPORT_GAP * context.mover.tolerance)).max(-normal.dot(left));
            if is_passed || -near.depth() > reach && self.has_floor() {
                return None;
            }
        }
        Some(context.classify(near, self.from.at + self.at, &self.footing))
    }

    /// Whether this look has found something to rest on.
    #[inline]
    pub(super) fn has_floor(&self) -> bool {
        self.planes.iter().any(|it| it.is_floor)
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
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
