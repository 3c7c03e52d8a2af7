//! The scene builder that every avian version shares.

use avoidance_core::Motion;

use super::version::avian3d::collider_tree::ColliderTreePlugin;
use super::version::avian3d::physics_transform::PhysicsTransformPlugin;
use super::version::avian3d::prelude::*;
use super::version::bevy::ecs::entity::EntityHashMap;
use super::version::bevy::ecs::system::SystemState;
use super::version::bevy::prelude::{App, ChildOf, Entity, TaskPoolPlugin, Transform, Vec3, World};
use super::version::{AvianWorld, ToBevy, refresh};
use super::{NAME, shape};
use crate::backend::{Backend, Borrower};
use crate::scene::{Body, Pose, Scene};

/// A Bevy world with avian's colliders and trees. Each collider is a static or kinematic body, and
/// the character's own are its children.
pub struct Avian {
    world: World,
    access: SystemState<AvianWorld<'static, 'static>>,
    character: Entity,
    entities: Vec<Option<Entity>>,
    indices: EntityHashMap<usize>,
    mask: LayerMask,
    hit_sensors: bool,
    is_stale: bool,
}

impl Avian {
    /// The world as built, with its trees up to date. It can be queried, but not stepped.
    pub fn world_mut(&mut self) -> &mut World {
        if std::mem::take(&mut self.is_stale) {
            refresh(&mut self.world);
        }
        &mut self.world
    }

    fn entity(&self, index: usize) -> Entity {
        self.entities[index].expect("the scene only edits colliders that are in the world")
    }
}

/// Only the plugins that keep colliders in trees, since the suite builds thousands of worlds.
fn collision_world() -> World {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        PhysicsSchedulePlugin::default(),
        ColliderHierarchyPlugin,
        ColliderBackendPlugin::<Collider>::default(),
        ColliderTreePlugin::<Collider>::default(),
        PhysicsTransformPlugin::default(),
    ));
    app.finish();
    std::mem::take(app.world_mut())
}

fn to_avian(pose: Pose) -> (Position, Rotation) {
    (
        Position(pose.position.to_bevy()),
        Rotation(pose.rotation.to_bevy()),
    )
}

impl Backend for Avian {
    type Id = Entity;

    const NAME: &'static str = NAME;

    fn new(scene: &Scene) -> Self {
        let mut world = collision_world();
        Self {
            character: world
                .spawn((RigidBody::Kinematic, Transform::IDENTITY))
                .id(),
            access: SystemState::new(&mut world),
            world,
            entities: Vec::new(),
            indices: EntityHashMap::default(),
            mask: LayerMask(scene.mask),
            hit_sensors: scene.hit_sensors,
            is_stale: false,
        }
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let collider = (
            Collider::from(shape::convert(&body.shape)?),
            CollisionLayers::new(LayerMask(body.layers), LayerMask::ALL),
            to_avian(body.pose),
        );
        let mut entity = match (body.own, body.moves) {
            (true, _) => self.world.spawn((collider, ChildOf(self.character))),
            (false, true) => self.world.spawn((collider, RigidBody::Kinematic)),
            (false, false) => self.world.spawn((collider, RigidBody::Static)),
        };
        if body.sensor {
            entity.insert(Sensor);
        }
        if body.disabled {
            entity.insert(ColliderDisabled);
        }
        self.entities
            .resize(self.entities.len().max(index + 1), None);
        self.entities[index] = Some(entity.id());
        self.indices.insert(entity.id(), index);
        Ok(())
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        self.is_stale = true;
        let (position, rotation) = to_avian(pose);
        let [linear, angular, arm] = motion.map_or([Vec3::ZERO; 3], |motion| {
            [motion.linear, motion.angular, motion.pivot - pose.position].map(ToBevy::to_bevy)
        });
        let entity = self.entity(index);
        self.world.entity_mut(entity).insert((
            (position, rotation),
            (LinearVelocity(linear), AngularVelocity(angular)),
            // A body turns about its centre of mass.
            ComputedCenterOfMass(rotation.0.inverse() * arm),
        ));
    }

    fn remove(&mut self, index: usize) {
        let entity = self.entity(index);
        self.world.despawn(entity);
        self.indices.remove(&entity);
        self.entities[index] = None;
    }

    fn lend(&mut self, borrower: &mut Borrower<Entity>) {
        self.world_mut();
        let world = self
            .access
            .get(&self.world)
            .expect("the world has avian's trees");
        let view = (world.view().with_mask(self.mask)).excluding_owner(self.character);
        let view = if self.hit_sensors {
            view.with_sensors()
        } else {
            view
        };
        borrower(&view, &|entity| self.indices[&entity]);
    }
}
