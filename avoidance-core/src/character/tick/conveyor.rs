//! Surfaces that carry the character and stay where they are. Their velocity is added to its own walk.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use super::walk::stride_count;
use crate::character::context::ContactKind;
use crate::character::ground::Support;
use crate::character::moves::{Stride, Way};
use crate::character::ride::belt_over_tick;
use crate::stages::{Observer, clip};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Enters the frame of the conveyor that it stands on, and gives that velocity, which may be zero.
    #[inline]
    pub fn ride_conveyor(&mut self) -> DVec3 {
        let velocity = self.belt_of(&self.support).unwrap_or_default();
        self.frame += velocity;
        velocity
    }

    #[inline]
    fn belt_of(&self, support: &Support<Id>) -> Option<DVec3> {
        let Support::Firm(collider, surface) = support else {
            return None;
        };
        Some(self.context.surface_velocity(*collider, surface))
    }

    /// How far conveyors take a walk by `stride` that starts on one of velocity `first`.
    #[inline(never)]
    pub fn conveyed(&self, first: DVec3, stride: DVec3) -> DVec3 {
        let in_the_air = first * f64::from(self.context.config.inherit_platform_velocity);
        let belt_after = |belt: DVec3, share: f64| {
            let end = self.try_walk((stride + belt * self.dt) * share);
            end.map_or(first, |it| self.belt_of(&it).unwrap_or(in_the_air))
        };
        belt_over_tick(first, belt_after) * self.dt
    }

    /// What a walk by `motion` would end on, unless it is too long for strides.
    fn try_walk(&self, motion: DVec3) -> Option<Support<Id>> {
        let (context, count) = (self.context, stride_count(self.context, motion));
        let (mut here, mut support) = (self.here, self.support);
        for _ in 0..count {
            let (Some(ground), trial) = (support.surface(), &mut Stride::new()) else {
                break;
            };
            let target = motion * (context.pace(ground, motion) / count as f64);
            let mut way = Way::new(context, trial, (&here, &support), target);
            way.walk(ground, context.config.snap.into()).then_some(())?;
            (here, support) = (trial.end, trial.support);
        }
        Some(support)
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
