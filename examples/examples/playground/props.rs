//! Things that have a mesh and a collider of the same shape.

use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};

const PERSON_RADIUS: f32 = 0.4;
/// Tip to tip.
pub const PERSON_HEIGHT: f32 = 1.8;

#[derive(SystemParam)]
pub struct Props<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Props<'_, '_> {
    /// A box that stands still, until it is given a rigid body that moves.
    pub fn block(
        &mut self,
        name: &'static str,
        size: Vec3,
        place: Transform,
        color: Color,
    ) -> EntityCommands<'_> {
        let shape = Cuboid::from_size(size);
        self.spawn(name, shape, Collider::from(shape), place, color)
    }

    /// An upright cylinder with its base at `base`.
    pub fn disc(
        &mut self,
        name: &'static str,
        shape: Cylinder,
        base: Vec3,
        color: Color,
    ) -> EntityCommands<'_> {
        let place = Transform::from_translation(base + Vec3::Y * shape.half_height);
        self.spawn(name, shape, Collider::from(shape), place, color)
    }

    pub fn person(&mut self, name: &'static str, feet: Vec3, color: Color) -> EntityCommands<'_> {
        let shape = Capsule3d::new(PERSON_RADIUS, PERSON_HEIGHT - 2.0 * PERSON_RADIUS);
        let place = Transform::from_translation(feet + Vec3::Y * PERSON_HEIGHT / 2.0);
        self.spawn(name, shape, Collider::from(shape), place, color)
    }

    fn spawn(
        &mut self,
        name: &'static str,
        mesh: impl Into<Mesh>,
        collider: Collider,
        place: Transform,
        color: Color,
    ) -> EntityCommands<'_> {
        let material = StandardMaterial {
            perceptual_roughness: 0.9,
            ..color.into()
        };
        self.commands.spawn((
            Name::new(name),
            Mesh3d(self.meshes.add(mesh)),
            MeshMaterial3d(self.materials.add(material)),
            collider,
            place,
        ))
    }
}

/// The place of a box of `size` whose underside is centred on `base`.
pub fn standing(base: Vec3, size: Vec3) -> Transform {
    Transform::from_translation(base + Vec3::Y * size.y / 2.0)
}
