//! The same game with the controllers' steps split into any number of tasks.
//!
//! The tasks run on real threads only with the feature `_threads`, which `.ci/full` turns on.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::prelude::*;

const WALKERS: usize = 72;
const FRAMES: usize = 120;

/// A throng on steps, a turning deck and a conveyor, among crates and a sensor.
struct Throng {
    game: Game,
    walkers: Vec<Entity>,
}

impl Throng {
    fn new(tasks: ControllerTasks, yields: fn(usize) -> bool) -> Self {
        let mut game = Game::empty();
        game.set_steps_a_frame(1.3);
        game.0.insert_resource(tasks).init_resource::<DebugLines>();
        game.floor();
        game.wall(11.0);
        game.spawn(block([6., 0., -2.], [9., 0.2, 4.]));
        game.spawn((Sensor, block([3., 0., -9.], [4., 3., 19.])));
        let belt = ControllerSurface::default().with_velocity(Vec3::X * 2.);
        game.spawn((belt, block([5., 0., 7.], [10., 0.1, 12.])));
        let deck = (
            RigidBody::Kinematic,
            LinearVelocity(Vec3::X),
            AngularVelocity(Vec3::Y),
        );
        game.spawn((deck, block([-2., 0.2, -2.], [2., 0.25, 2.])));
        game.spawn((RigidBody::Dynamic, block([1.6, 0., 7.], [2.2, 0.6, 7.6])));
        let walkers = (0..WALKERS).map(|index| {
            // Out of order, so that a walker's neighbours move both before it and after it.
            let place = index * 29 % WALKERS;
            let walker = game.player(vec3((place % 8) as f32, 0.3, (place / 8) as f32) * 1.3);
            let mut entity = game.entity(walker);
            entity.insert((ControllerOrder(index as u64), ControllerSensors::default()));
            if yields(index) {
                entity.insert(Yielding::default());
            }
            match index % 12 {
                3 => entity.insert(CharacterController::free()),
                5 => entity.insert(CollisionLayers::new(2, 1)),
                _ => &mut entity,
            };
            walker
        });
        let walkers = walkers.collect();
        Self { game, walkers }
    }

    /// All that a game can see of the frame. The debug text of a float gives its exact bits.
    fn play(&mut self, frame: usize) -> Vec<String> {
        for (index, &walker) in self.walkers.iter().enumerate() {
            let (mut input, beat) = (self.game.input(walker), (frame + index * 7) % 60);
            let heading = Quat::from_rotation_y(2.4 * index as f32 + 0.03 * frame as f32);
            input.velocity = heading * Vec3::X * (index % 6) as f32;
            input.jump = (beat == 0).then_some(5.0);
            input.height = (index % 5 == 0).then_some(if beat < 30 { 1.2 } else { 1.8 });
            input.radius = (index % 7 == 0).then_some(if beat < 20 { 0.3 } else { 0.5 });
            // A dash ends far from where it began, in the way of one that could not see it coming.
            input.displacement = heading * Vec3::X * if beat == 40 { 2.5 } else { 0.0 };
        }
        let game = &mut self.game;
        game.run(1);
        let mut seen = vec![
            format!("{:?}", game.take::<ControllerHit>()),
            format!("{:?}", game.take::<ControllerLanded>()),
            format!("{:?}", game.take::<ControllerLeftGround>()),
            format!("{:?}", game.take::<ControllerCrossedSensor>()),
            format!("{:?}", game.0.world_mut().remove_resource::<DebugLines>()),
        ];
        game.0.init_resource::<DebugLines>();
        seen.extend(self.walkers.iter().map(|&it| {
            let state = game.get::<ControllerState>(it);
            format!("{:?}", (game.position(it), state, game.output(it)))
        }));
        seen
    }

    fn count_meetings(&self) -> usize {
        let contacts = self
            .walkers
            .iter()
            .flat_map(|&it| self.game.output(it).contacts());
        contacts
            .filter(|it| self.walkers.contains(&it.collider))
            .count()
    }
}

fn assert_the_same_in_any_number_of_tasks(yields: fn(usize) -> bool) {
    let mut one = Throng::new(ControllerTasks::Exactly(1), yields);
    let splits = [ControllerTasks::Exactly(5), ControllerTasks::Auto];
    let (mut others, mut meetings) = (splits.map(|it| Throng::new(it, yields)), 0);
    for frame in 0..FRAMES {
        let expected = one.play(frame);
        meetings += one.count_meetings();
        for other in &mut others {
            for (actual, expected) in other.play(frame).iter().zip(&expected) {
                assert_eq!(actual, expected, "frame {frame}");
            }
        }
    }
    assert!(meetings > 5 * FRAMES, "only {meetings} meetings");
}

#[test]
fn controllers_that_block_give_the_same_bits() {
    assert_the_same_in_any_number_of_tasks(|_| false);
}

#[test]
fn a_crowd_in_which_half_yield_gives_the_same_bits() {
    assert_the_same_in_any_number_of_tasks(|index| index % 2 == 0);
}

#[test]
fn a_dash_meets_an_earlier_controller_only_where_that_now_is() {
    for (from, to, stop) in [(0., 5., 4.), (5., 0., 1.2)] {
        let mut game = Game::empty();
        game.0.insert_resource(ControllerTasks::Exactly(2));
        game.floor();
        let [first, second] = [vec3(2., 0., from), Vec3::ZERO].map(|it| game.player(it));
        game.entity(first).insert(ControllerOrder(0));
        game.run(2);
        game.input(first).displacement = Vec3::Z * (to - from);
        game.input(second).displacement = Vec3::X * 4.;
        game.run(1);
        assert_near(game.feet(second), [stop, 0., 0.], REST);
    }
}

/// A filter is asked about each collider that a step meets, so it counts the work.
#[test]
fn a_step_that_is_far_from_the_others_is_made_once() {
    let [one, many] = [1, 4].map(|tasks| {
        let (mut game, asked) = (Game::empty(), Arc::new(AtomicUsize::new(0)));
        game.0.insert_resource(ControllerTasks::Exactly(tasks));
        game.floor();
        for index in 0..8u8 {
            let (walker, asked) = (game.player(Vec3::Z * 1.5 * f32::from(index)), asked.clone());
            let filter = ControllerFilter::new(move |_| {
                asked.fetch_add(1, Ordering::Relaxed);
                true
            });
            game.entity(walker)
                .insert((filter, ControllerInput::new(Vec3::X * 5.)));
        }
        game.run(8);
        asked.load(Ordering::Relaxed)
    });
    assert!(one >= 64 && many == one, "{one} and {many}");
}
