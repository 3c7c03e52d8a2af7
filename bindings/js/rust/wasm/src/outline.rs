//! The lines by which a shape is drawn. A rounded shape is drawn without its border.

use avoidance_parry::glam::{Vec2, Vec3};
use avoidance_parry::parry3d::shape::{Capsule, ConvexPolyhedron, Triangle, TypedShape};
use wasm_bindgen::prelude::*;

use crate::shape::RawShape;

/// A circle has this many sides, and each turns by the cosine and sine of 15°.
const SIDES: usize = 24;
const TURN: Vec2 = Vec2::new(0.965_925_8, 0.258_819_04);
/// A half-space is drawn as a disc of this radius.
const PLANE_RADIUS: f32 = 10.0;

#[wasm_bindgen]
impl RawShape {
    /// Both ends of each line, as x, y, z.
    pub fn outline(&self) -> Vec<f32> {
        let mut lines = Lines(Vec::new());
        match self.0.as_typed_shape() {
            TypedShape::Cuboid(it) => lines.cuboid(it.half_extents),
            TypedShape::RoundCuboid(it) => lines.cuboid(it.inner_shape.half_extents),
            TypedShape::Ball(it) => lines.capsule(&Capsule::new_y(0.0, it.radius)),
            TypedShape::Capsule(it) => lines.capsule(it),
            TypedShape::Cylinder(it) => lines.tube(it.half_height, it.radius, it.radius),
            TypedShape::RoundCylinder(it) => {
                let it = it.inner_shape;
                lines.tube(it.half_height, it.radius, it.radius);
            }
            TypedShape::RoundCone(it) => {
                lines.tube(it.inner_shape.half_height, it.inner_shape.radius, 0.0)
            }
            TypedShape::ConvexPolyhedron(it) => lines.hull(it),
            TypedShape::RoundConvexPolyhedron(it) => lines.hull(&it.inner_shape),
            TypedShape::TriMesh(it) => it.triangles().for_each(|it| lines.triangle(it)),
            TypedShape::HeightField(it) => it.triangles().for_each(|it| lines.triangle(it)),
            TypedShape::HalfSpace(it) => {
                let (a, b) = it.normal.any_orthonormal_pair();
                lines.circle(Vec3::ZERO, a * PLANE_RADIUS, b * PLANE_RADIUS);
            }
            _ => {}
        }
        lines.0
    }
}

struct Lines(Vec<f32>);

impl Lines {
    fn line(&mut self, a: Vec3, b: Vec3) {
        self.0.extend_from_slice(&[a.x, a.y, a.z, b.x, b.y, b.z]);
    }

    fn triangle(&mut self, Triangle { a, b, c }: Triangle) {
        self.line(a, b);
        self.line(b, c);
        self.line(c, a);
    }

    fn circle(&mut self, center: Vec3, x: Vec3, y: Vec3) {
        let (mut at, point) = (Vec2::X, |at: Vec2| center + x * at.x + y * at.y);
        for _ in 0..SIDES {
            self.line(point(at), point(at.rotate(TURN)));
            at = at.rotate(TURN);
        }
    }

    fn cuboid(&mut self, half: Vec3) {
        for corner in [
            Vec3::ONE,
            Vec3::X * 2.0 - 1.0,
            Vec3::Y * 2.0 - 1.0,
            Vec3::Z * 2.0 - 1.0,
        ] {
            for axis in Vec3::AXES {
                self.line(corner * half, corner * half * (1.0 - 2.0 * axis));
            }
        }
    }

    fn tube(&mut self, half_height: f32, bottom: f32, top: f32) {
        let up = Vec3::Y * half_height;
        self.circle(-up, Vec3::X * bottom, Vec3::Z * bottom);
        self.circle(up, Vec3::X * top, Vec3::Z * top);
        for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            self.line(side * bottom - up, side * top + up);
        }
    }

    fn capsule(&mut self, &Capsule { segment, radius }: &Capsule) {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * radius);
        for end in [segment.a, segment.b] {
            self.circle(end, x, y);
            self.circle(end, y, z);
            self.circle(end, z, x);
        }
        for side in [x, z, -x, -z] {
            self.line(segment.a + side, segment.b + side);
        }
    }

    fn hull(&mut self, hull: &ConvexPolyhedron) {
        for edge in hull.edges() {
            let [a, b] = edge.vertices.map(|it| hull.points()[it as usize]);
            self.line(a, b);
        }
    }
}
