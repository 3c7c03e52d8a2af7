//! The controllers' turn after avian's step.
//!
//! It is one system, because Bevy fetches all of a system's parameters on every run, and those of a `ParamSet`
//! twice. Here a step pays only for the parts that it needs.

use avoidance_core::controller::Stepper;

use super::apply::Results;
use super::bevy::ecs::system::SystemState;
use super::bevy::prelude::*;
use super::capsules::Preparer;
use super::level::Level;
use super::plugin::ControllerTasks;
use super::plugin::level::{Looker, Surroundings};
use super::plugin::member::{Members, in_order};
use super::plugin::paces::Paces;
use super::plugin::publish::Publisher;
use super::plugin::timestep::PendingTime;
use super::pushed::Bodies;
use super::trees::{MovedParents, MovingParent};
use super::{CharacterController, bevy_ecs, leaps, voxels};

type Cast = (
    Members<'static, 'static>,
    Surroundings<'static, 'static>,
    Publisher<'static, 'static>,
    (Res<'static, ControllerTasks>, Res<'static, Paces>),
);

#[derive(FromWorld)]
pub(super) struct Parts {
    controllers: QueryState<(), With<CharacterController>>,
    parents: QueryState<(), MovingParent>,
    moved_parents: SystemState<MovedParents<'static, 'static>>,
    preparer: SystemState<Preparer<'static, 'static>>,
    cast: SystemState<Cast>,
    pushed: SystemState<(Members<'static, 'static>, Bodies<'static, 'static>)>,
    results: SystemState<Results<'static, 'static>>,
    stepper: Stepper<Entity>,
    lookers: Vec<Looker>,
    frame_start: std::time::Duration,
}

pub(super) fn advance(world: &mut World, mut parts: Local<Parts>) -> Result {
    voxels::report_scaled(world);
    if parts.controllers.query(world).is_empty() {
        return Ok(());
    }
    let dt = world.resource::<PendingTime>().seconds;
    if !parts.parents.query(world).is_empty() {
        parts.moved_parents.get_mut(world)?.update_children();
    }
    parts.preparer.get_mut(world)?.prepare(dt);
    parts.preparer.apply(world);
    parts.step(world, dt)?;
    parts.results.get_mut(world)?.write(dt);
    Ok(())
}

impl Parts {
    fn step(&mut self, world: &mut World, dt: f32) -> Result {
        let unstepped = leaps::unstepped(world, &mut self.frame_start);
        let (mut all, around, mut publisher, (tasks, paces)) = self.cast.get_mut(world)?;
        let mut members = in_order(&mut all, &mut self.lookers);
        leaps::carry(&mut members, &paces, &around.scenery, [dt, unstepped]);
        let level = Level::in_step(&around, &self.lookers, &members);
        match tasks.pool(members.len()) {
            Some(pool) => self.stepper.step_on(&pool, &level, &mut members, dt)?,
            None => self.stepper.step(&level, &mut members, dt)?,
        }
        if self.stepper.has_met_bodies() {
            return self.push_and_publish(world);
        }
        publisher.publish(&mut members, &self.lookers, &around);
        Ok(())
    }

    /// A push writes the velocities that the surroundings read.
    fn push_and_publish(&mut self, world: &mut World) -> Result {
        let (mut all, mut bodies) = self.pushed.get_mut(world)?;
        let mut members = in_order(&mut all, &mut self.lookers);
        self.stepper.push_bodies(&mut bodies, &mut members);
        let (mut all, around, mut publisher, _) = self.cast.get_mut(world)?;
        let mut members = in_order(&mut all, &mut self.lookers);
        publisher.publish(&mut members, &self.lookers, &around);
        Ok(())
    }
}
