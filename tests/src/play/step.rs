//! All that one capsule did in one tick.

use avoidance_core::glam::{DVec3, Vec3};
use avoidance_core::{Contact, Error, Observer, Status};

use super::{Line, Row};
use crate::oracle::Pill;
use crate::scene::{Footing, Standing};

/// A capsule with the position and the up that its mover knows it by.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stance {
    pub position: Vec3,
    pub up: Vec3,
    pub pill: Pill,
}

/// A contact under its collider's scene index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub collider: usize,
    pub normal: Vec3,
}

/// What only a character reports.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gait {
    pub was_grounded: bool,
    pub footing: Footing,
    pub ground: Option<Surface>,
    pub landed: bool,
    pub left_ground: bool,
    pub hit_ceiling: bool,
    pub step_height: f32,
    pub impact_speed: f32,
    /// Degrees about up.
    pub turn: f32,
    pub refused_by: Option<usize>,
}

/// What the player did on a tick that the motor drove.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Driven {
    pub stick: Vec3,
    pub is_button_down: bool,
}

/// One move, in world space and under scene indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    pub tick: u32,
    pub who: usize,
    pub from: Stance,
    pub to: Stance,
    /// The displacement asked for, without a character's gravity.
    pub asked: Vec3,
    /// How many seconds the tick lasts.
    pub dt: f32,
    /// The take-off speed of the jump asked for, whether or not it could fire.
    pub jump: Option<f32>,
    /// A character's gravity. `None` for a displacement, and for the free mover.
    pub gravity: Option<f32>,
    /// The speed along up that gravity starts from, if there is no jump.
    pub rise_speed: f32,
    /// The velocity that a slide starts from, with its jump.
    pub slide: Option<Vec3>,
    /// The controls, if the motor has made `asked` of them. It may also vary `gravity`.
    pub driven: Option<Driven>,
    /// A character's velocity at the start.
    pub start_velocity: Vec3,
    /// Whether a launch or a slide's jump has just set that.
    pub is_launched: bool,
    /// Whether snapping is off on this tick.
    pub skips_snap: bool,
    /// The capsule that a resize has replaced with that of `from`.
    pub resized_from: Option<Pill>,
    /// How far a conveyor may have taken it, where that is not a part of `asked`. The judge sets it.
    pub drift: f64,
    /// The corrected velocity.
    pub velocity: Vec3,
    pub status: Standing,
    pub stuck_in: Vec<usize>,
    pub contacts: Vec<Surface>,
    pub corners: Vec<Vec3>,
    pub lines: Vec<Line>,
    pub gait: Option<Gait>,
    /// Whether only its end is known, and so neither its path nor its step height.
    pub is_recorded: bool,
    /// Why the mover left the capsule where it was.
    pub refusal: Option<Error>,
}

impl Step {
    pub fn row(&self) -> Row {
        Row {
            tick: self.tick,
            position: self.to.position,
            status: self.status,
            grounded: self.is_grounded(),
        }
    }

    pub fn is_grounded(&self) -> bool {
        (self.gait).is_some_and(|gait| gait.footing == Footing::Walkable)
    }

    pub fn motion(&self) -> DVec3 {
        self.to.position.as_dvec3() - self.from.position.as_dvec3()
    }

    pub fn level_asked(&self) -> DVec3 {
        self.asked.as_dvec3().reject_from(self.to.up.as_dvec3())
    }

    /// The rise that a character's input asks for, if it takes off with `jump`.
    pub fn asked_rise(&self, jump: Option<f32>) -> f64 {
        let Some(gravity) = self.gravity else {
            return self.asked.as_dvec3().dot(self.to.up.as_dvec3());
        };
        let (speed, dt) = (
            f64::from(jump.unwrap_or(self.rise_speed)),
            f64::from(self.dt),
        );
        (speed - f64::from(gravity) * dt / 2.0) * dt
    }

    pub fn level_motion(&self) -> DVec3 {
        self.motion().reject_from(self.to.up.as_dvec3())
    }

    /// The distance between neighbouring `f32` values where the capsule is.
    pub fn f32_step(&self) -> f64 {
        let largest = self.to.position.abs().max_element();
        f64::from(largest.next_up() - largest)
    }

    pub(super) fn set_outcome<Id: Copy>(
        &mut self,
        status: Status<Id>,
        contacts: &[Contact<Id>],
        index: &dyn Fn(Id) -> usize,
    ) {
        self.status = match status {
            Status::Clear => Standing::Clear,
            Status::Stuck { collider, against } => {
                self.stuck_in = [collider].into_iter().chain(against).map(index).collect();
                Standing::Stuck
            }
            _ => Standing::Recovered,
        };
        let surfaces = contacts.iter().map(|contact| Surface::of(contact, index));
        self.contacts = surfaces.collect();
    }
}

impl Surface {
    pub(super) fn of<Id: Copy>(contact: &Contact<Id>, index: &dyn Fn(Id) -> usize) -> Self {
        Self {
            collider: index(contact.collider),
            normal: contact.normal,
        }
    }
}

impl<Id> Observer<Id> for Step {
    fn blocked(&mut self, start: Vec3, stop: Vec3) {
        self.lines.push(Line::Blocked([start, stop]));
    }

    fn slipped(&mut self, start: Vec3, end: Vec3) {
        self.lines.push(Line::Slipped([start, end]));
    }

    fn passed(&mut self, corner: Vec3) {
        self.corners.push(corner);
    }
}
