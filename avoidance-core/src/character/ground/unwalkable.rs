//! Gentle faces that the rules call unwalkable, and the dips between them.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::support::Support;
use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::{GroundFeature, Surface, Tread};
use crate::geometry::answers::compare_vectors;
use crate::stages::{Contact, ContactSet, NearContact, clip};
use crate::support::List;
use crate::tolerances::{DEAD_END, LEVEL_CREASE, SAME_CONTACT, same_normal};

/// More faces than this rarely meet at one vertex.
const MAX_SIDES: usize = 8;

/// The sine of 0.6°. Down a flatter gully, a slide from rest takes so long to get going that it seems to hang.
const LEVEL_GULLY: f64 = 0.01;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Whether `contact` is a level floor that the rules call unwalkable. It stops a fall, and the
    /// character can move off it, so nothing else need hold it there.
    pub fn is_forbidden_floor(&self, contact: &Contact<Id>) -> bool {
        self.rules.is_some()
            && same_normal(contact.normal, self.up, LEVEL_CREASE)
            && self.kind(contact) == ContactKind::Steep
    }

    /// The support on such a `floor`. The character stands at the bottom of a dip, as it does between steep
    /// faces. Every side is a wall to it there, so without a jump it would be trapped.
    #[inline(never)]
    pub(super) fn unwalkable_support(
        &self,
        nearby: &ContactSet<Id>,
        floor: Contact<Id>,
    ) -> Support<Id> {
        if same_normal(floor.normal, self.up, SAME_CONTACT) || !self.is_at_bottom(nearby, &floor) {
            return Support::Steep(floor);
        }
        let surface = Surface::new(GroundFeature::Crease, &floor, Tread::at_contact(self.up));
        Support::Firm(floor.collider, surface)
    }

    /// Whether there is no way down from `floor`, or only a level gully that is much flatter than `floor` is.
    fn is_at_bottom(&self, nearby: &ContactSet<Id>, floor: &Contact<Id>) -> bool {
        let hidden = self.sides_above(nearby.at, floor);
        let sides = (self.touching(nearby))
            .filter(|near| !self.is_character(&near.contact()))
            .map(NearContact::normal)
            .chain(hidden.iter().map(|it| it.as_dvec3()));
        let side_slope = self.horizontal(floor.normal.as_dvec3()).length();
        clip(-self.up, sides).length() <= (side_slope / 2.0).clamp(DEAD_END, LEVEL_GULLY)
    }

    /// The normals of what `feet` touch above the plane of `floor`. A contact set takes a face that
    /// is within a degree or so of `floor` for a seam in it, but that face still bars the way.
    fn sides_above(&self, feet: DVec3, floor: &Contact<Id>) -> List<Vec3, MAX_SIDES> {
        let (mover, normal) = (&self.mover, floor.normal.as_dvec3());
        let mut sides = List::new();
        let capsule = mover.capsule_at(feet, mover.radius + mover.noise());
        mover.world.overlap_capsule(&capsule, &mut |it| {
            let height = normal.dot((it.point - floor.point).as_dvec3());
            if height > 2.0 * mover.rounding_along(normal)
                && !self.is_character(&Contact::new(it.collider, it.point, it.normal))
            {
                sides.insert_sorted(it.normal, |&a, &b| compare_vectors(a, b).is_lt());
            }
        });
        sides
    }
}
