//! The pipeline: block, slip and verify, until an end holds.

use core::fmt::Debug;

use glam::DVec3;

use super::block::{Leg, Obstruction, block, needs_no_cast};
use super::slip::Slip;
use super::verify::{FALL_BACK_QUERIES, Verifier};
use super::{Body, Contacts, Guide, Nearby, Observer, Touch};
use crate::support::List;

/// A corner takes three rounds. The rest serve long moves along bent walls.
const ROUNDS: usize = 16;

/// A round casts once and overlaps twice at most, and a fall-back tests each round's corner.
pub(crate) const SLIDE_QUERIES: usize = 4 * ROUNDS + FALL_BACK_QUERIES;

/// Normals with this dot product, 25° apart, may be those of one round surface.
const SAME_SIDE: f32 = 0.9;

/// One checked move from a clear start.
#[derive(Clone, Copy)]
pub(crate) struct Slide<Id> {
    pub start: DVec3,
    /// The verified, rounded end.
    pub end: Nearby<Id>,
    pub contacts: Contacts<Id>,
    /// Where the path bends. The first is where it was blocked.
    pub corners: List<DVec3, { ROUNDS + 1 }>,
    /// What made it fall back, if it had to.
    pub failure: Option<Touch<Id>>,
}

impl<Id: Copy + Eq + Debug> Slide<Id> {
    /// A move that has not left `start`.
    #[inline]
    pub fn at(start: DVec3) -> Self {
        Self {
            start,
            end: Nearby::unmeasured(start),
            contacts: Contacts::new(),
            corners: List::new(),
            failure: None,
        }
    }

    /// Moves by as much of `motion` as the world allows. The end is measured out to `margin`.
    pub fn run(
        &mut self,
        body: &Body<Id>,
        guide: &dyn Guide<Id>,
        start: &Nearby<Id>,
        motion: DVec3,
        margin: f64,
    ) {
        let allowed_depth = body.allowed_depth(start.depth());
        let mut verifier = Verifier {
            body,
            allowed_depth,
            margin,
        };
        let mut slip = Slip::new(body, guide, start.at, allowed_depth);
        slip.add_certain(start, motion);
        let (mut stop, mut unreached, mut may_close_in) = (None, None, true);
        for round in 0..ROUNDS {
            let Some(displacement) = progress(&slip, motion) else {
                break;
            };
            slip.record_blockers(motion, displacement, &mut self.contacts);
            if round == 0 && displacement != motion {
                self.corners.push(start.at);
            }
            let end = slip.round(displacement);
            if end == start.at {
                return self.stay(start);
            }
            let from = stop.as_ref().unwrap_or(start);
            let leg = Leg::between(from.at, end);
            match self.travel(&verifier, from, &leg, end) {
                Ok(()) if round > 0 && may_close_in && self.ends_loose(body) => {
                    (stop, unreached, may_close_in) = (Some(self.end), None, false);
                    slip.clear();
                    slip.add_all(&self.end);
                }
                Ok(()) => return,
                Err(obstruction) => {
                    let distance = obstruction.stop(body, &leg);
                    if distance > 0.0 {
                        stop = Some(body.probe(leg.at(distance)));
                    }
                    let stop = stop.as_ref().unwrap_or(start);
                    let deep_at = leg.at(obstruction.distance);
                    slip.learn(stop, &obstruction.touch, deep_at, motion, displacement);
                    unreached = Some(obstruction.touch);
                    verifier.margin = body.padding;
                }
            }
            let corner = stop.as_ref().unwrap_or(start).at;
            if self.corners.last() != Some(&corner) {
                self.corners.push(corner);
            }
        }
        self.fall_back(&verifier, start, unreached);
    }

    fn stay(&mut self, start: &Nearby<Id>) {
        self.corners.truncate(1);
        self.corners.fill(start.at);
        self.end = *start;
    }

    /// Whether the end falls short of what blocked it. A round surface curves away from a plane that
    /// was measured earlier on the way.
    fn ends_loose(&self, body: &Body<Id>) -> bool {
        let has_blocked = |touch: &Touch<Id>| {
            (self.contacts.iter()).any(|contact| contact.normal.dot(touch.normal) > SAME_SIDE)
        };
        (self.end.touches.iter()).any(|touch| !body.meets(touch) && has_blocked(touch))
    }

    /// Blocks and verifies one leg, which ends at the rounded `end`.
    #[inline]
    pub(super) fn travel(
        &mut self,
        verifier: &Verifier<Id>,
        from: &Nearby<Id>,
        leg: &Leg,
        end: DVec3,
    ) -> Result<(), Obstruction<Id>> {
        let body = verifier.body;
        let too_deep = |touch| Obstruction {
            distance: leg.length,
            touch,
        };
        let is_short = needs_no_cast(body, leg) && from.depth() <= verifier.allowed_depth;
        if is_short || leg.length == 0.0 {
            return verifier.verify(end, &mut self.end).map_err(|touch| {
                let is_shallow = touch.depth() < body.padding || leg.length == 0.0;
                let hit = (!is_shallow).then(|| block(body, from, leg)).flatten();
                hit.unwrap_or(too_deep(touch))
            });
        }
        match block(body, from, leg) {
            Some(hit) => Err(hit),
            None => verifier.verify(end, &mut self.end).map_err(too_deep),
        }
    }

    /// Ends at the farthest verified point of the path so far.
    pub(super) fn fall_back(
        &mut self,
        verifier: &Verifier<Id>,
        start: &Nearby<Id>,
        cause: Option<Touch<Id>>,
    ) {
        let (end, passed) = verifier.farthest(start, &self.corners);
        self.end = end;
        self.corners.truncate(passed);
        self.failure = cause;
        if let Some(touch) = cause {
            self.contacts.add(touch.contact());
        }
    }

    /// Tells `observer` what happened.
    #[inline]
    pub fn report(&self, observer: &mut (impl Observer<Id> + ?Sized)) {
        if let Some(&stop) = self.corners.first() {
            observer.blocked(self.start.as_vec3(), stop.as_vec3());
            if stop != self.end.at {
                observer.slipped(stop.as_vec3(), self.end.at.as_vec3());
            }
        }
        self.report_path(observer);
    }

    /// Tells `observer` where it went, and nothing of being blocked.
    #[inline]
    pub fn report_path(&self, observer: &mut (impl Observer<Id> + ?Sized)) {
        for corner in self.corners.iter() {
            observer.passed(corner.as_vec3());
        }
        if let Some(touch) = self.failure {
            observer.fail_safe(touch.collider, touch.depth);
        }
    }
}

/// The slip toward `motion`: never longer than it, and never ending farther from its target than
/// the start is. A steady push then cannot shake the capsule back and forth.
#[inline]
fn progress<Id: Copy + Eq + Debug>(slip: &Slip<Id>, motion: DVec3) -> Option<DVec3> {
    let displacement = slip.solve(motion)?;
    let (wished, got) = (slip.weigh(motion), slip.weigh(displacement));
    let (wished_squared, got_squared) = (wished.length_squared(), got.length_squared());
    if got.distance_squared(wished) > wished_squared * (1.0 + f64::from(f32::EPSILON)) {
        None
    } else if got_squared > wished_squared {
        Some(displacement * (wished.length() / got.length()))
    } else {
        Some(displacement)
    }
}
