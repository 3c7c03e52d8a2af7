//! Surfaces that carry the character and stay where they are. Their motion is added to its own, so it
//! takes slopes and steps as a walk does.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::context::ContactKind;
use crate::character::ground::Support;
use crate::stages::{Observer, clip};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Enters the frame of the conveyor that it stands on, and gives that velocity, which may be zero.
    #[inline]
    pub fn ride_conveyor(&mut self) -> DVec3 {
        let Support::Firm(collider, surface) = &self.support else {
            return DVec3::ZERO;
        };
        let velocity = self.context.surface_velocity(*collider, surface);
        self.frame += velocity;
        velocity
    }

    /// Reports as carried what the walls have left of a conveyor's `shift`.
    #[inline]
    pub fn report_conveyed(&mut self, shift: DVec3) {
        if shift == DVec3::ZERO {
            return;
        }
        let context = self.context;
        let walls = (self.stepped.contacts.iter())
            .filter(|it| context.kind(it) != ContactKind::Walkable)
            .map(|it| context.horizontal(it.normal.as_dvec3()));
        self.stepped.carried += clip(shift, walls).as_vec3();
    }
}
