//! Stops the bodies that run into a character, which gives way by its mass.
//!
//! It is a small sequential-impulse solver that looks one step of the engine ahead. A contact with a gap
//! may close that gap and no more. The character answers through its footing, which is solved exactly for
//! each impulse, so that a tonne can rest on it.

use core::fmt::Debug;

use glam::Vec3;

use super::contacts::{BodyContacts, MAX_CONTACTS, Near};
use super::{DynamicBodies, DynamicBody, MassState, Shove};
use crate::character::CharacterState;
use crate::stages::{Contact, clip};
use crate::support::List;
use crate::tolerances::SAME_SIDE_COS;

/// The passes over all contacts.
const PASSES: usize = 6;

/// The halvings that find one impulse, which reach the precision of an `f32`.
const HALVINGS: usize = 24;

/// How fast the character's footing stops a shove, in metres a second squared: about its own weight.
const BRAKING: f32 = 10.0;

/// Between the character and anything. It is both engines' default.
const FRICTION: f32 = 0.5;

/// A body that cannot give counts as this many times the character's mass.
const MAX_MASS_RATIO: f32 = 1e5;

/// A slower body does not bounce, in metres a second.
const MIN_BOUNCE_SPEED: f32 = 1.0;

/// A contact within 37° of where a body was to arrive is that body.
const SAME_ARRIVAL_COS: f32 = 0.8;

/// An overlap of up to this many tolerances is left alone, so that resting bodies can sleep.
const SLOP: f32 = 2.0;

/// The share of the rest of an overlap that one step removes.
const PUSH_OUT_SHARE: f32 = 0.5;

/// The most speed with which a body at rest is pushed out of an overlap, in metres a second.
const PUSH_OUT_SPEED: f32 = 0.5;

/// One that keeps coming has others behind it, and is pushed out at up to this many times its speed.
const PUSH_OUT_GAIN: f32 = 20.0;

/// A body that is slower than this after a push is jammed, in metres a second.
const JAMMED_SPEED: f32 = 0.1;

/// A smaller impulse is the trembling of a body at rest, in newton seconds.
const MIN_SHOVE: f32 = 1e-4;

/// A body whose normal has more than this part along gravity lies on the character.
const LIES_ON_SIN: f32 = 0.1;

/// Over a step with a few substeps, a falling body's mean speed grows by this share of what it gains.
const MEAN_FALL: f32 = 0.6;

/// A body that was held ends its step with the rest of that gain. One that is slower has other support.
const FALL_PER_SPEED: f32 = 2.0;

/// One contact in the solver. Its impulses are those on the character.
#[derive(Clone, Copy)]
struct Row<Id> {
    contact: Contact<Id>,
    /// The most speed at which the body may close in.
    allowed: f32,
    /// What gravity will add to the body's velocity.
    fall: Vec3,
    speed: f32,
    impulse: f32,
    friction: Vec3,
}

/// How the character answers the sum of the impulses on it.
struct Footing<'a> {
    walls: &'a [Near<()>],
    touching: f32,
    dt: f32,
    mass: f32,
    braking: f32,
    /// The speed of the fastest body. A wedge could squeeze the character out much faster.
    max_speed: f32,
    /// The velocity that it would have with nothing to hold it.
    free: Vec3,
}

impl Footing<'_> {
    /// Makes it give way along `normal` at `speed`, at least.
    fn back_off(&mut self, normal: Vec3, speed: f32) {
        self.free += normal * (speed + self.braking - self.free.dot(normal)).max(0.0);
    }

    /// The velocity at which it gives way after a further `impulse`.
    fn velocity(&self, impulse: Vec3) -> Vec3 {
        let free = self.free + impulse / self.mass;
        if free.length() <= self.braking {
            return Vec3::ZERO;
        }
        let touched = self.walls.iter().filter(|it| it.gap <= self.touching);
        let normals = touched.map(|it| it.contact.normal.as_dvec3());
        let along = clip(free.as_dvec3(), normals).as_vec3();
        let (direction, speed) = along.normalize_and_length();
        let braked = speed - self.braking - FRICTION * along.distance(free);
        let room = |wall: &Near<()>| {
            let closing = -direction.dot(wall.contact.normal) * self.dt;
            (wall.gap > self.touching && closing > 0.0).then(|| wall.gap / closing)
        };
        let limit = (self.walls.iter().filter_map(room)).fold(self.max_speed, f32::min);
        direction * braked.min(limit).max(0.0)
    }
}

impl<Id: Copy + Eq + Debug> BodyContacts<Id> {
    /// Applies the impulses, and writes the shove and the bounce of `next`. `bodies` are seen from the
    /// character's ground.
    pub(super) fn collide(
        &self,
        bodies: &mut impl DynamicBodies<ColliderId = Id>,
        state: &CharacterState,
        next: &mut MassState,
    ) -> Option<Shove<Id>> {
        if self.bodies.is_empty() {
            return None;
        }
        let step = &self.step;
        let mut footing = Footing {
            walls: &self.walls,
            touching: step.touching(),
            dt: step.dt,
            mass: step.mass.mass(),
            braking: step.metres(BRAKING) * step.dt,
            max_speed: step.metres(PUSH_OUT_SPEED),
            free: step.remembered.shove_velocity,
        };
        let (mut rows, mut hardest_hit) = (List::<Row<Id>, MAX_CONTACTS>::new(), None::<Row<Id>>);
        for near in self.bodies.iter() {
            let Some(body) = bodies.body(near.contact.collider) else {
                continue;
            };
            if body.is_stopped_by_engine {
                let hit = Row::of_hit(near.contact, &body);
                hardest_hit = hardest_hit
                    .filter(|it| it.impulse >= hit.impulse)
                    .or(Some(hit));
            } else {
                let speed = body.motion.velocity_at(near.contact.point).length();
                footing.max_speed = footing.max_speed.max(speed);
                rows.push(self.row(near, &body, state, next, &mut footing));
            }
        }
        for _ in 0..PASSES {
            for row in rows.iter_mut() {
                row.solve_normal(bodies, &mut footing);
                row.solve_friction(bodies, &mut footing);
            }
            if rows.iter().all(|row| row.impulse == 0.0) {
                break;
            }
        }
        next.shove_velocity = footing.velocity(Vec3::ZERO);
        if let Some(hit) = hardest_hit {
            rows.push(hit);
        }
        // What it pushes rocks back a little, and that is its own doing.
        let is_moved = next.shove_velocity != Vec3::ZERO;
        hardest(&rows, |row| {
            let is_slow = row.speed
                < step.metres(if is_moved {
                    JAMMED_SPEED
                } else {
                    MIN_BOUNCE_SPEED
                });
            row.impulse > step.metres(MIN_SHOVE)
                && !(is_slow && self.was_pushed(row.contact.normal))
        })
    }

    /// Whether the last tick pushed a body on the side of `normal`.
    pub(super) fn was_pushed(&self, normal: Vec3) -> bool {
        normal.dot(self.step.remembered.pushed) > SAME_SIDE_COS
    }

    fn row(
        &self,
        &Near { contact, gap }: &Near<Id>,
        body: &DynamicBody,
        state: &CharacterState,
        next: &mut MassState,
        footing: &mut Footing,
    ) -> Row<Id> {
        let (step, normal) = (&self.step, contact.normal);
        // Its own motion counts only where it draws back. Toward a body, it pushes by the force limit.
        let retreat = state.velocity().dot(normal).max(0.0);
        let speed = body.motion.velocity_at(contact.point).dot(normal) - retreat;
        let overlap = -gap - SLOP * step.character.config().mover.tolerance;
        let push_out = (PUSH_OUT_SHARE * overlap / step.dt)
            .min(step.metres(PUSH_OUT_SPEED).max(PUSH_OUT_GAIN * speed));
        let mut closing = match overlap > 0.0 {
            true => -push_out,
            false => gap.max(0.0) / step.dt,
        };
        let is_beside = normal.dot(self.gravity) <= LIES_ON_SIN * self.gravity.length();
        // A crate that it has pushed into a wall comes back out, and cannot give way. So the character does.
        if gap < 0.0 && is_beside && self.was_pushed(normal) {
            next.pushed = normal;
            if overlap > 0.0 && speed.abs() < step.metres(JAMMED_SPEED) {
                footing.back_off(normal, push_out);
                closing = 0.0;
            }
        }
        let bounce = self.bounce(normal, gap, speed, body, next);
        Row {
            contact,
            allowed: retreat + bounce.map_or(closing, |bounce| closing.min(-bounce)),
            fall: self.fall(normal, body),
            speed: speed - step.remembered.shove_velocity.dot(normal).max(0.0),
            impulse: 0.0,
            friction: Vec3::ZERO,
        }
    }

    /// The speed at which a body bounces now. The first that has yet to arrive is left to do so, and is
    /// noted in `next`, so that the engine sees it touch.
    fn bounce(
        &self,
        normal: Vec3,
        gap: f32,
        speed: f32,
        body: &DynamicBody,
        next: &mut MassState,
    ) -> Option<f32> {
        let step = &self.step;
        if body.restitution == 0.0 || !body.is_lighter_than(step.mass.mass()) {
            return None;
        }
        let (arrival, owed) = step.remembered.bounce.normalize_and_length();
        if owed > 0.0 && arrival.dot(normal) > SAME_ARRIVAL_COS && gap <= step.touching() {
            return Some(owed);
        }
        let hits = speed > step.metres(MIN_BOUNCE_SPEED) && speed * step.dt > gap;
        if hits && gap > 0.0 && next.bounce == Vec3::ZERO {
            next.bounce = normal * speed * body.restitution;
            return None;
        }
        hits.then_some(speed * body.restitution)
    }

    /// What gravity will add to a body that the character holds up. Without it, that would creep off.
    fn fall(&self, normal: Vec3, body: &DynamicBody) -> Vec3 {
        let (down, gravity) = self.gravity.normalize_and_length();
        if normal.dot(down) <= 0.0 {
            return Vec3::ZERO;
        }
        let falling = FALL_PER_SPEED * body.motion.linear.dot(down);
        down * falling.min(MEAN_FALL * gravity * self.step.dt).max(0.0)
    }
}

impl<Id: Copy> Row<Id> {
    /// What the engine is about to do to a body that it stops itself.
    fn of_hit(contact: Contact<Id>, body: &DynamicBody) -> Self {
        let (point, normal) = (contact.point, contact.normal);
        Self {
            contact,
            allowed: 0.0,
            fall: Vec3::ZERO,
            speed: body.motion.velocity_at(point).dot(normal),
            impulse: body.impulse_to_reach(0.0, point, -normal) * (1.0 + body.restitution),
            friction: Vec3::ZERO,
        }
    }

    fn solve_normal(
        &mut self,
        bodies: &mut impl DynamicBodies<ColliderId = Id>,
        footing: &mut Footing,
    ) {
        let (point, normal) = (self.contact.point, self.contact.normal);
        let Some(body) = bodies.body(self.contact.collider) else {
            return;
        };
        let inverse_mass =
            (body.inverse_mass_at(point, normal)).max((MAX_MASS_RATIO * footing.mass).recip());
        let too_fast = (body.motion.velocity_at(point) + self.fall).dot(normal) - self.allowed;
        let excess = |impulse: f32| {
            too_fast - impulse * inverse_mass - footing.velocity(normal * impulse).dot(normal)
        };
        // It may take back what it has given, but never pulls.
        let mut low = -self.impulse;
        if excess(low) > 0.0 {
            let mut high = excess(0.0).max(0.0) / inverse_mass;
            for _ in 0..HALVINGS {
                let middle = low.midpoint(high);
                *(if excess(middle) > 0.0 {
                    &mut low
                } else {
                    &mut high
                }) = middle;
            }
        }
        self.impulse += low;
        self.apply(normal * low, bodies, footing);
    }

    fn solve_friction(
        &mut self,
        bodies: &mut impl DynamicBodies<ColliderId = Id>,
        footing: &mut Footing,
    ) {
        let point = self.contact.point;
        let is_pressed = self.impulse > 0.0 || self.friction != Vec3::ZERO;
        let Some(body) = is_pressed
            .then(|| bodies.body(self.contact.collider))
            .flatten()
        else {
            return;
        };
        let relative = body.motion.velocity_at(point) + self.fall - footing.velocity(Vec3::ZERO);
        let slip = relative.reject_from_normalized(self.contact.normal);
        let inverse_mass =
            body.inverse_mass_at(point, slip.normalize_or_zero()) + footing.mass.recip();
        let limit = FRICTION * self.impulse.max(0.0);
        let friction = (self.friction + slip / inverse_mass).clamp_length_max(limit);
        self.apply(friction - self.friction, bodies, footing);
        self.friction = friction;
    }

    fn apply(
        &self,
        impulse: Vec3,
        bodies: &mut impl DynamicBodies<ColliderId = Id>,
        footing: &mut Footing,
    ) {
        bodies.apply_impulse(self.contact.collider, -impulse, self.contact.point);
        footing.free += impulse / footing.mass;
    }
}

/// The collider with the most impulse over all its contacts, of those with a row that `counts`.
fn hardest<Id: Copy + Eq>(
    rows: &[Row<Id>],
    counts: impl Fn(&Row<Id>) -> bool,
) -> Option<Shove<Id>> {
    let shoves = rows.iter().filter(|row| counts(row)).map(|row| {
        let same = rows
            .iter()
            .filter(|it| it.contact.collider == row.contact.collider);
        Shove {
            collider: row.contact.collider,
            point: row.contact.point,
            normal: row.contact.normal,
            impulse: same.map(|it| it.impulse).sum(),
            speed: row.speed.max(0.0),
        }
    });
    shoves.max_by(|a, b| a.impulse.total_cmp(&b.impulse))
}
