//! The world's colliders, and the edits that keep its tree up to date.

use avoidance_core::Motion;
use avoidance_core::controller::Surface;
use avoidance_core::glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::shape::SharedShape;

use super::arena::{Arena, ColliderHandle};
use super::collider::{Collider, Move};
use super::tree::ColliderTree;
use super::validate::{self, WorldError};

/// Colliders in a tree, for servers and custom engines. The next query sees every edit.
///
/// The world itself is a [`PhysicsQuery`](avoidance_core::PhysicsQuery) over all its solid
/// colliders, and [`view`](Self::view) filters them. Queries only read, so threads can share it.
///
/// Needs the `parry-0-31` feature, which is on by default.
///
/// A platform that is moved by [`move_to`](Self::move_to) carries characters:
///
/// ```
/// # use avoidance_parry::{glam::{Quat, Vec3}, parry3d::shape::SharedShape, *};
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// let mut world = World::new();
/// let platform = world.insert(SharedShape::cuboid(2.0, 0.5, 2.0))?;
/// let mut state = character.spawn(Vec3::Y * 0.5);
///
/// let (velocity, dt) = (Vec3::X * 2.0, 1.0 / 60.0);
/// for tick in 1..=60 {
///     world.move_to(platform, velocity * dt * tick as f32, Quat::IDENTITY, dt)?;
///     let input = Gravity::new(20.0).input(&state, Vec3::ZERO, None, dt);
///     character.step(&world, &mut state, input)?;
/// }
/// assert!((state.position().x - 2.0).abs() < 0.05); // it rode along
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct World {
    pub(super) colliders: Arena,
    pub(super) tree: ColliderTree,
    /// How many calls of [`move_to`](Self::move_to) there have been, which numbers them.
    pub(super) moves: u64,
    /// The latest move whose collider has been moved again. Those before it are of an earlier tick.
    pub(super) outdated: u64,
    /// How many colliders have a velocity.
    pub(super) moving: usize,
    /// How many are sensors, and how many have a surface.
    pub(super) sensors: usize,
    pub(super) surfaces: usize,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a [`Collider`], or a bare shape at the origin.
    ///
    /// # Errors
    ///
    /// If its pose, velocity or shape is invalid, or it is a custom shape with no support map or parts.
    pub fn insert(&mut self, collider: impl Into<Collider>) -> Result<ColliderHandle, WorldError> {
        let mut collider: Collider = collider.into();
        validate::pose(collider.position(), collider.rotation())?;
        validate::velocity(collider.linear_velocity, collider.angular_velocity)?;
        validate::shape(&*collider.shape)?;
        // One that was taken out of a world has left its move behind.
        if collider.last_move.is_some() {
            collider = collider.with_velocity(Vec3::ZERO, Vec3::ZERO);
        }
        self.moving += usize::from(collider.motion().is_some());
        self.sensors += usize::from(collider.is_sensor);
        self.surfaces += usize::from(collider.surface.is_some());
        let (handle, collider) = self.colliders.insert(collider);
        self.tree.insert(handle.slot, collider);
        Ok(handle)
    }

    /// Takes a collider out, and gives it back.
    ///
    /// # Errors
    ///
    /// If it was already removed.
    pub fn remove(&mut self, handle: ColliderHandle) -> Result<Collider, WorldError> {
        let removed = (self.colliders.remove(handle)).ok_or(WorldError::UnknownHandle(handle))?;
        self.tree.remove(handle.slot);
        self.moving -= usize::from(removed.motion().is_some());
        self.sensors -= usize::from(removed.is_sensor);
        self.surfaces -= usize::from(removed.surface.is_some());
        Ok(removed)
    }

    /// Puts a collider somewhere else. To carry characters along, also [set its
    /// velocity](Self::set_velocity).
    ///
    /// # Errors
    ///
    /// If it was removed, the position is not finite, or the rotation is not a unit quaternion.
    pub fn set_pose(
        &mut self,
        handle: ColliderHandle,
        position: Vec3,
        rotation: Quat,
    ) -> Result<(), WorldError> {
        validate::pose(position, rotation)?;
        let collider = find(&mut self.colliders, handle)?;
        collider.pose = Pose::from_parts(position, rotation);
        self.tree.update(handle.slot, collider);
        Ok(())
    }

    /// Like [`set_pose`](Self::set_pose), and keeps its rotation.
    ///
    /// # Errors
    ///
    /// If it was removed, or the position is not finite.
    pub fn set_position(
        &mut self,
        handle: ColliderHandle,
        position: Vec3,
    ) -> Result<(), WorldError> {
        let rotation = find(&mut self.colliders, handle)?.rotation();
        self.set_pose(handle, position, rotation)
    }

    /// Moves a platform to a pose in a tick of `dt` seconds, and sets the velocity that took it there.
    /// With no `dt` above 0 it carries nothing.
    ///
    /// Call it once in each tick in which the platform moves. The move lasts for that tick: it carries each
    /// character once, however often that steps, and then the platform is at rest.
    ///
    /// # Errors
    ///
    /// What [`set_pose`](Self::set_pose) refuses, or a velocity that is not finite.
    #[doc(alias = "set_next_kinematic_position", alias = "move_kinematic")]
    pub fn move_to(
        &mut self,
        handle: ColliderHandle,
        position: Vec3,
        rotation: Quat,
        dt: f32,
    ) -> Result<(), WorldError> {
        validate::pose(position, rotation)?;
        let collider = find(&mut self.colliders, handle)?;
        let before = (collider.position(), collider.rotation());
        let motion = Motion::between(before, (position, rotation), position, dt);
        let [linear, angular] = motion.map_or([Vec3::ZERO; 2], |it| [it.linear, it.angular]);
        let last = collider.last_move;
        self.set_velocity(handle, linear, angular)?;
        if dt > 0.0 {
            self.moves += 1;
            self.outdated = self.outdated.max(last.map_or(0, |it| it.number));
            let this = Move::new(self.moves, [before, (position, rotation)]);
            find(&mut self.colliders, handle)?.last_move = Some(this);
        }
        self.set_pose(handle, position, rotation)
    }

    /// Makes the point `origin` the new (0, 0, 0) for every collider. Shift each character's state too.
    ///
    /// # Errors
    ///
    /// If a collider's new position would not be finite.
    #[doc(alias = "floating_origin")]
    pub fn shift_origin(&mut self, origin: Vec3) -> Result<(), WorldError> {
        validate::pose(origin, Quat::IDENTITY)?;
        let mut handles = Vec::with_capacity(self.len());
        for (handle, collider) in self.iter() {
            validate::pose(collider.position() - origin, Quat::IDENTITY)?;
            handles.push(handle);
        }
        self.tree = ColliderTree::default();
        for handle in handles {
            let collider = find(&mut self.colliders, handle)?;
            collider.pose.translation -= origin;
            collider.pivot = collider.pivot.map(|pivot| pivot - origin);
            self.tree.insert(handle.slot, collider);
        }
        Ok(())
    }

    /// Says how a collider moved over the tick that brought it to its pose, which is how it carries
    /// characters. `angular` is the axis of rotation through its position, scaled by radians a second.
    /// It holds until the next call. The world never moves a collider by itself.
    ///
    /// # Errors
    ///
    /// If it was removed, or a velocity is not finite.
    pub fn set_velocity(
        &mut self,
        handle: ColliderHandle,
        linear: Vec3,
        angular: Vec3,
    ) -> Result<(), WorldError> {
        validate::velocity(linear, angular)?;
        let collider = find(&mut self.colliders, handle)?;
        self.moving -= usize::from(collider.motion().is_some());
        (collider.linear_velocity, collider.angular_velocity) = (linear, angular);
        (collider.pivot, collider.last_move) = (None, None);
        self.moving += usize::from(collider.motion().is_some());
        Ok(())
    }

    /// Like [`set_velocity`](Self::set_velocity), for a collider that turns about another point, such as a
    /// door on its hinge or a crate on a turntable. A rider then follows its arc exactly.
    ///
    /// # Errors
    ///
    /// If it was removed, or a value is not finite.
    pub fn set_motion(&mut self, handle: ColliderHandle, motion: Motion) -> Result<(), WorldError> {
        validate::velocity(motion.linear, motion.angular)?;
        validate::pose(motion.pivot, Quat::IDENTITY)?;
        self.set_velocity(handle, motion.linear, motion.angular)?;
        find(&mut self.colliders, handle)?.pivot = Some(motion.pivot);
        Ok(())
    }

    /// Gives a collider another shape.
    ///
    /// # Errors
    ///
    /// If it was removed, or [`insert`](Self::insert) would refuse the shape.
    pub fn set_shape(
        &mut self,
        handle: ColliderHandle,
        shape: SharedShape,
    ) -> Result<(), WorldError> {
        validate::shape(&*shape)?;
        let collider = find(&mut self.colliders, handle)?;
        collider.shape = shape;
        self.tree.remove(handle.slot);
        self.tree.insert(handle.slot, collider);
        Ok(())
    }

    /// Puts a collider on other layers. On none, no query sees it.
    ///
    /// # Errors
    ///
    /// If it was removed.
    pub fn set_layers(&mut self, handle: ColliderHandle, layers: u32) -> Result<(), WorldError> {
        find(&mut self.colliders, handle).map(|collider| collider.layers = layers)
    }

    /// Makes a collider a sensor or solid.
    ///
    /// # Errors
    ///
    /// If it was removed.
    pub fn set_sensor(
        &mut self,
        handle: ColliderHandle,
        is_sensor: bool,
    ) -> Result<(), WorldError> {
        let was_sensor =
            std::mem::replace(&mut find(&mut self.colliders, handle)?.is_sensor, is_sensor);
        self.sensors = self.sensors + usize::from(is_sensor) - usize::from(was_sensor);
        Ok(())
    }

    /// Gives a collider another [surface](Collider::with_surface).
    ///
    /// # Errors
    ///
    /// If it was removed.
    pub fn set_surface(
        &mut self,
        handle: ColliderHandle,
        surface: impl Into<Surface>,
    ) -> Result<(), WorldError> {
        let before = find(&mut self.colliders, handle)?
            .surface
            .replace(surface.into());
        self.surfaces += usize::from(before.is_none());
        Ok(())
    }

    /// Rebuilds the tree, which makes queries a little faster after a level is loaded or much of
    /// it has moved. It changes no answer, and is never required.
    pub fn optimize(&mut self) {
        self.tree.rebuild();
    }

    /// The collider of `handle`, unless it was removed.
    pub fn get(&self, handle: ColliderHandle) -> Option<&Collider> {
        self.colliders.get(handle)
    }

    /// Every collider with its handle.
    pub fn iter(&self) -> impl Iterator<Item = (ColliderHandle, &Collider)> {
        self.colliders.iter()
    }

    /// How many colliders there are.
    pub fn len(&self) -> usize {
        self.colliders.len()
    }

    /// Whether there are no colliders.
    pub fn is_empty(&self) -> bool {
        self.colliders.len() == 0
    }
}

fn find(colliders: &mut Arena, handle: ColliderHandle) -> Result<&mut Collider, WorldError> {
    (colliders.get_mut(handle)).ok_or(WorldError::UnknownHandle(handle))
}
