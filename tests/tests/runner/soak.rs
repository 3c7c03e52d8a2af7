//! The generated worlds, the counts and the shrinker. The faults here come from broken engines.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Backend, Borrower, Engine};
use avoidance_conformance::backends::Parry;
use avoidance_conformance::oracle::{Oracle, Pill};
use avoidance_conformance::play::{Clause, play};
use avoidance_conformance::scene::{Body, Collider, Frame, Input, Mesh, Mode, Pose, Shape};
use avoidance_conformance::soak::{
    Fault, GeneratedWorld, Options, Soaked, Spawner, soak, soak_worlds,
};
use avoidance_core::Motion;
use avoidance_core::glam::{DVec3, Vec3};
use fastrand::Rng;

use super::PARRY;

/// Makes every box larger by this many millimetres on each side, and all else smaller by a tenth.
struct Misbuilt<const GROWTH: i32>(Parry);

impl<const GROWTH: i32> Backend for Misbuilt<GROWTH> {
    type Id = <Parry as Backend>::Id;
    const NAME: &'static str = "misbuilt";

    fn new(scene: &Scene) -> Self {
        Self(Parry::new(scene))
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let mut body = body.clone();
        match &mut body.shape {
            Shape::Box { size } => *size += GROWTH as f32 / 500.0,
            shape => *shape = shape.scaled(0.9),
        }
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

/// The character sinks into whatever it stands on.
const SINKING: Engine = Engine::of::<Misbuilt<-5>>();

fn options(moves: u64, keep: usize) -> Options {
    let mut options = Options::new(moves, 5.0, 1);
    (options.vary, options.keep) = (true, keep);
    options
}

fn character(colliders: impl IntoIterator<Item = Collider>) -> Scene {
    let mut scene = Scene::of(colliders);
    scene.mode = Mode::Character;
    scene
}

fn soaked_worlds(worlds: &[GeneratedWorld], engine: Engine, options: &Options) -> Soaked {
    soak_worlds(worlds, &character([]), engine, options, &mut |_| {}).unwrap()
}

fn faults_of(soaked: &Soaked, clause: Clause) -> Vec<&Fault> {
    let faults = soaked.faults.iter();
    faults.filter(|it| it.failure.clause == clause).collect()
}

/// Each clause that fails once the scene has been written and read back, with its first tick.
fn replayed(fault: &Fault, engine: Engine) -> Vec<(Clause, u32)> {
    let scene = Scene::from_toml(&fault.scene.to_toml().unwrap()).unwrap();
    let failures = play(&scene, engine).unwrap().failures;
    failures.iter().map(|it| (it.clause, it.tick)).collect()
}

fn pieces(scene: &Scene) -> usize {
    let pieces = |collider: &Collider| match &collider.shape {
        Shape::Mesh(mesh) => mesh.triangles.len(),
        Shape::Heightfield(field) => field.to_mesh().triangles.len(),
        Shape::Compound { parts } => parts.len(),
        _ => 1,
    };
    scene.colliders.iter().map(pieces).sum()
}

/// The slope of each face of a terrain, in degrees.
fn slopes(terrain: &Scene) -> Vec<f32> {
    let mesh = match &terrain.colliders.last().unwrap().shape {
        Shape::Heightfield(field) => field.to_mesh(),
        Shape::Mesh(mesh) => Mesh::clone(mesh),
        other => panic!("a {} is no terrain", other.name()),
    };
    let slope = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).angle_between(Vec3::Y).to_degrees();
    mesh.corners().map(slope).collect()
}

#[test]
fn each_world_follows_its_seed_and_has_room_to_stand() {
    for &world in GeneratedWorld::ALL {
        assert_ne!(world.scene(1).colliders, world.scene(2).colliders);
        for seed in 0..10 {
            let scene = world.scene(seed);
            assert_eq!(scene, world.scene(seed));
            scene.validate().unwrap();
            PARRY.build(&scene).unwrap();
            let start = Spawner::new(&scene).pick(&Oracle::new(&scene), &mut Rng::with_seed(seed));
            assert!(start.is_some(), "{world}, seed {seed}");
            let is_one_way = scene.colliders.iter().any(|it| it.one_way);
            assert_eq!(is_one_way, world == GeneratedWorld::Shelves);
        }
    }
}

#[test]
fn terrain_is_as_steep_as_its_name_says() {
    for seed in 0..10 {
        let steep_share = |world: GeneratedWorld| {
            let slopes = slopes(&world.scene(seed));
            assert!(slopes.iter().all(|&it| it < 90.0), "{world} folds over");
            slopes.iter().filter(|&&it| it > 45.0).count() as f32 / slopes.len() as f32
        };
        assert_eq!(steep_share(GeneratedWorld::Gentle), 0.0);
        assert!((0.01..0.3).contains(&steep_share(GeneratedWorld::Rough)));
        assert!((0.3..0.8).contains(&steep_share(GeneratedWorld::Craggy)));
    }
}

#[test]
fn a_soak_of_worlds_follows_its_seed_and_counts_by_world() {
    let worlds = [GeneratedWorld::Crates, GeneratedWorld::Stairs];
    let [first, again] = [(); 2].map(|()| soaked_worlds(&worlds, SINKING, &options(2_500, 3)));
    assert_eq!((first.moves, &first.sample), (2_500, &again.sample));
    let counts = worlds.map(|world| first.count_in(Clause::Inside, world));
    assert!(counts.iter().all(|&count| count > 3), "{counts:?}");
    assert_eq!(counts.iter().sum::<u64>(), first.count(Clause::Inside));
    assert_eq!(first.inside, first.count(Clause::Inside));
    assert_eq!(faults_of(&first, Clause::Inside).len(), 3);
    assert!(!first.held());
    assert!(soak_worlds(&[], &character([]), PARRY, &options(1, 0), &mut |_| {}).is_err());
}

#[test]
fn a_fault_is_shrunk_to_what_it_needs_and_fails_again() {
    let mut settings = character([]);
    (settings.frame.offset.x, settings.snap) = (3000.0, 0.7);
    for &world in GeneratedWorld::ALL {
        let mut options = options(200, 3);
        options.vary = false;
        let soaked = soak_worlds(&[world], &settings, SINKING, &options, &mut |_| {}).unwrap();
        let faults = faults_of(&soaked, Clause::Inside);
        assert!(!faults.is_empty(), "{world}");
        for fault in faults {
            let (scene, text) = (&fault.scene, fault.scene.to_toml().unwrap());
            assert!(pieces(scene) <= 3 && scene.ticks() <= 30, "{text}");
            assert_eq!((scene.frame, scene.snap), (Frame::default(), 0.3), "{text}");
            assert!(replayed(fault, SINKING).contains(&(Clause::Inside, scene.ticks())));
            assert_eq!(fault.world, Some(world));
        }
    }
}

#[test]
fn a_shrunk_scene_holds_its_triangles_and_names_no_file() {
    let mut mesh = Mesh::cuboid(Vec3::splat(8.0));
    mesh.file = Some("level.obj".into());
    let level = character([Collider::new(mesh)]);
    let soaked = soak(&level, SINKING, &options(2_000, 2), &mut |_| {}).unwrap();
    assert!(!soaked.faults.is_empty());
    for fault in &soaked.faults {
        assert!(!fault.scene.to_toml().unwrap().contains("level.obj"));
        assert!(replayed(fault, SINKING).contains(&(fault.failure.clause, fault.failure.tick)));
    }
}

/// The cell leaves 15 cm on every side of the capsule, of which the engine leaves 2 mm.
#[test]
fn a_trap_counts_once_for_each_walk_and_its_scene_fails() {
    let (inner, engine) = (Vec3::new(1.1, 2.1, 1.1), Engine::of::<Misbuilt<148>>());
    let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let walls = sides.filter(|&side| side != Vec3::NEG_Y);
    let walls = walls.map(|side| Collider::cuboid(inner).at(side * inner));
    // A narrow floor, and solid rock over the walls, leave no start but the middle of the cell.
    let floor = Collider::cuboid([0.3, inner.y, 0.3]).at(Vec3::NEG_Y * inner);
    let rock = Collider::new(Shape::Plane).at(Vec3::Y * inner / 2.0);
    let level = character(walls.chain([floor, rock.turned([180.0, 0.0, 0.0])]));
    let mut options = options(1_800, 1);
    options.vary = false;
    let soaked = soak(&level, engine, &options, &mut |_| {}).unwrap();

    assert_eq!(soaked.sample.len(), 3, "a walk goes on for ten seconds");
    assert_eq!(soaked.count(Clause::Trap), 3);
    let failures = replayed(faults_of(&soaked, Clause::Trap)[0], engine);
    assert!(failures.iter().any(|it| it.0 == Clause::Expect("count")));
}

#[test]
fn a_mode_is_judged_by_its_own_clauses() {
    let clauses = |mode| {
        let mut level = GeneratedWorld::Gentle.scene(1);
        level.mode = mode;
        soak(&level, PARRY, &options(1, 0), &mut |_| {})
            .unwrap()
            .clauses()
    };
    assert!(!clauses(Mode::Classic).contains(&Clause::Speed));
    assert!(clauses(Mode::Free).contains(&Clause::Speed));
    assert!(!clauses(Mode::Free).contains(&Clause::Jump));
    assert!(clauses(Mode::Character).contains(&Clause::Trap));
}

#[test]
fn a_time_step_is_checked_and_follows_the_tick_rate() {
    let with_dt = |dt: f32| {
        let mut scene = Scene::of([Collider::cuboid([1.0; 3])]);
        scene.inputs.push(Input::new(10, Vec3::X));
        scene.inputs[0].dt = Some(dt);
        scene
    };
    for bad in [0.0, -0.1, f32::NAN, f32::INFINITY] {
        let error = with_dt(bad).validate().unwrap_err().to_string();
        assert!(error.contains("input.0.dt"), "{error}");
    }
    let mut scene = with_dt(0.1);
    scene.validate().unwrap();
    let faster = scene.at_tick_rate(120.0).inputs[0];
    assert_eq!((faster.ticks, faster.dt), (20, Some(0.05)));
    scene.colliders[0].velocity = Vec3::X;
    assert!(scene.validate().unwrap_err().to_string().contains("move"));
}

#[test]
fn several_seeds_count_as_much_as_each_alone() {
    let counts = |seed, seeds, moves| {
        let mut options = options(moves, 0);
        (options.seed, options.seeds) = (seed, seeds);
        let soaked = soaked_worlds(GeneratedWorld::ALL, PARRY, &options);
        [soaked.moves, soaked.touching, soaked.judged(Clause::Share)]
    };
    let (first, second) = (counts(1, 1, 2_500), counts(2, 1, 2_500));
    assert_ne!(first, second);
    assert_eq!(
        counts(1, 2, 5_000),
        [0, 1, 2].map(|at| first[at] + second[at])
    );
}

#[test]
fn a_cave_has_floors_walls_and_a_roof_over_most_starts() {
    let (scene, mut random) = (GeneratedWorld::Cave.scene(1), Rng::with_seed(1));
    let slopes = slopes(&scene);
    for range in [0.0..45.0, 45.0..135.0, 135.0..180.0] {
        let count = slopes.iter().filter(|&it| range.contains(it)).count();
        assert!(count > slopes.len() / 8, "{range:?}");
    }
    let (spawner, oracle) = (Spawner::new(&scene), Oracle::new(&scene));
    let starts = (0..100).map(|_| spawner.pick(&oracle, &mut random).unwrap());
    let is_roofed = |start: &Vec3| {
        let pill = Pill::standing(start.as_dvec3(), DVec3::Y, 0.4, 1.8);
        oracle.crossed(&pill, DVec3::Y * 5.0).is_some()
    };
    assert!(starts.filter(is_roofed).count() > 66);
}

#[test]
fn the_number_of_threads_changes_no_result() {
    let (mut level, mut options) = (GeneratedWorld::Crates.scene(1), options(7_000, 1));
    (level.mode, options.vary, options.seeds) = (Mode::Character, false, 2);
    for engine in [PARRY, SINKING] {
        let [one, three] = [1, 3].map(|threads| {
            options.threads = std::num::NonZero::new(threads);
            let mut told = Vec::new();
            let soaked = soak(&level, engine, &options, &mut |moves| told.push(moves)).unwrap();
            assert!(told.len() > 2 && told.is_sorted() && told.last() == Some(&7_000));
            format!("{soaked:?}")
        });
        assert!(one == three);
    }
}
