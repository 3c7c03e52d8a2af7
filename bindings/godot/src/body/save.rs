//! A character's state as bytes, for rollback and saved games.

use avoidance_parry::controller::State;
use serde::{Deserialize, Serialize};

use super::options::Options;
use super::problem::Problem;
use super::touches::Touch;
use super::walker::Walker;

/// Games store these, so another layout gets another variant.
#[derive(Serialize, Deserialize)]
enum Save {
    /// The touches are there because a script reads `is_on_floor()` before it moves.
    V1(State, Vec<Touch>),
}

impl Walker {
    pub fn save(&mut self) -> Result<Vec<u8>, Problem> {
        self.read_body()?;
        postcard::to_allocvec(&Save::V1(*self.controller.state(), self.touches.clone()))
            .map_err(|_| Problem::BadSave)
    }

    /// Nothing has changed if it fails.
    pub fn restore(&mut self, bytes: &[u8], options: &Options) -> Result<(), Problem> {
        let Ok((Save::V1(state, touches), [])) = postcard::take_from_bytes(bytes) else {
            return Err(Problem::BadSave);
        };
        if !touches
            .iter()
            .all(|it| it.normal.is_normalized() && (it.point + it.velocity).is_finite())
        {
            return Err(Problem::BadSave);
        }
        self.read_body()?;
        self.controller.restore(state)?;
        self.touches = touches;
        self.start_crouch();
        self.write_body(options, 0.0);
        Ok(())
    }
}
