//! A dip between gentle faces that the rules call unwalkable.

use core::fmt::Debug;

use super::record::Tick;
use crate::character::context::ContactKind;
use crate::character::data::{GroundFeature, Surface, Tread};
use crate::character::ground::Support;
use crate::stages::{NearContact, Observer, clip};
use crate::tolerances::{DEAD_END, SAME_CONTACT, same_normal};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Lets the character stand at the bottom of such a dip, as it does between steep faces. Every side
    /// is a wall to it there, so without a jump it would be trapped. It can move off a level floor.
    #[inline]
    pub fn stand_in_unwalkable_dip(&mut self) {
        let (context, Support::Steep(contact)) = (self.context, self.support) else {
            return;
        };
        if !context.is_forbidden_floor(&contact) {
            return;
        }
        let sides = (context.touching(&self.here))
            .filter(|near| context.kind(&near.contact()) != ContactKind::Character)
            .map(NearContact::normal);
        let is_level = same_normal(contact.normal, context.up, SAME_CONTACT);
        if !is_level && clip(-context.up, sides).length() <= DEAD_END {
            let tread = Tread::at_contact(context.up);
            let surface = Surface::new(GroundFeature::Crease, &contact, tread);
            self.support = Support::Firm(contact.collider, surface);
        }
    }
}
