//! Tells the walls near a member from what it can walk up or step onto.

use glam::Vec3;

use super::planes::Plane;
use crate::geometry::Capsule;
use crate::geometry::answers::compare_vectors;
use crate::support::math::sin_cos;
use crate::{CharacterConfig, CharacterState, Overlap, PhysicsQuery};

/// The head glides under a ceiling that is within 45° of level.
const CEILING_UP_DOT: f32 = -core::f32::consts::FRAC_1_SQRT_2;

/// A piece of the world that is too steep to walk up.
#[derive(Clone, Copy)]
pub(super) struct WallPiece {
    pub plane: Plane,
    /// If it is met below the step limit: a point just over that limit, just outside its plane.
    over_a_step: Option<Vec3>,
}

impl WallPiece {
    /// The piece at `overlap`, which is `gap` from the member, unless that cannot be a wall.
    pub fn at<Id>(
        overlap: &Overlap<Id>,
        gap: f32,
        config: &CharacterConfig,
        state: &CharacterState,
    ) -> Option<Self> {
        let (up, padding) = (state.up, config.mover.padding);
        let base = state.ground.map_or(state.position, |it| it.point);
        let under_limit = config.max_step - (overlap.point - base).dot(up);
        let (up_dot, is_low) = (overlap.normal.dot(up), under_limit >= 0.0 && !config.planar);
        let is_steep = || up_dot <= 0.0 || f64::from(up_dot) < sin_cos(config.max_slope.into()).1;
        // A low piece costs a query, so it counts only once it holds the member up.
        let may_be_wall = || (!is_low || gap <= padding) && up_dot > CEILING_UP_DOT && is_steep();
        if !config.planar && !may_be_wall() {
            return None;
        }
        let plane = Plane::facing(overlap.normal, gap, up)?;
        let over_a_step = is_low.then(|| {
            let uphill = up.reject_from_normalized(overlap.normal);
            // Some engines report no overlap for a sphere whose centre is on a surface.
            let outside = overlap.point + overlap.normal * (padding / 2.0);
            outside + uphill * ((under_limit + 2.0 * padding) / uphill.length_squared())
        });
        Some(Self { plane, over_a_step })
    }

    /// Whether it is nearer than `other`, in an order that does not depend on the engine's.
    pub fn precedes(&self, other: &Self) -> bool {
        let top = |piece: &Self| piece.over_a_step.unwrap_or(Vec3::NEG_INFINITY);
        (self.plane.gap.total_cmp(&other.plane.gap))
            .then(compare_vectors(self.plane.normal, other.plane.normal))
            .then(compare_vectors(top(self), top(other)))
            .is_lt()
    }

    /// Whether it rises past the step limit. A round foot meets a steep slope lower than that, and a
    /// short character meets even a wall there.
    pub fn is_wall(&self, world: &impl PhysicsQuery, config: &CharacterConfig) -> bool {
        self.over_a_step.is_none_or(|point| {
            let (probe, mut is_met) =
                (Capsule::new(point, Vec3::ZERO, config.mover.padding), false);
            world.overlap_capsule(&probe, &mut |_| is_met = true);
            is_met
        })
    }
}
