//! The colliders round one character. One look-up in rapier's tree serves all the queries of its tick.
//!
//! The list of the tick before tells how each has really moved. A body's velocity does not: damping and contacts
//! change it after the move, rapier works it out anew in each substep, and what is animated by its pose has none.

use std::ops::ControlFlow;

use avoidance_core::Motion;
use avoidance_core::glam::Vec3;
use avoidance_parry::v0_31::visit_leaves;
use rapier3d::prelude::{Aabb, ColliderHandle, Pose, RigidBodyType};

use crate::View;
use crate::bodies::{has_motion, motion_of};
use crate::reading::Reading;
use crate::roster::Roster;
use crate::solver::{self, Chore};

/// The world went along with a jump of the character if no collider's move differs by this share of that.
const SAME_JUMP: f32 = 0.25;

/// A kinematic body that went back this many times as far as its velocity leads ahead was teleported, as a
/// platform is at the end of its loop.
const WRAP: f32 = 4.0;

/// What a collider is to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Scenery,
    Dynamic,
    Sensor,
    /// A character that is no member of the step.
    Stranger,
    /// A part of a soft body.
    Soft,
    /// It passes through this, so the list leaves it out.
    Unseen,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Near {
    pub handle: ColliderHandle,
    pub pose: Pose,
    /// Its box in rapier's tree.
    pub aabb: Aabb,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub(crate) struct Nearby {
    pub region: Aabb,
    /// All that meet the region, in the order of their handles.
    pub list: Vec<Near>,
    /// A bit for each [`Role`] in the list.
    roles: u8,
    /// Whether one is on a body with a velocity.
    has_velocities: bool,
}

/// One character's way of looking.
pub(crate) struct Survey<'a> {
    pub world: &'a Reading<'a>,
    /// Its filter, which lets sensors through.
    pub view: View<'a>,
    pub roster: &'a Roster,
    pub length_unit: f32,
}

impl Default for Nearby {
    fn default() -> Self {
        Self {
            region: Aabb::new_invalid(),
            list: Vec::new(),
            roles: 0,
            has_velocities: false,
        }
    }
}

impl Nearby {
    /// Lists what meets `region`, and adds to `chores` what those colliders need.
    pub fn survey(&mut self, by: &Survey, region: Aabb, chores: &mut Vec<(ColliderHandle, Chore)>) {
        self.forget();
        self.region = region;
        _ = visit_leaves(by.world.tree, &region, |slot| {
            if !by.roster.has_slot(slot) {
                self.add(by, slot, chores);
            }
            ControlFlow::Continue(())
        });
        (self.list).sort_unstable_by_key(|it| it.handle.into_raw_parts());
    }

    fn add(&mut self, by: &Survey, slot: u32, chores: &mut Vec<(ColliderHandle, Chore)>) {
        let found = by.world.sets.colliders.get_unknown_gen(slot);
        let Some(((collider, handle), leaf)) = found.zip(by.world.tree.leaf_node(slot)) else {
            return;
        };
        let body = by.world.body_of(collider);
        chores.extend(Chore::of(collider, body, by.length_unit).map(|it| (handle, it)));
        let is_character = solver::is_character(collider, body);
        let role = match () {
            () if !by.view.accepts(handle, collider) => Role::Unseen,
            () if collider.is_sensor() && is_character => Role::Unseen,
            () if collider.is_sensor() => Role::Sensor,
            () if is_character => Role::Stranger,
            () if collider.deformable_mesh_ref().is_some() => Role::Soft,
            () if body.is_some_and(|it| it.is_dynamic()) => Role::Dynamic,
            () => Role::Scenery,
        };
        if role == Role::Unseen {
            return;
        }
        self.roles |= 1 << role as u8;
        self.has_velocities |= role != Role::Stranger && body.is_some_and(has_motion);
        self.list.push(Near {
            handle,
            pose: *collider.position(),
            aabb: leaf.aabb(),
            role,
        });
    }

    pub fn forget(&mut self) {
        self.list.clear();
        (self.region, self.roles, self.has_velocities) = (Aabb::new_invalid(), 0, false);
    }

    #[inline]
    pub fn has(&self, role: Role) -> bool {
        self.roles & (1 << role as u8) != 0
    }

    /// Keeps only what meets `region`. A collider that was farther away and is moved by its pose has then been
    /// teleported, and has not swept the way between.
    #[inline]
    pub fn narrow(&mut self, region: Aabb) {
        self.list.retain(|it| meet(&it.aabb, &region));
        self.roles = (self.list.iter()).fold(0, |roles, it| roles | 1 << it.role as u8);
        self.region = region;
    }

    pub fn in_box(&self, role: Role, aabb: Aabb) -> impl Iterator<Item = &Near> {
        (self.list.iter()).filter(move |it| it.role == role && meet(&it.aabb, &aabb))
    }

    #[inline]
    pub fn covers(&self, aabb: &Aabb) -> bool {
        (self.region.mins.cmple(aabb.mins) & self.region.maxs.cmpge(aabb.maxs)).all()
    }

    /// Whether nothing in this list or in the one `before` has moved.
    #[inline]
    pub fn is_still(&self, before: &Self, world: &Reading) -> bool {
        let stays = |it: &Near| {
            let now = world.collider(it.handle);
            it.role == Role::Stranger || now.is_none_or(|now| *now.position() == it.pose)
        };
        !self.has_velocities && before.list.iter().all(stays)
    }

    /// The motion of a collider over the `dt` seconds since the survey. One that has come from farther away, or
    /// has wrapped round, is taken at its body's velocity.
    pub fn motion(&self, world: &Reading, handle: ColliderHandle, dt: f32) -> Option<Motion> {
        let collider = world.collider(handle)?;
        let body = world.body_of(collider);
        if solver::is_character(collider, body) {
            return None;
        }
        let key = handle.into_raw_parts();
        let Ok(index) = (self.list).binary_search_by_key(&key, |it| it.handle.into_raw_parts())
        else {
            return body.filter(|it| has_motion(it)).map(motion_of);
        };
        let (before, now) = (&self.list[index].pose, collider.position());
        if before == now {
            return None;
        }
        // All parts of a body then report one motion.
        let pivot = body.map_or(now.translation, |it| motion_of(it).pivot);
        let parts = |pose: &Pose| (pose.translation, pose.rotation);
        let moved = Motion::between(parts(before), parts(now), pivot, dt)?;
        // Any other body's velocity is worked out by rapier, and can be noise.
        let driven = body
            .filter(|it| it.body_type() == RigidBodyType::KinematicVelocityBased)
            .map(motion_of);
        let has_wrapped =
            |it: &Motion| moved.linear.dot(it.linear) < -WRAP * it.linear.length_squared();
        Some(driven.filter(has_wrapped).unwrap_or(moved))
    }

    /// Whether all the colliders have made about this `jump` since the survey.
    pub fn went_along(&self, world: &Reading, jump: Vec3) -> bool {
        let went = |it: &Near| {
            let now = world.collider(it.handle).map(|now| now.translation());
            now.is_none_or(|now| {
                (now - it.pose.translation).distance(jump) < SAME_JUMP * jump.length()
            })
        };
        self.list
            .iter()
            .filter(|it| it.role != Role::Stranger)
            .all(went)
    }

    /// Moves the noted poses by `offset`, so that the same move of the world is no motion.
    pub fn translate(&mut self, offset: Vec3) {
        (self.list.iter_mut()).for_each(|it| it.pose.translation += offset);
    }
}

#[inline]
pub(crate) fn meet(a: &Aabb, b: &Aabb) -> bool {
    (a.mins.cmple(b.maxs) & a.maxs.cmpge(b.mins)).all()
}
