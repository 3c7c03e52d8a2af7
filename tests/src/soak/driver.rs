//! What a random walk asks for on each tick.

use std::f32::consts::TAU;

use avoidance_core::glam::{Quat, Vec3};
use fastrand::Rng;

use super::draw::Draw;
use super::vary::{Setup, TICK_RATES};
use super::{Options, action};
use crate::scene::{Input, MAX_TICKS, Mode, Scene};

/// Short walks from many starts see more of a level than a few long ones.
const WALK_SECONDS: f32 = 10.0;
/// The same for the free mover, which knows no time.
const FREE_WALK_TICKS: u32 = 600;
/// The longest that the free mover keeps its heading: long enough to be pressed into a corner.
const MAX_FREE_STRETCH_TICKS: u32 = 60;
/// Metres a second, for a jump of about a metre.
pub const JUMP_SPEED: f32 = 6.0;
/// Metres a second: a stick that is barely pushed.
const CREEP_SPEED: f32 = 0.03;
/// A sprint, as a multiple of the soak's speed.
const SPRINT: f32 = 3.0;
/// The share of the ticks of changing length that are as long as the promise allows.
const HITCH_SHARE: f32 = 0.02;

pub(super) struct Driver<'a> {
    setup: &'a Setup,
    speed: f32,
    random: Rng,
    /// What is left of the current stretch.
    stretch: Input,
    has_action: bool,
    /// Whether it gives a stick and a button, in place of a velocity and a jump.
    pub has_motor: bool,
    /// A character's take-off speed.
    jump: f32,
}

impl<'a> Driver<'a> {
    pub fn new(setup: &'a Setup, speed: f32, random: Rng) -> Self {
        Self {
            setup,
            speed,
            random,
            stretch: Input::default(),
            has_action: false,
            has_motor: setup.has_motor,
            jump: JUMP_SPEED * setup.level.length_unit,
        }
    }

    /// Takes the jump of `options`, and whether a character also makes the moves of an action game.
    pub fn with_moves(self, options: &Options) -> Self {
        Self {
            has_action: options.action,
            jump: options.jump.unwrap_or(self.jump),
            ..self
        }
    }

    /// The most ticks of one walk.
    pub fn walk_ticks(&self) -> u32 {
        match self.setup.level.mode {
            Mode::Character => ticks_in(&self.setup.level, WALK_SECONDS),
            _ => FREE_WALK_TICKS,
        }
    }

    /// The input of the next tick.
    pub fn next_tick(&mut self) -> Input {
        if self.stretch.ticks == 0 {
            self.stretch = match self.setup.level.mode {
                Mode::Character if self.has_action => {
                    let walk = self.character_stretch();
                    action::stretch(&self.setup.level, walk, self.speed, &mut self.random)
                }
                Mode::Character => self.character_stretch(),
                _ => self.free_stretch(),
            };
        }
        self.stretch.ticks -= 1;
        let input = Input {
            ticks: 1,
            dt: self.setup.varies_dt.then(|| self.dt()),
            ..self.stretch
        };
        self.stretch = self.stretch.continued();
        match self.has_motor {
            true => self.setup.level.as_controls(input),
            false => input,
        }
    }

    fn free_stretch(&mut self) -> Input {
        let (level, velocity) = (&self.setup.level, self.heading() * self.speed);
        let mut input = Input::new(self.random.u32(1..=MAX_FREE_STRETCH_TICKS), velocity);
        let leaps = self.random.u32(..10) == 0;
        let take_off = JUMP_SPEED * level.length_unit;
        if leaps {
            input.ticks = input.ticks.div_ceil(5);
        }
        // From a push so light that it ends within the padding, to a fall.
        let push = (self.speed / 2.0 + take_off) * self.random.f32();
        input.velocity += level.up.normalize() * if leaps { take_off } else { -push };
        input
    }

    fn character_stretch(&mut self) -> Input {
        let (fresh, last) = (self.heading() * self.stretch_speed(), self.stretch.velocity);
        let (velocity, jumps, [shortest, longest]) = match self.random.u8(..24) {
            // Stands idle.
            0..=2 => (Vec3::ZERO, false, [0.1, 1.2]),
            // Pushes until it is deep in some corner.
            3 | 4 => (fresh, false, [2.0, 4.0]),
            // Holds jump, against whatever the last stretch has run into.
            5 => (last, true, [0.7, 2.0]),
            // Jumps once, on its way or as it turns.
            6 => (last, true, [0.0, 0.2]),
            7 => (fresh, true, [0.0, 0.2]),
            _ => (fresh, false, [0.0, 1.0]),
        };
        let level = &self.setup.level;
        let ticks = ticks_in(level, self.random.between(shortest, longest));
        Input {
            jump: (jumps && self.jump > 0.0).then_some(self.jump),
            ..Input::new(ticks, velocity)
        }
    }

    fn heading(&mut self) -> Vec3 {
        // Levels are built along their axes, so those headings follow seams and meet walls head-on.
        let turns = match self.random.u32(..8) {
            0 => self.random.u32(..8) as f32 / 8.0,
            _ => self.random.f32(),
        };
        heading(&self.setup.level, turns)
    }

    fn stretch_speed(&mut self) -> f32 {
        let creep = (CREEP_SPEED * self.setup.level.length_unit).min(self.speed);
        let sprint = SPRINT * self.speed;
        match self.setup.varies_speed && self.random.bool() {
            true => creep * (sprint / creep).powf(self.random.f32()),
            false => self.speed,
        }
    }

    fn dt(&mut self) -> f32 {
        let [slowest, .., fastest] = TICK_RATES;
        let rate = match self.random.chance(HITCH_SHARE) {
            true => slowest,
            false => self.setup.level.tick_rate / self.random.between(0.4, 1.6),
        };
        rate.clamp(slowest, fastest).recip()
    }
}

/// The level direction that is `turns` of a whole turn about up.
pub fn heading(level: &Scene, turns: f32) -> Vec3 {
    let up = level.up.normalize();
    Quat::from_axis_angle(up, turns * TAU) * up.any_orthonormal_vector()
}

/// The ticks that last `seconds`: at least one, and few enough that many fit in a scene.
pub fn ticks_in(level: &Scene, seconds: f32) -> u32 {
    ((seconds * level.tick_rate).ceil() as u32).clamp(1, MAX_TICKS / 32)
}

/// Adds `input` to the end of `inputs`, as more ticks of the last one if they ask the same.
pub(super) fn append(inputs: &mut Vec<Input>, input: Input) {
    match inputs.last_mut() {
        Some(last)
            if Input {
                ticks: input.ticks,
                ..last.continued()
            } == input =>
        {
            last.ticks += input.ticks
        }
        _ => inputs.push(input),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten minutes of a character's inputs.
    fn inputs(tick_rate: f32, adjust: impl Fn(&mut Setup)) -> Vec<Input> {
        let mut setup = Setup::plain(Scene::default());
        (setup.level.mode, setup.level.tick_rate) = (Mode::Character, tick_rate);
        adjust(&mut setup);
        let (mut driver, mut inputs) = (Driver::new(&setup, 5.0, Rng::with_seed(1)), Vec::new());
        for _ in 0..600 * tick_rate as u32 {
            append(&mut inputs, driver.next_tick());
        }
        inputs
    }

    #[test]
    fn it_idles_pushes_and_holds_jump_for_seconds_at_any_tick_rate() {
        for rate in [10.0, 60.0, 240.0] {
            let inputs = inputs(rate, |_| {});
            let lasts = |seconds: f32, moves: bool, jumps: bool| {
                inputs.iter().any(|input| {
                    let kind = (input.velocity != Vec3::ZERO, input.jump.is_some());
                    kind == (moves, jumps) && input.ticks as f32 >= seconds * rate
                })
            };
            assert!(lasts(1.0, false, false), "no idling at {rate} Hz");
            assert!(lasts(3.0, true, false), "no push at {rate} Hz");
            assert!(lasts(1.5, true, true), "no held jump at {rate} Hz");
            assert!(!lasts(4.2, true, false), "an endless push at {rate} Hz");
        }
    }

    #[test]
    fn varied_speeds_and_ticks_span_their_ranges() {
        let inputs = inputs(60.0, |it| (it.varies_speed, it.varies_dt) = (true, true));
        let speeds = || inputs.iter().map(|input| input.velocity.length());
        assert!(speeds().any(|speed| speed > 0.0 && speed < 0.04));
        assert!(speeds().any(|speed| speed > 12.0) && speeds().all(|speed| speed < 15.1));
        let rates = || inputs.iter().map(|input| input.dt.unwrap().recip());
        assert!(rates().any(|rate| rate < 11.0) && rates().any(|rate| rate > 120.0));
        assert!(rates().all(|rate| (9.99..240.01).contains(&rate)));
    }
}
