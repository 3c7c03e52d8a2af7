//! Where the riders who have not moved in this tick yet will be carried to.
//!
//! Their platform has already gone on. Left where they are, they would sweep those behind them off a train.

use std::collections::BTreeMap;

use avoidance_parry::Motion;
use avoidance_parry::glam::{Quat, Vec3};
use godot::builtin::Rid;

#[derive(Clone, Copy)]
pub enum Carrier {
    Deck(Rid),
    /// The level velocity that it has taken from one.
    Flight(Vec3),
}

/// How a character's move ended.
#[derive(Clone, Copy)]
pub struct Ride {
    pub frame: u64,
    pub origin: Vec3,
    pub carrier: Carrier,
}

/// Each rider's last ride, and the one of an earlier frame, to which a rollback may take it back.
#[derive(Default)]
pub struct Rides(BTreeMap<Rid, [Ride; 2]>);

impl Rides {
    pub fn note(&mut self, body: Rid, ride: Ride) {
        let [last, earlier] = self.0.entry(body).or_insert([ride; 2]);
        if last.frame != ride.frame {
            *earlier = *last;
        }
        *last = ride;
    }

    /// What has yet to carry `body` in this `frame`, if it is still at the `origin` where the last one left it.
    pub fn pending(&self, body: Rid, origin: Vec3, frame: u64) -> Option<Carrier> {
        let ride = self.0.get(&body)?.iter().find(|it| it.origin == origin)?;
        (ride.frame + 1 == frame).then_some(ride.carrier)
    }

    /// Whether `body` was riding at the end of the frame before this one.
    pub fn was_riding(&self, body: Rid, frame: u64) -> bool {
        (self.0.get(&body).into_iter().flatten()).any(|it| it.frame + 1 == frame)
    }

    pub fn sweep(&mut self, frame: u64) {
        self.0.retain(|_, it| it[0].frame + 1 >= frame);
    }
}

/// How far `motion` has taken what was at `point` in the last `seconds`.
pub fn shift(motion: Motion, point: Vec3, seconds: f32) -> Vec3 {
    let way = motion.linear * seconds;
    let arm = point - (motion.pivot - way);
    way + (Quat::from_scaled_axis(motion.angular * seconds) * arm - arm)
}
