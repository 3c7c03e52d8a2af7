//! Stage 2, slip: project the move on all the planes that block it, at once.

use core::fmt::Debug;

use glam::{BVec3, DVec3, Vec3};

use super::solver::{FORGIVEN, Plane, project};
use super::{Body, Contact, Contacts, Nearby, Touch};
use crate::support::List;

/// Decides how a surface steers the capsule. This is all that the character changes in the stages.
pub(crate) trait Guide<Id> {
    /// The normals of the planes that stand for `touch`.
    fn normals(&self, touch: &Touch<Id>) -> [Option<DVec3>; 2];

    /// A direction along which the capsule gives way freely, before it gives up any other motion.
    fn free_axis(&self) -> Option<DVec3> {
        None
    }
}

/// Every surface is itself, and all directions are alike.
pub(crate) struct Free;

impl<Id: Copy> Guide<Id> for Free {
    #[inline]
    fn normals(&self, touch: &Touch<Id>) -> [Option<DVec3>; 2] {
        [Some(touch.normal()), None]
    }
}

const MAX_PLANES: usize = 12;

/// How much less a length counts along the free axis. On a 45° slope it leaves a millionth of the
/// other motion lost, and as a power of two it adds no rounding.
const FREE_AXIS_WEIGHT: f64 = 1.0 / 1024.0;

/// Planes with a dot product under this, 8° from facing each other, form a slot.
const FACING: f64 = -0.99;

/// How deep the capsule may press into a slot's sides, as a share of the tolerance. Without it the
/// least error in a normal makes a dead end of a slot that fits exactly.
const SLOT_GIVE: f64 = 0.25;

/// Normals that differ by less than this, squared, are one normal rounded twice.
const SAME_NORMAL: f64 = 1e-12;

/// A plane that bounds the displacement from the start.
#[derive(Clone, Copy)]
struct Bound<Id> {
    normal: DVec3,
    /// The plane's offset where the capsule only touches.
    surface: f64,
    /// The offset that is enforced.
    offset: f64,
    contact: Contact<Id>,
}

/// The planes that one move has met so far.
pub(crate) struct Slip<'a, Id> {
    body: &'a Body<'a, Id>,
    guide: &'a dyn Guide<Id>,
    free_axis: Option<DVec3>,
    start: DVec3,
    /// How far behind a plane the start may be and stay there.
    allowed_depth: f64,
    bounds: List<Bound<Id>, MAX_PLANES>,
}

impl<'a, Id: Copy + Eq + Debug> Slip<'a, Id> {
    #[inline]
    pub fn new(
        body: &'a Body<'a, Id>,
        guide: &'a dyn Guide<Id>,
        start: DVec3,
        allowed_depth: f64,
    ) -> Self {
        Self {
            body,
            guide,
            free_axis: guide.free_axis(),
            start,
            allowed_depth,
            bounds: List::new(),
        }
    }

    /// Adds what touches the capsule, and what `motion` is sure to run into. Any other plane may be
    /// that of an edge which the capsule passes freely, and must not deflect it.
    #[inline]
    pub fn add_certain(&mut self, nearby: &Nearby<Id>, motion: DVec3) {
        let body = self.body;
        for touch in nearby.touches.iter().filter(|touch| body.meets(touch)) {
            self.add(touch, nearby.at);
        }
        let mut slipped = None;
        for touch in nearby.touches.iter().filter(|touch| !body.meets(touch)) {
            let left = || self.solve(motion).unwrap_or_default() - (nearby.at - self.start);
            let motion = *slipped.get_or_insert_with(left);
            let (gap, approach) = (-touch.depth(), -touch.normal().dot(motion));
            // Twice the steepness at which a straight path would graze a point across this gap.
            let is_steep = approach * approach * body.radius > 4.0 * gap * motion.length_squared();
            if approach > gap && is_steep {
                self.add(touch, nearby.at);
                slipped = None;
            }
        }
    }

    /// Adds the least that rules out `refused`, a slip toward `motion` that was blocked at `stop`
    /// because it met `touch` at `deep_at`. Planes measured at the stop, where the full capsule
    /// touches, are truer than the thin hit's.
    pub fn learn(
        &mut self,
        stop: &Nearby<Id>,
        touch: &Touch<Id>,
        deep_at: DVec3,
        motion: DVec3,
        refused: DVec3,
    ) {
        self.add_certain(stop, motion);
        if !self.forbids(refused) {
            self.add_all(stop);
        }
        if !self.forbids(refused) {
            self.add(touch, deep_at);
        }
        if !self.forbids(refused) {
            // Too deep, so it may not rest there.
            self.add_with(touch, deep_at, false);
        }
    }

    pub fn add_all(&mut self, nearby: &Nearby<Id>) {
        for touch in nearby.touches.iter() {
            self.add(touch, nearby.at);
        }
    }

    /// Adds a surface that was measured with the capsule `at`. If the start rests on it, the capsule
    /// goes no deeper and is not pushed out either, so that it lies still.
    #[inline]
    pub fn add(&mut self, touch: &Touch<Id>, at: DVec3) {
        self.add_with(touch, at, true);
    }

    #[inline]
    fn add_with(&mut self, touch: &Touch<Id>, at: DVec3, may_rest: bool) {
        for &normal in self.guide.normals(touch).iter().flatten() {
            let surface = touch.depth() + normal.dot(at - self.start);
            let resting = -self.body.noise_along(normal)..=self.allowed_depth;
            let rests = may_rest && resting.contains(&surface);
            self.insert(Bound {
                normal,
                surface,
                offset: if rests { 0.0 } else { surface },
                contact: touch.contact(),
            });
        }
    }

    #[inline]
    fn insert(&mut self, mut bound: Bound<Id>) {
        let give = SLOT_GIVE * self.body.tolerance;
        let mut twin = None;
        for (index, known) in self.bounds.iter_mut().enumerate() {
            let is_tight = known.surface + bound.surface > -self.body.tolerance;
            if known.normal.dot(bound.normal) < FACING && is_tight {
                known.offset = known.offset.min(known.surface - give);
                bound.offset = bound.offset.min(bound.surface - give);
            } else if known.normal.distance_squared(bound.normal) < SAME_NORMAL {
                twin = Some(index);
            }
        }
        match twin {
            Some(index) if bound.offset > self.bounds[index].offset => self.bounds[index] = bound,
            Some(_) => {}
            None if self.bounds.push(bound) => {}
            // The oldest plane is the likeliest to have been left behind.
            None => {
                self.bounds.rotate_left(1);
                self.bounds[MAX_PLANES - 1] = bound;
            }
        }
    }

    /// Forgets every plane.
    pub fn clear(&mut self) {
        self.bounds.truncate(0);
    }

    /// Whether the planes forbid `displacement`.
    fn forbids(&self, displacement: DVec3) -> bool {
        let cuts =
            |bound: &Bound<Id>| bound.offset - bound.normal.dot(displacement) > self.body.noise();
        self.bounds.iter().any(cuts)
    }

    /// The displacement nearest to `motion` that all planes allow.
    #[inline]
    pub fn solve(&self, motion: DVec3) -> Option<DVec3> {
        let plane = |bound: &Bound<Id>| Plane {
            normal: self.stretch(bound.normal, 1.0 / FREE_AXIS_WEIGHT),
            offset: bound.offset,
        };
        let solved = match &*self.bounds {
            [] => return Some(motion),
            [only] => project(self.weigh(motion), &[plane(only)])?,
            bounds => {
                let mut planes = [Plane::default(); MAX_PLANES];
                for (slot, bound) in planes.iter_mut().zip(bounds) {
                    *slot = plane(bound);
                }
                project(self.weigh(motion), &planes[..bounds.len()])?
            }
        };
        Some(self.stretch(solved, 1.0 / FREE_AXIS_WEIGHT))
    }

    /// `vector` in the space where the guide's lengths are plain lengths.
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
        let slack = 2.0 * FORGIVEN * motion.abs().max_element();
        let lost = self.weigh(self.weigh(displacement - motion));
        for bound in self.bounds.iter() {
            let is_reached = bound.normal.dot(displacement) - bound.offset <= slack;
            let opposes = bound.normal.dot(motion) < bound.offset || bound.normal.dot(lost) > 0.0;
            if is_reached && (opposes || self.bounds.len() > 1 && self.is_wedge(bound)) {
                contacts.add(bound.contact);
            }
        }
    }

    /// In an acute corner a plane can bear load although the motion points away from it.
    fn is_wedge(&self, bound: &Bound<Id>) -> bool {
        (self.bounds.iter()).any(|other| other.normal.dot(bound.normal) < -FORGIVEN)
    }

    /// The `f32` position for `displacement`. The nearest one may be too deep: far from the origin,
    /// or after many ticks that were all rounded inward. Then the one round it that is least behind
    /// any plane wins.
    #[inline]
    pub fn round(&self, displacement: DVec3) -> DVec3 {
        let exact = self.start + displacement;
        let nearest = exact.as_vec3();
        let harmless = self.body.harmless_depth();
        let depth = |point: Vec3| {
            let moved = point.as_dvec3() - self.start;
            let behind = |bound: &Bound<Id>| bound.surface - bound.normal.dot(moved);
            self.bounds.iter().map(behind).fold(harmless, f64::max)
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
