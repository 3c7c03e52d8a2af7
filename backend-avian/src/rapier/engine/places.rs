//! Keeps what a game writes to a controller's `Transform`, and nothing else of it.
//!
//! Once any part of a `Transform` is written, bevy_rapier takes all of it for the body's next pose. A turn would
//! then stop a rider in rapier's step, and under interpolation it would put the controller back.

use bevy_rapier3d::plugin::context::{
    DefaultRapierContext, RapierContextColliders, RapierRigidBodySet,
};
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::prelude::{InteractionGroups, Pose, RigidBody as RawBody};

use super::bevy::ecs::system::SystemParam;
use super::bevy::ecs::world::DeferredWorld;
use super::bevy::prelude::*;
use super::plugin::member::{Member, POSITION_ROUNDING, ROTATION_ROUNDING};
use super::step::{InContext, Stepper};
use super::{CharacterController, bevy_ecs};

/// Where a controller is, whatever its `Transform` shows. It is unknown until the entity has a body.
#[derive(Component, Default)]
pub(super) struct Place(Option<Known>);

struct Known {
    position: Vec3,
    rotation: Quat,
    /// Where interpolation starts.
    previous: Vec3,
    /// The pose in the world that bevy_rapier last gave the `Transform`.
    shown: (Vec3, Quat),
    /// Where rapier's next step takes the body.
    lead: Vec3,
}

impl Place {
    pub fn pose(&self) -> Option<(Vec3, Quat)> {
        self.0.as_ref().map(|it| (it.position, it.rotation))
    }
}

fn pose(transform: &GlobalTransform) -> (Vec3, Quat) {
    (transform.translation(), transform.rotation().normalize())
}

impl Known {
    fn new(pose @ (position, rotation): (Vec3, Quat)) -> Self {
        Self {
            position,
            rotation,
            previous: position,
            shown: pose,
            lead: position,
        }
    }

    /// The axes on which the game has written `translation`.
    fn written(&self, translation: Vec3) -> BVec3 {
        let rounding = POSITION_ROUNDING * translation.abs().max_element();
        (translation - self.shown.0)
            .abs()
            .cmpgt(Vec3::splat(rounding))
    }

    fn teleport(&mut self, position: Vec3) {
        (self.position, self.previous, self.lead) = (position, position, position);
    }

    fn take_edit(&mut self, (translation, rotation): (Vec3, Quat), body: &mut RawBody) {
        let written = self.written(translation);
        if written.any() {
            self.teleport(Vec3::select(written, translation, self.position));
        }
        if self.lead == self.position && body.translation() != self.position {
            body.set_translation(self.position, true);
        }
        let is_shown = |it: Quat| it.abs_diff_eq(self.shown.1, ROTATION_ROUNDING);
        if !is_shown(rotation) && !is_shown(-rotation) {
            // At once, or a frame without a step would write the old one back.
            self.rotation = rotation;
            body.set_rotation(rotation, true);
        }
        body.set_next_kinematic_translation(self.lead);
    }
}

type Controllers<'w, 's, D> = Query<'w, 's, D, With<CharacterController>>;

pub(super) fn take_edits(
    mut controllers: Controllers<(
        &GlobalTransform,
        &RapierRigidBodyHandle,
        &RigidBody,
        &mut Place,
    )>,
    mut bodies: InContext<&mut RapierRigidBodySet>,
) {
    for (transform, handle, &kind, mut place) in &mut controllers {
        let (pose, body) = (pose(transform), bodies.bodies.get(handle.0));
        let Some(body) = body.filter(|_| kind == RigidBody::KinematicPositionBased) else {
            place.0 = None;
            continue;
        };
        let known = place.0.get_or_insert_with(|| Known::new(pose));
        // To borrow a body for writing makes work for rapier.
        if pose != known.shown || body.next_position().translation != known.lead {
            known.take_edit(pose, &mut bodies.bodies[handle.0]);
        }
    }
}

pub(super) fn take_moves(
    mut controllers: Controllers<(&Member, &RapierRigidBodyHandle, &mut Place)>,
    mut bodies: InContext<&mut RapierRigidBodySet>,
    stepper: Res<Stepper>,
) {
    for (member, handle, mut place) in &mut controllers {
        let Some((known, body)) = place.0.as_mut().zip(bodies.bodies.get(handle.0)) else {
            continue;
        };
        if let Some((start, end)) = member.way() {
            known.previous = end.lerp(start, stepper.last_share);
            (known.position, known.lead) = (end, body.next_position().translation);
        } else if known.lead != known.position || known.previous != known.position {
            known.teleport(known.position);
            bodies.bodies[handle.0].set_translation(known.position, true);
        }
    }
}

/// bevy_rapier has noted the poses of its own step, which only guessed where the controller would go.
pub(super) fn interpolate(mut controllers: Controllers<(&Place, &mut TransformInterpolation)>) {
    for (place, mut interpolation) in &mut controllers {
        if let Some(known) = &place.0 {
            [interpolation.start, interpolation.end] = [known.previous, known.position]
                .map(|it| Some(Pose::from_parts(it, known.rotation)));
        }
    }
}

/// The pose in the world of an entity whose `Transform` has not been propagated yet.
fn global(
    local: &Transform,
    parent: Option<&ChildOf>,
    globals: &Query<&GlobalTransform>,
) -> GlobalTransform {
    let parent = parent.and_then(|it| globals.get(it.parent()).ok());
    parent.map_or((*local).into(), |it| it.mul_transform(*local))
}

pub(super) fn note_shown(
    mut controllers: Controllers<(&Transform, Option<&ChildOf>, &mut Place)>,
    globals: Query<&GlobalTransform>,
) {
    for (local, parent, mut place) in &mut controllers {
        if let Some(known) = &mut place.0 {
            known.shown = pose(&global(local, parent, &globals));
        }
    }
}

/// The controllers' positions, for a rollback.
#[derive(SystemParam)]
pub struct Places<'w, 's> {
    places: Query<
        'w,
        's,
        (
            &'static mut Transform,
            Option<&'static ChildOf>,
            &'static mut Place,
        ),
    >,
    globals: Query<'w, 's, &'static GlobalTransform>,
}

impl Places<'_, '_> {
    /// Puts `entity` at `position` and says so, unless the game has moved it from where it was `left`.
    pub fn put(&mut self, entity: Entity, position: Vec3, left: Option<Vec3>) -> bool {
        let Ok((mut local, parent, mut place)) = self.places.get_mut(entity) else {
            return false;
        };
        let now = global(&local, parent, &self.globals).translation();
        if left.is_some() && place.0.as_ref().is_some_and(|it| it.written(now).any()) {
            return false;
        }
        let parent = parent.and_then(|it| self.globals.get(it.parent()).ok());
        local.translation = parent.map_or(position, |it| {
            it.affine().inverse().transform_point3(position)
        });
        place.0.iter_mut().for_each(|it| it.teleport(position));
        true
    }
}

/// Makes a plain kinematic body of one that is no longer a controller.
pub fn release(world: &mut DeferredWorld, entity: Entity) {
    let attachment = world
        .get::<Member>(entity)
        .and_then(|it| it.attachment.as_ref());
    let handles = attachment.map(|it| (it.body(), it.collider()));
    let groups = world
        .get::<SolverGroups>(entity)
        .map_or(InteractionGroups::all(), |&it| it.into());
    if let Some(mut place) = world.get_mut::<Place>(entity) {
        place.0 = None;
    }
    world.commands().queue(move |world: &mut World| {
        let mut contexts = world.query_filtered::<(&mut RapierRigidBodySet, &mut RapierContextColliders), With<DefaultRapierContext>>();
        if let Some((body, collider)) = handles
            && let Ok((mut bodies, mut colliders)) = contexts.single_mut(world)
            && let Some((body, collider)) = bodies.bodies.get_mut(body).zip(colliders.colliders.get_mut(collider))
        {
            body.set_next_kinematic_position(*body.position());
            collider.set_solver_groups(groups);
        }
    });
}
