//! How much stack a step needs: the stack is filled with a pattern, and searched for it afterwards.

use std::hint::black_box;

use current::glam::{Quat, Vec3};
use current::parry3d::shape::SharedShape;
use current::{
    CapsuleShape, Character, CharacterConfig, CharacterState, Collider, Config, Contact, Crowd,
    Gravity, Input, Mover, PhysicsQuery, Response, World,
};

use crate::scenes::{HEIGHT, Placed, RADIUS, Scene, TICK, Walk, at, floor, heading};
use crate::{levels, scenes};

/// Job systems commonly give a job 64 KiB.
const LIMIT: usize = 48 * 1024;

/// The whole tick has the frames of its own views and caches on top.
const CONTROLLER_LIMIT: usize = 56 * 1024;

const PATTERN: u8 = 0xa5;
const FILLED: usize = 256 * 1024;

#[derive(Clone, Copy)]
enum Call {
    Mover,
    Step,
    Sliding,
    Crowd,
    OneWay,
    Rules,
    RulesOnPieces,
    Controller,
}

const CALLS: [(Call, &str); 8] = [
    (Call::Mover, "`Mover::move_by`"),
    (Call::Step, "`Character::step`"),
    (Call::Sliding, "the same, sliding"),
    (Call::Crowd, "the same, on `Crowd::over`"),
    (Call::OneWay, "the same, on `with_one_way`"),
    (Call::Rules, "`Character::step_with_rules`"),
    // Their ids are the largest.
    (Call::RulesOnPieces, "the same, on `pieces()`"),
    (Call::Controller, "`Characters::step`"),
];

/// Prints the most that each call needs in any scene, and says whether all are within the limit.
pub fn check() -> bool {
    let mut scenes = levels::built_in(levels::WALKS);
    scenes.extend(scenes::worst().into_iter().chain([rubble()]));
    let mut worlds: Vec<World> = scenes.iter().map(|it| world_of(it, Vec3::ZERO)).collect();
    let name = "rubble on a platform".into();
    let carried = Scene { name, ..rubble() };
    worlds.push(world_of(&carried, Vec3::X));
    scenes.push(carried);
    // A dense scene needs no more stack for more steps.
    for scene in scenes.iter_mut().filter(|it| it.is_stuck.is_some()) {
        scene.walks.truncate(1);
        scene.walks[0].velocities.truncate(5);
    }
    println!("| Call | Stack, KiB | Deepest scene |\n|---|--:|---|");
    let mut holds = true;
    for (call, title) in CALLS {
        let needs = scenes.iter().zip(&worlds).map(|(scene, world)| {
            let play = || scene.walks.iter().for_each(|walk| play(call, world, walk));
            (stack_of(&play), &scene.name)
        });
        let (bytes, name) = needs.max().unwrap();
        println!("| {title} | {:.1} | {name} |", bytes as f64 / 1024.0);
        let limit = if matches!(call, Call::Controller) {
            CONTROLLER_LIMIT
        } else {
            LIMIT
        };
        if bytes >= limit {
            eprintln!("{title} needs {bytes} bytes of stack, and the limit is {limit}.");
            holds = false;
        }
    }
    holds
}

/// A heap of hulls, cylinders and compounds, which are the shapes with the deepest calls.
/// The walks start anywhere in it, also inside them.
fn rubble() -> Scene {
    let rng = &mut fastrand::Rng::with_seed(3);
    let mut vector = || Vec3::from_array([(); 3].map(|()| 2.0 * rng.f32() - 1.0));
    let mut place = |index: usize| -> Placed {
        let points = [(); 12].map(|()| vector() * 0.5);
        let hull = SharedShape::convex_hull(&points).unwrap();
        let shape = match index % 3 {
            0 => hull,
            1 => SharedShape::cylinder(0.3, 0.4),
            _ => SharedShape::compound(vec![(Default::default(), hull)]),
        };
        let position = vector() * Vec3::new(8.0, 0.2, 8.0);
        (shape, position, Quat::from_scaled_axis(3.0 * vector()))
    };
    let mut colliders: Vec<Placed> = (0..500).map(&mut place).collect();
    colliders.extend([
        floor(),
        at(SharedShape::cuboid(3.0, 0.1, 9.0), Vec3::Y * 2.3),
    ]);
    let walk = |index: u8| Walk {
        start: (vector() * 7.0).with_y(0.0),
        velocities: vec![heading(vector().x, f32::from(1 + index % 20)); 60],
    };
    Scene {
        name: "rubble".into(),
        colliders,
        walks: (0..120).map(walk).collect(),
        is_stuck: None,
    }
}

/// All the colliders report this `velocity`.
fn world_of(scene: &Scene, velocity: Vec3) -> World {
    let mut world = World::new();
    for (index, (shape, position, rotation)) in scene.colliders.iter().cloned().enumerate() {
        let collider = Collider::new(shape).with_position(position);
        let collider = collider.with_rotation(rotation).with_owner(index as u64);
        let is_still = velocity == Vec3::ZERO;
        world
            .insert(if is_still {
                collider
            } else {
                collider.with_velocity(velocity, Vec3::ZERO)
            })
            .unwrap();
    }
    world
}

fn play(call: Call, world: &World, walk: &Walk) {
    // One collider in seven is one-way, and one is ignored.
    let kind = |handle| world.get(handle).and_then(Collider::owner).map(|it| it % 7);
    let response = |handle| match kind(handle) {
        Some(5) => Response::ONE_WAY,
        Some(6) => Response::IGNORED,
        _ => Response::SOLID,
    };
    match call {
        Call::Mover => slide(world, walk),
        Call::Step => step(walk, |it, state, input| {
            _ = black_box(it.step(world, state, input))
        }),
        Call::Sliding => step(walk, |it, state, input| {
            let input = Input::slide(input.wished_velocity(), Vec3::NEG_Y * 20.0, TICK);
            _ = black_box(it.step(world, state, input));
        }),
        Call::Crowd => {
            let mut crowd = Crowd::new(2.0).unwrap();
            // A heap of them stands on its start, and one in its way.
            for offset in [Vec3::ZERO; 8]
                .into_iter()
                .chain([walk.velocities[0].with_y(0.0) / 2.0])
            {
                let shape = CapsuleShape::standing(RADIUS, HEIGHT);
                crowd.insert(shape.at(walk.start + offset)).unwrap();
            }
            // They have yet to step, so on a platform they count as riders.
            crowd.start_tick();
            step(walk, |it, state, input| {
                _ = black_box(it.step(&crowd.over(world, None), state, input))
            });
        }
        Call::OneWay => step(walk, |it, state, input| {
            let view = it.with_one_way(world, state, input, |handle| kind(handle) == Some(5));
            _ = black_box(it.step(&view, state, input));
        }),
        Call::Controller => control(world, walk),
        Call::Rules => step_by_rules(world, walk, response),
        Call::RulesOnPieces => {
            step_by_rules(&world.view().pieces(), walk, |id| response(id.collider))
        }
    }
}

#[inline(never)]
fn slide(world: &World, walk: &Walk) {
    let mover = Mover::new(CapsuleShape::standing(RADIUS, HEIGHT), Config::default()).unwrap();
    black_box(
        walk.velocities
            .iter()
            .fold(walk.start, |position, &velocity| {
                mover
                    .move_by(world, position, velocity * TICK)
                    .unwrap()
                    .position()
            }),
    );
}

#[inline(never)]
fn control(world: &World, walk: &Walk) {
    let mut people = current::Characters::new();
    let id = people
        .spawn(current::Settings::default(), walk.start)
        .unwrap();
    for &velocity in &walk.velocities {
        people[id].controls = current::Controls::velocity(velocity);
        people.step(world, TICK).unwrap();
    }
}

fn step_by_rules<W: PhysicsQuery>(
    world: &W,
    walk: &Walk,
    response: impl Fn(W::ColliderId) -> Response,
) {
    let rules = |contact: &Contact<W::ColliderId>| response(contact.collider);
    step(walk, |it, state, input| {
        _ = black_box(it.step_with_rules(world, state, input, &rules, &mut ()));
    });
}

/// Makes the walk with the default settings, and again with a ledge guard, a flat foot and jumps.
#[inline(never)]
fn step(walk: &Walk, step: impl Fn(&Character, &mut CharacterState, Input)) {
    let mut careful = CharacterConfig::default();
    (careful.max_drop, careful.flat_foot) = (Some(0.35), true);
    for (config, jumps) in [(CharacterConfig::default(), false), (careful, true)] {
        let character = Character::new(RADIUS, HEIGHT, config).unwrap();
        let mut state = character.spawn(walk.start);
        for (tick, &velocity) in walk.velocities.iter().enumerate() {
            let input = match jumps {
                true => {
                    Gravity::new(20.0).input(&state, velocity, (tick == 30).then_some(3.0), TICK)
                }
                false => Input::velocity(velocity, TICK),
            };
            step(&character, &mut state, input);
        }
    }
}

/// The bytes of stack that `task` has written to, counted from the deepest.
#[inline(never)]
fn stack_of(task: &dyn Fn()) -> usize {
    let lowest = fill_stack();
    black_box(task)();
    // SAFETY: these addresses are in this thread's stack, and have just been written. Only the operating
    // system's view of that memory makes this sound, which is why it stays in a tool.
    let read = |offset| unsafe {
        std::ptr::with_exposed_provenance::<u8>(lowest + offset).read_volatile()
    };
    FILLED
        - (0..FILLED)
            .take_while(|&offset| read(offset) == PATTERN)
            .count()
}

/// Fills the stack below the caller's frame, and gives the lowest address.
#[inline(never)]
fn fill_stack() -> usize {
    let mut frame = [PATTERN; FILLED];
    black_box(&mut frame).as_ptr().expose_provenance()
}
