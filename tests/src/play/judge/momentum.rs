//! To leave the ground or to land changes no level velocity, as seen from the world.

use avoidance_core::glam::DVec3;

use super::Seen;
use super::grounded::is_past_perch;
use super::pace::MAX_GAIN;
use super::tick::Tick;
use crate::play::step::Surface;
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// The last tick, if it was a take-off or a landing that nothing else disturbed.
#[derive(Default)]
pub(super) struct Momentum(Option<Pace>);

/// The level velocities of one tick, in the world.
#[derive(Clone, Copy)]
struct Pace {
    actual: DVec3,
    /// `None` if the motor drove it.
    wished: Option<DVec3>,
    /// That of the ground that it has left, or has landed on.
    ground: DVec3,
    /// By how much a turntable may have turned them within the tick.
    turn: f64,
    dt: f64,
}

impl Momentum {
    /// `landed_on` is how far the ground moves in a tick, if this one is a landing.
    pub fn check(&mut self, tick: &Tick, seen: &Seen, landed_on: Option<DVec3>) -> Option<Failure> {
        let (last, is_change) = (self.0.take(), tick.was_grounded != tick.is_grounded);
        if last.is_none() && !is_change || !is_undisturbed(tick, seen) {
            return None;
        }
        let (ground, dt) = (&tick.ground, f64::from(tick.step.dt));
        let velocity = |way: DVec3| ground.horizontal(way) / dt;
        let (carry, actual) = (seen.frame.carry, velocity(seen.step.motion()));
        let carried = velocity(carry.at(seen.frame.point));
        let pace = Pace {
            actual,
            turn: [actual, carried]
                .map(|it| carry.turned(it).distance(it))
                .iter()
                .sum(),
            wished: tick.step.driven.is_none().then(|| velocity(tick.wish)),
            ground: carried,
            dt,
        };
        self.0 = is_change.then_some(Pace {
            ground: landed_on.map_or(pace.ground, velocity),
            ..pace
        });
        let (last, most) = (last?, most_change(tick, &last?, &pace)?);
        let change = pace.actual.distance(last.actual);
        tick.judges(Clause::Momentum, true);
        (change > most).then(|| {
            let expected = format!("a velocity within {most:.3} of {:.3}", last.actual);
            tick.fail(Clause::Momentum, expected, format!("{:.3}", pace.actual))
        })
    }
}

/// By how much the velocity may differ from that of the `last` tick, if mechanics says.
fn most_change(tick: &Tick, last: &Pace, pace: &Pace) -> Option<f64> {
    let (ground, has_landed) = (&tick.ground, tick.was_grounded);
    let is_still = last.ground == DVec3::ZERO;
    (is_still || ground.scene.inherit_platform_velocity).then_some(())?;
    let by_input = match (last.wished, pace.wished) {
        (None, None) => {
            let motor = ground.scene.world_motor();
            let rates = [
                motor.acceleration,
                motor.friction,
                motor.air_acceleration + motor.air_strafe,
                motor.air_friction,
            ];
            f64::from(rates.into_iter().fold(0.0, f32::max)) * (last.dt + pace.dt) / 2.0
        }
        // A wished velocity is relative to the ground, so new ground changes it by design.
        (Some(before), Some(now)) if !has_landed => before.distance(now),
        _ => return None,
    };
    let by_ground = if has_landed {
        pace.ground.distance(last.ground)
    } else {
        0.0
    };
    let doubt =
        MAX_GAIN * last.actual.distance(last.ground) + 2.0 * ground.error / last.dt.min(pace.dt);
    Some(by_input + by_ground + last.turn + pace.turn + doubt)
}

/// Whether it has met only floors, and no setting or belt has a say in its speed.
fn is_undisturbed(tick: &Tick, seen: &Seen) -> bool {
    let (step, ground, scene) = (tick.step, &tick.ground, tick.ground.scene);
    let is_floor = |it: &Surface| it.normal.as_dvec3().dot(ground.up) > ground.max_slope.cos();
    let mut touches = tick.from.touches.iter().chain(tick.to.touches);
    step.status == Standing::Clear
        && step.gravity.is_some()
        && step.slide.is_none()
        && !step.is_launched
        && !scene.constant_ground_speed
        && scene.max_drop.is_none()
        && !seen.has_conveyors
        && seen.frame.is_sure
        && seen.company.is_empty()
        && step.contacts.iter().all(is_floor)
        && touches.all(|it| ground.is_walkable(it.face()) && !is_past_perch(tick, &it.into()))
}
