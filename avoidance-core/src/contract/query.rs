use core::fmt::Debug;

use glam::Vec3;

#[cfg(feature = "alloc")]
use super::Patch;
use super::{Hit, Motion, Overlap};
use crate::geometry::Capsule;

/// The two questions that the mover asks of a world: what does a capsule hit on its way, and what
/// does it overlap.
///
/// # The contract
///
/// - Everything is in world space. Normals have unit length and point from the obstacle to the
///   capsule. Points lie on the obstacle's surface.
/// - Distances and depths are right to 0.2 mm, in a world in metres.
/// - Meshes are two-sided surfaces. Convex shapes are solid.
/// - Layers, sensors and the character's own colliders are the implementing value's business, in
///   the engine's own terms, and both methods leave out the same ones. Sensors are left out unless
///   the user asks for them.
/// - The mover passes only finite capsules with a positive radius, which may be spheres, and may be
///   as thin as half a millimetre. It never calls the world from inside a callback, except for
///   [`motion`](Self::motion) and [`is_character`](Self::is_character).
///
/// That much keeps the capsule from ending inside anything or passing through it. Three more
/// abilities make it never snag, never stick and always give the same bits:
///
/// - *A contact for each piece*: one overlap for each triangle or convex part, not one a collider.
/// - *Deep overlaps*: overlaps are still reported once the capsule's axis is inside a solid or
///   through a triangle.
/// - *Stable ties*: each piece is measured on its own, and equal hits are decided by
///   [`Hit::precedes`], so that the order of the colliders does not matter.
///
/// The `avoidance-conformance` crate checks each clause by name.
///
/// # Example
///
/// A world of boxes, on the exact tests of [`geometry`](crate::geometry):
///
/// ```
/// use avoidance_core::geometry::{Cuboid, Obstacle};
/// use avoidance_core::{glam::Vec3, *};
///
/// struct Boxes(Vec<Cuboid>);
///
/// impl PhysicsQuery for Boxes {
///     type ColliderId = usize;
///
///     fn capsule_cast(
///         &self,
///         capsule: &Capsule,
///         direction: Vec3,
///         distance: f32,
///         accept: &dyn Fn(usize) -> bool,
///     ) -> Option<Hit<usize>> {
///         (0..self.0.len())
///             .filter(|&id| accept(id))
///             .filter_map(|id| self.0[id].sweep(capsule, direction, distance, id))
///             .reduce(|best, hit| if hit.precedes(&best) { hit } else { best })
///     }
///
///     fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<usize>)) {
///         (0..self.0.len()).filter_map(|id| self.0[id].overlap(capsule, id)).for_each(visit);
///     }
/// }
///
/// let world = Boxes(vec![Cuboid::new(Vec3::X * 3.0, Vec3::ONE)]);
/// let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
/// let moved = mover.move_by(&world, Vec3::ZERO, Vec3::X * 5.0)?;
/// assert!((moved.position().x - 1.6).abs() < 0.002);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait PhysicsQuery {
    /// The engine's own handle to a collider.
    type ColliderId: Copy + Eq + Debug;

    /// The nearest hit when `capsule` moves up to `distance` along the unit `direction`, among the
    /// colliders for which `accept` is true.
    ///
    /// A collider that the capsule touches at the start may be skipped whole, or reported at
    /// distance 0 with any point and normal. The mover is right under both.
    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>>;

    /// Calls `visit` with everything that `capsule` overlaps, in any order: once for each convex
    /// piece where the engine can, else with the deepest overlap of each collider.
    ///
    /// With the axis through a triangle, the normal is the face's, toward the capsule's centre.
    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>));

    /// [`overlap_capsule`](Self::overlap_capsule) among the colliders for which `accept` is true, for a
    /// caller that keeps only the deepest.
    ///
    /// `visit` returns the least depth that it still wants. A backend may leave out shallower pieces from
    /// then on, which spares most of a dense mesh. The default leaves out none, and gives the same moves.
    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        self.overlap_capsule(capsule, &mut |overlap| {
            if accept(overlap.collider) {
                visit(overlap);
            }
        });
    }

    /// Lets one broad-phase look-up serve all the queries of a move.
    ///
    /// The mover is about to ask many questions near `capsule` and its slide along `travel`. A backend
    /// may gather what lies there and call `run`, once, with a view of itself that answers faster.
    /// The view must answer every query as `self` would, also one that leaves that region. If `run`
    /// is not called, which is the default, the mover asks `self`.
    #[doc(alias = "broad_phase")]
    #[allow(unused_variables)]
    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
    }

    /// [`focus`](Self::focus), for a character that passes the same `patch` on every tick. A backend may keep in it
    /// what it has gathered, if it can tell when that is out of date.
    #[cfg(feature = "alloc")]
    #[allow(unused_variables)]
    fn focus_with(
        &self,
        patch: &mut Patch,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        self.focus(capsule, travel, run);
    }

    /// Whether the colliders that meet the box of `bounds` have the same shapes and poses, in the same order, as at
    /// the last call with this `patch`. If so, `visit` has been called with each of them, in that order.
    ///
    /// While that holds, the controller spares a character at rest its step. The default is false.
    #[cfg(feature = "alloc")]
    #[allow(unused_variables)]
    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(Self::ColliderId),
    ) -> bool {
        false
    }

    /// How `collider` moved over the tick that brought it to where it is. `None`, the default, means
    /// that it stands still. Platforms carry a character by this.
    #[allow(unused_variables)]
    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        None
    }

    /// Calls `visit` with each collider that has a [`motion`](Self::motion) and overlaps `capsule`, once or more.
    /// Characters may be left out.
    ///
    /// Each step asks this with a wide capsule, to find what may have passed through the character. The default
    /// filters [`deepest_overlaps`](Self::deepest_overlaps). A world that knows what moves can be faster.
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        let moves = |collider| self.motion(collider).is_some();
        self.deepest_overlaps(capsule, &moves, &mut |overlap| {
            visit(overlap.collider);
            0.0
        });
    }

    /// Whether `collider` is another character, which is never ground and never a step.
    #[allow(unused_variables)]
    fn is_character(&self, collider: Self::ColliderId) -> bool {
        false
    }
}

/// Runs `task` on the backend's focused view if it offers one, and else on `world` itself.
#[inline]
pub(crate) fn with_focus<W: PhysicsQuery + ?Sized>(
    world: &W,
    region: &Capsule,
    travel: Vec3,
    task: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = W::ColliderId>),
) {
    let mut done = false;
    world.focus(region, travel, &mut |near| {
        if !core::mem::replace(&mut done, true) {
            task(near);
        }
    });
    if !done {
        task(&world);
    }
}

impl<Q: PhysicsQuery + ?Sized> PhysicsQuery for &Q {
    type ColliderId = Q::ColliderId;

    #[inline]
    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        (**self).capsule_cast(capsule, direction, distance, accept)
    }

    #[inline]
    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        (**self).overlap_capsule(capsule, visit);
    }

    #[inline]
    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        (**self).deepest_overlaps(capsule, accept, visit);
    }

    #[inline]
    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        (**self).focus(capsule, travel, run);
    }

    #[cfg(feature = "alloc")]
    #[inline]
    fn focus_with(
        &self,
        patch: &mut Patch,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        (**self).focus_with(patch, capsule, travel, run);
    }

    #[cfg(feature = "alloc")]
    #[inline]
    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(Self::ColliderId),
    ) -> bool {
        (**self).is_unchanged(patch, bounds, visit)
    }

    #[inline]
    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        (**self).motion(collider)
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        (**self).moving_colliders(capsule, visit);
    }

    #[inline]
    fn is_character(&self, collider: Self::ColliderId) -> bool {
        (**self).is_character(collider)
    }
}
