//! Hides the controllers from avian's solver, to which a kinematic body is immovable. It would stop a lift
//! dead under its rider, and push any mass with a margin or a child collider.
//!
//! Their contacts stay in avian's graph, so collision events still come.

use super::avian3d::collision::contact_types::{ContactId, ContactPairFlags};
use super::avian3d::dynamics::solver::schedule::SolverSystems;
use super::avian3d::prelude::*;
use super::bevy::prelude::*;
use super::{CharacterController, ControllerOutput, bevy_ecs};

type Controlled = (With<CharacterController>, Without<RigidBodyDisabled>);

/// The contacts that make no constraints on this step.
#[derive(Resource, Default)]
struct HiddenContacts(Vec<ContactId>);

/// The controllers that move in avian's step, and where they were before.
#[derive(Resource, Default)]
struct Riders(Vec<(Entity, Vec3)>);

pub(super) fn plugin(app: &mut App) {
    let systems = (
        set_velocities
            .after(PhysicsStepSystems::First)
            .before(PhysicsStepSystems::BroadPhase),
        hide_contacts
            .after(SolverSystems::PrepareSolverBodies)
            .before(SolverSystems::PrepareContactConstraints),
        // avian would take a flag that stays off for a new contact, and add that twice.
        restore_contacts
            .after(SolverSystems::PrepareContactConstraints)
            .before(SolverSystems::PreSubstep),
        put_riders_back
            .after(SolverSystems::Finalize)
            .before(PhysicsStepSystems::Sleeping),
    );
    (app.init_resource::<HiddenContacts>()
        .init_resource::<Riders>())
    .add_systems(PhysicsSchedule, systems.ambiguous_with_all());
}

type Body<'a> = (
    Entity,
    &'a RigidBody,
    Option<&'a ControllerOutput>,
    &'a Position,
    &'a mut LinearVelocity,
);

/// A controller stands still in avian's step, or that would move it through walls. A rider goes along with
/// its platform, or continuous collision detection would stop a vehicle at it.
fn set_velocities(
    mut bodies: Query<Body, Controlled>,
    platforms: Query<&LinearVelocity, Without<CharacterController>>,
    owners: Query<&ColliderOf>,
    mut riders: ResMut<Riders>,
) {
    let of_platform = |output: &ControllerOutput| match output.walkable_ground() {
        Some(ground) => Some(
            platforms
                .get(owners.get(ground.collider).ok()?.body)
                .ok()?
                .0,
        ),
        None => Some(output.inherited_velocity()),
    };
    for (entity, _, output, position, mut velocity) in
        bodies.iter_mut().filter(|it| it.1.is_kinematic())
    {
        velocity.0 = output.and_then(of_platform).unwrap_or_default();
        if velocity.0 != Vec3::ZERO {
            riders.0.push((entity, position.0));
        }
    }
}

/// Their own step carries them, with every check.
fn put_riders_back(
    mut bodies: Query<(&mut Position, &mut LinearVelocity)>,
    mut riders: ResMut<Riders>,
) {
    for (entity, start) in riders.0.drain(..) {
        if let Ok((mut position, mut velocity)) = bodies.get_mut(entity) {
            (position.0, velocity.0) = (start, Vec3::ZERO);
        }
    }
}

fn hide_contacts(
    controllers: Query<(&RigidBody, &RigidBodyColliders), Controlled>,
    mut graph: ResMut<ContactGraph>,
    mut hidden: ResMut<HiddenContacts>,
) {
    for (_, colliders) in controllers.iter().filter(|(body, _)| body.is_kinematic()) {
        for collider in colliders.iter() {
            let pairs = graph.contact_pairs_with(collider);
            let solved = pairs.filter(|it| it.is_touching() && it.generates_constraints());
            hidden.0.extend(solved.map(|it| it.contact_id));
        }
    }
    set_solved(&mut graph, &hidden.0, false);
}

fn restore_contacts(mut graph: ResMut<ContactGraph>, mut hidden: ResMut<HiddenContacts>) {
    set_solved(&mut graph, &hidden.0, true);
    hidden.0.clear();
}

fn set_solved(graph: &mut ContactGraph, contacts: &[ContactId], is_solved: bool) {
    for &id in contacts {
        if let Some((_, pair)) = graph.get_mut_by_id(id) {
            (pair.flags).set(ContactPairFlags::GENERATE_CONSTRAINTS, is_solved);
        }
    }
}
