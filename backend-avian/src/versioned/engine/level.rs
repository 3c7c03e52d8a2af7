//! avian's world as the core's [`Host`].

use avoidance_core::controller::{Controller, Viewer, piece_at};
use avoidance_core::{ContactRules, Filtered, Host, NearbyBodies, PhysicsQuery, Piece, Response};

use super::bevy::prelude::*;
use super::plugin::level::{Looker, Surroundings};
use super::plugin::member::Member;
use super::plugin::prefetch::{MIN_CROWD, prefetch};

pub struct Level<'a, 'w, 's> {
    around: &'a Surroundings<'w, 's>,
    lookers: &'a [Looker],
    is_in_step: bool,
    has_surfaces: bool,
    has_bodies: bool,
    /// For each member of a crowd, where the controller is that steps after it.
    next_addresses: Vec<usize>,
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
            next_addresses: Vec::new(),
        }
    }

    /// The world in a step of `members`.
    pub(super) fn in_step(
        around: &'a Surroundings<'w, 's>,
        lookers: &'a [Looker],
        members: &[&mut Member],
    ) -> Self {
        let followers = if members.len() < MIN_CROWD {
            &[]
        } else {
            &members[1..]
        };
        let address = |it: &&mut Member| std::ptr::from_ref(&it.controller).addr();
        Self {
            next_addresses: followers.iter().map(address).collect(),
            is_in_step: true,
            has_bodies: around.scenery.has_dynamic_bodies(),
            ..Self::new(around, lookers)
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
        if let Some(&next) = viewer.member.and_then(|it| self.next_addresses.get(it)) {
            prefetch::<Controller<Entity>>(next);
        }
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
