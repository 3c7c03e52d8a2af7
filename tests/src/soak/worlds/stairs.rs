//! Stairs and one-way shelves. Each structure is made of parts round its own origin, and runs along z.

use avoidance_core::glam::{Quat, Vec3, vec3};
use fastrand::Rng;

use super::yard;
use crate::scene::{Collider, Mesh, Part, Shape};
use crate::soak::draw::Draw;

/// The width of the square that each structure stands in. Long ones reach into the next.
const PLOT: f32 = 4.5;
/// Half the width of a yard of three plots by three.
const HALF: f32 = 1.5 * PLOT;

pub(super) fn solid(random: &mut Rng) -> Vec<Collider> {
    in_each_plot(random, |random| {
        let flight = Flight::new(random);
        let mut parts = flight.up_and_down(|top, z| {
            block(vec3(flight.width, top, flight.run), vec3(0.0, top / 2.0, z))
        });
        for side in [-1.0, 1.0] {
            parts.extend(random.bool().then(|| flight.leaning_wall(side, random)));
        }
        parts
    })
}

pub(super) fn open(random: &mut Rng) -> Vec<Collider> {
    in_each_plot(random, |random| {
        let flight = Flight::new(random);
        let mut parts = match random.chance(0.3) {
            true => flight.rungs(random),
            false => flight.treads(random),
        };
        parts.extend(random.chance(0.3).then(|| flight.leaning_wall(1.0, random)));
        parts
    })
}

pub(super) fn spiral(random: &mut Rng) -> Vec<Collider> {
    in_each_plot(random, spiral_flight)
}

pub(super) fn shelves(random: &mut Rng) -> Vec<Collider> {
    let mut colliders = in_each_plot(random, |random| match random.u8(..4) {
        0 => kerbs(random),
        1 => crest(random),
        2 => Flight::new(random).treads(random),
        _ => rack(random),
    });
    for shelf in &mut colliders[yard(HALF).len()..] {
        shelf.one_way = true;
    }
    colliders
}

/// A yard, and then one structure in each of its plots.
fn in_each_plot(random: &mut Rng, structure: impl Fn(&mut Rng) -> Vec<Part>) -> Vec<Collider> {
    let mut colliders = yard(HALF);
    for x in [-PLOT, 0.0, PLOT] {
        for z in [-PLOT, 0.0, PLOT] {
            let parts = structure(random);
            colliders.extend(assemble(parts, vec3(x, 0.0, z), random));
        }
    }
    colliders
}

/// The parts as one mesh, one compound or separate colliders, turned at random about up.
fn assemble(parts: Vec<Part>, position: Vec3, random: &mut Rng) -> Vec<Collider> {
    let yaw = Vec3::Y * random.yaw();
    let whole = match (random.u8(..3), as_mesh(&parts)) {
        (0, Some(mesh)) => mesh.into(),
        (1, _) => Shape::Compound { parts },
        _ => {
            // No part is turned about z, so the two turns about y add up.
            let turn = Quat::from_rotation_y(yaw.y.to_radians());
            let alone = |part: Part| {
                let collider = Collider::new(part.shape).at(position + turn * part.position);
                collider.turned(part.rotation + yaw)
            };
            return parts.into_iter().map(alone).collect();
        }
    };
    vec![Collider::new(whole).at(position).turned(yaw)]
}

/// `None` unless every part is a box.
fn as_mesh(parts: &[Part]) -> Option<Mesh> {
    let mut mesh = Mesh::default();
    for part in parts {
        let Shape::Box { size } = part.shape else {
            return None;
        };
        let (pose, first) = (part.pose(), mesh.vertices.len() as u32);
        let faces = Mesh::cuboid(size).mapped(|corner| pose.rotation * corner + pose.position);
        let renumbered = |triangle: &[u32; 3]| triangle.map(|index| first + index);
        mesh.triangles
            .extend(faces.triangles.iter().map(renumbered));
        mesh.vertices.extend(faces.vertices);
    }
    Some(mesh)
}

fn block(size: Vec3, position: Vec3) -> Part {
    Part::new(Shape::Box { size }, position, Vec3::ZERO)
}

fn turned(part: Part, pitch: f32, yaw: f32) -> Part {
    let rotation = vec3(pitch, yaw, 0.0);
    Part { rotation, ..part }
}

/// Straight stairs that go up and down again.
struct Flight {
    steps: i16,
    rise: f32,
    run: f32,
    width: f32,
}

impl Flight {
    fn new(random: &mut Rng) -> Self {
        Self {
            steps: random.i16(4..=7),
            rise: random.between(0.1, 0.33),
            run: random.between(0.2, 0.42),
            width: random.between(1.5, 3.5),
        }
    }

    /// A part for each step, from the height of its top and its z. The top three make a landing.
    fn up_and_down(&self, step: impl Fn(f32, f32) -> Part) -> Vec<Part> {
        let place = |index: i16| {
            let level = (self.steps + 1 - index.abs()).min(self.steps);
            step(f32::from(level) * self.rise, f32::from(index) * self.run)
        };
        (-self.steps..=self.steps).map(place).collect()
    }

    fn treads(&self, random: &mut Rng) -> Vec<Part> {
        let depth = random.between(0.5 * self.run, 1.1 * self.run);
        let size = vec3(self.width, random.between(0.02, 0.08), depth);
        self.up_and_down(|top, z| block(size, vec3(0.0, top - size.y / 2.0, z)))
    }

    fn rungs(&self, random: &mut Rng) -> Vec<Part> {
        let (radius, height) = (random.between(0.02, 0.08), self.width);
        let shape = match random.bool() {
            true => Shape::Cylinder { radius, height },
            false => Shape::Capsule { radius, height },
        };
        let along_x = vec3(90.0, 90.0, 0.0);
        self.up_and_down(|top, z| Part::new(shape.clone(), vec3(0.0, top - radius, z), along_x))
    }

    /// A wall along one `side`, -1 or 1, that is upright or leans either way.
    fn leaning_wall(&self, side: f32, random: &mut Rng) -> Part {
        let length = f32::from(2 * self.steps + 1) * self.run;
        let top = f32::from(self.steps) * self.rise;
        let middle = vec3(side * self.width / 2.0, top / 2.0 + 1.0, 0.0);
        let lean = if random.chance(0.3) {
            0.0
        } else {
            random.within(20.0)
        };
        turned(block(vec3(length, top + 2.5, 0.2), middle), lean, 90.0)
    }
}

/// A turn and a quarter round a pole. Half have an outer wall, which keeps a walker on the treads.
fn spiral_flight(random: &mut Rng) -> Vec<Part> {
    const DEGREES: f32 = 450.0;
    let (reach, angle) = (random.between(1.4, 2.1), random.between(20.0, 36.0));
    let (rise, thickness) = (random.between(0.14, 0.26), random.between(0.04, 0.25));
    let (steps, is_walled) = ((DEGREES / angle) as u16, random.bool());
    let (arc, way) = (reach * angle.to_radians(), random.within(1.0).signum());
    let depth = random.between(0.5 * arc, arc);
    let (radius, height) = (random.between(0.1, 0.35), f32::from(steps) * rise + 2.0);
    let pole = Shape::Cylinder { radius, height };
    let mut parts = vec![Part::new(pole, Vec3::Y * (height / 2.0), Vec3::ZERO)];
    for step in (1..=steps).map(f32::from) {
        let yaw = way * step * angle;
        let (outward, top) = (
            Quat::from_rotation_y(yaw.to_radians()) * Vec3::X,
            step * rise,
        );
        let middle = (outward * (reach / 2.0)).with_y(top - thickness / 2.0);
        parts.push(turned(
            block(vec3(reach, thickness, depth), middle),
            0.0,
            yaw,
        ));
        let wall = block(vec3(0.1, 1.2, arc), (outward * reach).with_y(top + 0.5));
        parts.extend(is_walled.then(|| turned(wall, 0.0, yaw)));
    }
    parts
}

fn shelf(top: f32, random: &mut Rng) -> Part {
    let size = random.vector(1.2, 3.5).with_y(random.between(0.02, 0.15));
    block(size, random.spot(1.0).with_y(top - size.y / 2.0))
}

/// Shelves from ankle to knee height.
fn kerbs(random: &mut Rng) -> Vec<Part> {
    let kerb = |_| shelf(random.between(0.05, 0.5), random);
    (0..3).map(kerb).collect()
}

/// Shelves over each other, mostly closer than a character is high.
fn rack(random: &mut Rng) -> Vec<Part> {
    let spacing = random.between(0.35, 1.0);
    let level = |level: u8| shelf(f32::from(level) * spacing, random);
    (1..=4).map(level).collect()
}

/// Two ramps that meet at the top.
fn crest(random: &mut Rng) -> Vec<Part> {
    let (pitch, length) = (random.between(8.0, 50.0), random.between(1.5, 2.6));
    let size = vec3(random.between(2.0, 4.0), 0.04, length);
    let (sin, cos) = pitch.to_radians().sin_cos();
    let ramp = |side: f32| {
        let middle = vec3(0.0, sin, side * cos) * (length / 2.0);
        turned(block(size, middle), side * pitch, 0.0)
    };
    vec![ramp(-1.0), ramp(1.0)]
}
