//! Gravity and jumps for the peers' characters, which leave both to the game.

use avoidance_core::glam::Vec3;

use super::timing::End;
use super::walks::{Controls, GRAVITY, TICK};

/// A character's upward speed between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fall {
    rise_speed: f32,
    /// Whether it is on the ground, and not on its way up from there.
    pub is_standing: bool,
}

impl Fall {
    /// The velocity to ask for. Gravity acts on the ground too, which keeps the contact.
    pub fn velocity(&mut self, controls: Controls) -> Vec3 {
        let jump = controls.jump().filter(|_| self.is_standing);
        self.rise_speed = jump.unwrap_or(self.rise_speed) - GRAVITY * TICK;
        controls.wish.with_y(self.rise_speed)
    }

    /// Takes in what the controller made of that velocity.
    pub fn end(&mut self, position: Vec3, is_grounded: bool) -> End {
        self.is_standing = is_grounded && self.rise_speed <= 0.0;
        if self.is_standing {
            self.rise_speed = 0.0;
        }
        End {
            position,
            is_grounded,
            rise_speed: self.rise_speed,
        }
    }
}
