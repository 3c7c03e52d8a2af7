//! Draws other settings for a level, one or two at a time.

use avoidance_core::glam::Vec3;
use fastrand::Rng;

use super::draw::Draw;
use crate::scene::{Mode, Scene};

/// The tick rates that the promise covers here, from the slowest to the fastest.
pub(super) const TICK_RATES: [f32; 8] = [10.0, 15.0, 20.0, 30.0, 50.0, 120.0, 144.0, 240.0];
/// The share of the draws that change nothing, since most games keep the defaults.
const UNCHANGED_SHARE: f32 = 0.1;
/// Metres along each axis. The promise of a millimetre holds to 8 km.
const MAX_OFFSET: f32 = 5000.0;
/// The mover takes only a step under its height, so a drawn one is at most this share of it.
const MAX_STEP_SHARE: f32 = 0.9;

/// A level with the settings for some walks.
pub(super) struct Setup {
    pub level: Scene,
    /// Each tick has a length of its own.
    pub varies_dt: bool,
    /// Each stretch has a speed of its own.
    pub varies_speed: bool,
}

type Change = fn(&mut Setup, &mut Rng);

/// In the order of their use: a step above the radius needs the radius first.
const CHANGES: [Change; 11] = [
    capsule,
    |setup, random| setup.level.frame.rotation = random.vector(-180.0, 180.0),
    far_offset,
    |setup, random| setup.level.tick_rate = TICK_RATES[random.usize(..TICK_RATES.len())],
    |setup, _| setup.varies_dt = true,
    |setup, random| setup.level.max_slope = random.between(20.0, 70.0),
    step,
    |setup, random| setup.level.snap = setup.off_or_between(0.05, 0.8, random),
    |setup, _| setup.level.flat_foot ^= true,
    |setup, random| setup.level.max_drop = Some(setup.metres(random.between(0.1, 1.5))),
    |setup, _| setup.level.constant_ground_speed ^= true,
];
/// How many of those, from the first, apply to the free mover too.
const FREE_CHANGES: usize = 3;

impl Setup {
    pub fn plain(level: Scene) -> Self {
        Self {
            level,
            varies_dt: false,
            varies_speed: false,
        }
    }

    pub fn varied(level: Scene, random: &mut Rng) -> Self {
        let is_character = level.mode == Mode::Character;
        let mut setup = Self::plain(level);
        setup.varies_speed = is_character;
        if random.chance(UNCHANGED_SHARE) {
            return setup;
        }
        let choices = if is_character {
            CHANGES.len()
        } else {
            FREE_CHANGES
        };
        let count = random.usize(1..=2);
        let mut chosen = Vec::from_iter(0..choices);
        random.shuffle(&mut chosen);
        chosen[..count].sort_unstable();
        for &index in &chosen[..count] {
            CHANGES[index](&mut setup, random);
        }
        setup
    }

    fn metres(&self, metres: f32) -> f32 {
        metres * self.level.length_unit
    }

    /// A length from `low` to `high` metres, or one time in four 0.
    fn off_or_between(&self, low: f32, high: f32, random: &mut Rng) -> f32 {
        match random.chance(0.25) {
            true => 0.0,
            false => self.metres(random.between(low, high)),
        }
    }

    fn set_max_step(&mut self, step: f32) {
        self.level.max_step = step.min(MAX_STEP_SHARE * self.level.height);
    }
}

fn capsule(setup: &mut Setup, random: &mut Rng) {
    let radius = setup.metres(random.between(0.15, 0.8));
    let axis = setup.off_or_between(0.05, 1.4, random);
    (setup.level.radius, setup.level.height) = (radius, 2.0 * radius + axis);
    setup.set_max_step(setup.level.max_step);
}

fn step(setup: &mut Setup, random: &mut Rng) {
    let radius = setup.level.radius / setup.level.length_unit;
    let step = setup.off_or_between(radius, 2.0 * radius, random);
    setup.set_max_step(step);
}

fn far_offset(setup: &mut Setup, random: &mut Rng) {
    let offset: Vec3 = random.vector(-MAX_OFFSET, MAX_OFFSET).round();
    setup.level.frame.offset = offset * setup.level.length_unit;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::walker::Walker;

    /// Which of the settings differ from the defaults. A small capsule may lower the step with it.
    fn changed(setup: &Setup) -> [bool; CHANGES.len()] {
        let (level, plain) = (&setup.level, Scene::default());
        let is_lowered = level.max_step < plain.max_step && level.max_step > level.radius;
        [
            level.height != plain.height,
            level.frame.rotation != Vec3::ZERO,
            level.frame.offset != Vec3::ZERO,
            level.tick_rate != plain.tick_rate,
            setup.varies_dt,
            level.max_slope != plain.max_slope,
            level.max_step != plain.max_step && !is_lowered,
            level.snap != plain.snap,
            level.flat_foot,
            level.max_drop.is_some(),
            level.constant_ground_speed,
        ]
    }

    #[test]
    fn every_pair_of_settings_is_drawn_and_the_mover_takes_each_draw() {
        let level = Scene {
            mode: Mode::Character,
            ..Scene::default()
        };
        let (mut random, mut seen) = (Rng::with_seed(1), std::collections::HashSet::new());
        for _ in 0..3000 {
            let setup = Setup::varied(level.clone(), &mut random);
            setup.level.validate().unwrap();
            Walker::new(&setup.level, Vec3::ZERO).unwrap();
            seen.insert(changed(&setup));
        }
        let count = CHANGES.len();
        assert_eq!(seen.len(), 1 + count + count * (count - 1) / 2);
    }
}
