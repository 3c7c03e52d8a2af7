use core::cmp::Ordering;

use glam::{DVec3, Vec3};

use super::{Contact, MoveContext};
use crate::geometry::answers::{Overlap, compare_vectors};
use crate::support::List;
use crate::tolerances::{NORMAL_CELL, SAME_CONTACT, same_normal};

/// One piece of the world, measured from the full capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearContact<Id> {
    pub collider: Id,
    /// Negative where there is a gap.
    pub depth: f32,
    pub point: Vec3,
    pub normal: Vec3,
    /// False also where that is not known.
    pub is_face: bool,
}

impl<Id: Copy> NearContact<Id> {
    /// `overlap` of a capsule that was `widened`.
    #[inline]
    pub fn new(overlap: &Overlap<Id>, widened: f32) -> Self {
        Self {
            collider: overlap.collider,
            depth: overlap.depth - widened,
            point: overlap.point,
            normal: overlap.normal,
            is_face: overlap.is_face,
        }
    }

    #[inline]
    pub fn depth(&self) -> f64 {
        f64::from(self.depth)
    }

    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.normal.as_dvec3()
    }

    /// Deepest first, in an order that does not depend on the engine's.
    pub fn is_deeper_than(&self, other: &Self) -> bool {
        (other.depth.total_cmp(&self.depth))
            .then_with(|| compare_vectors(self.normal, other.normal))
            .then_with(|| compare_vectors(self.point, other.point))
            .is_lt()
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
const MAX_NEAR_CONTACTS: usize = 12;

impl<Id: Copy + Eq + core::fmt::Debug> MoveContext<'_, Id> {
    /// What is within one padding of the capsule when it is `at`.
    #[inline]
    pub fn contacts_at(&self, at: DVec3) -> ContactSet<Id> {
        let mut nearby = ContactSet::unmeasured(at);
        nearby.measure(self, at, self.padding);
        nearby
    }

    /// Whether rounding alone can explain the gap to `near`, if there is one.
    #[inline]
    pub fn is_touching(&self, near: &NearContact<Id>) -> bool {
        self.is_within(self.noise(), near.normal(), near.depth())
    }
}

/// What the capsule overlaps or nearly touches at one position, deepest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactSet<Id> {
    pub at: DVec3,
    pub contacts: List<NearContact<Id>, MAX_NEAR_CONTACTS>,
    /// Whether a contact was dropped in favour of another collider's with the same normal.
    pub has_coplanar: bool,
}

impl<Id: Copy + Eq + core::fmt::Debug> ContactSet<Id> {
    /// An empty set, for [`measure`](Self::measure) to fill.
    #[inline]
    pub fn unmeasured(at: DVec3) -> Self {
        Self {
            at,
            contacts: List::new(),
            has_coplanar: false,
        }
    }

    /// Becomes `other`. A plain copy would move all its spare room too.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        (self.at, self.has_coplanar) = (other.at, other.has_coplanar);
        self.contacts.truncate(0);
        for &near in other.contacts.iter() {
            self.contacts.push(near);
        }
    }

    /// Asks the world for everything within `margin` of the capsule when it is `at`.
    #[inline]
    pub fn measure(&mut self, context: &MoveContext<Id>, at: DVec3, margin: f64) {
        self.measure_until(context, at, margin, f32::INFINITY);
    }

    /// Like [`measure`](Self::measure), but it may stop at a contact that is `too_deep`. The set then
    /// holds one such, and is otherwise incomplete.
    #[inline]
    pub fn measure_until(
        &mut self,
        context: &MoveContext<Id>,
        at: DVec3,
        margin: f64,
        too_deep: f32,
    ) {
        self.at = at;
        self.contacts.truncate(0);
        let capsule = context.capsule_at(at, context.radius + margin);
        let widened = capsule.radius() - context.radius as f32;
        // The least depth that can still get into the set, and the depth of the deepest dropped twin.
        let (mut least, mut coplanar) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
        (context.world).deepest_overlaps(&capsule, &|_| true, &mut |overlap| {
            let near = NearContact::new(&overlap, widened);
            if self.contacts.is_empty() {
                self.contacts.push(near);
            } else if near.depth >= least || near.depth.is_nan() {
                least = self.add(context, &near, &mut coplanar);
            }
            match least {
                _ if near.depth >= too_deep => f32::INFINITY,
                f32::NEG_INFINITY => 0.0,
                // Less the rounding of the two sums, so that a tie is still reported.
                _ => least + widened - 2.0 * f32::EPSILON * (least.abs() + widened.abs()),
            }
        });
        self.has_coplanar = coplanar > least;
        if self.contacts.len() > 1 {
            self.drop_ghost_contacts(context);
        }
    }

    /// Keeps only the deepest contact from each direction. Else the many triangles of one wall could
    /// crowd out the floor. To drop one in favour of another collider's raises `coplanar` to its depth.
    ///
    /// It returns the least depth that can still get into the set.
    #[inline(never)]
    fn add(
        &mut self,
        context: &MoveContext<Id>,
        near: &NearContact<Id>,
        coplanar: &mut f32,
    ) -> f32 {
        let precedes = |a: &NearContact<Id>, b: &NearContact<Id>| precedes(context, a, b);
        let direction = normal_cell(near.normal);
        match (self.contacts.iter()).position(|known| normal_cell(known.normal) == direction) {
            None => self.contacts.insert_sorted(*near, precedes),
            Some(index) => {
                let twin = &self.contacts[index];
                if near.collider != twin.collider {
                    *coplanar = coplanar.max(near.depth.min(twin.depth));
                }
                if precedes(near, twin) {
                    self.contacts.replace_sorted(index, *near, precedes);
                }
            }
        }
        (self.contacts.get(MAX_NEAR_CONTACTS - 1)).map_or(f32::NEG_INFINITY, |last| last.depth)
    }

    /// How deep the capsule is inside anything; 0 when clear.
    #[inline]
    pub fn depth(&self) -> f64 {
        (self.contacts.first()).map_or(0.0, |deepest| deepest.depth().max(0.0))
    }

    /// Beside a seam, the next tile's edge looks like a tilted plane that would trip the capsule.
    /// Such a ghost contact is known by its point, which lies on or behind a deeper contact's plane.
    fn drop_ghost_contacts(&mut self, context: &MoveContext<Id>) {
        let contacts = &mut *self.contacts;
        let mut kept = 1;
        for index in 1..contacts.len() {
            let near = contacts[index];
            let hides = |deeper: &NearContact<Id>| hides(context, deeper, &near);
            match contacts[..kept].iter().find(|deeper| hides(deeper)) {
                Some(deeper) => {
                    self.has_coplanar |= deeper.collider != near.collider
                        && same_normal(deeper.normal, near.normal, SAME_CONTACT);
                }
                None => {
                    contacts[kept] = near;
                    kept += 1;
                }
            }
        }
        self.contacts.truncate(kept);
    }
}

/// Whether the point of `near` lies on or behind the plane of `deeper`.
#[inline]
fn hides<Id: Copy + Eq + core::fmt::Debug>(
    context: &MoveContext<Id>,
    deeper: &NearContact<Id>,
    near: &NearContact<Id>,
) -> bool {
    if context.rounds {
        let height = deeper.normal.dot(near.point - deeper.point);
        return f64::from(height) <= context.noise_along(deeper.normal());
    }
    // Points are rounded to the world's coordinates, and depths and normals are not.
    let distance = (context.radius - near.depth()) * deeper.normal().dot(near.normal());
    distance >= context.radius - deeper.depth() - context.noise()
}

/// The cell of a fine grid that `normal` lies in. Unlike nearness, sharing a cell does not depend
/// on which contact arrived first.
#[inline]
fn normal_cell(normal: Vec3) -> Vec3 {
    /// Adding this rounds to the grid, since `f32` values near it are one cell apart.
    const SHIFT: f32 = 1.5 * NORMAL_CELL / f32::EPSILON;
    normal + SHIFT
}

/// Deepest first. Ties go by geometry and then by motion, never by id or arrival.
#[inline(always)]
fn precedes<Id: Copy + Eq + core::fmt::Debug>(
    context: &MoveContext<Id>,
    a: &NearContact<Id>,
    b: &NearContact<Id>,
) -> bool {
    match a.depth.partial_cmp(&b.depth) {
        Some(Ordering::Greater) => true,
        Some(Ordering::Less) => false,
        _ => break_tie(context, a, b).is_lt(),
    }
}

#[inline(never)]
fn break_tie<Id: Copy + Eq + core::fmt::Debug>(
    context: &MoveContext<Id>,
    a: &NearContact<Id>,
    b: &NearContact<Id>,
) -> Ordering {
    let velocity = |near: &NearContact<Id>| {
        let motion = context.world.motion(near.collider);
        motion.map_or(Vec3::ZERO, |motion| motion.velocity_at(near.point))
    };
    // Along a wall, the seam between two triangles ties with their face, which spares a character its probes.
    (b.depth.total_cmp(&a.depth))
        .then(b.is_face.cmp(&a.is_face))
        .then_with(|| compare_vectors(a.normal, b.normal))
        .then_with(|| compare_vectors(a.point, b.point))
        .then_with(|| match a.collider == b.collider {
            true => Ordering::Equal,
            false => compare_vectors(velocity(a), velocity(b)),
        })
}
