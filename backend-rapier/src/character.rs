//! A character with a body of its own in a rapier world.

use avoidance_core::controller::{Controller, State};
use avoidance_core::glam::Vec3;
use avoidance_core::{
    Anchor, Character, CharacterConfig, CharacterMass, CharacterState, Contact, Drive, Error,
    Input, MassState, Response, SensorEvent, Settings, Shove, Stepped,
};
use rapier3d::prelude::{
    Collider, ColliderHandle, InteractionGroups, PhysicsWorld, RigidBodyHandle,
};

use crate::reading::Reading;
use crate::{CharacterBody, Member, RapierSets, RapierStepper, View};

/// One character in a rapier world, moved by an [`Input`] of your own. Step rapier, then [`step`](Self::step) it.
/// [`RapierCharacters`](crate::RapierCharacters) adds a motor, stored surfaces and crowds that yield.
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
pub struct RapierCharacter {
    /// These two are lent out as they are, and become the controller's settings before each step.
    character: Character,
    mass: CharacterMass,
    controller: Controller<ColliderHandle>,
    own: CharacterBody,
    stepper: RapierStepper,
    /// A height that it does not have yet.
    wished_height: Option<f32>,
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
        let settings = Settings::new(character.radius(), character.height());
        let controller = Controller::new(settings.with_config(*character.config()), feet)?;
        let (mut sets, mut stepper) = (world.into(), RapierStepper::default());
        let mut own = CharacterBody::insert(&mut sets);
        stepper.stage.welcome(&mut sets, 1);
        stepper.stage.place(&mut sets, (&controller, &mut own))?;
        Self::new(controller, own, stepper)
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
        let (mut stepper, settings) = (RapierStepper::default(), Settings::default());
        let (controller, own) = stepper.attach(world, collider, settings.with_config(config))?;
        Self::new(controller, own, stepper)
    }

    fn new(
        mut controller: Controller<ColliderHandle>,
        own: CharacterBody,
        stepper: RapierStepper,
    ) -> Result<Self, Error> {
        let settings = controller.settings_mut();
        settings.detects_triggers = false;
        Ok(Self {
            character: Character::new(settings.radius, settings.height, settings.config)?,
            mass: CharacterMass::default(),
            controller,
            own,
            stepper,
            wished_height: None,
        })
    }

    /// Moves it through one tick, right after rapier's step. The input's `dt` is the time that rapier
    /// has simulated since the last tick. With its body disabled, it stays as it is.
    ///
    /// # Errors
    ///
    /// As [`Character::step`], or a body that is gone or no longer kinematic. Nothing has moved then.
    pub fn step<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        input: Input,
    ) -> Result<Stepped<ColliderHandle>, Error> {
        self.run(world.into(), input, |stepper, sets, members| {
            stepper.step(sets, members, input.dt())
        })
    }

    /// Makes a [`step`](Self::step) in which `rules` say what each surface is, as
    /// [`ContactRules`](avoidance_core::ContactRules) do. They are also shown the collider.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step) and [`Character::step_with_rules`].
    pub fn step_with_rules<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        input: Input,
        rules: impl Fn(&Contact<ColliderHandle>, &Collider) -> Response,
    ) -> Result<Stepped<ColliderHandle>, Error> {
        self.run(world.into(), input, |stepper, sets, members| {
            stepper.step_with_rules(sets, members, input.dt(), &rules)
        })
    }

    fn run(
        &mut self,
        mut sets: RapierSets,
        input: Input,
        step: impl FnOnce(&mut RapierStepper, &mut RapierSets, &mut [Member]) -> Result<(), Error>,
    ) -> Result<Stepped<ColliderHandle>, Error> {
        self.translate_settings(sets.parameters.length_unit);
        self.controller.controls.height = Some(self.wished_height.unwrap_or(self.state().height()));
        self.controller.controls.drive = Drive::Input(input);
        let (controller, body) = (&mut self.controller, &mut self.own);
        step(
            &mut self.stepper,
            &mut sets,
            &mut [Member { controller, body }],
        )?;
        let (report, height) = (
            self.controller.report(),
            self.controller.state().character.height(),
        );
        report.error.map_or(Ok(()), Err)?;
        self.wished_height.take_if(|it| *it == height);
        // It is the only member, so every collider in the report is the world's.
        Ok((report.stepped).map(|it| Option::from(it).unwrap_or(self.own.collider())))
    }

    fn translate_settings(&mut self, length_unit: f32) {
        let (character, mass) = (&self.character, &self.mass);
        let mut settings = (self.controller.settings().with_config(*character.config()))
            .with_mass(mass.mass())
            .with_push_force(mass.push().max_force())
            .with_weight(mass.has_weight());
        (settings.radius, settings.height) = (character.radius(), character.height());
        settings.length_unit = length_unit;
        if settings != *self.controller.settings() {
            *self.controller.settings_mut() = settings;
            self.controller.state_mut().radius = settings.radius;
        }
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
        self.change(world.into(), |it| it.teleport(feet))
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
        self.change(world.into(), |it| {
            let mut whole: State = *it.state();
            (whole.character, whole.bodies) = (state, mass_state);
            it.restore(whole)
        })
    }

    fn change(
        &mut self,
        mut sets: RapierSets,
        change: impl FnOnce(&mut Controller<ColliderHandle>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.own.parts(&sets.read())?;
        self.translate_settings(sets.parameters.length_unit);
        change(&mut self.controller)?;
        (self.stepper.stage).place(&mut sets, (&self.controller, &mut self.own))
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
        self.wished_height = (height != self.state().height()).then_some(height);
        self.controller.controls.anchor = anchor;
        Ok(())
    }

    /// What left no room for that height in the last step.
    pub fn resize_blocker(&self) -> Option<ColliderHandle> {
        self.controller.report().resize_blocker?.into()
    }

    /// The dynamic body that ran into it hardest in the last step, or rested on it.
    pub fn shove(&self) -> Option<Shove<ColliderHandle>> {
        self.controller.report().shove
    }

    /// Whether its steps look for [`sensor_events`](Self::sensor_events). They do not at first.
    pub fn track_sensors(&mut self, tracks: bool) {
        self.controller.settings_mut().detects_triggers = tracks;
    }

    /// The sensors that the last step entered and left, in order and at any speed.
    pub fn sensor_events(&self) -> &[SensorEvent<ColliderHandle>] {
        match self.controller.settings().detects_triggers {
            true => self.controller.report().trigger_events(),
            false => &[],
        }
    }

    /// What it collides with, for questions such as [`Character::ground_below`].
    pub fn view<'w>(&self, world: &'w PhysicsWorld) -> View<'w> {
        let groups = world
            .colliders
            .get(self.collider())
            .map(Collider::collision_groups);
        (View::new(world).excluding_owner(self.body()))
            .excluding_joined(Some(Reading::of(world).joints()))
            .with_groups(groups.unwrap_or(InteractionGroups::all()))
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
        &self.controller.state().bodies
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
        &self.controller.state().character
    }

    /// For launches and corrections. The body follows in the next step.
    pub fn state_mut(&mut self) -> &mut CharacterState {
        &mut self.controller.state_mut().character
    }

    /// Its kinematic body. You may turn it, and add colliders to it. Remove it to remove the character.
    pub fn body(&self) -> RigidBodyHandle {
        self.own.body()
    }

    /// Its capsule.
    pub fn collider(&self) -> ColliderHandle {
        self.own.collider()
    }
}
