//! Questions about one place: what the capsule touches there, and where nearby it fits.

use core::fmt::Debug;

use glam::{DVec3, IVec3, Vec3};

use super::Mover;
use crate::contract::{Hit, PhysicsQuery};
use crate::error::{self, Error};
use crate::stages::{ContactSet, MoveContext, Slide, TruePlanes, depenetrate, push_out};
use crate::support::List;
use crate::tolerances::{SAME_CONTACT, SUPPORT_GAP, same_normal};

/// Every face of a corner, each from a few colliders.
const MAX_TOUCHES: usize = 16;

/// The search for room looks from this many distances at most. Up to there they are a radius apart.
const MAX_SHELLS: f64 = 16.0;

/// The surfaces round a capsule, nearest first. It derefs to a slice.
///
/// Each hit's `distance` is the gap, which is negative for an overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touching<Id>(List<Hit<Id>, MAX_TOUCHES>);

impl<Id> core::ops::Deref for Touching<Id> {
    type Target = [Hit<Id>];

    fn deref(&self) -> &[Hit<Id>] {
        &self.0
    }
}

impl Mover {
    /// The surfaces within `margin` of the capsule at `position`, whether or not it presses on them;
    /// sixteen at most. A margin of 0 gives what it rests against.
    ///
    /// A flat surface counts once for each collider, however many triangles it has, and a seam in it
    /// shows no false slope.
    ///
    /// # Errors
    ///
    /// A position or margin that is not finite or out of range, or a negative margin.
    #[doc(alias = "overlap", alias = "is_on_wall", alias = "rest_info")]
    pub fn touching<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        position: Vec3,
        margin: f32,
    ) -> Result<Touching<W::ColliderId>, Error> {
        self.check_reach(position, "margin", margin)?;
        let context = MoveContext::new(&world, self.shape().at(position), self.config());
        let mut found = List::new();
        // One query for each surface, since a fine mesh has more triangles near than any list holds.
        while let Some(next) = next_surface(&context, margin.into(), &found)
            && found.push(next)
        {}
        Ok(Touching(found))
    }

    /// The nearest position to `position` at which the capsule is clear, if one is found within
    /// `max_distance`. It is for spawning and teleporting, so a wall may lie between the two.
    ///
    /// Where no short way leads out, it searches in 26 directions, and may miss a small pocket between
    /// them. That can take some thousand queries.
    ///
    /// # Errors
    ///
    /// A position or distance that is not finite or out of range, or a negative distance.
    #[doc(alias = "FindTeleportSpot", alias = "unstuck", alias = "depenetrate")]
    pub fn nearest_fit<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        position: Vec3,
        max_distance: f32,
    ) -> Result<Option<Vec3>, Error> {
        self.check_reach(position, "max_distance", max_distance)?;
        let context = MoveContext::new(&world, self.shape().at(position), self.config());
        Ok(nearest_fit(&context, max_distance.into()).map(|found| found.as_vec3()))
    }

    pub(crate) fn check_reach(
        &self,
        position: Vec3,
        name: &'static str,
        reach: f32,
    ) -> Result<(), Error> {
        self.config().check_range("position", position)?;
        error::not_negative(name, reach)?;
        self.config().check_range(name, position.abs() + reach)
    }
}

/// The nearest surface within `margin` that is not among those `known`.
fn next_surface<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    margin: f64,
    known: &[Hit<Id>],
) -> Option<Hit<Id>> {
    let resting_gap = SUPPORT_GAP * context.tolerance + context.f32_ulp.length();
    let wide = context.capsule_at(context.start(), context.radius + margin + resting_gap);
    let (widened, mut best) = (wide.radius() - context.radius as f32, None::<Hit<Id>>);
    context
        .world
        .deepest_overlaps(&wide, &|_| true, &mut |overlap| {
            let gap = widened - overlap.depth;
            let mut hit = Hit::new(overlap.collider, gap, overlap.point, overlap.normal);
            // The next tile's edge lies in the plane of the nearer face, and is a part of that surface.
            let hides = |nearer: &&Hit<Id>| {
                let height = nearer.normal.dot(hit.point - nearer.point);
                f64::from(height.abs()) <= context.noise_along(nearer.normal.as_dvec3())
            };
            hit.normal = known.iter().find(hides).map_or(hit.normal, |it| it.normal);
            let is_same = |it: &Hit<Id>| {
                let is_parallel = |normal| same_normal(it.normal, normal, SAME_CONTACT);
                it.collider == hit.collider
                    && (it.point == hit.point
                        || is_parallel(hit.normal)
                        || is_parallel(overlap.normal))
            };
            if !known.iter().any(is_same) && best.is_none_or(|best| hit.precedes(&best)) {
                best = Some(hit);
            }
            // Less the rounding of the two sums, so that a tie is still reported.
            best.map_or(0.0, |it| {
                widened - it.distance - 2.0 * f32::EPSILON * (widened + it.distance.abs())
            })
        });
    best
}

fn nearest_fit<Id: Copy + Eq + Debug>(context: &MoveContext<Id>, reach: f64) -> Option<DVec3> {
    let (wished, mut exit) = (context.start(), context.contacts_at(context.start()));
    let depth = exit.depth();
    let is_stuck = depenetrate(context, &TruePlanes, &mut exit, None, &mut ()).is_stuck();
    let distance = |place: DVec3| place.distance(wished);
    let mut best = (!is_stuck).then_some(exit.at);
    // No way out is shorter than the depth.
    if best.is_none_or(|best| distance(best) > depth + context.padding) {
        let spacing = context.radius.max(reach / MAX_SHELLS);
        for shell in 1..=(reach / spacing) as u32 + 1 {
            if best.is_some_and(|best| distance(best) <= spacing * f64::from(shell - 1)) {
                break;
            }
            let seeds = directions().map(|it| wished + it * spacing * f64::from(shell));
            best = (best.into_iter())
                .chain(seeds.filter_map(|seed| approach(context, seed)))
                .min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        }
    }
    best.filter(|&best| distance(best) <= reach + context.tolerance)
}

/// Toward the faces, edges and corners of a cube.
fn directions() -> impl Iterator<Item = DVec3> {
    let cell = |index: i32| IVec3::new(index % 3, index / 9, index / 3 % 3) - 1;
    // From the top down, so that of two places as near, the higher one wins.
    (0..27)
        .rev()
        .filter_map(move |index| cell(index).as_dvec3().try_normalize())
}

/// The place that a capsule reaches by sliding from `seed` toward the start, if there is room near `seed`.
fn approach<Id: Copy + Eq + Debug>(context: &MoveContext<Id>, seed: DVec3) -> Option<DVec3> {
    let mut from: ContactSet<Id> = context.contacts_at(seed.as_vec3().as_dvec3());
    if from.depth() > context.allowed_depth(0.0) {
        from = context.contacts_at(push_out(context, &TruePlanes, &from, context.radius)?);
    }
    let (mut slide, motion) = (Slide::at(from.at), context.start() - from.at);
    slide.run(context, &TruePlanes, &from, motion, context.padding);
    Some(slide.end.at)
}
