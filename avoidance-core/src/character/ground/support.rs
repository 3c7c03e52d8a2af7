//! What holds the character up: a face, the edge of a step, or the crease of two steep faces.

use core::fmt::Debug;

use glam::DVec3;

use super::probe::TREAD_QUERIES;
use crate::character::context::CharacterContext;
use crate::character::data::{Ground, GroundFeature, Surface, Tread};
use crate::stages::{Contact, ContactSet, NearContact, clip};
use crate::tolerances::{MIN_SUPPORT_UP_DOT, SAME_CURVE, SAME_FACE, same_normal};

/// The sine of the steepest crease that holds the character whatever its sides are: 5°.
const LEVEL_CREASE: f64 = 0.087;

/// The sides of a sloping gully lean by 10° or more; a steeper one is a wall beside a slope.
const GULLY_UP_DOT: f64 = 0.17;

/// Seen from above, they face each other to within 60°. A wider corner is a way to cheat the limit.
const GULLY_FACING: f64 = -0.5;

/// How many steep contacts are tried as the edge of a step.
const MAX_EDGE_PROBES: usize = 2;

pub(crate) const SUPPORT_QUERIES: usize = MAX_EDGE_PROBES * (TREAD_QUERIES + 2);

#[derive(Clone, Copy)]
pub(crate) enum Support<Id> {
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
pub(crate) enum Arrival<'a> {
    /// It has not moved since it stood on this.
    Stayed(&'a Surface),
    /// It walked from this.
    Walked(&'a Surface),
    /// It is climbing a step that is within the limit.
    Climbed,
    Fell,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    #[inline]
    pub fn support(&self, nearby: &ContactSet<Id>, arrival: Arrival) -> Support<Id> {
        let up_dot = |near: &NearContact<Id>| near.normal().dot(self.up);
        let under = (self.touching(nearby))
            .filter(|near| up_dot(near) > MIN_SUPPORT_UP_DOT && !self.is_character(near.collider));
        let Some(flattest) = under.clone().max_by(|a, b| up_dot(a).total_cmp(&up_dot(b))) else {
            return Support::Nothing;
        };
        let contact = flattest.contact();
        if self.is_walkable(flattest.normal()) {
            let surface = self.surface_at(&contact, arrival);
            let is_floor = |near: &NearContact<Id>| up_dot(near) > up_dot(flattest);
            if self.is_out_of_reach(&surface, arrival) && nearby.contacts.iter().any(is_floor) {
                return Support::Steep(contact);
            }
            return Support::Firm(contact.collider, surface);
        }
        let others = under.filter(|&near| !core::ptr::eq(near, flattest));
        let edge_support = |near: &NearContact<Id>| {
            let surface = self.edge_support(&near.contact(), arrival)?;
            (!self.is_out_of_reach(&surface, arrival))
                .then_some(Support::Firm(near.collider, surface))
        };
        (core::iter::once(flattest)
            .chain(others)
            .take(MAX_EDGE_PROBES))
        .find_map(edge_support)
        .or_else(|| self.crease_support(nearby, flattest))
        .unwrap_or(Support::Steep(contact))
    }

    /// Whether `surface` is an edge over the step limit. Rounding can lift a foot that leans on one
    /// just off the floor, which must not make it the ground.
    #[inline]
    fn is_out_of_reach(&self, surface: &Surface, arrival: Arrival) -> bool {
        let is_too_high =
            |base: &Surface| base.rise_to(surface.top(self.up), self.up) > self.step_limit();
        surface.feature == GroundFeature::Edge
            && matches!(arrival, Arrival::Walked(base) if is_too_high(base))
    }

    /// The surface at a `contact` whose own normal is walkable.
    #[inline]
    fn surface_at(&self, contact: &Contact<Id>, arrival: Arrival) -> Surface {
        let (feature, normal) = match arrival {
            _ if same_normal(contact.normal, self.up.as_vec3(), SAME_FACE) => {
                (GroundFeature::Face, contact.normal.as_dvec3())
            }
            Arrival::Stayed(known) | Arrival::Walked(known)
                if known.feature != GroundFeature::Crease
                    && same_normal(known.contact_normal, contact.normal, SAME_FACE) =>
            {
                let is_face = known.normal == known.contact_normal;
                let normal = if is_face {
                    contact.normal
                } else {
                    known.normal
                };
                (known.feature, normal.as_dvec3())
            }
            _ => self.probe_around(contact),
        };
        Surface::new(
            feature,
            contact,
            Tread {
                height: 0.0,
                normal,
            },
        )
    }

    /// Tells a face from a crest and an edge, and finds the true normal.
    fn probe_around(&self, contact: &Contact<Id>) -> (GroundFeature, DVec3) {
        let (point, normal) = (contact.point.as_dvec3(), contact.normal.as_dvec3());
        let outward = self.outward(contact).unwrap_or_default();
        let inner = self.face_beside(point, -outward);
        if inner.is_some_and(|inner| same_normal(inner, normal, SAME_FACE)) {
            return (GroundFeature::Face, normal);
        }
        match (inner, self.face_beside(point, outward)) {
            (_, Some(outer)) if same_normal(outer, normal, SAME_FACE) => {
                (GroundFeature::Face, normal)
            }
            (Some(inner), Some(outer)) if same_normal(inner, outer, SAME_CURVE) => {
                (GroundFeature::Face, (inner + outer).normalize())
            }
            (Some(inner), Some(_)) => (GroundFeature::Face, inner),
            (Some(face), None) | (None, Some(face)) => (GroundFeature::Edge, face),
            (None, None) => (GroundFeature::Edge, self.up),
        }
    }

    /// The step whose edge the foot rests on at a steep `contact`. Without a floor close below it is
    /// a cliff, and the foot rolls off.
    fn edge_support(&self, contact: &Contact<Id>, arrival: Arrival) -> Option<Surface> {
        if let Arrival::Stayed(known) = arrival
            && known.feature == GroundFeature::Edge
            && same_normal(known.contact_normal, contact.normal, SAME_CURVE)
        {
            return Some(Surface {
                point: contact.point,
                contact_normal: contact.normal,
                ..*known
            });
        }
        let reach = f64::from(self.config.max_step.max(self.config.snap));
        let tread = self.tread(contact, reach + self.slack())?;
        let surface = Surface::new(GroundFeature::Edge, contact, tread);
        let is_held = self.config.flat_foot && tread.height <= self.mover.padding;
        let is_climbing = matches!(arrival, Arrival::Climbed);
        let lowest = surface.top(self.up) - self.up * reach;
        (is_held || is_climbing || self.has_floor_beside(contact, lowest)).then_some(surface)
    }

    fn has_floor_beside(&self, contact: &Contact<Id>, lowest: DVec3) -> bool {
        let (point, normal) = (contact.point.as_dvec3(), contact.normal.as_dvec3());
        [self.mover.radius, 2.0 * self.mover.padding]
            .into_iter()
            .any(|away| self.has_floor(point + normal * away, lowest))
    }

    /// Steep faces hold the character where it cannot slide down between them, or only down a gully
    /// that it could walk.
    fn crease_support(
        &self,
        nearby: &ContactSet<Id>,
        flattest: &NearContact<Id>,
    ) -> Option<Support<Id>> {
        let sides = (self.touching(nearby))
            .filter(|near| !self.is_character(near.collider))
            .map(NearContact::normal);
        let downhill = clip(-self.up, sides.clone());
        let normal = (self.up + downhill).try_normalize()?;
        let facing = |side: DVec3| self.horizontal(side).normalize_or_zero();
        let is_far_side = |side: DVec3| {
            side.dot(self.up) > GULLY_UP_DOT
                && facing(side).dot(facing(flattest.normal())) < GULLY_FACING
        };
        let is_gully = self.is_walkable(normal) && sides.clone().any(is_far_side);
        let is_level = downhill.length() <= LEVEL_CREASE && sides.count() > 1;
        let tread = Tread {
            height: 0.0,
            normal,
        };
        let surface = Surface::new(GroundFeature::Crease, &flattest.contact(), tread);
        (is_gully || is_level).then_some(Support::Firm(flattest.collider, surface))
    }
}
