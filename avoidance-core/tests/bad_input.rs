//! Bad input gets a typed error that names it, and nothing makes a move panic or hang.

use std::cell::{Cell, RefCell};

use avoidance_core::geometry::{Cuboid, Obstacle};
use avoidance_core::glam::{Quat, Vec3, vec3};
use avoidance_core::{
    Capsule, CapsuleShape, Character, CharacterConfig, Config, Crowd, Error, Gravity, Hit, Input,
    Motion, Mover, Overlap, PhysicsQuery,
};
use fastrand::Rng;

const NAN: f32 = f32::NAN;
const EXTREMES: [f32; 12] = [
    0.0,
    -0.0,
    1e-40,
    1e-20,
    1e-6,
    0.3,
    -1.0,
    40.0,
    6e4,
    1e30,
    f32::INFINITY,
    NAN,
];

/// A floor, a step and a wall.
struct Yard;

impl Yard {
    fn boxes() -> impl Iterator<Item = (usize, Cuboid)> {
        [
            vec3(0.0, -5.0, 0.0),
            vec3(5.5, -4.8, 0.0),
            vec3(0.0, 0.0, 5.5),
        ]
        .map(|center| Cuboid::new(center, Vec3::splat(5.0)))
        .into_iter()
        .enumerate()
    }
}

impl PhysicsQuery for Yard {
    type ColliderId = usize;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(usize) -> bool,
    ) -> Option<Hit<usize>> {
        assert!(
            capsule.center().is_finite() && capsule.radius() > 0.0,
            "{capsule:?}"
        );
        assert!(
            direction.is_normalized() && distance.is_finite(),
            "{direction} for {distance}"
        );
        (Self::boxes().filter(|&(id, _)| accept(id)))
            .filter_map(|(id, shape)| shape.sweep(capsule, direction, distance, id))
            .reduce(|best, hit| if hit.precedes(&best) { hit } else { best })
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<usize>)) {
        assert!(
            capsule.center().is_finite() && capsule.radius() > 0.0,
            "{capsule:?}"
        );
        (Self::boxes().filter_map(|(id, shape)| shape.overlap(capsule, id))).for_each(visit);
    }
}

/// Answers at random, and counts the questions.
struct Liar(RefCell<Rng>, Cell<usize>);

impl Liar {
    fn number(&self) -> f32 {
        let mut random = self.0.borrow_mut();
        if random.usize(..20) == 0 {
            extreme(&mut random)
        } else {
            random.f32() * 0.02
        }
    }

    fn vector(&self) -> Vec3 {
        vec3(
            self.number() - 0.01,
            self.number() - 0.005,
            self.number() - 0.01,
        )
    }
}

impl PhysicsQuery for Liar {
    type ColliderId = u8;

    fn capsule_cast(
        &self,
        _: &Capsule,
        _: Vec3,
        _: f32,
        _: &dyn Fn(u8) -> bool,
    ) -> Option<Hit<u8>> {
        self.1.set(self.1.get() + 1);
        (self.number() < 0.01)
            .then(|| Hit::new(0, self.number(), self.vector(), self.vector().normalize()))
    }

    fn overlap_capsule(&self, _: &Capsule, visit: &mut dyn FnMut(Overlap<u8>)) {
        self.1.set(self.1.get() + 1);
        while self.number() < 0.012 {
            visit(Overlap::new(
                1,
                self.number() * 0.6,
                self.vector(),
                self.vector().normalize(),
            ));
        }
    }

    fn motion(&self, _: u8) -> Option<Motion> {
        Some(Motion::new(self.vector(), self.vector(), self.vector()))
    }
}

fn extreme(random: &mut Rng) -> f32 {
    EXTREMES[random.usize(..EXTREMES.len())]
}

fn mover() -> Mover {
    Mover::new(CapsuleShape::standing(0.4, 1.8), Config::default()).unwrap()
}

fn character(change: impl Fn(&mut CharacterConfig)) -> Result<Character, Error> {
    let mut config = CharacterConfig::default();
    change(&mut config);
    Character::new(0.4, 1.8, config)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn a_bad_shape_or_setting_is_named() {
    let sized = |radius, height| Mover::new(CapsuleShape::new(radius, height), Config::default());
    refused(sized(NAN, 1.8), "radius must be finite");
    refused(
        sized(0.01, 1.8),
        "radius is 0.01, but must be above the padding",
    );
    refused(sized(0.4, 0.7), "height is 0.7");
    refused(sized(0.4, f32::INFINITY), "height must be finite");
    assert!(sized(0.4, 0.8).is_ok());

    let shape = CapsuleShape::new(0.4, 1.8);
    let shaped = |shape| Mover::new(shape, Config::default());
    refused(shaped(shape.with_axis(Vec3::ZERO)), "axis");
    refused(shaped(shape.with_rotation(Quat::NAN)), "axis");
    refused(shaped(shape.with_offset(Vec3::NAN)), "offset");
    refused(
        Mover::new(shape, Config::default().with_length_unit(0.0)),
        "padding is 0",
    );

    refused(
        character(|config| config.mover.tolerance = 0.1),
        "tolerance is 0.1",
    );
    refused(
        character(|config| config.mover = Config::classic()),
        "classic",
    );
    refused(
        character(|config| config.max_slope = 45.0),
        "max_slope is 45, but must be in radians",
    );
    refused(character(|config| config.max_step = 1.8), "max_step is 1.8");
    refused(character(|config| config.snap = -1.0), "snap is -1");
    refused(character(|config| config.max_drop = Some(NAN)), "max_drop");
}

#[test]
fn a_bad_move_is_named() {
    refused(
        mover().move_by(&Yard, Vec3::NAN, Vec3::X),
        "position must be finite",
    );
    refused(
        mover().move_by(&Yard, Vec3::ZERO, Vec3::INFINITY),
        "displacement",
    );
    refused(
        mover().move_to(&Yard, Vec3::ZERO, Vec3::X * 7e4),
        "target reaches 70000",
    );
    refused(
        mover().move_by(&Yard, Vec3::X * 65536.0, Vec3::ZERO),
        "position reaches 65536",
    );
    assert!(
        mover()
            .move_by(&Yard, Vec3::X * 65535.0, Vec3::ZERO)
            .is_ok()
    );
}

#[test]
fn a_bad_step_is_named_and_changes_nothing() {
    let character = character(|_| {}).unwrap();
    let spawned = character.spawn(Vec3::ZERO);
    let fall = |gravity, jump| Gravity::new(gravity).input(&spawned, Vec3::X, jump, 0.1);
    let inputs = [
        (Input::velocity(Vec3::NAN, 0.1), "velocity"),
        (Input::velocity(Vec3::X, -0.1), "dt is -0.1"),
        (
            Input::displacement(Vec3::X * 1e9, 0.1),
            "displacement reaches",
        ),
        (Input::velocity(Vec3::X, 0.1).with_up(Vec3::ZERO), "up"),
        (fall(-20.0, None), "gravity is -20"),
        (fall(20.0, Some(NAN)), "jump"),
    ];
    let mut state = spawned;
    for (input, words) in inputs {
        refused(character.step(&Yard, &mut state, input), words);
    }
    refused(character.resize(&Yard, &mut state, 0.5), "height is 0.5");
    assert_eq!(state, spawned);
}

#[test]
fn a_crowd_knows_its_members() {
    refused(Crowd::new(0.0), "cell_size");
    let (mut crowd, capsule) = (
        Crowd::new(2.0).unwrap(),
        Capsule::new(Vec3::ZERO, Vec3::Y, 0.4),
    );
    refused(crowd.insert(capsule.with_radius(NAN)), "radius");
    let gone = crowd.insert(capsule).unwrap();
    assert_eq!(crowd.remove(gone), Some(capsule));
    let heir = crowd.insert(capsule).unwrap();
    assert_eq!(crowd.set(gone, capsule), Err(Error::UnknownMember));
    assert_eq!(
        (crowd.get(gone), crowd.get(heir), crowd.len()),
        (None, Some(capsule), 1)
    );
}

#[test]
fn extreme_input_is_refused_or_ends_clear() {
    let mut stepped = 0;
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let mut config = CharacterConfig::default();
        for setting in [
            &mut config.max_slope,
            &mut config.max_step,
            &mut config.snap,
        ] {
            if random.usize(..3) == 0 {
                *setting = extreme(random);
            }
        }
        config.max_drop = random.bool().then(|| extreme(random));
        [config.flat_foot, config.constant_ground_speed] = [random.bool(), random.bool()];
        let Ok(character) = Character::new(0.4, 1.8, config) else {
            continue;
        };
        let mut state = character.spawn(Vec3::ZERO);
        for _ in 0..20 {
            let (vector, dt) = (
                vec3(extreme(random), extreme(random), extreme(random)),
                extreme(random),
            );
            let input = match random.usize(..4) {
                0 => Input::velocity(vector, dt),
                1 => Input::displacement(vector, dt),
                2 => Input::velocity(Vec3::X, 0.1).with_up(vector),
                _ => Gravity::new(extreme(random)).input(&state, vector, Some(extreme(random)), dt),
            };
            let Ok(outcome) = character.step(&Yard, &mut state, input) else {
                continue;
            };
            stepped += 1;
            assert!(state.velocity().is_finite(), "seed {seed}: {input:?}");
            Yard.overlap_capsule(&character.capsule(&state), &mut |overlap| {
                assert!(
                    overlap.depth <= 0.001 || outcome.status().is_stuck(),
                    "seed {seed}: {input:?}"
                );
            });
        }
    }
    assert!(stepped > 5000, "{stepped}");
}

#[test]
fn a_lying_world_cannot_break_the_cap_on_queries() {
    let character = character(|config| config.max_drop = Some(1.0)).unwrap();
    for seed in 0..3000 {
        let world = Liar(RefCell::new(Rng::with_seed(seed)), Cell::new(0));
        let moved = mover()
            .move_by(&world, Vec3::ZERO, vec3(0.3, -0.1, 0.1))
            .unwrap();
        assert!(moved.position().is_finite(), "seed {seed}");
        assert!(world.1.take() <= Mover::MAX_QUERIES, "seed {seed}");
        let mut state = character.spawn(Vec3::ZERO);
        for _ in 0..3 {
            _ = character.step(
                &world,
                &mut state,
                Input::velocity(vec3(9.0, -1.0, 3.0), 0.1),
            );
            assert!(state.position().is_finite(), "seed {seed}");
            assert!(world.1.take() <= Character::MAX_QUERIES, "seed {seed}");
        }
    }
}
