use alloc::vec::Vec;

use glam::Vec3;

use crate::character::Stepped;
use crate::crowd::{CrowdId, MemberId};
use crate::error::Error;
use crate::push::Shove;
use crate::sensors::{SensorEvent, SensorTracker};
use crate::stages::{Observer, Trace};

/// What happened to one character in the last step. A collider in it is the world's, or another character.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<Id> {
    /// Why it did not move, if its settings, controls or state were refused.
    pub error: Option<Error>,
    /// Its ground, its contacts, the wall beside it, and whether it landed or is stuck.
    pub stepped: Stepped<CrowdId<Id>>,
    /// How fast it really moved, relative to its ground. In a jam this is zero, whatever it wished.
    pub velocity: Vec3,
    /// The same through the world, with what its platform adds.
    pub world_velocity: Vec3,
    /// The radians by which its platform turned about its up. Add them to its facing.
    pub yaw: f32,
    /// The drop that its axis is over, while it still stands on the edge.
    pub ledge: Option<Ledge<CrowdId<Id>>>,
    /// Whether the motor began a jump.
    pub jumped: bool,
    /// What leaves no room for the size that it wishes.
    pub resize_blocker: Option<CrowdId<Id>>,
    /// The dynamic body that ran into it hardest, or rests on it.
    pub shove: Option<Shove<Id>>,
    /// The characters that it yields to and has pushed, was pushed by, or ended against.
    pub touched: Vec<MemberId>,
    /// How far [`smoothed_position`](Self::smoothed_position) is above the feet at the tick's end.
    pub stair_offset: f32,
    /// The smoothed position at the tick's start and end.
    pub(crate) shown: [Vec3; 2],
    pub(crate) triggers: SensorTracker<Id>,
    pub(crate) trace: Trace<CrowdId<Id>>,
}

/// An edge with a drop that is deeper than a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledge<Id> {
    /// Whose edge it is.
    pub collider: Id,
    /// Where the foot rests on it.
    pub point: Vec3,
    /// The level unit direction from there out over the drop.
    pub outward: Vec3,
    /// How far the character's axis is past the edge.
    pub overhang: f32,
}

impl<Id: Copy> Report<Id> {
    pub(crate) fn new(feet: Vec3) -> Self {
        Self {
            error: None,
            stepped: Stepped::new(false),
            velocity: Vec3::ZERO,
            world_velocity: Vec3::ZERO,
            yaw: 0.0,
            ledge: None,
            jumped: false,
            resize_blocker: None,
            shove: None,
            touched: Vec::new(),
            stair_offset: 0.0,
            shown: [feet; 2],
            triggers: SensorTracker::new(),
            trace: Trace::on(),
        }
    }

    /// Where to draw the feet, a share `alpha` of the way from the tick before to the last. Stairs are
    /// smoothed into a ramp, and a teleport is a cut.
    #[doc(alias = "interpolate")]
    pub fn smoothed_position(&self, alpha: f32) -> Vec3 {
        self.shown[0].lerp(self.shown[1], alpha)
    }

    /// The triggers that it is in, in the order entered.
    pub fn triggers(&self) -> &[Id] {
        self.triggers.inside()
    }

    /// The triggers that it entered and left, in order and at any speed.
    pub fn trigger_events(&self) -> &[SensorEvent<Id>] {
        self.triggers.events()
    }

    /// Shows the step's path and debug lines to `observer`.
    pub fn replay(&self, observer: &mut (impl Observer<CrowdId<Id>> + ?Sized)) {
        self.trace.replay(observer);
    }

    /// The report of a tick in which nothing happened. It keeps the ground.
    pub(crate) fn stop(&mut self, error: Option<Error>) {
        self.error = error;
        self.stepped = self.stepped.at_rest();
        (self.velocity, self.world_velocity, self.yaw) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        (self.jumped, self.shove, self.shown[0]) = (false, None, self.shown[1]);
        self.touched.clear();
        self.trace.clear();
        self.triggers.clear_events();
    }
}
