//! The controllers' step in the default rapier context.

use avoidance_rapier::{RapierSets, RapierStepper};
use bevy_rapier3d::plugin::context::{
    DefaultRapierContext, RapierContextColliders, RapierContextJoints, RapierContextSimulation,
    RapierRigidBodySet,
};
use bevy_rapier3d::prelude::{RapierConfiguration, TimestepMode};

use super::bevy::ecs::query::QueryData;
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::plugin::ControllerTasks;
use super::plugin::level::{Looker, Surroundings};
use super::plugin::member::{Members, in_order};
use super::plugin::publish::Publisher;
use super::plugin::surface::Surfaces;
use super::plugin::timestep::PendingTime;
use super::scenery::entity_of;

#[derive(Resource, Default)]
pub(super) struct Stepper {
    pub rapier: RapierStepper,
    /// The share of the pending time that rapier's last whole step took, which is what it interpolates over.
    pub last_share: f32,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Parts {
    pub entity: Entity,
    pub simulation: &'static mut RapierContextSimulation,
    bodies: &'static mut RapierRigidBodySet,
    colliders: &'static mut RapierContextColliders,
    joints: &'static mut RapierContextJoints,
    configuration: &'static RapierConfiguration,
}

pub(super) type InContext<'w, 's, D> = Single<'w, 's, D, With<DefaultRapierContext>>;

impl PartsItem<'_, '_> {
    pub fn sets(&mut self) -> RapierSets<'_> {
        let (simulation, bodies, joints) =
            (&mut *self.simulation, &mut *self.bodies, &mut *self.joints);
        RapierSets::new(
            &mut bodies.bodies,
            &mut self.colliders.colliders,
            &mut simulation.broad_phase,
            &simulation.integration_parameters,
            self.configuration.gravity,
        )
        .with_islands(&simulation.islands)
        .with_impulse_joints(&joints.impulse_joints)
        .with_multibodies(&mut joints.multibody_joints)
        .with_soft_bodies(&mut bodies.soft_bodies)
    }
}

/// A world that was rolled back has not moved, so the controllers must measure rapier's step from where it now is.
pub(super) fn take_rollback(
    mut all: Members,
    mut context: InContext<Parts>,
    mut stepper: ResMut<Stepper>,
) {
    let mut is_refreshed = false;
    for member in all
        .iter_mut()
        .filter(|it| it.is_restored)
        .map(Mut::into_inner)
    {
        if !std::mem::replace(&mut is_refreshed, true) {
            context.sets().refresh();
        }
        if let Some(body) = &mut member.attachment {
            let member = avoidance_rapier::Member {
                controller: &mut member.controller,
                body,
            };
            // The step reports a state or a body that is refused.
            _ = stepper.rapier.place(context.sets(), member);
        }
    }
}

/// Takes the time that rapier has really simulated, in however many steps.
pub(super) fn count_time(
    context: InContext<(&RapierContextSimulation, &RapierConfiguration)>,
    mode: Res<TimestepMode>,
    mut pending: ResMut<PendingTime>,
    mut stepper: ResMut<Stepper>,
) {
    let (simulation, configuration) = *context;
    let (scale, substeps) = match *mode {
        TimestepMode::Interpolated {
            time_scale,
            substeps,
            ..
        } => (time_scale, substeps),
        TimestepMode::Fixed { substeps, .. } | TimestepMode::Variable { substeps, .. } => {
            (1.0, substeps)
        }
    };
    let steps = simulation.step_stats().num_steps / substeps.max(1);
    if configuration.physics_pipeline_active && steps > 0 {
        pending.seconds = steps as f32 * simulation.integration_parameters.dt * scale;
        stepper.last_share = (steps as f32).recip();
    }
}

type Physics<'w, 's> = ParamSet<
    'w,
    's,
    (
        Surroundings<'static, 'static>,
        InContext<'static, 'static, Parts>,
    ),
>;

pub(super) fn step(
    mut physics: Physics,
    (mut all, surfaces): (Members, Surfaces),
    mut publisher: Publisher,
    (pending, tasks): (Res<PendingTime>, Res<ControllerTasks>),
    (mut stepper, mut lookers): (ResMut<Stepper>, Local<Vec<Looker>>),
) -> Result {
    let (mut members, dt) = (in_order(&mut all, &mut lookers), pending.seconds);
    // Each that has a turn is attached.
    let cast = members.iter_mut().filter_map(|it| {
        Some(avoidance_rapier::Member {
            body: it.attachment.as_mut()?,
            controller: &mut it.controller,
        })
    });
    let (cast, mut context) = (&mut cast.collect::<Vec<_>>(), physics.p1());
    let (stepper, sets) = (&mut stepper.rapier, context.sets());
    match tasks.pool(cast.len()) {
        _ if !surfaces.are_plain() => {
            stepper.step_with_rules(sets, cast, dt, &|contact, collider| {
                surfaces.response(&contact.with_collider(entity_of(collider)).into())
            })?
        }
        Some(pool) => stepper.step_on(&pool, sets, cast, dt)?,
        None => stepper.step(sets, cast, dt)?,
    }
    publisher.publish(&mut members, &lookers, &physics.p0());
    Ok(())
}
