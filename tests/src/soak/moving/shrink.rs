//! Makes the scene of a fault in a moving world small: fewer neighbours, colliders and ticks.

use std::ops::ControlFlow;

use avoidance_core::glam::{DVec3, Vec3};

use super::watch;
use super::worlds::DEPARTURE;
use crate::backend::Engine;
use crate::oracle::{Oracle, Pill};
use crate::play::{Clause, Failure};
use crate::scene::{Expect, Frame, Input, Scene, Standing};
use crate::soak::referee::ends_walk;
use crate::soak::shrink::{is_inside, slice};
use crate::soak::{Fault, GeneratedWorld};

/// The work for one fault, in judged moves. One replay of a hundred riders can take 18,000.
const BUDGET: usize = 60_000;
/// How many ticks before the fault a later start is tried.
const RESTARTS: [u32; 4] = [1, 4, 16, 64];
/// How many of the nearest neighbours are tried alone.
const NEAREST: [usize; 4] = [0, 2, 6, 20];

/// A scene that ends with a fault.
pub(in crate::soak) struct Case {
    pub failure: Failure,
    scene: Scene,
    world: GeneratedWorld,
}

impl Case {
    pub(super) fn new(world: GeneratedWorld, scene: &Scene, failure: Failure) -> Self {
        let mut scene = scene.clone();
        end_at(&mut scene, failure.tick);
        Self {
            failure,
            scene,
            world,
        }
    }

    pub fn into_fault(self, engine: Engine) -> Fault {
        let mut shrinker = Shrinker {
            case: self,
            places: Vec::new(),
            engine,
            budget: BUDGET,
        };
        if shrinker.try_change(|_| {}) {
            shrinker.shrink();
        }
        let Self {
            failure,
            mut scene,
            world,
        } = shrinker.case;
        // A scene may be stuck for a good reason, so this says that it should not be.
        if failure.clause == Clause::Stuck {
            scene.expect.push(Expect {
                who: failure.who,
                status: Some(Standing::Clear),
                ..Expect::default()
            });
        }
        scene.about = failure.to_string();
        Fault {
            failure,
            scene,
            world: Some(world),
            spot: None,
        }
    }
}

struct Shrinker {
    /// The smallest so far.
    case: Case,
    /// Each capsule after each of its ticks, in the scene's coordinates.
    places: Vec<Vec<Vec3>>,
    engine: Engine,
    budget: usize,
}

impl Shrinker {
    fn shrink(&mut self) {
        self.restart_later();
        self.keep_nearest();
        self.try_change(|scene| scene.frame = Frame::default());
        for index in (0..self.case.scene.neighbours.len()).rev() {
            self.try_change(|scene| _ = scene.neighbours.remove(index));
        }
        // The floor stays, so that what is left is still a ride.
        for index in (1..self.case.scene.colliders.len()).rev() {
            self.try_change(|scene| _ = scene.colliders.remove(index));
        }
        self.restart_later();
    }

    /// Starts shortly before the fault, with each capsule where it then was in its vehicle. What sways
    /// or turns starts from its first pose again, so such a fault mostly keeps its ticks.
    fn restart_later(&mut self) {
        let last = self.case.failure.tick;
        for kept in RESTARTS.into_iter().filter(|kept| kept + DEPARTURE < last) {
            let (scene, skipped) = (&self.case.scene, last - kept);
            let velocity = scene.edits.iter().find_map(|edit| edit.velocity);
            let seconds = (skipped + 1 - DEPARTURE) as f32 / scene.tick_rate;
            let travelled = velocity.unwrap_or_default() * seconds;
            let places = self.places[skipped as usize - 1].clone();
            // One in the air would be left behind, far past the promise's limit of relative speed.
            let is_fast = velocity.is_some_and(|it| it.length() > scene.radius * scene.tick_rate);
            if is_fast && places.iter().any(|it| it.y - travelled.y > scene.max_step) {
                continue;
            }
            let restart = |scene: &mut Scene| {
                scene.start = places[0] - travelled;
                for (neighbour, &place) in scene.neighbours.iter_mut().zip(&places[1..]) {
                    neighbour.start = place - travelled;
                    neighbour.seek = neighbour.seek.map(|goal| goal - travelled);
                }
                scene.inputs = slice(&scene.inputs, skipped as usize..usize::MAX);
                // A character finds the ground only in its first tick.
                scene.inputs.insert(0, Input::new(1, Vec3::ZERO));
            };
            if self.try_change(restart) {
                return;
            }
        }
    }

    /// Keeps only the neighbours that end nearest to the one who fails.
    fn keep_nearest(&mut self) {
        let places = self.places[self.places.len().saturating_sub(2)].clone();
        let Some(&center) = places.get(self.case.failure.who) else {
            return;
        };
        let mut distances: Vec<_> = places.iter().map(|it| it.distance(center)).collect();
        distances.sort_by(f32::total_cmp);
        for &reach in NEAREST.iter().filter_map(|&count| distances.get(count)) {
            let mut is_near = places[1..].iter().map(|it| it.distance(center) <= reach);
            if self.try_change(|scene| scene.neighbours.retain(|_| is_near.next() == Some(true))) {
                return;
            }
        }
    }

    /// Takes the scene with this change, if it still has the fault.
    fn try_change(&mut self, change: impl FnOnce(&mut Scene)) -> bool {
        let mut scene = self.case.scene.clone();
        change(&mut scene);
        if self.budget == 0 || scene.validate().is_err() || !starts_clear(&scene) {
            return false;
        }
        let (clause, mut places, mut found) = (self.case.failure.clause, Vec::new(), None);
        let played = watch(&scene, self.engine, |step, verdict| {
            self.budget = self.budget.saturating_sub(1);
            places.resize(step.tick as usize, Vec::new());
            places[step.tick as usize - 1]
                .push(scene.frame.local_point(step.to.position).as_vec3());
            let is_over = (verdict.failures.iter()).any(|it| ends_walk(scene.mode, it.clause));
            found = verdict.failures.into_iter().find(|it| it.clause == clause);
            match found.is_some() || is_over {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        let Some(failure) = found.filter(|_| played.is_ok()) else {
            return false;
        };
        end_at(&mut scene, failure.tick);
        (self.case.scene, self.case.failure, self.places) = (scene, failure, places);
        true
    }
}

fn end_at(scene: &mut Scene, tick: u32) {
    scene.inputs = slice(&scene.inputs, 0..tick as usize);
    scene.edits.retain(|edit| edit.tick <= tick);
}

/// A start inside a collider would be a fault of the scene, and not of the mover.
fn starts_clear(scene: &Scene) -> bool {
    let (oracle, frame) = (Oracle::new(scene), &scene.frame);
    let up: DVec3 = frame.direction(scene.up).as_dvec3().normalize();
    let [radius, height] = [scene.radius, scene.height].map(|it| f64::from(it * frame.scale));
    let others = scene.neighbours.iter().map(|neighbour| neighbour.start);
    others.chain([scene.start]).all(|start| {
        let pill = Pill::standing(frame.point(start).as_dvec3(), up, radius, height);
        !is_inside(scene, &oracle, &pill)
    })
}
