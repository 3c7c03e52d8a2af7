//! Riding a moving platform, and leaving it.

use core::fmt::Debug;

use super::record::Tick;
use crate::character::data::Surface;
use crate::character::ground::PlatformMove;
use crate::contract::Filtered;
use crate::stages::{MoveContext, Observer, Slide, TruePlanes};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Goes along with the platform that `surface` belongs to, if it is one.
    #[inline]
    pub fn carry(&mut self, surface: &mut Surface, dt: f64) -> Option<PlatformMove> {
        let (context, start) = (self.context, self.here.at);
        let platform = context.find_platform(&self.here, surface, dt)?;
        let shift = platform.shift(start + context.up * context.mover.radius);
        let target = (start + shift).as_vec3();
        context
            .config
            .mover
            .check_range("the platform", target)
            .ok()?;

        // The platform is already where the rider is going, and must not stand in its way.
        let world = context.mover.world;
        let others = Filtered::new(world, |collider| !platform.includes(world.motion(collider)));
        let mover = MoveContext {
            world: &others,
            ..context.mover
        };
        self.here = mover.contacts_at(start);
        self.depenetrate(&mover);
        if !self.stepped.status.is_stuck() {
            let mut slide = Slide::at(self.here.at);
            slide.run(&mover, &TruePlanes, &self.here, shift, 0.0);
            self.follow(&slide);
            self.stepped.carried = (slide.end.at - slide.start).as_vec3();
            self.here.at = slide.end.at;
        }
        self.here = context.mover.contacts_at(self.here.at);
        self.stepped.turn = platform.turn.as_quat();
        surface.point =
            (surface.point.as_dvec3() + platform.shift(surface.point.as_dvec3())).as_vec3();
        Some(platform)
    }

    /// Hands on the velocity of a platform that it has just left.
    #[inline]
    pub fn leave_platform(&mut self, platform: Option<PlatformMove>) {
        let context = self.context;
        let inherits = context.config.inherit_platform_velocity;
        if let Some(platform) = platform.filter(|_| inherits && self.support.surface().is_none()) {
            let velocity = platform
                .motion
                .velocity_at(self.here.at.as_vec3())
                .as_dvec3();
            self.inherited = context.horizontal(velocity);
            self.rise_speed += velocity.dot(context.up);
        }
    }
}
