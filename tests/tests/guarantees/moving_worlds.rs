//! Motion is relative: a steady vehicle is as a still one.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Backend, Engine};
use avoidance_conformance::play::record;
use avoidance_conformance::scene::{Action, Collider, Edit, Input, Mode, Neighbour};
use avoidance_core::glam::{DVec3, Quat, Vec3, vec3};
use fastrand::Rng;

on_each_backend!(
    a_steady_vehicle_or_lift_gives_the_still_path,
    a_hundred_riders_end_inside_their_carriage,
);

/// The promise, in metres a second and metres.
const TOP_SPEED: f32 = 100.0;
const SAME_PATH: f64 = 0.002;
/// A vehicle sets off on this tick, since its riders find the floor in their first.
const DEPARTURE: u32 = 2;

/// A bare room that reaches `half` from the middle of its floor to the walls, and to the ceiling.
fn carriage(half: Vec3) -> Scene {
    let middle = Vec3::Y * half.y / 2.0;
    let side = |side: Vec3| {
        let size = Vec3::select(side.cmpne(Vec3::ZERO), Vec3::splat(0.1), 2.0 * half + 1.0);
        let place = middle + side * (half - middle + 0.05);
        Collider::cuboid(size).at(place).named("carriage")
    };
    let mut scene = Scene::of(
        Vec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis].map(side)),
    );
    (scene.mode, scene.inherit_platform_velocity) = (Mode::Character, true);
    scene.inputs.push(Input::new(1, Vec3::ZERO));
    scene
}

fn travelling(still: &Scene, velocity: Vec3) -> Scene {
    let (mut scene, mut edit) = (
        still.clone(),
        Edit::new(DEPARTURE, "carriage", Action::Move),
    );
    edit.velocity = Some(velocity);
    scene.edits.push(edit);
    scene
}

fn travelled(velocity: Vec3, tick: u32) -> DVec3 {
    velocity.as_dvec3() * f64::from(tick + 1 - DEPARTURE) / 60.0
}

fn heading(random: &mut Rng) -> Vec3 {
    Quat::from_rotation_y(random.f32() * std::f32::consts::TAU) * Vec3::X
}

/// A take-off speed whose flight ends in the middle of a tick, so that rounding cannot change on which.
fn jump(random: &mut Rng) -> f32 {
    let seconds = (f32::from(random.u8(12..36)) + 0.5) / 60.0;
    Scene::default().gravity * seconds / 2.0
}

/// The room is bare and too high to reach, since edges would magnify any rounding. Its flat walls
/// only bring two paths closer.
fn a_steady_vehicle_or_lift_gives_the_still_path<B: Backend + 'static>() {
    let (mut at_a_wall, mut in_the_air_at_a_wall) = (0, 0);
    for seed in 0..30 {
        let random = &mut Rng::with_seed(seed);
        let mut still = carriage(vec3(1.2, 3.0, 1.2));
        while still.ticks() < 150 {
            let mut input = Input::new(random.u32(1..30), heading(random) * 6.0 * random.f32());
            input.jump = random.bool().then(|| jump(random));
            still.inputs.push(input);
        }
        let directions = [
            Vec3::X,
            heading(random),
            Vec3::Y,
            Vec3::NEG_Y,
            Vec3::ONE.normalize(),
        ];
        let velocity = TOP_SPEED * directions[seed as usize % directions.len()];
        let scenes = [&still, &travelling(&still, velocity)];
        let [still, moving] = scenes.map(|scene| record(scene, Engine::of::<B>()).unwrap());
        let mut rounding = 0.0;
        for (still, moving) in still.rows.iter().zip(&moving.rows) {
            // Each tick's end is rounded, by at most half a step along each axis.
            let largest = moving.position.abs().max_element();
            rounding += f64::from(largest.next_up() - largest) * 3.0_f64.sqrt() / 2.0;
            let relative = moving.position.as_dvec3() - travelled(velocity, moving.tick);
            let off = relative.distance(still.position.as_dvec3());
            assert!(
                off <= SAME_PATH + rounding && still.grounded == moving.grounded,
                "seed {seed} at {velocity}: {off} off, {still:?} and {moving:?}"
            );
            let is_at_a_wall = still.position.with_y(0.0).abs().max_element() > 0.798;
            at_a_wall += u32::from(is_at_a_wall);
            in_the_air_at_a_wall += u32::from(is_at_a_wall && !still.grounded);
        }
    }
    assert!(in_the_air_at_a_wall > 100 && at_a_wall > in_the_air_at_a_wall + 100);
}

fn a_hundred_riders_end_inside_their_carriage<B: Backend + 'static>() {
    let (random, half) = (&mut Rng::with_seed(1), vec3(5.0, 3.0, 5.0));
    let mut still = carriage(half);
    let place = |index: u8| {
        vec3(
            f32::from(index % 10) - 4.5,
            0.0,
            f32::from(index / 10) - 4.5,
        )
    };
    still.start = place(0);
    still.inputs.push(Input::new(90, [-3.0, 0.0, 0.0]));
    for index in 1..100 {
        let mut neighbour = Neighbour::new(place(index), heading(random) * 4.0 * random.f32());
        neighbour.jump = random.bool().then(|| jump(random));
        still.neighbours.push(neighbour);
    }
    for (speed, inherits) in [(5.0, false), (5.0, true), (TOP_SPEED, true)] {
        still.inherit_platform_velocity = inherits;
        let velocity = Vec3::X * speed;
        // Jumpers leave the floor in their first tick, so it must be under way by then.
        let mut scene = travelling(&still, velocity);
        scene.edits[0].tick -= 1;
        for collider in &mut scene.colliders {
            collider.position -= velocity / 60.0;
        }
        let played = record(&scene, Engine::of::<B>()).unwrap();
        for (who, rows) in [&played.rows]
            .into_iter()
            .chain(&played.neighbours)
            .enumerate()
        {
            let last = rows.last().unwrap();
            let end = (last.position.as_dvec3() - travelled(velocity, last.tick)).as_vec3();
            let is_inside = end.abs().cmplt(half).all() && end.y > -0.01;
            assert!(is_inside, "at {speed} m/s, rider {who} ends at {end}");
        }
    }
}
