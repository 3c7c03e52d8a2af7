//! The other capsules near one step. All of them have made their step of this tick.

use avoidance_core::glam::DVec3;

use crate::oracle::Pill;
use crate::play::step::Step;
use crate::scene::Scene;

/// The promise: members of a yielding crowd overlap by at most this share of the radius.
const MAX_OVERLAP: f64 = 0.5;

/// Those that overlap come apart by at most this many radii a second, even if no one walks.
const PARTING_SPEED: f64 = 4.0;

/// What stays this share of the radius away from a walk has had no part in it.
pub(super) const ELBOW_ROOM: f64 = 0.25;

/// Another capsule that can have had a part in a move.
pub(super) struct Other<'a> {
    pub step: &'a Step,
    /// Between the two at the start of the tick, and at its end. Negative for an overlap.
    pub gaps: [f64; 2],
}

pub(super) struct Company<'a> {
    pub others: Vec<Other<'a>>,
    /// How deep two capsules may be in each other.
    pub overlap: f64,
    /// The farthest that the others can shove it on this tick.
    pub max_shove: f64,
}

impl<'a> Company<'a> {
    /// Those of the `cast` that come within `reach`, in a frame that moves by `offset`.
    pub fn of(scene: &Scene, step: &Step, cast: &'a [Step], offset: DVec3, reach: f64) -> Self {
        let near = |other: &'a Step| {
            let reach = reach + other.motion().distance(offset);
            let at_start = gap_within(&step.from.pill, &other.from.pill, reach)?;
            let gaps = [at_start, step.to.pill.gap_to(&other.to.pill)];
            Some(Other { step: other, gaps })
        };
        let others = cast.iter().filter(|other| other.who != step.who);
        let others: Vec<_> = others.filter_map(near).collect();
        let (mut overlap, mut max_shove) = (0.0, 0.0);
        if scene.yielding && !others.is_empty() {
            overlap = MAX_OVERLAP * step.to.pill.radius;
            max_shove = (cast.iter().map(|it| it.level_asked().length())).fold(0.0, f64::max);
            // One in the air that has not inherited the frame's velocity meets the others at that speed.
            let is_in_the_air = |it: &Step| it.gait.is_some_and(|gait| !gait.was_grounded);
            if !scene.inherit_platform_velocity && cast.iter().any(is_in_the_air) {
                max_shove += offset.reject_from(step.to.up.as_dvec3()).length();
            }
        }
        Self {
            others,
            overlap,
            max_shove,
        }
    }

    /// Lets a yielding crowd shove as fast as its members part.
    pub fn allow_parting(&mut self, step: &Step) {
        if self.overlap > 0.0 {
            let parting = PARTING_SPEED * step.to.pill.radius * f64::from(step.dt);
            self.max_shove = self.max_shove.max(parting);
        }
    }

    /// Whether it overlaps another at either end of the tick.
    pub fn overlaps(&self) -> bool {
        (self.others.iter().flat_map(|other| other.gaps)).any(|gap| gap < 0.0)
    }

    /// How deep `step` ended in those that had yet to step, where they stood then.
    pub fn depth_in_later(&self, step: &Step) -> f64 {
        let later = self.others.iter().filter(|it| it.step.who > step.who);
        (later.map(|it| -step.to.pill.gap_to(&it.step.from.pill))).fold(0.0, f64::max)
    }

    pub fn is_empty(&self) -> bool {
        self.others.is_empty()
    }

    /// Whether no other can have touched the `relative` step, at whatever height and in whatever order
    /// they stepped. Their frame moves by `offset`.
    pub fn stays_clear(&self, relative: &Step, offset: DVec3) -> bool {
        let (pill, up) = (relative.from.pill, relative.to.up.as_dvec3());
        let own = relative.level_asked().length() + ELBOW_ROOM * pill.radius + self.max_shove;
        self.others.iter().all(|other| {
            let (start, motion) = (other.step.from.pill, other.step.motion());
            let apart = (start.center + offset - pill.center)
                .reject_from(up)
                .length();
            let theirs = other
                .step
                .level_asked()
                .length()
                .max(motion.distance(offset));
            apart - pill.radius - start.radius > own + theirs + offset.length()
        })
    }

    /// Whether it walks away from each other, wherever that is between its start and its end.
    pub fn is_left_behind(&self, relative: &Step, offset: DVec3) -> bool {
        /// The sine of 6°. A way that is nearer to another's tangent may rub along it.
        const AWAY: f64 = 0.1;
        let (pill, up) = (relative.from.pill, relative.to.up.as_dvec3());
        let heading = relative.level_asked().normalize_or_zero();
        self.others.iter().all(|other| {
            let places = [
                other.step.from.pill,
                other.step.from.pill.translated(offset),
                other.step.to.pill,
            ];
            places.iter().all(|place| {
                let away = (pill.center - place.center).reject_from(up);
                away.dot(heading) > AWAY * away.length()
                    && pill.gap_to(place) > -AWAY * AWAY * pill.radius
            })
        })
    }

    /// Whether all others stay over `distance` from `start`, the start in the frame.
    pub fn is_clear_of(&self, start: &Pill, distance: f64) -> bool {
        (self.others.iter())
            .all(|other| other.gaps[0].min(start.gap_to(&other.step.to.pill)) > distance)
    }
}

fn gap_within(pill: &Pill, other: &Pill, reach: f64) -> Option<f64> {
    let extent = |pill: &Pill| pill.half_axis.abs() + pill.radius;
    let apart = (other.center - pill.center).abs();
    let may_be_near = apart.cmple(extent(pill) + extent(other) + reach).all();
    (may_be_near.then(|| pill.gap_to(other))).filter(|&gap| gap <= reach)
}
