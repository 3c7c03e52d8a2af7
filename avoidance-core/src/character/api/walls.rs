//! The walls round a character, for a crowd that plans its strides before anyone steps.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::definition::Character;
use crate::character::context::ContactKind;
use crate::character::data::CharacterState;
use crate::character::ground::{Footing, Touch};
use crate::contract::{Overlap, PhysicsQuery};
use crate::stages::NearContact;
use crate::support::List;
use crate::tolerances::SAME_SIDE_COS;

/// The two sides of a passage and its end. The step itself meets any others.
pub(crate) const MAX_WALLS: usize = 3;

/// A wall of many triangles gives several overlaps, of which the nearest is kept.
const MAX_PIECES: usize = 12;

impl Character {
    /// The nearest walls within `margin` of the sound `state`, each with its normal and its gap. `see` is shown all
    /// that is so near.
    pub(crate) fn walls<Id: Copy + Eq + Debug>(
        &self,
        world: &dyn PhysicsQuery<ColliderId = Id>,
        state: &CharacterState,
        margin: f32,
        mut see: impl FnMut(&Overlap<Id>),
    ) -> List<(Vec3, f32), MAX_WALLS> {
        let (context, feet) = (self.context(world, state), state.exact_position());
        let footing = Footing {
            feet,
            ground: state.ground.as_ref(),
        };
        let is_sure =
            |it: &NearContact<_>| self.config.planar || context.is_sure_wall(it, &footing);
        let mut pieces = List::<_, MAX_PIECES>::new();
        world.overlap_capsule(
            &self.capsule(state).with_radius(self.radius + margin),
            &mut |overlap| {
                see(&overlap);
                let near = NearContact::new(&overlap, margin);
                let blocks = match context.kind(&near.contact()) {
                    ContactKind::Walkable | ContactKind::Ceiling => self.config.planar,
                    // A low piece costs a probe, so it counts only once it holds the character up.
                    _ => -near.depth() <= context.mover.padding || is_sure(&near),
                };
                if blocks && context.outward(near.normal()) != DVec3::ZERO {
                    pieces.insert_sorted(near, NearContact::is_deeper_than);
                }
            },
        );
        let mut walls = List::<(Vec3, f32), MAX_WALLS>::new();
        for near in pieces.iter() {
            let side = |normal: Vec3| context.outward(normal.as_dvec3()).as_vec3();
            if walls.len() < MAX_WALLS
                && walls
                    .iter()
                    .all(|it| side(it.0).dot(side(near.normal)) < SAME_SIDE_COS)
                && (is_sure(near) || context.classify(near, feet, &footing) == Touch::Wall)
            {
                walls.push((near.normal, -near.depth));
            }
        }
        walls
    }
}
