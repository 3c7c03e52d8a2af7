//! Getting out of other characters, where no short way is free.

use core::f64::consts::TAU;
use core::fmt::Debug;

use glam::DVec3;

use super::exit::Exit;
use super::sweep::LEVERAGE;
use crate::character::context::CharacterContext;
use crate::character::moves::Upright;
use crate::contract::Filtered;
use crate::stages::{ContactSet, Slide, Status, push_out};
use crate::support::math::{sin_cos, sqrt};

/// With this many characters deep in it, there is no way out close by.
const HEAP: usize = 3;

/// The places round a heap lie on a sunflower's spiral, whose turn keeps them evenly apart.
const GOLDEN_ANGLE: f64 = TAU * 0.381_966_011_250_105_1;

/// The spiral's scale in radii. Its places are then over a diameter apart.
const SPIRAL_SCALE: f64 = 1.3;

/// How many places are tried. Each is a quarter farther along the spiral.
const SPIRAL_TRIES: usize = 16;

/// No place is tried that is farther than this many heights, or this many times the first one's distance.
const MAX_LEAP: f64 = 1.5;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Shortens an `exit` that is out of proportion to a shallow overlap with other characters `here`. It makes room
    /// for those by pressing into the ones behind it, which then do the same. One that `is_pushed` by a collider waits.
    #[inline(never)]
    pub fn pass_push_on(&self, exit: &mut Exit<Id>, here: &ContactSet<Id>, is_pushed: bool) {
        let (mover, world) = (&self.mover, self.mover.world);
        let reach = LEVERAGE * here.depth() + mover.padding;
        let is_short = !exit.status.is_stuck() && exit.end.distance(here.at) <= reach;
        if is_short || here.depth() > mover.radius / 2.0 {
            return;
        }
        let deep = || (here.contacts.iter()).filter(|it| it.depth() > mover.depenetration_depth());
        let pushers = Filtered::new(world, |id| {
            !world.is_character(id) || deep().any(|it| it.collider == id)
        });
        let among = self.among(&pushers);
        let start = among.mover.contacts_at(here.at);
        let end = push_out(&among.mover, &Upright(&among), &start, reach);
        let Some(end) = end.or(is_pushed.then_some(here.at)) else {
            return;
        };
        exit.end = end;
        exit.status = match mover.contacts_at(end).contacts.first() {
            Some(it) if it.depth() > mover.tolerance => Status::Stuck {
                collider: it.collider,
                against: exit.cause.map(|it| it.collider),
            },
            _ => Status::Recovered,
        };
    }

    /// The walk from `here` through the characters on its spot to a free place round them, if there are so many,
    /// or if it `is_stuck` in fewer. Each that leaves counts one fewer, and so finds a place of its own at once.
    #[inline(never)]
    pub fn leave_heap(&self, here: &ContactSet<Id>, is_stuck: bool) -> Option<Slide<Id>> {
        let (mover, radius, mut count) = (&self.mover, self.mover.radius, 0);
        (here.depth() > radius / 2.0).then_some(())?;
        mover
            .world
            .overlap_capsule(&mover.capsule_at(here.at, radius / 2.0), &mut |it| {
                count += usize::from(mover.world.is_character(it.collider));
            });
        (count > 0 && (count < HEAP) == is_stuck).then_some(())?;
        self.walk_to_spiral(here, count)
    }

    /// Its large frame stays off the stack while the heap is counted, which can be deep in the scenery.
    #[inline(never)]
    fn walk_to_spiral(&self, here: &ContactSet<Id>, count: usize) -> Option<Slide<Id>> {
        let (mover, up, radius) = (&self.mover, self.up, self.mover.radius);
        let scenery = self.scenery();
        let alone = self.among(&scenery);
        let start = alone.mover.contacts_at(here.at);
        let has_floor = |feet: DVec3| {
            (alone.floor_under(self.foot(feet), self.height(feet) - 2.0 * radius)).is_some()
        };
        let (needs_floor, (side, front)) = (has_floor(start.at), up.any_orthonormal_pair());
        let distance = |place: usize| SPIRAL_SCALE * radius * sqrt(place as f64);
        let reach = MAX_LEAP * self.stature().max(distance(count + HEAP));
        let places =
            core::iter::successors(Some(count + HEAP), |place| Some(place + place / 4 + 1));
        (places
            .take(SPIRAL_TRIES)
            .take_while(|&place| distance(place) <= reach))
        .find_map(|place| {
            let (sin, cos) = sin_cos(place as f64 * GOLDEN_ANGLE);
            let mut way =
                Upright(&alone).slide(&start, (side * cos + front * sin) * distance(place));
            way.end = mover.contacts_at(way.end.at);
            let is_clear = way.end.depth() <= mover.allowed_depth(start.depth());
            (is_clear && (!needs_floor || has_floor(way.end.at))).then_some(way)
        })
    }
}
