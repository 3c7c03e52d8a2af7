use avoidance_core::glam::{Quat, Vec3};

use super::frame::turn_by_degrees;
use super::{Frame, Shape};

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Where the shape's origin is.
    pub position: Vec3,
    /// How the shape is turned about it.
    pub rotation: Quat,
}

impl Pose {
    /// A pose from its fields.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// A pose turned by degrees about X, then Y, then Z.
    pub fn from_degrees(position: Vec3, degrees: Vec3) -> Self {
        Self::new(position, turn_by_degrees(degrees).as_quat())
    }
}

/// A collider as a scene describes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// What edits and expectations call it. Several colliders may share a name.
    pub name: String,
    /// Its shape.
    pub shape: Shape,
    /// Its centre, or the origin of its points.
    pub position: Vec3,
    /// Degrees about the world's X, then Y, then Z.
    pub rotation: Vec3,
    /// Its steady velocity.
    pub velocity: Vec3,
    /// Its steady turn: the axis, scaled by degrees a second.
    pub spin: Vec3,
    /// The point that it spins about, if not `position`. It travels with the collider.
    pub pivot: Option<Vec3>,
    /// It is displaced by `sway * sin(2π t / period)`.
    pub sway: Vec3,
    /// The seconds that one sway takes. The default is 2π.
    pub period: f32,
    /// The layers that it is on, as bits. The default is 1.
    pub layers: u32,
    /// It blocks only if the scene hits sensors.
    pub sensor: bool,
    /// It belongs to the character, and so never blocks it.
    pub own: bool,
    /// It is in the world, but switched off.
    pub disabled: bool,
    /// It is not in the world until an edit inserts it.
    pub absent: bool,
    /// It blocks a character only from above.
    pub one_way: bool,
    /// It carries a character at this velocity, and stays where it is.
    pub surface_velocity: Vec3,
    /// If false, it is too steep for a character whatever its slope. The default is true.
    pub walkable: bool,
}

impl Collider {
    /// A still, solid collider at the origin.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self {
            name: String::new(),
            shape: shape.into(),
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            pivot: None,
            sway: Vec3::ZERO,
            period: std::f32::consts::TAU,
            layers: 1,
            sensor: false,
            own: false,
            disabled: false,
            absent: false,
            one_way: false,
            surface_velocity: Vec3::ZERO,
            walkable: true,
        }
    }

    /// A box with whole extents `size`.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        Self::new(Shape::Box { size: size.into() })
    }

    /// The same collider at `position`.
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3>) -> Self {
        self.position = position.into();
        self
    }

    /// The same collider turned by degrees about X, then Y, then Z.
    #[must_use]
    pub fn turned(mut self, degrees: impl Into<Vec3>) -> Self {
        self.rotation = degrees.into();
        self
    }

    /// The same collider under `name`.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Where it stands before the first tick, in the scene's own coordinates.
    pub fn pose(&self) -> Pose {
        Pose::from_degrees(self.position, self.rotation)
    }

    /// Whether it moves without an edit.
    pub fn moves(&self) -> bool {
        [self.velocity, self.spin, self.sway] != [Vec3::ZERO; 3]
    }

    pub(super) fn body(&self, frame: &Frame) -> Body {
        Body {
            name: self.name.clone(),
            shape: self.shape.scaled(frame.scale),
            pose: frame.pose(self.position.as_dvec3(), turn_by_degrees(self.rotation)),
            moves: self.moves(),
            layers: self.layers,
            sensor: self.sensor,
            own: self.own,
            disabled: self.disabled,
        }
    }
}

/// A collider as an engine is given it, in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its name, which may be empty.
    pub name: String,
    /// Its shape.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// Whether it may be given a motion later, and so should be kinematic.
    pub moves: bool,
    /// It blocks only if one of these bits is in the scene's `mask`.
    pub layers: u32,
    /// It blocks only if the scene's `hit_sensors` is set.
    pub sensor: bool,
    /// It belongs to the character, and so never blocks it.
    pub own: bool,
    /// It is in the world, but switched off.
    pub disabled: bool,
}
