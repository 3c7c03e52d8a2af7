//! Platforms that hold from above and let the character through from every other side.

use glam::{DVec3, Vec3};

use super::Character;
use crate::character::data::{CharacterState, Input};
use crate::contract::{Hit, Motion, Overlap, PhysicsQuery};
use crate::geometry::Capsule;
use crate::support::List;

/// A cast passes this many one-way platforms one by one, and then all the others at once.
const MAX_PASSED: usize = 8;

/// A platform's side lets the character through from this part of its normal along up: 60°.
const MIN_SOLID_UP_DOT: f64 = 0.5;

impl Character {
    /// `world` as one step with `input` should see it, where the colliders for which `is_one_way` is
    /// true are solid only under a foot that starts above them.
    ///
    /// To drop through one, leave it out with [`Filtered`](crate::Filtered) until the foot is in it.
    pub fn with_one_way<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool>(
        &self,
        world: W,
        state: &CharacterState,
        input: Input,
        is_one_way: F,
    ) -> impl PhysicsQuery<ColliderId = W::ColliderId> + use<W, F> {
        let start = self.turned(state, input.up_for(state).unwrap_or(state.up));
        let (up, radius) = (start.up.as_dvec3(), f64::from(self.radius()));
        let foot = Foot {
            center: start.position.as_dvec3() + up * radius,
            up,
            clearance: radius - f64::from(self.config().mover.padding),
            dt: input.dt.into(),
        };
        OneWay {
            world,
            is_one_way,
            foot,
        }
    }
}

/// The round foot at the start of the step.
#[derive(Clone, Copy)]
struct Foot {
    center: DVec3,
    up: DVec3,
    /// How far its centre is from a surface that it is not in.
    clearance: f64,
    dt: f64,
}

struct OneWay<W, F> {
    world: W,
    is_one_way: F,
    foot: Foot,
}

impl<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool> OneWay<W, F> {
    fn is_solid(&self, collider: W::ColliderId, point: Vec3, normal: Vec3) -> bool {
        if !(self.is_one_way)(collider) {
            return true;
        }
        let velocity =
            (self.world.motion(collider)).map_or(Vec3::ZERO, |motion| motion.velocity_at(point));
        let (foot, normal) = (&self.foot, normal.as_dvec3());
        let approach = velocity.as_dvec3().dot(normal).max(0.0) * foot.dt;
        let height = (foot.center - point.as_dvec3()).dot(normal);
        normal.dot(foot.up) >= MIN_SOLID_UP_DOT && height + approach >= foot.clearance
    }
}

impl<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool> PhysicsQuery for OneWay<W, F> {
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        let mut passed = List::<Self::ColliderId, MAX_PASSED>::new();
        for _ in 0..MAX_PASSED {
            let is_left = |collider| !passed.contains(&collider) && accept(collider);
            let hit = self
                .world
                .capsule_cast(capsule, direction, distance, &is_left)?;
            let normal = if hit.distance > 0.0 {
                hit.normal
            } else {
                Vec3::ZERO
            };
            if self.is_solid(hit.collider, hit.point, normal) {
                return Some(hit);
            }
            passed.push(hit.collider);
        }
        let is_two_way = |collider| !(self.is_one_way)(collider) && accept(collider);
        self.world
            .capsule_cast(capsule, direction, distance, &is_two_way)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        self.world.overlap_capsule(capsule, &mut |overlap| {
            if self.is_solid(overlap.collider, overlap.point, overlap.normal) {
                visit(overlap);
            }
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        let is_one_way: &dyn Fn(Self::ColliderId) -> bool = &self.is_one_way;
        self.world.focus(capsule, travel, &mut |world| {
            run(&OneWay {
                world,
                is_one_way,
                foot: self.foot,
            });
        });
    }

    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        self.world.motion(collider)
    }

    fn is_character(&self, collider: Self::ColliderId) -> bool {
        self.world.is_character(collider)
    }
}
