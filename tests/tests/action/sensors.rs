//! Which sensors a step entered and left.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::build;
use avoidance_conformance::backends::{Parry, Rapier};
use avoidance_conformance::scene::{Action, Collider, Edit, Part, Shape};
use avoidance_core::Crossing::{Entered, Left};
use avoidance_core::glam::Vec3;
use avoidance_core::{
    Capsule, Crossing, Filtered, Input, PhysicsQuery, SensorEvent, SensorTracker,
};

use crate::engines::ENGINES;
use crate::rig::{Rig, assert_near, floor, wall};

/// A sensor across the way, from `near` to `far` along X.
fn gate(near: f32, far: f32) -> Collider {
    let mut gate = Collider::cuboid([far - near, 4.0, 4.0]).at([near.midpoint(far), 1.0, 0.0]);
    gate.sensor = true;
    gate
}

struct Tracked<'a> {
    scene: &'a Scene,
    rig: Rig<'a>,
    tracker: SensorTracker<usize>,
}

impl Tracked<'_> {
    fn step(&mut self, input: Input) -> Vec<SensorEvent<usize>> {
        let (tracker, is_sensor) = (&mut self.tracker, |id: usize| {
            self.scene.colliders[id].sensor
        });
        self.rig.tick(|world, character, state| {
            let solids = Filtered::new(world, |id| !is_sensor(id));
            tracker.begin(state.position());
            character.step_with(&solids, state, input, tracker).unwrap();
            let (sensors, capsule) = (Filtered::new(world, is_sensor), character.capsule(state));
            tracker
                .finish(&sensors, &capsule, input.dt())
                .unwrap()
                .to_vec()
        })
    }

    fn walk(&mut self, velocity: Vec3, ticks: usize) -> Vec<SensorEvent<usize>> {
        (0..ticks)
            .flat_map(|_| self.step(self.rig.walking(velocity, None)))
            .collect()
    }
}

fn each_engine(scene: &Scene, test: impl Fn(&mut Tracked)) {
    let mut scene = scene.clone();
    scene.hit_sensors = true;
    for &engine in ENGINES {
        let (scene, rig, tracker) = (&scene, Rig::new(&scene, engine), SensorTracker::new());
        test(&mut Tracked {
            scene,
            rig,
            tracker,
        });
    }
}

fn crossings(events: &[SensorEvent<usize>]) -> Vec<(usize, Crossing)> {
    events.iter().map(|it| (it.sensor, it.crossing)).collect()
}

#[test]
fn the_same_crossings_come_in_order_at_any_speed() {
    let part = |x| {
        Part::new(
            Shape::Box { size: Vec3::ONE },
            Vec3::new(x, 1.0, 0.0),
            Vec3::ZERO,
        )
    };
    let mut pair = Collider::new(Shape::Compound {
        parts: vec![part(12.5), part(15.5)],
    });
    pair.sensor = true;
    let scene = Scene::of([
        floor(),
        gate(5.0, 9.0),
        gate(2.0, 2.001),
        gate(6.0, 7.0),
        pair,
        gate(19.0, 22.0),
    ]);
    // The capsule reaches 0.4 ahead, and has left 4 mm after it is clear.
    let expected = [
        (2, Entered, 1.6),
        (2, Left, 2.405),
        (1, Entered, 4.6),
        (3, Entered, 5.6),
        (3, Left, 7.404),
        (1, Left, 9.404),
        (4, Entered, 11.6),
        (4, Left, 13.404),
        (4, Entered, 14.6),
        (4, Left, 16.404),
        (5, Entered, 18.6),
    ];
    for ticks in [1, 3, 40, 1200] {
        each_engine(&scene, |tracked| {
            let events = tracked.walk(Vec3::X * 1200.0 / ticks as f32, ticks);
            assert_eq!(crossings(&events), expected.map(|it| (it.0, it.1)));
            for (event, (.., x)) in events.iter().zip(expected) {
                assert_near(event.position.x, x, 0.0005);
            }
            assert_eq!(tracked.tracker.inside(), [5]);
        });
    }
}

#[test]
fn it_follows_the_path_along_a_wall_and_not_the_straight_line() {
    let sensor = |x, z| {
        let mut post = Collider::cuboid([0.1, 4.0, 0.1]).at([x, 1.0, z]);
        post.sensor = true;
        post
    };
    // It meets the wall at (4.6, 4.6) and slides on to (4.6, 15).
    let scene = Scene::of([
        floor(),
        wall(5.0),
        sensor(4.6, 6.0),
        sensor(2.3, 7.5),
        sensor(8.0, 8.0),
    ]);
    each_engine(&scene, |tracked| {
        let events = tracked.step(Input::displacement(Vec3::new(15.0, 0.0, 15.0), 0.1));
        assert_eq!(crossings(&events), [(2, Entered), (2, Left)]);
    });
}

#[test]
fn spawns_teleports_and_sensors_that_come_and_go_keep_the_events_paired() {
    let mut scene = Scene::of([
        floor(),
        gate(-1.0, 1.0),
        gate(9.0, 11.0).named("far"),
        gate(4.0, 5.0),
    ]);
    scene.edits.push(Edit::new(5, "far", Action::Remove));
    each_engine(&scene, |tracked| {
        assert_eq!(crossings(&tracked.walk(Vec3::ZERO, 2)), [(1, Entered)]);
        tracked.rig.state.teleport(Vec3::X * 10.0);
        assert_eq!(
            crossings(&tracked.walk(Vec3::ZERO, 2)),
            [(1, Left), (2, Entered)]
        );
        assert_eq!(crossings(&tracked.walk(Vec3::ZERO, 2)), [(2, Left)]);
    });
}

#[test]
fn a_sensor_in_a_fast_train_is_crossed_once_and_one_that_passes_is_seen() {
    let deck = Collider::cuboid([20.0, 1.0, 4.0]).at([0.0, -0.5, 0.0]);
    let mut scene = Scene::of([deck, gate(2.0, 2.1)].map(|it| it.named("train")));
    scene.edits.push(Edit::new(2, "train", Action::Move));
    scene.edits[0].velocity = Some(Vec3::X * 100.0);
    each_engine(&scene, |tracked| {
        assert_eq!(tracked.walk(Vec3::ZERO, 5), []);
        assert_eq!(crossings(&tracked.walk(Vec3::X * 2.0, 60)), [(1, Entered)]);
        assert_eq!(tracked.walk(Vec3::ZERO, 30), []);
        assert_eq!(crossings(&tracked.walk(Vec3::X * 2.0, 60)), [(1, Left)]);
    });
    let mut beam = gate(5.8, 5.81);
    beam.velocity = Vec3::X * -100.0;
    each_engine(&Scene::of([floor(), beam]), |tracked| {
        assert_eq!(
            crossings(&tracked.walk(Vec3::ZERO, 9)),
            [(1, Entered), (1, Left)]
        );
    });
}

#[test]
fn a_capsule_that_trembles_on_a_border_enters_once() {
    each_engine(&Scene::of([floor(), gate(0.401, 2.0)]), |tracked| {
        let ways = [0.002, -0.002].repeat(20).into_iter();
        let events: Vec<_> = ways
            .flat_map(|x| tracked.step(Input::displacement(Vec3::X * x, 0.01)))
            .collect();
        assert_eq!(crossings(&events), [(1, Entered)]);
    });
}

/// A view of a world in which the capsule overlaps a floor, a wall and one sensor.
fn assert_sees_only_the_sensor(view: &impl PhysicsQuery) {
    let (capsule, mut tracker) = (Capsule::new(Vec3::ZERO, Vec3::Y, 0.5), SensorTracker::new());
    assert_eq!(tracker.finish(view, &capsule, 0.0).unwrap().len(), 1);
    assert!(
        tracker
            .finish(view, &capsule.translated(Vec3::NAN), 0.0)
            .is_err()
    );
    assert!(tracker.finish(view, &capsule, -1.0).is_err());
    assert_eq!(tracker.inside().len(), 1);
}

#[test]
fn each_backend_gives_a_view_of_its_sensors_alone() {
    let scene = Scene::of([floor(), wall(0.0), gate(-1.0, 1.0)]);
    assert_sees_only_the_sensor(
        &build::<Parry>(&scene)
            .unwrap()
            .world()
            .view()
            .only_sensors(),
    );
    let rapier = build::<Rapier>(&scene).unwrap();
    assert_sees_only_the_sensor(&avoidance_rapier::View::new(rapier.world()).only_sensors());
    #[cfg(feature = "avian")]
    crate::pieces::with_avian_view(&scene, |view| {
        assert_sees_only_the_sensor(&view.only_sensors())
    });
}
