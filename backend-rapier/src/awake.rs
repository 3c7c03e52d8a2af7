//! Where bodies move, from rapier's list of those that are awake. A still world then costs no search for them.

use rapier3d::prelude::{Aabb, IslandManager, RigidBody, RigidBodySet};

use crate::bodies::has_motion;
use crate::nearby::meet;
use crate::reading::Reading;
use crate::roster::Roster;

/// To read more bodies than this takes longer than the search that it spares.
pub(crate) const FEW: usize = 16;

/// The bodies that moved in rapier's last step, if at most `most` are awake.
///
/// In a world that never steps no body is on the list, whatever its velocity. So an empty one counts only if the
/// character's `own` body has fallen asleep.
#[inline]
pub(crate) fn moving_bodies<'w>(
    islands: Option<&'w IslandManager>,
    bodies: &'w RigidBodySet,
    own: Option<&RigidBody>,
    most: usize,
) -> Option<impl Iterator<Item = &'w RigidBody>> {
    let least = usize::from(!own.is_some_and(RigidBody::is_sleeping));
    let islands = islands.filter(|it| (least..=most).contains(&it.num_active_bodies()))?;
    let awake = islands.active_bodies().filter_map(|it| bodies.get(it));
    Some(awake.filter(|it| has_motion(it)))
}

/// The boxes of the moving colliders that are no member's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Awake {
    boxes: Vec<Aabb>,
    /// Whether those are all.
    is_complete: bool,
}

impl Awake {
    #[inline]
    pub fn list(
        &mut self,
        world: &Reading,
        roster: &Roster,
        own: Option<&RigidBody>,
        members: usize,
    ) {
        self.boxes.clear();
        let Some(bodies) = moving_bodies(world.islands, world.sets.bodies, own, members + FEW)
        else {
            self.is_complete = false;
            return;
        };
        let slots = bodies
            .flat_map(RigidBody::colliders)
            .map(|it| it.into_raw_parts().0);
        for slot in slots.filter(|&it| !roster.has_slot(it)).take(FEW + 1) {
            let leaf = world.tree.leaf_node(slot);
            self.boxes
                .push(leaf.map_or(Aabb::new_invalid(), |it| it.aabb()));
        }
        self.is_complete = self.boxes.len() <= FEW;
    }

    /// Whether one may meet `region`.
    #[inline]
    pub fn may_meet(&self, region: impl Fn() -> Aabb) -> bool {
        !self.is_complete || self.boxes.iter().any(|it| meet(it, &region()))
    }
}
