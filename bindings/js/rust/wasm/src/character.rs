//! The calls that change one character. Each that works writes its state.

use std::borrow::{Borrow, BorrowMut};
use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use avoidance_parry::controller::Controller;
use avoidance_parry::{ColliderHandle, Error};
use wasm_bindgen::prelude::*;

use crate::error::{attempt, succeeds};
use crate::exchange::Reader;
use crate::report::write_state;
use crate::settings::{read_controls, read_settings};

pub struct Member {
    pub controller: Controller<ColliderHandle>,
    /// The height that `resize` gave it, which it keeps while its input asks for none.
    pub kept_height: Option<f32>,
    pub has_debug_lines: bool,
}

impl Member {
    /// Reads the controls of its next step, and gives that step's `dt`.
    pub fn command(&mut self) -> f32 {
        let (controls, dt) = read_controls(&mut Reader::default());
        self.controller.controls = controls.with_height(controls.height.or(self.kept_height));
        dt
    }
}

/// A member for the length of a step.
pub struct Lent<'a>(pub RefMut<'a, Member>);

impl Borrow<Controller<ColliderHandle>> for Lent<'_> {
    fn borrow(&self) -> &Controller<ColliderHandle> {
        &self.0.controller
    }
}

impl BorrowMut<Controller<ColliderHandle>> for Lent<'_> {
    fn borrow_mut(&mut self) -> &mut Controller<ColliderHandle> {
        &mut self.0.controller
    }
}

/// Groups share their members with the JavaScript objects.
#[wasm_bindgen]
pub struct RawCharacter(pub(crate) Rc<RefCell<Member>>);

#[wasm_bindgen]
impl RawCharacter {
    /// Reads settings and a position.
    pub fn spawn(has_debug_lines: bool) -> Option<RawCharacter> {
        let mut reader = Reader::default();
        let controller = attempt(|| {
            Ok(Controller::new(
                read_settings(&mut reader),
                reader.vector(),
            )?)
        })?;
        write_state(&controller);
        Some(Self(Rc::new(RefCell::new(Member {
            controller,
            kept_height: None,
            has_debug_lines,
        }))))
    }

    /// Reads settings. A new character with them is the test, so they are refused now and not in a step.
    pub fn configure(&self, has_debug_lines: bool) -> bool {
        self.change(&|member, reader| {
            let trial =
                Controller::<ColliderHandle>::new(read_settings(reader), Default::default())?;
            *member.controller.settings_mut() = *trial.settings();
            member.has_debug_lines = has_debug_lines;
            Ok(())
        })
    }

    /// Reads the controls for its group's next step.
    pub fn command(&self) {
        RefCell::borrow_mut(&self.0).command();
    }

    /// Lets go of the shapes that it keeps from tick to tick.
    pub fn release(&self) -> bool {
        self.change(&|it, _| {
            Controller::new(*it.controller.settings(), Default::default())
                .map(|new| it.controller = new)
        })
    }

    pub fn teleport(&self) -> bool {
        self.change(&|it, reader| it.controller.teleport(reader.vector()))
    }

    pub fn shift_origin(&self) -> bool {
        self.change(&|it, reader| it.controller.shift_origin(reader.vector()))
    }

    pub fn set_position(&self) -> bool {
        self.change(&|it, reader| {
            (it.controller.state_mut().character).set_position(reader.vector());
            Ok(())
        })
    }

    pub fn set_velocity(&self) -> bool {
        self.change(&|it, reader| {
            (it.controller.state_mut().character).set_velocity(reader.vector());
            Ok(())
        })
    }

    pub fn knock_back(&self) -> bool {
        self.change(&|it, reader| {
            (it.controller.state_mut().motor).knock_back(reader.vector(), reader.number());
            Ok(())
        })
    }
}

impl RawCharacter {
    fn change(&self, edit: &dyn Fn(&mut Member, &mut Reader) -> Result<(), Error>) -> bool {
        let member = &mut *RefCell::borrow_mut(&self.0);
        let has_changed = succeeds(|| Ok(edit(member, &mut Reader::default())?));
        write_state(&member.controller);
        has_changed
    }
}
