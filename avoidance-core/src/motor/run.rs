//! The level velocity. Along a straight line, and in any turn on the ground, it is integrated exactly,
//! so the way covered is the same at any tick rate.

use glam::DVec3;

use super::{Motor, MotorState, level};
use crate::character::CharacterState;
use crate::support::math::sqrt;
use crate::tolerances::SAME_MOTION;

/// A tick from rest ends at twice its mean speed. A blocked one may gain twice that share.
const MAX_GAIN_AT_A_WALL: f64 = 2.0;

/// Along a wall, the feet brake this many times as hard as their push alone would.
const WALL_BRAKE: f64 = 16.0;

/// A push counts from the middle of a tick to its end. The brake takes at most what a wall does in all of it.
const HALVES_OF_A_TICK: f64 = 2.0;

/// The level velocity over one tick.
pub(super) struct Run {
    pub mean: DVec3,
    pub end: DVec3,
}

/// Where the controls take the level velocity.
pub(super) struct Goal {
    velocity: DVec3,
    acceleration: f64,
    /// The least by which the speed changes in a second. The straight way to a turned velocity cuts the
    /// corner, and without this it would brake.
    least_gain: Option<f64>,
    /// The level acceleration down a slippery slope, which `acceleration` works against.
    pull: DVec3,
}

impl MotorState {
    /// The level velocity at the last tick's end. The `character` kept what walls left of that tick's
    /// mean, so this adds the rest of its acceleration, but for the part that was blocked.
    ///
    /// Each correction fades in, so a velocity that a network has rounded changes the result by as little.
    pub(super) fn resume(&self, character: &CharacterState, up: DVec3) -> DVec3 {
        let [kept, carried] =
            [character.velocity, character.inherited].map(|it| level(it.as_dvec3(), up));
        let (mean, end) = (self.mean_velocity.as_dvec3(), self.end_velocity.as_dvec3());
        let (lost, rest) = (mean - kept, end - mean);
        if lost.length() <= f64::from(SAME_MOTION) * mean.length() {
            return end;
        }
        if rest == DVec3::ZERO {
            return kept;
        }
        let weight = |change: f64| (change * change / rest.length_squared()).min(1.0);
        let blocked = weight(lost.length());
        // A wall only takes away. More speed, or none at all, is the game's own velocity.
        let replaced = weight((kept.length() - mean.length()).max(0.0));
        // In a corner, a conveyor leaves it the speed that only holds it there.
        let speed = kept.length().min((kept + carried).length());
        let longest = MAX_GAIN_AT_A_WALL * speed + (1.0 - blocked) * rest.length();
        let pressed = rest.project_onto(lost) * blocked * (1.0 - replaced);
        let free = rest * (1.0 - replaced) - pressed;
        let velocity = kept + free.clamp_length_max(longest);
        let brake = match character.is_grounded() {
            true => wall_brake(mean - rest, rest, pressed) * blocked,
            false => 0.0,
        };
        velocity - velocity.clamp_length_max(brake)
    }
}

/// The speed that the feet take from a run along a wall, if it began the tick at `velocity` against their `push`.
/// A corner turns a run so, and it would else swing there like a ball in a bowl. The wall takes the
/// `pressed` part of that push.
fn wall_brake(velocity: DVec3, push: DVec3, pressed: DVec3) -> f64 {
    let (course, speed) = velocity.normalize_and_length();
    let most = speed.min(HALVES_OF_A_TICK * pressed.length());
    (-WALL_BRAKE * push.dot(course)).min(most).max(0.0)
}

impl Motor {
    /// What the level `stick` makes of `velocity`.
    pub(super) fn goal(
        &self,
        velocity: DVec3,
        stick: DVec3,
        (slides, grip): (bool, f32),
        character: &CharacterState,
        is_grounded: bool,
    ) -> Goal {
        let (acceleration, friction) = match (slides, is_grounded) {
            (true, _) => (self.slide_acceleration, 0.0),
            (_, true) => (self.acceleration, self.friction),
            (_, false) => (self.air_acceleration, self.air_friction),
        };
        let grip = f64::from(if is_grounded { grip } else { 1.0 });
        let pull = self.downhill(character) * (1.0 - grip).max(0.0) * f64::from(!slides);
        let Some(heading) = stick.try_normalize() else {
            return Goal::straight_to(DVec3::ZERO, f64::from(friction) * grip, pull);
        };
        let (tilt, acceleration) = (stick.length().min(1.0), f64::from(acceleration) * grip);
        let speed = f64::from(self.speed) * tilt;
        if is_grounded && !slides {
            let speed = speed * self.pace(character, heading);
            return Goal::straight_to(heading * speed, acceleration, pull);
        }
        let strafe = f64::from(if is_grounded { 0.0 } else { self.air_strafe });
        // A light stick has little say in a flight that is faster than it asks for.
        let say = match velocity.length() > speed {
            true => tilt.max(speed / velocity.length()),
            false => 1.0,
        };
        let course = velocity.normalize_or_zero();
        let braking = acceleration * (-course.dot(heading)).max(0.0);
        Goal {
            velocity: heading * speed.max(velocity.length()),
            acceleration: acceleration * say,
            least_gain: Some((strafe * course.cross(heading).length() - braking) * say),
            pull,
        }
    }

    /// The level part of gravity's pull along the ground: g sin θ cos θ.
    fn downhill(&self, character: &CharacterState) -> DVec3 {
        let up = character.up.as_dvec3().normalize();
        let normal = character.ground.map_or(up, |it| it.normal.as_dvec3());
        normal.reject_from_normalized(up) * normal.dot(up) * f64::from(self.gravity)
    }

    /// The share of `speed` at which `character` walks along `heading`.
    fn pace(&self, character: &CharacterState, heading: DVec3) -> f64 {
        let up = character.up.as_dvec3().normalize();
        let gradient = (character.ground).map_or(0.0, |it| -it.rise_over(heading, up));
        let at_45_degrees = match gradient > 0.0 {
            true => self.uphill_speed_scale,
            false => self.downhill_speed_scale,
        };
        let on_slope = 1.0 + (f64::from(at_45_degrees) - 1.0) * gradient.abs().min(1.0);
        match character.height < self.crouch_height {
            true => on_slope * f64::from(self.crouch_speed_scale),
            false => on_slope,
        }
    }
}

impl Goal {
    fn straight_to(velocity: DVec3, acceleration: f64, pull: DVec3) -> Self {
        Self {
            velocity,
            acceleration,
            least_gain: None,
            pull,
        }
    }

    /// Keeps `velocity` for `delay` seconds of a tick of `dt`, and then moves it toward the goal.
    pub fn approach(&self, velocity: DVec3, delay: f64, dt: f64) -> Run {
        let (change, time) = (self.velocity - velocity, dt - delay);
        if self.pull.length() > self.acceleration {
            return self.slip(velocity, time.max(0.0), dt);
        }
        let acceleration = self.acceleration_along(change.normalize_or_zero());
        if time <= 0.0 || acceleration <= 0.0 || change == DVec3::ZERO {
            return Run {
                mean: velocity,
                end: velocity,
            };
        }
        let needed = change.length() / acceleration;
        let (mut end, ramp) = match needed <= time {
            true => (self.velocity, needed),
            false => (velocity + change * (time / needed), time),
        };
        if let Some(least) = self.least_gain.map(|gain| velocity.length() + gain * time)
            && end.length() < least
        {
            end = end.normalize_or_zero() * least;
        }
        Run {
            mean: velocity + (end - velocity) * ((time - ramp / 2.0) / dt),
            end,
        }
    }

    /// What is left for going along `direction` once the feet have held against the pull.
    fn acceleration_along(&self, direction: DVec3) -> f64 {
        let (help, across) = (self.pull.dot(direction), self.pull.cross(direction));
        help + sqrt((self.acceleration * self.acceleration - across.length_squared()).max(0.0))
    }

    /// A tick on which the pull is stronger than the feet, which work against it for `time`.
    fn slip(&self, velocity: DVec3, time: f64, dt: f64) -> Run {
        let free = velocity + self.pull * dt;
        let end = free + (self.velocity - free).clamp_length_max(self.acceleration * time);
        let mean = velocity.midpoint(end);
        Run { mean, end }
    }
}
