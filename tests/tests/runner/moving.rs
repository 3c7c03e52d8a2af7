//! The keys for crowds, and the soak of moving worlds. The faults here come from a broken engine.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Backend, Borrower, Engine};
use avoidance_conformance::backends::Parry;
use avoidance_conformance::play::play;
use avoidance_conformance::scene::{Body, Input, Mode, Pose};
use avoidance_conformance::soak::{GeneratedWorld, Options, Soaked, soak_worlds};
use avoidance_core::Motion;
use avoidance_core::glam::vec3;

use super::{PARRY, room};

/// Every generated world has a floor, a ceiling and four walls at least.
const BARE_ROOM: usize = 6;

/// Moves its colliders, and never tells of their motion. So no rider is carried.
struct Silent(Parry);

impl Backend for Silent {
    type Id = <Parry as Backend>::Id;
    const NAME: &'static str = "silent";

    fn new(scene: &Scene) -> Self {
        Self(Parry::new(scene))
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        self.0.insert(index, body)
    }

    fn place(&mut self, index: usize, pose: Pose, _: Option<Motion>) {
        self.0.place(index, pose, None);
    }

    fn remove(&mut self, index: usize) {
        self.0.remove(index);
    }

    fn lend(&mut self, borrower: &mut Borrower<Self::Id>) {
        self.0.lend(borrower);
    }
}

#[test]
fn a_neighbour_seeks_a_point_and_stops_there() {
    let frame = "[frame]\nrotation = [20, 30, 40]\nscale = 100";
    let seeker = "[[neighbour]]\nstart = [-9, 0, 0]\nseek = [-6, 7, 4]\nspeed = 10";
    let scene = room("mode = 'character'", &format!("{seeker}\n{frame}"));
    let rows = &play(&scene, PARRY).unwrap().neighbours[0];
    for (tick, place) in [(15, vec3(-7.5, 0.0, 2.0)), (60, vec3(-6.0, 0.0, 4.0))] {
        let actual = scene.frame.local_point(rows[tick - 1].position).as_vec3();
        assert!(actual.distance(place) < 0.002, "tick {tick}: {actual}");
    }
}

#[test]
fn a_neighbour_jumps_whenever_it_has_landed() {
    let jumper = "[[neighbour]]\nstart = [-9, 0, 0]\njump = 4";
    let rows = &play(&room("mode = 'character'", jumper), PARRY)
        .unwrap()
        .neighbours[0];
    // A flight is 0.4 m high and lasts 24 ticks.
    for half in rows[..50].chunks(25) {
        let top = half.iter().map(|row| row.position.y).fold(0.0, f32::max);
        assert!((top - 0.4).abs() < 0.002, "{top}");
    }
}

#[test]
fn a_bad_key_for_a_crowd_is_refused() {
    let neighbour = |keys| format!("[[neighbour]]\nstart = [0, 0, 0]\n{keys}");
    let cases = [
        ("yielding = true".into(), "`yielding` needs `mode"),
        ("mass = 0".into(), "`mass` must be above 0"),
        (neighbour("mass = -1"), "`mass` must be above 0"),
        (neighbour("jump = 6"), "`jump` needs `mode"),
        (neighbour("seek = [1, 0, 0]"), "`seek` needs a `speed`"),
        (neighbour("speed = 1"), "`speed` needs a `seek`"),
        (neighbour("seek = [1, 0, 0]\nspeed = -1"), "`speed` must be"),
        (neighbour("seek = [1, 0, 0, 0]\nspeed = 1"), "three numbers"),
        (
            neighbour("seek = [1, 0, 0]\nspeed = 1\nvelocity = [1, 0, 0]"),
            "cannot stand beside `velocity`",
        ),
    ];
    for (text, cause) in cases {
        let error = Scene::from_toml(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn each_world_follows_its_seed_and_has_few_riders_and_many() {
    for &world in GeneratedWorld::MOVING {
        assert_eq!(world.scene(1), world.scene(1));
        let mut counts = Vec::new();
        for seed in 0..60 {
            let mut scene = world.scene(seed);
            scene.inputs.push(Input::new(2, [0.0; 3]));
            scene.validate().unwrap();
            counts.push(1 + scene.neighbours.len());
        }
        let has_few = counts.iter().any(|&count| count <= 2);
        assert!(has_few && counts.contains(&100), "{world}: {counts:?}");
    }
}

#[test]
fn a_rider_that_is_left_behind_is_found_and_its_small_scene_fails_again() {
    let (mut settings, engine) = (Scene::default(), Engine::of::<Silent>());
    let soak = |world, settings: &Scene, seed| {
        let mut options = Options::new(1_000, 5.0, seed);
        options.keep = 1;
        soak_worlds(&[world], settings, engine, &options, &mut |_| {})
    };
    assert!(soak(GeneratedWorld::Vehicles, &settings, 0).is_err());
    settings.mode = Mode::Character;
    for world in [GeneratedWorld::Vehicles, GeneratedWorld::Turntables] {
        let soaks = Vec::from_iter((0..8).map(|seed| soak(world, &settings, seed).unwrap()));
        // A disc in a still room may have no one on it.
        let is_ride = |soaked: &&Soaked| {
            let level = &soaked.sample_level;
            level.colliders[0].moves() || !level.edits.is_empty()
        };
        let held = Vec::from_iter(soaks.iter().filter(is_ride).map(Soaked::held));
        assert!(
            !held.is_empty() && !held.contains(&true),
            "{world}: {held:?}"
        );
        for fault in soaks.iter().flat_map(|soaked| &soaked.faults) {
            let text = fault.scene.to_toml().unwrap();
            let scene = Scene::from_toml(&text).unwrap();
            assert!(scene.colliders.len() < BARE_ROOM, "{text}");
            let mut again = play(&scene, engine).unwrap().failures.into_iter();
            let place = (fault.failure.tick, fault.failure.who);
            assert!(again.any(|it| (it.tick, it.who) == place), "{text}");
        }
    }
}
