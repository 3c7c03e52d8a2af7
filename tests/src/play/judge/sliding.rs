//! A slide never gains energy, and keeps its momentum in the open and along one plane.

use avoidance_core::glam::DVec3;

use super::Seen;
use super::tick::Tick;
use crate::oracle::Touch;
use crate::play::measure::{NORMAL_ERROR, SPEED_SHARE};
use crate::play::{Clause, Failure};

/// The way of a tick is sampled at this share of the radius.
const SPACING: f64 = 0.25;
/// What lies between two samples is at most this share of the radius nearer than at them.
const UNSEEN: f64 = SPACING * SPACING / 4.0;
/// A longer way proves nothing.
const MAX_SAMPLES: usize = 256;

/// The least energy that the slide has had since it began or was last launched.
#[derive(Default)]
pub(super) struct Energy(Option<Budget>);

#[derive(Clone, Copy)]
struct Budget {
    /// For each kilogram, at the height that the character has now.
    kinetic: f64,
    /// The most that it has been, which sets the allowance.
    peak: f64,
    /// How far the frame in which it holds moves in a tick.
    frame: DVec3,
    /// What it stands on.
    ground: Option<usize>,
    /// Whether a conveyor or a mover may have changed the frame of its velocity on the last tick.
    was_handed_over: bool,
}

/// Judges a tick that is calm.
pub(super) fn check(energy: &mut Energy, tick: &Tick, seen: &Seen) -> Vec<Failure> {
    let frame = seen.frame;
    let Some(velocity) = tick.step.slide.map(|it| it.as_dvec3()) else {
        energy.0 = None;
        return Vec::new();
    };
    // How far a conveyor, and a platform that it does not ride, can add to its way.
    let pushed = match frame.is_shared {
        true => tick.step.drift,
        false => tick.step.drift + frame.max_carry + frame.offset().length(),
    };
    tick.judges(Clause::Speed, true);
    let gained = energy.check(tick, velocity, frame.offset(), pushed);
    // Mechanics gives no one course where it is pushed, or in a turntable's frame.
    let has_course = pushed == 0.0 && frame.is_shared && !frame.shift.turns();
    let lost = has_course.then(|| off_its_course(tick, velocity, frame.offset()));
    gained.into_iter().chain(lost.flatten()).collect()
}

impl Energy {
    fn check(
        &mut self,
        tick: &Tick,
        velocity: DVec3,
        frame: DVec3,
        pushed: f64,
    ) -> Option<Failure> {
        let (step, ground) = (tick.step, &tick.ground);
        let (gravity, asked) = (gravity(tick), velocity.length_squared() / 2.0);
        let (last, stands_on) = (
            self.0.take(),
            step.gait.and_then(|it| Some(it.ground?.collider)),
        );
        let keeps_ground = stands_on.is_some() && last.is_some_and(|it| it.ground == stands_on);
        let known = last.filter(|it| !step.is_launched && it.frame == frame && !it.was_handed_over);
        let kinetic = known.map_or(asked, |it| it.kinetic.min(asked));
        let peak = known.map_or(asked, |it| it.peak.max(asked));
        let allowance = SPEED_SHARE * peak + 2.0 * gravity * ground.resting;
        // A push does the work of the height that it gives on a slope.
        let given = (pushed * ground.max_slope.tan().max(1.0)).min(tick.rise().max(0.0));
        let end = kinetic - gravity * (tick.rise() - given);

        // It is fastest at the lowest point of its way. A step's rise is instant, and takes no speed.
        let start = ground.feet(&tick.from.pill);
        let lowest = (tick.corners().map(|it| ground.feet(&it) - start))
            .fold(tick.rise().min(0.0), f64::min);
        let way = match tick.was_grounded || tick.is_grounded {
            true => tick.moved,
            false => tick.motion,
        };
        let speed = (way.length() - pushed - given - ground.resting).max(0.0) / f64::from(step.dt);
        let gain = (speed * speed / 2.0 - kinetic + gravity * lowest).max(-end);
        if gain <= allowance {
            let kinetic = end;
            self.0 = Some(Budget {
                kinetic,
                peak,
                frame,
                ground: stands_on,
                was_handed_over: pushed > 0.0 && !keeps_ground,
            });
            return None;
        }
        let expected = format!("a slide with an energy of at most {kinetic:.4}");
        Some(tick.fail(Clause::Speed, expected, format!("{gain:.4} more")))
    }
}

fn gravity(tick: &Tick) -> f64 {
    tick.step.gravity.unwrap_or(0.0).into()
}

/// Where nothing but one plane is near its whole way, mechanics gives its end and its velocity there.
fn off_its_course(tick: &Tick, mut velocity: DVec3, frame: DVec3) -> Option<Failure> {
    let (ground, dt) = (&tick.ground, f64::from(tick.step.dt));
    let mut pull = -ground.up * gravity(tick);
    let nearest = (tick.from.touches.iter()).max_by(|a, b| a.depth.total_cmp(&b.depth));
    // Gravity takes it off a ceiling that it runs along.
    let is_pressed = |it: &&Touch| (velocity + pull * dt / 2.0).dot(it.normal) < 0.0;
    let plane = nearest.filter(is_pressed);
    // It may also take an edge or a bevel as a step, hop within the tick, or be in a one-way platform.
    let is_followed = move |it: &Touch| {
        let is_climbing = tick.was_grounded
            && !ground.is_level(it.normal)
            && velocity.dot(it.normal) < -NORMAL_ERROR * velocity.length();
        !is_climbing
            && it.depth >= -ground.error
            && velocity.dot(it.normal) * dt <= ground.error
            && !ground.is_inside(it)
            && ground.is_face(&it.into())
    };
    if let Some(plane) = plane {
        [velocity, pull] = [velocity, pull].map(|it| it.reject_from(plane.normal));
    }
    let way_after = |time: f64| (velocity + pull * time / 2.0) * time;
    let (owed, owed_velocity) = (way_after(dt), velocity + pull * dt);
    // A long tick is made in parts, each of which ends on a rounded position.
    let rounding = ground.rounding * (1.0 + 2.0 * owed.length() / ground.radius);
    let doubt = SPEED_SHARE * owed.length() + ground.resting + rounding;
    // In the air, the velocity that it reports has its frame's rise in it.
    let lift = if tick.is_grounded {
        0.0
    } else {
        ground.height(frame) / dt
    };
    let speed = (tick.step.velocity.as_dvec3() - ground.up * lift).length();
    let is_slow = tick.was_grounded == tick.is_grounded
        && speed < (1.0 - SPEED_SHARE) * owed_velocity.length() - ground.resting / dt;
    if tick.motion.distance(owed) <= doubt && !is_slow {
        tick.judges(Clause::Share, true);
        return None;
    }
    let length = (velocity.length() + pull.length() * dt) * dt;
    let count = (length / (SPACING * ground.radius)) as usize + 1;
    let is_open = |index: usize| {
        let pill = (tick.from.pill).translated(way_after(dt * index as f64 / count as f64));
        let touches = (ground.oracle).overlaps(&pill, ground.resting + UNSEEN * ground.radius);
        is_only(tick, &touches, nearest, plane.is_some())
    };
    let is_sure = count <= MAX_SAMPLES && plane.is_none_or(is_followed) && (0..=count).all(is_open);
    tick.judges(Clause::Share, is_sure).then(|| {
        let expected = format!(
            "a slide by {owed:.4}, to a speed of {:.4}",
            owed_velocity.length()
        );
        let actual = format!("{:.4}, to {speed:.4}", tick.motion);
        tick.fail(Clause::Share, expected, actual)
    })
}

/// Whether all `touches` lie in the plane of `start` and are not entered. One that `rests` must be on it.
fn is_only(tick: &Tick, touches: &[Touch], start: Option<&Touch>, rests: bool) -> bool {
    let (ground, Some(start)) = (&tick.ground, start) else {
        return touches.is_empty();
    };
    let is_in_plane = |it: &Touch| {
        (it.point - start.point).dot(start.normal).abs() <= ground.rounding
            && it.depth <= start.depth.max(0.0) + ground.rounding
    };
    let is_under = |it: &Touch| it.normal.distance(start.normal) < NORMAL_ERROR;
    let holds =
        tick.was_grounded && ground.is_walkable(start.face()) || !ground.is_one_way(&start.into());
    touches.iter().all(is_in_plane) && holds && (!rests || touches.iter().any(is_under))
}
