//! How bodies have really moved over avian's step.
//!
//! A dynamic body's velocity does not tell, since damping and contacts change it during the step. A body that
//! is animated by its `Transform` has none.

use avoidance_core::Motion;

use super::super::{ToBevy, ToCore};
use super::avian3d::prelude::*;
use super::bevy::ecs::entity::EntityHashMap;
use super::bevy::prelude::*;
use super::compat::Awake;
use super::plugin::paces::is_animation;
use super::plugin::timestep::PendingTime;
use super::{CharacterController, ControllerOutput, bevy_ecs};

/// The positions and rotations of bodies before avian took their `Transform`s and stepped. It lasts for one
/// step, so a rollback needs none of it.
#[derive(Resource, Default)]
pub(super) struct BodyPoses(EntityHashMap<(Vec3, Quat)>);

type Pose<'a> = (Entity, &'a Position, &'a Rotation);

/// An animated body has no velocity, so it falls asleep again and again.
type Stirred = Or<(With<Awake>, (With<Sleeping>, Changed<GlobalTransform>))>;

/// Notes the bodies that are awake or moved, and the controllers' grounds, which an edit may be about to wake.
pub(super) fn note(
    awake: Query<Pose, (Stirred, Without<CharacterController>)>,
    asleep: Query<Pose, With<Sleeping>>,
    outputs: Query<&ControllerOutput, With<CharacterController>>,
    owners: Query<&ColliderOf>,
    pending: Res<PendingTime>,
    mut poses: ResMut<BodyPoses>,
) {
    poses.0.clear();
    // After steps that were taken by hand, it is too late.
    if pending.seconds > 0.0 || outputs.is_empty() {
        return;
    }
    let mut last = None;
    let grounds = outputs.iter().filter_map(|output| {
        // Most stand on the same one.
        let ground =
            Some(output.walkable_ground()?.collider).filter(|&it| last.replace(it) != Some(it))?;
        asleep.get(owners.get(ground).ok()?.body).ok()
    });
    for (body, position, rotation) in awake.iter().chain(grounds) {
        poses.0.insert(body, (position.0, rotation.0));
    }
}

/// A body after the step.
pub(super) struct Stepped {
    pub entity: Entity,
    pub is_dynamic: bool,
    pub pose: (Vec3, Quat),
    pub center_of_mass: Vec3,
    /// By its velocity.
    pub motion: Option<Motion>,
}

impl BodyPoses {
    pub fn before(&self, body: Entity) -> Option<(Vec3, Quat)> {
        self.0.get(&body).copied()
    }

    /// Whether a body is known to be where it was.
    pub fn has_stayed(&self, body: Entity, pose: (Vec3, Quat)) -> bool {
        self.0.get(&body) == Some(&pose)
    }

    pub fn motion(&self, body: &Stepped, dt: f32, length_unit: f32) -> Option<Motion> {
        let Some(&before) = self.0.get(&body.entity) else {
            return body.motion;
        };
        let in_core = |(position, rotation): (Vec3, Quat)| (position.to_core(), rotation.to_core());
        let pivot = (body.pose.0 + body.pose.1 * body.center_of_mass).to_core();
        let measured = Motion::between(in_core(before), in_core(body.pose), pivot, dt);
        if body.is_dynamic {
            return measured;
        }
        // A kinematic body that has a velocity was moved by that. Any more is a teleport or a rollback.
        body.motion
            .or(measured.filter(|it| is_animation(it.linear.to_bevy(), length_unit)))
    }
}
