//! The pipeline: block, slip and verify, until an end holds.

use core::fmt::Debug;

use glam::DVec3;

use super::block::{Obstruction, PathSegment, block, needs_no_cast};
use super::coplanar::add_coplanar;
use super::slip::SlipPlanes;
use super::verify::{FALL_BACK_QUERIES, Verifier};
use super::{ContactSet, Contacts, MoveContext, NearContact, Observer, PlaneRules};
use crate::support::List;
use crate::tolerances::SAME_SIDE_COS;

/// A corner takes three rounds. The rest serve long moves along bent walls.
const ROUNDS: usize = 16;

/// A round casts once and overlaps twice at most, and a fall-back tests each round's corner.
/// One more overlap names the colliders that share a plane.
pub(crate) const SLIDE_QUERIES: usize = 4 * ROUNDS + FALL_BACK_QUERIES + 1;

/// The state of the slide loop between two rounds.
#[derive(Clone, Copy)]
enum Phase<Id> {
    /// Only the planes at the start are known.
    FirstTry,
    /// The last end was blocked by this, so the next one slides along it.
    Sliding(NearContact<Id>),
    /// An end held, but short of the round surface that had blocked it. The planes were measured
    /// again from there, which happens once in a move. It holds what has blocked it since.
    ClosingGap(Option<NearContact<Id>>),
}

impl<Id: Copy> Phase<Id> {
    fn blocked_by(self, near: NearContact<Id>) -> Self {
        match self {
            Self::FirstTry | Self::Sliding(_) => Self::Sliding(near),
            Self::ClosingGap(_) => Self::ClosingGap(Some(near)),
        }
    }

    /// What blocked the last round, if anything did.
    fn blocker(self) -> Option<NearContact<Id>> {
        match self {
            Self::FirstTry => None,
            Self::Sliding(near) => Some(near),
            Self::ClosingGap(near) => near,
        }
    }
}

/// Where a path bends.
pub(crate) type Corners = List<DVec3, { ROUNDS + 1 }>;

/// One checked move from a clear start.
#[derive(Clone, Copy)]
pub(crate) struct Slide<Id> {
    pub start: DVec3,
    /// The verified, rounded end.
    pub end: ContactSet<Id>,
    pub contacts: Contacts<Id>,
    /// Where the path bends. The first is where it was blocked.
    pub corners: Corners,
    /// What made it fall back, if it had to.
    pub failure: Option<NearContact<Id>>,
    /// The last stop at which two colliders shared a plane.
    coplanar_at: Option<DVec3>,
}

impl<Id: Copy + Eq + Debug> Slide<Id> {
    /// A move that has not left `start`.
    #[inline(always)]
    pub fn at(start: DVec3) -> Self {
        Self {
            start,
            end: ContactSet::unmeasured(start),
            contacts: Contacts::new(),
            corners: List::new(),
            failure: None,
            coplanar_at: None,
        }
    }

    /// Moves by as much of `motion` as the world allows. The end is measured out to `margin`.
    #[inline]
    pub fn run(
        &mut self,
        context: &MoveContext<Id>,
        rules: &dyn PlaneRules<Id>,
        start: &ContactSet<Id>,
        motion: DVec3,
        margin: f64,
    ) {
        self.coplanar_at = start.has_coplanar.then_some(start.at);
        self.run_rounds(context, rules, start, motion, margin);
        self.name_coplanar(context);
    }

    /// Completes the contacts with the colliders that share their planes.
    #[inline]
    fn name_coplanar(&mut self, context: &MoveContext<Id>) {
        let at = self
            .end
            .has_coplanar
            .then_some(self.end.at)
            .or(self.coplanar_at);
        if let Some(at) = at.filter(|_| !self.contacts.is_empty()) {
            add_coplanar(context, at, &mut self.contacts);
        }
    }

    /// Each round solves the slip against all planes met so far, and tries to reach that end from the
    /// last stop. What blocks it adds planes for the next round.
    fn run_rounds(
        &mut self,
        context: &MoveContext<Id>,
        rules: &dyn PlaneRules<Id>,
        start: &ContactSet<Id>,
        motion: DVec3,
        margin: f64,
    ) {
        debug_assert!(self.start == start.at && motion.is_finite());
        let allowed_depth = context.allowed_depth(start.depth());
        let mut verifier = Verifier {
            context,
            allowed_depth,
            margin,
        };
        let mut slip = SlipPlanes::new(context, rules, start.at, allowed_depth);
        slip.add_certain(start, motion);
        let (mut last_stop, mut has_stopped) = (ContactSet::unmeasured(start.at), false);
        let mut phase = Phase::FirstTry;
        for _ in 0..ROUNDS {
            let Some(displacement) = progress(&slip, motion) else {
                break;
            };
            slip.record_blockers(motion, displacement, &mut self.contacts);
            if matches!(phase, Phase::FirstTry) && displacement != motion {
                self.corners.push(start.at);
            }
            let end = slip.round(displacement);
            if end == start.at {
                return self.stay(start);
            }
            let from = if has_stopped { &last_stop } else { start };
            let segment = PathSegment::between(from.at, end);
            match self.travel(&verifier, from, &segment, end) {
                Ok(()) if matches!(phase, Phase::Sliding(_)) && self.ends_loose(context) => {
                    last_stop = self.end;
                    (has_stopped, phase) = (true, Phase::ClosingGap(None));
                    slip.clear();
                    slip.add_all(&self.end);
                }
                Ok(()) => return,
                Err(obstruction) => {
                    let distance = obstruction.stop(context, &segment);
                    if distance > 0.0 {
                        last_stop.measure(context, segment.at(distance), context.padding);
                        has_stopped = true;
                    }
                    let stop = if has_stopped { &last_stop } else { start };
                    if stop.has_coplanar {
                        self.coplanar_at = Some(stop.at);
                    }
                    let deep_at = segment.at(obstruction.distance);
                    slip.add_blockers(stop, &obstruction.near, deep_at, motion, displacement);
                    phase = phase.blocked_by(obstruction.near);
                    verifier.margin = context.padding;
                }
            }
            let corner = last_stop.at;
            if self.corners.last() != Some(&corner) {
                self.corners.push(corner);
            }
        }
        self.fall_back(&verifier, start, phase.blocker());
    }

    /// Ends where it started, and keeps its contacts.
    pub fn stay(&mut self, start: &ContactSet<Id>) {
        self.corners.truncate(1);
        self.corners.fill(start.at);
        self.end = *start;
    }

    /// Whether the end falls short of what blocked it. A round surface curves away from a plane that
    /// was measured earlier on the way.
    fn ends_loose(&self, context: &MoveContext<Id>) -> bool {
        let has_blocked = |near: &NearContact<Id>| {
            (self.contacts.iter()).any(|contact| contact.normal.dot(near.normal) > SAME_SIDE_COS)
        };
        (self.end.contacts.iter()).any(|near| !context.is_touching(near) && has_blocked(near))
    }

    /// Blocks and verifies one segment, which ends at the rounded `end`.
    #[inline]
    pub(super) fn travel(
        &mut self,
        verifier: &Verifier<Id>,
        from: &ContactSet<Id>,
        segment: &PathSegment,
        end: DVec3,
    ) -> Result<(), Obstruction<Id>> {
        let context = verifier.context;
        let too_deep = |near| Obstruction {
            distance: segment.length,
            near,
        };
        let is_short = needs_no_cast(context, segment) && from.depth() <= verifier.allowed_depth;
        if is_short || segment.length == 0.0 {
            return verifier.verify(end, &mut self.end).map_err(|near| {
                let is_shallow = near.depth() < context.padding || segment.length == 0.0;
                let hit = (!is_shallow)
                    .then(|| block(context, from, segment))
                    .flatten();
                hit.unwrap_or(too_deep(near))
            });
        }
        match block(context, from, segment) {
            Some(hit) => Err(hit),
            None => verifier.verify(end, &mut self.end).map_err(too_deep),
        }
    }

    /// Ends at the farthest verified point of the path so far.
    #[inline(never)]
    pub(super) fn fall_back(
        &mut self,
        verifier: &Verifier<Id>,
        start: &ContactSet<Id>,
        cause: Option<NearContact<Id>>,
    ) {
        let (end, passed) = verifier.farthest(start, &self.corners);
        self.end = end;
        self.corners.truncate(passed);
        self.failure = cause;
        if let Some(near) = cause {
            self.contacts.add(near.contact());
        }
    }

    /// Tells `observer` what happened.
    #[inline]
    pub fn report(&self, observer: &mut (impl Observer<Id> + ?Sized)) {
        self.report_block(observer);
        self.report_path(observer);
    }

    /// Tells `observer` where it was blocked, and where it slipped to.
    #[inline]
    pub fn report_block(&self, observer: &mut (impl Observer<Id> + ?Sized)) {
        if let Some(&stop) = self.corners.first() {
            observer.blocked(self.start.as_vec3(), stop.as_vec3());
            if stop != self.end.at {
                observer.slipped(stop.as_vec3(), self.end.at.as_vec3());
            }
        }
    }

    /// Tells `observer` where it went, and nothing of being blocked.
    #[inline]
    pub fn report_path(&self, observer: &mut (impl Observer<Id> + ?Sized)) {
        for corner in self.corners.iter() {
            observer.passed(corner.as_vec3());
        }
        if let Some(near) = self.failure {
            observer.fail_safe(near.collider, near.depth);
        }
    }
}

/// The slip toward `motion`: never longer than it, and never ending farther from its target than
/// the start is. A steady push then cannot shake the capsule back and forth.
#[inline]
fn progress<Id: Copy + Eq + Debug>(slip: &SlipPlanes<Id>, motion: DVec3) -> Option<DVec3> {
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
