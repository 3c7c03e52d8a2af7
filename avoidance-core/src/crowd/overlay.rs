//! The queries of a world with a crowd in it.

use alloc::vec::Vec;

use glam::Vec3;

use super::{Crowd, CrowdId, MemberId};
use crate::contract::{Hit, Motion, Overlap, Patch, PhysicsQuery};
use crate::geometry::{Capsule, Obstacle};
use crate::support::List;

/// Twice as many as can stand round one character. With more, each query asks the grid.
const MAX_NEIGHBOURS: usize = 16;

/// The members that meet a box.
struct Neighbours {
    bounds: (Vec3, Vec3),
    members: List<MemberId, MAX_NEIGHBOURS>,
}

/// The members that were near at the last look, and what the world keeps of its own colliders.
#[derive(Default)]
struct Snapshot {
    members: Vec<Capsule>,
    world: Patch,
}

/// What the other members are to the one that moves. To `()`, all are characters in its way.
pub(crate) trait Outlook: Copy {
    /// Whether a search of the box of `bounds` can find anyone.
    fn starts_search(&self, _bounds: (Vec3, Vec3)) -> bool {
        true
    }

    fn sees(&self, _other: MemberId) -> bool {
        true
    }

    /// Whether any may be a platform to it.
    fn may_ride(&self) -> bool {
        false
    }

    /// The motion of `other`, if that is a platform to it.
    fn as_platform(&self, _other: MemberId) -> Option<Option<Motion>> {
        None
    }
}

impl Outlook for () {}

pub(crate) struct Overlay<'a, W, O> {
    world: W,
    crowd: &'a Crowd,
    mover: Option<MemberId>,
    outlook: O,
    neighbours: Option<&'a Neighbours>,
}

impl<'a, W: PhysicsQuery, O: Outlook> Overlay<'a, W, O> {
    #[inline]
    pub fn new(world: W, crowd: &'a Crowd, mover: Option<MemberId>, outlook: O) -> Self {
        Self {
            world,
            crowd,
            mover,
            outlook,
            neighbours: None,
        }
    }

    /// Visits the other members that may meet the box of `bounds`.
    #[inline]
    fn visit_near(&self, bounds: (Vec3, Vec3), mut visit: impl FnMut(MemberId, Capsule)) {
        let mut visit_other = |member| {
            if Some(member) != self.mover
                && self.outlook.sees(member)
                && let Some(capsule) = self.crowd.get(member)
            {
                visit(member, capsule);
            }
        };
        let covers = |near: &&Neighbours| {
            near.bounds.0.cmple(bounds.0).all() && bounds.1.cmple(near.bounds.1).all()
        };
        match self.neighbours.filter(covers) {
            Some(near) => near.members.iter().copied().for_each(visit_other),
            None if self.outlook.starts_search(bounds) => {
                self.crowd.visit_near(bounds, &mut visit_other)
            }
            None => {}
        }
    }

    fn gather(&self, bounds: (Vec3, Vec3)) -> Option<Neighbours> {
        let (mut members, mut all_fit) = (List::new(), true);
        self.visit_near(bounds, |member, _| all_fit &= members.push(member));
        all_fit.then_some(Neighbours { bounds, members })
    }
}

impl<W: PhysicsQuery, O: Outlook> PhysicsQuery for Overlay<'_, W, O> {
    type ColliderId = CrowdId<W::ColliderId>;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        let accept_own = |collider| accept(CrowdId::World(collider));
        let own = self
            .world
            .capsule_cast(capsule, direction, distance, &accept_own);
        let mut best = own.map(|hit| hit.with_collider(CrowdId::World(hit.collider)));
        let reach = best.map_or(distance, |hit| hit.distance);
        self.visit_near(capsule.swept_bounds(direction * reach), |member, other| {
            let id = CrowdId::Member(member);
            if accept(id)
                && let Some(hit) = other.sweep(capsule, direction, reach, id)
                && best.is_none_or(|best| hit.precedes(&best))
            {
                best = Some(hit);
            }
        });
        best
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        self.world.overlap_capsule(capsule, &mut |overlap| {
            visit(overlap.with_collider(CrowdId::World(overlap.collider)));
        });
        self.visit_near(capsule.bounds(), |member, other| {
            if let Some(overlap) = other.overlap(capsule, CrowdId::Member(member)) {
                visit(overlap);
            }
        });
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        let accept_own = |collider| accept(CrowdId::World(collider));
        (self.world).deepest_overlaps(capsule, &accept_own, &mut |overlap| {
            visit(overlap.with_collider(CrowdId::World(overlap.collider)))
        });
        self.visit_near(capsule.bounds(), |member, other| {
            let id = CrowdId::Member(member);
            if let Some(overlap) = other.overlap(capsule, id).filter(|_| accept(id)) {
                visit(overlap);
            }
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        // A slope or a wall can turn the move out of its box by about its length.
        let aside = travel.length().min(capsule.radius());
        let (low, high) = capsule.swept_bounds(travel);
        let neighbours = self.gather((low - aside, high + aside));
        crate::contract::with_focus(&self.world, capsule, travel, &mut |world| {
            run(&Overlay {
                world,
                crowd: self.crowd,
                mover: self.mover,
                outlook: self.outlook,
                neighbours: neighbours.as_ref(),
            });
        });
    }

    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(Self::ColliderId),
    ) -> bool {
        let Snapshot { members, world } = patch.contents();
        let mut is_same =
            (self.world).is_unchanged(world, bounds, &mut |it| visit(CrowdId::World(it)));
        let mut count = 0;
        self.visit_near(bounds, |member, capsule| {
            if members.get(count) != Some(&capsule) {
                is_same = false;
                members.truncate(count);
                members.push(capsule);
            }
            count += 1;
            visit(CrowdId::Member(member));
        });
        is_same &= count == members.len();
        members.truncate(count);
        is_same
    }

    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        match collider {
            CrowdId::World(collider) => self.world.motion(collider),
            CrowdId::Member(member) => {
                if let Some(motion) = self.outlook.as_platform(member) {
                    return motion;
                }
                let capsule = self.crowd.get(member)?;
                (self.crowd.is_pending(member, self.mover?))
                    .then(|| Motion::pending(capsule.center()))
            }
        }
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        (self.world).moving_colliders(capsule, &mut |collider| visit(CrowdId::World(collider)));
        if self.outlook.may_ride() {
            self.visit_near(capsule.bounds(), |member, _| {
                if self.outlook.as_platform(member).flatten().is_some() {
                    visit(CrowdId::Member(member));
                }
            });
        }
    }

    fn is_character(&self, collider: Self::ColliderId) -> bool {
        match collider {
            CrowdId::World(collider) => self.world.is_character(collider),
            CrowdId::Member(member) => self.outlook.as_platform(member).is_none(),
        }
    }
}
