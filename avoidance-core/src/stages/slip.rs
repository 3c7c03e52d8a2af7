//! Stage 2, slip: project the move on all the planes that block it, at once.

use core::fmt::Debug;

use glam::{BVec3, DVec3, Vec3};

use super::solver::{Plane, project};
use super::{Contact, ContactSet, Contacts, MoveContext, NearContact};
use crate::support::List;
use crate::tolerances::{SAME_PLANE, SLOT_COS, SLOT_GIVE, SOLVER_SLOP, same_normal};

/// Decides which planes stand for a surface when the capsule slides. A character uses this to make
/// a vertical wall of a steep slope.
pub(crate) trait PlaneRules<Id> {
    /// The normals of the planes that stand for `near`.
    fn normals(&self, near: &NearContact<Id>) -> [Option<DVec3>; 2];

    /// A direction along which the capsule gives way freely, before it gives up any other motion.
    fn free_axis(&self) -> Option<DVec3> {
        None
    }
}

/// The free mover's rules: each surface is its own plane, and all directions are alike.
pub(crate) struct TruePlanes;

impl<Id: Copy> PlaneRules<Id> for TruePlanes {
    #[inline]
    fn normals(&self, near: &NearContact<Id>) -> [Option<DVec3>; 2] {
        [Some(near.normal()), None]
    }
}

const MAX_PLANES: usize = 12;

/// How much less a length counts along the free axis. On a 45° slope it leaves a millionth of the
/// other motion lost, and as a power of two it adds no rounding.
const FREE_AXIS_WEIGHT: f64 = 1.0 / 1024.0;

/// A plane that bounds the displacement from the start.
#[derive(Clone, Copy)]
struct Constraint<Id> {
    normal: DVec3,
    /// The plane's offset where the capsule only touches.
    surface: f64,
    /// The offset that is enforced.
    offset: f64,
    contact: Contact<Id>,
}

/// The planes that one move has met so far.
pub(crate) struct SlipPlanes<'a, Id> {
    context: &'a MoveContext<'a, Id>,
    rules: &'a dyn PlaneRules<Id>,
    free_axis: Option<DVec3>,
    start: DVec3,
    /// How far behind a plane the start may be and stay there.
    allowed_depth: f64,
    constraints: List<Constraint<Id>, MAX_PLANES>,
}

impl<'a, Id: Copy + Eq + Debug> SlipPlanes<'a, Id> {
    #[inline]
    pub fn new(
        context: &'a MoveContext<'a, Id>,
        rules: &'a dyn PlaneRules<Id>,
        start: DVec3,
        allowed_depth: f64,
    ) -> Self {
        Self {
            context,
            rules,
            free_axis: rules.free_axis(),
            start,
            allowed_depth,
            constraints: List::new(),
        }
    }

    /// Adds what touches the capsule, and what `motion` is sure to run into. Any other plane may be
    /// that of an edge which the capsule passes freely, and must not deflect it.
    #[inline]
    pub fn add_certain(&mut self, nearby: &ContactSet<Id>, motion: DVec3) {
        let context = self.context;
        for near in nearby
            .contacts
            .iter()
            .filter(|near| context.is_touching(near))
        {
            self.add(near, nearby.at);
        }
        let mut slipped = None;
        for near in nearby
            .contacts
            .iter()
            .filter(|near| !context.is_touching(near))
        {
            let left = || self.solve(motion).unwrap_or_default() - (nearby.at - self.start);
            let motion = *slipped.get_or_insert_with(left);
            let (gap, approach) = (-near.depth(), -near.normal().dot(motion));
            // Twice the steepness at which a straight path would graze a point across this gap.
            let is_steep =
                approach * approach * context.radius > 4.0 * gap * motion.length_squared();
            if approach > gap && is_steep {
                self.add(near, nearby.at);
                slipped = None;
            }
        }
    }

    /// Adds the least that rules out `refused`, a slip toward `motion` that was blocked at `stop`
    /// because it met `near` at `deep_at`. Planes measured at the stop, where the full capsule
    /// touches, are truer than the thin hit's.
    pub fn add_blockers(
        &mut self,
        stop: &ContactSet<Id>,
        near: &NearContact<Id>,
        deep_at: DVec3,
        motion: DVec3,
        refused: DVec3,
    ) {
        self.add_certain(stop, motion);
        if !self.forbids(refused) {
            self.add_all(stop);
        }
        if !self.forbids(refused) {
            self.add(near, deep_at);
        }
        if !self.forbids(refused) {
            // The end was too deep in a surface that the start rests on, so push it out.
            self.add_with(near, deep_at, false);
        }
    }

    pub fn add_all(&mut self, nearby: &ContactSet<Id>) {
        for near in nearby.contacts.iter() {
            self.add(near, nearby.at);
        }
    }

    /// Adds a surface that was measured with the capsule `at`. If the start rests on it, the capsule
    /// goes no deeper and is not pushed out either, so that it lies still.
    #[inline]
    pub fn add(&mut self, near: &NearContact<Id>, at: DVec3) {
        self.add_with(near, at, true);
    }

    #[inline]
    fn add_with(&mut self, near: &NearContact<Id>, at: DVec3, may_rest: bool) {
        for &normal in self.rules.normals(near).iter().flatten() {
            let surface = near.depth() + normal.dot(at - self.start);
            let is_touching = self
                .context
                .is_within(self.context.noise(), normal, surface);
            let rests = may_rest && is_touching && surface <= self.allowed_depth;
            self.insert(Constraint {
                normal,
                surface,
                offset: if rests { 0.0 } else { surface },
                contact: near.contact(),
            });
        }
    }

    #[inline]
    fn insert(&mut self, mut constraint: Constraint<Id>) {
        let give = SLOT_GIVE * self.context.tolerance;
        let mut twin = None;
        for (index, known) in self.constraints.iter_mut().enumerate() {
            let is_tight = known.surface + constraint.surface > -self.context.tolerance;
            if known.normal.dot(constraint.normal) < SLOT_COS && is_tight {
                known.offset = known.offset.min(known.surface - give);
                constraint.offset = constraint.offset.min(constraint.surface - give);
            } else if same_normal(known.normal, constraint.normal, SAME_PLANE) {
                twin = Some(index);
            }
        }
        match twin {
            Some(index) if constraint.offset > self.constraints[index].offset => {
                self.constraints[index] = constraint
            }
            Some(_) => {}
            None if self.constraints.push(constraint) => {}
            // The oldest plane is the likeliest to have been left behind.
            None => {
                self.constraints.rotate_left(1);
                self.constraints[MAX_PLANES - 1] = constraint;
            }
        }
    }

    /// Forgets every plane.
    pub fn clear(&mut self) {
        self.constraints.truncate(0);
    }

    /// Whether the planes forbid `displacement`.
    fn forbids(&self, displacement: DVec3) -> bool {
        let cuts = |constraint: &Constraint<Id>| {
            constraint.offset - constraint.normal.dot(displacement) > self.context.noise()
        };
        self.constraints.iter().any(cuts)
    }

    /// The displacement nearest to `motion` that all planes allow.
    #[inline]
    pub fn solve(&self, motion: DVec3) -> Option<DVec3> {
        let plane = |constraint: &Constraint<Id>| Plane {
            normal: self.stretch(constraint.normal, 1.0 / FREE_AXIS_WEIGHT),
            offset: constraint.offset,
        };
        let solved = match &*self.constraints {
            [] => return Some(motion),
            [only] => project(self.weigh(motion), &[plane(only)])?,
            constraints => {
                let mut planes = [Plane::default(); MAX_PLANES];
                for (slot, constraint) in planes.iter_mut().zip(constraints) {
                    *slot = plane(constraint);
                }
                project(self.weigh(motion), &planes[..constraints.len()])?
            }
        };
        Some(self.stretch(solved, 1.0 / FREE_AXIS_WEIGHT))
    }

    /// `vector` in the space where the solver works, in which the free axis is shrunk.
    #[inline]
    pub fn weigh(&self, vector: DVec3) -> DVec3 {
        self.stretch(vector, FREE_AXIS_WEIGHT)
    }

    #[inline]
    fn stretch(&self, vector: DVec3, factor: f64) -> DVec3 {
        self.free_axis.map_or(vector, |axis| {
            let along = axis * axis.dot(vector);
            (vector - along) + along * factor
        })
    }

    /// Records the surfaces that hold `displacement` back from being `motion`.
    #[inline]
    pub fn record_blockers(&self, motion: DVec3, displacement: DVec3, contacts: &mut Contacts<Id>) {
        if displacement == motion {
            return;
        }
        let slack = 2.0 * SOLVER_SLOP * motion.abs().max_element();
        let lost = self.weigh(self.weigh(displacement - motion));
        for constraint in self.constraints.iter() {
            let is_reached = constraint.normal.dot(displacement) - constraint.offset <= slack;
            let opposes = constraint.normal.dot(motion) < constraint.offset
                || constraint.normal.dot(lost) > 0.0;
            if is_reached && (opposes || self.constraints.len() > 1 && self.is_wedge(constraint)) {
                contacts.add(constraint.contact);
            }
        }
    }

    /// In an acute corner a plane can bear load although the motion points away from it.
    fn is_wedge(&self, constraint: &Constraint<Id>) -> bool {
        (self.constraints.iter()).any(|other| other.normal.dot(constraint.normal) < -SOLVER_SLOP)
    }

    /// The `f32` position for `displacement`. The nearest one may be too deep: far from the origin,
    /// or after many ticks that were all rounded inward. Then the one round it that is least behind
    /// any plane wins.
    #[inline]
    pub fn round(&self, displacement: DVec3) -> DVec3 {
        let exact = self.start + displacement;
        if !self.context.rounds {
            return exact;
        }
        let nearest = exact.as_vec3();
        let harmless = self.context.harmless_depth();
        let depth = |point: Vec3| {
            let moved = point.as_dvec3() - self.start;
            let behind =
                |constraint: &Constraint<Id>| constraint.surface - constraint.normal.dot(moved);
            self.constraints.iter().map(behind).fold(harmless, f64::max)
        };
        if depth(nearest) <= harmless {
            return nearest.as_dvec3();
        }
        let other = other_neighbour(exact, nearest);
        let cost = |point: &Vec3| (depth(*point), point.as_dvec3().distance_squared(exact));
        let corners = (0..8).map(|bits| {
            let mask = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            Vec3::select(mask, other, nearest)
        });
        let cheaper = |best, next| {
            if cost(&next) < cost(&best) {
                next
            } else {
                best
            }
        };
        corners.fold(nearest, cheaper).as_dvec3()
    }
}

/// On each axis, the `f32` on the far side of `exact` from `nearest`.
fn other_neighbour(exact: DVec3, nearest: Vec3) -> Vec3 {
    Vec3::from_array(core::array::from_fn(|axis| {
        match f64::from(nearest[axis]).total_cmp(&exact[axis]) {
            core::cmp::Ordering::Less => nearest[axis].next_up(),
            core::cmp::Ordering::Equal => nearest[axis],
            core::cmp::Ordering::Greater => nearest[axis].next_down(),
        }
    }))
}
