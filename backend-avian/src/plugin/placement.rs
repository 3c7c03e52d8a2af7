//! What has moved a controller's entity between its steps.

use super::bevy::ecs::world::DeferredWorld;
use super::bevy::prelude::*;
use super::bevy::transform::helper::TransformHelper;
use super::engine::Owners;
use super::{CharacterController, Contact, ControllerMode, ControllerOutput, bevy_ecs};

/// The translation of a controller's own `Transform`.
#[derive(Component, Default)]
pub struct Placement {
    /// As its smoothed position knows it.
    followed: Option<Vec3>,
    /// Its parent, and as the last step left it, if that parent moves with its platform.
    pub aboard: Option<(Entity, Vec3)>,
}

impl Placement {
    /// If it is still aboard `parent`, how far the game has moved it there since the last step, in world space.
    pub fn edit(
        &self,
        parent: Entity,
        local: &Transform,
        global: &GlobalTransform,
    ) -> Option<Vec3> {
        let (_, left) = self.aboard.filter(|it| it.0 == parent)?;
        let own = local.rotation.inverse() * (local.translation - left) / local.scale;
        Some(global.affine().transform_vector3(own))
    }
}

/// Runs once the engine has written a step to the `Transform`s.
pub fn note(
    mut controllers: Query<(
        &Transform,
        Option<&ChildOf>,
        &CharacterController,
        &ControllerOutput,
        &mut Placement,
    )>,
    parents: Query<&ChildOf>,
    owners: Owners,
) {
    let is_under =
        |entity, top| entity == top || parents.iter_ancestors(entity).any(|it| it == top);
    let moves_with = |parent, ground: Contact| {
        let deck = owners.body_of(ground.collider);
        deck.is_some_and(|it| {
            owners.is_animated(it) && (is_under(it, parent) || is_under(parent, it))
        })
    };
    for (transform, parent, controller, output, mut placement) in &mut controllers {
        // Nothing but its parent takes a flyer along.
        let stays = placement.aboard.is_some() && controller.mode == ControllerMode::Character;
        let ground = output.walkable_ground();
        let is_aboard = |&parent: &Entity| ground.map_or(stays, |it| moves_with(parent, it));
        let vehicle = parent.map(ChildOf::parent).filter(is_aboard);
        placement.followed = Some(transform.translation);
        placement.aboard = vehicle.map(|it| (it, transform.translation));
    }
}

/// Takes the smoothed position to where the game has put the entity, since the next step may be far off.
/// It runs while no interpolation is in the `Transform`s.
pub fn follow(
    mut controllers: Query<(Entity, &Transform, &mut Placement, &mut ControllerOutput)>,
    transforms: TransformHelper,
) {
    for (entity, local, mut placement, mut output) in &mut controllers {
        if placement.followed.replace(local.translation) != Some(local.translation)
            && let Ok(global) = transforms.compute_global_transform(entity)
        {
            ControllerOutput::rest_at(&mut output, global.translation());
        }
    }
}

/// A camera may read the output of a new controller in the frame of its spawn.
pub fn follow_spawn(world: &mut DeferredWorld, entity: Entity) {
    world.commands().queue(move |world: &mut World| {
        let family = std::iter::successors(Some(entity), |&it| world.get(it).map(ChildOf::parent));
        let position = (family.filter_map(|it| world.get::<Transform>(it)))
            .fold(Vec3::ZERO, |point, it| it.transform_point(point));
        if let Some(mut output) = world.get_mut(entity) {
            ControllerOutput::rest_at(&mut output, position);
        }
    });
}
