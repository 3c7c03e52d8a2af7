//! The core's controller inside each entity, and what it was last given.

use std::borrow::{Borrow, BorrowMut};

use avoidance_core::controller::{Controller, Floating, State};
use avoidance_core::{Motor, Settings, glam};

use super::bevy::prelude::*;
use super::capsule::{Body, CapsuleCollider, Layers, LocalCapsule};
use super::engine::{Attachment, Id};
use super::level::Looker;
use super::state::Remembered;
use super::{CharacterController, ControllerMass, ControllerOrder, ToBevy, ToCore, bevy_ecs};

/// The relative error in a position that is converted to a parent's space and back.
pub const POSITION_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Two rotations whose parts differ by less than this differ only by rounding.
pub const ROTATION_ROUNDING: f32 = 1e-6;

/// It holds nothing that a rollback needs: each step starts from the `ControllerState`.
#[derive(Component)]
pub struct Member {
    /// `None` if it takes no part in this step.
    pub turn: Option<Turn>,
    /// Where the last step left the entity.
    pub position: Option<Vec3>,
    /// The steady velocity of its ground, if that is animated once a frame or has just wrapped. It outlasts a despawn.
    pub pace: Option<Vec3>,
    /// Whether this step starts from a spawn or a teleport.
    pub is_placed: bool,
    /// Whether the game has put back a state since the last step.
    pub is_restored: bool,
    /// The sensors that it is in. An id may not tell its entity once that is despawned.
    pub sensors: Vec<(Id, Entity)>,
    fit: Option<Fit>,
    setup: Option<Setup>,
    pub controller: Controller<Id>,
    /// What else the engine keeps for it.
    pub attachment: Attachment,
}

pub type Members<'w, 's> = Query<'w, 's, &'static mut Member, With<CharacterController>>;

/// Those that have a turn, in the order in which they move. `lookers` gets theirs.
pub fn in_order<'a>(all: &'a mut Members, lookers: &mut Vec<Looker>) -> Vec<&'a mut Member> {
    let mut members: Vec<_> = (all.iter_mut().map(Mut::into_inner))
        .filter(|it| it.turn.is_some())
        .collect();
    // A query's own order changes whenever a component is added to one of its entities.
    members.sort_unstable_by_key(|it| {
        (it.turn.as_ref()).map(|it| (it.order.is_none(), it.order, it.looker.entity))
    });
    lookers.clear();
    lookers.extend(
        members
            .iter()
            .filter_map(|it| Some(it.turn.as_ref()?.looker)),
    );
    members
}

/// One step of a member.
#[derive(Clone, Copy)]
pub struct Turn {
    pub order: Option<ControllerOrder>,
    pub looker: Looker,
    pub collider: CapsuleCollider,
    /// The entity's position at the start.
    pub start: Vec3,
    /// From the entity to its feet.
    pub to_feet: Vec3,
    pub is_free: bool,
    pub has_root_motion: bool,
    pub is_restored: bool,
}

/// How the capsule sits on the entity.
#[derive(Clone, Copy)]
struct Fit {
    /// As the game made it. Every size is worked out from this, so that its bits do not depend on the crouches
    /// before.
    base: LocalCapsule,
    feet: Vec3,
    axis: Vec3,
    shrinkage: f32,
    /// The collider as the last step found it or made it.
    left: LocalCapsule,
}

/// The components that make the core's settings. Most steps change none of them.
#[derive(Clone, Copy, PartialEq)]
pub struct Setup {
    pub controller: CharacterController,
    pub motor: Option<(Motor, Floating, Floating)>,
    pub mass: ControllerMass,
    pub yields_to: u32,
    /// None for a sensor.
    pub layers: Layers,
    pub free_axes: Vec3,
    pub has_sensors: bool,
    pub length_unit: f32,
    pub shrinkage: f32,
}

impl Setup {
    fn settings(&self) -> Settings {
        let (controller, mut settings) = (&self.controller, Settings::default());
        match self.motor {
            Some(it) => (settings.motor, settings.flying, settings.swimming) = it,
            None => settings.motor.gravity = controller.gravity,
        }
        settings.locked_axes =
            glam::Vec3::AXES.map(|it| (it.dot(self.free_axes.to_core()) == 0.0).then_some(it));
        settings.detects_triggers = self.has_sensors;
        (settings.with_length_unit(self.length_unit))
            .with_config(controller.config(self.length_unit * self.shrinkage))
            .with_team(self.layers.memberships)
            .with_collides_with(self.layers.filters)
            .with_yields_to(self.yields_to)
            .with_immovable(controller.is_immovable)
            .with_can_be_stood_on(controller.can_be_stood_on)
            .with_mass(self.mass.mass)
            .with_weight(self.mass.weight)
            .with_push_force(controller.push_force)
            .with_rounds_state(controller.rounds_state)
    }
}

impl Default for Member {
    fn default() -> Self {
        let controller = Controller::new(Settings::default(), glam::Vec3::ZERO);
        Self {
            turn: None,
            position: None,
            pace: None,
            is_placed: false,
            is_restored: false,
            sensors: Vec::new(),
            fit: None,
            setup: None,
            controller: controller.expect("the default settings are valid"),
            attachment: Attachment::default(),
        }
    }
}

impl Borrow<Controller<Id>> for &mut Member {
    fn borrow(&self) -> &Controller<Id> {
        &self.controller
    }
}

impl BorrowMut<Controller<Id>> for &mut Member {
    fn borrow_mut(&mut self) -> &mut Controller<Id> {
        &mut self.controller
    }
}

/// Where a capsule stands in the world.
#[derive(Clone, Copy)]
pub struct Stance {
    pub to_feet: Vec3,
    pub up: Vec3,
    pub shrinkage: f32,
    /// Whether the game has given the collider another shape.
    is_replaced: bool,
}

impl Member {
    /// Starts afresh, but in the same sensors, so that each that it has entered is left once.
    pub fn reset(&mut self) {
        let old = std::mem::take(self);
        (self.controller, self.sensors) = (old.controller, old.sensors);
    }

    pub fn set_up(&mut self, setup: &Setup) {
        if self.setup.as_ref() != Some(setup) {
            *self.controller.settings_mut() = setup.settings();
            self.setup = Some(*setup);
        }
    }

    /// Follows what the game has done to the collider of `body`.
    pub fn stance(&mut self, body: &Body) -> Stance {
        let (read, mut is_replaced) = (body.collider.capsule, false);
        let new = || Fit {
            base: read,
            feet: read.feet(),
            axis: read.axis(),
            shrinkage: read.shrinkage(body.length_unit),
            left: read,
        };
        let fit = self.fit.get_or_insert_with(new);
        if fit.left != read {
            let is_moved = !fit.base.resizes_to(&read);
            is_replaced = is_moved || !fit.left.has_size(read.radius, read.height());
            *fit = if is_moved {
                new()
            } else {
                Fit { left: read, ..*fit }
            };
        }
        Stance {
            to_feet: body.rotation * fit.feet,
            up: (body.rotation * fit.axis).normalize(),
            shrinkage: fit.shrinkage,
            is_replaced,
        }
    }

    /// Gives the controller the state that its step starts with: the `remembered` one, but for what the game
    /// has since done to the entity.
    pub fn start(
        &mut self,
        remembered: Option<&Remembered>,
        body: &Body,
        stance: Stance,
        how: Start,
    ) {
        let (capsule, feet) = (
            &body.collider.capsule,
            (body.position + stance.to_feet).to_core(),
        );
        let spawn = |radius, height| {
            let mut state = State::new(&Settings::new(radius, height), feet);
            state.character = state.character.with_up(stance.up.to_core());
            state
        };
        let padding = self.controller.settings().config.mover.padding;
        let state = self.controller.state_mut();
        self.is_placed = remembered.is_none();
        let Some(last) = remembered else {
            return *state = spawn(capsule.radius, capsule.height());
        };
        *state = last.core;
        if state.radius == 0.0 {
            state.radius = capsule.radius;
        }
        let is_resized = stance.is_replaced && !self.is_restored;
        let shift = last.position.map_or(Vec3::ZERO, |it| body.position - it);
        let is_kept = !(is_resized || last.was_free || how.is_free && last.position.is_some());
        let rounding = POSITION_ROUNDING * body.position.abs().max_element();
        if is_kept && shift.abs().max_element() <= rounding {
            return;
        }
        // A short move along the ground is a correction. A parent's would be made twice on a platform.
        let is_short = shift.dot(stance.up).abs() <= padding && shift.length() <= state.radius;
        if is_kept && is_short && !how.has_parent {
            return state.character.set_position(feet);
        }
        self.is_placed = true;
        let new = match is_resized {
            true => spawn(capsule.radius, capsule.height()),
            false => spawn(state.radius, state.character.height()),
        };
        (state.character, state.radius) = (new.character, new.radius);
        // A moving parent teleports it on every frame, which must end no jump.
        if !last.was_free {
            state.character.set_velocity(last.core.character.velocity());
        }
    }

    /// Where the entity is when its feet are at `feet`.
    pub fn position_at(&self, feet: glam::Vec3) -> Option<Vec3> {
        self.turn.map(|it| feet.to_bevy() - it.to_feet)
    }

    /// The capsule that the collider must be given, if the step has changed its size.
    pub fn take_resize(&mut self) -> Option<(CapsuleCollider, LocalCapsule)> {
        let (turn, fit, state) = (
            self.turn.as_ref()?,
            self.fit.as_mut()?,
            self.controller.state(),
        );
        let (radius, height) = (state.radius, state.character.height());
        if self.controller.report().error.is_some() || fit.left.has_size(radius, height) {
            return None;
        }
        fit.left = fit.base.resized(radius, height);
        Some((turn.collider, fit.left))
    }

    /// From where to where this step has moved the entity. `None` if it made none.
    pub fn way(&self) -> Option<(Vec3, Vec3)> {
        let turn = (self.turn.as_ref()).filter(|_| self.controller.report().error.is_none())?;
        Some((turn.start, self.position?))
    }
}

#[derive(Clone, Copy)]
pub struct Start {
    /// The free mode takes its place from the entity on each step, since that may turn about any point.
    pub is_free: bool,
    pub has_parent: bool,
}
