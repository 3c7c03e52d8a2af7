//! One step, in order: be carried, get free, find the ground, then walk, jump or fall.

use core::fmt::Debug;

use glam::DVec3;

use super::air::AIR_QUERIES;
use super::amble::AMBLE_QUERIES;
use super::carry::Ride;
use super::cross::{CROSS_QUERIES, Crossing, Steering};
use super::descend::{DESCENT_QUERIES, Descent};
use super::footing::{Arrival, SUPPORT_QUERIES, Support, Surface};
use super::input::Wish;
use super::ledge::{Brinks, GUARDED_QUERIES};
use super::stride::Stride;
use super::walker::Walker;
use super::{CharacterState, Input, Stepped};
use crate::contract::Filtered;
use crate::stages::{
    Body, Free, Guide, Nearby, Observer, RECOVERY_QUERIES, SLIDE_QUERIES, Slide, Status, clip,
    recover,
};

/// A stride is at most this share of the radius, so that the foot meets each stair.
const STRIDE: f64 = 0.5;

/// Past this many the strides grow longer: from 190 m/s at 60 Hz, for a radius of 0.4.
const MAX_STRIDES: usize = 16;

const START_QUERIES: usize =
    4 + 2 * RECOVERY_QUERIES + SLIDE_QUERIES + SUPPORT_QUERIES + DESCENT_QUERIES;
const WALK_QUERIES: usize =
    AMBLE_QUERIES + CROSS_QUERIES + SUPPORT_QUERIES + MAX_STRIDES * GUARDED_QUERIES;
pub(super) const TICK_QUERIES: usize = START_QUERIES + WALK_QUERIES + AIR_QUERIES;

/// A step under way.
pub(super) struct Tick<'a, Id, O: ?Sized> {
    pub walker: &'a Walker<'a, Id>,
    pub stepped: &'a mut Stepped<Id>,
    pub observer: &'a mut O,
    pub here: Nearby<Id>,
    pub support: Support<Id>,
    pub rise_speed: f64,
    /// The character's own level velocity.
    velocity: DVec3,
    inherited: DVec3,
}

impl<'a, Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'a, Id, O> {
    #[inline]
    pub fn new(
        walker: &'a Walker<'a, Id>,
        stepped: &'a mut Stepped<Id>,
        observer: &'a mut O,
    ) -> Self {
        Self {
            walker,
            stepped,
            observer,
            here: Nearby::unmeasured(walker.body.start()),
            support: Support::Nothing,
            rise_speed: 0.0,
            velocity: DVec3::ZERO,
            inherited: DVec3::ZERO,
        }
    }

    pub fn run(&mut self, state: &mut CharacterState, input: &Input) {
        let (walker, dt) = (self.walker, f64::from(input.dt));
        self.here
            .measure(&walker.body, self.here.at, walker.body.padding);
        let mut stood_on = state.ground;
        let ride = stood_on
            .as_mut()
            .and_then(|surface| self.carry(surface, dt));
        self.get_free(&walker.body);
        let arrival = stood_on.as_ref().map_or(Arrival::Fell, Arrival::Stayed);
        self.support = walker.support(&self.here, arrival);
        if !self.stepped.status.is_stuck() {
            self.regain(stood_on.as_ref());
            let wish = input.split(walker.up, self.support.surface().is_some());
            if self.support.surface().is_none() {
                self.inherited = walker.level(state.inherited.as_dvec3());
            }
            self.perform(&wish, dt);
            self.leave(ride);
        }
        self.store(state);
    }

    /// Goes along with the platform that `surface` belongs to, if it is one.
    #[inline]
    fn carry(&mut self, surface: &mut Surface, dt: f64) -> Option<Ride> {
        let (walker, start) = (self.walker, self.here.at);
        let ride = walker.ride(&self.here, surface, dt)?;
        let shift = ride.shift(start + walker.up * walker.body.radius);
        let target = (start + shift).as_vec3();
        walker
            .config
            .mover
            .check_range("the platform", target)
            .ok()?;

        // The platform is already where the rider is going, and must not stand in its way.
        let world = walker.body.world;
        let others = Filtered::new(world, |collider| !ride.includes(world.motion(collider)));
        let body = Body {
            world: &others,
            ..walker.body
        };
        self.here = body.probe(start);
        self.get_free(&body);
        if !self.stepped.status.is_stuck() {
            let mut slide = Slide::at(self.here.at);
            slide.run(&body, &Free, &self.here, shift, 0.0);
            self.follow(&slide);
            self.stepped.carried = (slide.end.at - slide.start).as_vec3();
            self.here.at = slide.end.at;
        }
        self.here = walker.body.probe(self.here.at);
        self.stepped.turn = ride.turn.as_quat();
        surface.point = (surface.point.as_dvec3() + ride.shift(surface.point.as_dvec3())).as_vec3();
        Some(ride)
    }

    #[inline]
    fn get_free(&mut self, body: &Body<Id>) {
        let level = Steering::level(self.walker);
        let guide: &dyn Guide<Id> = if self.walker.config.planar {
            &level
        } else {
            &Free
        };
        let status = recover(body, guide, &mut self.here, None, self.observer);
        if status != Status::Clear || self.stepped.status.is_stuck() {
            self.stepped.status = status;
        }
    }

    /// Looks below for ground that has gone since the last tick, or that only a flat foot is on.
    #[inline]
    fn regain(&mut self, stood_on: Option<&Surface>) {
        let is_lost = self.support.surface().is_none() && !self.walker.config.planar;
        if let Some(surface) = stood_on.filter(|_| is_lost) {
            let down = self.walker.snap(&self.here, surface, self.here.at, 0.0);
            self.follow_down(&down);
        }
    }

    #[inline]
    fn perform(&mut self, wish: &Wish, dt: f64) {
        self.velocity = wish.velocity;
        if self.walker.config.planar {
            self.glide(wish.stride);
            self.support = self.walker.support(&self.here, Arrival::Fell);
            return;
        }
        self.rise_speed = wish.rise_speed;
        let stride = wish.stride + self.inherited * dt;
        if wish.rises() {
            return self.jump(stride, wish.rise);
        }
        let left = self.walk(stride);
        if self.support.surface().is_none() {
            self.fall(left, -wish.rise);
        }
    }

    /// Walks as much of `motion` as is on the ground, and gives the rest.
    #[inline]
    fn walk(&mut self, motion: DVec3) -> DVec3 {
        let walker = self.walker;
        let Some(&surface) = self.support.surface().filter(|_| motion != DVec3::ZERO) else {
            return motion;
        };
        if self.amble(&surface, motion) {
            return DVec3::ZERO;
        }
        let count =
            ((motion.length() / (STRIDE * walker.body.radius)) as usize).min(MAX_STRIDES - 1) + 1;
        if count > 1 && walker.config.max_drop.is_none() {
            let whole = motion * walker.pace(&surface, motion);
            if let Some(stride) = walker.plain_stride(&self.here, &surface, whole) {
                self.take(&stride, &surface);
                return DVec3::ZERO;
            }
        }
        let part = motion / count as f64;
        for done in 0..count {
            let (from, Some(&surface)) = (self.here.at, self.support.surface()) else {
                return part * (count - done) as f64;
            };
            self.stride(&surface, part * walker.pace(&surface, part));
            if self.here.at == from {
                break;
            }
        }
        DVec3::ZERO
    }

    #[inline]
    fn stride(&mut self, surface: &Surface, motion: DVec3) {
        let walker = self.walker;
        let Some(max_drop) = walker.config.max_drop else {
            return self.take(&walker.stride(&self.here, surface, motion), surface);
        };
        let mut brinks = Brinks::new();
        match walker.guarded_stride(&self.here, surface, motion, max_drop.into(), &mut brinks) {
            Some(stride) => self.take(&stride, surface),
            None => self.velocity = DVec3::ZERO,
        }
        self.velocity = clip(self.velocity, brinks.iter().map(|&outward| -outward));
    }

    #[inline]
    fn take(&mut self, stride: &Stride<Id>, surface: &Surface) {
        self.stepped.step_height += self.walker.step_height(self.here.at, surface, stride) as f32;
        if let Some(lift) = &stride.lift {
            for corner in lift.corners.iter().chain([&lift.end.at]) {
                self.observer.passed(corner.as_vec3());
            }
        }
        self.follow_across(&stride.across);
        self.follow_down(&stride.down);
    }

    /// Records a move that was made.
    #[inline]
    pub fn follow(&mut self, slide: &Slide<Id>) {
        slide.report(self.observer);
        self.record(slide);
    }

    #[inline]
    fn record(&mut self, slide: &Slide<Id>) {
        self.observer.passed(slide.end.at.as_vec3());
        for &contact in slide.contacts.iter() {
            self.stepped.contacts.add(contact);
        }
    }

    #[inline]
    pub fn follow_across(&mut self, across: &Crossing<Id>) {
        // Ground that only lifts the character has not blocked it.
        match across.obstacles().next() {
            Some(_) => across.slide.report(self.observer),
            None => across.slide.report_path(self.observer),
        }
        self.record(&across.slide);
        self.velocity = across.clip(self.velocity);
        self.inherited = across.clip(self.inherited);
    }

    #[inline]
    pub fn follow_down(&mut self, down: &Descent<Id>) {
        for (corner, _) in down.stops.iter() {
            self.observer.passed(corner.as_vec3());
        }
        self.observer.passed(down.end.at.as_vec3());
        self.here = down.end;
        self.support = down.support;
    }

    /// Hands on the velocity of a platform that it has just left.
    #[inline]
    fn leave(&mut self, ride: Option<Ride>) {
        let walker = self.walker;
        let inherits = walker.config.inherit_platform_velocity && !walker.config.planar;
        if let Some(ride) = ride.filter(|_| inherits && self.support.surface().is_none()) {
            let velocity = ride.motion.velocity_at(self.here.at.as_vec3()).as_dvec3();
            self.inherited = walker.level(velocity);
            self.rise_speed += velocity.dot(walker.up);
        }
    }

    #[inline]
    fn store(&mut self, state: &mut CharacterState) {
        state.ground = self.support.surface().copied();
        if state.ground.is_some() {
            (self.rise_speed, self.inherited) = (0.0, DVec3::ZERO);
        }
        state.position = self.here.at.as_vec3();
        state.velocity = (self.velocity + self.walker.up * self.rise_speed).as_vec3();
        state.inherited = self.inherited.as_vec3();
        self.stepped.ground = self.support.ground();
    }
}
