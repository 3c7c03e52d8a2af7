//! A flight that has inherited a steady platform's velocity stays in that platform's frame.

use super::Seen;
use super::path::DETOUR;
use super::tick::Tick;
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// The rise of the last tick, if nothing was near enough to change it.
#[derive(Default)]
pub(super) struct Flight(Option<f64>);

impl Flight {
    pub fn check(&mut self, tick: &Tick, seen: &Seen) -> Option<Failure> {
        let last_rise = self.0.take();
        let is_inherited = seen.is_carried_freely() && !seen.frame.shift.is_still();
        if tick.was_grounded || tick.is_grounded || !is_inherited {
            return None;
        }
        let (ground, rise) = (&tick.ground, tick.rise());
        let reach = tick.motion.length() + tick.wish.length() + ground.resting;
        if seen.company.is_empty() && ground.oracle.overlaps(&tick.to.pill, reach).is_empty() {
            self.0 = Some(rise);
        }
        too_far(tick, seen).or_else(|| off_its_arc(tick, self.0.and(last_rise)?))
    }
}

fn too_far(tick: &Tick, seen: &Seen) -> Option<Failure> {
    // A rise or a fall can slide aside by as much as its length.
    let asked =
        tick.wish.length() + tick.asked_rise().abs() + seen.company.max_shove + tick.step.drift;
    let (most, moved) = (DETOUR * asked + tick.ground.resting, tick.moved.length());
    (tick.judges(Clause::Speed, tick.step.status == Standing::Clear) && moved > most).then(|| {
        let expected = format!("a flight of at most {most:.5} over its platform");
        tick.fail(Clause::Speed, expected, format!("{moved:.5}"))
    })
}

/// In the open, only gravity changes the rise from one tick to the next.
fn off_its_arc(tick: &Tick, last_rise: f64) -> Option<Failure> {
    // The motor's gravity is stronger once the button is up, and ends at its top falling speed.
    let gravity = tick.step.gravity.filter(|_| tick.step.driven.is_none())?;
    let fall = f64::from(gravity) * f64::from(tick.step.dt).powi(2);
    let (owed, rise) = (last_rise - fall, tick.rise());
    ((rise - owed).abs() > tick.ground.resting + tick.ground.rounding).then(|| {
        let expected = format!("a flight that rises by {owed:.5} over its platform");
        tick.fail(Clause::Speed, expected, format!("{rise:.5}"))
    })
}
