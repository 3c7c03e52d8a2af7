//! The fast path for the commonest walk: across open, level floor, which needs no slip, step or snap.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::data::Surface;
use crate::character::ground::Support;
use crate::stages::{NearContact, Observer, PathSegment, block, needs_no_cast};
use crate::tolerances::REPAIR_DEPTH;

/// A cast and a verify.
pub(crate) const FLAT_GROUND_QUERIES: usize = 2;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Walks the horizontal `motion` if the way is clear, and a level floor is all that is near both its
    /// ends. Otherwise it changes nothing, and says so.
    #[inline]
    pub fn walk_flat_ground(&mut self, motion: DVec3) -> bool {
        let (mover, from) = (&self.context.mover, self.here.at);
        let is_unguarded = self.context.config.max_drop.is_none();
        let Some(floor) = self.only_floor().filter(|_| is_unguarded) else {
            return false;
        };
        let end = (from + motion).as_vec3().as_dvec3();
        let segment = PathSegment::between(from, end);
        if !needs_no_cast(mover, &segment) && block(mover, &self.here, &segment).is_some() {
            return false;
        }
        let had_coplanar = self.here.has_coplanar;
        self.here.measure(mover, end, mover.padding);
        let Some(NearContact {
            collider, point, ..
        }) = self.only_floor()
        else {
            self.here.at = from;
            self.here.has_coplanar = had_coplanar;
            self.here.contacts.truncate(0);
            self.here.contacts.push(floor);
            return false;
        };
        self.support = Support::Firm(collider, Surface::level(point, floor.normal));
        self.observer.passed(end.as_vec3());
        true
    }

    /// The level floor that the character rests on, if nothing else is near.
    #[inline(always)]
    fn only_floor(&self) -> Option<NearContact<Id>> {
        let is_shallow =
            |floor: &NearContact<Id>| floor.depth() <= REPAIR_DEPTH * self.context.mover.tolerance;
        (self.context.only_floor(&self.here).copied()).filter(is_shallow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::character::context::CharacterContext;
    use crate::character::data::{CharacterConfig, Stepped};
    use crate::character::ground::Arrival;
    use crate::stages::MoveContext;
    use crate::test_world::{TestWorld, random_direction};

    #[test]
    fn it_ends_where_the_general_walk_does() {
        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        let config = CharacterConfig::default();
        for case in 0..4000 {
            let (world, capsule) = TestWorld::resting(DVec3::Y, &mut random);
            let mover = MoveContext::new(&world, capsule, &config.mover);
            let context = CharacterContext::new(mover, DVec3::Y, &config, 0.5_f64.sqrt());
            let motion = random_direction(&mut random).with_y(0.0) * random.f64().powi(3) * 3.0;
            let walk = |is_fast: bool| {
                let (mut stepped, mut observer) = (Stepped::new(true), ());
                let mut tick = Tick::new(&context, &mut stepped, &mut observer);
                tick.here = mover.contacts_at(mover.start());
                tick.support = context.support(&tick.here, Arrival::Fell);
                let surface = *tick.support.surface()?;
                let is_done = match is_fast {
                    true => tick.walk_flat_ground(motion),
                    false => tick.walk_in_strides(surface, motion) == DVec3::ZERO,
                };
                is_done.then_some((tick.here.at, tick.support.ground(), stepped))
            };
            if let Some(fast) = walk(true) {
                assert_eq!(Some(fast), walk(false), "case {case}");
                taken += 1;
            }
        }
        assert!(taken > 2000, "the fast path ran only {taken} times");
    }
}
