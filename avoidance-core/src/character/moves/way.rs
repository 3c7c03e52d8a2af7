//! A stride while it is worked out, and its result.

use core::fmt::Debug;

use glam::DVec3;

use super::nearest::{self, Place};
use crate::character::context::CharacterContext;
use crate::character::ground::{Footing, Support, Touch};
use crate::stages::{Contact, ContactSet, NearContact};
use crate::support::List;
use crate::tolerances::SLOT_GIVE;

/// A stride is at most this share of the radius long, unless a cast has cleared it. Then the axis cannot cross a
/// surface between two looks, and the foot meets each stair.
pub(crate) const STRIDE: f64 = 0.5;

/// A full contact set, and some walls of earlier looks.
const MAX_PLANES: usize = 18;

/// Two walls make a corner. More are rare, and take nothing more from a velocity.
const MAX_WALLS: usize = 4;

/// What a plane stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source<Id> {
    /// A touch of the latest look, and what it is. `None` if it is not in the way, and so not worth a probe.
    Seen(NearContact<Id>, Option<Touch>),
    /// A wall that an earlier look has met.
    Met(NearContact<Id>),
    /// The end of the ground, for the ledge guard.
    Ledge,
    /// A floor that holds nothing: the height at which the capsule moves where it finds no ground.
    Air,
}

pub(super) type Plane<Id> = nearest::Plane<Source<Id>>;

impl<Id> Source<Id> {
    #[inline]
    pub fn near(&self) -> Option<&NearContact<Id>> {
        match self {
            Self::Seen(near, _) | Self::Met(near) => Some(near),
            Self::Ledge | Self::Air => None,
        }
    }
}

/// Where a stride has ended. It is large, so it is made in place.
pub(crate) struct Stride<Id> {
    pub end: ContactSet<Id>,
    pub support: Support<Id>,
    /// What held it back, and the normal of the vertical wall that this amounts to. A ledge has no contact.
    pub walls: List<(Option<Contact<Id>>, DVec3), MAX_WALLS>,
    /// Where it first met those, from its start.
    pub stop: DVec3,
    /// Where its path bends, if it does.
    pub corner: Option<DVec3>,
    /// Whether it was lifted onto a step.
    pub has_stepped: bool,
}

impl<Id: Copy + Eq + Debug> Stride<Id> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            end: ContactSet::unmeasured(DVec3::ZERO),
            support: Support::Nothing,
            walls: List::new(),
            stop: DVec3::ZERO,
            corner: None,
            has_stepped: false,
        }
    }
}

/// A stride that is being worked out. Its points and planes are relative to its start.
pub(crate) struct Way<'a, Id> {
    pub(super) context: &'a CharacterContext<'a, Id>,
    pub(super) stride: &'a mut Stride<Id>,
    /// The clear start, and what holds it there.
    pub(super) from: &'a ContactSet<Id>,
    pub(super) support: &'a Support<Id>,
    pub(super) footing: Footing<'a>,
    /// Horizontal.
    pub(super) target: DVec3,
    /// The plane that it moves in where it finds no ground: its normal, and how far above the start it is.
    pub(super) air: (DVec3, f64),
    /// How far it may follow the ground down.
    pub(super) max_drop: f64,
    /// How far behind a wall the start may stay.
    pub(super) give: f64,
    /// Where it looks from, and the planes that are known there.
    pub(super) at: DVec3,
    pub(super) planes: List<Plane<Id>, MAX_PLANES, 5>,
    pub(super) looks: usize,
    /// The answer among those planes, once that has settled.
    pub(super) place: Option<Place>,
}

impl<'a, Id: Copy + Eq + Debug> Way<'a, Id> {
    /// A way by `target` from `from`, where `support` holds it. It will end in `stride`.
    #[inline(always)]
    pub fn new(
        context: &'a CharacterContext<'a, Id>,
        stride: &'a mut Stride<Id>,
        (from, support): (&'a ContactSet<Id>, &'a Support<Id>),
        target: DVec3,
    ) -> Self {
        let (mover, feet) = (&context.mover, from.at);
        let give = from.depth().max(SLOT_GIVE * mover.tolerance);
        Self {
            context,
            stride,
            from,
            support,
            footing: Footing { feet, ground: None },
            target,
            air: (context.up, 0.0),
            max_drop: 0.0,
            give: give.min(mover.allowed_depth(from.depth()) - mover.noise()),
            at: DVec3::ZERO,
            planes: List::new(),
            looks: 0,
            place: None,
        }
    }

    /// Whether it is longer than a stride. It then settles only if a cast finds its first guess clear.
    #[inline]
    pub(super) fn is_long(&self) -> bool {
        let longest = STRIDE * self.context.mover.radius + self.context.mover.padding;
        self.target.length_squared() > longest * longest || self.air.1.abs() > longest
    }

    /// From the start to the stride's end.
    #[inline]
    pub(super) fn moved(&self) -> DVec3 {
        self.stride.end.at - self.from.at
    }

    #[inline]
    pub(super) fn rise(&self) -> f64 {
        self.context.height(self.moved())
    }

    /// Takes the stride back to its start, from where all of its way is blocked.
    pub(super) fn stay(&mut self) {
        let stride = &mut *self.stride;
        self.place = self.place.filter(|_| stride.end.at == self.from.at);
        stride.walls.truncate(MAX_WALLS - 1);
        stride.walls.push((None, -self.target));
        stride.end.copy_from(self.from);
        (stride.support, stride.corner) = (*self.support, None);
        (stride.stop, stride.has_stepped) = (DVec3::ZERO, false);
    }
}
