//! A character keeps a floor that is within `snap`, and is grounded while it rests on one.

use super::flat_foot;
use super::ground::Support;
use super::tick::Tick;
use crate::oracle::Touch;
use crate::play::{Clause, Failure};

/// A tick longer than this share of the radius may have crossed higher ground than its ends show.
const LONG_TICK: f64 = 0.5;
/// The axis may be over a crack. A floor this share of the radius beside it is under the foot too.
const CRACK: f64 = 0.125;

/// About 0.1°, as the distance between two unit normals.
const LEVEL: f64 = 0.002;

pub(super) fn left_ground(tick: &Tick) -> Option<Failure> {
    let (ground, pill) = (&tick.ground, &tick.to.pill);
    let is_bound = tick.was_grounded && tick.stays_down() && !ground.scene.planar;
    let has_left = tick.judges(Clause::LeftGround, is_bound) && !tick.is_grounded;
    if !has_left || tick.to.touches.iter().any(|touch| ground.is_inside(touch)) {
        return None;
    }
    let lowest = highest_feet(tick) - ground.snap + ground.resting;
    let reach = Some(ground.feet(pill) - lowest).filter(|&reach| reach > 0.0)?;
    let round = (ground.lower(pill, reach))
        .filter(|(_, it)| is_in_reach(tick, it) && is_ground(tick, it, lowest));
    let flat = || {
        let edge =
            flat_foot::edge_under(ground, pill, lowest).filter(|it| is_in_reach(tick, it))?;
        Some(ground.feet(pill) - ground.height(edge.point))
    };
    let drop = round.map(|(drop, _)| drop).or_else(flat)?;
    let expected = format!("to keep the ground, {drop:.5} below");
    Some(tick.fail(Clause::LeftGround, expected, "none".into()))
}

fn highest_feet(tick: &Tick) -> f64 {
    let is_long = tick.wish.length() > LONG_TICK * tick.ground.radius;
    let pills = [tick.from.pill, tick.to.pill].into_iter();
    let pills = pills.chain(tick.corners().filter(|_| is_long));
    pills
        .map(|pill| tick.ground.feet(&pill))
        .fold(f64::MIN, f64::max)
}

/// An edge above where it stood is ground only within a step. One that is one-way may be passed.
fn is_in_reach(tick: &Tick, support: &Support) -> bool {
    let ground = &tick.ground;
    let stood = tick.from.supports.first().map(|it| ground.height(it.point));
    let rise = ground.height(support.point) - stood.unwrap_or(ground.feet(&tick.from.pill));
    rise <= ground.error
        || rise <= ground.max_step - ground.resting && !ground.is_one_way(support)
        || ground.is_face(support)
}

/// Whether it is walkable, or the edge of a stair: a tread with a floor under the foot that is above
/// `lowest` and within `snap` of the tread. Any other edge may be a cliff's.
fn is_ground(tick: &Tick, support: &Support, lowest: f64) -> bool {
    let ground = &tick.ground;
    if ground.is_walkable(support.face()) && !is_past_perch(tick, support) {
        return true;
    }
    let (edge, foot) = (
        ground.height(support.point),
        ground.foot_center(&tick.to.pill),
    );
    let bottom = lowest.max(edge - ground.snap + ground.resting);
    let has_floor = |point| {
        let floor = ground.floor(point, ground.height(foot), bottom);
        floor.is_some_and(|floor| ground.height(floor.point) < edge - ground.resting)
    };
    let aside = ground.inward(support) * CRACK * ground.radius;
    ground.tread(support, edge + ground.resting).is_some()
        && (has_floor(foot) || has_floor(foot + aside))
}

/// Whether the tick ends farther from an edge than `max_perch` allows.
pub(super) fn is_past_perch(tick: &Tick, support: &Support) -> bool {
    let (ground, scene) = (&tick.ground, tick.ground.scene);
    scene.max_perch.is_some_and(|perch| {
        let out = ground.horizontal(ground.foot_center(&tick.to.pill) - support.point);
        out.length() > f64::from(perch * scene.frame.scale) && !ground.is_face(support)
    })
}

/// No character stands on an unwalkable floor alone.
pub(super) fn stands_on_forbidden(tick: &Tick) -> Option<Failure> {
    let ground = &tick.ground;
    // In a dip between two that slope, it stands.
    let is_forbidden =
        |it: &Touch| ground.is_forbidden_floor(it.face()) && it.normal.distance(ground.up) < LEVEL;
    let is_held = tick.to.touches.iter().all(is_forbidden)
        && tick.to.supports.iter().any(|it| ground.is_face(it));
    (tick.is_grounded && is_held).then(|| {
        let expected = "no ground on what is unwalkable".into();
        tick.fail(Clause::Step, expected, "to stand there".into())
    })
}

/// Whether the last tick ended on a walkable floor without being grounded.
#[derive(Default)]
pub(super) struct Rest(bool);

impl Rest {
    pub fn check(&mut self, tick: &Tick) -> Option<Failure> {
        let rested = std::mem::replace(&mut self.0, rests_in_the_air(tick));
        (rested && self.0).then(|| {
            let expected = "to be grounded after two ticks on a floor".into();
            tick.fail(Clause::LeftGround, expected, "no ground".into())
        })
    }
}

fn rests_in_the_air(tick: &Tick) -> bool {
    let ground = &tick.ground;
    if tick.is_grounded || ground.scene.planar {
        return false;
    }
    // A rise may skim a slope. It rests on it only if the slope lifted it farther.
    let is_rising = tick.asked_rise() > 0.0 && (tick.rises || tick.step.gravity.is_some());
    let is_flying = is_rising && tick.rise() <= tick.asked_rise() + ground.error;
    // A jump may go on over an edge, and a one-way edge may be passed.
    let needs_face = |touch: &Touch| is_rising || ground.is_one_way(&touch.into());
    // The rim of the face that it rests on shows a flatter normal than that face has.
    let is_rim = |touch: &Touch| {
        let hides = |face: &Touch| {
            face.depth > touch.depth
                && !ground.is_walkable(face.face())
                && (touch.point - face.point).dot(face.normal) <= ground.rounding
        };
        tick.to.touches.iter().any(hides) && !ground.is_face(&touch.into())
    };
    let is_floor = |touch: &Touch| {
        touch.depth.abs() <= ground.error
            && ground.is_walkable(touch.face())
            && !is_rim(touch)
            && !is_past_perch(tick, &touch.into())
            && (!needs_face(touch) || ground.is_face(&touch.into()))
    };
    // A slide never snaps, so it may fly just over a floor.
    let is_pressed =
        |touch: &&Touch| tick.step.slide.is_none() || touch.depth >= ground.rounding - ground.error;
    !is_flying && tick.to.touches.iter().filter(is_pressed).any(is_floor)
}
