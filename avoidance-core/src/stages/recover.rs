//! Before stage 1: free a start that overlaps something, by the shortest verified way.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::block::{Leg, block};
use super::slip::Slip;
use super::sweep::CLEARANCE;
use super::{Body, Free, Guide, Nearby, Observer, Status, Touch};
use crate::geometry::Capsule;
use crate::support::List;

/// Each round may find one more face of a corner, or one more tile of a floor.
const SETTLE_ROUNDS: usize = 5;

/// The search starts from this many distances, in each of six directions.
const RINGS: usize = 3;

/// Each rounds one more edge.
const TIGHTENINGS: usize = 3;

/// More colliders than this round one capsule are a rubble that only its thinner probes can judge.
const MAX_ENCLOSING: usize = 32;

/// The radius that stands for the bare axis, as a share of the tolerance.
const AXIS_RADIUS: f64 = 0.5;

/// An overlap and a cast for each of the three probes of a way out.
const WAY_QUERIES: usize = 6;
const SEED_QUERIES: usize = 3 + SETTLE_ROUNDS + WAY_QUERIES;
pub(crate) const RECOVERY_QUERIES: usize = (6 * RINGS + TIGHTENINGS + 3) * SEED_QUERIES;

/// Makes `start` clear, unless the status says that it is stuck.
///
/// `guide` steers the first attempt. `anchor` offers the classic fall-back as the last.
#[inline]
pub(crate) fn recover<Id: Copy + Eq + Debug>(
    body: &Body<Id>,
    guide: &dyn Guide<Id>,
    start: &mut Nearby<Id>,
    anchor: Option<DVec3>,
    observer: &mut (impl Observer<Id> + ?Sized),
) -> Status<Id> {
    let too_deep = |touch: &&Touch<Id>| touch.depth() > body.clear_depth();
    let Some(&deepest) = start.touches.first().filter(too_deep) else {
        return Status::Clear;
    };
    let mut search = Search::new(body, start, deepest);
    search.run(guide);
    let against = search.against.map(|touch| touch.collider);
    let exit = (search.best).or_else(|| exit_halfway_to(body, start, anchor?));
    if let Some(exit) = exit {
        *start = exit;
        observer.passed(exit.at.as_vec3());
    }
    if deepest.depth() <= body.tolerance {
        return Status::Clear;
    }
    observer.fail_safe(deepest.collider, deepest.depth);
    match exit {
        Some(_) => Status::Recovered,
        None => Status::Stuck {
            collider: deepest.collider,
            against,
        },
    }
}

/// The classic fall-back: halfway from `start` to `anchor`, if that is clear and so is the way.
pub(super) fn exit_halfway_to<Id: Copy + Eq + Debug>(
    body: &Body<Id>,
    start: &Nearby<Id>,
    anchor: DVec3,
) -> Option<Nearby<Id>> {
    let exit = body.probe(start.at.midpoint(anchor).as_vec3().as_dvec3());
    let is_clear = exit.depth() <= body.allowed_depth(0.0);
    (is_clear && way_is_free(body, start, exit.at)).then_some(exit)
}

struct Search<'a, Id> {
    body: &'a Body<'a, Id>,
    start: &'a Nearby<Id>,
    deepest: Touch<Id>,
    /// The longest way out that would still be an improvement.
    reach: f64,
    best: Option<Nearby<Id>>,
    /// The other collider that most directly bars the way out.
    against: Option<Touch<Id>>,
}

impl<'a, Id: Copy + Eq + Debug> Search<'a, Id> {
    fn new(body: &'a Body<'a, Id>, start: &'a Nearby<Id>, deepest: Touch<Id>) -> Self {
        let mut reach = body.radius + f64::from(body.capsule.half_axis().length());
        if body.world.is_character(deepest.collider) {
            // Characters spawned on one spot must part however squat they are, and round a third.
            reach = reach.max(2.0 * deepest.depth()).max(4.0 * body.radius);
        }
        Self {
            body,
            start,
            deepest,
            reach: reach + body.tolerance,
            best: None,
            against: None,
        }
    }

    fn run(&mut self, guide: &dyn Guide<Id>) {
        let (depth, full_reach) = (self.deepest.depth(), self.reach);
        self.settle(guide, *self.start);
        if let Some(exit) = self.best {
            // No way out is shorter than the depth, and a shallow corner hides no better one.
            let is_shallow_corner = self.reach < 2.0 * depth && depth < self.body.radius / 2.0;
            if self.reach <= depth + self.body.tolerance || is_shallow_corner {
                return;
            }
            self.try_from(exit.at);
        }
        if depth > self.body.tolerance {
            self.try_rings(full_reach / RINGS as f64);
            self.tighten();
        }
    }

    /// A face's plane may bar more than the face does, so look back from the best way out so far.
    fn tighten(&mut self) {
        for _ in 0..TIGHTENINGS {
            let (Some(exit), reach) = (self.best, self.reach) else {
                return;
            };
            self.try_from(exit.at);
            if self.reach == reach {
                return;
            }
        }
    }

    /// Deep among tiles or voxels, each piece's own way out leads into the next. So look back at
    /// the start from points round it.
    fn try_rings(&mut self, spacing: f64) {
        let axis = (self.body.capsule.half_axis().as_dvec3()).normalize_or(DVec3::Y);
        let (side, front) = axis.any_orthonormal_pair();
        let directions = [axis, -axis, side, -side, front, -front];
        // One character never leaves another by way of its head.
        let first = 2 * usize::from(self.body.world.is_character(self.deepest.collider));
        for ring in 0..RINGS {
            if self.reach <= spacing * ring as f64 {
                break;
            }
            for &direction in &directions[first..] {
                self.try_from(self.start.at + direction * (spacing * (ring + 1) as f64));
            }
        }
    }

    fn try_from(&mut self, seed: DVec3) {
        let body = self.body;
        let mut nearby = body.probe(seed);
        if nearby.depth() >= body.radius {
            return;
        }
        if nearby.depth() < body.padding {
            let back = Leg::between(seed, self.start.at);
            if let Some(hit) = block(body, &nearby, &back) {
                nearby = body.probe(back.at(hit.distance));
            }
        }
        self.settle(&Free, nearby);
    }

    /// Finds the point nearest to the start that is clear of the planes `nearby`, and of those that
    /// it meets there.
    fn settle(&mut self, guide: &dyn Guide<Id>, mut nearby: Nearby<Id>) {
        let (body, start) = (self.body, self.start);
        let mut slip = Slip::new(body, guide, start.at, 0.0);
        for _ in 0..SETTLE_ROUNDS {
            self.note_opposition(&nearby);
            slip.add_all(&nearby);
            let within_reach = |way: &DVec3| way.length() <= self.reach;
            let Some(way) = slip.solve(DVec3::ZERO).filter(within_reach) else {
                return;
            };
            nearby.measure(body, slip.round(way), body.padding);
            if nearby.depth() <= body.allowed_depth(0.0) {
                if way_is_free(body, start, nearby.at) {
                    self.reach = way.length() - body.tolerance;
                    self.best = Some(nearby);
                }
                return;
            }
        }
    }

    fn note_opposition(&mut self, nearby: &Nearby<Id>) {
        let alignment = |touch: &Touch<Id>| touch.normal.dot(self.deepest.normal);
        for touch in nearby.touches.iter() {
            let to_beat = self.against.as_ref().map_or(0.0, alignment);
            if touch.collider != self.deepest.collider && alignment(touch) < to_beat {
                self.against = Some(*touch);
            }
        }
    }
}

/// Whether the straight way from `start` to `exit` enters nothing that the capsule was clear of.
///
/// A cast must leave out whole colliders that it starts in, and one mesh may be both the floor that
/// the capsule is sunk in and a wall beside it. So thinner probes follow: the axis, then the centre.
fn way_is_free<Id: Copy + Eq + Debug>(body: &Body<Id>, start: &Nearby<Id>, exit: DVec3) -> bool {
    let leg = Leg::between(start.at, exit);
    if leg.length == 0.0 || leg.length < (body.radius - start.depth()) / 2.0 {
        return true;
    }
    let thin = body.capsule_at(start.at, body.radius - body.padding);
    let axis = thin.with_radius(thin.radius().min((AXIS_RADIUS * body.tolerance) as f32));
    let center = axis.with_half_axis(Vec3::ZERO);
    [thin, axis, center]
        .iter()
        .all(|probe| !enters_something_new(body, probe, &leg))
}

fn enters_something_new<Id: Copy + Eq + Debug>(
    body: &Body<Id>,
    probe: &Capsule,
    leg: &Leg,
) -> bool {
    let mut enclosing = List::<Id, MAX_ENCLOSING>::new();
    let mut is_complete = true;
    let touching = probe.with_radius(probe.radius() + (CLEARANCE * body.tolerance) as f32);
    body.world.overlap_capsule(&touching, &mut |overlap| {
        is_complete &= enclosing.contains(&overlap.collider) || enclosing.push(overlap.collider);
    });
    let is_new = |collider| !enclosing.contains(&collider);
    let (direction, length) = (leg.direction.as_vec3(), leg.length as f32);
    is_complete && (body.world.capsule_cast(probe, direction, length, &is_new)).is_some()
}
