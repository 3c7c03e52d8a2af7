//! Steps controllers on many threads, with the results that they would have one after another.
//!
//! Each first steps among the others as they stood at the start of the tick. That early step is right if it
//! looked nowhere near one that moves before it, at that one's old place or its new one. Any other is made
//! again in its turn.

use avoidance_core::{Error, JobSystem, glam};

use super::active::ActiveController;
use super::controller_step::{Asked, ControllerStep, Report, StepResult, Surroundings};
use super::footprint::Footprint;
use super::movement::Controllers;
use super::tasks::Pool;

/// What is added to each side of a footprint for rounding, as a share of the radius.
const MARGIN: f32 = 0.1;

type Bounds = (glam::Vec3, glam::Vec3);

/// One for each controller that does not yield, in their order. Only the allocations last.
#[derive(Default)]
pub(super) struct EarlySteps(Vec<EarlyStep>);

#[derive(Default)]
pub(super) struct EarlyStep {
    /// Among the active controllers.
    pub index: usize,
    pub report: Report,
    asked: Option<Asked>,
    /// With where it looked. `None` if it must wait for its turn.
    stepped: Option<(Result<StepResult, Error>, Bounds)>,
}

impl EarlySteps {
    pub fn make(
        &mut self,
        pool: &Pool,
        entries: &[ActiveController],
        around: Surroundings,
        controllers: &mut Controllers,
    ) {
        let blocking = || (0..entries.len()).filter(|&it| entries[it].yielding.is_none());
        self.0.resize_with(blocking().count(), EarlyStep::default);
        for (step, index) in self.0.iter_mut().zip(blocking()) {
            (step.index, step.asked) = (index, controllers.ask(&entries[index]));
        }
        pool.for_each(&mut self.0, |_, step| {
            step.stepped = step.attempt(entries, around)
        });
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut EarlyStep> {
        self.0.iter_mut()
    }
}

impl EarlyStep {
    fn attempt(
        &mut self,
        entries: &[ActiveController],
        around: Surroundings,
    ) -> Option<(Result<StepResult, Error>, Bounds)> {
        let (asked, entry) = (self.asked.as_ref()?, &entries[self.index]);
        let start = around.crowd.get(entry.member)?.bounds();
        // The footprint leaves out the search for room to grow.
        if asked.resizes(&entry.capsule.local) || self.depends_on_another(start, entries, around) {
            return None;
        }
        let footprint = Footprint::new(start);
        let stepped =
            ControllerStep::run_alone(asked, entry, around, Some(&footprint), &mut self.report);
        let bounds = footprint.bounds();
        (!self.depends_on_another(bounds, entries, around)).then_some((stepped, bounds))
    }

    /// The true step, once all that come before it have been stored.
    pub fn confirm(
        &mut self,
        entries: &[ActiveController],
        around: Surroundings,
    ) -> Option<Result<StepResult, Error>> {
        if let Some((stepped, bounds)) = self.stepped.take()
            && !self.depends_on_another(bounds, entries, around)
        {
            return Some(stepped);
        }
        self.report.trace.clear();
        let (asked, entry) = (self.asked.as_ref()?, &entries[self.index]);
        Some(ControllerStep::run_alone(
            asked,
            entry,
            around,
            None,
            &mut self.report,
        ))
    }

    /// Whether a controller that blocks it and moves before it is now in the box of `bounds`.
    fn depends_on_another(
        &self,
        (min, max): Bounds,
        entries: &[ActiveController],
        around: Surroundings,
    ) -> bool {
        let (entry, mut is_found) = (&entries[self.index], false);
        let margin = MARGIN * entry.capsule.local.radius;
        let searched = around.crowd.in_box(min - margin, max + margin, |other| {
            is_found |= other.index() < self.index
                && around.members.block_each_other(other, entry.member)
                && entries[other.index()].yielding.is_none();
        });
        is_found || searched.is_err()
    }
}
