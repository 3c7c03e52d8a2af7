//! What holds the character up: a face, the edge of a step, or the crease of two steep faces.

use core::fmt::Debug;

use glam::DVec3;

use super::tread::TREAD_QUERIES;
use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::{Ground, GroundFeature, Surface, Tread};
use crate::geometry::answers::compare_vectors;
use crate::stages::{Contact, ContactSet, NearContact, clip};
use crate::support::math::sqrt;
use crate::tolerances::{LEVEL_CREASE, MIN_SUPPORT_UP_DOT, SAME_CURVE, SAME_FACE, same_normal};

/// The sides of a sloping gully lean by 10° or more; a steeper one is a wall beside a slope.
const GULLY_UP_DOT: f64 = 0.17;

/// Seen from above, they face each other to within 60°. A wider corner is a way to cheat the limit.
const GULLY_FACING: f64 = -0.5;

/// How many steep contacts are tried as the edge of a step.
const MAX_EDGE_PROBES: usize = 2;

/// Two tiny probes, and a wide one with the tread that it lands on.
pub(crate) const FLOOR_QUERIES: usize = 3 + TREAD_QUERIES;
pub(crate) const SUPPORT_QUERIES: usize = MAX_EDGE_PROBES * (TREAD_QUERIES + FLOOR_QUERIES + 2) + 4;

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

/// Whether a steep surface with no tread may hold a walking foot, as the edge of a step does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lean {
    Never,
    /// If a floor is straight under the foot, within the snap distance.
    OverFloor,
    /// The ground is known to be within the snap distance, at the end of a slide.
    Always,
    /// As `Always`, and also where the contact is higher than the last one.
    Anywhere,
}

/// How the character came to where its support is judged.
#[derive(Clone, Copy)]
pub(crate) enum Arrival<'a> {
    /// It has not moved since it stood on this.
    Stayed(&'a Surface),
    /// It walked from `base`, where its feet were at the height `start`, and follows a floor down to the
    /// height `lowest`.
    Walked {
        base: &'a Surface,
        start: f64,
        lowest: f64,
        lean: Lean,
    },
    /// It is climbing onto this tread, which is within the step limit.
    Climbed(&'a Surface),
    Fell,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What holds the character where it has the contacts `nearby`.
    #[inline]
    pub fn support(&self, nearby: &ContactSet<Id>, arrival: Arrival) -> Support<Id> {
        match self.only_floor(nearby) {
            Some(floor) => Support::Firm(floor.collider, Surface::level(floor.point, floor.normal)),
            None => self.any_support(nearby, arrival),
        }
    }

    #[inline(never)]
    fn any_support(&self, nearby: &ContactSet<Id>, arrival: Arrival) -> Support<Id> {
        let up_dot = |near: &NearContact<Id>| self.height(near.normal());
        let under = self.touching(nearby).filter(|near| {
            up_dot(near) > MIN_SUPPORT_UP_DOT && !self.is_character(&near.contact())
        });
        // Where surfaces have their own slope limits, the flattest may be the one that does not hold.
        let holds =
            |near: &NearContact<Id>| self.rules.is_some() && self.is_walkable(&near.contact());
        let Some(flattest) = (under.clone()).max_by(|a, b| {
            holds(a)
                .cmp(&holds(b))
                .then(up_dot(a).total_cmp(&up_dot(b)))
        }) else {
            return self.unchanged(nearby, arrival).unwrap_or(Support::Nothing);
        };
        let contact = flattest.contact();
        if self.is_walkable(&contact) {
            return self.walkable_support(nearby, &contact, arrival);
        }
        if let Some(floor) = self.hidden_floor(nearby.at, &contact) {
            return Support::Firm(floor.collider, self.surface_at(&floor, arrival));
        }
        if self.is_forbidden_floor(&contact) {
            return self.unwalkable_support(nearby, contact);
        }
        let others = under.filter(|&near| !core::ptr::eq(near, flattest));
        let edges = core::iter::once(flattest).chain(others);
        let edge_support = |near: &NearContact<Id>| {
            let surface = self.edge_support(nearby.at, &near.contact(), arrival)?;
            (self.can_reach(&surface, arrival)).then_some(Support::Firm(near.collider, surface))
        };
        (self.unchanged(nearby, arrival))
            .or_else(|| edges.take(MAX_EDGE_PROBES).find_map(edge_support))
            .or_else(|| self.crease_support(nearby, flattest))
            .or_else(|| self.leaning_support(nearby, &contact, arrival))
            .unwrap_or(Support::Steep(contact))
    }

    /// The support where the `flattest` contact under the foot is walkable. If that is a high edge, which
    /// the foot only brushes or leans on, it must not become the ground.
    fn walkable_support(
        &self,
        nearby: &ContactSet<Id>,
        flattest: &Contact<Id>,
        arrival: Arrival,
    ) -> Support<Id> {
        let surface = self.surface_at(flattest, arrival);
        if nearby.contacts.len() == 1 || self.can_reach(&surface, arrival) {
            return Support::Firm(flattest.collider, surface);
        }
        let other = (self.touching(nearby).map(|near| near.contact()))
            .find(|it| it.normal != flattest.normal && self.is_walkable(it))
            .map(|it| (it.collider, self.surface_at(&it, arrival)))
            .filter(|(_, other)| self.can_reach(other, arrival));
        // Rounding can lift the foot just off its floor.
        let up_dot = self.height(flattest.normal.as_dvec3());
        let is_over_a_floor = (nearby.contacts.iter()).any(|it| self.height(it.normal()) > up_dot);
        match other {
            Some((collider, other)) => Support::Firm(collider, other),
            None if is_over_a_floor => Support::Steep(*flattest),
            None => Support::Firm(flattest.collider, surface),
        }
    }

    /// The walkable floor that `feet` touch beside `steep`, if that is only just too steep or is unwalkable
    /// by the rules. A contact set drops such a floor as a ghost of the steep face.
    fn hidden_floor(&self, feet: DVec3, steep: &Contact<Id>) -> Option<Contact<Id>> {
        let (mover, mut best) = (&self.mover, None::<Contact<Id>>);
        // The most by which two normals differ, if the foot touches both and one hides the other.
        let bend = sqrt(2.0 * self.slack() / mover.radius);
        if !self.is_within_slope_limit(steep.normal.as_dvec3() + self.up * bend) {
            return None;
        }
        let is_flatter = |a: &Contact<Id>, b: &Contact<Id>| {
            let [own, other] = [a, b].map(|it| self.height(it.normal.as_dvec3()));
            other
                .total_cmp(&own)
                .then(compare_vectors(a.point, b.point))
                .is_lt()
        };
        let capsule = mover.capsule_at(feet, mover.radius + self.slack());
        mover.world.overlap_capsule(&capsule, &mut |it| {
            let contact = Contact::new(it.collider, it.point, it.normal);
            if self.kind(&contact) == ContactKind::Walkable
                && best.is_none_or(|best| is_flatter(&contact, &best))
            {
                best = Some(contact);
            }
        });
        // A seam in the steep face shows a walkable normal too, and has no floor below it.
        best.filter(|floor| {
            self.is_walkable(&Contact::new(floor.collider, floor.point, steep.normal))
                || (self.outward(floor))
                    .is_some_and(|side| self.face_beside(floor.point.as_dvec3(), side).is_some())
        })
    }

    /// Whether a foot that went from `base` to `end` stands on another face or edge, or at another angle.
    #[inline]
    pub fn has_changed(&self, base: &Surface, end: &Surface) -> bool {
        !same_normal(base.contact_normal, end.contact_normal, SAME_FACE)
            || base.rise_to(end.top(self.up), self.up).abs() > 2.0 * self.slack()
    }

    /// The edge or crease that held the character a tick ago, if it still touches it.
    fn unchanged(&self, nearby: &ContactSet<Id>, arrival: Arrival) -> Option<Support<Id>> {
        let Arrival::Stayed(known) = arrival else {
            return None;
        };
        let needed = match known.feature {
            GroundFeature::Edge => 1,
            GroundFeature::Crease => 2,
            _ => return None,
        };
        let mut touching = self.touching(nearby);
        touching.clone().nth(needed - 1)?;
        let same =
            touching.find(|near| same_normal(near.normal, known.contact_normal, SAME_CURVE))?;
        let surface = Surface {
            point: same.point,
            contact_normal: same.normal,
            ..*known
        };
        Some(Support::Firm(same.collider, surface))
    }

    #[inline]
    fn can_reach(&self, surface: &Surface, arrival: Arrival) -> bool {
        !matches!(arrival, Arrival::Walked { base, .. } if !self.is_within_reach(base, surface))
    }

    /// The surface at a `contact` whose own normal is walkable.
    #[inline]
    fn surface_at(&self, contact: &Contact<Id>, arrival: Arrival) -> Surface {
        let (feature, normal) = match arrival {
            _ if same_normal(contact.normal, self.up.as_vec3(), SAME_FACE) => {
                (GroundFeature::Face, contact.normal.as_dvec3())
            }
            Arrival::Stayed(known) | Arrival::Walked { base: known, .. }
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
            _ => self.probe_around(contact, self.is_stepping(contact, arrival)),
        };
        Surface::new(feature, contact, Tread::at_contact(normal))
    }

    /// Whether the foot has come to `contact` over an edge, or straight up from a level floor. A crest
    /// there is the top of a pebble, and counts as a step.
    fn is_stepping(&self, contact: &Contact<Id>, arrival: Arrival) -> bool {
        match arrival {
            Arrival::Walked { base, .. } if base.feature == GroundFeature::Face => {
                base.is_parallel_to(self.up.as_vec3())
                    && self.height((contact.point - base.point).as_dvec3()) > 2.0 * self.slack()
            }
            Arrival::Walked { base, .. } => base.feature == GroundFeature::Edge,
            Arrival::Climbed(_) => true,
            Arrival::Stayed(_) | Arrival::Fell => false,
        }
    }

    /// Tells a face from a crest and an edge, and finds the true normal.
    fn probe_around(&self, contact: &Contact<Id>, is_stepping: bool) -> (GroundFeature, DVec3) {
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
                // In a one-way mesh, the foot can meet a seam from inside the face.
                let face = (inner + outer).normalize();
                match same_normal(face, normal, 2.0 * SAME_CURVE) {
                    true => (GroundFeature::Face, face),
                    false => (GroundFeature::Edge, face),
                }
            }
            (Some(inner), Some(_)) if !is_stepping => (GroundFeature::Face, inner),
            (Some(face), _) | (None, Some(face)) => (GroundFeature::Edge, face),
            (None, None) => (GroundFeature::Edge, self.up),
        }
    }

    /// The step whose edge the foot rests on at a steep `contact`. Without a floor close below it is
    /// a cliff, and the foot rolls off.
    fn edge_support(
        &self,
        feet: DVec3,
        contact: &Contact<Id>,
        arrival: Arrival,
    ) -> Option<Surface> {
        if let Arrival::Climbed(tread) = arrival
            && self.is_on_edge_of(tread, contact)
        {
            return Some(Surface {
                point: contact.point,
                contact_normal: contact.normal,
                tread_height: 0.0,
                ..*tread
            });
        }
        let reach = f64::from(self.config.max_step.max(self.config.snap));
        let tread = self.tread(contact, reach + self.slack())?;
        let surface = Surface::new(GroundFeature::Edge, contact, tread);
        let under_top = self.height(surface.top(self.up)) - reach;
        let is_held = match arrival {
            _ if self.config.flat_foot && self.can_stand_level(feet, &surface) => true,
            Arrival::Climbed(_) => true,
            // It rolls off only on the way down. Else it could not walk along an edge that it climbed.
            Arrival::Walked { base, start, .. } if !self.has_sunk(base, start, feet) => true,
            Arrival::Walked { lowest, .. } => self.has_floor_beside(contact, lowest.min(under_top)),
            Arrival::Stayed(_) | Arrival::Fell => self.has_floor_beside(contact, under_top),
        };
        is_held.then_some(surface)
    }

    /// Whether `feet` are lower than their `start` on the edge `base`, or no higher than on a face.
    fn has_sunk(&self, base: &Surface, start: f64, feet: DVec3) -> bool {
        let (rise, noise) = (self.height(feet) - start, self.mover.noise_along(self.up));
        rise < if base.feature == GroundFeature::Edge {
            -noise
        } else {
            noise
        }
    }

    /// Whether a flat foot, which has sunk to `feet`, has the headroom to stand level on a square `edge`.
    /// Without that it must roll off as a round one does, or it could be wedged there.
    fn can_stand_level(&self, feet: DVec3, edge: &Surface) -> bool {
        let mover = &self.mover;
        let (thin, sunk) = (
            mover.capsule_at(feet, mover.radius - mover.padding),
            -edge.rise_to(feet, self.up),
        );
        let ceiling = || {
            (mover.world).capsule_cast(
                &thin,
                self.up.as_vec3(),
                sunk.min(mover.radius) as f32,
                &|_| true,
            )
        };
        f64::from(edge.tread_height) <= mover.padding && (sunk <= 0.0 || ceiling().is_none())
    }

    /// Whether `contact` is on the same square, level edge as `tread`, which spares probing it again.
    fn is_on_edge_of(&self, tread: &Surface, contact: &Contact<Id>) -> bool {
        let way = contact.point.as_dvec3() - tread.top(self.up);
        let outward = self.horizontal(tread.contact_normal.as_dvec3());
        let across = way.dot(outward.normalize_or_zero());
        self.height(way).abs().max(across.abs()) <= self.slack()
    }

    /// Whether a foot that rolls off the edge at `contact` finds a floor above the height `lowest`.
    pub fn has_floor_beside(&self, contact: &Contact<Id>, lowest: f64) -> bool {
        let (point, normal) = (contact.point.as_dvec3(), contact.normal.as_dvec3());
        let is_floor = |away: f64| self.floor_under(point + normal * away, lowest).is_some();
        is_floor(self.mover.radius)
            || is_floor(2.0 * self.mover.padding)
            || self.next_floor(contact, lowest).is_some()
    }

    /// Where that foot comes down, by a cast of the largest sphere within it that is clear of the edge.
    pub fn next_floor(&self, contact: &Contact<Id>, lowest: f64) -> Option<Contact<Id>> {
        let (point, normal) = (contact.point.as_dvec3(), contact.normal.as_dvec3());
        let (radius, padding) = (self.mover.radius, self.mover.padding);
        let (outward, share) = self.horizontal(normal).normalize_and_length();
        let width = ((radius + share * radius) / 2.0 - padding).max(padding / 2.0);
        let center = point + normal * radius + outward * (radius - padding - width);
        self.floor_within(width, center, lowest)
    }

    /// The support of a foot that walks down over something steep that has no tread, such as a rock.
    /// Sliding down at once would bend the stride, and falling would make the ground flicker.
    fn leaning_support(
        &self,
        nearby: &ContactSet<Id>,
        contact: &Contact<Id>,
        arrival: Arrival,
    ) -> Option<Support<Id>> {
        let Arrival::Walked {
            base,
            start,
            lowest,
            lean,
        } = arrival
        else {
            return None;
        };
        // Beside an edge that rises, the foot can sink while its contact climbs.
        let rise = self.height((contact.point - base.point).as_dvec3());
        let has_sunk = rise <= self.step_limit() && self.height(nearby.at) < start - self.slack();
        if lean == Lean::Never || rise > self.slack() && !has_sunk && lean != Lean::Anywhere {
            return None;
        }
        let normal = match lean {
            Lean::Always | Lean::Anywhere => base.normal.as_dvec3(),
            _ => (self.floor_under(nearby.at + self.up * self.mover.radius, lowest)?).normal,
        };
        let surface = Surface::new(GroundFeature::Edge, contact, Tread::at_contact(normal));
        Some(Support::Firm(contact.collider, surface))
    }

    /// Steep faces hold the character where it cannot slide down between them, or only down a gully
    /// that it could walk.
    fn crease_support(
        &self,
        nearby: &ContactSet<Id>,
        flattest: &NearContact<Id>,
    ) -> Option<Support<Id>> {
        let sides = (self.touching(nearby))
            .filter(|near| !self.is_character(&near.contact()))
            .map(NearContact::normal);
        let downhill = clip(-self.up, sides.clone());
        let normal = (self.up + downhill).try_normalize()?;
        let facing = |side: DVec3| self.horizontal(side).normalize_or_zero();
        let is_far_side = |side: DVec3| {
            self.height(side) > GULLY_UP_DOT
                && facing(side).dot(facing(flattest.normal())) < GULLY_FACING
        };
        let gully = Contact::new(flattest.collider, flattest.point, normal.as_vec3());
        let is_gully = self.is_walkable(&gully) && sides.clone().any(is_far_side);
        let is_level = downhill.length() <= LEVEL_CREASE && sides.count() > 1;
        let tread = Tread::at_contact(normal);
        let surface = Surface::new(GroundFeature::Crease, &flattest.contact(), tread);
        (is_gully || is_level).then_some(Support::Firm(flattest.collider, surface))
    }

    /// The support of a character that cannot fall any farther, whatever it is wedged between. It can
    /// then walk or jump away, where it would else hang in the air for good.
    pub fn wedged_support(&self, nearby: &ContactSet<Id>) -> Option<Support<Id>> {
        let up_dot = |near: &NearContact<Id>| self.height(near.normal());
        self.touching(nearby).nth(1)?;
        let flattest = (self.touching(nearby)).max_by(|a, b| up_dot(a).total_cmp(&up_dot(b)))?;
        let (contact, tread) = (flattest.contact(), Tread::at_contact(self.up));
        let surface = Surface::new(GroundFeature::Crease, &contact, tread);
        (!self.is_forbidden_floor(&contact)).then_some(Support::Firm(contact.collider, surface))
    }
}
