//! A game's [`ContactRules`] for the length of one step.
//!
//! The rules answer for a contact, but a cast can leave out only whole colliders. So each answer that
//! is not plain is noted by collider, for the queries that follow.

use core::cell::{Cell, RefCell};

use super::data::{ContactRules, Response, SlopeLimit, Solidity};
use crate::error::Error;
use crate::stages::Contact;
use crate::support::List;
use crate::tolerances::SLOPE_SLACK;

/// With more such colliders near one step, the oldest is forgotten until it is met again.
pub(super) const MAX_NOTED: usize = 32;

/// What the rules have answered so far.
pub(super) struct Notes<Id> {
    colliders: RefCell<List<(Id, Solidity), MAX_NOTED>>,
    /// The cosine of the highest slope limit.
    steepest: Cell<f64>,
    /// The first answer that was refused.
    error: Cell<Option<Error>>,
    max_speed: f64,
}

impl<Id: Copy + Eq> Notes<Id> {
    pub fn new(max_speed: f64) -> Self {
        Self {
            colliders: RefCell::new(List::new()),
            steepest: Cell::new(1.0),
            error: Cell::new(None),
            max_speed,
        }
    }

    /// Whether a contact of `collider` has had this answer.
    pub fn has(&self, collider: Id, solidity: Solidity) -> bool {
        self.colliders.borrow().contains(&(collider, solidity))
    }

    pub fn has_any(&self, solidity: Solidity) -> bool {
        (self.colliders.borrow().iter()).any(|noted| noted.1 == solidity)
    }

    pub fn steepest(&self) -> f64 {
        self.steepest.get()
    }

    pub fn error(&self) -> Option<Error> {
        self.error.get()
    }

    fn add(&self, collider: Id, solidity: Solidity) {
        let mut colliders = self.colliders.borrow_mut();
        if !colliders.contains(&(collider, solidity)) && !colliders.push((collider, solidity)) {
            colliders.rotate_left(1);
            colliders[MAX_NOTED - 1] = (collider, solidity);
        }
    }
}

/// The game's rules, with the notes of their answers.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a, Id> {
    pub hook: &'a dyn ContactRules<Id>,
    pub notes: &'a Notes<Id>,
}

impl<Id: Copy + Eq> Rules<'_, Id> {
    // These stay out of line, so that a step without rules is small.

    /// The least part along up of a walkable normal, where the surface has a limit of its own.
    #[inline(never)]
    pub fn walkable_up_dot(&self, contact: &Contact<Id>) -> Option<f64> {
        match self.response(contact).slope {
            SlopeLimit::OfTheCharacter => None,
            SlopeLimit::Own { cos, .. } => Some(cos * (1.0 - SLOPE_SLACK)),
            SlopeLimit::Unwalkable => Some(f64::INFINITY),
        }
    }

    #[inline(never)]
    pub fn is_character(&self, contact: &Contact<Id>) -> bool {
        self.response(contact).solidity == Solidity::Character
    }

    #[inline(never)]
    pub fn is_steppable(&self, contact: &Contact<Id>) -> bool {
        self.response(contact).is_steppable
    }

    /// The game's answer. A bad one fails the step, which meanwhile goes on with a plain surface.
    #[inline(never)]
    pub fn response(&self, contact: &Contact<Id>) -> Response {
        let (notes, response) = (self.notes, self.hook.response(contact));
        if response == Response::SOLID {
            return response;
        }
        if let Err(error) = response.validate(notes.max_speed) {
            notes.error.set(notes.error().or(Some(error)));
            return Response::SOLID;
        }
        if let SlopeLimit::Own { cos, .. } = response.slope {
            notes.steepest.set(notes.steepest().min(cos));
        }
        if response.solidity != Solidity::Solid {
            notes.add(contact.collider, response.solidity);
        }
        response
    }
}
