//! What must hold in the game. Each value follows from the level, and from the motor's default settings.

use avoidance_core::Motor;
use avoidance_core::glam::Vec3;

use super::level::*;
use super::{Kind, Seen};

/// The deepest that a character may end in a wall, with as much again for an engine's rounding.
const TOLERANCE: f32 = 0.002;
/// Two that yield overlap by at most half a radius.
const RADIUS: f32 = 0.4;
const MAX_OVERLAP: f32 = RADIUS / 2.0;
/// An engine's solver remembers its last step, so a replay among bodies need only be this close.
const REPLAY_AMONG_BODIES: f32 = 0.05;

struct Checks<'a> {
    script: &'a Script,
    frames: &'a [Frame],
    failures: Vec<String>,
}

pub(super) fn failures(script: &Script, recording: &Recording) -> Vec<String> {
    let mut checks = Checks {
        script,
        frames: &recording.frames,
        failures: Vec::new(),
    };
    checks.nobody_is_inside_anything();
    checks.the_player_pushes_through_the_crowd_to_a_coin();
    checks.a_crouch_lasts_until_there_is_room();
    checks.the_belt_and_the_lift_carry_everyone();
    checks.a_jump_in_the_lift_comes_down_where_it_began();
    checks.ice_has_its_grip();
    checks.a_shelf_is_jumped_onto_and_dropped_through();
    if script.has_bodies {
        checks.a_crate_is_pushed_and_a_ball_shoves_nobody();
    }
    checks.a_rollback_plays_the_same(&recording.replay);
    checks.failures
}

impl<'a> Checks<'a> {
    fn require(&mut self, holds: bool, what: impl FnOnce() -> String) {
        if !holds {
            self.failures.push(what());
        }
    }

    fn near(&mut self, what: &str, actual: Vec3, expected: Vec3, tolerance: f32) {
        self.require(actual.distance(expected) <= tolerance, || {
            format!("{what} is {actual}, and should be within {tolerance} of {expected}")
        });
    }

    fn player(&self, lane: Lane) -> impl Iterator<Item = &'a Seen> + Clone + use<'a> {
        self.frames.iter().map(move |it| &it.people[lane as usize])
    }

    fn after(&self, seconds: f32) -> &'a Frame {
        &self.frames[(seconds * self.script.rate as f32).round() as usize - 1]
    }

    fn end(&self) -> &'a Frame {
        self.after(SECONDS as f32)
    }

    fn nobody_is_inside_anything(&mut self) {
        let (mut in_a_wall, mut in_another) = (0.0_f32, 0.0_f32);
        for frame in self.frames {
            for (index, seen) in frame.people.iter().enumerate() {
                for (prop, &center) in self.script.props.iter().zip(&frame.props) {
                    if !matches!(prop.kind, Kind::Coin | Kind::Shelf | Kind::Crate { .. }) {
                        in_a_wall = in_a_wall.max(RADIUS - gap(seen, center, prop.half_size));
                    }
                }
                for (center, half_axis) in frame.people[..index].iter().map(axis) {
                    in_another = in_another.max(2.0 * RADIUS - gap(seen, center, half_axis));
                }
            }
        }
        self.require(in_a_wall <= TOLERANCE, || {
            format!("someone is {in_a_wall} deep in a wall")
        });
        self.require(in_another <= MAX_OVERLAP + TOLERANCE, || {
            format!("two overlap by {in_another}")
        });
    }

    fn the_player_pushes_through_the_crowd_to_a_coin(&mut self) {
        let player = self.player(Lane::Crowd);
        let entered: Vec<_> = player.clone().flat_map(|it| &it.entered).collect();
        let left: Vec<_> = player.flat_map(|it| &it.left).collect();
        self.require(entered == [&1] && left == [&1], || {
            format!("the player in the crowd entered {entered:?} and left {left:?}, and should cross prop 1 once")
        });
        let is_pushed = |(seen, (_, start)): (&Seen, &(_, Vec3))| {
            (start.z - Lane::Crowd.at(0.0, 0.0).z).abs() < 0.5
                && start.x > 1.0
                && seen.position.distance(*start) > 0.3
        };
        let pushed = self
            .end()
            .people
            .iter()
            .zip(&self.script.people)
            .any(is_pushed);
        self.require(pushed, || {
            "nobody in the player's way was pushed aside".into()
        });
    }

    fn a_crouch_lasts_until_there_is_room(&mut self) {
        // Its head clears the beam a radius past the end, and a tick at full speed may follow that.
        let clear = BEAM_END + RADIUS + Motor::default().speed / self.script.rate as f32;
        let is_right = |seen: &Seen| match seen.position.x {
            x if x < BEAM_END => (seen.height - CROUCHED).abs() < TOLERANCE,
            x => x < clear || (seen.height - 1.8).abs() < TOLERANCE,
        };
        let wrong = self.player(Lane::Beam).find(|it| !is_right(it));
        self.require(wrong.is_none(), || {
            format!("the player at the beam is {wrong:?}")
        });
        let end = self.end().people[Lane::Beam as usize].position.x;
        self.require(end > clear, || {
            format!("the beam stopped the player at {end}")
        });
    }

    fn the_belt_and_the_lift_carry_everyone(&mut self) {
        let (from, seconds) = (self.after(1.0), SECONDS as f32 - 1.0);
        for (lane, velocity) in [
            (Lane::Belt, Vec3::X * BELT_SPEED),
            (Lane::Lift, LIFT_VELOCITY),
        ] {
            for (index, (_, start)) in self.script.people.iter().enumerate() {
                if (start.z - lane.at(0.0, 0.0).z).abs() < 3.0 {
                    let seen = &self.end().people[index];
                    let way = seen.position - from.people[index].position;
                    self.near(
                        &format!("the way of rider {index} of the {lane:?}"),
                        way,
                        velocity * seconds,
                        0.01,
                    );
                    self.near(
                        &format!("the own velocity of rider {index}"),
                        seen.velocity,
                        Vec3::ZERO,
                        0.01,
                    );
                }
            }
        }
    }

    fn a_jump_in_the_lift_comes_down_where_it_began(&mut self) {
        let lift = self
            .script
            .props
            .iter()
            .position(|it| matches!(it.kind, Kind::Lift(_)));
        let over_the_deck = |frame: &Frame| {
            frame.people[Lane::Lift as usize].position
                - frame.props[lift.unwrap_or_default()]
                - Vec3::Y * SLAB / 2.0
        };
        let start = over_the_deck(self.after(1.0));
        let peak = (self.frames.iter().map(over_the_deck)).max_by(|a, b| a.y.total_cmp(&b.y));
        let expected = start + Vec3::Y * Motor::default().jump_height;
        self.near(
            "the peak of the jump in the lift",
            peak.unwrap_or_default(),
            expected,
            0.01,
        );
    }

    fn ice_has_its_grip(&mut self) {
        let speed = |seconds| self.after(seconds).people[Lane::Ice as usize].velocity;
        let (gain, expected) = (
            speed(0.8) - speed(0.3),
            Motor::default().acceleration * GRIP * 0.5,
        );
        self.near(
            "the gain of speed in half a second on ice",
            gain,
            Vec3::X * expected,
            0.02,
        );
    }

    fn a_shelf_is_jumped_onto_and_dropped_through(&mut self) {
        for (seconds, height) in [(2.5, SHELF_TOP), (4.0, 0.0)] {
            let seen = &self.after(seconds).people[Lane::Shelf as usize];
            let what = format!("the player at the shelf after {seconds} s");
            self.near(&what, seen.position, Lane::Shelf.at(0.0, height), TOLERANCE);
            self.require(seen.is_grounded, || format!("{what} does not stand"));
        }
    }

    fn a_crate_is_pushed_and_a_ball_shoves_nobody(&mut self) {
        let is_crate = |it: &super::Prop| matches!(it.kind, Kind::Crate { .. });
        let index = self
            .script
            .props
            .iter()
            .position(is_crate)
            .unwrap_or_default();
        // Its friction takes a fifth of the push, so it keeps up with a third of the full speed.
        let way = self.end().props[index] - self.after(2.0).props[index];
        self.near(
            "the crate's way in two seconds",
            way,
            Vec3::X * 2.0 * Motor::default().speed / 3.0,
            0.4,
        );
        // 6 N s give 70 kg a speed of 0.09 m/s, which its footing stops within a centimetre.
        let struck = self.end().people[Lane::Ball as usize].position;
        self.near(
            "the player that the ball hit",
            struck,
            Lane::Ball.at(0.0, 0.0),
            0.01,
        );
        let ball = self.end().props[index + 1];
        self.require(ball.x < 0.0, || {
            format!("the ball has passed the player, to {ball}")
        });
    }

    fn a_rollback_plays_the_same(&mut self, replay: &[Frame]) {
        let first = &self.frames[SAVED_AT * self.script.rate..];
        let bodies_begin = Lane::Crate.at(0.0, 0.0).z - 6.0;
        let is_same =
            |a: &Seen, b: &Seen| match self.script.has_bodies && a.position.z > bodies_begin {
                true => a.position.distance(b.position) <= REPLAY_AMONG_BODIES,
                false => a == b,
            };
        let pairs = first
            .iter()
            .zip(replay)
            .flat_map(|(a, b)| a.people.iter().zip(&b.people));
        let different = pairs.into_iter().find(|(a, b)| !is_same(a, b));
        self.require(different.is_none(), || {
            format!("the game and its replay differ: {different:?}")
        });
    }
}

/// The centre of a character's axis, and the way from there to its top.
fn axis(seen: &Seen) -> (Vec3, Vec3) {
    (
        seen.position + Vec3::Y * seen.height / 2.0,
        Vec3::Y * (seen.height / 2.0 - RADIUS),
    )
}

/// The distance from a character's axis to a box.
fn gap(seen: &Seen, center: Vec3, half_size: Vec3) -> f32 {
    let (middle, half_axis) = axis(seen);
    ((middle - center).abs() - half_size - half_axis)
        .max(Vec3::ZERO)
        .length()
}
