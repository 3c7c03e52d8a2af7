//! A tick of a slow walk is shorter than the judge's doubt. So several are judged as one.

use avoidance_core::glam::DVec3;

use super::pace::short_of_free_way;
use super::tick::Tick;
use crate::play::step::{Stance, Step};
use crate::play::{Clause, Failure};

/// Ticks are joined until their wishes are this many times the doubt, which is then 5% of them.
const DOUBTS: f64 = 20.0;
/// A wish of under this many metres a second is noise, which a mover may ignore.
const MIN_SPEED: f64 = 0.01;
/// Unit headings that are nearer to each other than this are one, rounded.
const SAME_HEADING: f64 = 1e-5;

/// Where the slow ticks began, and the sum of their wishes.
#[derive(Default)]
pub(super) struct Creep(Option<(Stance, DVec3)>);

impl Creep {
    /// A tick `is_skipped` if it has failed by itself, or lies in a frame that moves.
    pub fn check(&mut self, tick: &Tick, is_skipped: bool) -> Option<Failure> {
        let (ground, begun) = (&tick.ground, self.0.take());
        let (enough, heading) = (DOUBTS * ground.error, tick.wish.try_normalize()?);
        let least = MIN_SPEED * ground.oracle.unit() * f64::from(tick.step.dt);
        let is_slow = (least..enough / 2.0).contains(&tick.wish.length());
        if is_skipped || !tick.is_walk() || !is_slow {
            return None;
        }
        let begun = begun.filter(|(_, wish)| wish.normalize().distance(heading) < SAME_HEADING);
        let (from, wish) = begun.unwrap_or((tick.step.from, DVec3::ZERO));
        let wish = wish + tick.wish;
        if wish.length() < enough {
            self.0 = Some((from, wish));
            return None;
        }
        let step = &Step {
            from,
            asked: wish.as_vec3(),
            ..tick.step.clone()
        };
        let touches = &[
            ground.oracle.overlaps(&from.pill, ground.resting),
            tick.to.touches.to_vec(),
        ];
        let whole = Tick::new(step, *ground, touches, tick.judged);
        let (progress, way) = short_of_free_way(&whole)?;
        let expected = format!("a slow walk's free way of {:.5}", way.share * wish.length());
        Some(whole.fail(Clause::Share, expected, format!("{progress:.5}")))
    }
}
