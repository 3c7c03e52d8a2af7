//! The shapes and poses round a character at rest.

use std::ops::ControlFlow;

use avoidance_core::glam::{Vec3, Vec3A};

use super::super::colliders::Colliders;
use super::super::convert::to_parry;
use super::super::parry3d::bounding_volume::Aabb;
use super::super::parry3d::math::Pose;
use super::super::parry3d::shape::{Shape, TypedShape};
use super::HeldShape;
use crate::tolerances::QUERY_AABB_ROUNDING;

/// In the order of the broad phase. Another order counts as a change.
#[derive(Default)]
pub(in super::super) struct Snapshot(Vec<(HeldShape, Pose)>);

impl Snapshot {
    /// [`PhysicsQuery::is_unchanged`](avoidance_core::PhysicsQuery::is_unchanged).
    pub fn renew<C: Colliders>(
        &mut self,
        colliders: &C,
        (low, high): (Vec3, Vec3),
        visit: &mut dyn FnMut(C::Id),
    ) -> bool {
        let (low, high) = (Vec3A::from(low), Vec3A::from(high));
        // As much as any query in the box adds to its own.
        let rounding = (low.abs().max(high.abs()) * QUERY_AABB_ROUNDING).element_sum();
        let aabb = Aabb::new(to_parry(low - rounding), to_parry(high + rounding));
        let (mut count, mut is_same) = (0, true);
        colliders.near(&aabb, &mut |collider, pose, shape| {
            if !(self.0.get(count)).is_some_and(|it| it.0.is(shape) && it.1 == *pose) {
                is_same = false;
                self.0.truncate(count);
                let shared = colliders
                    .shared_shape(collider)
                    .filter(|_| can_be_held(shape));
                let Some(held) = shared.and_then(|it| HeldShape::new(it, shape)) else {
                    return ControlFlow::Break(());
                };
                self.0.push((held, *pose));
            }
            count += 1;
            visit(collider);
            ControlFlow::Continue(())
        });
        is_same &= count == self.0.len();
        self.0.truncate(count);
        is_same
    }
}

/// A custom shape can change by itself. Voxels are edited in place, and each edit would copy a grid that is held.
fn can_be_held(shape: &dyn Shape) -> bool {
    match shape.as_typed_shape() {
        TypedShape::Custom(_) | TypedShape::Voxels(_) => false,
        TypedShape::Compound(parts) => parts.shapes().iter().all(|it| can_be_held(&*it.1)),
        _ => true,
    }
}
