//! Many colliders that a view leaves out, such as those of all controllers.

use super::super::avian3d::collider_tree::{ColliderTree, ProxyId};
use super::super::avian3d::prelude::ColliderAabb;
use super::super::bevy::ecs::entity::{Entity, EntityHashSet};
use super::super::bevy::ecs::{self as bevy_ecs, resource::Resource};

/// Up to this many boxes are tested sooner than a tree full of controllers is searched.
const MAX_LISTED: usize = 64;

#[derive(Resource, Debug, Default)]
pub struct Excluded {
    pub entities: EntityHashSet,
    /// The rest of the kinematic tree, if that is short and the lesser part of it.
    pub(super) other_kinematic: Option<Vec<(ProxyId, ColliderAabb)>>,
}

impl Excluded {
    pub fn clear(&mut self) {
        self.entities.clear();
        self.other_kinematic = None;
    }

    /// Lets views skip the `kinematic` tree, until a collider moves. `bounds` gives a collider's box in it.
    pub fn list_the_rest(
        &mut self,
        kinematic: &ColliderTree,
        bounds: impl Fn(Entity) -> Option<ColliderAabb>,
    ) {
        let excluded = self.entities.len();
        if kinematic.proxies.len() > excluded + excluded.min(MAX_LISTED) {
            return;
        }
        let others =
            (kinematic.proxies.iter()).filter(|(_, it)| !self.entities.contains(&it.collider));
        self.other_kinematic = others
            .map(|(index, it)| Some((ProxyId::new(index as u32), bounds(it.collider)?)))
            .collect();
    }
}
