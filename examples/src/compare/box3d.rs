//! Box3D's mover, which its user assembles from three calls.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Refused, build};
use avoidance_core::glam::Vec3;
use boxddd::{CollisionPlane, QueryFilter};

use super::timing::Entrant;
use super::walks::{HEIGHT, RADIUS};
use crate::ports::box3d::{Box3d, to_glam};

/// Rounds of collide, solve and cast.
const ROUNDS: usize = 5;
/// With 8 planes, it goes through the walls of dense meshes.
const PLANES: usize = 64;
/// A round that moves less than this is the last.
const SETTLED: f32 = 0.01;

pub fn mover(scene: &Scene) -> Result<Entrant, Refused> {
    let engine = build::<Box3d>(scene)?;
    let mut planes = Vec::with_capacity(PLANES);
    Ok(Box::new(move |heat| {
        // A refused move goes nowhere, which the judge counts as a stall.
        heat.slide(|from, by| slide(engine.world(), &mut planes, from, by).unwrap_or(from));
    }))
}

fn slide(
    world: &boxddd::World,
    planes: &mut Vec<CollisionPlane>,
    mut position: Vec3,
    displacement: Vec3,
) -> boxddd::Result<Vec3> {
    let mover = boxddd::Capsule::new([0.0, RADIUS, 0.0], [0.0, HEIGHT - RADIUS, 0.0], RADIUS);
    let filter = QueryFilter::default();
    let target = position + displacement;
    for _ in 0..ROUNDS {
        planes.clear();
        world.visit_collide_mover(position.to_array(), &mover, filter, |found| {
            planes.push(CollisionPlane {
                plane: found.plane,
                push_limit: f32::MAX,
                push: 0.0,
                clip_velocity: true,
            });
            planes.len() < PLANES
        })?;
        let mut step = target - position;
        if !planes.is_empty() {
            step = to_glam(boxddd::solve_planes(step.to_array(), planes)?.delta);
        }
        step *= world.cast_mover(position.to_array(), &mover, step.to_array(), filter)?;
        position += step;
        if step.length_squared() < SETTLED * SETTLED {
            break;
        }
    }
    Ok(position)
}
