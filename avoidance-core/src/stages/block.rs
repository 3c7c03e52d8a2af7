//! Stage 1, block: cast a thinner capsule, then give the padding back along the hit's normal.

use core::fmt::Debug;

use glam::DVec3;

use super::{ContactSet, MoveContext, NearContact};
use crate::support::math::sqrt;

/// A straight part of a move.
#[derive(Clone, Copy)]
pub(crate) struct PathSegment {
    pub from: DVec3,
    pub direction: DVec3,
    pub length: f64,
}

impl PathSegment {
    #[inline]
    pub fn between(from: DVec3, to: DVec3) -> Self {
        let (direction, length) = (to - from).normalize_and_length();
        Self {
            from,
            direction,
            length,
        }
    }

    #[inline]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.from + self.direction * distance
    }
}

/// A place on a segment that the capsule's axis can reach, but where the full capsule is too deep.
#[derive(Clone, Copy)]
pub(crate) struct Obstruction<Id> {
    pub distance: f64,
    pub near: NearContact<Id>,
}

/// How far to step back from an edge, as a multiple of the least that clears it. Past 1, the stop
/// is also clear of a post or a ball, and still near enough to measure it.
const STEP_BACK_FROM_EDGE: f64 = 1.4;

impl<Id: Copy + Eq + Debug> Obstruction<Id> {
    /// How far along `segment` the full capsule only touches the obstacle. The way back is part of what
    /// was cast, so it cannot lead through anything.
    pub fn stop(&self, context: &MoveContext<Id>, segment: &PathSegment) -> f64 {
        let depth = self.near.depth();
        let facing = -self.near.normal().dot(segment.direction);
        let reach = (context.radius - depth).max(0.0);
        let beside_squared = reach * reach * (1.0 - facing * facing);
        let from_edge = sqrt(context.radius * context.radius - beside_squared) - reach * facing;
        let mut back = STEP_BACK_FROM_EDGE * from_edge;
        if facing * back > depth {
            back = depth / facing;
        }
        (self.distance - back).max(0.0)
    }
}

/// Casts the thin capsule along `segment`, which starts at `from`.
pub(crate) fn block<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    from: &ContactSet<Id>,
    segment: &PathSegment,
) -> Option<Obstruction<Id>> {
    // Engines may skip what a cast touches at its start, so cast only a radius known to be clear.
    let thinner_by = context.padding.max(from.depth() + context.tolerance);
    if let Some(&near) = from
        .contacts
        .first()
        .filter(|_| thinner_by >= context.radius)
    {
        return Some(Obstruction {
            distance: 0.0,
            near,
        });
    }
    cast(context, segment, thinner_by)
}

/// Casts a capsule that is `thinner_by` than the full one.
pub(crate) fn cast<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    segment: &PathSegment,
    thinner_by: f64,
) -> Option<Obstruction<Id>> {
    debug_assert!(
        thinner_by > 0.0,
        "a cast must start clear of what the capsule rests on"
    );
    let thin = context.capsule_at(segment.from, context.radius - thinner_by);
    let direction = segment.direction.as_vec3();
    let hit = (context.world).capsule_cast(&thin, direction, segment.length as f32, &|_| true)?;
    // A hit at the very start may carry any geometry.
    let meaningful = hit.distance > 0.0 && hit.normal.is_normalized();
    Some(Obstruction {
        distance: f64::from(hit.distance).max(0.0).min(segment.length),
        near: NearContact {
            collider: hit.collider,
            depth: thinner_by as f32,
            point: if meaningful { hit.point } else { thin.center() },
            normal: if meaningful { hit.normal } else { -direction },
            is_face: false,
        },
    })
}

/// Whether a segment is so short that, with both ends clear, the thin capsule can hit nothing between.
#[inline]
pub(crate) fn needs_no_cast<Id>(context: &MoveContext<Id>, segment: &PathSegment) -> bool {
    // Midway, an edge that both ends clear is at most length² / 8 radius deep: half the padding.
    segment.length * segment.length <= 4.0 * context.radius * context.padding
        && segment.length < context.radius - context.padding
}
