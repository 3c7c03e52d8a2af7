//! One collider of the world.

use avoidance_core::Motion;
use avoidance_core::controller::Surface;
use avoidance_core::glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::shape::SharedShape;

/// A shape placed in a [`World`](super::World), with what filters and platforms need to know of it.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// let coin = Collider::new(SharedShape::ball(0.3)).with_position(Vec3::Y).with_sensor(true);
/// let coin = world.insert(coin)?;
/// assert!(world.get(coin).is_some_and(Collider::is_sensor));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collider {
    pub(super) shape: SharedShape,
    pub(super) pose: Pose,
    pub(super) linear_velocity: Vec3,
    pub(super) angular_velocity: Vec3,
    /// What it turns about, if not its own position.
    pub(super) pivot: Option<Vec3>,
    /// Its last [`move_to`](super::World::move_to), unless it was given a velocity since.
    pub(super) last_move: Option<Move>,
    pub(super) layers: u32,
    pub(super) owner: Option<u64>,
    pub(super) is_sensor: bool,
    pub(super) surface: Option<Surface>,
}

/// A move that lasts for one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub number: u64,
    pub stamp: u32,
}

impl Move {
    /// The stamp comes from the poses alone, so that it is the same after a rollback and on another machine.
    pub fn new(number: u64, poses: [(Vec3, Quat); 2]) -> Self {
        /// Odd, and with its bits well mixed: 2³² over the golden ratio.
        const MIXER: u32 = 0x9E37_79B9;
        let numbers = (poses.into_iter()).flat_map(|(position, rotation)| {
            position.to_array().into_iter().chain(rotation.to_array())
        });
        let stamp = numbers.fold(0_u32, |hash, it| {
            (hash ^ it.to_bits()).wrapping_mul(MIXER).rotate_left(15)
        });
        Self { number, stamp }
    }
}

impl Collider {
    /// A solid, still collider at the origin, on the first layer and with no owner.
    pub fn new(shape: SharedShape) -> Self {
        Self {
            shape,
            pose: Pose::IDENTITY,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            pivot: None,
            last_move: None,
            layers: 1,
            owner: None,
            is_sensor: false,
            surface: None,
        }
    }

    /// Puts the shape's origin at `position`.
    #[must_use]
    pub fn with_position(mut self, position: Vec3) -> Self {
        self.pose.translation = position;
        self
    }

    /// Rotates the shape about its origin.
    #[must_use]
    pub fn with_rotation(mut self, rotation: Quat) -> Self {
        self.pose.rotation = rotation;
        self
    }

    /// Says how it is moving, as [`World::set_velocity`](super::World::set_velocity) does.
    #[must_use]
    pub fn with_velocity(mut self, linear: Vec3, angular: Vec3) -> Self {
        self.linear_velocity = linear;
        self.angular_velocity = angular;
        (self.pivot, self.last_move) = (None, None);
        self
    }

    /// Puts it on these layers, one for each bit. A view sees it if its mask shares a bit with them.
    #[must_use]
    pub fn with_layers(mut self, layers: u32) -> Self {
        self.layers = layers;
        self
    }

    /// Gives it an owner: any number, shared by all colliders that a view should leave out together.
    #[must_use]
    pub fn with_owner(mut self, owner: u64) -> Self {
        self.owner = Some(owner);
        self
    }

    /// Makes it a sensor or solid. Only a view that asks for sensors sees them.
    #[must_use]
    pub fn with_sensor(mut self, is_sensor: bool) -> Self {
        self.is_sensor = is_sensor;
        self
    }

    /// Says what it is to [`Characters`](avoidance_core::Characters): one-way, a conveyor, ice, or a slope with
    /// its own limit. Pass a [`Response`](avoidance_core::Response).
    #[must_use]
    pub fn with_surface(mut self, surface: impl Into<Surface>) -> Self {
        self.surface = Some(surface.into());
        self
    }

    /// Its shape.
    pub fn shape(&self) -> &SharedShape {
        &self.shape
    }

    /// Where the shape's origin is.
    pub fn position(&self) -> Vec3 {
        self.pose.translation
    }

    /// How the shape is rotated about its origin.
    pub fn rotation(&self) -> Quat {
        self.pose.rotation
    }

    /// The motion that it was last given, or `None` if that was to stand still.
    pub fn motion(&self) -> Option<Motion> {
        let (linear, angular) = (self.linear_velocity, self.angular_velocity);
        (linear != Vec3::ZERO || angular != Vec3::ZERO)
            .then(|| Motion::new(linear, angular, self.pivot.unwrap_or(self.position())))
    }

    /// Its motion, unless that is a move from before the `outdated` one.
    pub(super) fn motion_after(&self, outdated: u64) -> Option<Motion> {
        let motion = self.motion()?;
        (self.last_move).map_or(Some(motion), |it| {
            (it.number > outdated).then(|| motion.with_stamp(it.stamp))
        })
    }

    /// The layers that it is on.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// Its owner, if it has one.
    pub fn owner(&self) -> Option<u64> {
        self.owner
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.is_sensor
    }
}

impl From<SharedShape> for Collider {
    fn from(shape: SharedShape) -> Self {
        Self::new(shape)
    }
}
