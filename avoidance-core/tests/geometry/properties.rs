use avoidance_core::geometry::{
    Axis, Capsule, Cuboid, HalfSpace, Obstacle, Rounded, Segment, Separation, Sphere, Triangle,
};
use avoidance_core::glam::{DVec3, Quat, Vec3};
use fastrand::Rng;

use crate::oracle::{Body, least, to_segment};

/// A micron, in a world in metres.
const TOLERANCE: f64 = 1e-6;

struct Boxed(Box<dyn Obstacle>);

impl Obstacle for Boxed {
    fn separation(&self, axis: &Axis) -> Separation {
        self.0.separation(axis)
    }
}

/// One shape, as the library and the oracle know it, and a capsule near its surface.
struct Case {
    shape: Boxed,
    body: Body,
    capsule: Capsule,
    /// The length of a metre.
    unit: f64,
}

/// Half of the draws lie on a coarse grid, where things are parallel, coincide and just touch.
struct Draw {
    rng: Rng,
    on_grid: bool,
}

impl Draw {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            on_grid: seed.is_multiple_of(2),
        }
    }

    fn vector(&mut self) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| match self.on_grid {
            true => f64::from(self.rng.i32(-2..=2)) / 2.0,
            false => self.rng.f64() * 2.0 - 1.0,
        }))
    }

    fn direction(&mut self) -> DVec3 {
        self.vector().normalize_or(DVec3::Y)
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// A shape of about `size` round `at`, and a point on or in it.
    fn shape(&mut self, at: DVec3, size: f64, unit: f64) -> (Box<dyn Obstacle>, Body, DVec3) {
        let [a, b, c] = [(); 3].map(|()| at + self.vector() * size);
        let share = self.vector().abs();
        let radius = (unit * self.one_of(&[0.0, 0.25, 2.0])) as f32;
        match self.rng.u32(..7) {
            0..=2 => {
                let thickness = self.one_of(&[1.0, 1.0, 1.0, 1e-4, 1e-8, 1e-12, 0.0]);
                let c = a.lerp(b, share.z * 2.0).lerp(c, thickness);
                (
                    Box::new(Triangle::new(a, b, c)),
                    Body::Triangle([a, b, c]),
                    a.lerp(b, share.x).lerp(c, share.y),
                )
            }
            3 | 4 => {
                let extents = self.vector().abs() * size + unit / 1024.0;
                let turned = Quat::from_scaled_axis(self.vector().as_vec3() * 3.0);
                let rotation = self.one_of(&[Quat::IDENTITY, turned]);
                let exact = rotation.as_dquat().normalize();
                let ways = DVec3::AXES.map(|axis| exact * (axis * extents));
                let inside = (self.vector() * 2.0).clamp(DVec3::NEG_ONE, DVec3::ONE) * extents;
                (
                    Box::new(Cuboid::new(at, extents).with_rotation(rotation)),
                    Body::Cuboid(at, ways),
                    at + exact * inside,
                )
            }
            5 => (
                Box::new(Rounded::new(Segment::new(a, b), radius)),
                Body::Capsule(a, b, radius.into()),
                a.lerp(b, share.x),
            ),
            _ if self.rng.bool() => (
                Box::new(Sphere::new(a, radius)),
                Body::Capsule(a, a, radius.into()),
                a,
            ),
            _ => {
                let normal = self.direction();
                (
                    Box::new(HalfSpace::new(a, normal * 3.0)),
                    Body::HalfSpace(a, normal),
                    a,
                )
            }
        }
    }

    fn case(&mut self) -> Case {
        let unit = self.one_of(&[1.0, 1.0, 100.0]);
        let at = self.vector() * unit * self.one_of(&[0.0, 5000.0]);
        let size = unit * self.one_of(&[1.0 / 64.0, 1.0, 1.0, 32.0, 1024.0]);
        let (shape, body, anchor) = self.shape(at, size, unit);
        let center = anchor + self.vector() * unit * self.one_of(&[0.0, 0.5, 2.0]);
        let tilted = self.vector();
        let half = self.one_of(&[DVec3::ZERO, DVec3::Y * 0.5, tilted]) * unit;
        let radius = unit * self.one_of(&[0.001, 0.4, 0.5]);
        let capsule = Capsule::new(center.as_vec3(), half.as_vec3(), radius as f32)
            .translated((center - center.as_vec3().as_dvec3()).as_vec3());
        Case {
            shape: Boxed(shape),
            body,
            capsule,
            unit,
        }
    }
}

#[test]
fn separations_match_the_oracle() {
    let mut deep = 0;
    for seed in 0..20_000 {
        let mut draw = Draw::new(seed);
        let Case {
            shape,
            body,
            capsule,
            unit,
        } = draw.case();
        let (Axis { center, half }, tolerance) = (Axis::from(&capsule), TOLERANCE * unit);
        let found = shape.separation(&Axis { center, half });
        let clearance = |normal: DVec3| -body.reach(center, normal) - normal.dot(half).abs();
        let check = |what, error: f64| {
            assert!(
                error < tolerance,
                "seed {seed}: {what} is off by {error}: {found:?}, {body:?}, {capsule:?}"
            )
        };
        check("the normal's length", (found.normal.length() - 1.0).abs());
        check("the point", body.distance(found.point));
        // Across a kilometre, the normal's last digits add up.
        check(
            "the plane",
            (clearance(found.normal) - found.distance).abs() / 100.0,
        );

        let expected = body.axis_distance(center, half);
        if !body.is_deep(expected, tolerance) {
            check("the distance", (found.distance - expected).abs());
            let on_axis = found.point + found.normal * found.distance;
            check(
                "the nearest point",
                to_segment(on_axis, center - half, center + half),
            );
            continue;
        }
        deep += 1;
        check("the sign", found.distance - expected);
        if let Body::Triangle(_) = body {
            check("the side", found.normal.dot(found.point - center));
        } else {
            let best = (0..200)
                .map(|_| clearance(draw.direction()))
                .fold(f64::MIN, f64::max);
            check("the depth", best - found.distance);
        }
    }
    assert!((2_000..18_000).contains(&deep), "{deep} deep cases");
}

#[test]
fn sweeps_stop_at_the_first_touch() {
    let (mut hits, mut misses) = (0, 0);
    for seed in 0..4_000 {
        let mut draw = Draw::new(seed);
        let Case {
            shape,
            body,
            capsule,
            unit,
        } = draw.case();
        let direction = draw.direction().as_vec3();
        let back = (unit * draw.one_of(&[1.0, 4.0, 10_000.0])) as f32;
        let capsule = capsule.translated(direction * -back);
        let (axis, tolerance) = (Axis::from(&capsule), TOLERANCE * unit);
        let gap = |travel: f64| {
            body.axis_distance(axis.center + direction.as_dvec3() * travel, axis.half)
                - f64::from(capsule.radius())
        };
        let Some(hit) = shape.sweep(&capsule, direction, 1.5 * back, ()) else {
            misses += 1;
            let nearest = least(|share| gap(share * f64::from(1.5 * back)));
            assert!(nearest > -tolerance, "seed {seed}: missed by {nearest}");
            continue;
        };
        assert_eq!(
            shape.sweep(&capsule, direction, hit.distance, ()),
            Some(hit),
            "seed {seed}"
        );
        let (travel, step) = (
            f64::from(hit.distance),
            f64::from(2.0 * f32::EPSILON * hit.distance),
        );
        assert!(
            gap(travel) < tolerance + step,
            "seed {seed}: early, {hit:?}"
        );
        if travel > 0.0 {
            hits += 1;
            let nearest = least(|share| gap(share * (travel - step)));
            assert!(nearest > -tolerance, "seed {seed}: late by {nearest}");
            assert!(hit.normal.dot(direction) < 1e-3, "seed {seed}: {hit:?}");
        }
    }
    assert!(hits > 1_000 && misses > 500, "{hits} hits, {misses} misses");
}

#[test]
fn casts_that_barely_clip_a_shape_hit_it_and_those_that_barely_pass_do_not() {
    let mut tried = 0;
    for seed in 0..20_000 {
        let mut draw = Draw::new(seed);
        let Case {
            shape,
            body,
            capsule,
            unit,
        } = draw.case();
        let found = shape.separation(&(&capsule).into());
        if found.distance < 0.01 * unit || matches!(body, Body::HalfSpace(..)) {
            continue;
        }
        // Along the tangent, the capsule is nearest to the shape just where it stands now.
        let tangent = found.normal.cross(draw.direction()).try_normalize();
        let Some(direction) = tangent.filter(|it| it.dot(found.normal).abs() < 1e-9) else {
            continue;
        };
        let (direction, reach): (Vec3, f32) = (direction.as_vec3(), 4.0 * unit as f32);
        let cast = |clip: f64| {
            let grazing = capsule.with_radius((found.distance + clip * unit) as f32);
            shape.sweep(
                &grazing.translated(direction * -reach),
                direction,
                2.0 * reach,
                (),
            )
        };
        assert!(cast(1e-5).is_some() && cast(-1e-5).is_none(), "seed {seed}");
        tried += 1;
    }
    assert!(tried > 5_000, "{tried} cases");
}
