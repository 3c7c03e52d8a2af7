//! The velocity that a character takes from a platform, and that it has on the next.
//!
//! The core takes a platform's motion in one tick for its velocity. Here that is its pace, and Godot's rules apply.

use avoidance_parry::CharacterState;
use avoidance_parry::glam::Vec3;
use godot::classes::character_body_3d::PlatformOnLeave;
use serde::{Deserialize, Serialize};

use super::touches::Touch;
use super::walker::Walker;
use crate::world::{Facts, Role};

/// Velocities within this many metres a second are the same, and the core's is kept.
const SAME_VELOCITY: f32 = 0.01;
/// The core puts a new character aboard what is at most this many heights under its feet.
const BOARDING_RANGE: f32 = 0.5;

/// It is part of a save, so it names no body.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Flight {
    /// Whether a new character was put over a platform. A second look tells whether that really moves.
    is_over_deck: bool,
    /// Whether the last step was its first in a new place.
    was_new: bool,
    /// What the pace of the floor adds to the last step's impact.
    #[serde(skip)]
    impact: f32,
}

/// What a step started from.
pub struct Start {
    state: CharacterState,
    floor: Option<Touch>,
}

impl Walker {
    /// The speed at which the last step landed.
    pub fn impact_speed(&self) -> f32 {
        match self.controller.report().stepped.impact_speed() {
            0.0 => 0.0,
            speed => (speed + self.flight.impact).max(0.0),
        }
    }

    /// It lasts for two steps, since the server shows a platform's move a tick after it was made.
    pub(super) fn is_placed(&self) -> bool {
        self.flight.was_new || is_new(&self.controller.state().character)
    }

    pub(super) fn start_step(&mut self) -> Start {
        if std::mem::take(&mut self.flight.is_over_deck) {
            let feet = self.controller.state().character.position();
            self.inherit(self.deck().map_or(Vec3::ZERO, |it| it.velocity_at(feet)));
        }
        Start {
            state: self.controller.state().character,
            floor: self.floor(),
        }
    }

    /// Mends the velocities of a step that has left the floor or come to it.
    pub(super) fn end_step(&mut self, start: &Start, has_motor: bool) {
        let was_new = is_new(&start.state);
        (self.flight.impact, self.flight.was_new) = (0.0, was_new);
        match (start.state.is_grounded(), start.floor, self.floor()) {
            (true, Some(left), None) => self.take_off(start, &left),
            (false, _, Some(met)) if !was_new => {
                self.land(start.state.inherited_velocity(), &met, has_motor)
            }
            (false, _, None) if was_new => self.board(),
            _ => {}
        }
    }

    fn take_off(&mut self, start: &Start, floor: &Touch) {
        let state = self.controller.state().character;
        let carried = start.state.position() + self.controller.report().stepped.carried();
        let velocity = match self.body_under(floor) {
            // The core alone knows which of those are too light to carry it.
            Some(body) if body.role == Role::Rigid => state.inherited_velocity(),
            Some(body) => body.velocity_at(carried),
            None => floor.velocity,
        };
        match self.body.get_platform_on_leave() {
            PlatformOnLeave::DO_NOTHING => {}
            PlatformOnLeave::ADD_UPWARD_VELOCITY => {
                self.inherit(velocity - state.up() * velocity.dot(state.up()).min(0.0))
            }
            _ => self.inherit(velocity),
        }
    }

    /// The motor skids to the floor's velocity. A script may have no friction, and in Godot goes along at once.
    fn land(&mut self, flown: Vec3, floor: &Touch, has_motor: bool) {
        let locks = self.controller.settings().locked_axes;
        let state = &mut self.controller.state_mut().character;
        let (stepped, up) = (state.inherited_velocity(), state.up());
        let pace = if floor.is_loose {
            stepped
        } else {
            floor.velocity
        };
        let level = |velocity: Vec3| velocity.reject_from_normalized(up);
        let skid = match has_motor {
            true => level(flown - pace),
            false => surplus(level(flown), pace),
        };
        let change = (locks.into_iter().flatten())
            .fold(skid - level(flown - stepped), Vec3::reject_from_normalized);
        if change.length() > SAME_VELOCITY {
            state.set_velocity(state.velocity() + change);
        }
        self.flight.impact = (pace - stepped).dot(floor.normal);
    }

    /// The body of the last step's `floor`. A restored one names none, and is known by its place and velocity.
    pub(super) fn body_under(&self, floor: &Touch) -> Option<&Facts> {
        if floor.object.is_some() {
            return self.nearby.bodies().find(|it| it.object == floor.object);
        }
        let there = self.nearby.bodies_at(floor.point, floor.point);
        least(there, |it| {
            it.velocity_at(floor.point).distance(floor.velocity)
        })
    }

    /// Notes whether the core has given a new character to a deck, or would have if that had not leapt.
    fn board(&mut self) {
        let is_given = self.controller.state().character.inherited_velocity() != Vec3::ZERO;
        let is_over_deck = self.decks().any(|it| is_given || it.movement.has_leapt);
        (self.flight.is_over_deck, self.lineage.is_carried) = (is_over_deck, is_over_deck);
    }

    /// The deck whose motion is most like what the character has taken. A still one comes last.
    fn deck(&self) -> Option<&Facts> {
        let state = &self.controller.state().character;
        let (feet, inherited) = (state.position(), state.inherited_velocity());
        least(self.decks(), |it| {
            let motion = it.movement.motion;
            motion.map_or(f32::MAX, |it| it.velocity_at(feet).distance(inherited))
        })
    }

    fn decks(&self) -> impl Iterator<Item = &Facts> {
        let state = &self.controller.state().character;
        let below = state.position() - state.up() * (BOARDING_RANGE * state.height());
        let there = self.nearby.bodies_at(state.position(), below);
        there.filter(|it| it.carries && it.role != Role::Character)
    }

    fn inherit(&mut self, velocity: Vec3) {
        let state = &mut self.controller.state_mut().character;
        if velocity.distance(state.inherited_velocity()) > SAME_VELOCITY {
            state.set_inherited_velocity(velocity);
        }
    }
}

/// Whether it has made no step since it was put in its place.
fn is_new(state: &CharacterState) -> bool {
    if state.is_grounded() {
        return false;
    }
    let mut placed = *state;
    placed.teleport(state.position());
    placed.set_velocity(state.velocity());
    placed == *state
}

fn least<'a>(
    bodies: impl Iterator<Item = &'a Facts>,
    key: impl Fn(&Facts) -> f32,
) -> Option<&'a Facts> {
    bodies.min_by(|a, b| key(a).total_cmp(&key(b)))
}

/// As much of `velocity` as a floor that goes at `pace` does not match.
fn surplus(velocity: Vec3, pace: Vec3) -> Vec3 {
    let (direction, speed) = velocity.normalize_and_length();
    direction * (speed - pace.dot(direction)).max(0.0).min(speed)
}
