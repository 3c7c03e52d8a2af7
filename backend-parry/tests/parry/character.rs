//! The character's limits over random sizes, speeds, tick rates and angles.

use avoidance_parry::glam::{Quat, Vec3, vec3};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Character, CharacterConfig, CharacterState, Collider, Gravity, World};

const CASES: u64 = 300;

/// A character in a world that is rotated and moved at random. Positions are the scene's own.
struct Scene {
    random: fastrand::Rng,
    world: World,
    scene_rotation: Quat,
    offset: Vec3,
    as_meshes: bool,
    radius: f32,
    speed: f32,
    dt: f32,
    /// How much longer than asked a tick's move may be, from rounding or a tilted wall's push.
    excess: f32,
}

impl Scene {
    fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let tilt = if random.bool() {
            random.f32() * 3.0
        } else {
            0.0
        };
        let rate = [20.0, 60.0, 144.0, 500.0][random.usize(..4)];
        Self {
            world: World::new(),
            scene_rotation: Quat::from_rotation_x(tilt) * Quat::from_rotation_y(random.f32() * 6.0),
            offset: vec3(random.f32(), random.f32(), random.f32()) * 20.0,
            as_meshes: random.bool(),
            radius: 0.2 + 0.4 * random.f32(),
            speed: [0.5, 1.5, 5.0, 12.0][random.usize(..4)],
            dt: 1.0 / rate,
            excess: 1e-4,
            random,
        }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// A wide, deep block whose top face runs from `corner` along its own +x.
    fn block(&mut self, corner: Vec3, rotation: Quat, length: f32) {
        let half = vec3(length / 2.0, 3.0, 60.0);
        let mut shape = SharedShape::cuboid(half.x, half.y, half.z);
        if self.as_meshes {
            let (vertices, triangles) = shape.as_cuboid().unwrap().to_trimesh();
            shape = SharedShape::trimesh(vertices, triangles).unwrap();
        }
        let center = corner + rotation * vec3(half.x, -half.y, 0.0);
        let collider =
            Collider::new(shape).with_position(self.scene_rotation * center + self.offset);
        self.world
            .insert(collider.with_rotation(self.scene_rotation * rotation))
            .unwrap();
    }

    fn floor(&mut self) {
        self.block(Vec3::NEG_X * 60.0, Quat::IDENTITY, 120.0);
    }

    /// A wall along x at z = `z`, which tilts away by `tilt` radians.
    fn side_wall(&mut self, z: f32, tilt: f32) {
        let upright = Quat::from_rotation_x(tilt - std::f32::consts::FRAC_PI_2);
        self.block(vec3(-60.0, 0.0, z), upright, 120.0);
        if tilt != 0.0 {
            self.excess = 1e-3;
        }
    }

    /// Walks from `start` for `seconds` on `heading`, and passes each tick's position and state to `on_tick`.
    fn play(
        &self,
        config: CharacterConfig,
        (start, heading): (Vec3, f32),
        (seconds, jump): (f32, Option<f32>),
        mut on_tick: impl FnMut(Vec3, &CharacterState),
    ) -> Vec3 {
        let character = Character::new(self.radius, 1.8, config).unwrap();
        let place = |point: Vec3| self.scene_rotation * point + self.offset;
        let mut state = character
            .spawn(place(start))
            .with_up(self.scene_rotation * Vec3::Y);
        let wish = self.scene_rotation * vec3(heading.cos(), 0.0, heading.sin()) * self.speed;
        let mut position = start;
        for _ in 0..(seconds / self.dt).ceil() as u32 {
            let input = Gravity::new(20.0).input(&state, wish, jump, self.dt);
            character.step(&self.world, &mut state, input).unwrap();
            position = self.scene_rotation.inverse() * (state.position() - self.offset);
            on_tick(position, &state);
        }
        position
    }

    /// Plays a walk on which it must stay grounded and gain no speed.
    fn walk_grounded(
        &self,
        config: CharacterConfig,
        from: (Vec3, f32),
        length: f32,
    ) -> Result<Vec3, String> {
        let (mut last, mut fault) = (from.0, None);
        let end = self.play(
            config,
            from,
            (length / self.speed, None),
            |position, state| {
                let moved = (position - last).with_y(0.0).length();
                if !state.is_grounded() {
                    fault.get_or_insert(format!("airborne at {position}"));
                } else if moved > self.speed * self.dt * 1.01 + self.excess {
                    fault.get_or_insert(format!("a move of {moved} to {position}"));
                }
                last = position;
            },
        );
        fault.map_or(Ok(end), Err)
    }
}

fn check(case: impl Fn(&mut Scene) -> Result<(), String>) {
    let faults: Vec<_> = (0..CASES)
        .filter_map(|seed| {
            let mut scene = Scene::new(seed);
            let fault = case(&mut scene).err()?;
            let Scene {
                radius, speed, dt, ..
            } = scene;
            Some(format!(
                "seed {seed}, radius {radius}, {speed} m/s, dt {dt}: {fault}"
            ))
        })
        .collect();
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
}

fn ends_at_height(end: Vec3, height: f32) -> Result<(), String> {
    let holds = (end.y - height).abs() < 0.002;
    holds
        .then_some(())
        .ok_or(format!("ends at {end}, not at height {height}"))
}

#[test]
fn a_step_is_climbed_up_to_the_limit_and_never_above() {
    check(|scene| {
        let mut config = CharacterConfig::default();
        config.max_step = scene.between(0.02, 0.7);
        let is_low = scene.random.bool();
        let share = scene.between(0.0, 1.0).powi(3);
        let height = config.max_step
            + if is_low {
                -0.9 * config.max_step * share
            } else {
                0.005 + share
            };
        scene.floor();
        scene.block(Vec3::Y * height, Quat::IDENTITY, 30.0);
        let heading = scene.between(0.0, 1.3);
        let start = Vec3::NEG_X * (scene.radius + scene.between(0.0, 0.3));
        let end = scene.walk_grounded(config, (start, heading), 1.6 / heading.cos());
        let limit = config.max_step;
        end.and_then(|end| ends_at_height(end, if is_low { height } else { 0.0 }))
            .map_err(|fault| format!("step {height}, limit {limit}, heading {heading}: {fault}"))
    });
}

#[test]
fn stairs_are_walked_both_ways_while_hugging_a_wall() {
    check(|scene| {
        let (rise, tread) = (scene.between(0.05, 0.25), scene.between(0.28, 0.5));
        scene.floor();
        for stair in 0..5 {
            let corner = vec3(tread * stair as f32, rise * (stair + 1) as f32, 0.0);
            scene.block(corner, Quat::IDENTITY, 30.0);
        }
        // Off a riser higher than its radius the foot drops at once, and a tilted wall must push it.
        let may_tilt = rise < scene.radius && scene.random.bool();
        let tilt = if may_tilt {
            scene.between(-0.15, 0.15)
        } else {
            0.0
        };
        scene.side_wall(1.2, tilt);
        let (config, heading) = (CharacterConfig::default(), scene.between(0.3, 0.8));
        let length = 2.0 * (5.0 * tread + 3.0);
        let both_ways = || {
            let top = scene.walk_grounded(config, (Vec3::NEG_X * 2.0, heading), length)?;
            ends_at_height(top, 5.0 * rise)?;
            let back = std::f32::consts::PI - heading;
            ends_at_height(scene.walk_grounded(config, (top, back), 1.2 * length)?, 0.0)
        };
        both_ways().map_err(|fault| format!("rise {rise}, tread {tread}, tilt {tilt}: {fault}"))
    });
}

#[test]
fn a_walkable_roof_is_crossed_without_leaving_the_ground() {
    check(|scene| {
        let (up, down) = (scene.between(0.0, 0.77), scene.between(0.0, 0.77));
        scene.floor();
        scene.block(Vec3::ZERO, Quat::from_rotation_z(up), 2.0);
        let ridge = vec3(up.cos(), up.sin(), 0.0) * 2.0;
        scene.block(ridge, Quat::from_rotation_z(-down), 30.0);
        let heading = scene.between(0.0, 1.2);
        let end = scene.walk_grounded(
            CharacterConfig::default(),
            (Vec3::NEG_X, heading),
            5.0 / heading.cos(),
        )?;
        let (drift, is_over) = (end.z - (end.x + 1.0) * heading.tan(), end.x > 3.95);
        (drift.abs() < 0.02 && is_over)
            .then_some(())
            .ok_or(format!("{up}, {down}: ends at {end}"))
    });
}

#[test]
fn a_steep_slope_gives_no_height() {
    check(|scene| {
        let slope = scene.between(0.8, 1.56);
        scene.floor();
        scene.block(Vec3::ZERO, Quat::from_rotation_z(slope), 30.0);
        if scene.random.bool() {
            let skew = Quat::from_rotation_y(scene.between(-0.9, 0.0));
            let upright = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
            scene.block(
                vec3(0.0, 0.0, 1.5) + skew * Vec3::NEG_X * 20.0,
                skew * upright,
                40.0,
            );
        }
        let jump = scene.random.bool().then_some(5.0);
        let (heading, mut highest) = (scene.between(0.0, 1.3), 0.0_f32);
        let from = (vec3(-0.7, 0.0, -0.5), heading);
        scene.play(
            CharacterConfig::default(),
            from,
            (3.0, jump),
            |position, _| {
                highest = highest.max(position.y);
            },
        );
        let apex = jump.map_or(0.0, |speed| speed * speed / 40.0);
        (highest < apex + 0.002)
            .then_some(())
            .ok_or(format!("slope {slope}: reaches {highest}"))
    });
}
