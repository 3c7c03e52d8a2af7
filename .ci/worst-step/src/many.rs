//! Many characters at once, as a game steps them: spread over a level, so that each finds the caches cold.

use std::hint::black_box;
use std::time::Duration;

use current::glam::Vec3;
use current::{Characters, Controls, Response, Settings};

use crate::scenes::{HEIGHT, RADIUS, Scene, TICK};
use crate::versions::{current_world, released_world};
use crate::{ROUNDS, time};

pub const COUNT: usize = 1000;

/// All walk for this many ticks and then back, so that they stay on their level.
const LEG: usize = 30;
const SPEED: f32 = 4.0;
const GRAVITY: f32 = 20.0;

/// Makes one tick of all, at a velocity for each.
type Tick<'a> = Box<dyn FnMut(&dyn Fn(usize) -> Vec3) + 'a>;

macro_rules! bare {
    ($library:ident, $world:expr, $scene:expr) => {{
        use $library::{Character, CharacterConfig, Gravity};
        let (world, config) = ($world, CharacterConfig::default());
        let character = Character::new(RADIUS, HEIGHT, config).unwrap();
        let mut states: Vec<_> = $scene
            .walks
            .iter()
            .map(|it| character.spawn(it.start))
            .collect();
        Box::new(move |velocity: &dyn Fn(usize) -> Vec3| {
            for (index, state) in states.iter_mut().enumerate() {
                let input = Gravity::new(GRAVITY).input(state, velocity(index), None, TICK);
                assert!(black_box(&character.step(&world, state, input)).is_ok());
            }
        })
    }};
}

/// What the controller has to do besides the walk.
#[derive(Clone, Copy, PartialEq)]
enum Extra {
    Nothing,
    Idle,
    Blocking,
    Surfaces,
    Triggers,
    Sliding,
    Riding,
}

fn controller(scene: &Scene, extra: Extra) -> Tick<'_> {
    let (mut world, mut people) = (current_world(scene), Characters::new());
    let handles: Vec<_> = world.iter().map(|it| it.0).collect();
    let mut settings = Settings::default();
    if extra != Extra::Blocking {
        settings.collides_with = 0;
    }
    let spawn = |start| people.spawn(settings, start).unwrap();
    let ids: Vec<_> = scene.walks.iter().map(|it| it.start).map(spawn).collect();
    match extra {
        Extra::Surfaces => (world.set_surface(handles[0], Response::SOLID.with_grip(0.9))).unwrap(),
        Extra::Triggers => scene.walks.iter().step_by(10).for_each(|walk| {
            let ball = current::Collider::new(current::parry3d::shape::SharedShape::ball(1.0));
            world
                .insert(ball.with_position(walk.start).with_sensor(true))
                .unwrap();
        }),
        _ => {}
    }
    Box::new(move |velocity| {
        for &handle in handles.iter().filter(|_| extra == Extra::Riding) {
            let it = world.get(handle).unwrap();
            (world.move_to(handle, it.position() + Vec3::X * TICK, it.rotation(), TICK)).unwrap();
        }
        for (index, &id) in ids.iter().enumerate() {
            people[id].controls = match extra {
                Extra::Idle => Controls::default(),
                Extra::Sliding => Controls::new(velocity(index)).with_slide(true),
                _ => Controls::velocity(velocity(index)),
            };
        }
        people.step(&world, TICK).unwrap();
    })
}

/// Makes `ticks` ticks of the walk to and fro, from the `first`.
#[inline(never)]
fn play_all(scene: &Scene, tick: &mut Tick, first: usize, ticks: usize) {
    let headings: Vec<_> = (scene.walks.iter())
        .map(|it| it.velocities[0].with_y(0.0).normalize() * SPEED)
        .collect();
    for now in first..first + ticks {
        tick(&|index| headings[index] * [1.0, -1.0][now / LEG % 2]);
    }
}

const COLUMNS: [(&str, Extra); 7] = [
    ("Controller", Extra::Nothing),
    ("Idle", Extra::Idle),
    ("Blocking", Extra::Blocking),
    ("Surfaces", Extra::Surfaces),
    ("Triggers", Extra::Triggers),
    ("Sliding", Extra::Sliding),
    ("Riding", Extra::Riding),
];

/// Prints the microseconds that one character's tick takes.
pub fn compare(scenes: &[Scene]) {
    let names = COLUMNS.map(|it| it.0).join(" | ");
    println!(
        "| Level | Release | Bare step | {names} |\n|---|{}",
        "--:|".repeat(2 + COLUMNS.len())
    );
    for scene in scenes {
        let mut ticks: Vec<Tick> = vec![
            bare!(released, released_world(scene), scene),
            bare!(current, current_world(scene), scene),
        ];
        ticks.extend(COLUMNS.map(|it| controller(scene, it.1)));
        let mut best = vec![Duration::MAX; ticks.len()];
        for round in 0..ROUNDS / 2 {
            for (tick, best) in ticks.iter_mut().zip(&mut best) {
                *best = time(|| play_all(scene, tick, round * LEG, LEG)).min(*best);
            }
        }
        let each = |it: &Duration| it.as_secs_f64() * 1e6 / (LEG * scene.walks.len()) as f64;
        let cells: Vec<_> = best.iter().map(|it| format!("{:.2}", each(it))).collect();
        println!("| {} | {} |", scene.name, cells.join(" | "));
    }
}

/// Plays the column called `name` once, for a profiler, and gives the number of steps.
pub fn profile(scene: &Scene, name: &str) -> Option<usize> {
    let (_, extra) = COLUMNS.iter().find(|it| it.0.eq_ignore_ascii_case(name))?;
    let mut tick = controller(scene, *extra);
    (0..LEG / 3).for_each(|_| tick(&|_| Vec3::ZERO));
    play_all(scene, &mut tick, 0, LEG);
    Some(LEG * scene.walks.len())
}

macro_rules! yielding {
    ($library:ident, $world:expr) => {{
        use $library::{Character, CharacterConfig, CrowdMember, Gravity, YieldingCrowd};
        let (world, mut crowd) = ($world, YieldingCrowd::new());
        let character = Character::new(RADIUS, HEIGHT, CharacterConfig::default()).unwrap();
        let member = |start: Vec3| CrowdMember::new(character, character.spawn(start));
        let mut members: Vec<_> = (0..PACKED).map(packed_start).map(member).collect();
        Box::new(move || {
            for (index, member) in members.iter_mut().enumerate() {
                let goal = ((packed_start(index) / SQUARE).floor() + 0.5) * SQUARE;
                let way = (goal - member.state.position())
                    .with_y(0.0)
                    .normalize_or_zero();
                member.input = Gravity::new(GRAVITY).input(&member.state, way * SPEED, None, TICK);
            }
            crowd.step(&mut members, |_, _| &world);
        })
    }};
}

/// So many yielding members start in a square, and each presses toward the middle of its own smaller square.
const PACKED: usize = 10_000;
const SQUARE: f32 = 16.0;

fn packed_start(index: usize) -> Vec3 {
    let (row, column) = ((index / 100) as f32, (index % 100) as f32);
    Vec3::new(0.9 * row - 45.0, 2.5, 0.9 * column - 45.0)
}

/// Prints the milliseconds of a tick of a dense yielding crowd on `scene`, on one thread.
pub fn yielding(scene: &Scene) {
    let mut ticks: [Box<dyn FnMut()>; 2] = [
        yielding!(released, released_world(scene)),
        yielding!(current, current_world(scene)),
    ];
    let mut best = [Duration::MAX; 2];
    for now in 0..2 * LEG + ROUNDS {
        for (tick, best) in ticks.iter_mut().zip(&mut best) {
            let took = time(tick);
            *best = if now < 2 * LEG {
                *best
            } else {
                took.min(*best)
            };
        }
    }
    let [before, now] = best.map(|it| it.as_secs_f64() * 1e3);
    println!(
        "{PACKED} yielding members on {}: {now:.1} ms a tick, and {before:.1} ms on the release",
        scene.name
    );
}
