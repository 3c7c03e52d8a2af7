//! Each clause fails a wrong move that is made up by hand, and holds for a right one like it.

mod action;
mod counts;
mod crowd;
mod ground;
mod humps;
mod mechanics;
mod motion;
mod moving;
mod recovery;
mod settings;

use avoidance_core::glam::{DVec3, Vec3, vec3};

use super::{Judge, Verdict};
use crate::oracle::Pill;
use crate::play::Clause;
use crate::play::step::{Gait, Stance, Step};
use crate::scene::{Collider, Footing, Mode, Scene, Shape};

/// How far a tick asks to go along x.
const STRIDE: f32 = 0.05;

/// A floor at y = 0 with these things on it, and the default character.
fn world(things: impl IntoIterator<Item = Collider>) -> Scene {
    let mut scene = Scene::of([Collider::new(Shape::Plane)].into_iter().chain(things));
    scene.mode = Mode::Character;
    scene
}

/// A block that begins at `x`.
fn block(x: f32, height: f32) -> Collider {
    Collider::cuboid([4.0, height, 4.0]).at([x + 2.0, height / 2.0, 0.0])
}

/// A plane through the origin that rises along x.
fn slope(degrees: f32) -> Scene {
    let mut scene = world([]);
    scene.colliders[0].rotation = Vec3::Z * degrees;
    scene
}

/// Where the feet are at `x` on that slope.
fn on_slope(degrees: f32, x: f32) -> [f32; 2] {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    [x, x * sine / cosine + 0.4 * (1.0 / cosine - 1.0)]
}

/// Where the feet are at `x` while the foot rests on the edge at `[edge_x, edge_y]`.
fn on_edge([edge_x, edge_y]: [f32; 2], x: f32) -> [f32; 2] {
    [x, edge_y - 0.4 + (0.16 - (edge_x - x).powi(2)).sqrt()]
}

fn stance([x, y]: [f32; 2]) -> Stance {
    let position = vec3(x, y, 0.0);
    Stance {
        position,
        up: Vec3::Y,
        pill: Pill::standing(position.as_dvec3(), DVec3::Y, 0.4, 1.8),
    }
}

/// A character whose moves a test dictates, in the plane z = 0.
struct Puppet<'a> {
    judge: Judge<'a>,
    last: Step,
    /// What its neighbours do on each tick.
    others: Vec<Step>,
    /// On its last tick.
    verdict: Verdict,
}

impl<'a> Puppet<'a> {
    fn standing(scene: &'a Scene, start: [f32; 2]) -> Self {
        let last = Step {
            to: stance(start),
            ..Step::default()
        };
        let mut puppet = Self {
            judge: Judge::new(scene),
            last,
            others: Vec::new(),
            verdict: Verdict::default(),
        };
        assert_eq!(puppet.walk(0.0, start), []);
        puppet
    }

    /// What fails when it asks for `wish` along x, and ends grounded at `end`.
    fn walk(&mut self, wish: f32, end: [f32; 2]) -> Vec<Clause> {
        self.step(wish, end, |_| {})
    }

    /// The same for an end in the air.
    fn fly(&mut self, wish: f32, end: [f32; 2]) -> Vec<Clause> {
        self.step(wish, end, airborne)
    }

    fn step(&mut self, wish: f32, end: [f32; 2], edit: impl FnOnce(&mut Step)) -> Vec<Clause> {
        let gait = Gait {
            was_grounded: self.last.is_grounded(),
            footing: Footing::Walkable,
            ground: None,
            landed: false,
            left_ground: false,
            hit_ceiling: false,
            step_height: 0.0,
            impact_speed: 0.0,
            turn: 0.0,
            refused_by: None,
        };
        self.last = Step {
            tick: self.last.tick + 1,
            from: self.last.to,
            to: stance(end),
            asked: Vec3::X * wish,
            dt: 1.0 / 60.0,
            gravity: Some(20.0),
            gait: Some(gait),
            ..Step::default()
        };
        edit(&mut self.last);
        let cast = [std::slice::from_ref(&self.last), &self.others].concat();
        self.verdict = self.judge.check(&self.last, &cast);
        self.verdict
            .failures
            .iter()
            .map(|failure| failure.clause)
            .collect()
    }
}

fn airborne(step: &mut Step) {
    step.gait.as_mut().unwrap().footing = Footing::Airborne;
}

fn stepped(height: f32) -> impl FnOnce(&mut Step) {
    move |step| step.gait.as_mut().unwrap().step_height = height
}
