//! Fewer ticks and plainer inputs.

use std::ops::Range;

use avoidance_core::glam::Vec3;

use super::pieces::PieceBounds;
use super::{Shrinker, each_tick};
use crate::scene::{Input, Mode, Scene};
use crate::soak::driver::{append, ticks_in};

/// Each start that is tried is this many times as far before the fault as the last.
const REACH_FACTOR: usize = 3;
/// A later start has lost its speed of fall, so the fault may come up to this many seconds late.
const GRACE_SECONDS: f32 = 0.25;

impl Shrinker {
    /// Starts as shortly before the fault as will do, among only the pieces near the rest of the way.
    pub(super) fn restart_later(&mut self) {
        let bounds = PieceBounds::new(&self.case.scene);
        let restarts = self.restarts();
        for crops in [true, false] {
            for &skipped in &restarts {
                let way = self.way_from(skipped);
                let settles = skipped > 0 && self.case.rows[skipped - 1].grounded;
                let restart = |scene: &mut Scene| {
                    skip(scene, skipped, way[0], settles);
                    keep_momentum(scene, usize::from(settles), &way);
                    if crops {
                        bounds.crop(scene, &way);
                    }
                };
                if self.try_change(restart) {
                    return;
                }
            }
        }
    }

    /// The numbers of ticks to skip, from the most down to 0.
    fn restarts(&self) -> Vec<usize> {
        let rows = &self.case.rows;
        let (mut restarts, mut kept) = (Vec::new(), 1);
        while kept < rows.len() {
            let skipped = rows.len() - kept;
            // A start has no velocity, so a flight mostly needs the take-off before it.
            let take_off = rows[..skipped].iter().rposition(|row| row.grounded);
            restarts.push(skipped);
            restarts.extend(take_off.map(|index| index + 1));
            kept *= REACH_FACTOR;
        }
        restarts.push(0);
        restarts.sort_unstable_by(|a, b| b.cmp(a));
        restarts.dedup();
        restarts
    }

    /// The positions from after `skipped` ticks on, in the scene's coordinates.
    fn way_from(&self, skipped: usize) -> Vec<Vec3> {
        let (scene, rows) = (&self.case.scene, self.case.rows.iter());
        let ends = rows.map(|row| scene.frame.local_point(row.position).as_vec3());
        let way = [scene.start].into_iter().chain(ends);
        way.skip(skipped).collect()
    }

    pub(super) fn simplify_inputs(&mut self) {
        self.try_on_inputs(|input| input.dt = None);
        self.try_on_inputs(|input| (input.jump, input.jump_button) = (None, false));
        self.try_on_inputs(|input| (input.height, input.resize_from) = (None, None));
        self.try_on_inputs(|input| input.snap = None);
        // The last input throughout merges them all.
        if let Some(&last) = self.case.scene.inputs.last() {
            self.try_on_inputs(|input| {
                *input = Input {
                    ticks: input.ticks,
                    ..last
                }
            });
        }
        let drop_inputs = |scene: &mut Scene, run| {
            scene.inputs.drain(run);
            scene.inputs = slice(&scene.inputs, 0..usize::MAX);
        };
        self.drop_runs(|scene| scene.inputs.len(), drop_inputs);
        for index in 0..self.case.scene.inputs.len() {
            while self.try_change(|scene| halve(scene, index)) {}
        }
    }

    pub(super) fn try_on_inputs(&mut self, change: impl Fn(&mut Input)) -> bool {
        self.try_change(|scene| {
            scene.inputs.iter_mut().for_each(change);
            scene.inputs = slice(&scene.inputs, 0..usize::MAX);
        })
    }
}

/// Leaves out the first `ticks`. A character finds the ground only in its first tick, so one that
/// `settles` is given an idle tick for that. The scene gets no longer than it was.
fn skip(scene: &mut Scene, ticks: usize, start: Vec3, settles: bool) {
    scene.start = start;
    scene.inputs = slice(&scene.inputs, ticks..usize::MAX);
    if scene.mode != Mode::Character {
        return;
    }
    let grace = ticks_in(scene, GRACE_SECONDS).min(ticks.saturating_sub(1) as u32);
    if let Some(last) = scene.inputs.last_mut() {
        last.ticks += grace;
    }
    if settles {
        scene.inputs.insert(0, Input::new(1, Vec3::ZERO));
    }
}

/// Launches the input at `index`, if it is a slide or the motor's, at the velocity that `way` starts with.
fn keep_momentum(scene: &mut Scene, index: usize, way: &[Vec3]) {
    let (dt, pull) = (scene.dt(), scene.up.normalize() * scene.gravity);
    if let (Some(input), [start, next, ..]) = (scene.inputs.get_mut(index), way)
        && (input.slide || input.stick.is_some())
    {
        let dt = input.dt.unwrap_or(dt);
        let fall = if index == 0 {
            pull * dt / 2.0
        } else {
            Vec3::ZERO
        };
        let velocity = (*next - *start) / dt + fall;
        // A walk's rise is its slope's, and as a launch it would be a jump.
        let is_walk = index > 0 && !input.slide;
        input.launch.get_or_insert(if is_walk {
            velocity.reject_from(scene.up)
        } else {
            velocity
        });
    }
}

fn halve(scene: &mut Scene, index: usize) {
    if let Some(input) = scene.inputs.get_mut(index) {
        input.ticks = input.ticks.div_ceil(2);
    }
}

/// The inputs of these ticks, counted from 0, with equal neighbours merged.
pub(in crate::soak) fn slice(inputs: &[Input], ticks: Range<usize>) -> Vec<Input> {
    let mut kept = Vec::new();
    for input in each_tick(inputs).take(ticks.end).skip(ticks.start) {
        append(&mut kept, input);
    }
    kept
}
