//! Hides the controllers from avian's solver, to which a kinematic body is immovable. It would stop a lift
//! dead under its rider, and push any mass with a margin or a child collider.
//!
//! Their contacts stay in avian's graph, so collision events still come.

use super::avian3d::collision::contact_types::{ContactId, ContactPairFlags};
use super::avian3d::dynamics::solver::schedule::SolverSystems;
use super::avian3d::prelude::*;
use super::bevy::prelude::*;
use super::{CharacterController, bevy_ecs};

type Controlled = (With<CharacterController>, Without<RigidBodyDisabled>);

/// The contacts that make no constraints on this step.
#[derive(Resource, Default)]
struct HiddenContacts(Vec<ContactId>);

pub(super) fn plugin(app: &mut App) {
    let systems = (
        zero_velocities
            .after(PhysicsStepSystems::First)
            .before(PhysicsStepSystems::BroadPhase),
        hide_contacts
            .after(SolverSystems::PrepareSolverBodies)
            .before(SolverSystems::PrepareContactConstraints),
        // avian would take a flag that stays off for a new contact, and add that twice.
        restore_contacts
            .after(SolverSystems::PrepareContactConstraints)
            .before(SolverSystems::PreSubstep),
    );
    (app.init_resource::<HiddenContacts>())
        .add_systems(PhysicsSchedule, systems.ambiguous_with_all());
}

/// Or the solver would move them through walls.
fn zero_velocities(mut bodies: Query<(&RigidBody, &mut LinearVelocity), Controlled>) {
    for (body, mut velocity) in &mut bodies {
        if body.is_kinematic() {
            *velocity = LinearVelocity::ZERO;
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
