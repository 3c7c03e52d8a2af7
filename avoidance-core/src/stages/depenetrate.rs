//! Before stage 1: free a start that overlaps something, by the shortest verified way.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::block::{PathSegment, block};
use super::slip::SlipPlanes;
use super::{ContactSet, MoveContext, NearContact, Observer, PlaneRules, Status, TruePlanes};
use crate::geometry::Capsule;
use crate::support::List;
use crate::tolerances::{AXIS_RADIUS, CAST_CLEARANCE};

/// Each round may find one more face of a corner, or one more tile of a floor.
const SETTLE_ROUNDS: usize = 5;

/// The search starts from this many distances, in each of six directions.
const RINGS: usize = 3;

/// Each search from the best exit so far can shorten the way round one more edge.
const TIGHTENINGS: usize = 3;

/// The most colliders that a capsule may start in. With more, no way out can be checked, and it is stuck.
const MAX_ENCLOSING: usize = 128;

/// An overlap and a cast for each of the three probes of a way out.
const WAY_QUERIES: usize = 6;
const SEED_QUERIES: usize = 3 + SETTLE_ROUNDS + WAY_QUERIES;
pub(crate) const DEPENETRATION_QUERIES: usize = (6 * RINGS + TIGHTENINGS + 3) * SEED_QUERIES;

/// Makes `start` clear, unless the status says that it is stuck.
///
/// `rules` steer the first attempt. `anchor` offers the classic fall-back as the last.
#[inline]
pub(crate) fn depenetrate<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    rules: &dyn PlaneRules<Id>,
    start: &mut ContactSet<Id>,
    anchor: Option<DVec3>,
    observer: &mut (impl Observer<Id> + ?Sized),
) -> Status<Id> {
    let Some(&deepest) = start.contacts.first() else {
        return Status::Clear;
    };
    let (exit, status) = way_out(context, rules, start, anchor);
    if let Some(exit) = exit {
        start.measure(context, exit, context.padding);
        observer.passed(exit.as_vec3());
    }
    if status != Status::Clear {
        observer.fail_safe(deepest.collider, deepest.depth);
    }
    status
}

/// Where [`depenetrate`] takes `start`, if anywhere, and the status that it gives.
#[inline]
pub(crate) fn way_out<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    rules: &dyn PlaneRules<Id>,
    start: &ContactSet<Id>,
    anchor: Option<DVec3>,
) -> (Option<DVec3>, Status<Id>) {
    let too_deep = |near: &&NearContact<Id>| near.depth() > context.depenetration_depth();
    let Some(&deepest) = start.contacts.first().filter(too_deep) else {
        return (None, Status::Clear);
    };
    let mut search = Search::new(context, start, deepest);
    search.run(rules);
    let exit = (search.best).or_else(|| Some(exit_halfway_to(context, start, anchor?)?.at));
    let status = match exit {
        _ if deepest.depth() <= context.tolerance => Status::Clear,
        Some(_) => Status::Recovered,
        None => Status::Stuck {
            collider: deepest.collider,
            against: search.against.map(|near| near.collider),
        },
    };
    (exit, status)
}

/// The nearest clear position to the overlapping `start`, if that is within `reach`. It only follows
/// the contacts' own planes, so it suits a short way.
pub(crate) fn push_out<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    rules: &dyn PlaneRules<Id>,
    start: &ContactSet<Id>,
    reach: f64,
) -> Option<DVec3> {
    let mut search = Search::new(context, start, *start.contacts.first()?);
    search.reach = reach;
    search.settle(rules, *start);
    search.best
}

/// The classic fall-back: halfway from `start` to `anchor`, if that is clear and so is the way.
pub(super) fn exit_halfway_to<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    start: &ContactSet<Id>,
    anchor: DVec3,
) -> Option<ContactSet<Id>> {
    let exit = context.contacts_at(start.at.midpoint(anchor).as_vec3().as_dvec3());
    let is_clear = exit.depth() <= context.allowed_depth(0.0);
    (is_clear && way_is_free(context, start, exit.at)).then_some(exit)
}

struct Search<'a, Id> {
    context: &'a MoveContext<'a, Id>,
    start: &'a ContactSet<Id>,
    deepest: NearContact<Id>,
    /// The longest way out that would still be an improvement.
    reach: f64,
    best: Option<DVec3>,
    /// The other collider that most directly bars the way out.
    against: Option<NearContact<Id>>,
}

impl<'a, Id: Copy + Eq + Debug> Search<'a, Id> {
    fn new(
        context: &'a MoveContext<'a, Id>,
        start: &'a ContactSet<Id>,
        deepest: NearContact<Id>,
    ) -> Self {
        let mut reach = context.radius + f64::from(context.capsule.half_axis().length());
        if context.world.is_character(deepest.collider) {
            // Characters spawned on one spot must part however squat they are, and round a third.
            reach = reach.max(2.0 * deepest.depth()).max(4.0 * context.radius);
        }
        Self {
            context,
            start,
            deepest,
            reach: reach + context.tolerance,
            best: None,
            against: None,
        }
    }

    fn run(&mut self, rules: &dyn PlaneRules<Id>) {
        let (depth, full_reach) = (self.deepest.depth(), self.reach);
        // No way out is shorter than the depth.
        if depth > full_reach + self.context.padding {
            return self.give_up();
        }
        self.settle(rules, *self.start);
        if let Some(exit) = self.best {
            // A shallow corner hides no better way.
            let is_shallow_corner = self.reach < 2.0 * depth && depth < self.context.radius / 2.0;
            if self.reach <= depth + self.context.tolerance || is_shallow_corner {
                return;
            }
            self.try_from(exit);
        }
        if depth > self.context.tolerance {
            self.try_rings(full_reach / RINGS as f64);
            self.tighten();
        }
    }

    /// Ends a search that is too deep for any way out, and only looks for what else stands in the way.
    fn give_up(&mut self) {
        let context = self.context;
        self.note_opposition(self.start);
        if self.deepest.depth() - self.reach < context.radius {
            let farthest = self.start.at + self.deepest.normal() * self.reach;
            self.note_opposition(&context.contacts_at(farthest));
        }
    }

    /// A face's plane may bar more than the face does, so look back from the best way out so far.
    fn tighten(&mut self) {
        for _ in 0..TIGHTENINGS {
            let (Some(exit), reach) = (self.best, self.reach) else {
                return;
            };
            self.try_from(exit);
            if self.reach == reach {
                return;
            }
        }
    }

    /// Deep among tiles or voxels, each piece's own way out leads into the next. So look back at
    /// the start from points round it.
    fn try_rings(&mut self, spacing: f64) {
        let axis = (self.context.capsule.half_axis().as_dvec3()).normalize_or(DVec3::Y);
        let (side, front) = axis.any_orthonormal_pair();
        let directions = [axis, -axis, side, -side, front, -front];
        // Characters part sideways, so that none ends up on another's head.
        let first = 2 * usize::from(self.context.world.is_character(self.deepest.collider));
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
        let context = self.context;
        let mut nearby = ContactSet::unmeasured(seed);
        nearby.measure_until(context, seed, context.padding, context.radius as f32);
        if nearby.depth() >= context.radius {
            return;
        }
        if nearby.depth() < context.padding {
            let back = PathSegment::between(seed, self.start.at);
            if let Some(hit) = block(context, &nearby, &back) {
                nearby = context.contacts_at(back.at(hit.distance));
            }
        }
        self.settle(&TruePlanes, nearby);
    }

    /// Finds the point nearest to the start that is clear of the planes `nearby`, and of those that
    /// it meets there.
    fn settle(&mut self, rules: &dyn PlaneRules<Id>, mut nearby: ContactSet<Id>) {
        let (context, start) = (self.context, self.start);
        let mut slip = SlipPlanes::new(context, rules, start.at, 0.0);
        for _ in 0..SETTLE_ROUNDS {
            self.note_opposition(&nearby);
            slip.add_all(&nearby);
            let within_reach = |way: &DVec3| way.length() <= self.reach;
            let Some(way) = slip.solve(DVec3::ZERO).filter(within_reach) else {
                return;
            };
            nearby.measure(context, slip.round(way), context.padding);
            if nearby.depth() <= context.allowed_depth(0.0) {
                if way_is_free(context, start, nearby.at) {
                    self.reach = way.length() - context.tolerance;
                    self.best = Some(nearby.at);
                }
                return;
            }
        }
    }

    fn note_opposition(&mut self, nearby: &ContactSet<Id>) {
        let alignment = |near: &NearContact<Id>| near.normal.dot(self.deepest.normal);
        for near in nearby.contacts.iter() {
            let to_beat = self.against.as_ref().map_or(0.0, alignment);
            if near.collider != self.deepest.collider && alignment(near) < to_beat {
                self.against = Some(*near);
            }
        }
    }
}

/// Whether the straight way from `start` to `exit` enters nothing that the capsule was clear of.
///
/// A cast must leave out whole colliders that it starts in, and one mesh may be both the floor that
/// the capsule is sunk in and a wall beside it. So the axis and the centre are cast too.
pub(crate) fn way_is_free<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    start: &ContactSet<Id>,
    exit: DVec3,
) -> bool {
    let segment = PathSegment::between(start.at, exit);
    if segment.length == 0.0 || segment.length < (context.radius - start.depth()) / 2.0 {
        return true;
    }
    let thin = context.capsule_at(start.at, context.radius - context.padding);
    let axis = thin.with_radius(thin.radius().min((AXIS_RADIUS * context.tolerance) as f32));
    let center = axis.with_half_axis(Vec3::ZERO);
    // The thinnest is the cheapest, and the likeliest to find a wall.
    [center, axis, thin]
        .iter()
        .all(|probe| !may_enter_something_new(context, probe, &segment))
}

/// Whether `probe` hits a collider that it does not start in, or that cannot be ruled out.
fn may_enter_something_new<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    probe: &Capsule,
    segment: &PathSegment,
) -> bool {
    let mut enclosing = List::<Id, MAX_ENCLOSING>::new();
    let mut is_complete = true;
    let touching = probe.with_radius(probe.radius() + (CAST_CLEARANCE * context.tolerance) as f32);
    context.world.overlap_capsule(&touching, &mut |overlap| {
        is_complete &= enclosing.contains(&overlap.collider) || enclosing.push(overlap.collider);
    });
    let is_new = |collider| !enclosing.contains(&collider);
    let (direction, length) = (segment.direction.as_vec3(), segment.length as f32);
    !is_complete
        || (context
            .world
            .capsule_cast(probe, direction, length, &is_new))
        .is_some()
}
