use avoidance_core::{Config, Error, PhysicsQuery};

use super::super::bevy::math::{Quat, Vec3};
use super::super::{Contact, ToBevy, ToCore};

wrapper! {
    /// The core's [`CapsuleShape`](avoidance_core::CapsuleShape), in Bevy's vectors.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    CapsuleShape(avoidance_core::CapsuleShape)
}

impl CapsuleShape {
    /// A capsule along +Y whose position is its centre. The height is from tip to tip, unlike the
    /// length of avian's `Collider::capsule`, which leaves out the two round ends.
    pub const fn new(radius: f32, height: f32) -> Self {
        Self(avoidance_core::CapsuleShape::new(radius, height))
    }

    /// A sphere whose position is its centre, for cameras and grenades.
    pub const fn sphere(radius: f32) -> Self {
        Self(avoidance_core::CapsuleShape::sphere(radius))
    }

    /// A capsule along +Y whose position is its lowest point.
    pub const fn standing(radius: f32, height: f32) -> Self {
        Self(avoidance_core::CapsuleShape::standing(radius, height))
    }

    /// Lays the axis along `axis`, of any length but zero. The centre stays where it is.
    #[must_use]
    pub fn with_axis(self, axis: Vec3) -> Self {
        Self(self.0.with_axis(axis.to_core()))
    }

    /// Puts the centre at `offset` from the position.
    #[must_use]
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self(self.0.with_offset(offset.to_core()))
    }

    /// Rotates the axis and the offset about the position.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self(self.0.with_rotation(rotation.to_core()))
    }
}

wrapper! {
    /// The core's [`Mover`](avoidance_core::Mover), in Bevy's vectors.
    Mover(avoidance_core::Mover)
}

impl Mover {
    /// A mover for capsules of `shape`.
    ///
    /// # Errors
    ///
    /// As the core's [`new`](avoidance_core::Mover::new).
    pub fn new(shape: CapsuleShape, config: Config) -> Result<Self, Error> {
        avoidance_core::Mover::new(shape.0, config).map(Self)
    }

    /// Moves from `position` by as much of `displacement` as `world` allows.
    ///
    /// # Errors
    ///
    /// As the core's [`move_with`](avoidance_core::Mover::move_with).
    #[doc(alias = "move_and_slide")]
    #[inline]
    pub fn move_by<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        position: Vec3,
        displacement: Vec3,
    ) -> Result<Moved<W::ColliderId>, Error> {
        (self
            .0
            .move_by(world, position.to_core(), displacement.to_core()))
        .map(Moved)
    }

    /// Moves from `position` as near to `target` as sliding allows.
    ///
    /// # Errors
    ///
    /// As the core's [`move_with`](avoidance_core::Mover::move_with).
    #[inline]
    pub fn move_to<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        position: Vec3,
        target: Vec3,
    ) -> Result<Moved<W::ColliderId>, Error> {
        (self.0.move_to(world, position.to_core(), target.to_core())).map(Moved)
    }
}

wrapper! {
    /// The core's [`Moved`](avoidance_core::Moved), in Bevy's vectors.
    #[must_use = "the mover keeps no state: store the new position yourself"]
    Moved<Id>(avoidance_core::Moved<Id>)
}

impl<Id: Copy> Moved<Id> {
    /// Where the capsule ended.
    pub fn position(&self) -> Vec3 {
        self.0.position().to_bevy()
    }

    /// The surfaces that blocked the move, in the order met.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = Contact<Id>> + Clone {
        self.0.contacts().iter().map(|&contact| contact.into())
    }

    /// What is left of `velocity` when it may enter none of the contacts.
    pub fn clip_velocity(&self, velocity: Vec3) -> Vec3 {
        self.0.clip_velocity(velocity.to_core()).to_bevy()
    }
}
