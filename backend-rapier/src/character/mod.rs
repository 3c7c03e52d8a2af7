//! A character with a body of its own in a rapier world.

mod tick;

use avoidance_core::glam::Vec3;
use avoidance_core::{
    Anchor, BodyStep, Character, CharacterConfig, CharacterMass, CharacterState, Error, Input,
    MassState, SensorEvent, SensorTracker, Shove,
};
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};

use crate::own_body::OwnBody;
use crate::poses::Poses;
use crate::{RapierSets, View};

/// A character in a rapier world, with a kinematic body of its own. Step rapier, then [`step`](Self::step) it.
///
/// It rides platforms, pushes dynamic bodies and is shoved by them, and blocks other characters. Rays and
/// sensors find its body where it is. It collides with what its collider's collision groups allow.
///
/// To roll back, keep a clone with each snapshot of the world.
///
/// ```
/// use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
/// use avoidance_rapier::{Character, Gravity, RapierCharacter, glam::Vec3};
///
/// let mut world = PhysicsWorld::new();
/// world.insert_collider(ColliderBuilder::cuboid(9.0, 1.0, 9.0).translation(-Vec3::Y), None);
/// let character = Character::new(0.4, 1.8, Default::default())?;
/// let mut player = RapierCharacter::insert(&mut world, character, Vec3::ZERO)?;
///
/// for _ in 0..60 {
///     world.step();
///     let dt = world.integration_parameters.dt;
///     let input = Gravity::new(20.0).input(player.state(), Vec3::X * 3.0, None, dt);
///     player.step(&mut world, input)?;
/// }
/// assert!(player.state().position().distance(Vec3::X * 3.0) < 0.002);
/// # Ok::<(), avoidance_rapier::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "KinematicCharacterController", alias = "CharacterController")]
pub struct RapierCharacter {
    character: Character,
    state: CharacterState,
    mass: CharacterMass,
    mass_state: MassState,
    own: OwnBody,
    poses: Poses,
    /// A height that it does not have yet.
    wished_height: Option<(f32, Anchor)>,
    resize_blocker: Option<ColliderHandle>,
    shove: Option<Shove<ColliderHandle>>,
    sensors: Option<SensorTracker<ColliderHandle>>,
}

impl RapierCharacter {
    /// Adds a body and a collider for `character`, with its lowest point at `feet`. The body's position is
    /// the capsule's centre.
    ///
    /// # Errors
    ///
    /// A position that is not finite or is out of range. Nothing is added then.
    pub fn insert<'w>(
        world: impl Into<RapierSets<'w>>,
        character: Character,
        feet: Vec3,
    ) -> Result<Self, Error> {
        let (sets, state) = (world.into(), character.spawn(feet));
        check_state(&character, &state)?;
        let body = sets
            .bodies
            .insert(RigidBodyBuilder::kinematic_position_based());
        let ball = ColliderBuilder::ball(character.radius());
        let collider = sets.colliders.insert_with_parent(ball, body, sets.bodies);
        Self::start(sets, character, state, OwnBody::centered(body, collider))
    }

    /// Makes a character of a body that is already in the world, as in `bevy_rapier3d`. `collider` gives its
    /// size, and may be anywhere along the body's Y axis.
    ///
    /// # Errors
    ///
    /// A collider that is not such a capsule or ball on a position-based kinematic body, or what
    /// [`Character::new`] refuses.
    pub fn attach<'w>(
        world: impl Into<RapierSets<'w>>,
        collider: ColliderHandle,
        config: CharacterConfig,
    ) -> Result<Self, Error> {
        let sets = world.into();
        let (own, capsule) = OwnBody::of(&sets, collider).ok_or(Error::BadCharacterBody)?;
        let character = Character::new(capsule.radius, capsule.height, config)?;
        let state = character.spawn(capsule.feet).with_up(capsule.up);
        Self::start(sets, character, state, own)
    }

    fn start(
        mut sets: RapierSets,
        character: Character,
        state: CharacterState,
        own: OwnBody,
    ) -> Result<Self, Error> {
        let mut this = Self {
            character,
            state,
            mass: CharacterMass::default(),
            mass_state: MassState::default(),
            own,
            poses: Poses::default(),
            wished_height: None,
            resize_blocker: None,
            shove: None,
            sensors: None,
        };
        sets.refresh_mirrored();
        this.restore(sets, state, MassState::default())?;
        Ok(this)
    }

    /// Puts its feet at `feet`, at rest, and its body with them.
    ///
    /// # Errors
    ///
    /// As [`restore`](Self::restore).
    pub fn teleport<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        feet: Vec3,
    ) -> Result<(), Error> {
        let mut state = self.state;
        state.teleport(feet);
        self.restore(world, state, MassState::default())
    }

    /// Takes states from a save or a server. Put the world back first, as it was after that tick.
    ///
    /// # Errors
    ///
    /// A state that is not finite or is out of range, or a body that is gone or no longer kinematic.
    pub fn restore<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        state: CharacterState,
        mass_state: MassState,
    ) -> Result<(), Error> {
        let mut sets = world.into();
        self.own.check(&sets)?;
        check_state(&self.character, &state)?;
        (self.state, self.mass_state) = (state, mass_state);
        let dt = sets.parameters.dt;
        self.finish_tick(&mut sets, dt);
        Ok(())
    }

    /// Asks for a height from tip to tip, with `anchor` staying where it is in the air, and the feet on
    /// the ground. It shrinks in the next step, and grows in the first that has room.
    ///
    /// # Errors
    ///
    /// A height that is not finite, or is under twice the radius.
    #[doc(alias = "crouch", alias = "resize")]
    pub fn set_height(&mut self, height: f32, anchor: Anchor) -> Result<(), Error> {
        let shape = avoidance_core::CapsuleShape::new(self.character.radius(), height);
        avoidance_core::Mover::new(shape, self.character.config().mover)?;
        self.wished_height = (height != self.state.height()).then_some((height, anchor));
        Ok(())
    }

    /// What left no room for that height in the last step.
    pub fn resize_blocker(&self) -> Option<ColliderHandle> {
        self.resize_blocker
    }

    /// The dynamic body that ran into it hardest in the last step, or rested on it.
    pub fn shove(&self) -> Option<Shove<ColliderHandle>> {
        self.shove
    }

    /// Whether its steps look for [`sensor_events`](Self::sensor_events). They do not at first.
    pub fn track_sensors(&mut self, tracks: bool) {
        self.sensors = tracks.then(|| self.sensors.take().unwrap_or_default());
    }

    /// The sensors that the last step entered and left, in order and at any speed.
    pub fn sensor_events(&self) -> &[SensorEvent<ColliderHandle>] {
        self.sensors.as_ref().map_or(&[], SensorTracker::events)
    }

    /// What it collides with, for questions such as [`Character::ground_below`].
    pub fn view<'w>(&self, world: &'w PhysicsWorld) -> View<'w> {
        self.own.filter(View::new(world), &world.colliders)
    }

    /// Sets its mass, push and weight. The length unit is always rapier's own.
    pub fn set_mass(&mut self, mass: CharacterMass) {
        self.mass = mass;
    }

    /// Its mass, push and weight.
    pub fn mass(&self) -> &CharacterMass {
        &self.mass
    }

    /// What it remembers of dynamic bodies.
    pub fn mass_state(&self) -> &MassState {
        &self.mass_state
    }

    /// Its size and settings.
    pub fn character(&self) -> &Character {
        &self.character
    }

    /// For other settings or another radius. The collider follows in the next step.
    pub fn character_mut(&mut self) -> &mut Character {
        &mut self.character
    }

    /// Where its feet are, and how it moves.
    pub fn state(&self) -> &CharacterState {
        &self.state
    }

    /// For launches and corrections. The body follows in the next step.
    pub fn state_mut(&mut self) -> &mut CharacterState {
        &mut self.state
    }

    /// Its kinematic body. You may turn it, and add colliders to it. Remove it to remove the character.
    pub fn body(&self) -> RigidBodyHandle {
        self.own.body
    }

    /// Its capsule.
    pub fn collider(&self) -> ColliderHandle {
        self.own.collider
    }
}

/// Keeps bad numbers out of rapier's tree.
fn check_state(character: &Character, state: &CharacterState) -> Result<(), Error> {
    let (idle, mass) = (Input::velocity(Vec3::ZERO, 0.0), CharacterMass::default());
    BodyStep::new(character, state, idle, &mass, &MassState::default()).map(drop)
}
