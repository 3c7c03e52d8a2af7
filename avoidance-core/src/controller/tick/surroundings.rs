//! The world as one member sees it: the host's solids and bodies, the other members, and its locks.

use core::cell::Cell;

use glam::Vec3;

use super::company::{Company, Sight};
use super::locks::Locked;
use super::patched::Patched;
use crate::character::{Character, CharacterState};
use crate::contract::{Motion, Patch, PhysicsQuery};
use crate::controller::data::{Controller, Locks};
use crate::controller::host::{AmongMembers, Host, Viewer};
use crate::crowd::{CrowdId, MemberId, Outlook, Overlay};
use crate::geometry::Capsule;
use crate::push::{BodyStep, inset};

type Bounds = (Vec3, Vec3);

pub(crate) struct Surroundings<'a, H> {
    pub host: &'a H,
    company: &'a Company,
    pub member: MemberId,
    pub viewer: Viewer,
    sight: Sight,
    /// It grows to hold every search for other members.
    footprint: Option<&'a Cell<Bounds>>,
    patch: Option<&'a Cell<Patch>>,
}

impl<H> Clone for Surroundings<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H> Copy for Surroundings<'_, H> {}

impl Company {
    #[inline]
    pub fn around<'a, H: Host>(
        &'a self,
        host: &'a H,
        index: usize,
        member: &Controller<H::Id>,
        sight: Sight,
    ) -> Surroundings<'a, H> {
        Surroundings {
            host,
            company: self,
            member: MemberId::new(index, member.generation),
            viewer: Viewer::new(Some(index), member.settings.mask),
            sight,
            footprint: None,
            patch: None,
        }
    }
}

impl<'a, H: Host> Surroundings<'a, H> {
    pub fn at_rest(self) -> Self {
        Self {
            sight: Sight::AtRest,
            ..self
        }
    }

    pub fn watched_by(self, footprint: &'a Cell<Bounds>) -> Self {
        Self {
            footprint: Some(footprint),
            ..self
        }
    }

    pub fn with_patch(self, patch: &'a mut Patch) -> Self {
        Self {
            patch: Some(Cell::from_mut(patch)),
            ..self
        }
    }

    /// The host's own colliders.
    #[inline]
    pub fn solids(self) -> impl PhysicsQuery<ColliderId = H::Id> + use<'a, H> {
        Patched {
            world: self.host.solids(self.viewer),
            patch: self.patch,
        }
    }

    /// All that blocks it. The walls of its `locks` touch `capsule`.
    #[inline]
    pub fn obstacles(
        self,
        bodies: Option<&'a BodyStep>,
        locks: &'a Locks,
        capsule: Capsule,
    ) -> impl PhysicsQuery<ColliderId = CrowdId<H::Id>> + use<'a, H> {
        let solids = inset(self.solids(), bodies.zip(self.host.bodies()));
        let others = Overlay::new(solids, &self.company.crowd, Some(self.member), self);
        Locked::new(others, locks, capsule, CrowdId::Member(self.member))
    }

    /// Lends what the host's surfaces leave of `world` for the character of `state`.
    pub fn with_solid_parts<T>(
        &self,
        world: &dyn PhysicsQuery<ColliderId = CrowdId<H::Id>>,
        (character, state): (&Character, CharacterState),
        ask: impl FnOnce(&dyn PhysicsQuery<ColliderId = CrowdId<H::Id>>) -> T,
    ) -> T {
        match self.host.surfaces() {
            Some(rules) => ask(&character.solid_parts(world, &state, &AmongMembers(rules))),
            None => ask(world),
        }
    }
}

impl<H: Host> Outlook for Surroundings<'_, H> {
    #[inline]
    fn starts_search(&self, bounds: Bounds) -> bool {
        if let Some(footprint) = self.footprint {
            footprint.update(|it| (it.0.min(bounds.0), it.1.max(bounds.1)));
        }
        !self.company.is_alone(self.member.index(), self.sight)
    }

    #[inline]
    fn sees(&self, other: MemberId) -> bool {
        let (other, index) = (other.index(), self.member.index());
        self.company.is_in_the_way(other, index, self.sight) && self.host.blocks(other, index)
    }

    #[inline]
    fn may_ride(&self) -> bool {
        self.company.is_riding(self.member.index())
    }

    #[inline]
    fn as_platform(&self, other: MemberId) -> Option<Option<Motion>> {
        let carries = self.company.carries(other.index(), self.member.index());
        carries.then(|| self.company.head_motion(other.index()))
    }
}
