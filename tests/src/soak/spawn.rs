//! Finds clear places to stand on a level.

use avoidance_core::glam::{DVec3, Vec3};
use fastrand::Rng;

use crate::oracle::{Oracle, Pill};
use crate::scene::{Scene, Shape};

/// Most levels give a start within a few tries.
const MAX_TRIES: usize = 2_000;
/// The cosine of the steepest face to start on, 60°.
const FLAT_ENOUGH: f64 = 0.5;
/// How often a face that is wound downward is taken.
const BACK_SHARE: f32 = 0.15;

/// Picks random starts on the floors of a level.
#[derive(Debug)]
pub struct Spawner<'a> {
    level: &'a Scene,
    /// Triangles that face up or down, in the scene's coordinates.
    floors: Vec<[DVec3; 3]>,
    /// The area of each floor and all before it.
    areas: Vec<f64>,
}

impl<'a> Spawner<'a> {
    /// A spawner for the colliders of `level` as they stand before its first tick.
    pub fn new(level: &'a Scene) -> Self {
        let up = level.up.as_dvec3().normalize();
        let (mut floors, mut areas, mut total) = (Vec::new(), Vec::new(), 0.0);
        for collider in &level.colliders {
            let pose = collider.pose();
            let place = |point: Vec3| (pose.rotation * point + pose.position).as_dvec3();
            each_face(&collider.shape, &mut |corners| {
                let [a, b, c] = corners.map(place);
                let across = (b - a).cross(c - a);
                if across.dot(up).abs() > FLAT_ENOUGH * across.length() {
                    total += across.length();
                    floors.push([a, b, c]);
                    areas.push(total);
                }
            });
        }
        Self {
            level,
            floors,
            areas,
        }
    }

    /// The lower tip of a capsule that is clear and just over a floor, in the scene's coordinates.
    /// `None` if there seems to be no such place. `oracle` is that of the same level.
    pub fn pick(&self, oracle: &Oracle, random: &mut Rng) -> Option<Vec3> {
        let (level, frame) = (self.level, &self.level.frame);
        let total = *self.areas.last()?;
        let up = level.up.normalize();
        let (radius, height) = (level.radius * frame.scale, level.height * frame.scale);
        let axis = frame
            .direction(level.axis.unwrap_or(up))
            .as_dvec3()
            .normalize();
        (0..MAX_TRIES).find_map(|_| {
            // By area the open floors get their share, and by count the stairs and the clutter.
            let floor = match random.bool() {
                true => {
                    let share = random.f64() * total;
                    self.areas.partition_point(|&area| area < share)
                }
                false => random.usize(..self.floors.len()),
            };
            // The back of a ceiling is outside the level, unless the level is wound the other way.
            let [a, b, c] = self.floors[floor];
            if (b - a).cross(c - a).dot(up.as_dvec3()) < 0.0 && random.f32() > BACK_SHARE {
                return None;
            }
            let point = point_in(self.floors[floor], random).as_vec3();
            let start = point + up * level.radius * (2.0 * random.f32());
            let tip = frame.point(start).as_dvec3();
            let pill = Pill::standing(tip, axis, radius.into(), height.into());
            oracle.deepest(&pill).is_none().then_some(start)
        })
    }
}

fn point_in([a, b, c]: [DVec3; 3], random: &mut Rng) -> DVec3 {
    a.lerp(b.lerp(c, random.f64()), random.f64().sqrt())
}

/// Triangles on or just under the surface of `shape`.
fn each_face(shape: &Shape, visit: &mut dyn FnMut([Vec3; 3])) {
    shape.each_outline(&mut |points| match *points {
        [a, b, c] => visit([a, b, c]),
        _ => {
            let by_height = |a: &&Vec3, b: &&Vec3| a.y.total_cmp(&b.y);
            let top = points.iter().max_by(by_height).map_or(0.0, |top| top.y);
            let (min, max) = points
                .iter()
                .fold((Vec3::MAX, Vec3::MIN), |(min, max), &it| {
                    (min.min(it), max.max(it))
                });
            let (near, far) = (min.with_y(top), max.with_y(top));
            visit([near, far, near.with_x(far.x)]);
            visit([near, near.with_z(far.z), far]);
        }
    });
}
