//! A dip between gentle faces that the rules call unwalkable.

use core::fmt::Debug;

use glam::Vec3;

use super::record::Tick;
use crate::character::context::ContactKind;
use crate::character::data::{GroundFeature, Surface, Tread};
use crate::character::ground::Support;
use crate::geometry::answers::compare_vectors;
use crate::stages::{Contact, NearContact, Observer, clip};
use crate::support::List;
use crate::tolerances::{DEAD_END, SAME_CONTACT, same_normal};

/// More faces than this rarely meet at one vertex.
const MAX_SIDES: usize = 8;

/// One at the start of a tick, and one at its end.
pub(super) const DIP_QUERIES: usize = 2;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Lets the character stand at the bottom of such a dip, as it does between steep faces. Every side
    /// is a wall to it there, so without a jump it would be trapped. It can move off a level floor.
    #[inline]
    pub fn stand_in_unwalkable_dip(&mut self) {
        let (context, Support::Steep(contact)) = (self.context, self.support) else {
            return;
        };
        if context.is_forbidden_floor(&contact)
            && !same_normal(contact.normal, context.up, SAME_CONTACT)
            && self.is_at_bottom(&contact)
        {
            let tread = Tread::at_contact(context.up);
            let surface = Surface::new(GroundFeature::Crease, &contact, tread);
            self.support = Support::Firm(contact.collider, surface);
        }
    }

    /// Whether there is no way down from `floor`.
    #[inline(never)]
    fn is_at_bottom(&self, floor: &Contact<Id>) -> bool {
        let (context, hidden) = (self.context, self.sides_above(floor));
        let sides = (context.touching(&self.here))
            .filter(|near| context.kind(&near.contact()) != ContactKind::Character)
            .map(NearContact::normal)
            .chain(hidden.iter().map(|it| it.as_dvec3()));
        clip(-context.up, sides).length() <= DEAD_END
    }

    /// The normals of what the foot touches above the plane of `floor`. A contact set takes a face that
    /// is within a degree or so of `floor` for a seam in it, but that face still bars the way.
    fn sides_above(&self, floor: &Contact<Id>) -> List<Vec3, MAX_SIDES> {
        let (context, mover) = (self.context, &self.context.mover);
        let (mut sides, normal) = (List::new(), floor.normal.as_dvec3());
        let capsule = mover.capsule_at(self.here.at, mover.radius + mover.noise());
        mover.world.overlap_capsule(&capsule, &mut |it| {
            let height = normal.dot((it.point - floor.point).as_dvec3());
            if height > 2.0 * mover.rounding_along(normal)
                && context.kind(&Contact::new(it.collider, it.point, it.normal))
                    != ContactKind::Character
            {
                sides.insert_sorted(it.normal, |&a, &b| compare_vectors(a, b).is_lt());
            }
        });
        sides
    }
}
