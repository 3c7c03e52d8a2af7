//! The character's limits over random sizes, speeds, tick rates and angles.

use avoidance_parry::glam::{Quat, Vec3, vec3};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Character, CharacterConfig, CharacterState, Collider, Gravity, World};

const CASES: u64 = 300;

/// A character in a world that is turned and moved at random. Positions are the scene's own.
struct Walk {
    random: fastrand::Rng,
    world: World,
    turn: Quat,
    offset: Vec3,
    as_meshes: bool,
    radius: f32,
    speed: f32,
    dt: f32,
    /// How much longer than asked a stride may be: rounding, or a leaning wall's shove.
    excess: f32,
}

impl Walk {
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
            turn: Quat::from_rotation_x(tilt) * Quat::from_rotation_y(random.f32() * 6.0),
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
        let collider = Collider::new(shape).with_position(self.turn * center + self.offset);
        self.world
            .insert(collider.with_rotation(self.turn * rotation))
            .unwrap();
    }

    fn floor(&mut self) {
        self.block(Vec3::NEG_X * 60.0, Quat::IDENTITY, 120.0);
    }

    /// A wall along x at z = `z`, which leans away by `lean` radians.
    fn side_wall(&mut self, z: f32, lean: f32) {
        let upright = Quat::from_rotation_x(lean - std::f32::consts::FRAC_PI_2);
        self.block(vec3(-60.0, 0.0, z), upright, 120.0);
        if lean != 0.0 {
            self.excess = 1e-3;
        }
    }

    /// Walks from `start` for `seconds` on `heading`, and shows each tick's position and state.
    fn play(
        &self,
        config: CharacterConfig,
        (start, heading): (Vec3, f32),
        (seconds, jump): (f32, Option<f32>),
        mut see: impl FnMut(Vec3, &CharacterState),
    ) -> Vec3 {
        let character = Character::new(self.radius, 1.8, config).unwrap();
        let place = |point: Vec3| self.turn * point + self.offset;
        let mut state = character.spawn(place(start)).with_up(self.turn * Vec3::Y);
        let wish = self.turn * vec3(heading.cos(), 0.0, heading.sin()) * self.speed;
        let mut position = start;
        for _ in 0..(seconds / self.dt).ceil() as u32 {
            let input = Gravity::new(20.0).input(&state, wish, jump, self.dt);
            character.step(&self.world, &mut state, input).unwrap();
            position = self.turn.inverse() * (state.position() - self.offset);
            see(position, &state);
        }
        position
    }

    /// Plays a walk on which it must stay grounded and gain no speed.
    fn stroll(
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
                let pace = (position - last).with_y(0.0).length();
                if !state.is_grounded() {
                    fault.get_or_insert(format!("airborne at {position}"));
                } else if pace > self.speed * self.dt * 1.01 + self.excess {
                    fault.get_or_insert(format!("a stride of {pace} to {position}"));
                }
                last = position;
            },
        );
        fault.map_or(Ok(end), Err)
    }
}

fn check(case: impl Fn(&mut Walk) -> Result<(), String>) {
    let faults: Vec<_> = (0..CASES)
        .filter_map(|seed| {
            let mut walk = Walk::new(seed);
            let fault = case(&mut walk).err()?;
            let Walk {
                radius, speed, dt, ..
            } = walk;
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
    check(|walk| {
        let mut config = CharacterConfig::default();
        config.max_step = walk.between(0.02, 0.7);
        let is_low = walk.random.bool();
        let share = walk.between(0.0, 1.0).powi(3);
        let height = config.max_step
            + if is_low {
                -0.9 * config.max_step * share
            } else {
                0.005 + share
            };
        walk.floor();
        walk.block(Vec3::Y * height, Quat::IDENTITY, 30.0);
        let heading = walk.between(0.0, 1.3);
        let start = Vec3::NEG_X * (walk.radius + walk.between(0.0, 0.3));
        let end = walk.stroll(config, (start, heading), 1.6 / heading.cos());
        let limit = config.max_step;
        end.and_then(|end| ends_at_height(end, if is_low { height } else { 0.0 }))
            .map_err(|fault| format!("step {height}, limit {limit}, heading {heading}: {fault}"))
    });
}

#[test]
fn stairs_are_walked_both_ways_while_hugging_a_wall() {
    check(|walk| {
        let (rise, tread) = (walk.between(0.05, 0.25), walk.between(0.28, 0.5));
        walk.floor();
        for stair in 0..5 {
            let corner = vec3(tread * stair as f32, rise * (stair + 1) as f32, 0.0);
            walk.block(corner, Quat::IDENTITY, 30.0);
        }
        // Off a riser higher than its radius the foot drops at once, and a leaning wall must shove it.
        let may_lean = rise < walk.radius && walk.random.bool();
        let lean = if may_lean {
            walk.between(-0.15, 0.15)
        } else {
            0.0
        };
        walk.side_wall(1.2, lean);
        let (config, aside) = (CharacterConfig::default(), walk.between(0.3, 0.8));
        let length = 2.0 * (5.0 * tread + 3.0);
        let both_ways = || {
            let top = walk.stroll(config, (Vec3::NEG_X * 2.0, aside), length)?;
            ends_at_height(top, 5.0 * rise)?;
            let back = std::f32::consts::PI - aside;
            ends_at_height(walk.stroll(config, (top, back), 1.2 * length)?, 0.0)
        };
        both_ways().map_err(|fault| format!("rise {rise}, tread {tread}, lean {lean}: {fault}"))
    });
}

#[test]
fn a_walkable_roof_is_crossed_without_leaving_the_ground() {
    check(|walk| {
        let (up, down) = (walk.between(0.0, 0.77), walk.between(0.0, 0.77));
        walk.floor();
        walk.block(Vec3::ZERO, Quat::from_rotation_z(up), 2.0);
        let ridge = vec3(up.cos(), up.sin(), 0.0) * 2.0;
        walk.block(ridge, Quat::from_rotation_z(-down), 30.0);
        let heading = walk.between(0.0, 1.2);
        let end = walk.stroll(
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
    check(|walk| {
        let slope = walk.between(0.8, 1.56);
        walk.floor();
        walk.block(Vec3::ZERO, Quat::from_rotation_z(slope), 30.0);
        if walk.random.bool() {
            let skew = Quat::from_rotation_y(walk.between(-0.9, 0.0));
            let upright = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
            walk.block(
                vec3(0.0, 0.0, 1.5) + skew * Vec3::NEG_X * 20.0,
                skew * upright,
                40.0,
            );
        }
        let jump = walk.random.bool().then_some(5.0);
        let (heading, mut highest) = (walk.between(0.0, 1.3), 0.0_f32);
        let from = (vec3(-0.7, 0.0, -0.5), heading);
        walk.play(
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
