//! The walk's solver: a pure function that knows nothing of the world.
//!
//! Planes bound a convex region of free space. The answer is the point on its floors, or in a crease that
//! holds, that is horizontally nearest to the target. All points are relative to the move's start.

use glam::DVec3;

use crate::support::math::sqrt;
use crate::tolerances::MIN_SUPPORT_UP_DOT;

/// Two planes meet in no usable line if the square of their angle's sine is under this.
const PARALLEL: f64 = 1e-12;

/// A line is no way to go if less than this share of its square is horizontal.
const PLUMB: f64 = 1e-6;

/// A plane limits a line that leaves it at over this sine. A flatter one only has to be cleared.
const CROSSES: f64 = 1e-6;

/// An answer may be this share longer than the target, which covers rounding.
const MAX_GAIN: f64 = 1e-4;

/// An answer may lie this many times the noise behind the start. In a pocket the start is the answer, and steep
/// planes that meet there magnify their errors.
const MAX_SETBACK: f64 = 10.0;

/// Free space is `normal · x >= offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane<Source> {
    pub normal: DVec3,
    pub offset: f64,
    /// Whether an answer may rest on it alone.
    pub is_floor: bool,
    pub source: Source,
}

impl<Source> Plane<Source> {
    #[inline]
    pub fn new(normal: DVec3, offset: f64, is_floor: bool, source: Source) -> Self {
        Self {
            normal,
            offset,
            is_floor,
            source,
        }
    }

    #[inline]
    pub fn gap(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The point of the plane that is straight over or under `point`.
    #[inline]
    pub fn over(&self, point: DVec3, up: DVec3) -> DVec3 {
        point - up * (self.gap(point) / self.normal.dot(up))
    }
}

/// What is asked of the solver.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// Horizontal.
    pub target: DVec3,
    pub up: DVec3,
    /// How far behind a plane an answer may be.
    pub noise: f64,
}

/// An answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub at: DVec3,
    /// The index of the floor that it rests on, or of the flatter side of its crease.
    pub on: usize,
    /// The normal of that floor or crease.
    pub normal: DVec3,
    /// Whether it is short of the target.
    pub is_blocked: bool,
}

/// `crease` gives the normal of the crease between two walls, if that holds. No answer is farther from the start
/// or from the target than those two are from each other: a walk gains no speed, and never goes backward.
#[inline]
pub(super) fn nearest<S>(
    planes: &[Plane<S>],
    goal: &Goal,
    crease: impl Fn(&Plane<S>, &Plane<S>) -> Option<DVec3>,
) -> Option<Place> {
    for (on, floor) in planes.iter().enumerate().filter(|(_, it)| it.is_floor) {
        let (at, normal) = (floor.over(goal.target, goal.up), floor.normal);
        if goal.is_free(planes, at) {
            return Some(Place {
                at,
                on,
                normal,
                is_blocked: false,
            });
        }
    }
    nearest_on_a_line(planes, goal, crease)
}

/// The answer where no floor is free under the target. It lies where a floor meets a plane that bars it there,
/// or where two walls hold the foot between them.
#[inline(never)]
fn nearest_on_a_line<S>(
    planes: &[Plane<S>],
    goal: &Goal,
    crease: impl Fn(&Plane<S>, &Plane<S>) -> Option<DVec3>,
) -> Option<Place> {
    let room = goal.target.length() * (1.0 + MAX_GAIN) + goal.noise;
    let farthest = room + MAX_SETBACK * goal.noise;
    let (mut best, mut least) = (None, farthest * farthest);
    for (on, a) in planes.iter().enumerate() {
        let under_target = if a.is_floor {
            a.over(goal.target, goal.up)
        } else {
            DVec3::ZERO
        };
        for b in planes {
            let is_candidate = match a.is_floor {
                true => b.gap(under_target) < -goal.noise,
                false => !b.is_floor && goal.bears(a, b),
            };
            let Some(at) = is_candidate
                .then(|| goal.nearest_where_they_meet(a, b, planes, room))
                .flatten()
            else {
                continue;
            };
            let miss = goal.level(at - goal.target).length_squared();
            if miss < least
                && goal.is_free(planes, at)
                && let Some(normal) = if a.is_floor {
                    Some(a.normal)
                } else {
                    crease(a, b)
                }
            {
                (best, least) = (
                    Some(Place {
                        at,
                        on,
                        normal,
                        is_blocked: true,
                    }),
                    miss,
                );
            }
        }
    }
    best
}

impl Goal {
    #[inline]
    fn level(&self, vector: DVec3) -> DVec3 {
        vector - self.up * vector.dot(self.up)
    }

    #[inline]
    fn is_free<S>(&self, planes: &[Plane<S>], point: DVec3) -> bool {
        planes.iter().all(|plane| plane.gap(point) >= -self.noise)
    }

    /// Whether a fall presses on both of two walls, of which `a` is the flatter.
    #[inline]
    fn bears<S>(&self, a: &Plane<S>, b: &Plane<S>) -> bool {
        let (a_up, b_up, cos) = (
            a.normal.dot(self.up),
            b.normal.dot(self.up),
            a.normal.dot(b.normal),
        );
        a_up > MIN_SUPPORT_UP_DOT && a_up >= b_up && a_up > cos * b_up && b_up > cos * a_up
    }

    /// The point of the line in which `a` and `b` meet that is nearest to the target, as far as the other
    /// `planes` allow, and within `room` of the start.
    fn nearest_where_they_meet<S>(
        &self,
        a: &Plane<S>,
        b: &Plane<S>,
        planes: &[Plane<S>],
        room: f64,
    ) -> Option<DVec3> {
        let line = a.normal.cross(b.normal);
        let (size, level) = (line.length_squared(), self.level(line));
        if size < PARALLEL || level.length_squared() < PLUMB * size {
            return None;
        }
        let point =
            (b.normal.cross(line) * a.offset + line.cross(a.normal) * b.offset) * size.recip();
        let (mut low, mut high, mut along) = (
            f64::MIN,
            f64::MAX,
            (self.target - point).dot(level) / level.length_squared(),
        );
        if !self.is_free(planes, point + line * along) {
            for plane in planes {
                match plane.normal.dot(line) {
                    rate if rate * rate <= CROSSES * CROSSES * size => {}
                    rate if rate > 0.0 => low = low.max(-plane.gap(point) / rate),
                    rate => high = high.min(-plane.gap(point) / rate),
                }
            }
            along = along.max(low).min(high);
        }
        let excess = |along: f64| self.level(point + line * along).length_squared() - room * room;
        if excess(along) > 0.0 {
            // Back along the line, to the rim of the room.
            let middle = -point.dot(level) / level.length_squared();
            let spare = Some(-excess(middle)).filter(|&spare| spare >= 0.0)?;
            along = middle + sqrt(spare / level.length_squared()).copysign(along - middle);
        }
        Some(point + line * along)
    }
}
