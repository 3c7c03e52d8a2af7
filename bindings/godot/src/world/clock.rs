//! The times that tell how fast a body has moved.

use godot::classes::{Engine, Node};
use godot::obj::Singleton;

/// What is known in one physics frame of the server's step before it.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// The number of the physics frame.
    pub frame: u64,
    /// Its length.
    pub seconds: f32,
    /// That of the step before it. They differ when `Engine.time_scale` has just changed.
    pub step_seconds: f32,
    /// How long the drawn frames were whose edits that step took. `None` after a gap.
    pub drawn_seconds: Option<f32>,
    /// The same for the next step.
    next_drawn_seconds: Option<f32>,
    drawn_frames: u64,
}

impl Clock {
    /// The clock of the present physics frame, in the tree of `node`.
    pub fn after(last: Option<Self>, node: &Node) -> Self {
        let engine = Engine::singleton();
        let frame = engine.get_physics_frames();
        if let Some(same) = last.filter(|it| it.frame == frame) {
            return same;
        }
        let last = last.filter(|it| it.frame + 1 == frame);
        let seconds = node.get_physics_process_delta_time() as f32;
        let drawn_frames = engine.get_process_frames();
        let drawn_since = |it: Self| {
            (drawn_frames - it.drawn_frames) as f32 * node.get_process_delta_time() as f32
        };
        Self {
            frame,
            seconds,
            step_seconds: last.map_or(seconds, |it| it.seconds),
            drawn_seconds: last.and_then(|it| it.next_drawn_seconds),
            next_drawn_seconds: last.map(drawn_since),
            drawn_frames,
        }
    }
}
