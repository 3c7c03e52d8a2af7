//! Brief losses of the ground. They break no clause, but each restarts a game's animation.

use super::tick::Tick;

/// About as long as a fall by the default `snap` takes, in seconds.
const BRIEF: f64 = 0.2;

/// The flight since the ground was lost, if no input asked for it.
#[derive(Default)]
pub(super) struct Flicker(Option<Loss>);

#[derive(Default)]
struct Loss {
    seconds: f64,
    rise: f64,
}

impl Flicker {
    /// Whether this tick ends a brief loss. A drop of over `snap` is a real fall, however short.
    pub fn ends(&mut self, tick: &Tick) -> bool {
        let (ground, loss) = (&tick.ground, self.0.take());
        let is_asked_for = tick.step.is_launched || tick.step.slide.is_some() || ground.snap == 0.0;
        let begins = tick.was_grounded && !tick.is_grounded && !tick.rises;
        let loss = loss.or(begins.then(Loss::default));
        let Some(mut loss) = loss.filter(|_| !is_asked_for) else {
            return false;
        };
        loss.rise += tick.rise();
        if tick.is_grounded {
            return loss.rise.abs() <= ground.snap;
        }
        loss.seconds += f64::from(tick.step.dt);
        self.0 = (loss.seconds <= BRIEF).then_some(loss);
        false
    }
}
