//! Bringing avian's trees up to date between its steps.

use super::AvianWorld;
use super::avian3d::collider_tree::{ColliderTrees, update_moved_collider_aabbs};
use super::avian3d::prelude::{Collider, ColliderOf, Position, RigidBody, Rotation};
use super::bevy::ecs::prelude::*;
use super::bevy::log::error_once;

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
    let placed = world.run_system_cached(place_children);
    let fitted = world.run_system_cached(update_moved_collider_aabbs::<Collider>);
    if let Err(error) = placed.and(fitted) {
        error_once!("avoidance cannot refresh avian's trees: {error}");
    }
}

type Poses<'w, 's> = Query<'w, 's, (&'static mut Position, &'static mut Rotation)>;

fn place_children(
    children: Query<Entity, (With<ColliderOf>, Without<RigidBody>)>,
    mut access: ParamSet<(AvianWorld, Poses)>,
) {
    let lagging = access.p0().lagging(children.iter());
    let mut poses = access.p1();
    for (child, position, rotation) in lagging {
        if let Ok(mut pose) = poses.get_mut(child) {
            (pose.0.0, pose.1.0) = (position, rotation);
        }
    }
}
