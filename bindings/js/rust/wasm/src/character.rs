//! The calls that change a character. Each that works writes at least its state.

use std::cell::RefCell;
use std::rc::Rc;

use avoidance_parry::{Anchor, CharacterState, Controls, Fit, MotorState};
use wasm_bindgen::prelude::*;

use crate::error::{Failure, attempt, succeeds};
use crate::exchange::Reader;
use crate::settings::Settings;
use crate::walker::{Command, Walker};
use crate::watcher::Watcher;
use crate::world::RawWorld;

/// A crowd shares its members with their JavaScript objects.
#[wasm_bindgen]
pub struct RawCharacter(pub(crate) Rc<RefCell<Walker>>);

#[wasm_bindgen]
impl RawCharacter {
    /// Reads settings and a position.
    pub fn spawn() -> Option<RawCharacter> {
        let mut reader = Reader::default();
        let settings = attempt(|| Settings::read(&mut reader))?;
        let walker = Walker {
            settings,
            state: settings.character.spawn(reader.vector()),
            motor_state: MotorState::default(),
            command: Command::default(),
            watcher: Watcher::default(),
        };
        walker.write_state();
        Some(Self(Rc::new(RefCell::new(walker))))
    }

    /// Reads settings.
    pub fn configure(&self) -> bool {
        self.change(|walker, reader| {
            walker.settings = Settings::read(reader)?;
            Ok(())
        })
    }

    /// Reads a command, for the next step alone or in a crowd.
    pub fn command(&self) {
        self.0.borrow_mut().command = Command::read(&mut Reader::default());
    }

    /// Writes a step's report.
    pub fn step(&self, world: &RawWorld) -> bool {
        let mut walker = self.0.borrow_mut();
        succeeds(|| {
            let plan = walker.plan()?;
            let (state, stepped) = walker.try_step(world, &plan)?;
            Ok(walker.finish_step(world, &plan, state, &stepped)?)
        })
    }

    pub fn crossing(&self, index: usize) -> i32 {
        self.0.borrow().watcher.crossings[index]
    }

    pub fn teleport(&self) -> bool {
        self.change(|walker, reader| {
            walker.state.teleport(reader.vector());
            walker.motor_state = MotorState::default();
            Ok(())
        })
    }

    pub fn set_position(&self) -> bool {
        self.change(|walker, reader| {
            walker.state.set_position(reader.vector());
            Ok(())
        })
    }

    pub fn set_velocity(&self) -> bool {
        self.change(|walker, reader| {
            walker.state.set_velocity(reader.vector());
            Ok(())
        })
    }

    pub fn knock_back(&self) -> bool {
        self.change(|walker, reader| {
            (walker.motor_state).knock_back(reader.vector(), reader.number());
            Ok(())
        })
    }

    /// Reads a height. Writes the state, and whether it fits.
    pub fn resize(&self, world: &RawWorld, anchor: usize) -> bool {
        let walker = &mut *self.0.borrow_mut();
        let anchor = [Anchor::Feet, Anchor::Center, Anchor::Head][anchor];
        let (character, view) = (walker.settings.character, world.view(walker.settings.mask));
        let height = Reader::default().number();
        succeeds(|| {
            let fit = character.resize_from(&view, &mut walker.state, height, anchor)?;
            walker.write_state().number(fit == Fit::Fits);
            Ok(())
        })
    }

    pub fn save(&self) -> Option<Vec<u8>> {
        let walker = self.0.borrow();
        attempt(|| Ok(postcard::to_allocvec(&(walker.state, walker.motor_state))?))
    }

    /// Writes the state, the ground under it, and what changed of its sensors.
    pub fn restore(&self, world: &RawWorld, bytes: &[u8]) -> bool {
        let walker = &mut *self.0.borrow_mut();
        let Settings {
            character,
            motor,
            mask,
            ..
        } = walker.settings;
        succeeds(|| {
            let (state, motor_state) = decode(bytes).ok_or("bytes are no saved character")?;
            // These two calls also refuse every state that a step would.
            let below = character.ground_below(&world.view(mask), &state, 0.0)?;
            motor.input(&mut { motor_state }, &state, Controls::default(), 0.0)?;
            walker.watcher.begin(world, state.position(), false);
            (walker.watcher).finish(world, mask, &character.capsule(&state), 0.0)?;
            (walker.state, walker.motor_state) = (state, motor_state);
            let mut writer = walker.write_state();
            writer.optional(below, |writer, it| world.write_contact(writer, &it.contact));
            walker.watcher.write(&mut writer);
            Ok(())
        })
    }
}

impl RawCharacter {
    fn change(&self, edit: fn(&mut Walker, &mut Reader) -> Result<(), Failure>) -> bool {
        let mut walker = self.0.borrow_mut();
        let has_changed = succeeds(|| edit(&mut walker, &mut Reader::default()));
        walker.write_state();
        has_changed
    }
}

fn decode(bytes: &[u8]) -> Option<(CharacterState, MotorState)> {
    let (states, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(states)
}
