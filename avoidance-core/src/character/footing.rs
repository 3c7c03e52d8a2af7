//! What holds the character up: a face, the edge of a step, or two faces that cradle it.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::Ground;
use super::feeler::{TREAD_QUERIES, Tread};
use super::walker::Walker;
use crate::error::{self, Error};
use crate::stages::{Contact, Nearby, Touch, clip};

/// A normal with less than this along up is a wall's. The rim of the foot has five times as much on
/// an edge that it overlaps by half the tolerance.
const MIN_LEAN: f64 = 0.01;

/// Normals within this distance, 0.02°, are the same to any game.
const SAME_NORMAL: f64 = 4e-4;

/// Normals that differ by more over one padding, 3°, belong to two faces and not to one curve.
const CURVED: f64 = 0.05;

/// The sine of the steepest crease that holds the character whatever its sides are: 5°.
const LEVEL_CREASE: f64 = 0.087;

/// The sides of a sloping gully lean by 10° or more; a steeper one is a wall beside a slope.
const GULLY_LEAN: f64 = 0.17;

/// Seen from above, they face each other to within 60°. A wider corner is a way to cheat the limit.
const GULLY_FACING: f64 = -0.5;

/// How many steep touches are tried as the edge of a step.
const MAX_PERCHES: usize = 2;

pub(super) const SUPPORT_QUERIES: usize = MAX_PERCHES * (TREAD_QUERIES + 2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Hold {
    /// Walkable all round the foot, crests included.
    Face,
    /// The brink of a step or a ledge.
    Edge,
    Cradle,
}

/// The ground under the foot, without its collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Surface {
    pub hold: Hold,
    /// Where the foot touches.
    pub point: Vec3,
    /// From there to the centre of the foot.
    pub touch_normal: Vec3,
    /// The walkable surface's own normal.
    pub normal: Vec3,
    /// How far that surface is above `point`, which may be on a bevel.
    pub tread_height: f32,
}

impl Surface {
    pub fn new<Id>(hold: Hold, contact: &Contact<Id>, tread: Tread) -> Self {
        Self {
            hold,
            point: contact.point,
            touch_normal: contact.normal,
            normal: tread.normal.as_vec3(),
            tread_height: tread.height as f32,
        }
    }

    /// How far `point` is above the surface's plane.
    #[inline]
    pub fn rise_to(&self, point: DVec3, up: DVec3) -> f64 {
        self.rise_over(point - self.point.as_dvec3(), up) - f64::from(self.tread_height)
    }

    /// How much more `motion` rises than the surface does under it.
    #[inline]
    pub fn rise_over(&self, motion: DVec3, up: DVec3) -> f64 {
        let normal = self.normal.as_dvec3();
        motion.dot(normal) / normal.dot(up).max(MIN_LEAN)
    }

    /// The point of the walkable surface at or above the foot's touch.
    #[inline]
    pub fn top(&self, up: DVec3) -> DVec3 {
        self.point.as_dvec3() + up * f64::from(self.tread_height)
    }

    #[inline]
    pub fn is_parallel_to(&self, normal: Vec3) -> bool {
        are_same(self.normal, normal)
    }

    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        error::finite_vector("the ground's point", self.point)?;
        error::finite_vector("the ground's touch", self.touch_normal)?;
        error::finite_vector("the ground's normal", self.normal)?;
        error::finite("the ground's tread", self.tread_height)
    }
}

#[inline]
fn are_same(a: Vec3, b: Vec3) -> bool {
    f64::from(a.distance_squared(b)) < SAME_NORMAL * SAME_NORMAL
}

#[derive(Clone, Copy)]
pub(super) enum Support<Id> {
    Firm(Id, Surface),
    Steep(Contact<Id>),
    Nothing,
}

impl<Id: Copy> Support<Id> {
    #[inline]
    pub fn surface(&self) -> Option<&Surface> {
        match self {
            Self::Firm(_, surface) => Some(surface),
            _ => None,
        }
    }

    #[inline]
    pub fn ground(&self) -> Ground<Id> {
        match *self {
            Self::Firm(collider, surface) => Ground::Walkable(Contact {
                collider,
                point: surface.point,
                normal: surface.normal,
            }),
            Self::Steep(contact) => Ground::TooSteep(contact),
            Self::Nothing => Ground::Airborne,
        }
    }
}

/// How the character came to where its support is judged.
#[derive(Clone, Copy)]
pub(super) enum Arrival<'a> {
    /// It has not moved since it stood on this.
    Stayed(&'a Surface),
    /// It walked from this.
    Walked(&'a Surface),
    /// It is climbing a step that is within the limit.
    Climbed,
    Fell,
}

impl<Id: Copy + Eq + Debug> Walker<'_, Id> {
    #[inline]
    pub fn support(&self, nearby: &Nearby<Id>, arrival: Arrival) -> Support<Id> {
        let lean = |touch: &Touch<Id>| touch.normal().dot(self.up);
        let under = (self.touching(nearby))
            .filter(|touch| lean(touch) > MIN_LEAN && !self.is_character(touch.collider));
        let Some(flattest) = under.clone().max_by(|a, b| lean(a).total_cmp(&lean(b))) else {
            return Support::Nothing;
        };
        let contact = flattest.contact();
        if self.is_walkable(flattest.normal()) {
            let surface = self.surface_at(&contact, arrival);
            let is_floor = |touch: &Touch<Id>| lean(touch) > lean(flattest);
            if self.is_out_of_reach(&surface, arrival) && nearby.touches.iter().any(is_floor) {
                return Support::Steep(contact);
            }
            return Support::Firm(contact.collider, surface);
        }
        let others = under.filter(|&touch| !core::ptr::eq(touch, flattest));
        let perch = |touch: &Touch<Id>| {
            let surface = self.perch(&touch.contact(), arrival)?;
            (!self.is_out_of_reach(&surface, arrival))
                .then_some(Support::Firm(touch.collider, surface))
        };
        (core::iter::once(flattest).chain(others).take(MAX_PERCHES))
            .find_map(perch)
            .or_else(|| self.cradle(nearby, flattest))
            .unwrap_or(Support::Steep(contact))
    }

    /// Whether `surface` is an edge over the step limit. Rounding can lift a foot that leans on one
    /// just off the floor, which must not make it the ground.
    #[inline]
    fn is_out_of_reach(&self, surface: &Surface, arrival: Arrival) -> bool {
        let is_too_high =
            |base: &Surface| base.rise_to(surface.top(self.up), self.up) > self.step_limit();
        surface.hold == Hold::Edge && matches!(arrival, Arrival::Walked(base) if is_too_high(base))
    }

    /// The surface at a `contact` whose own normal is walkable.
    #[inline]
    fn surface_at(&self, contact: &Contact<Id>, arrival: Arrival) -> Surface {
        let (hold, normal) = match arrival {
            _ if are_same(contact.normal, self.up.as_vec3()) => {
                (Hold::Face, contact.normal.as_dvec3())
            }
            Arrival::Stayed(known) | Arrival::Walked(known)
                if known.hold != Hold::Cradle && are_same(known.touch_normal, contact.normal) =>
            {
                let is_face = known.normal == known.touch_normal;
                let normal = if is_face {
                    contact.normal
                } else {
                    known.normal
                };
                (known.hold, normal.as_dvec3())
            }
            _ => self.feel_round(contact),
        };
        Surface::new(
            hold,
            contact,
            Tread {
                height: 0.0,
                normal,
            },
        )
    }

    /// Tells a face from a crest and a brink, and finds the true normal.
    fn feel_round(&self, contact: &Contact<Id>) -> (Hold, DVec3) {
        let (point, normal) = (contact.point.as_dvec3(), contact.normal.as_dvec3());
        let outward = self.outward(contact).unwrap_or_default();
        let inner = self.face_beside(point, -outward);
        if inner.is_some_and(|inner| inner.distance(normal) < SAME_NORMAL) {
            return (Hold::Face, normal);
        }
        match (inner, self.face_beside(point, outward)) {
            (_, Some(outer)) if outer.distance(normal) < SAME_NORMAL => (Hold::Face, normal),
            (Some(inner), Some(outer)) if inner.distance(outer) < CURVED => {
                (Hold::Face, (inner + outer).normalize())
            }
            (Some(inner), Some(_)) => (Hold::Face, inner),
            (Some(face), None) | (None, Some(face)) => (Hold::Edge, face),
            (None, None) => (Hold::Edge, self.up),
        }
    }

    /// The step whose edge the foot rests on at a steep `contact`. Without a floor close below it is
    /// a cliff, and the foot rolls off.
    fn perch(&self, contact: &Contact<Id>, arrival: Arrival) -> Option<Surface> {
        if let Arrival::Stayed(known) = arrival
            && known.hold == Hold::Edge
            && known
                .touch_normal
                .as_dvec3()
                .distance(contact.normal.as_dvec3())
                < CURVED
        {
            return Some(Surface {
                point: contact.point,
                touch_normal: contact.normal,
                ..*known
            });
        }
        let reach = f64::from(self.config.max_step.max(self.config.snap));
        let tread = self.tread(contact, reach + self.slack())?;
        let surface = Surface::new(Hold::Edge, contact, tread);
        let is_held = self.config.flat_foot && tread.height <= self.body.padding;
        let is_climbing = matches!(arrival, Arrival::Climbed);
        let lowest = surface.top(self.up) - self.up * reach;
        (is_held || is_climbing || self.has_floor_beside(contact, lowest)).then_some(surface)
    }

    fn has_floor_beside(&self, contact: &Contact<Id>, lowest: DVec3) -> bool {
        let (point, normal) = (contact.point.as_dvec3(), contact.normal.as_dvec3());
        [self.body.radius, 2.0 * self.body.padding]
            .into_iter()
            .any(|away| self.has_floor(point + normal * away, lowest))
    }

    /// Steep faces hold the character where it cannot slide down between them, or only down a gully
    /// that it could walk.
    fn cradle(&self, nearby: &Nearby<Id>, flattest: &Touch<Id>) -> Option<Support<Id>> {
        let sides = (self.touching(nearby))
            .filter(|touch| !self.is_character(touch.collider))
            .map(Touch::normal);
        let downhill = clip(-self.up, sides.clone());
        let normal = (self.up + downhill).try_normalize()?;
        let facing = |side: DVec3| self.level(side).normalize_or_zero();
        let is_far_side = |side: DVec3| {
            side.dot(self.up) > GULLY_LEAN
                && facing(side).dot(facing(flattest.normal())) < GULLY_FACING
        };
        let is_gully = self.is_walkable(normal) && sides.clone().any(is_far_side);
        let is_level = downhill.length() <= LEVEL_CREASE && sides.count() > 1;
        let tread = Tread {
            height: 0.0,
            normal,
        };
        let surface = Surface::new(Hold::Cradle, &flattest.contact(), tread);
        (is_gully || is_level).then_some(Support::Firm(flattest.collider, surface))
    }
}
