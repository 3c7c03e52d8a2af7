//! One example of each shape: lopsided, so that a swapped axis shows, and about 3 m across.

use avoidance_core::glam::{IVec3, Vec3, vec3};

use crate::scene::{Heightfield, Mesh, Part, Shape};

pub(super) fn specimens() -> Vec<(&'static str, Shape)> {
    let (radius, height) = (0.9, 2.6);
    let block = Shape::Box {
        size: vec3(3.0, 1.4, 2.2),
    };
    let (cylinder, cone) = (
        Shape::Cylinder { radius, height },
        Shape::Cone { radius, height },
    );
    vec![
        ("box", block.clone()),
        ("sphere", Shape::Sphere { radius: 1.3 }),
        ("capsule", Shape::Capsule { radius, height }),
        ("cylinder", cylinder.clone()),
        ("cone", cone.clone()),
        ("hull", rock()),
        ("rounded_box", block.rounded(0.2)),
        ("rounded_cylinder", cylinder.rounded(0.15)),
        ("rounded_cone", cone.rounded(0.1)),
        ("rounded_hull", rock().rounded(0.25)),
        ("mesh", folded_sheet()),
        ("heightfield", hills()),
        ("plane", Shape::Plane),
        ("voxels", blocks()),
        ("compound", table()),
    ]
}

fn rock() -> Shape {
    let points = vec![
        vec3(-1.4, -0.8, -1.0),
        vec3(1.5, -0.9, -0.7),
        vec3(1.1, -0.7, 1.2),
        vec3(-1.0, -1.0, 0.9),
        vec3(-0.6, 1.1, -0.4),
        vec3(0.8, 0.7, -0.5),
        vec3(0.1, 0.9, 0.8),
    ];
    Shape::Hull { points }
}

/// Open, so that both sides are met, and with a valley and a ridge.
fn folded_sheet() -> Shape {
    let profile = [(-1.8, 0.9), (-0.5, -0.6), (0.7, 0.7), (1.7, -0.3)];
    let across = |(x, y)| [vec3(x, y, -1.5), vec3(x + 0.2, y - 0.1, 1.4)];
    let strip = |left: u32| [[left, left + 1, left + 2], [left + 1, left + 3, left + 2]];
    let vertices = profile.into_iter().flat_map(across).collect();
    Mesh::new(vertices, [0, 2, 4].into_iter().flat_map(strip).collect()).into()
}

fn hills() -> Shape {
    let heights = vec![
        vec![0.0, 0.3, 0.1, -0.2, 0.0],
        vec![0.2, 0.9, 0.4, -0.4, 0.1],
        vec![-0.1, 0.2, -0.3, 0.5, 0.7],
        vec![0.3, 0.0, 0.1, 0.8, 0.2],
    ];
    Heightfield::new(vec3(5.0, 0.8, 4.0), heights).into()
}

fn blocks() -> Shape {
    let slab = (-2..2).flat_map(|x| (-1..2).map(move |z| IVec3::new(x, -1, z)));
    let tower = [[-2, 0, -1], [-2, 1, -1], [-1, 0, -1], [1, 0, 1]].map(IVec3::from);
    Shape::Voxels {
        size: Vec3::splat(0.75),
        cells: slab.chain(tower).collect(),
    }
}

/// Boxes only, so that it asks for no other shape.
fn table() -> Shape {
    let part = |size, position| Part::new(Shape::Box { size }, position, Vec3::ZERO);
    let parts = vec![
        part(vec3(3.0, 0.3, 2.0), vec3(0.0, 0.9, 0.0)),
        part(vec3(0.4, 1.8, 1.6), vec3(-1.1, 0.0, 0.1)),
        part(vec3(0.5, 1.8, 0.5), vec3(1.0, 0.0, -0.5)),
    ];
    Shape::Compound { parts }
}
