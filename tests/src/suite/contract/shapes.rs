//! The clauses that are tested on every shape.

use avoidance_core::glam::{Vec3, vec3};

use super::Clause;
use super::sample::{Figure, Sampling};
use crate::scene::{Collider, Shape};
use crate::suite::exam::Aspect;
use crate::suite::specimens::specimens;
use crate::{Ability, Scene};
use Aspect::{Focus, Length, Normal, Pieces, Point};
use Sampling::{Apart, Approach, Close, Deep, Grazing, Leaving, Short, Sunk};

const FIGURES: &[Figure] = &[Figure::Upright, Figure::Tilted, Figure::Sphere];
const GEOMETRY: &[Aspect] = &[Length, Normal, Point];

/// Off the origin, so that a local point shows, and on the grid of the voxel specimen.
const HOME: Vec3 = vec3(3.0, -1.5, 4.5);
const FAR: Vec3 = vec3(4998.0, 300.0, -3003.0);
const TURN: Vec3 = vec3(25.0, 40.0, -55.0);

const PLAIN: [(&str, &[Aspect], &[Sampling]); 12] = [
    ("cast_hits", &[], &[Approach]),
    ("cast_ends_at_its_distance", &[], &[Short]),
    ("cast_leaves_freely", &[], &[Leaving]),
    ("cast_distance", &[Length], &[Approach]),
    ("cast_normal", &[Normal], &[Approach]),
    ("cast_point", &[Point], &[Approach]),
    ("cast_from_close_by", GEOMETRY, &[Close]),
    ("overlap_is_found", &[], &[Sunk, Apart]),
    ("overlap_depth", &[Length], &[Sunk]),
    ("overlap_normal", &[Normal], &[Sunk]),
    ("overlap_point", &[Point], &[Sunk]),
    ("focus", &[Length, Focus], &[Approach, Sunk]),
];

pub(super) fn clauses() -> Vec<Clause> {
    let specimens = specimens().into_iter();
    let mut clauses: Vec<_> = specimens
        .flat_map(|(name, shape)| of(name, shape))
        .collect();
    clauses.sort_by(|a, b| a.name.cmp(&b.name));
    clauses
}

fn of(specimen: &str, shape: Shape) -> Vec<Clause> {
    let has_pieces = matches!(
        shape,
        Shape::Mesh(_) | Shape::Heightfield(_) | Shape::Compound { .. }
    );
    let collider = Collider::new(shape).at(HOME).named(specimen);
    let clause = |name, aspects, samplings| Clause {
        name: format!("{name}::{specimen}"),
        aspects,
        world: Scene::of([collider.clone()]),
        samplings,
        figures: FIGURES,
    };
    let mut turned = clause("world_space", GEOMETRY, &[Approach, Sunk]);
    turned.world.colliders[0].rotation = TURN;
    let mut far = clause("far_from_the_origin", GEOMETRY, &[Approach, Sunk]);
    far.world.colliders[0].position = FAR;
    let mut thin = clause("thin_capsules", &[Length], &[Approach, Apart]);
    thin.figures = &[Figure::Needle, Figure::Speck];
    let mut deep = clause("deep_overlap", &[Length, Normal], &[Deep]);
    deep.world.needs.push(Ability::DeepOverlaps);
    let mut grazes = clause("cast_grazes", &[Length, Normal], &[Grazing]);
    grazes.world.needs.push(Ability::GrazingCasts);
    let mut pieces = clause("contact_per_piece", &[Pieces], &[Sunk]);
    pieces.world.needs.push(Ability::ContactPerPiece);

    let plain = PLAIN.map(|(name, aspects, samplings)| clause(name, aspects, samplings));
    let special = [turned, far, thin, deep, grazes].into_iter();
    (special.chain(plain).chain(has_pieces.then_some(pieces))).collect()
}
