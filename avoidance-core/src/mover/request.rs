use glam::{DVec3, Vec3};

use crate::error::{self, Error};
use crate::stages::Config;

/// One move to make, for [`Mover::move_with`](crate::Mover::move_with).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub(crate) position: Vec3,
    goal: Goal,
    pub(super) anchor: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    By(Vec3),
    To(Vec3),
}

impl Request {
    /// From `position`, by `displacement`.
    pub const fn by(position: Vec3, displacement: Vec3) -> Self {
        Self {
            position,
            goal: Goal::By(displacement),
            anchor: None,
        }
    }

    /// From `position`, toward `target`.
    pub const fn to(position: Vec3, target: Vec3) -> Self {
        Self {
            position,
            goal: Goal::To(target),
            anchor: None,
        }
    }

    /// Gives [classic](Config::classic) mode its fall-back: where no repair holds, it goes halfway
    /// to `anchor`, if that point and the way there are clear. Other modes do not read it.
    #[must_use]
    pub const fn with_anchor(mut self, anchor: Vec3) -> Self {
        self.anchor = Some(anchor);
        self
    }

    /// Where the move starts.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// The way from the start to the [`target`](Self::target).
    pub fn displacement(&self) -> Vec3 {
        self.motion_from(self.position.as_dvec3()).as_vec3()
    }

    /// Where the move ends if nothing is in its way.
    pub fn target(&self) -> Vec3 {
        match self.goal {
            Goal::By(displacement) => self.position + displacement,
            Goal::To(target) => target,
        }
    }

    /// The point that [`with_anchor`](Self::with_anchor) gave.
    pub const fn anchor(&self) -> Option<Vec3> {
        self.anchor
    }

    /// The displacement that is left to make from `start`, where recovery put the capsule.
    #[inline]
    pub(super) fn motion_from(&self, start: DVec3) -> DVec3 {
        match self.goal {
            Goal::By(displacement) => displacement.as_dvec3(),
            Goal::To(target) => target.as_dvec3() - start,
        }
    }

    #[inline]
    pub(super) fn validate(&self, config: &Config) -> Result<(), Error> {
        config.check_range("position", self.position)?;
        match self.goal {
            Goal::By(displacement) => {
                error::finite_vector("displacement", displacement)?;
                config.check_range("position + displacement", self.position + displacement)?;
            }
            Goal::To(target) => config.check_range("target", target)?,
        }
        (self.anchor).map_or(Ok(()), |anchor| config.check_range("anchor", anchor))
    }
}
