//! What a game does besides stepping: rays, questions about a character, and building and editing a world.

use std::hint::black_box;

use current::glam::Vec3;
use current::parry3d::math::Pose;
use current::parry3d::partitioning::{Bvh, BvhBuildStrategy};
use current::parry3d::query;
use current::parry3d::shape::SharedShape;
use current::{Characters, Collider, Ray, Settings};

use crate::scenes::{HEIGHT, Scene, TICK, Walk};
use crate::versions::current_world;
use crate::{ROUNDS, time};

/// Of a shot, in metres.
const RANGE: f32 = 100.0;

/// Prints the microseconds of one call of each.
pub fn compare(scenes: &[Scene]) {
    println!(
        "| Level | Colliders | `ray` | parry's ray | `ground_below` | `touching` | `sweep` | `nearest_fit` | Build | Move | Replace |\n|---|{}",
        "--:|".repeat(10)
    );
    for scene in scenes {
        let times = [&rays(scene)[..], &questions(scene), &edits(scene)].concat();
        let cells: Vec<_> = times.iter().map(|it| format!("{it:.2}")).collect();
        println!(
            "| {} | {} | {} |",
            scene.name,
            scene.colliders.len(),
            cells.join(" | ")
        );
    }
}

/// The microseconds that `task` takes for one of `items`, in the best round.
#[inline(never)]
fn play_all<T, R>(items: &[T], mut task: impl FnMut(&T) -> R) -> f64 {
    let round = |_| time(|| items.iter().for_each(|it| _ = black_box(task(it))));
    let best = (0..ROUNDS).map(round).min().unwrap_or_default();
    best.as_secs_f64() * 1e6 / items.len() as f64
}

/// A shot from the eyes, a little below the way of the walk.
fn shot(walk: &Walk) -> (Vec3, Vec3) {
    let aim = walk.velocities[0].with_y(0.0).normalize().with_y(-0.05);
    (walk.start + Vec3::Y * 1.6, aim.normalize())
}

/// Ours, and parry's own on a tree of the same colliders.
fn rays(scene: &Scene) -> [f64; 2] {
    let (world, shots): (_, Vec<_>) =
        (current_world(scene), scene.walks.iter().map(shot).collect());
    let placed: Vec<_> = (scene.colliders.iter())
        .map(|it| (&it.0, Pose::from_parts(it.1, it.2)))
        .collect();
    let boxes: Vec<_> = placed.iter().map(|it| it.0.compute_aabb(&it.1)).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let of_parry = |&(eye, aim): &(Vec3, Vec3)| {
        let ray = query::Ray::new(eye, aim);
        tree.cast_ray(&ray, RANGE, |index, reach| {
            let (shape, pose) = &placed[index as usize];
            shape.cast_ray(pose, &ray, reach, true)
        })
    };
    [
        play_all(&shots, |&(eye, aim)| {
            world.ray(Ray::new(eye, aim, RANGE)).unwrap()
        }),
        play_all(&shots, of_parry),
    ]
}

fn questions(scene: &Scene) -> [f64; 4] {
    let (world, mut people) = (current_world(scene), Characters::new());
    let settings = Settings::default().with_collides_with(0);
    let spawn = |walk: &Walk| {
        (
            people.spawn(settings, walk.start).unwrap(),
            walk.start,
            shot(walk).1,
        )
    };
    let askers: Vec<_> = scene.walks.iter().map(spawn).collect();
    people.step(&world, TICK).unwrap();
    let ask = |id| people.queries(&world, id).unwrap();
    [
        play_all(&askers, |it| ask(it.0).ground_below(HEIGHT).unwrap()),
        play_all(&askers, |it| ask(it.0).touching(0.2).unwrap()),
        play_all(&askers, |it| {
            ask(it.0).sweep(it.1, it.2.with_y(0.0) * 3.0).unwrap()
        }),
        play_all(&askers, |it| {
            ask(it.0).nearest_fit(it.1 + it.2, 1.0).unwrap()
        }),
    ]
}

/// To build the world, for each collider, and to move a crate across it and to replace that.
fn edits(scene: &Scene) -> [f64; 3] {
    let build = play_all(&[scene], |it| current_world(it)) / scene.colliders.len() as f64;
    let (mut world, block) = (current_world(scene), SharedShape::cuboid(0.5, 0.5, 0.5));
    let mut id = world.insert(block.clone()).unwrap();
    let moved = play_all(&scene.walks, |it| world.set_position(id, it.start).unwrap());
    let replace = |it: &Walk| {
        world.remove(id).unwrap();
        id = (world.insert(Collider::new(block.clone()).with_position(it.start))).unwrap();
    };
    [build, moved, play_all(&scene.walks, replace)]
}
