//! The distinct motions round a character, each as the shift that it would have given it.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::travel::Travel;
use crate::character::context::CharacterContext;
use crate::character::data::CharacterState;
use crate::contract::PhysicsQuery;
use crate::geometry::answers::compare_vectors;
use crate::support::List;

/// Colliders are found up to this many paddings a second: 128 m/s.
const MAX_SPEED: f64 = 12_800.0;

/// That search reaches at most this many radii, however long the tick.
const MAX_SEARCH: f64 = 64.0;

/// Of more motions than this, those that differ least from the character's own are met only as overlaps.
const MAX_MOTIONS: usize = 8;

/// What moves round a character on one tick.
pub(crate) struct Movers {
    /// Where its feet were a tick ago.
    pub start: DVec3,
    pub dt: f64,
    pub shifts: List<Vec3, MAX_MOTIONS>,
    /// The highest [stamp](crate::Motion::with_stamp) among them.
    pub stamp: Option<u32>,
}

impl Movers {
    /// What a still world has round the character of `state`.
    #[inline]
    pub fn none(state: &CharacterState, dt: f32) -> Self {
        Self {
            start: state.exact_position(),
            dt: dt.into(),
            shifts: List::new(),
            stamp: None,
        }
    }

    /// Those that have gone at most `reach`.
    pub fn within(&self, reach: f64) -> Self {
        let mut shifts = self.shifts;
        shifts.retain(|it| f64::from(it.length()) <= reach);
        Self { shifts, ..*self }
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Lists the motions that can have reached the character of `state`. If its last step has met one of them
    /// already, the world has not moved on since, and this context heeds no stamped motion any more.
    ///
    /// The search is wider than a focus, so it asks the whole `world`.
    #[inline]
    pub fn find_movers(
        &mut self,
        world: &dyn PhysicsQuery<ColliderId = Id>,
        movers: &mut Movers,
        state: &CharacterState,
    ) {
        if self.list_movers(world, movers, state) {
            self.repeats_a_tick = true;
            movers.shifts.truncate(0);
            self.list_movers(world, movers, state);
        }
    }

    /// Gives whether one has the stamp that `state` remembers.
    fn list_movers(
        &self,
        world: &dyn PhysicsQuery<ColliderId = Id>,
        movers: &mut Movers,
        state: &CharacterState,
    ) -> bool {
        let (mover, expected) = (&self.mover, state.inherited.as_dvec3() * movers.dt);
        let reach = MAX_SPEED * mover.padding * movers.dt + expected.length();
        let radius = mover.radius + reach.min(MAX_SEARCH * mover.radius);
        let wide = mover.capsule_at(movers.start + expected, radius);
        let mut is_repeat = false;
        let is_faster = |a: &Vec3, b: &Vec3| {
            let [of_a, of_b] = [a, b].map(|it| it.as_dvec3().distance_squared(expected));
            of_b.total_cmp(&of_a).then(compare_vectors(*a, *b)).is_lt()
        };
        world.moving_colliders(&wide, &mut |collider| {
            let Some(motion) = self.motion_of(collider) else {
                return;
            };
            is_repeat |= motion.stamp().is_some() && motion.stamp() == state.stamp;
            movers.stamp = movers.stamp.max(motion.stamp());
            let shift = self.shift_of(collider, movers);
            if !movers.shifts.contains(&shift) && !mover.world.is_character(collider) {
                movers.shifts.insert_sorted(shift, is_faster);
            }
        });
        is_repeat
    }

    /// What `collider` has done in the tick, unless it stands still.
    pub(super) fn travel_of(&self, collider: Id, dt: f64) -> Option<Travel> {
        self.motion_of(collider).map(|it| Travel::new(it, dt))
    }

    /// How far `collider` would have taken the character's foot along.
    pub(super) fn shift_of(&self, collider: Id, movers: &Movers) -> Vec3 {
        let travel = self.travel_of(collider, movers.dt);
        travel.map_or(Vec3::ZERO, |it| it.shift(self.foot(movers.start)).as_vec3())
    }

    /// From the tip of the foot to that of the head.
    pub(super) fn stature(&self) -> f64 {
        2.0 * (self.mover.radius + f64::from(self.mover.capsule.half_axis().length()))
    }
}
