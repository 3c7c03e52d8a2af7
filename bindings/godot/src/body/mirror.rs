//! Makes the body's `is_on_floor()` and its like tell our result.
//!
//! Godot has no setters for them. So a stand-in is put at each touch, and the body makes Godot's own move,
//! seeing nothing else. That is slow, and is done only when the touches have changed.

use avoidance_parry::Capsule;
use godot::classes::{CharacterBody3D, Engine};
use godot::prelude::*;

use super::staging::Staging;
use super::stand_ins::{self, StandIns};
use super::touches::{Kind, Touch};
use crate::convert::{vec3, vector3};

/// A floor has changed once its normal has turned by about a quarter of a degree, in radians.
const FLOOR_TURN: f32 = 0.004;
/// The same for a wall or a ceiling: 2°.
const WALL_TURN: f32 = 0.035;
/// A point has changed once it has moved this many metres, and a velocity by as many a second.
const SHIFT: f32 = 0.01;
/// A slope limit under which nothing is a floor or a ceiling.
const NO_FLOOR: f32 = -1.0;

/// A wall, a ceiling and a floor.
type Chosen = [Option<Touch>; 3];

pub struct Mirror {
    stand_ins: StandIns,
    shown: Chosen,
}

impl Mirror {
    pub fn new(body: &Gd<CharacterBody3D>, space: Rid) -> Self {
        Self {
            stand_ins: StandIns::new(space, body.get_world_3d()),
            shown: [None; 3],
        }
    }

    /// `capsule` is the body's shape, where the body is now. It overwrites the body's velocity.
    pub fn show(&mut self, body: &mut Gd<CharacterBody3D>, capsule: &Capsule, touches: &[Touch]) {
        let chosen: Chosen = [Kind::Wall, Kind::Ceiling, Kind::Floor].map(|kind| {
            touches
                .iter()
                .filter(|it| it.kind == kind)
                .min_by_key(|it| !it.is_loose)
                .copied()
        });
        // The flags are asked too, since a script may have made Godot's move in between.
        if chosen
            .iter()
            .zip(&self.shown)
            .all(|(new, old)| is_same(new, old))
            && self.agrees(body)
        {
            return;
        }
        self.shown = chosen;
        let (own, transform) = (Knobs::read(body), body.get_global_transform());
        let up = vec3(body.get_up_direction());
        // Godot would take a head or a steep trough for a floor.
        let max_angle = match chosen {
            [_, _, Some(floor)] => own.max_angle.max(floor.normal.angle_between(up)),
            [_, Some(_), None] => own.max_angle,
            [_, None, None] => NO_FLOOR,
        };
        for staging in Staging::all(capsule, up, chosen) {
            self.play(body, transform, &staging, max_angle);
            if self.agrees(body) {
                break;
            }
        }
        own.write(body);
    }

    fn play(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        transform: Transform3D,
        staging: &Staging,
        max_angle: f32,
    ) {
        for (center, touch) in &staging.balls {
            self.stand_ins.show(*center, touch, staging.slides > 1);
        }
        let knobs = Knobs {
            mask: stand_ins::LAYER,
            max_angle,
            margin: staging.margin,
            slides: staging.slides,
            stops_on_slope: false,
            platform_layers: [0; 2],
        };
        knobs.write(body);
        if staging.slides > 1 {
            body.set_global_position(transform.origin + vector3(staging.start));
        }
        let velocity = staging.travel / frame_seconds(body);
        body.set_velocity(if velocity.is_finite() {
            vector3(velocity)
        } else {
            Vector3::ZERO
        });
        self.stand_ins.flush();
        body.move_and_slide();
        if body.get_global_transform() != transform {
            body.set_global_transform(transform);
        }
        self.stand_ins.hide_all();
    }

    fn agrees(&self, body: &Gd<CharacterBody3D>) -> bool {
        [body.is_on_wall(), body.is_on_ceiling(), body.is_on_floor()]
            == self.shown.map(|it| it.is_some())
    }
}

/// The time for which Godot's own move would move `node` now.
pub fn frame_seconds(node: &Node) -> f32 {
    match Engine::singleton().is_in_physics_frame() {
        true => node.get_physics_process_delta_time() as f32,
        false => node.get_process_delta_time() as f32,
    }
}

fn is_same(new: &Option<Touch>, old: &Option<Touch>) -> bool {
    let (Some(new), Some(old)) = (new, old) else {
        return new.is_none() && old.is_none();
    };
    let turn = if new.kind == Kind::Floor {
        FLOOR_TURN
    } else {
        WALL_TURN
    };
    new.object == old.object
        && new.normal.abs_diff_eq(old.normal, turn)
        && new.velocity.abs_diff_eq(old.velocity, SHIFT)
        && (!new.is_loose || new.point.abs_diff_eq(old.point, SHIFT))
}

/// The body's settings that are changed for that move.
struct Knobs {
    mask: u32,
    max_angle: f32,
    margin: f32,
    slides: i32,
    stops_on_slope: bool,
    /// Of floors and of walls. Without them, no stand-in of the last time carries the body.
    platform_layers: [u32; 2],
}

impl Knobs {
    fn read(body: &Gd<CharacterBody3D>) -> Self {
        Self {
            mask: body.get_collision_mask(),
            max_angle: body.get_floor_max_angle(),
            margin: body.get_safe_margin(),
            slides: body.get_max_slides(),
            stops_on_slope: body.is_floor_stop_on_slope_enabled(),
            platform_layers: [
                body.get_platform_floor_layers(),
                body.get_platform_wall_layers(),
            ],
        }
    }

    fn write(&self, body: &mut Gd<CharacterBody3D>) {
        body.set_collision_mask(self.mask);
        body.set_floor_max_angle(self.max_angle);
        body.set_safe_margin(self.margin);
        body.set_max_slides(self.slides);
        body.set_floor_stop_on_slope_enabled(self.stops_on_slope);
        body.set_platform_floor_layers(self.platform_layers[0]);
        body.set_platform_wall_layers(self.platform_layers[1]);
    }
}
