use glam::{DVec3, Vec3};

use super::{Report, Rest, Settings, Size, State, Tuning};
use crate::character::Input;
use crate::contract::Patch;
use crate::crowd::CrowdId;
use crate::error::{self, Error};
use crate::geometry::Capsule;
use crate::motor::{Controls, MotorState};
use crate::push::BodyStep;

/// One character: its settings, controls, state and report.
///
/// [`Characters::spawn`](crate::Characters::spawn) makes one. `Id` is the world's collider id.
#[derive(Clone, Debug)]
#[doc(alias = "CharacterController")]
pub struct Controller<Id> {
    /// What it does in the next steps.
    pub controls: Controls,
    pub(crate) settings: Settings,
    pub(crate) state: State,
    pub(crate) report: Report<Id>,
    pub(crate) tuning: Tuning,
    /// Whether the settings may have changed since `tuning` was made.
    pub(crate) is_edited: bool,
    pub(crate) draft: Draft,
    pub(crate) patch: Patch,
    pub(crate) rest: Rest<CrowdId<Id>>,
    /// That of its id in [`Characters`](crate::Characters).
    pub(crate) generation: u32,
    /// A place in `Characters` that nobody has.
    pub(crate) is_vacant: bool,
    /// Its host has left it out of the last step.
    pub(crate) is_absent: bool,
}

/// A step under way. It changes the character only once all of it has worked.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub state: State,
    /// Where the feet began, had they had their new size and up already. That change is no motion.
    pub start: DVec3,
    pub input: Input,
    /// `None` in a world without dynamic bodies.
    pub bodies: Option<BodyStep>,
    pub outcome: Result<(), Error>,
    /// The box in which a step that was made before its turn looked for other characters.
    pub footprint: Option<(Vec3, Vec3)>,
}

impl<Id: Copy> Controller<Id> {
    /// A character at rest, with its lowest point at `feet`.
    ///
    /// # Errors
    ///
    /// A setting or position that is not finite or is out of its range.
    pub fn new(settings: Settings, feet: Vec3) -> Result<Self, Error> {
        let state = State::new(&settings, feet);
        let tuning = Tuning::new(&settings, Size::of(&state), Some(Vec3::Y))?;
        state.validate(&settings.config.mover)?;
        Ok(Self {
            controls: Controls::default(),
            settings,
            state,
            report: Report::new(feet),
            tuning,
            is_edited: false,
            draft: Draft {
                state,
                start: feet.as_dvec3(),
                input: Input::velocity(Vec3::ZERO, 0.0),
                bodies: None,
                outcome: Ok(()),
                footprint: None,
            },
            patch: Patch::default(),
            rest: Rest::default(),
            generation: 0,
            is_vacant: false,
            is_absent: false,
        })
    }

    /// Where its feet are.
    pub const fn position(&self) -> Vec3 {
        self.state.character.position()
    }

    /// Whether it stands on walkable ground.
    pub const fn is_grounded(&self) -> bool {
        self.state.character.is_grounded()
    }

    /// Its own velocity, with the rise or fall of the slope that it walks on.
    pub fn velocity_along_ground(&self) -> Vec3 {
        (self.tuning.character).velocity_along_ground(&self.state.character)
    }

    /// What happened in the last step.
    pub const fn report(&self) -> &Report<Id> {
        &self.report
    }

    /// What its controls came to in the last step, such as the velocity that the motor asked for.
    pub const fn last_input(&self) -> Input {
        self.draft.input
    }

    /// Its settings.
    pub const fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its settings, to change. The next step checks them.
    pub const fn settings_mut(&mut self) -> &mut Settings {
        self.is_edited = true;
        &mut self.settings
    }

    /// All that it remembers, for a save or a rollback.
    pub const fn state(&self) -> &State {
        &self.state
    }

    /// Its state, for a launch, a knock-back or a server's correction.
    pub const fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    /// Takes a state from a save or a server. That crosses no trigger.
    ///
    /// # Errors
    ///
    /// A state that is not finite or is out of range. Nothing has changed then.
    pub fn restore(&mut self, state: State) -> Result<(), Error> {
        state.validate(&self.settings.config.mover)?;
        self.state = state;
        self.report.triggers.restored = Some(state.capsule());
        self.cut();
        Ok(())
    }

    /// Puts its feet at `feet`, at rest. It keeps its size and up, and the next step leaves its triggers.
    ///
    /// # Errors
    ///
    /// A position that is not finite or is out of range. Nothing has changed then.
    pub fn teleport(&mut self, feet: Vec3) -> Result<(), Error> {
        (self.tuning.character.config().mover).check_range("position", feet)?;
        let state = &mut self.state;
        state.character.teleport(feet);
        // A button that is still held is no new press.
        state.motor = MotorState {
            was_jump_down: state.motor.was_jump_down,
            ..MotorState::default()
        };
        (state.bodies, state.grip) = (Default::default(), 1.0);
        self.report.stair_offset = 0.0;
        self.cut();
        Ok(())
    }

    /// Makes the point `origin` its new (0, 0, 0), for a world that does the same. The contacts in its report
    /// stay as they were until the next step.
    ///
    /// # Errors
    ///
    /// A point that is not finite.
    pub fn shift_origin(&mut self, origin: Vec3) -> Result<(), Error> {
        error::finite_vector("origin", origin)?;
        self.state.character.shift_origin(origin);
        self.controls
            .mode
            .lower_water(origin.dot(self.state.character.up));
        let report = &mut self.report;
        report.shown = report.shown.map(|it| it - origin);
        report.triggers.restored = (report.triggers.restored).map(|it| {
            Capsule::new(it.origin() - origin, it.half_axis(), it.radius()).translated(it.offset())
        });
        Ok(())
    }

    /// Shows it where it is now, with no way there.
    fn cut(&mut self) {
        let offset = self.state.character.up * self.report.stair_offset;
        self.report.shown = [self.position() + offset; 2];
    }
}
