//! The reported step height is the part of a tick's rise that the ground's slope does not explain.

use super::ground::{Ground, Support};
use super::tick::Tick;
use crate::oracle::Pill;
use crate::play::measure::NORMAL_ERROR;
use crate::play::{Clause, Failure};

/// An obstacle under this share of the radius is a pebble, whose slopes are no ground's slope.
const PEBBLE: f64 = 0.25;

pub(super) fn unexplained(tick: &Tick) -> Option<Failure> {
    let (ground, reported) = (&tick.ground, tick.step_height());
    if reported == 0.0 {
        return None;
    }
    let length = tick.moved.length().max(tick.wish.length());
    let by_slopes = length * ground.max_slope.tan();
    let most = if !tick.is_walk() {
        tick.rise().abs() + tick.asked_rise().abs() + by_slopes + ground.max_step + ground.snap
    } else if stays_on_one_face(tick) {
        // The highest bump that a round foot can pass over within the tick.
        length * length / (4.0 * ground.radius)
    } else {
        tick.rise().abs() + by_slopes
    };
    let most = most + 2.0 * ground.resting;
    (reported.is_nan() || reported.abs() > most).then(|| {
        let expected = format!("a step height within ±{most:.5}");
        tick.fail(Clause::Step, expected, format!("{reported:.5}"))
    })
}

pub(super) fn stays_on_one_face(tick: &Tick) -> bool {
    let (ground, [from], [to]) = (&tick.ground, &tick.from.supports[..], &tick.to.supports[..])
    else {
        return false;
    };
    from.normal.distance(to.normal) < NORMAL_ERROR
        && (to.point - from.point).dot(from.normal).abs() < ground.error
        && ground.is_walkable(from.face())
        && ground.is_face(from)
        && ground.is_face(to)
}

/// The walk since the character last stood on level ground, while it has met no slope.
#[derive(Default)]
pub(super) struct Sum(Option<Stretch>);

#[derive(Default)]
struct Stretch {
    /// The height of that level ground.
    floor: f64,
    rise: f64,
    reported: f64,
    /// What rounding and a ground that is not quite level can add.
    doubt: f64,
    /// With a pebble on the way, only a return to the same height is sure to sum right.
    has_pebble: bool,
}

impl Sum {
    pub fn check(&mut self, tick: &Tick) -> Option<Failure> {
        let (ground, stretch) = (&tick.ground, self.0.take());
        if !tick.is_walk() || ground.scene.planar || tick.step.is_recorded {
            return None;
        }
        let is_level = |supports: &[Support]| {
            supports
                .first()
                .is_some_and(|it| ground.is_level(it.normal))
        };
        let ends_level = is_level(&tick.to.supports);
        let mut stretch = match stretch {
            Some(stretch) => stretch,
            None if !is_level(&tick.from.supports) => return None,
            None => Stretch {
                floor: ground.feet(&tick.from.pill),
                doubt: 2.0 * ground.resting,
                ..Stretch::default()
            },
        };
        stretch.rise += tick.rise();
        stretch.reported += tick.step_height();
        stretch.doubt += ground.rounding + NORMAL_ERROR * tick.moved.length();
        let is_off = (stretch.reported - stretch.rise).abs() > stretch.doubt;
        if ends_level && !is_off {
            return None;
        }
        stretch.cross(tick)?;
        if !ends_level {
            self.0 = Some(stretch);
            return None;
        }
        (!stretch.has_pebble || stretch.rise.abs() <= ground.resting).then(|| {
            let expected = format!("step heights that add up to {:.5}", stretch.rise);
            tick.fail(Clause::Step, expected, format!("{:.5}", stretch.reported))
        })
    }
}

impl Sum {
    /// Follows a platform that rises by this much.
    pub fn lift(&mut self, rise: f64) {
        if let Some(stretch) = &mut self.0 {
            stretch.floor += rise;
        }
    }
}

impl Stretch {
    /// `None` if the tick may have met a slope: at a corner of its path, or on its straight way.
    fn cross(&mut self, tick: &Tick) -> Option<()> {
        let ground = &tick.ground;
        let count = (tick.moved.length() / (PEBBLE * ground.radius))
            .ceil()
            .min(64.0) as u32;
        let top = tick.from.pill.translated(ground.up * tick.rise().max(0.0));
        let between =
            (1..count).map(|at| top.translated(tick.moved * f64::from(at) / f64::from(count)));
        let reach = tick.rise().abs() + ground.radius + ground.max_step;
        let mut pills = between.chain(tick.corners()).chain([tick.to.pill]);
        pills.try_for_each(|pill| self.pass(ground, &pill, reach))
    }

    fn pass(&mut self, ground: &Ground, pill: &Pill, reach: f64) -> Option<()> {
        let (_, support) = ground.lower(pill, reach)?;
        if ground.is_level(support.normal) {
            return Some(());
        }
        // At the rim of a face, the foot is on that face's slope too.
        if ground.flat_sides(&support) > 0 {
            return None;
        }
        if is_edge_of_a_level_tread(ground, &support) {
            return Some(());
        }
        self.has_pebble = true;
        let height = ground.height(support.point) - self.floor;
        (0.0..PEBBLE * ground.radius)
            .contains(&height)
            .then_some(())
    }
}

/// Whether the surface is level behind the edge, and no slope leads up to it.
fn is_edge_of_a_level_tread(ground: &Ground, edge: &Support) -> bool {
    let (height, inward) = (
        ground.height(edge.point),
        ground.inward(edge) * ground.beside(),
    );
    let (top, bottom) = (height + ground.radius / 2.0, height - ground.radius / 2.0);
    let [behind, before] =
        [inward, -inward].map(|side| ground.surface(edge.point + side, top, bottom));
    behind.is_some_and(|it| {
        ground.is_level(it.normal) && (ground.height(it.point) - height).abs() < ground.error
    }) && before.is_none_or(|it| ground.is_level(it.normal) || ground.is_steep(it.face()))
}
