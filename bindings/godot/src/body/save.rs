//! A character's state as bytes, for rollback and saved games.

use avoidance_parry::controller::State;
use avoidance_parry::glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use super::flight::Flight;
use super::lineage::Lineage;
use super::options::Options;
use super::problem::Problem;
use super::touches::Touch;
use super::walker::Walker;

/// Games store these, so another layout gets another variant.
#[derive(Serialize, Deserialize)]
enum Save {
    /// The touches are there because a script reads `is_on_floor()` before it moves.
    V1(State, Vec<Touch>),
    /// The last is whether it is carried, which decides if its parent may drag it before the next move.
    V2(State, Vec<Touch>, Flight, bool),
}

/// What a character keeps while it is out of the tree, as in `reparent()`. It holds nothing of Godot's.
pub struct Memory {
    body: InstanceId,
    state: State,
    touches: Vec<Touch>,
    origin: Vec3,
    lineage: Lineage,
}

impl Memory {
    /// `None` unless it is of `body`, which has just entered the tree.
    pub fn enter(mut self, body: &Gd<CharacterBody3D>) -> Option<Self> {
        self.lineage.mark(body);
        (self.body == body.instance_id()).then_some(self)
    }
}

impl Walker {
    pub fn memory(&self) -> Memory {
        Memory {
            body: self.body.instance_id_unchecked(),
            state: *self.controller.state(),
            touches: self.touches.clone(),
            origin: self.origin,
            lineage: self.lineage,
        }
    }

    /// Goes on from `memory`. If the body is elsewhere now, the next move takes that as a teleport.
    pub fn recall(&mut self, memory: Memory) {
        if self.controller.restore(memory.state).is_ok() {
            (self.touches, self.origin, self.lineage) =
                (memory.touches, memory.origin, memory.lineage);
            self.start_crouch();
        }
    }

    pub fn save(&mut self) -> Result<Vec<u8>, Problem> {
        self.read_body()?;
        let (state, touches) = (*self.controller.state(), self.touches.clone());
        let save = Save::V2(state, touches, self.flight, self.lineage.is_carried);
        postcard::to_allocvec(&save).map_err(|_| Problem::BadSave)
    }

    /// Nothing has changed if it fails.
    pub fn restore(&mut self, bytes: &[u8], options: &Options) -> Result<(), Problem> {
        let (state, mut touches, flight, is_carried) = match postcard::take_from_bytes(bytes) {
            Ok((Save::V1(state, touches), [])) => {
                (state, touches, Flight::default(), self.lineage.is_carried)
            }
            Ok((Save::V2(state, touches, flight, is_carried), [])) => {
                (state, touches, flight, is_carried)
            }
            _ => return Err(Problem::BadSave),
        };
        if !touches
            .iter()
            .all(|it| it.normal.is_normalized() && (it.point + it.velocity).is_finite())
        {
            return Err(Problem::BadSave);
        }
        self.read_body()?;
        self.controller.restore(state)?;
        // Only the floor's is read.
        touches.iter_mut().for_each(|it| it.carries = is_carried);
        (self.touches, self.flight, self.lineage.is_carried) = (touches, flight, is_carried);
        self.start_crouch();
        self.write_body(options, 0.0);
        Ok(())
    }
}
