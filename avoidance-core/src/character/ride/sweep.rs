//! Being pushed. Each motion is swept in its own frame, so a hit is always on the side that it came from.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::movers::Movers;
use crate::character::context::CharacterContext;
use crate::character::moves::Upright;
use crate::stages::{ContactSet, NearContact, PlaneRules, SlipPlanes, TruePlanes};

/// A wedge may move the character this many times as far as the wedge moves. A flatter one crushes.
pub(super) const LEVERAGE: f64 = 4.0;

/// Each round may find one more face of a corner, or of something round.
const ROUNDS: usize = 8;

/// The search for a place out of the way of all that moves.
pub(super) struct Sweep<'a, Id> {
    context: &'a CharacterContext<'a, Id>,
    pub movers: &'a Movers,
    /// Where its ground has carried it.
    pub target: &'a ContactSet<Id>,
    /// The moving surface that has come farthest into it, with that depth.
    pub pusher: Option<NearContact<Id>>,
    /// The farthest that any surface which it has met has moved relative to it.
    closing: f64,
}

impl<'a, Id: Copy + Eq + Debug> Sweep<'a, Id> {
    pub fn new(
        context: &'a CharacterContext<'a, Id>,
        movers: &'a Movers,
        target: &'a ContactSet<Id>,
    ) -> Self {
        Self {
            context,
            movers,
            target,
            pusher: None,
            closing: 0.0,
        }
    }

    /// The nearest place that has room. A steep face pushes sideways, so that it leaves the character its
    /// ground, and lifts it only where nothing else helps.
    pub fn run(&mut self) -> Option<DVec3> {
        (self.solve(&Upright(self.context))).or_else(|| self.solve(&TruePlanes))
    }

    fn solve(&mut self, rules: &dyn PlaneRules<Id>) -> Option<DVec3> {
        let (context, movers, target) = (self.context, self.movers, self.target.at);
        let (mover, mut at) = (&context.mover, target);
        let mut planes = SlipPlanes::new(mover, rules, target, 0.0);
        for _ in 0..ROUNDS {
            let mut is_reached = true;
            // The carry has already come through the still world.
            let moving = (movers.shifts.iter()).map(|&it| (it, movers.start + it.as_dvec3()));
            for (shift, from) in moving.chain([(Vec3::ZERO, target)]) {
                if let Some((near, met_at)) = context.cast_in_frame(movers, shift, from, at) {
                    self.meet(&mut planes, &near, met_at);
                    is_reached = false;
                }
            }
            if is_reached {
                let nearby = mover.contacts_at(at);
                if nearby.depth() <= mover.allowed_depth(0.0) {
                    return Some(at);
                }
                (nearby.contacts.iter()).for_each(|near| self.meet(&mut planes, near, at));
            }
            let reach = LEVERAGE * self.closing + mover.padding;
            at = target
                + planes
                    .solve(DVec3::ZERO)
                    .filter(|way| way.length() <= reach)?;
        }
        None
    }

    /// Adds the plane of a surface that was measured with the feet `at`.
    fn meet(&mut self, planes: &mut SlipPlanes<Id>, near: &NearContact<Id>, at: DVec3) {
        let depth = (near.depth() + near.normal().dot(at - self.target.at)) as f32;
        let near = NearContact { depth, ..*near };
        planes.add(&near, self.target.at);
        if let Some(approach) = self.approach(&near) {
            self.closing = self.closing.max(approach.length());
            if depth > self.pusher.map_or(0.0, |it| it.depth) && self.is_pushing(&near) {
                self.pusher = Some(near);
            }
        }
    }

    /// How far the surface at `near` has moved relative to the character, unless it stands still.
    pub fn approach(&self, near: &NearContact<Id>) -> Option<DVec3> {
        let travel = self.context.travel_of(near.collider, self.movers.dt)?;
        Some(-travel.shift_back(near.point.as_dvec3()) - (self.target.at - self.movers.start))
    }

    /// Whether the motion of this one tick explains all of the overlap at `near`.
    pub fn is_fresh(&self, near: &NearContact<Id>) -> bool {
        let moved_in = self.approach(near).map_or(0.0, |it| it.dot(near.normal()));
        near.depth() <= moved_in + self.context.mover.tolerance
    }

    /// Whether the surface at `near` has moved toward the character, by more than rounding.
    pub fn is_pushing(&self, near: &NearContact<Id>) -> bool {
        let noise = self.context.mover.noise();
        self.approach(near)
            .is_some_and(|it| it.dot(near.normal()) > noise)
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Whether anything that moves has come a padding deep into a character that was carried to `target`.
    #[inline]
    pub fn is_swept(&self, movers: &Movers, target: DVec3) -> bool {
        let hit = |&shift: &Vec3| {
            self.cast_in_frame(movers, shift, movers.start + shift.as_dvec3(), target)
        };
        movers.shifts.iter().any(|it| hit(it).is_some())
    }

    /// The first collider with this `shift` on the way `from` a place that is clear of them `to` another, and
    /// where the feet are then. The cast is a padding thinner, so what the capsule only rests on is no hit.
    pub(super) fn cast_in_frame(
        &self,
        movers: &Movers,
        shift: Vec3,
        from: DVec3,
        to: DVec3,
    ) -> Option<(NearContact<Id>, DVec3)> {
        let (mover, (direction, length)) = (&self.mover, (to - from).normalize_and_length());
        (length > mover.padding).then_some(())?;
        let thin = mover.capsule_at(from, mover.radius - mover.padding);
        let has_shift = |it| !mover.world.is_character(it) && self.shift_of(it, movers) == shift;
        let hit =
            (mover.world).capsule_cast(&thin, direction.as_vec3(), length as f32, &has_shift)?;
        let near = NearContact {
            collider: hit.collider,
            depth: mover.padding as f32,
            point: hit.point,
            normal: hit.normal,
            is_face: false,
        };
        (hit.distance > 0.0).then(|| (near, from + direction * f64::from(hit.distance)))
    }
}
