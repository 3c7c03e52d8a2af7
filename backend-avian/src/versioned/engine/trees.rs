//! Updates avian's trees for the colliders that have moved since its step began, and visits no others.

use super::super::world::child_pose;
use super::avian3d::collider_tree::{ColliderTreeProxyKey, ColliderTrees, MovedProxies};
use super::avian3d::collision::collider::EnlargedAabb;
use super::avian3d::parry::math::Pose;
use super::avian3d::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::compat::Awake;
use super::poses::BodyPoses;
use super::{CharacterController, bevy_ecs};

/// How much larger than its collider a box in the tree is, in metres. It is avian's own.
const TREE_MARGIN: f32 = 0.05;

type Body<'a> = (Entity, &'a Position, &'a Rotation, &'a RigidBodyColliders);
type Child<'a> = (&'a ColliderTransform, &'a mut Position, &'a mut Rotation);

#[derive(QueryData)]
#[query_data(mutable)]
struct Bounds {
    margin: Option<&'static CollisionMargin>,
    key: &'static ColliderTreeProxyKey,
    tight: &'static mut ColliderAabb,
    enlarged: &'static mut EnlargedAabb,
}

#[derive(SystemParam)]
pub(super) struct Trees<'w, 's> {
    children: Query<'w, 's, Child<'static>, Without<RigidBody>>,
    colliders: Query<'w, 's, &'static mut Collider>,
    bounds: Query<'w, 's, Bounds, Without<ColliderDisabled>>,
    trees: ResMut<'w, ColliderTrees>,
    moved: ResMut<'w, MovedProxies>,
    config: Res<'w, NarrowPhaseConfig>,
    length_unit: Res<'w, PhysicsLengthUnit>,
}

impl Trees<'_, '_> {
    pub fn collider_mut(&mut self, entity: Entity) -> Option<Mut<'_, Collider>> {
        self.colliders.get_mut(entity).ok()
    }

    pub fn update_body(&mut self, (body, position, rotation, colliders): Body) {
        for collider in colliders.iter() {
            let mut pose = (position.0, rotation.0);
            if collider != body {
                let Ok((local, mut position, mut rotation)) = self.children.get_mut(collider)
                else {
                    continue;
                };
                pose = child_pose(pose, local);
                (position.0, rotation.0) = pose;
            }
            self.update_collider(collider, pose);
        }
    }

    fn update_collider(&mut self, entity: Entity, (position, rotation): (Vec3, Quat)) {
        let (Ok(mut it), Ok(collider)) = (self.bounds.get_mut(entity), self.colliders.get(entity))
        else {
            return;
        };
        let aabb = collider
            .shape_scaled()
            .compute_aabb(&Pose::from_parts(position, rotation));
        let growth =
            self.length_unit.0 * self.config.contact_tolerance + it.margin.map_or(0.0, |it| it.0);
        let (min, max) = (aabb.mins - growth, aabb.maxs + growth);
        if *it.key == ColliderTreeProxyKey::PLACEHOLDER || !(min + max).is_finite() {
            return;
        }
        *it.tight = ColliderAabb { min, max };
        let (tree, id) = (
            self.trees.tree_for_type_mut(it.key.tree_type()),
            it.key.id(),
        );
        if tree
            .get_proxy(id)
            .is_some_and(|proxy| proxy.collider == entity)
            && it
                .enlarged
                .update(&it.tight, TREE_MARGIN * self.length_unit.0)
        {
            tree.bvh.init_primitives_to_nodes_if_uninit();
            tree.resize_proxy_aabb(id, it.enlarged.get().into());
            // The broad phase finds new pairs only for these.
            if self.moved.insert(*it.key) {
                tree.moved_proxies.push(id);
            }
        }
    }
}

type MovingParent = (
    With<RigidBody>,
    With<Awake>,
    With<Children>,
    Without<CharacterController>,
);

/// avian places child colliders at the start of its step, so those of a moving body are a step behind.
pub(super) fn update_moved_children(
    bodies: Query<Body, MovingParent>,
    poses: Res<BodyPoses>,
    mut trees: Trees,
) {
    for body @ (entity, position, rotation, _) in &bodies {
        if !poses.has_stayed(entity, (position.0, rotation.0)) {
            trees.update_body(body);
        }
    }
}
