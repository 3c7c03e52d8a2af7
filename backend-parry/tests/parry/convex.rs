//! Each convex shape against a reference that uses only its support function.

use avoidance_parry::glam::{DQuat, DVec3, Vec3};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Capsule, Collider, World};

use crate::random::{Random, cast, overlaps, world_of};

/// A tenth of what the contract allows.
const TOLERANCE: f64 = 2e-5;

/// The hull of some horizontal discs, grown by a border. A disc of no radius is a point.
struct Reference {
    discs: Vec<(Vec3, f32)>,
    border: f32,
    rotation: DQuat,
    position: DVec3,
}

impl Reference {
    /// The gap between the shape and `capsule` along the unit `normal`. The greatest over all normals
    /// is their distance, or minus their penetration depth.
    fn gap(&self, capsule: &Capsule, normal: DVec3) -> f64 {
        let local = self.rotation.inverse() * normal;
        let reach = |&(center, radius): &(Vec3, f32)| {
            local.dot(center.as_dvec3()) + f64::from(radius) * local.x.hypot(local.z)
        };
        normal.dot(capsule.exact_center() - self.position)
            - normal.dot(capsule.half_axis().as_dvec3()).abs()
            - self.discs.iter().map(reach).fold(f64::MIN, f64::max)
            - f64::from(self.border + capsule.radius())
    }

    /// The greatest gap that a random search finds, starting from `normal`.
    fn best_gap(&self, capsule: &Capsule, mut normal: DVec3) -> f64 {
        let (mut random, mut best) = (Random::new(1), self.gap(capsule, normal));
        for step in 0..400 {
            let other =
                (normal + random.vector().as_dvec3() * 4.0 * 0.5_f64.powi(step % 20)).normalize();
            let gap = self.gap(capsule, other);
            if gap > best {
                (best, normal) = (gap, other);
            }
        }
        best
    }
}

fn random_case(random: &mut Random) -> (World, Reference, Capsule) {
    let scale = random.pick([0.1, 1.0, 1.0, 10.0]);
    let Vec3 {
        x: radius,
        y: half,
        z: depth,
    } = (random.vector().abs() + 0.125) * scale;
    let border = random.pick([0.0, 0.0, 0.25]);
    let rims = |top| vec![(Vec3::Y * -half, radius), (Vec3::Y * half, top)];
    let corners = (0..8)
        .map(|i| Vec3::from_array([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 })));
    let corners: Vec<_> = corners
        .map(|sign| sign * Vec3::new(radius, half, depth))
        .collect();
    let points = |points: &[Vec3]| points.iter().map(|&point| (point, 0.0)).collect();
    let (shape, discs) = match (random.0.u32(..5), border > 0.0) {
        (0, false) => (SharedShape::cylinder(half, radius), rims(radius)),
        (0, true) => (
            SharedShape::round_cylinder(half, radius, border),
            rims(radius),
        ),
        (1, false) => (SharedShape::cone(half, radius), rims(0.0)),
        (1, true) => (SharedShape::round_cone(half, radius, border), rims(0.0)),
        (2, false) => (SharedShape::cuboid(radius, half, depth), points(&corners)),
        (2, true) => (
            SharedShape::round_cuboid(radius, half, depth, border),
            points(&corners),
        ),
        _ => {
            let extra = random.pick([0, 3, 40]);
            let mut cloud = corners[..random.pick([5, 8])].to_vec();
            cloud.extend((0..extra).map(|_| random.direction() * scale));
            let shape = SharedShape::round_convex_hull(&cloud, border).unwrap();
            let hull = &shape.as_round_convex_polyhedron().unwrap().inner_shape;
            let discs = points(hull.points());
            (
                if border > 0.0 {
                    shape
                } else {
                    SharedShape::new(hull.clone())
                },
                discs,
            )
        }
    };
    let (position, rotation) = (
        random.vector() * random.pick([0.0, 5000.0]),
        random.rotation(),
    );
    let offset = random.vector() * (scale + 0.5) * random.pick([0.01, 1.0, 1.0, 2.0]);
    let reference = Reference {
        discs,
        border,
        rotation: rotation.as_dquat().normalize(),
        position: position.as_dvec3(),
    };
    let world = world_of([Collider::new(shape)
        .with_position(position)
        .with_rotation(rotation)]);
    (
        world,
        reference,
        random.capsule(position).translated(offset),
    )
}

#[test]
fn overlaps_give_the_least_penetration_at_any_depth() {
    let (mut shallow, mut deep) = (0, 0);
    for seed in 0..12_000 {
        let (world, reference, capsule) = random_case(&mut Random::new(seed));
        // So wide that it always overlaps, to have the distance measured too.
        let capsule = capsule.with_radius(40.0);
        let [overlap] = overlaps(&world, &capsule)[..] else {
            panic!("seed {seed}: not one overlap")
        };
        let (normal, depth) = (
            overlap.normal.as_dvec3().normalize(),
            f64::from(overlap.depth),
        );
        let errors = [
            reference.gap(&capsule, normal),
            reference.best_gap(&capsule, normal),
        ]
        .map(|gap| (gap + depth).abs());
        assert!(
            errors.iter().all(|&error| error < TOLERANCE),
            "seed {seed}: {errors:?}, {overlap:?}"
        );
        let at_point = Capsule::new(overlap.point, Vec3::ZERO, 0.0);
        let off_surface = reference.best_gap(&at_point, normal).abs();
        assert!(
            off_surface < TOLERANCE + f64::from(overlap.point.length() * f32::EPSILON),
            "seed {seed}: {off_surface}"
        );
        *(if depth > 40.0 {
            &mut deep
        } else {
            &mut shallow
        }) += 1;
    }
    assert!(
        shallow > 3_000 && deep > 3_000,
        "{shallow} shallow, {deep} deep"
    );
}

#[test]
fn casts_stop_at_a_touch_and_miss_nothing() {
    let mut hits = 0;
    for seed in 0..8_000 {
        let mut random = Random::new(seed);
        let (world, reference, aim) = random_case(&mut random);
        let direction = random.direction();
        let start = aim.translated(direction * -64.0);
        let Some(hit) = cast(&world, &start, direction, 128.0) else {
            let depth = overlaps(&world, &aim).first().map_or(0.0, |it| it.depth);
            assert!(
                f64::from(depth) < TOLERANCE,
                "seed {seed}: passed {depth} deep"
            );
            continue;
        };
        // With the shape behind a plane that the capsule only now reaches, no hit came earlier.
        let (end, normal) = (
            start.translated(direction * hit.distance),
            hit.normal.as_dvec3().normalize(),
        );
        let gaps = [
            reference.gap(&end, normal),
            reference.best_gap(&end, normal),
        ];
        assert!(
            gaps.iter().all(|gap| gap.abs() < TOLERANCE),
            "seed {seed}: {gaps:?}"
        );
        assert!(hit.normal.dot(direction) <= 1e-6, "seed {seed}");
        hits += 1;
    }
    assert!(hits > 3_000, "{hits} hits");
}

#[test]
fn the_side_of_a_cylinder_and_of_a_hull_give_steady_horizontal_normals() {
    let prism: Vec<_> = [-3.0, 3.0]
        .into_iter()
        .flat_map(|y| [[2.0, y, -9.0], [2.0, y, 9.0], [-4.0, y, 0.0]])
        .map(Vec3::from)
        .collect();
    let hull = world_of([SharedShape::convex_hull(&prism).unwrap()]);
    let cylinder = world_of([SharedShape::cylinder(3.0, 2.0)]);
    let mut random = Random::new(1);
    for _ in 0..2_000 {
        let Vec3 { x: angle, y, z } = random.vector() * 3.0;
        let outward = Vec3::new(angle.cos(), 0.0, angle.sin());
        let normal_at =
            |world, center| overlaps(world, &Capsule::new(center, Vec3::Y * 0.5, 0.4))[0].normal;
        assert_eq!(normal_at(&hull, Vec3::new(2.39, y, z)), Vec3::X);
        let normal = normal_at(&cylinder, (outward * 2.39).with_y(y));
        assert!(
            normal.y == 0.0 && normal.abs_diff_eq(outward, 1e-6),
            "{normal}"
        );
    }
}
