//! A character's kinematic body, through which rays, sensors and other characters find it.

use avoidance_core::glam::{DQuat, DVec3, Quat, Vec3};
use avoidance_core::{Character, CharacterState, Error};
use rapier3d::prelude::{
    ActiveCollisionTypes, Collider, ColliderHandle, ColliderSet, Group, InteractionGroups, Pose,
    RigidBodyHandle, RigidBodySet, RigidBodyType, SharedShape,
};

use crate::{RapierSets, View};

/// A capsule or an up is upright if its tilt has at most this sine, which allows only for rounding.
const UPRIGHT_SINE: f32 = 1e-5;

/// What rapier leaves out for a kinematic body unless it is asked: sensors that are fixed or kinematic.
const SENSED_BY: ActiveCollisionTypes =
    ActiveCollisionTypes::KINEMATIC_FIXED.union(ActiveCollisionTypes::KINEMATIC_KINEMATIC);

#[derive(Clone, Debug)]
pub(crate) struct OwnBody {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    /// How far above the feet the body's origin stays. `None` keeps it at the capsule's centre.
    origin_height: Option<f32>,
    /// Its colliders that are sensors only while a soft body is near.
    hidden: Vec<ColliderHandle>,
}

/// The capsule that a collider has in the world.
pub(crate) struct Standing {
    pub radius: f32,
    pub height: f32,
    pub feet: Vec3,
    pub up: Vec3,
}

impl OwnBody {
    /// For a collider that is centred on its body.
    pub fn centered(body: RigidBodyHandle, collider: ColliderHandle) -> Self {
        Self {
            body,
            collider,
            origin_height: None,
            hidden: Vec::new(),
        }
    }

    /// Takes over the body of `handle`.
    pub fn of(sets: &RapierSets, handle: ColliderHandle) -> Option<(Self, Standing)> {
        let collider = sets.colliders.get(handle)?;
        let (radius, ends) = radius_and_ends(collider)?;
        let mut own = Self::centered(collider.parent()?, handle);
        own.check(sets).ok()?;
        let offset = collider.position_wrt_parent()?;
        let [a, b] = ends.map(|end| offset * end);
        let height = (a.y - b.y).abs() + 2.0 * radius;
        let lowest = a.y.min(b.y) - radius;
        if [a.x, a.z, b.x, b.z]
            .iter()
            .any(|aside| aside.abs() > UPRIGHT_SINE * height)
        {
            return None;
        }
        own.origin_height = (a.y != -b.y).then_some(-lowest);
        let pose = sets.bodies[own.body].position();
        let standing = Standing {
            radius,
            height,
            feet: pose * (Vec3::Y * lowest),
            up: pose.rotation * Vec3::Y,
        };
        Some((own, standing))
    }

    /// What of `view` the character collides with.
    pub fn filter<'w>(&self, view: View<'w>, colliders: &ColliderSet) -> View<'w> {
        let groups = colliders.get(self.collider).map(Collider::collision_groups);
        (view.excluding_owner(self.body)).with_groups(groups.unwrap_or(InteractionGroups::all()))
    }

    /// Refuses a body that the game has removed or changed.
    pub fn check(&self, sets: &RapierSets) -> Result<(), Error> {
        let body = (sets.bodies.get(self.body)).map(|it| it.body_type());
        let parent = sets.colliders.get(self.collider).and_then(Collider::parent);
        match body == Some(RigidBodyType::KinematicPositionBased) && parent == Some(self.body) {
            true => Ok(()),
            false => Err(Error::BadCharacterBody),
        }
    }

    /// Puts the body where `state` is, at once, with the facing that the game gave it. rapier's next step
    /// of `dt` seconds takes it along with its platform, where other riders will then find it.
    pub fn place(
        &self,
        sets: &mut RapierSets,
        character: &Character,
        state: &CharacterState,
        dt: f32,
    ) {
        let half_height = state.height() / 2.0;
        let origin_height = self.origin_height.unwrap_or(half_height);
        let center = Vec3::Y * (half_height - origin_height);
        self.reshape(
            sets,
            character.radius(),
            half_height - character.radius(),
            center,
        );

        let body = &mut sets.bodies[self.body];
        let rotation = stood_along(body.next_position().rotation, state.up());
        let origin = state.position() + state.up() * origin_height;
        body.set_position(Pose::from_parts(origin, rotation), true);
        body.set_next_kinematic_translation(origin + state.inherited_velocity() * dt);
        sets.refresh_bodies([self.body]);
    }

    fn reshape(&self, sets: &mut RapierSets, radius: f32, half_length: f32, center: Vec3) {
        let collider = &sets.colliders[self.collider];
        let ends = [Vec3::Y * -half_length, Vec3::Y * half_length];
        let offset = Pose::from_translation(center);
        if radius_and_ends(collider) != Some((radius, ends))
            || collider.position_wrt_parent() != Some(&offset)
        {
            let collider = &mut sets.colliders[self.collider];
            collider.set_shape(SharedShape::capsule(ends[0], ends[1], radius));
            collider.set_position_wrt_parent(offset);
        }
    }

    /// Hides all colliders of the body from rapier's solver, which would let them shove a body of any mass.
    /// A soft body ignores solver groups, so near one they are sensors.
    pub fn hide_from_solver(&mut self, sets: &mut RapierSets, is_near_soft_body: bool) {
        for &handle in sets.bodies[self.body].colliders() {
            let collider = &sets.colliders[handle];
            let hides = is_near_soft_body && !collider.is_sensor();
            if collider.solver_groups() != InteractionGroups::none() {
                sets.colliders[handle].set_solver_groups(InteractionGroups::none());
            }
            if hides {
                sets.colliders[handle].set_sensor(true);
                self.hidden.push(handle);
            }
        }
        if !is_near_soft_body {
            for handle in self.hidden.drain(..) {
                if let Some(collider) = sets.colliders.get_mut(handle) {
                    collider.set_sensor(false);
                }
            }
        }
        let types = sets.colliders[self.collider].active_collision_types();
        if !types.contains(SENSED_BY) {
            sets.colliders[self.collider].set_active_collision_types(types | SENSED_BY);
        }
    }
}

/// Whether `collider` is set up as a character's: a capsule on a kinematic body, in no solver group.
pub(crate) fn is_character(collider: &Collider, bodies: &RigidBodySet) -> bool {
    collider.solver_groups().memberships == Group::NONE
        && collider.shape().as_capsule().is_some()
        && (collider.parent().and_then(|it| bodies.get(it))).is_some_and(|it| it.is_kinematic())
}

fn radius_and_ends(collider: &Collider) -> Option<(f32, [Vec3; 2])> {
    let shape = collider.shape();
    (shape
        .as_capsule()
        .map(|it| (it.radius, [it.segment.a, it.segment.b])))
    .or_else(|| shape.as_ball().map(|it| (it.radius, [Vec3::ZERO; 2])))
}

/// The nearest rotation to `rotation` whose Y axis is `up`.
fn stood_along(rotation: Quat, up: Vec3) -> Quat {
    // In `f64`, because glam's `f32` quaternions use SIMD, which rounds differently on each processor.
    let (before, up) = (rotation.as_dquat(), up.as_dvec3().normalize());
    let axis = (before * DVec3::Y).normalize();
    if axis.abs_diff_eq(up, UPRIGHT_SINE.into()) {
        return rotation;
    }
    let after = DQuat::from_rotation_arc(axis, up) * before;
    after.normalize().as_quat()
}
