//! avian's world as the core's [`Host`], and the step on it.

use avoidance_core::controller::{Stepper, Viewer, piece_at};
use avoidance_core::{ContactRules, Filtered, Host, NearbyBodies, PhysicsQuery, Piece, Response};

use super::bevy::prelude::*;
use super::plugin::ControllerTasks;
use super::plugin::level::{Looker, Surroundings};
use super::plugin::member::{Members, in_order};
use super::plugin::publish::Publisher;
use super::plugin::timestep::PendingTime;
use super::pushed::Bodies;

type Physics<'w, 's> = ParamSet<'w, 's, (Surroundings<'static, 'static>, Bodies<'static, 'static>)>;

pub(super) fn step(
    mut physics: Physics,
    mut all: Members,
    mut publisher: Publisher,
    (pending, tasks): (Res<PendingTime>, Res<ControllerTasks>),
    (mut stepper, mut lookers): (Local<Stepper<Entity>>, Local<Vec<Looker>>),
) -> Result {
    let (mut members, dt) = (in_order(&mut all, &mut lookers), pending.seconds);
    let around = physics.p0();
    let level = Level {
        is_in_step: true,
        has_bodies: around.scenery.has_dynamic_bodies(),
        ..Level::new(&around, &lookers)
    };
    match tasks.pool(members.len()) {
        Some(pool) => stepper.step_on(&pool, &level, &mut members, dt)?,
        None => stepper.step(&level, &mut members, dt)?,
    }
    if stepper.has_met_bodies() {
        stepper.push_bodies(&mut physics.p1(), &mut members);
    }
    publisher.publish(&mut members, &lookers, &physics.p0());
    Ok(())
}

pub struct Level<'a, 'w, 's> {
    around: &'a Surroundings<'w, 's>,
    lookers: &'a [Looker],
    is_in_step: bool,
    has_surfaces: bool,
    has_bodies: bool,
}

impl<'a, 'w, 's> Level<'a, 'w, 's> {
    /// The world between steps, for the controllers that `lookers` stand for by their indices.
    pub fn new(around: &'a Surroundings<'w, 's>, lookers: &'a [Looker]) -> Self {
        Self {
            around,
            lookers,
            is_in_step: false,
            has_surfaces: !around.surfaces.are_plain(),
            has_bodies: false,
        }
    }

    #[inline]
    fn view(&self, viewer: Viewer, is_for_sensors: bool) -> impl PhysicsQuery<ColliderId = Entity> {
        // Only a query's ray has no member, and a query has one looker.
        let (looker, scenery) = (
            &self.lookers[viewer.member.unwrap_or(0)],
            &self.around.scenery,
        );
        let view = match (is_for_sensors, self.is_in_step) {
            (true, _) => scenery.view(looker).only_sensors(),
            // The core has the controllers' capsules then, and their colliders are a step behind.
            (false, true) => scenery.view(looker).excluding_all(&scenery.controllers),
            (false, false) => scenery.view(looker),
        };
        Filtered::new(view.with_motions(scenery), move |it| {
            scenery.collides(looker, it)
        })
    }
}

impl Host for Level<'_, '_, '_> {
    type Id = Entity;

    #[inline]
    fn solids(&self, viewer: Viewer) -> impl PhysicsQuery<ColliderId = Entity> {
        self.view(viewer, false)
    }

    fn sensors(&self, viewer: Viewer) -> Option<impl PhysicsQuery<ColliderId = Entity>> {
        Some(self.view(viewer, true))
    }

    fn surfaces(&self) -> Option<&impl ContactRules<Entity>> {
        self.has_surfaces.then_some(self)
    }

    fn bodies(&self) -> Option<&impl NearbyBodies<ColliderId = Entity>> {
        self.has_bodies.then_some(&self.around.scenery)
    }

    fn stops_bodies(&self, member: usize) -> bool {
        self.lookers[member].is_solid
    }

    fn blocks(&self, other: usize, member: usize) -> bool {
        (self.around.scenery).collides(&self.lookers[member], self.lookers[other].entity)
    }

    fn piece_at(&self, contact: &avoidance_core::Contact<Entity>) -> Piece {
        piece_at(&self.around.scenery.pieces(), contact)
    }
}

impl ContactRules<Entity> for Level<'_, '_, '_> {
    fn response(&self, contact: &avoidance_core::Contact<Entity>) -> Response {
        (self.around.surfaces).response(&contact.into())
    }
}
