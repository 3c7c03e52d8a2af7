//! Draws other settings for a level, from one to all at a time.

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
/// Metres. Most games have a step height between these.
const ORDINARY_STEPS: [f32; 2] = [0.1, 0.25];

/// A level with the settings for some walks.
pub(super) struct Setup {
    pub level: Scene,
    /// Each tick has a length of its own.
    pub varies_dt: bool,
    /// Each stretch has a speed of its own.
    pub varies_speed: bool,
    /// The motor drives every walk.
    pub has_motor: bool,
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
            has_motor: false,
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
        // The lesser of two draws, so that a few changes are common and many are not rare.
        let count = random.usize(1..=choices).min(random.usize(1..=choices));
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
    let [low, high] = ORDINARY_STEPS;
    let step = match random.bool() {
        true => setup.metres(random.between(low, high)),
        false => setup.off_or_between(high.min(radius), 2.0 * radius, random),
    };
    setup.set_max_step(step);
}

fn far_offset(setup: &mut Setup, random: &mut Rng) {
    let offset: Vec3 = random.vector(-MAX_OFFSET, MAX_OFFSET).round();
    setup.level.frame.offset = offset * setup.level.length_unit;
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::play::walker::Walker;

    /// Which of the settings differ from the defaults.
    fn changed(setup: &Setup) -> [bool; CHANGES.len()] {
        let (level, plain) = (&setup.level, Scene::default());
        [
            level.height != plain.height,
            level.frame.rotation != Vec3::ZERO,
            level.frame.offset != Vec3::ZERO,
            level.tick_rate != plain.tick_rate,
            setup.varies_dt,
            level.max_slope != plain.max_slope,
            level.max_step != plain.max_step,
            level.snap != plain.snap,
            level.flat_foot,
            level.max_drop.is_some(),
            level.constant_ground_speed,
        ]
    }

    fn draws() -> Vec<Setup> {
        let level = Scene {
            mode: Mode::Character,
            ..Scene::default()
        };
        let mut random = Rng::with_seed(1);
        (0..5000)
            .map(|_| Setup::varied(level.clone(), &mut random))
            .collect()
    }

    #[test]
    fn every_pair_and_every_number_of_settings_is_drawn_and_the_mover_takes_each_draw() {
        let (mut pairs, mut numbers) = (HashSet::new(), HashSet::new());
        for setup in draws() {
            setup.level.validate().unwrap();
            Walker::new(&setup.level, Vec3::ZERO).unwrap();
            let changed = changed(&setup);
            let number = changed.iter().filter(|&&it| it).count();
            numbers.insert(number);
            pairs.extend((number == 2).then_some(changed));
        }
        let count = CHANGES.len();
        assert_eq!(
            (pairs.len(), numbers.len()),
            (count * (count - 1) / 2, count + 1)
        );
    }

    #[test]
    fn steps_are_off_ordinary_or_over_the_radius() {
        let draws = draws();
        let count = |is_it: fn(&Scene) -> bool| draws.iter().filter(|it| is_it(&it.level)).count();
        assert!(count(|it| it.max_step == 0.0) > 100);
        assert!(count(|it| (0.1..=0.25).contains(&it.max_step)) > 500);
        assert!(count(|it| it.max_step > it.radius) > 300);
    }
}
