use glam::{DVec3, Vec3};

use super::{GroundFeature, Surface};
use crate::error::{self, Error};
use crate::stages::Config;

/// All that a character remembers between ticks. [`Character::spawn`](crate::Character::spawn) makes
/// one.
///
/// It holds no collider ids, so a copy is a whole snapshot: it can be restored, stored, or sent to a
/// machine whose world has other handles.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # world.insert(SharedShape::halfspace(Vec3::Y))?;
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// let mut state = character.spawn(Vec3::ZERO);
/// let mut snapshot = state;
///
/// // The same input takes the snapshot to the same state, bit for bit.
/// let input = Input::velocity(Vec3::X * 3.0, 1.0 / 60.0);
/// character.step(&world, &mut state, input)?;
/// character.step(&world, &mut snapshot, input)?;
/// assert_eq!(snapshot, state);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CharacterState {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// The velocity of its ground, or in the air the one that it inherited from the last.
    pub(crate) inherited: Vec3,
    pub(crate) up: Vec3,
    pub(crate) height: f32,
    pub(crate) ground: Option<Surface>,
}

impl CharacterState {
    pub(crate) const fn new(position: Vec3, height: f32) -> Self {
        Self {
            position,
            velocity: Vec3::ZERO,
            inherited: Vec3::ZERO,
            up: Vec3::Y,
            height,
            ground: None,
        }
    }

    /// The same state standing along `up`, of any length but zero, with its feet where they are. For
    /// spawning; to turn a character that is in play, use [`Input::with_up`](crate::Input::with_up).
    #[must_use]
    pub fn with_up(mut self, up: Vec3) -> Self {
        self.up = error::direction("up", up).unwrap_or(up);
        self.leave_ground();
        self
    }

    /// The feet: the capsule's lowest point.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// The velocity that was asked for, less what walls, ceilings and the ground took of it. On the
    /// ground it is level, unless it [slides](crate::Input::slide). A platform's level motion is not part of it.
    pub const fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The velocity of the platform or conveyor that it stands on. In the air, the one that it has
    /// inherited from the last, whose part along up is in [`velocity`](Self::velocity) too.
    #[doc(alias = "platform_velocity", alias = "base_velocity")]
    pub const fn inherited_velocity(&self) -> Vec3 {
        self.inherited
    }

    /// The unit vector from the feet to the head.
    pub const fn up(&self) -> Vec3 {
        self.up
    }

    /// The height from tip to tip, which [`Character::resize`](crate::Character::resize) changes.
    pub const fn height(&self) -> f32 {
        self.height
    }

    /// Whether the last step ended on walkable ground.
    pub const fn is_grounded(&self) -> bool {
        self.stands_on().is_some()
    }

    /// The ground that the last step ended on.
    #[inline]
    pub(crate) const fn stands_on(&self) -> Option<Surface> {
        let Some(surface) = self.ground else {
            return None;
        };
        match surface.feature {
            GroundFeature::Face | GroundFeature::Edge | GroundFeature::Crease => Some(surface),
            GroundFeature::Crushed => Some(Surface {
                feature: GroundFeature::Face,
                normal: surface.contact_normal,
                ..surface
            }),
            GroundFeature::WalkedOff | GroundFeature::CrushedInAir => None,
        }
    }

    /// Forgets the ground, and with it the ground's velocity.
    pub(crate) const fn leave_ground(&mut self) {
        if self.is_grounded() {
            self.inherited = Vec3::ZERO;
        }
        self.ground = None;
    }

    /// The direction in which what crushed it on the last step was moving.
    #[inline]
    pub(crate) fn crush(&self) -> Option<DVec3> {
        let is_crushed = |it: &Surface| {
            matches!(
                it.feature,
                GroundFeature::Crushed | GroundFeature::CrushedInAir
            )
        };
        self.ground
            .filter(is_crushed)
            .map(|it| it.normal.as_dvec3())
    }

    /// The ground that it walked off, while it falls under the ledge guard.
    #[inline]
    pub(crate) fn walked_off(&self) -> Option<Surface> {
        (self.ground).filter(|surface| surface.feature == GroundFeature::WalkedOff)
    }

    /// Puts the feet at `position`, at rest and off the ground. The next step frees it if it is
    /// inside something.
    pub const fn teleport(&mut self, position: Vec3) {
        let up = self.up;
        *self = Self::new(position, self.height);
        self.up = up;
    }

    /// Puts the feet at `position`, and keeps the velocity and the ground. This is for a server's
    /// correction, which may be rounded to a millimetre: it loses no jump, and makes no landing.
    #[doc(alias = "correct", alias = "reconcile")]
    pub fn set_position(&mut self, position: Vec3) {
        let shift = position.as_dvec3() - self.position.as_dvec3();
        // A bad position is refused by the next step, and must leave nothing behind once it is mended.
        if let Some(ground) = self.ground.as_mut().filter(|_| shift.is_finite()) {
            ground.point = (ground.point.as_dvec3() + shift).as_vec3();
        }
        self.position = position;
    }

    /// Makes the point `origin` the new (0, 0, 0), for a world that does the same.
    ///
    /// It is exact if `origin` has whole coordinates and no coordinate of the position grows.
    #[doc(alias = "floating_origin", alias = "rebase")]
    pub fn shift_origin(&mut self, origin: impl Into<[f32; 3]>) {
        let origin = Vec3::from(origin.into());
        self.position -= origin;
        if let Some(ground) = &mut self.ground {
            ground.point -= origin;
        }
    }

    /// Sets the velocity. [`Gravity`](crate::Gravity) goes on from its part along up, so this can
    /// launch the character or cut a jump short.
    pub const fn set_velocity(&mut self, velocity: Vec3) {
        self.velocity = velocity;
    }

    /// A state may have come from a file or a network.
    #[inline]
    pub(crate) fn validate(&self, config: &Config) -> Result<(), Error> {
        config.check_range("position", self.position)?;
        error::finite_vector("the state's velocity", self.velocity)?;
        error::finite_vector("the inherited velocity", self.inherited)?;
        error::unit("up", self.up)?;
        (self.ground.as_ref()).map_or(Ok(()), Surface::validate)
    }
}
