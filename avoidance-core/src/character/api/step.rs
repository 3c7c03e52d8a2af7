//! A step: it checks the input, focuses the world, and runs a tick.

use glam::{DVec3, Vec3};

use super::definition::Character;
use crate::character::budget::Budget;
use crate::character::context::CharacterContext;
use crate::character::data::{
    CharacterConfig, CharacterState, ContactRules, Input, Interlude, Stepped,
};
use crate::character::ride::Movers;
use crate::character::tick::Tick;
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::stages::{MoveContext, Observer, focused};
use crate::tolerances::NO_RISE;

impl Character {
    /// The velocity of `state` with the rise or fall of the slope that it walks on, for animation and for
    /// launching it. Off the ground, and when it slides, this is the state's own velocity.
    pub fn velocity_along_ground(&self, state: &CharacterState) -> Vec3 {
        self.along_ground(state, state.velocity)
    }

    /// The true velocity of a walk at `velocity`, if that is level and `state` stands.
    fn along_ground(&self, state: &CharacterState, velocity: Vec3) -> Vec3 {
        let (up, level) = (state.up.as_dvec3(), velocity.as_dvec3());
        let is_level = level.dot(up).abs() <= NO_RISE * level.length();
        let slope = (state.ground).filter(|it| is_level && !it.is_tangent(level));
        slope.map_or(velocity, |ground| {
            let share = match self.config.constant_ground_speed {
                true => ground.level_share(level, up),
                false => 1.0,
            };
            ground.along(level * share, up).as_vec3()
        })
    }

    /// Moves `state` through one tick of `input`. Move the world's platforms first.
    ///
    /// # Errors
    ///
    /// As [`step_with`](Self::step_with).
    #[inline]
    pub fn step<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
    ) -> Result<Stepped<W::ColliderId>, Error> {
        self.step_with(world, state, input, &mut ())
    }

    /// Makes a [`step`](Self::step), and shows it to `observer`.
    ///
    /// # Errors
    ///
    /// A value that is not finite, a negative time step, gravity or jump, an up of no length, or a
    /// start or target out of range. `state` is then as it was.
    pub fn step_with<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
        observer: &mut (impl Observer<W::ColliderId> + ?Sized),
    ) -> Result<Stepped<W::ColliderId>, Error> {
        self.run(world, state, input, None, observer)
    }

    /// Makes a [`step`](Self::step) in which `rules` say what each surface is. Pass `&mut ()` for no
    /// observer.
    ///
    /// # Errors
    ///
    /// As [`step_with`](Self::step_with), or a response whose slope limit or velocity is out of range.
    pub fn step_with_rules<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
        rules: &impl ContactRules<W::ColliderId>,
        observer: &mut (impl Observer<W::ColliderId> + ?Sized),
    ) -> Result<Stepped<W::ColliderId>, Error> {
        self.run(world, state, input, Some(rules), observer)
    }

    #[inline]
    pub(crate) fn run<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        asked: Input,
        hook: Option<&dyn ContactRules<W::ColliderId>>,
        observer: &mut (impl Observer<W::ColliderId> + ?Sized),
    ) -> Result<Stepped<W::ColliderId>, Error> {
        self.validate(state)?;
        asked.validate()?;
        let (before, up) = (*state, asked.up_for(state)?);
        let turned = (up != before.up).then(|| self.turned(&before, up));
        let start = turned.as_ref().unwrap_or(&before);
        let input = asked.map_momentum(|velocity| self.along_ground(start, velocity));
        let input = input.with_snap_in_crease(start);
        let config = self.config_for(&input);
        let up = start.up.as_dvec3().normalize();
        let travel = self.travel(start, &input, up)?;
        let capsule = start.rounded_capsule(self.radius);
        let mut stepped = Stepped::new(state.is_grounded());
        if let Some(turned) = turned {
            *state = turned;
        }
        // On the web, size counts: one copy of the tick then serves every type of observer.
        #[cfg(target_family = "wasm")]
        let observer: &mut dyn Observer<_> = &mut crate::stages::BorrowedObserver(observer);
        let (budget, mut refused) = (&Budget::default(), None);
        let world = budget.meter(world);
        focused(&world, &capsule, &self.config.mover, travel, &mut |near| {
            refused = self.under_rules(
                near,
                hook.map(|hook| (hook, &before, &asked)),
                // Its frame is large, and would else be on the stack twice under rules.
                #[inline(never)]
                |near, rules| {
                    let mover = MoveContext::new(near, capsule, &self.config.mover);
                    let mut context = CharacterContext::new(mover, up, &config, self.cos_max_slope);
                    (context.rules, context.budget) = (rules, Some(budget));
                    let mut movers = Movers::none(state, input.dt);
                    context.find_movers(&world, &mut movers, state);
                    Tick::new(&context, &mut stepped, observer, movers.start)
                        .run(state, &input, &movers);
                },
            );
        });
        // A platform or a way out can take it past the range, where the next step would refuse it.
        let in_range = (self.config.mover).check_range("the new position", state.position);
        refused
            .map_or(in_range, Err)
            .inspect_err(|_| *state = before)?;
        state.interlude = Interlude::after(before.interlude, &input, before.is_grounded());
        Ok(stepped)
    }

    /// Whether a step would take the walk `input` from the sound `state`.
    #[cfg(feature = "alloc")]
    pub(crate) fn admits(&self, state: &CharacterState, input: &Input) -> bool {
        let up = state.up.as_dvec3().normalize();
        input.validate().is_ok() && self.travel(state, input, up).is_ok()
    }

    /// The settings that hold on the tick of `input`.
    #[inline]
    fn config_for(&self, input: &Input) -> CharacterConfig {
        let mut config = self.config;
        if input.is_sliding() {
            (config.max_drop, config.flat_foot) = (None, false);
        } else if !input.snaps() {
            // So little still follows an even slope down.
            config.snap = config.snap.min(config.mover.tolerance);
        }
        config
    }

    /// Where the tick is likely to take `state`. Refuses one that could leave the range.
    #[inline]
    fn travel(&self, state: &CharacterState, input: &Input, up: DVec3) -> Result<Vec3, Error> {
        let frame = state.inherited.as_dvec3();
        let frame_rise = if state.is_grounded() {
            0.0
        } else {
            frame.dot(up)
        };
        let wish = input.split(up, Some(self.config.mover.tolerance.into()), frame_rise);
        let stride = wish.stride + frame * f64::from(input.dt);
        let travel = (stride + up * wish.rise).as_vec3();
        let target = state.position + travel;
        (self.config.mover).check_range("position + displacement", target)?;
        let stays_down = state.is_grounded() && !wish.rises() && !input.is_sliding();
        Ok(if stays_down { stride.as_vec3() } else { travel })
    }
}
