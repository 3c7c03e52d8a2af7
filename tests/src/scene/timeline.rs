use std::f64::consts::TAU;

use avoidance_core::Motion;
use avoidance_core::glam::{DQuat, DVec3, Vec3};

use super::frame::turn_by_degrees;
use super::{Action, Body, Collider, Edit, Pose, Scene};

/// What happens to one collider, by its index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// It enters the world as [`Timeline::body`] describes it.
    Insert(usize),
    /// It leaves the world.
    Remove(usize),
    /// It is now at this pose, and came there by this motion or else by a teleport.
    Place(usize, Pose, Option<Motion>),
}

/// A scene's colliders as time passes.
#[derive(Clone, Debug)]
pub struct Timeline<'a> {
    scene: &'a Scene,
    tick: u32,
    bodies: Vec<Body>,
    courses: Vec<Course>,
    /// The colliders that ever change.
    lively: Vec<usize>,
}

/// Where a collider was at `since`, from which its pose follows without summing up errors.
#[derive(Clone, Debug)]
struct Course {
    present: bool,
    since: f64,
    pivot: DVec3,
    arm: DVec3,
    rotation: DQuat,
    velocity: DVec3,
}

impl Course {
    fn new(collider: &Collider) -> Self {
        let pivot = collider.pivot.unwrap_or(collider.position).as_dvec3();
        Self {
            present: !collider.absent,
            since: 0.0,
            pivot,
            arm: collider.position.as_dvec3() - pivot,
            rotation: turn_by_degrees(collider.rotation),
            velocity: collider.velocity.as_dvec3(),
        }
    }

    fn at(&self, collider: &Collider, time: f64) -> Self {
        let phase = |time: f64| (TAU * time / f64::from(collider.period)).sin();
        let sway = collider.sway.as_dvec3() * (phase(time) - phase(self.since));
        let elapsed = time - self.since;
        let turn = DQuat::from_scaled_axis(radians(collider.spin) * elapsed);
        Self {
            since: time,
            pivot: self.pivot + self.velocity * elapsed + sway,
            arm: turn * self.arm,
            rotation: turn * self.rotation,
            ..*self
        }
    }
}

fn radians(degrees: Vec3) -> DVec3 {
    degrees.as_dvec3().map(f64::to_radians)
}

impl<'a> Timeline<'a> {
    /// The colliders of `scene` before its first tick.
    pub fn new(scene: &'a Scene) -> Self {
        let mut bodies = scene.bodies();
        let mut lively = Vec::new();
        for (index, body) in bodies.iter_mut().enumerate() {
            let edits = || scene.edits.iter().filter(|edit| edit.collider == body.name);
            if body.moves || edits().next().is_some() {
                lively.push(index);
            }
            body.moves |= edits().any(|edit| edit.velocity.is_some());
        }
        Self {
            scene,
            tick: 0,
            bodies,
            courses: scene.colliders.iter().map(Course::new).collect(),
            lively,
        }
    }

    /// A collider as it is now.
    pub fn body(&self, index: usize) -> &Body {
        &self.bodies[index]
    }

    /// The indices of the colliders that are in the world now.
    pub fn present(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        (0..self.bodies.len()).filter(|&index| self.courses[index].present)
    }

    /// Whether an edit has given the collider a new pose on this tick.
    pub(crate) fn was_teleported(&self, index: usize) -> bool {
        let is_due =
            |edit: &Edit| edit.tick == self.tick && edit.collider == self.bodies[index].name;
        (self.scene.edits.iter()).any(|it| is_due(it) && it.position.or(it.rotation).is_some())
    }

    /// Goes on by one tick, and tells what changed.
    pub fn advance(&mut self) -> Vec<Change> {
        self.tick += 1;
        let mut changes = Vec::new();
        for slot in 0..self.lively.len() {
            self.advance_one(self.lively[slot], &mut changes);
        }
        changes
    }

    fn advance_one(&mut self, index: usize, changes: &mut Vec<Change>) {
        let (scene, tick) = (self.scene, self.tick);
        let (was_present, was_disabled) =
            (self.courses[index].present, self.bodies[index].disabled);
        let name = &scene.colliders[index].name;
        let due = |edit: &&Edit| edit.tick == tick && edit.collider == *name;
        let mut edited = false;
        for edit in scene.edits.iter().filter(due) {
            self.apply(index, edit);
            edited = true;
        }
        let (pose, motion) = self.locate(index);
        let (present, body) = (self.courses[index].present, &mut self.bodies[index]);
        body.pose = pose;
        let switched = body.disabled != was_disabled;
        if was_present && (switched || !present) {
            changes.push(Change::Remove(index));
        }
        let inserted = present && (switched || !was_present);
        if inserted {
            changes.push(Change::Insert(index));
        }
        if present && (motion.is_some() || edited && !inserted) {
            changes.push(Change::Place(index, pose, motion));
        }
    }

    fn apply(&mut self, index: usize, edit: &Edit) {
        let time = self.time(self.tick - 1);
        let course = &mut self.courses[index];
        *course = course.at(&self.scene.colliders[index], time);
        if let Some(position) = edit.position {
            course.pivot = position.as_dvec3() - course.arm;
        }
        course.rotation = edit.rotation.map_or(course.rotation, turn_by_degrees);
        course.velocity = edit.velocity.map_or(course.velocity, |new| new.as_dvec3());
        match edit.action {
            Action::Insert => course.present = true,
            Action::Remove => course.present = false,
            Action::Enable => self.bodies[index].disabled = false,
            Action::Disable => self.bodies[index].disabled = true,
            Action::Move => {}
        }
    }

    fn locate(&self, index: usize) -> (Pose, Option<Motion>) {
        let (frame, collider) = (&self.scene.frame, &self.scene.colliders[index]);
        let before = self.courses[index].at(collider, self.time(self.tick - 1));
        let now = self.courses[index].at(collider, self.time(self.tick));
        let linear = (now.pivot - before.pivot) * f64::from(self.scene.tick_rate);
        let moves =
            now.velocity != DVec3::ZERO || [collider.spin, collider.sway] != [Vec3::ZERO; 2];
        let motion = moves.then(|| {
            Motion::new(
                frame.exact_vector(linear).as_vec3(),
                frame.direction(radians(collider.spin).as_vec3()),
                frame.exact_point(now.pivot).as_vec3(),
            )
        });
        (frame.pose(now.pivot + now.arm, now.rotation), motion)
    }

    fn time(&self, tick: u32) -> f64 {
        f64::from(tick) / f64::from(self.scene.tick_rate)
    }
}
