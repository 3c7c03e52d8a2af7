//! A character controller for bevy_rapier. Copy this file into your game.

use avoidance_rapier::{CharacterConfig, Gravity, RapierCharacter, RapierSets};
use bevy::prelude::*;
use bevy_rapier3d::plugin::context::{
    RapierContextColliders, RapierContextJoints, RapierContextSimulation, RapierRigidBodySet,
};
use bevy_rapier3d::prelude::*;

const GRAVITY: Gravity = Gravity::new(20.0);

/// Between these two sets, bevy_rapier copies what the characters did to `Transform` and `Velocity`.
pub fn plugin(app: &mut App) {
    let walk = walk
        .after(PhysicsSet::StepSimulation)
        .before(PhysicsSet::Writeback);
    app.add_systems(PostUpdate, walk);
}

/// Spawn it with a capsule `Collider`, and write its `velocity` and `jump`.
#[derive(Component, Default)]
#[require(RigidBody::KinematicPositionBased)]
pub struct Walker {
    pub velocity: Vec3,
    /// A take-off speed, which the next step takes.
    pub jump: Option<f32>,
    /// Absent until bevy_rapier has made the entity's body.
    pub character: Option<RapierCharacter>,
}

type Context<'a> = (
    &'a mut RapierContextSimulation,
    &'a mut RapierRigidBodySet,
    &'a mut RapierContextColliders,
    &'a mut RapierContextJoints,
    &'a RapierConfiguration,
);

fn walk(
    context: Single<Context>,
    mut walkers: Query<(&mut Walker, &RapierColliderHandle)>,
) -> Result {
    let (simulation, bodies, colliders, joints, configuration) = context.into_inner();
    let (simulation, bodies) = (simulation.into_inner(), bodies.into_inner());
    // The time that rapier has simulated, which in a slow frame is less than the frame took.
    let dt = simulation.integration_parameters.dt;
    if dt == 0.0 || !configuration.physics_pipeline_active {
        return Ok(());
    }
    let mut sets = RapierSets::new(
        &mut bodies.bodies,
        &mut colliders.into_inner().colliders,
        &mut simulation.broad_phase,
        &simulation.integration_parameters,
        configuration.gravity,
    )
    .with_multibodies(&mut joints.into_inner().multibody_joints)
    .with_soft_bodies(&mut bodies.soft_bodies);

    for (walker, collider) in &mut walkers {
        let walker = walker.into_inner();
        let character = match &mut walker.character {
            Some(character) => character,
            none => none.insert(RapierCharacter::attach(
                &mut sets,
                collider.0,
                CharacterConfig::default(),
            )?),
        };
        let input = GRAVITY.input(character.state(), walker.velocity, walker.jump.take(), dt);
        character.step(&mut sets, input)?;
    }
    Ok(())
}
