use core::cmp::Ordering;

use glam::{DVec3, Vec3};

use super::{Body, Contact};
use crate::contract::compare_vectors;
use crate::support::List;

/// One piece of the world, measured from the full capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch<Id> {
    pub collider: Id,
    /// Negative where there is a gap.
    pub depth: f32,
    pub point: Vec3,
    pub normal: Vec3,
}

impl<Id: Copy> Touch<Id> {
    #[inline]
    pub fn depth(&self) -> f64 {
        f64::from(self.depth)
    }

    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.normal.as_dvec3()
    }

    #[inline]
    pub fn contact(&self) -> Contact<Id> {
        Contact {
            collider: self.collider,
            point: self.point,
            normal: self.normal,
        }
    }
}

/// Enough for every face of a corner and the edges beside them. Past this the deepest stay,
/// so a position is never taken for clear when it is not.
const MAX_TOUCHES: usize = 12;

/// What the capsule overlaps or nearly touches at one position, deepest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearby<Id> {
    pub at: DVec3,
    pub touches: List<Touch<Id>, MAX_TOUCHES>,
}

impl<Id: Copy + Eq + core::fmt::Debug> Nearby<Id> {
    /// Knows of nothing yet.
    #[inline]
    pub fn unmeasured(at: DVec3) -> Self {
        Self {
            at,
            touches: List::new(),
        }
    }

    /// Asks the world for everything within `margin` of the capsule when it is `at`.
    #[inline]
    pub fn measure(&mut self, body: &Body<Id>, at: DVec3, margin: f64) {
        self.at = at;
        self.touches.truncate(0);
        let capsule = body.capsule_at(at, body.radius + margin);
        let widened = capsule.radius() - body.radius as f32;
        body.world.overlap_capsule(&capsule, &mut |overlap| {
            let touch = Touch {
                collider: overlap.collider,
                depth: overlap.depth - widened,
                point: overlap.point,
                normal: overlap.normal,
            };
            self.add(body, touch);
        });
        if self.touches.len() > 1 {
            self.drop_ghosts(body);
        }
    }

    /// Keeps only the deepest touch from each direction. Else the many triangles of one wall could
    /// crowd out the floor.
    #[inline]
    fn add(&mut self, body: &Body<Id>, touch: Touch<Id>) {
        let precedes = |a: &Touch<Id>, b: &Touch<Id>| order(body, a, b).is_lt();
        let direction = coarse(touch.normal);
        if let Some(twin) =
            (self.touches.iter()).position(|known| coarse(known.normal) == direction)
        {
            if !precedes(&touch, &self.touches[twin]) {
                return;
            }
            let count = self.touches.len();
            self.touches.copy_within(twin + 1.., twin);
            self.touches.truncate(count - 1);
        }
        self.touches.insert_sorted(touch, precedes);
    }

    /// How deep the capsule is inside anything; 0 when clear.
    #[inline]
    pub fn depth(&self) -> f64 {
        (self.touches.first()).map_or(0.0, |deepest| deepest.depth().max(0.0))
    }

    /// Beside a seam, the next tile's edge looks like a tilted plane that would trip the capsule.
    /// Its point gives it away: that lies on or behind the plane of a deeper touch.
    fn drop_ghosts(&mut self, body: &Body<Id>) {
        let touches = &mut *self.touches;
        let mut kept = 1;
        for index in 1..touches.len() {
            let touch = touches[index];
            let hides = |deeper: &Touch<Id>| {
                let height = deeper.normal.dot(touch.point - deeper.point);
                f64::from(height) <= body.noise_along(deeper.normal())
            };
            if !touches[..kept].iter().any(hides) {
                touches[kept] = touch;
                kept += 1;
            }
        }
        self.touches.truncate(kept);
    }
}

/// A normal on a grid of about 0.06°. Unlike nearness, sharing a cell does not depend on which
/// touch arrived first.
#[inline]
fn coarse(normal: Vec3) -> Vec3 {
    /// `f32` values near this are 2⁻¹⁰ apart.
    const GRID: f32 = 12_288.0;
    normal + GRID
}

/// Deepest first. Ties go by geometry and then by motion, never by id or arrival.
#[inline]
fn order<Id: Copy + Eq + core::fmt::Debug>(
    body: &Body<Id>,
    a: &Touch<Id>,
    b: &Touch<Id>,
) -> Ordering {
    let velocity = |touch: &Touch<Id>| {
        let motion = body.world.motion(touch.collider);
        motion.map_or(Vec3::ZERO, |motion| motion.velocity_at(touch.point))
    };
    (b.depth.total_cmp(&a.depth))
        .then_with(|| compare_vectors(a.normal, b.normal))
        .then_with(|| compare_vectors(a.point, b.point))
        .then_with(|| compare_vectors(velocity(a), velocity(b)))
}
