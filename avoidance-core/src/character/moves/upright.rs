//! A long horizontal move through the three stages, with no steps and no snap. Floors lift the character, and
//! all else is a vertical wall.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::{CharacterContext, ContactKind};
use crate::stages::{Contact, ContactSet, NearContact, PlaneRules, Slide};
use crate::tolerances::{NO_WALL, VERTICAL};

/// How surfaces steer such a move.
#[derive(Clone, Copy)]
pub(crate) struct Upright<'a, Id>(pub &'a CharacterContext<'a, Id>);

impl<Id: Copy + Eq + Debug> Upright<'_, Id> {
    /// The normal of the vertical wall that `contact` amounts to, if it may not lift the character or press it down.
    pub fn wall(&self, contact: &Contact<Id>) -> Option<DVec3> {
        let context = self.0;
        let gives_way = matches!(
            context.kind(contact),
            ContactKind::Walkable | ContactKind::Ceiling
        ) || context.is_forbidden_floor(contact);
        let wall = context.horizontal(contact.normal.as_dvec3());
        ((context.config.planar || !gives_way) && wall.length_squared() > NO_WALL * NO_WALL)
            .then_some(wall)
    }

    pub fn slide(&self, from: &ContactSet<Id>, motion: DVec3) -> Slide<Id> {
        let (mover, mut slide) = (&self.0.mover, Slide::at(from.at));
        slide.run(mover, self, from, motion, mover.padding);
        if self.is_false_lift(&slide, motion) {
            slide.stay(from);
        }
        slide
    }

    /// Rising costs the solver almost nothing. So walls that pin the character can lift it, by the
    /// rounding of their normals or up a crease that is nearly vertical.
    fn is_false_lift(&self, slide: &Slide<Id>, motion: DVec3) -> bool {
        let (context, mover) = (self.0, &self.0.mover);
        let lift_at =
            |at: DVec3| context.height(at - slide.start) - context.height(motion).max(0.0);
        let lift = lift_at(slide.end.at);
        // A ceiling may have turned it back down.
        let peak = (slide.corners.iter()).fold(lift, |most, &it| most.max(lift_at(it)));
        let is_pinned = context.horizontal(slide.end.at - slide.start).length() <= mover.noise();
        let highest = || context.max_rise_over(context.horizontal(motion).length()) + mover.padding;
        slide.contacts.iter().any(|it| self.wall(it).is_some())
            && (lift > mover.noise() && is_pinned || peak > highest())
    }
}

impl<Id: Copy + Eq + Debug> PlaneRules<Id> for Upright<'_, Id> {
    #[inline]
    fn normals(&self, near: &NearContact<Id>) -> [Option<DVec3>; 2] {
        let wall = self.wall(&near.contact());
        let is_vertical = self.0.height(near.normal()).abs() < VERTICAL;
        let wall_is_enough = self.0.config.planar || (is_vertical && wall.is_some());
        [wall, (!wall_is_enough).then(|| near.normal())]
    }

    #[inline]
    fn free_axis(&self) -> Option<DVec3> {
        (!self.0.config.planar).then_some(self.0.up)
    }
}
