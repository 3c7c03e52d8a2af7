//! How the colliders round a character have really moved.
//!
//! A body's velocity does not tell. Damping and contacts change it after the move, rapier works it out
//! anew in each substep, and a collider that is animated by its pose has none.

use avoidance_core::Motion;
use rapier3d::prelude::{Aabb, ColliderHandle, Pose};

use crate::RapierSets;
use crate::bodies::motion_of;
use crate::surroundings::visit_colliders;

/// The poses of the colliders near one character at the end of its last tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Poses {
    /// In the order of their handles.
    known: Vec<(ColliderHandle, Pose)>,
}

impl Poses {
    pub fn note(&mut self, sets: &RapierSets, region: &Aabb) {
        self.known.clear();
        visit_colliders(sets, region, |handle, it| {
            self.known.push((handle, *it.position()))
        });
        (self.known).sort_unstable_by_key(|(handle, _)| handle.into_raw_parts());
    }

    pub fn colliders(&self) -> impl Iterator<Item = ColliderHandle> {
        self.known.iter().map(|&(handle, _)| handle)
    }

    /// The motion of a collider over the `dt` seconds since then. One that has come from farther away is
    /// taken at its body's velocity.
    pub fn motion(&self, sets: &RapierSets, handle: ColliderHandle, dt: f32) -> Option<Motion> {
        let collider = sets.colliders.get(handle)?;
        let body = || sets.bodies.get(collider.parent()?);
        let key = handle.into_raw_parts();
        let Ok(index) = (self.known).binary_search_by_key(&key, |(it, _)| it.into_raw_parts())
        else {
            let moves = body().filter(|it| !it.is_fixed() && !it.is_sleeping() && it.is_moving());
            return moves.map(motion_of);
        };
        let (before, now) = (&self.known[index].1, collider.position());
        if before == now {
            return None;
        }
        // All parts of a body then report one motion.
        let pivot = body().map_or(now.translation, |it| motion_of(it).pivot);
        let parts = |pose: &Pose| (pose.translation, pose.rotation);
        Motion::between(parts(before), parts(now), pivot, dt)
    }
}
