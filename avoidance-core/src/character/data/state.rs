use glam::{DVec3, Vec3};

use super::crush::Crush;
use super::interlude::Interlude;
use super::surface::Surface;
use crate::error::{self, Error};
use crate::geometry::Capsule;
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
pub struct CharacterState {
    pub(crate) position: Vec3,
    /// What rounding took from `position`. A step works on their `f64` sum. Two `f32`s survive any format
    /// that keeps an `f32` exact, which one `f64` does not.
    pub(crate) remainder: Vec3,
    pub(crate) velocity: Vec3,
    /// The velocity of its ground, or in the air the one that it inherited from the last.
    pub(crate) inherited: Vec3,
    pub(crate) up: Vec3,
    pub(crate) height: f32,
    /// `None` until a motor has driven it.
    pub(crate) interlude: Option<Interlude>,
    /// What the last step ended on.
    pub(crate) ground: Option<Surface>,
    /// The ground that it walked off, while it falls under the ledge guard.
    pub(crate) walked_off: Option<Surface>,
    /// Where it left the vehicle that it stays with in the air.
    pub(crate) take_off: Option<Surface>,
    /// What crushed it on the last step.
    pub(crate) crush: Option<Crush>,
    /// The [stamp](crate::Motion::with_stamp) of a motion that the last step has had.
    pub(crate) stamp: Option<u32>,
    /// Whether it has made no step since it was spawned or teleported.
    pub(crate) is_new: bool,
    /// Whether the last step ended with nothing near, but for a flat floor.
    pub(crate) is_in_the_open: bool,
}

impl CharacterState {
    pub(crate) const fn new(position: Vec3, height: f32) -> Self {
        Self {
            position,
            remainder: Vec3::ZERO,
            velocity: Vec3::ZERO,
            inherited: Vec3::ZERO,
            up: Vec3::Y,
            height,
            interlude: None,
            ground: None,
            walked_off: None,
            take_off: None,
            crush: None,
            stamp: None,
            is_new: true,
            is_in_the_open: false,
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

    /// The feet: the capsule's lowest point. The state knows them more exactly than this, so that even
    /// the slowest walk keeps its speed and heading far from the origin.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// The velocity that was asked for, less what walls, ceilings and the ground took of it. On the
    /// ground it is level, unless it [slides](crate::Input::slide). A platform's level motion is not part of it:
    /// it is relative to [`inherited_velocity`](Self::inherited_velocity), and a landing converts it.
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
        self.ground.is_some()
    }

    #[inline]
    pub(crate) fn exact_position(&self) -> DVec3 {
        self.position.as_dvec3() + self.remainder.as_dvec3()
    }

    #[inline]
    pub(crate) fn set_exact_position(&mut self, position: DVec3) {
        self.position = position.as_vec3();
        self.remainder = (position - self.position.as_dvec3()).as_vec3();
    }

    /// The space that it takes up with this `radius`.
    #[inline]
    pub(crate) fn capsule(&self, radius: f32) -> Capsule {
        self.rounded_capsule(radius).translated(self.remainder)
    }

    /// The capsule at the position that is reported, which is the origin of a step's queries.
    #[inline]
    pub(crate) fn rounded_capsule(&self, radius: f32) -> Capsule {
        let half_height = self.height / 2.0;
        Capsule::new(self.position, self.up * (half_height - radius), radius)
            .translated(self.up * half_height)
    }

    /// Whether a touch at `point` is on its side, as a wall's is, and not under its foot or over its head.
    #[inline]
    pub(crate) fn is_beside(&self, point: Vec3, normal: Vec3, radius: f32) -> bool {
        /// A wall is within 30° of upright.
        const MAX_UP_DOT: f32 = 0.5;
        /// The edge of a step is lower on the round foot than this share of its radius.
        const MIN_HEIGHT: f32 = 0.8;
        normal.dot(self.up).abs() <= MAX_UP_DOT
            && (point - self.position).dot(self.up) >= MIN_HEIGHT * radius
    }

    /// Forgets the ground, and with it the ground's velocity.
    pub(crate) const fn leave_ground(&mut self) {
        if self.is_grounded() {
            self.inherited = Vec3::ZERO;
        }
        (self.ground, self.walked_off, self.crush) = (None, None, None);
        self.take_off = None;
    }

    /// Puts the feet at `position`, at rest and off the ground. The next step frees it if it is
    /// inside something.
    pub const fn teleport(&mut self, position: Vec3) {
        let (up, interlude) = (self.up, self.interlude);
        *self = Self::new(position, self.height);
        (self.up, self.interlude) = (up, interlude);
    }

    /// Puts the feet at `position`, and keeps the velocity and the ground. This is for a server's
    /// correction, which may be rounded to a millimetre: it loses no jump, and makes no landing.
    #[doc(alias = "correct", alias = "reconcile")]
    pub fn set_position(&mut self, position: Vec3) {
        let shift = position.as_dvec3() - self.position.as_dvec3();
        // A bad position is refused by the next step, and must leave nothing behind once it is mended.
        for ground in self.surfaces_mut().filter(|_| shift.is_finite()) {
            ground.point = (ground.point.as_dvec3() + shift).as_vec3();
        }
        if position != self.position {
            (self.position, self.remainder) = (position, Vec3::ZERO);
        }
    }

    /// Makes the point `origin` the new (0, 0, 0), for a world that does the same.
    ///
    /// It is exact if `origin` has whole coordinates and no coordinate of the position grows.
    #[doc(alias = "floating_origin", alias = "rebase")]
    pub fn shift_origin(&mut self, origin: impl Into<[f32; 3]>) {
        let origin = Vec3::from(origin.into());
        let exact = self.exact_position() - origin.as_dvec3();
        self.position -= origin;
        self.remainder = (exact - self.position.as_dvec3()).as_vec3();
        for ground in self.surfaces_mut() {
            ground.point -= origin;
        }
    }

    fn surfaces_mut(&mut self) -> impl Iterator<Item = &mut Surface> {
        [&mut self.ground, &mut self.walked_off, &mut self.take_off]
            .into_iter()
            .flatten()
    }

    /// Sets the velocity. [`Gravity`](crate::Gravity) goes on from its part along up, so this can
    /// launch the character or cut a jump short.
    pub const fn set_velocity(&mut self, velocity: Vec3) {
        self.velocity = velocity;
    }

    /// Corrects the [`inherited_velocity`](Self::inherited_velocity) of a flight, for a platform that moves
    /// in jerks, as one that is animated at another rate than the ticks. On the ground it does nothing.
    pub fn set_inherited_velocity(&mut self, velocity: Vec3) {
        if !self.is_grounded() {
            self.velocity += (velocity - self.inherited).project_onto_normalized(self.up);
            self.inherited = velocity;
        }
    }

    /// A state may have come from a file or a network.
    #[inline]
    pub(crate) fn validate(&self, config: &Config) -> Result<(), Error> {
        config.check_range("position", self.position)?;
        let (remainder, expected) = (self.remainder.abs(), "under the padding");
        let is_rounding = remainder.cmple(Vec3::splat(config.padding)).all();
        let name = "the position's remainder";
        error::require(name, remainder.element_sum(), is_rounding, expected)?;
        error::finite_vector("the state's velocity", self.velocity)?;
        error::finite_vector("the inherited velocity", self.inherited)?;
        error::unit("up", self.up)?;
        (self.crush).map_or(Ok(()), Crush::validate)?;
        (self.take_off.as_ref()).map_or(Ok(()), Surface::validate)?;
        (self.walked_off.as_ref()).map_or(Ok(()), Surface::validate)?;
        (self.ground.as_ref()).map_or(Ok(()), Surface::validate)
    }
}
