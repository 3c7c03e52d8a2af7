//! The judge and the soak find what an engine with a wrong world makes the mover do.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Backend, Borrower, Engine};
use avoidance_conformance::backends::Parry;
use avoidance_conformance::play::{Clause, PlayError, play};
use avoidance_conformance::scene::{Body, Collider, Input, Mesh, Pose, Standing};
use avoidance_conformance::soak::{MAX_FAULTS, Options, Soaked, soak};
use avoidance_core::Motion;
use avoidance_core::glam::Vec3;

use super::{PARRY, room};

/// Puts every collider this many millimetres off, along x and y.
struct Shifted<const X: i32, const Y: i32>(Parry);

impl<const X: i32, const Y: i32> Backend for Shifted<X, Y> {
    type Id = <Parry as Backend>::Id;
    const NAME: &'static str = "shifted";

    fn new(scene: &Scene) -> Self {
        Self(Parry::new(scene))
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let mut body = body.clone();
        body.pose.position += Vec3::new(X as f32, Y as f32, 0.0) / 1000.0;
        self.0.insert(index, &body)
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        self.0.place(index, pose, motion);
    }

    fn remove(&mut self, index: usize) {
        self.0.remove(index);
    }

    fn lend(&mut self, borrower: &mut Borrower<Self::Id>) {
        self.0.lend(borrower);
    }
}

fn shifted<const X: i32, const Y: i32>() -> Engine {
    Engine::of::<Shifted<X, Y>>()
}

fn failed(scene: &Scene, engine: Engine) -> Vec<(Clause, u32)> {
    let failures = play(scene, engine).unwrap().failures;
    failures.iter().map(|it| (it.clause, it.tick)).collect()
}

fn soaked(level: &Scene, engine: Engine, seed: u64) -> Soaked {
    soak(level, engine, &Options::new(5_000, 5.0, seed), &mut |_| {}).unwrap()
}

#[test]
fn two_millimetres_inside_is_found_and_worded() {
    let played = play(&room("", ""), shifted::<2, 0>()).unwrap();
    let message = "never inside, tick 33: expected at most 1 mm inside, got clear, \
                   2.000 mm inside \"wall\"";
    assert_eq!(played.failures[0].to_string(), message);
    assert_eq!(
        (played.failures[1].clause, played.failures[1].count),
        (Clause::Stuck, 27)
    );
    assert_eq!(played.rows.len(), 60, "it plays on");
}

#[test]
fn a_dash_through_a_wall_is_found_although_both_ends_are_clear() {
    for mode in ["free", "classic", "character"] {
        let mut scene = room(&format!("mode = {mode:?}"), "");
        scene.inputs = vec![Input::new(1, [300.0, 0.0, 0.0])];
        assert_eq!(failed(&scene, shifted::<9000, 0>()), [(Clause::Through, 1)]);
        assert_eq!(failed(&scene, PARRY), []);
    }
}

#[test]
fn a_stop_before_nothing_is_a_snag_but_not_in_classic_mode() {
    let snags = |mode: &str| {
        let mut scene = room(&format!("mode = {mode:?}"), "");
        scene.inputs = vec![Input::new(20, [3.0, 0.0, 0.0])];
        failed(&scene, shifted::<-1100, 0>())
    };
    assert_eq!(snags("free"), [(Clause::Stalled, 11)]);
    assert_eq!(
        snags("character"),
        [(Clause::Share, 11), (Clause::Stalled, 14)]
    );
    assert_eq!(snags("classic"), []);
}

#[test]
fn stuck_is_a_failure_only_when_it_is_untrue() {
    let mut scene = Scene::of([Collider::cuboid([10.0; 3])]);
    scene.inputs = vec![Input::new(3, Vec3::X)];
    let played = play(&scene, PARRY).unwrap();
    assert_eq!(
        (played.rows[2].status, played.failures),
        (Standing::Stuck, vec![])
    );
    scene.start.x = 20.0;
    assert_eq!(failed(&scene, shifted::<20_000, 0>()), [(Clause::Stuck, 1)]);
}

#[test]
fn a_soak_stays_on_the_level_and_follows_its_seed() {
    for mode in ["free", "classic", "character"] {
        let level = room(&format!("mode = {mode:?}"), "");
        let [first, again, other] = [1, 1, 2].map(|seed| soaked(&level, PARRY, seed));
        assert!(
            first.held() && first.faults.is_empty(),
            "{:?}",
            first.faults
        );
        assert_eq!(first.moves, 5_000);
        assert!(first.touching > 3_500, "{mode}: {}", first.touching);
        assert_eq!(first.sample, again.sample);
        assert_ne!(first.sample, other.sample);
    }
}

#[test]
fn a_fault_written_as_a_file_fails_again_in_the_same_way() {
    let far_out = "[frame]\nrotation = [10, 20, 0]\noffset = [5000, 0, 0]";
    for (mode, frame) in [("free", ""), ("free", far_out), ("character", far_out)] {
        let level = room(&format!("mode = {mode:?}"), frame);
        let soaked = soaked(&level, shifted::<0, -5>(), 1);
        assert!(!soaked.held() && soaked.inside > MAX_FAULTS as u64);
        assert!(soaked.faults.len() < soaked.inside as usize);
        for fault in &soaked.faults[..20] {
            let scene = Scene::from_toml(&fault.scene.to_toml().unwrap()).unwrap();
            let again = play(&scene, shifted::<0, -5>()).unwrap();
            assert_eq!(again.failures.first(), Some(&fault.failure));
        }
    }
}

#[test]
fn stalls_fail_the_free_movers_soak_and_their_scenes_fail_too() {
    let mut level = room("", "");
    level.colliders[0] = Collider::cuboid([8.0, 1.0, 8.0]).at([0.0, -0.5, 0.0]);
    let engine = shifted::<-500, 0>();
    let soaked = soaked(&level, engine, 1);
    let mut stalls = soaked.faults.iter();
    let stall = stalls.find(|fault| fault.failure.clause == Clause::Stalled);
    assert!(soaked.snagged > 0 && !soaked.held());
    assert!(failed(&stall.unwrap().scene, engine).contains(&(Clause::Expect("pace"), 1)));
}

#[test]
fn a_level_with_no_room_to_stand_is_refused() {
    let wall = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
    let level = Scene::of([Collider::new(wall)]);
    let error = soak(&level, PARRY, &Options::new(10, 5.0, 1), &mut |_| {}).unwrap_err();
    assert!(
        matches!(&error, PlayError::Scene(it) if it.cause.contains("no floor")),
        "{error}"
    );
}
