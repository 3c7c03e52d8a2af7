//! What holds a character up that is at rest: a floor, the edge of a step, or the crease of steep faces.

use core::fmt::Debug;

use glam::DVec3;

use super::step::{Footing, Touch};
use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::{Ground, GroundFeature, Surface};

use crate::stages::{Contact, ContactSet, NearContact, clip};
use crate::tolerances::{MIN_SUPPORT_UP_DOT, NEARLY_LEVEL, SAME_CURVE, same_normal};

/// The sides of a sloping gully lean by 10° or more; a steeper one is a wall beside a slope.
const GULLY_UP_DOT: f64 = 0.17;

/// Seen from above, they face each other to within 60°. A wider corner is a way to cheat the limit.
const GULLY_FACING: f64 = -0.5;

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
            Self::Firm(collider, it) => {
                Ground::Walkable(Contact::new(collider, it.point, it.normal))
            }
            Self::Steep(contact) => Ground::TooSteep(contact),
            Self::Nothing => Ground::Airborne,
        }
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What holds a character that has the contacts `nearby`, and stood on `last` before it came there.
    pub fn support(&self, nearby: &ContactSet<Id>, last: Option<&Surface>) -> Support<Id> {
        let holds = |near: &&NearContact<Id>| {
            self.is_walkable(&near.contact()) && !self.is_past_perch(&near.contact(), nearby.at)
        };
        if let Some(floor) = self.flattest(self.underfoot(nearby).filter(holds)) {
            return Support::Firm(floor.collider, self.surface_at(floor, nearby.at, last));
        }
        let Some(flattest) = self.flattest(self.underfoot(nearby)) else {
            return Support::Nothing;
        };
        if let Some(floor) = self.floor_level_with(nearby, &flattest.contact()) {
            return Support::Firm(floor.collider, self.surface_at(&floor, nearby.at, last));
        }
        let sides = self
            .touching(nearby)
            .filter(|it| !self.is_character(&it.contact()));
        if let Some(normal) = self.crease_normal(flattest, sides) {
            let surface =
                Surface::new(GroundFeature::Crease, &flattest.contact(), normal.as_vec3());
            return Support::Firm(flattest.collider, surface);
        }
        let (feet, ground) = (nearby.at, None);
        match self.classify(flattest, feet, &Footing { feet, ground }) {
            Touch::Rim => Support::Firm(flattest.collider, self.surface_at(flattest, feet, last)),
            _ => Support::Steep(flattest.contact()),
        }
    }

    /// What holds a character that has not moved on its ground since it stood on `known`. A verdict on an edge
    /// or a crease stands for as long as the foot touches that, so it cannot flicker.
    #[inline]
    pub fn support_as_before(&self, nearby: &ContactSet<Id>, known: &Surface) -> Support<Id> {
        let mut touching = self.touching(nearby);
        let same =
            (touching.clone()).find(|it| same_normal(it.normal, known.contact_normal, SAME_CURVE));
        let holds = |near: &&NearContact<Id>| match known.feature {
            GroundFeature::Face => self.is_walkable(&near.contact()),
            GroundFeature::Edge => !self.is_forbidden_floor(&near.contact()),
            GroundFeature::Crease => touching.nth(1).is_some(),
        };
        let Some(same) = same.filter(holds) else {
            return self.other_support(nearby, known);
        };
        let normal = if known.feature == GroundFeature::Face
            && (same.is_face || known.normal == known.contact_normal)
        {
            same.normal
        } else {
            known.normal
        };
        let surface = Surface::new(known.feature, &same.contact(), normal);
        Support::Firm(
            same.collider,
            Surface {
                above_footing: known.above_footing,
                ..surface
            },
        )
    }

    #[inline(never)]
    fn other_support(&self, nearby: &ContactSet<Id>, known: &Surface) -> Support<Id> {
        match self.support(nearby, Some(known)) {
            firm @ Support::Firm(..) => firm,
            loose => (self.edge_under_flat_foot(nearby.at, known))
                .map_or(loose, |(collider, edge)| Support::Firm(collider, edge)),
        }
    }

    /// The walkable floor that is flush with a `forbidden` one. A contact set keeps only one of the two.
    fn floor_level_with(
        &self,
        nearby: &ContactSet<Id>,
        forbidden: &Contact<Id>,
    ) -> Option<NearContact<Id>> {
        let (mover, mut floor) = (&self.mover, None::<NearContact<Id>>);
        if self.is_forbidden_floor(forbidden) {
            let capsule = mover.capsule_at(nearby.at, mover.radius + self.slack());
            mover.world.overlap_capsule(&capsule, &mut |it| {
                let near = NearContact::new(&it, self.slack() as f32);
                let is_first = floor.is_none_or(|known| near.is_deeper_than(&known));
                if is_first && self.kind(&near.contact()) == ContactKind::Walkable {
                    floor = Some(near);
                }
            });
        }
        floor
    }

    /// The scenery that touches the foot from below.
    #[inline]
    pub fn underfoot<'n>(
        &'n self,
        nearby: &'n ContactSet<Id>,
    ) -> impl Iterator<Item = &'n NearContact<Id>> {
        self.touching(nearby).filter(|near| {
            self.height(near.normal()) > MIN_SUPPORT_UP_DOT && !self.is_character(&near.contact())
        })
    }

    fn flattest<'n>(
        &self,
        contacts: impl Iterator<Item = &'n NearContact<Id>>,
    ) -> Option<&'n NearContact<Id>> {
        contacts.max_by(|a, b| self.height(a.normal()).total_cmp(&self.height(b.normal())))
    }

    /// The normal of the crease that `sides` form, if it holds: the character cannot slide down between them,
    /// or only down a gully that it could walk. `flattest` is one of them.
    pub fn crease_normal<'n>(
        &self,
        flattest: &NearContact<Id>,
        sides: impl Iterator<Item = &'n NearContact<Id>> + Clone,
    ) -> Option<DVec3>
    where
        Id: 'n,
    {
        let mut sides = sides.map(NearContact::normal);
        sides.clone().nth(1)?;
        let downhill = clip(-self.up, sides.clone());
        let normal = (self.up + downhill).try_normalize()?;
        let facing = self.outward(flattest.normal());
        let is_far_side = |side: DVec3| {
            self.height(side) > GULLY_UP_DOT && self.outward(side).dot(facing) < GULLY_FACING
        };
        if self.is_forbidden_floor(&flattest.contact()) {
            // In a dip of such floors it stands, so that it can jump.
            return (downhill.length() <= NEARLY_LEVEL && sides.any(is_far_side)).then_some(normal);
        }
        let gully = Contact::new(flattest.collider, flattest.point, normal.as_vec3());
        let holds =
            downhill.length() <= NEARLY_LEVEL || self.is_walkable(&gully) && sides.any(is_far_side);
        holds.then_some(normal)
    }

    /// The support of a character that cannot fall any farther, whatever it is wedged between. It can
    /// then walk or jump away, where it would else hang in the air for good.
    pub fn wedged_support(&self, nearby: &ContactSet<Id>) -> Option<Support<Id>> {
        let contact = self.flattest(self.touching(nearby))?.contact();
        let surface = Surface::new(GroundFeature::Crease, &contact, self.up.as_vec3());
        let is_wedged =
            self.touching(nearby).nth(1).is_some() && !self.is_forbidden_floor(&contact);
        is_wedged.then_some(Support::Firm(contact.collider, surface))
    }
}
