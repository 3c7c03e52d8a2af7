//! Splits the yielding controllers by their layers. All members of one `YieldingCrowd` push each other,
//! so two that pass through each other must be in different ones. Most games have a single group.

use super::avian3d::prelude::CollisionLayers;

/// Controllers that all collide with each other.
#[derive(Default)]
pub(super) struct Group {
    /// Their indices among the active controllers.
    pub entries: Vec<usize>,
    /// Each of their layers, once.
    layers: Vec<CollisionLayers>,
}

/// Puts each controller in the first group in which it collides with everyone.
pub(super) fn split(mut controllers: Vec<(usize, CollisionLayers)>) -> Vec<Group> {
    controllers.sort_by_key(|(_, layers)| (layers.memberships.0, layers.filters.0));
    let mut groups = Vec::<Group>::new();
    for alike in controllers.chunk_by(|a, b| a.1 == b.1) {
        // A group that has refused these layers once need not be asked again.
        let mut place = 0;
        for &(entry, layers) in alike {
            let refuses = |group: &Group| group.layers.iter().any(|it| !it.interacts_with(layers));
            while groups.get(place).is_some_and(refuses) {
                place += 1;
            }
            if place == groups.len() {
                groups.push(Group::default());
            }
            let group = &mut groups[place];
            group.entries.push(entry);
            if group.layers.last() != Some(&layers) {
                group.layers.push(layers);
            }
        }
    }
    groups
}
