//! The world in which a character steps among dynamic bodies.
//!
//! A step leaves every overlap by the shortest way, which would let any body move the character. So this
//! view sets the surface of each body back, until only as much of it is in the character as the character
//! has to give way. The body still blocks, and an impulse takes it out of the rest of the overlap.

use core::fmt::Debug;

use glam::Vec3;

use super::{BodyStep, NearbyBodies};
#[cfg(feature = "alloc")]
use crate::contract::Patch;
use crate::contract::{Hit, Motion, Overlap, PhysicsQuery};
use crate::geometry::Capsule;
use crate::support::List;

/// Of more bodies than this in one character, the deepest are set back.
const MAX_INSETS: usize = 24;

/// How deep a body stays in the character, as a share of the tolerance. A step repairs no overlap so
/// shallow, and goes no deeper.
const KEPT_DEPTH: f32 = 0.4;

/// A surface is set back by at most this share of the radius, which keeps it clear of the axis. A light
/// body that is deeper is left out, and a heavy one is left as from any wall.
const MAX_INSET: f32 = 0.75;

/// A contact within 25° of the last tick's ground contact is that ground.
const SAME_GROUND_COS: f32 = 0.9;

/// A collider, and how far its surface is set back.
type Insets<Id> = List<(Id, f32), MAX_INSETS>;

/// [`BodyStep::view`], or else `world` as it is.
#[inline]
pub(crate) fn inset<'a, W, B>(
    world: W,
    among: Option<(&'a BodyStep, &'a B)>,
) -> impl PhysicsQuery<ColliderId = W::ColliderId> + use<'a, W, B>
where
    W: PhysicsQuery,
    B: NearbyBodies<ColliderId = W::ColliderId> + ?Sized,
{
    let insets = among.and_then(|(step, bodies)| step.insets(&world, bodies));
    Inset {
        world,
        among: among.filter(|_| insets.is_some()),
        insets: insets.unwrap_or(Insets::new()),
    }
}

impl BodyStep {
    /// `world` as the character's step should see it: a light body that has come into the character does
    /// not move it, and a heavy one moves it as fast as it was shoved.
    pub fn view<'a, W, B>(
        &'a self,
        world: W,
        bodies: &'a B,
    ) -> impl PhysicsQuery<ColliderId = W::ColliderId> + use<'a, W, B>
    where
        W: PhysicsQuery,
        B: NearbyBodies<ColliderId = W::ColliderId> + ?Sized,
    {
        inset(world, Some((self, bodies)))
    }

    /// The surfaces to set back. `None` if no body is near.
    fn insets<Id: Copy + Eq + Debug>(
        &self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        bodies: &(impl NearbyBodies<ColliderId = Id> + ?Sized),
    ) -> Option<Insets<Id>> {
        let carry = self.start.inherited_velocity() * self.dt;
        let capsule = self.character.capsule(&self.start).translated(carry);
        let (low, high) = capsule.swept_bounds(self.push_velocity * self.dt);
        let mut is_near = false;
        bodies.visit_near(
            (low - capsule.radius(), high + capsule.radius()),
            &mut |_| is_near = true,
        );
        is_near.then(|| self.find_insets(world, bodies, &capsule))
    }

    fn find_insets<Id: Copy + Eq + Debug>(
        &self,
        world: &impl PhysicsQuery<ColliderId = Id>,
        bodies: &(impl NearbyBodies<ColliderId = Id> + ?Sized),
        capsule: &Capsule,
    ) -> Insets<Id> {
        let (mut found, mut grounds) = (Insets::new(), List::<Id, MAX_INSETS>::new());
        let config = &self.character.config().mover;
        // The wider capsule also finds the ground that it only touches.
        let wide = capsule.with_radius(capsule.radius() + config.padding);
        world.overlap_capsule(&wide, &mut |overlap| {
            let Some(body) = bodies.dynamic_body(overlap.collider) else {
                return;
            };
            let is_light = body.is_lighter_than(self.mass.mass());
            let gives_way = self.remembered.shove_velocity.dot(overlap.normal).max(0.0) * self.dt;
            let inset = overlap.depth - config.padding - gives_way - KEPT_DEPTH * config.tolerance;
            let was_ground = self.was_ground(overlap.normal) && !self.is_debris(&body);
            if was_ground || !is_light && self.is_walkable(overlap.normal) {
                if !grounds.contains(&overlap.collider) {
                    grounds.push(overlap.collider);
                }
            } else if inset > MAX_INSET * capsule.radius() {
                if is_light {
                    keep_deepest(&mut found, overlap.collider, f32::INFINITY);
                }
            } else if inset > 0.0 {
                keep_deepest(&mut found, overlap.collider, inset);
            }
        });
        // What carries the character moves it as a kinematic body does, rails and all.
        let mut insets = Insets::new();
        for &(collider, inset) in found.iter() {
            if !grounds.iter().any(|&it| bodies.is_same_body(it, collider)) {
                insets.push((collider, inset));
            }
        }
        insets
    }

    fn was_ground(&self, normal: Vec3) -> bool {
        (self.start.ground).is_some_and(|it| it.contact_normal.dot(normal) > SAME_GROUND_COS)
    }
}

fn keep_deepest<Id: Copy + Eq>(insets: &mut Insets<Id>, collider: Id, inset: f32) {
    match insets.iter_mut().find(|known| known.0 == collider) {
        Some(known) => known.1 = known.1.max(inset),
        None => insets.insert_sorted((collider, inset), |a, b| a.1 > b.1),
    }
}

struct Inset<'a, W: PhysicsQuery, B: ?Sized> {
    world: W,
    /// `None` if no body is near.
    among: Option<(&'a BodyStep, &'a B)>,
    insets: Insets<W::ColliderId>,
}

impl<W: PhysicsQuery, B: ?Sized> Inset<'_, W, B> {
    /// How far `capsule` finds the surface of `collider` set back. A probe is too thin for that, and sees
    /// the true surface.
    fn inset(&self, collider: W::ColliderId, capsule: &Capsule) -> Option<f32> {
        let &(_, inset) = self.insets.iter().find(|it| it.0 == collider)?;
        (inset < capsule.radius() || inset == f32::INFINITY).then_some(inset)
    }
}

impl<W: PhysicsQuery, B: NearbyBodies<ColliderId = W::ColliderId> + ?Sized> PhysicsQuery
    for Inset<'_, W, B>
{
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        if self.insets.is_empty() {
            return (self.world).capsule_cast(capsule, direction, distance, accept);
        }
        let is_whole = |collider| self.inset(collider, capsule).is_none() && accept(collider);
        let mut best = (self.world).capsule_cast(capsule, direction, distance, &is_whole);
        for &(collider, inset) in self.insets.iter().filter(|it| it.1 < capsule.radius()) {
            let thin = capsule.with_radius(capsule.radius() - inset);
            let is_it = |other| other == collider && accept(other);
            if let Some(mut hit) = self.world.capsule_cast(&thin, direction, distance, &is_it) {
                hit.point -= hit.normal * inset;
                best = best.filter(|best| !hit.precedes(best)).or(Some(hit));
            }
        }
        best
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        if self.insets.is_empty() {
            return self.world.overlap_capsule(capsule, visit);
        }
        self.deepest_overlaps(capsule, &|_| true, &mut |overlap| {
            visit(overlap);
            0.0
        });
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        if self.insets.is_empty() {
            return self.world.deepest_overlaps(capsule, accept, visit);
        }
        let mut wanted = 0.0;
        (self.world).deepest_overlaps(capsule, accept, &mut |mut overlap| {
            if let Some(inset) = self.inset(overlap.collider, capsule) {
                if overlap.depth < inset {
                    return wanted;
                }
                overlap.depth -= inset;
                overlap.point -= overlap.normal * inset;
            }
            wanted = visit(overlap);
            wanted
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        if self.among.is_none() {
            return self.world.focus(capsule, travel, run);
        }
        let (among, insets) = (self.among, self.insets);
        (self.world).focus(capsule, travel, &mut |world| {
            run(&Inset {
                world,
                among,
                insets,
            })
        });
    }

    #[cfg(feature = "alloc")]
    #[inline]
    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(Self::ColliderId),
    ) -> bool {
        self.among.is_none() && self.world.is_unchanged(patch, bounds, visit)
    }

    /// Debris seems to go along with the character's ground, or a rolling ball would carry it off.
    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        let is_debris = |(step, bodies): &(&BodyStep, &B)| {
            bodies
                .dynamic_body(collider)
                .is_some_and(|it| step.is_debris(&it))
        };
        let Some((step, _)) = self.among.filter(is_debris) else {
            return self.world.motion(collider);
        };
        let (velocity, feet) = (step.start.inherited_velocity(), step.start.position());
        (velocity != Vec3::ZERO).then(|| Motion::new(velocity, Vec3::ZERO, feet))
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        self.world.moving_colliders(capsule, visit);
    }

    fn is_character(&self, collider: Self::ColliderId) -> bool {
        self.world.is_character(collider)
    }
}
