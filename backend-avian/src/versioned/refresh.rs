//! Updates avian's trees between its steps.

use super::avian3d::collider_tree::{ColliderTrees, update_moved_collider_aabbs};
use super::avian3d::prelude::{Collider, ColliderOf, Position, RigidBody, Rotation};
use super::bevy::ecs::prelude::*;
use super::bevy::log::error_once;
use super::world::AvianWorld;

/// Makes queries see the colliders whose `Position`, `Rotation` or shape changed since avian's last
/// step, and the child colliders of bodies that moved in it, without simulating anything.
///
/// Add it as a system, or call it on a world. It visits every collider once. An edit of `Transform`
/// alone is seen only after the next step, in which avian copies it to `Position`.
pub fn refresh(world: &mut World) {
    if !world.contains_resource::<ColliderTrees>() {
        error_once!("avoidance cannot refresh avian's trees: add `PhysicsPlugins` to the app");
        return;
    }
    let children_updated = world.run_system_cached(update_child_poses);
    let aabbs_updated = world.run_system_cached(update_moved_collider_aabbs::<Collider>);
    if let Err(error) = children_updated.and(aabbs_updated) {
        error_once!("avoidance cannot refresh avian's trees: {error}");
    }
}

type Poses<'w, 's> = Query<'w, 's, (&'static mut Position, &'static mut Rotation)>;

fn update_child_poses(
    children: Query<Entity, (With<ColliderOf>, Without<RigidBody>)>,
    mut access: ParamSet<(AvianWorld, Poses)>,
) {
    let stale = access.p0().stale_child_poses(children.iter());
    let mut poses = access.p1();
    for (child, position, rotation) in stale {
        if let Ok(mut pose) = poses.get_mut(child) {
            (pose.0.0, pose.1.0) = (position, rotation);
        }
    }
}
