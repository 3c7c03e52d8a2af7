//! A ridge, a cone or a log has no tread. It is no wall if the foot can roll over it within a step.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, Support};
use super::tread::MIN_TREAD;
use crate::oracle::Pill;
use crate::play::measure::NORMAL_ERROR;

/// The crest is sought this many radii ahead. At a more glancing angle, a slide along it is as right.
const MAX_WAY: f64 = 1.5;
/// The foot is set down this often on the way, which is every sixteenth of the radius.
const SAMPLES: u32 = 24;
/// The hump is measured to this share of the radius on each side, which leaves out a wall beside it.
const HALF_WIDTH: f64 = 0.9;

/// The height of the highest point that the foot touches on its way along the unit `heading` to a
/// crest, where it stands walkably and the ground has ceased to rise. All of that lies under `top`.
pub(super) fn crest(ground: &Ground, pill: &Pill, heading: DVec3, top: f64) -> Option<f64> {
    let lift = Some(top - ground.feet(pill)).filter(|&lift| lift > 0.0)?;
    let is_free = |pill: &Pill, travel| ground.oracle.advance(pill, travel).is_none();
    is_free(pill, ground.up * lift).then_some(())?;
    let (mut raised, mut highest) = (pill.translated(ground.up * lift), f64::MIN);
    let spacing = heading * MAX_WAY * ground.radius / f64::from(SAMPLES);
    for _ in 0..SAMPLES {
        is_free(&raised, spacing).then_some(())?;
        raised = raised.translated(spacing);
        let (_, support) = ground.lower(&raised, lift + ground.resting)?;
        highest = highest.max(ground.height(support.point));
        if highest > top || !ground.may_bear(&support) {
            return None;
        }
        if support.normal.dot(heading) > -NORMAL_ERROR {
            // On its flank, the foot would as soon go round.
            let way = ground.horizontal(raised.center - pill.center);
            let is_crest = ground.is_walkable(support.face()) && is_low(ground, pill, way, top);
            return is_crest.then_some(highest);
        }
    }
    None
}

/// Whether nothing on the `way` reaches `top`, across the foot's width. If something does, the foot is
/// at the low end of a bank, which is a wall too.
fn is_low(ground: &Ground, pill: &Pill, way: DVec3, top: f64) -> bool {
    let bar = Pill {
        center: pill.center + ground.up * (top - ground.height(pill.center)),
        half_axis: way.cross(ground.up).normalize() * HALF_WIDTH * ground.radius,
        radius: ground.error,
    };
    ground.oracle.cast(&bar, way, |_| true).is_none()
}

/// Whether something reaches `top` straight uphill from `riser`, up to two treads past where its face would. A
/// steep slope that is higher than a step is a wall, also where the way only crosses a corner of it.
pub(super) fn is_foot_of_a_bank(ground: &Ground, riser: &Support, top: f64) -> bool {
    let (rise, radius) = (
        top - ground.height(riser.point),
        2.0 * MIN_TREAD * ground.radius,
    );
    let lean = ground.height(riser.normal).max(0.0) / ground.horizontal(riser.normal).length();
    let way = ground.inward(riser) * rise * lean;
    let over = Pill {
        center: riser.point + ground.up * (rise + radius) + way / 2.0,
        half_axis: way / 2.0 + ground.inward(riser) * radius / 2.0,
        radius,
    };
    ground.oracle.deepest(&over).is_some()
}
