//! The commonest ticks: a walk across one flat face, or a flight, with nothing else near. They end where the general
//! tick would, and need no look at their start: what has come there since is not in their way.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::record::Tick;
use crate::character::context::ContactKind;
use crate::character::data::{CharacterState, GroundFeature, Input, Surface, Wish};
use crate::character::ground::Support;
use crate::character::ride::Movers;
use crate::stages::{NearContact, Observer};
use crate::tolerances::{SAME_PLANE, SETTLED, same_normal};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Makes the whole tick, if all of it stays in the open. Otherwise it says so, and has changed nothing.
    #[inline]
    pub fn run_in_the_open(
        &mut self,
        state: &CharacterState,
        input: &Input,
        movers: &Movers,
    ) -> bool {
        let context = self.context;
        if state.inherited != Vec3::ZERO
            || input.is_sliding()
            || !input.snaps()
            || context.config.planar
            || state.walked_off.is_some()
        {
            return false;
        }
        let wish = input.split(
            context.up,
            state.ground.map(|_| context.mover.tolerance),
            0.0,
        );
        let is_done = match &state.ground {
            Some(ground) => !wish.rises() && self.walk_in_the_open(ground, &wish, movers).is_some(),
            None => self.fly_in_the_open(wish.stride + context.up * wish.rise),
        };
        if is_done {
            (self.velocity, self.rise_speed) = (wish.velocity, wish.rise_speed);
        }
        is_done
    }

    /// Moves by `motion`, if one overlap query shows that nothing is near any of it.
    #[inline]
    fn fly_in_the_open(&mut self, motion: DVec3) -> bool {
        let (mover, half) = (&self.context.mover, motion.length() / 2.0);
        let mut is_clear = half <= mover.radius;
        if is_clear {
            let wide = mover.capsule_at(
                self.here.at + motion / 2.0,
                mover.radius + mover.padding + half,
            );
            (mover.world).deepest_overlaps(&wide, &|_| true, &mut |_| {
                is_clear = false;
                f32::INFINITY
            });
        }
        if is_clear && !self.context.is_spent() {
            self.here.at += motion;
            self.observer.passed(self.here.at.as_vec3());
        }
        is_clear
    }

    /// Walks by `wish`, if its way is clear and it ends on the plane of `ground`.
    #[inline]
    fn walk_in_the_open(&mut self, ground: &Surface, wish: &Wish, movers: &Movers) -> Option<()> {
        let context = self.context;
        let stride = ground.along(wish.stride * context.pace(ground, wish.stride), context.up);
        context.is_clear_between(&self.here, stride).then_some(())?;
        let at = self.start + stride;
        context.look_into(&mut self.here, at);
        // A floor can hide a platform that is flush with it.
        (!self.here.has_coplanar || movers.shifts.is_empty()).then_some(())?;
        let floor = self.only_floor(ground)?.contact();
        let surface = Surface::new(GroundFeature::Face, &floor, floor.normal);
        (context.surface_velocity(floor.collider, &surface) == DVec3::ZERO).then_some(())?;
        if context.height(stride) > context.mover.noise() {
            self.stepped.contacts.add(floor);
        }
        self.observer.passed(at.as_vec3());
        self.support = Support::Firm(floor.collider, surface);
        Some(())
    }

    /// The contact with the plane of `ground`, if the foot rests on that, it is still, and nothing else is near.
    #[inline]
    fn only_floor(&self, ground: &Surface) -> Option<NearContact<Id>> {
        let (context, &[floor]) = (self.context, &*self.here.contacts) else {
            return None;
        };
        let is_floor = floor.depth().abs() <= SETTLED * context.mover.tolerance
            && same_normal(floor.normal, ground.normal, SAME_PLANE)
            && context.kind(&floor.contact()) == ContactKind::Walkable
            && context.motion_of(floor.collider).is_none();
        is_floor.then_some(floor)
    }
}
