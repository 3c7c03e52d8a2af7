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

/// A controller's box reaches this many of its steps ahead, so that most steps leave the tree alone.
const STEPS_AHEAD: f32 = 6.0;

/// In metres. It keeps the box of one that has dashed from pairing with all round it.
const MAX_AHEAD: f32 = 0.3;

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

    /// `way` is what the body is expected to move by in each of the next steps.
    pub fn update_body(&mut self, (body, position, rotation, colliders): Body, way: Vec3) {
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
            self.update_collider(collider, pose, way);
        }
    }

    fn update_collider(&mut self, entity: Entity, (position, rotation): (Vec3, Quat), way: Vec3) {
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
        if it.enlarged.get().contains(&it.tight) {
            return;
        }
        let (tree, id) = (
            self.trees.tree_for_type_mut(it.key.tree_type()),
            it.key.id(),
        );
        if tree
            .get_proxy(id)
            .is_some_and(|proxy| proxy.collider == entity)
        {
            let margin = TREE_MARGIN * self.length_unit.0;
            let ahead = (way * STEPS_AHEAD).clamp_length_max(MAX_AHEAD * self.length_unit.0);
            let (min, max) = (min.min(min + ahead) - margin, max.max(max + ahead) + margin);
            *it.enlarged = EnlargedAabb::new(ColliderAabb { min, max });
            tree.bvh.init_primitives_to_nodes_if_uninit();
            tree.resize_proxy_aabb(id, it.enlarged.get().into());
            // The broad phase finds new pairs only for these.
            if self.moved.insert(*it.key) {
                tree.moved_proxies.push(id);
            }
        }
    }
}

pub(super) type MovingParent = (
    With<RigidBody>,
    With<Awake>,
    With<Children>,
    Without<CharacterController>,
);

#[derive(SystemParam)]
pub(super) struct MovedParents<'w, 's> {
    bodies: Query<'w, 's, Body<'static>, MovingParent>,
    poses: Res<'w, BodyPoses>,
    trees: Trees<'w, 's>,
}

impl MovedParents<'_, '_> {
    /// avian places child colliders at the start of its step, so those of a moving body are a step behind.
    pub fn update_children(&mut self) {
        for body @ (entity, position, rotation, _) in &self.bodies {
            if !self.poses.has_stayed(entity, (position.0, rotation.0)) {
                self.trees.update_body(body, Vec3::ZERO);
            }
        }
    }
}
