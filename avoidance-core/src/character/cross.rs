//! The level part of a move. Walkable surfaces lift the character at no cost to its pace, and all
//! others act as upright walls.

use core::fmt::Debug;

use glam::DVec3;

use super::footing::{Hold, Surface};
use super::walker::Walker;
use crate::stages::{Contact, Guide, MAX_CONTACTS, Nearby, SLIDE_QUERIES, Slide, Touch, clip};

/// A normal with less than this along up is upright but for rounding, and must give no lift.
const UPRIGHT: f64 = 1e-4;

/// A wall's normal that is shorter than this is what rounding left of a floor's.
const NO_WALL: f64 = 1e-5;

/// The head glides under a ceiling that is within 45° of level.
const CEILING: f64 = -core::f64::consts::FRAC_1_SQRT_2;

pub(super) const CROSS_QUERIES: usize = 2 * SLIDE_QUERIES + MAX_CONTACTS;

/// How surfaces steer a level move.
#[derive(Clone, Copy)]
pub(super) struct Steering<'a, Id> {
    walker: &'a Walker<'a, Id>,
    /// The normal of the plane that the foot moves in.
    floor: DVec3,
    /// In a cradle, the motion. Its two sides would else jam on the least error in their normals.
    cradled: Option<DVec3>,
    /// Makes a wall of all that is over the step limit above this.
    base: Option<Surface>,
}

impl<'a, Id: Copy + Eq + Debug> Steering<'a, Id> {
    /// For a move in the air, or in planar mode.
    pub fn level(walker: &'a Walker<'a, Id>) -> Self {
        Self {
            walker,
            floor: walker.up,
            cradled: None,
            base: None,
        }
    }

    /// For `motion` on `surface`.
    #[inline]
    pub fn on(walker: &'a Walker<'a, Id>, surface: &Surface, motion: DVec3) -> Self {
        let mut steering = Self::level(walker);
        if surface.hold == Hold::Cradle {
            steering.floor = surface.normal.as_dvec3();
            steering.cradled = Some(motion);
        } else if walker.is_walkable(surface.touch_normal.as_dvec3()) {
            steering.floor = surface.touch_normal.as_dvec3();
        }
        steering
    }

    /// The upright wall that stands where the surface at `contact` cuts the floor, if that surface
    /// may not lift the character or press it down.
    #[inline]
    fn wall(&self, contact: &Contact<Id>) -> Option<DVec3> {
        let (walker, normal) = (self.walker, contact.normal.as_dvec3());
        let lean = normal.dot(walker.up);
        let is_too_high = |base: &Surface| {
            base.rise_to(contact.point.as_dvec3(), walker.up) > walker.step_limit()
        };
        let is_passable = (walker.is_walkable(normal)
            && !self.base.as_ref().is_some_and(is_too_high))
            || lean < CEILING;
        if is_passable && !walker.config.planar && !walker.is_character(contact.collider) {
            return None;
        }
        let wall = normal - self.floor * (lean / self.floor.dot(walker.up));
        let opposes = |motion: DVec3| wall.dot(motion) < -UPRIGHT * motion.length();
        (wall.length_squared() > NO_WALL * NO_WALL && self.cradled.is_none_or(opposes))
            .then_some(wall)
    }

    #[inline]
    pub fn run(&self, from: &Nearby<Id>, motion: DVec3) -> Crossing<'a, Id> {
        let body = &self.walker.body;
        let mut crossing = Crossing {
            slide: Slide::at(from.at),
            steering: *self,
        };
        crossing.slide.run(body, self, from, motion, body.padding);
        crossing
    }

    /// Like [`run`](Self::run), but the round foot does not roll onto an edge that is over the step
    /// limit above `base`.
    #[inline]
    pub fn run_from(&self, base: &Surface, from: &Nearby<Id>, motion: DVec3) -> Crossing<'a, Id> {
        let walker = self.walker;
        let is_high_edge = |contact: &Contact<Id>| {
            let point = contact.point.as_dvec3();
            walker.is_walkable(contact.normal.as_dvec3())
                && base.rise_to(point, walker.up) > walker.step_limit()
                && (walker.outward(contact))
                    .is_some_and(|outward| walker.face_beside(point, outward).is_none())
        };
        let mut crossing = self.run(from, motion);
        if crossing.slide.contacts.iter().any(is_high_edge) {
            let base = Some(*base);
            crossing = Self { base, ..*self }.run(from, motion);
        }
        crossing
    }
}

impl<Id: Copy + Eq + Debug> Guide<Id> for Steering<'_, Id> {
    #[inline]
    fn normals(&self, touch: &Touch<Id>) -> [Option<DVec3>; 2] {
        let wall = self.wall(&touch.contact());
        let is_upright = touch.normal().dot(self.walker.up).abs() < UPRIGHT;
        let wall_is_enough = self.walker.config.planar || (is_upright && wall.is_some());
        [wall, (!wall_is_enough).then(|| touch.normal())]
    }

    #[inline]
    fn free_axis(&self) -> Option<DVec3> {
        (!self.walker.config.planar).then_some(self.walker.up)
    }
}

/// A level move that was made.
pub(super) struct Crossing<'a, Id> {
    pub slide: Slide<Id>,
    steering: Steering<'a, Id>,
}

impl<Id: Copy + Eq + Debug> Crossing<'_, Id> {
    /// The contacts that stood in the way.
    #[inline]
    pub fn obstacles(&self) -> impl Iterator<Item = &Contact<Id>> {
        (self.slide.contacts.iter()).filter(|contact| self.steering.wall(contact).is_some())
    }

    /// What the walls leave of a level `velocity`.
    #[inline]
    pub fn clip(&self, velocity: DVec3) -> DVec3 {
        if self.slide.contacts.is_empty() || velocity == DVec3::ZERO {
            return velocity;
        }
        let walls = (self.slide.contacts.iter()).filter_map(|contact| self.steering.wall(contact));
        clip(velocity, walls)
    }
}
