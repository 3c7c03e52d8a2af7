//! A jump that touches nothing peaks at its height, over ground that goes on as it did at the take-off.

use super::Seen;
use super::tick::Tick;
use crate::play::measure::SPEED_SHARE;
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// The jump that is still rising.
#[derive(Default)]
pub(super) struct Apex(Option<Leap>);

struct Leap {
    /// The height that it is to reach.
    owed: f64,
    gravity: f32,
    /// How fast the ground rose at the take-off.
    lift_speed: f64,
    /// How high it is over that ground.
    height: f64,
    /// What rounding can have added to that.
    rounding: f64,
    /// The longest of its ticks, in seconds.
    longest: f64,
    /// Whether the motor drives it.
    is_driven: bool,
    /// The motor's button has been up, so any lower peak is right.
    is_cut: bool,
}

impl Apex {
    pub fn check(&mut self, tick: &Tick, seen: &Seen) -> Option<Failure> {
        let (step, ground) = (seen.step, &tick.ground);
        let mut leap = match self.0.take() {
            _ if tick.was_grounded => Leap::begin(tick, seen)?,
            leap => leap.filter(|it| it.goes_on(tick))?,
        };
        tick.judges(Clause::JumpHeight, is_untouched(tick, seen))
            .then_some(())?;
        let dt = f64::from(step.dt);
        let rise = ground.height(step.motion()) - leap.lift_speed * dt;
        leap.height += rise.max(0.0);
        leap.rounding += ground.rounding;
        leap.longest = leap.longest.max(dt);
        leap.is_cut |= step.driven.is_some_and(|it| !it.is_button_down);
        let doubt = SPEED_SHARE * leap.owed + ground.resting + leap.rounding;
        // The top may be half a tick from the nearest known place.
        let unseen = f64::from(leap.gravity) * leap.longest.powi(2) / 8.0;
        let is_low = rise <= 0.0 && !leap.is_cut && leap.height < leap.owed - doubt - unseen;
        if is_low || leap.height > leap.owed + doubt {
            let expected = format!("a jump {:.4} high", leap.owed);
            let actual = format!(
                "{:.4}{}",
                leap.height,
                if is_low { "" } else { " and more" }
            );
            return Some(tick.fail(Clause::JumpHeight, expected, actual));
        }
        self.0 = (rise > 0.0).then_some(leap);
        None
    }
}

impl Leap {
    fn begin(tick: &Tick, seen: &Seen) -> Option<Self> {
        let (step, ground, frame) = (seen.step, &tick.ground, seen.frame);
        let (take_off, gravity) = (step.jump?, step.gravity.filter(|&it| it > 0.0)?);
        let lift = ground.height(frame.carry.at(frame.point));
        // Whether it keeps a lift's speed is a setting.
        let is_known = ground.scene.inherit_platform_velocity || lift.abs() <= ground.rounding;
        // So is a share of the slope's rise.
        let is_known =
            is_known && (step.driven.is_none() || ground.scene.motor.slope_jump_share == 0.0);
        let owed = match step.driven {
            Some(_) => ground.scene.world_motor().jump_height,
            None => take_off * take_off / (2.0 * gravity),
        };
        (is_known && frame.is_sure && !tick.is_thrown && !ground.scene.planar).then(|| Self {
            owed: owed.into(),
            gravity,
            lift_speed: lift / f64::from(step.dt),
            height: 0.0,
            rounding: 0.0,
            longest: 0.0,
            is_driven: step.driven.is_some(),
            is_cut: false,
        })
    }

    /// Whether the same kind of input still drives it, and has not jumped again in the air.
    fn goes_on(&self, tick: &Tick) -> bool {
        let step = tick.step;
        step.gravity == Some(self.gravity)
            && step.driven.is_some() == self.is_driven
            && !(self.is_driven && step.jump.is_some())
    }
}

/// Whether nothing but gravity has acted on this tick. A step or a slope may lift a jump higher.
fn is_untouched(tick: &Tick, seen: &Seen) -> bool {
    let (step, ground) = (tick.step, &tick.ground);
    let way = tick.wish + ground.up * tick.asked_rise();
    step.status == Standing::Clear
        && step.slide.is_none()
        && !step.is_launched
        && !tick.is_grounded
        && seen.frame.is_rigid
        && seen.company.is_empty()
        && step.contacts.is_empty()
        && tick.to.touches.is_empty()
        && ground.oracle.advance(&tick.from.pill, way).is_none()
}
