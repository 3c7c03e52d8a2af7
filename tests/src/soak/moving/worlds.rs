//! Generated worlds that move or hold a crowd. Each is a sealed room with its riders in it.

use std::f32::consts::TAU;

use avoidance_core::glam::{DVec3, Vec3, vec3};
use fastrand::Rng;

use crate::oracle::{Oracle, Pill};
use crate::scene::{Action, Collider, Edit, Frame, Neighbour, Scene, Shape};
use crate::soak::GeneratedWorld;
use crate::soak::draw::Draw;
use crate::soak::driver::{JUMP_SPEED, heading};

/// The name of all that travels together.
pub(super) const VEHICLE: &str = "vehicle";
/// A vehicle sets off on this tick, under riders that have found its floor.
pub(super) const DEPARTURE: u32 = 2;
/// Metres a second: the promise for a steady vehicle whose velocity is inherited.
const TOP_SPEED: f32 = 100.0;
/// Metres a second, for whatever sways or turns.
const TOP_SWAY: f32 = 6.0;
/// How many riders a world may have. A large crowd uses up many moves, so most have few.
const RIDERS: [usize; 10] = [1, 1, 1, 1, 2, 3, 5, 10, 30, 100];
/// A floor, a ceiling and four walls.
const ROOM_PARTS: usize = 6;
/// The riders start on a grid this many radii apart.
const SPACING: f32 = 2.5;

/// Fills `scene`, which has its settings, with a world and the starts of its riders. Neighbours walk
/// at up to `speed`.
pub(in crate::soak) fn populate(
    kind: GeneratedWorld,
    scene: &mut Scene,
    speed: f32,
    random: &mut Rng,
) {
    let is_crowd = matches!(kind, GeneratedWorld::Crowds | GeneratedWorld::Yielding);
    let counts = RIDERS.iter().filter(|&&count| count > 1 || !is_crowd);
    let count = random
        .choice(Vec::from_iter(counts))
        .map_or(1, |&count| count);
    scene.up = Vec3::Y;
    scene.yielding = kind == GeneratedWorld::Yielding;
    scene.inherit_platform_velocity = random.chance(0.6);
    scene.stay_with_platform = scene.inherit_platform_velocity && aside(random).chance(0.1);
    let mut builder = Builder::new(scene, count, speed, random);
    builder.room();
    builder.props();
    match kind {
        GeneratedWorld::Vehicles => builder.travel(false),
        GeneratedWorld::Lifts if builder.random.bool() => builder.travel(true),
        GeneratedWorld::Lifts => builder.open_lifts(),
        GeneratedWorld::Turntables => builder.turntable(),
        GeneratedWorld::Doors => builder.doors(),
        GeneratedWorld::Pistons => builder.pistons(),
        GeneratedWorld::Yielding if builder.random.chance(0.3) => builder.travel(false),
        _ => {}
    }
    builder.riders(count);
}

/// Dice for a variation, which leave the rest of a seed's world as it is without that.
fn aside(random: &Rng) -> Rng {
    Rng::with_seed(!random.get_seed())
}

struct Builder<'a> {
    scene: &'a mut Scene,
    random: &'a mut Rng,
    /// From the middle of the floor to the walls, and to the ceiling.
    inside: Vec3,
    /// How fast the riders walk.
    speed: f32,
    /// The speed that keeps a collider under one radius a tick, relative to a rider.
    limit: f32,
}

impl<'a> Builder<'a> {
    fn new(scene: &'a mut Scene, riders: usize, speed: f32, random: &'a mut Rng) -> Self {
        let half = 1.5 + 2.0 * scene.radius + (riders as f32).sqrt() * SPACING * scene.radius * 0.6;
        let stretch = random.between(1.0, 1.5);
        let height = scene.height + random.between(0.5, 3.0);
        let radius_a_tick = scene.radius * scene.tick_rate;
        scene.colliders.clear();
        Self {
            inside: vec3(half * stretch, height, half / stretch),
            speed,
            limit: (0.9 * radius_a_tick - speed).max(0.1 * radius_a_tick),
            scene,
            random,
        }
    }

    /// A floor at height 0, which is the first collider, a ceiling and four walls.
    fn room(&mut self) {
        let thickness = self.random.between(0.02, 0.3);
        let middle = Vec3::Y * self.inside.y / 2.0;
        let half = self.inside - middle;
        for side in [Vec3::NEG_Y, Vec3::Y, Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
            let (across, outer) = (side.cmpne(Vec3::ZERO), 2.0 * (half + thickness));
            let size = Vec3::select(across, Vec3::splat(thickness), outer);
            self.add(Collider::cuboid(size).at(middle + side * (half + thickness / 2.0)));
        }
    }

    /// Crates, a flight of steps, a ramp and a pole, each in some of the worlds.
    fn props(&mut self) {
        for _ in 0..self.random.usize(..4) {
            let size = self.random.vector(0.1, 1.2);
            let (place, yaw) = (self.spot().with_y(size.y / 2.0), self.random.yaw());
            self.add(Collider::cuboid(size).at(place).turned(Vec3::Y * yaw));
        }
        if self.random.bool() {
            let (rise, run) = (
                self.random.between(0.1, 0.28),
                self.random.between(0.25, 0.5),
            );
            let foot = self.spot();
            for step in [1.0, 2.0, 3.0] {
                let place = foot + vec3(step * run, step * rise / 2.0, 0.0);
                self.add(Collider::cuboid([run, step * rise, 1.5]).at(place));
            }
        }
        if self.random.chance(0.3) {
            let turn = vec3(self.random.between(10.0, 65.0), self.random.yaw(), 0.0);
            let place = self.spot();
            self.add(Collider::cuboid([1.5, 0.1, 2.0]).at(place).turned(turn));
        }
        if self.random.chance(0.3) {
            let (radius, height) = (self.random.between(0.03, 0.4), self.inside.y);
            let place = self.spot().with_y(height / 2.0);
            self.add(Collider::new(Shape::Cylinder { radius, height }).at(place));
        }
    }

    /// Makes all so far a vehicle or a lift's cabin, steady or swaying.
    fn travel(&mut self, is_lift: bool) {
        let direction = match is_lift {
            true if self.random.bool() => Vec3::Y,
            true => Vec3::NEG_Y,
            false => heading(self.scene, self.random.yaw() / 360.0),
        };
        let top = match self.scene.inherit_platform_velocity {
            true => TOP_SPEED,
            false => self.limit.min(TOP_SPEED) / 2.0,
        };
        let share = self.random.between(0.05, 1.3).min(1.0);
        let mut departure = Edit::new(DEPARTURE, VEHICLE, Action::Move);
        departure.velocity = Some(direction * top * share);
        self.scene.edits.push(departure);
        let (sway, period) = self.sway(3.0);
        let sways = self.random.chance(0.3);
        // A floor that first sank would leave its riders in the air when it sets off.
        let direction = if is_lift { Vec3::Y } else { direction };
        for collider in &mut self.scene.colliders {
            collider.name = VEHICLE.into();
            if sways {
                (collider.sway, collider.period) = (direction * sway, period);
            }
        }
    }

    /// Decks that rise out of the floor, and sink back into it.
    fn open_lifts(&mut self) {
        for _ in 0..self.random.usize(1..=3) {
            let size = (self.random.vector(1.0, 3.0)).with_y(self.random.between(0.05, 1.0));
            let place = self
                .spot()
                .with_y(self.random.between(0.0, 0.2) - size.y / 2.0);
            self.add_swaying(Collider::cuboid(size).at(place), Vec3::Y, self.inside.y);
        }
    }

    /// Turns the whole room, or a disc with a crate on it among the still props.
    fn turntable(&mut self) {
        let radius = self.inside.z * self.random.between(0.6, 1.0);
        let (first, arm) = match self.random.bool() {
            true => (0, self.inside.with_y(0.0).length() + 2.0),
            false => (self.scene.colliders.len(), radius + 1.0),
        };
        if first > 0 {
            let height = 2.0 * self.random.between(0.01, 0.25);
            self.add(Collider::new(Shape::Cylinder { radius, height }));
            let size = self.random.vector(0.2, 1.2);
            self.add(Collider::cuboid(size).at([0.7 * radius, size.y / 2.0, 0.0]));
        }
        let spin = self.spin(arm);
        for collider in &mut self.scene.colliders[first..] {
            (collider.spin, collider.pivot) = (spin, Some(Vec3::ZERO));
        }
    }

    /// Doors that swing round a hinge, or slide.
    fn doors(&mut self) {
        for _ in 0..self.random.usize(1..=3) {
            let (width, thickness) = (
                self.random.between(1.0, 3.0),
                self.random.between(0.02, 0.2),
            );
            let hinge = self.spot().with_y(self.inside.y / 2.0);
            let mut door = Collider::cuboid([width, self.inside.y, thickness]);
            door.position = hinge + Vec3::X * width / 2.0;
            if self.random.chance(0.3) {
                self.add_swaying(door, Vec3::X, width);
            } else {
                (door.spin, door.pivot) = (self.spin(width), Some(hinge));
                self.add(door);
            }
        }
    }

    /// Rams that run at a wall and presses that come down, in a still room or in a vehicle. One may be very fast.
    fn pistons(&mut self) {
        for _ in 0..self.random.usize(1..=3) {
            let size = self.random.vector(0.1, 2.5);
            let (direction, height, stroke) = match self.random.u8(..3) {
                0 => (Vec3::NEG_Y, self.inside.y + size.y / 2.0, self.inside.y),
                1 => (Vec3::X, size.y / 2.0, self.inside.x),
                _ => (Vec3::Z, size.y / 2.0, self.inside.z),
            };
            let place = self.spot().with_y(height);
            self.add_swaying(Collider::cuboid(size).at(place), direction, stroke);
        }
        let mut dice = aside(self.random);
        if dice.chance(0.25) {
            let speed = dice.between(0.1, 1.0) * TOP_SPEED;
            if let Some(ram) = self.scene.colliders.last_mut() {
                ram.period = TAU * ram.sway.length() / speed;
            }
        }
        if self.scene.inherit_platform_velocity && self.random.chance(0.3) {
            let own = self.scene.colliders.clone();
            self.travel(false);
            for (collider, own) in self.scene.colliders.iter_mut().zip(own) {
                (collider.sway, collider.period) = (own.sway, own.period);
            }
        }
    }

    /// Puts up to `count` riders on the floor. Some idle, some push one way and some seek a point.
    fn riders(&mut self, count: usize) {
        let mut starts = self.free_spots();
        // The bare room always has space.
        while starts.is_empty() && self.scene.colliders.len() > ROOM_PARTS {
            self.scene.colliders.pop();
            starts = self.free_spots();
        }
        self.random.shuffle(&mut starts);
        starts.truncate(count);
        self.scene.start = starts.pop().unwrap_or_default();
        let (goal, jumpers) = (self.spot(), self.random.within(0.4));
        for start in starts {
            let mut neighbour = Neighbour::new(start, Vec3::ZERO);
            let speed = self.speed * self.random.between(0.1, 1.0);
            match self.random.u8(..3) {
                0 => {}
                1 => neighbour.velocity = heading(self.scene, self.random.yaw() / 360.0) * speed,
                _ => (neighbour.seek, neighbour.speed) = (Some(goal), Some(speed)),
            }
            neighbour.jump = self.random.chance(jumpers).then_some(JUMP_SPEED);
            // One that is in the air when a fast vehicle sets off is far past the limit of relative speed.
            neighbour.jump_from = neighbour.jump.map(|_| DEPARTURE);
            if self.scene.yielding && self.random.chance(0.3) {
                neighbour.mass = self.random.between(20.0, 700.0);
            }
            self.scene.neighbours.push(neighbour);
        }
    }

    /// The places on a grid where a rider is clear of all but the floor, by a first tick's walk.
    fn free_spots(&self) -> Vec<Vec3> {
        let mut level = self.scene.clone();
        level.frame = Frame::default();
        let (oracle, spacing) = (Oracle::new(&level), SPACING * level.radius);
        let margin = (self.speed / level.tick_rate).min(level.radius);
        let is_free = |spot: &Vec3| {
            let (radius, height) = (level.radius.into(), level.height.into());
            let pill = Pill::standing(spot.as_dvec3(), DVec3::Y, radius, height);
            let touches = oracle.overlaps(&pill, margin.into());
            let is_floor_or_ceiling = |collider| collider < 2;
            (touches.iter()).all(|touch| is_floor_or_ceiling(touch.collider))
        };
        let cells = ((self.inside - level.radius) / spacing).as_ivec3();
        let row = |x| (-cells.z..=cells.z).map(move |z| vec3(x as f32, 0.0, z as f32) * spacing);
        (-cells.x..=cells.x).flat_map(row).filter(is_free).collect()
    }

    fn add(&mut self, collider: Collider) {
        self.scene.colliders.push(collider);
    }

    fn add_swaying(&mut self, mut collider: Collider, direction: Vec3, stroke: f32) {
        let (sway, period) = self.sway(stroke);
        (collider.sway, collider.period) = (direction * sway, period);
        self.add(collider);
    }

    fn spot(&mut self) -> Vec3 {
        let [x, z] = [self.inside.x, self.inside.z].map(|half| self.random.within(half));
        vec3(x, 0.0, z)
    }

    /// Two such movers may meet head-on, or one meet a rider in a vehicle that it has jumped from.
    fn mover_speed(&mut self) -> f32 {
        (self.limit / 2.0).min(TOP_SWAY) * self.random.between(0.15, 1.0)
    }

    /// An amplitude of up to `stroke`, and its period.
    fn sway(&mut self, stroke: f32) -> (f32, f32) {
        let sway = self.random.between(0.2 * stroke, stroke);
        (sway, TAU * sway / self.mover_speed())
    }

    /// A turn about up for something that reaches `arm` from its pivot.
    fn spin(&mut self, arm: f32) -> Vec3 {
        let sign = if self.random.bool() { 1.0 } else { -1.0 };
        Vec3::Y * sign * (self.mover_speed() / arm).to_degrees()
    }
}
