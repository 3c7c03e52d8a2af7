//! The outputs that last for one step, as a system sees them that runs once a frame.

use super::ControllerOutput;
use super::bevy::prelude::*;
use super::placement::Placement;

/// Those outputs, of one step or of several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub step_height: f32,
    pub carried: Vec3,
    pub turn: Quat,
    pub yaw: f32,
    pub impact_speed: f32,
    pub hit_ceiling: bool,
    pub jumped: bool,
}

impl Moments {
    pub fn of(output: &ControllerOutput) -> Self {
        Self {
            step_height: output.step_height,
            carried: output.carried,
            turn: output.turn,
            yaw: output.yaw,
            impact_speed: output.impact_speed,
            hit_ceiling: output.hit_ceiling,
            jumped: output.jumped,
        }
    }
}

/// The steps of this frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    sum: Moments,
    /// Whether they are over, so that the output gives their sum.
    pub is_over: bool,
}

/// A frame that passes is no change of the output.
impl PartialEq for Frame {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Frame {
    pub fn shown(&self) -> Option<Moments> {
        self.is_over.then_some(self.sum)
    }

    pub fn add(&mut self, step: Moments) {
        let sum = &mut self.sum;
        sum.step_height += step.step_height;
        sum.carried += step.carried;
        sum.turn = step.turn * sum.turn;
        sum.yaw += step.yaw;
        sum.impact_speed = sum.impact_speed.max(step.impact_speed);
        sum.hit_ceiling |= step.hit_ceiling;
        sum.jumped |= step.jumped;
    }
}

pub fn begin(mut outputs: Query<&mut ControllerOutput>) {
    for mut output in &mut outputs {
        output.bypass_change_detection().frame = Frame::default();
    }
}

/// Runs in place of a step while physics is paused. The fixed clock goes on, so a camera would replay the last one.
pub fn rest(mut outputs: Query<(&mut ControllerOutput, &mut Placement)>) {
    for (mut output, mut placement) in &mut outputs {
        // No platform carries it now, so its parent does.
        placement.aboard = None;
        let end = output.smoothed[1];
        ControllerOutput::rest_at(&mut output, end);
    }
}

/// Runs after a frame's steps, and before any that a rollback replays outside them.
pub fn set_over<const IS_OVER: bool>(mut outputs: Query<&mut ControllerOutput>) {
    for mut output in &mut outputs {
        output.bypass_change_detection().frame.is_over = IS_OVER;
    }
}
