//! All of one character, and the parts of its step that a crowd's step shares.

use avoidance_parry::glam::Vec3;
use avoidance_parry::{
    CharacterState, ColliderHandle, Controls, Error, Hit, Input, MotorState, Status, Stepped,
};

use crate::exchange::{Reader, Writer};
use crate::settings::Settings;
use crate::watcher::Watcher;
use crate::world::RawWorld;

/// What the game asks of one tick.
#[derive(Clone, Copy, Default)]
pub struct Command {
    /// If there is one, it takes the place of the motor.
    velocity: Option<Vec3>,
    controls: Controls,
    up: Option<Vec3>,
    dt: f32,
}

impl Command {
    pub fn read(reader: &mut Reader) -> Self {
        Self {
            velocity: reader.optional(Reader::vector),
            controls: Controls::new(reader.optional(Reader::vector).unwrap_or_default())
                .with_jump(reader.flag())
                .with_slide(reader.flag())
                .with_grip(reader.optional(Reader::number).unwrap_or(1.0)),
            up: reader.optional(Reader::vector),
            dt: reader.number(),
        }
    }
}

/// A tick's input, with the motor's state after it, which counts only if the step works.
#[derive(Clone, Copy)]
pub struct Plan {
    pub input: Input,
    motor_state: MotorState,
    jumps: bool,
}

pub struct Walker {
    pub settings: Settings,
    pub state: CharacterState,
    pub motor_state: MotorState,
    pub command: Command,
    pub watcher: Watcher,
}

impl Walker {
    pub fn plan(&self) -> Result<Plan, Error> {
        let Command {
            velocity,
            controls,
            up,
            dt,
        } = self.command;
        let mut motor_state = self.motor_state;
        let input = match velocity {
            Some(velocity) => Input::velocity(velocity, dt),
            None => (self.settings.motor).input(&mut motor_state, &self.state, controls, dt)?,
        };
        Ok(Plan {
            input: up.map_or(input, |up| input.with_up(up)),
            motor_state,
            jumps: velocity.is_none() && motor_state.jumped(),
        })
    }

    /// Steps a copy of the state, under the watcher's eye.
    pub fn try_step(
        &mut self,
        world: &RawWorld,
        plan: &Plan,
    ) -> Result<(CharacterState, Stepped<ColliderHandle>), Error> {
        let (settings, mut state) = (&self.settings, self.state);
        (self.watcher).begin(world, state.position(), settings.has_debug_lines);
        let view = world.view(settings.mask);
        let stepped =
            (settings.character).step_with(&view, &mut state, plan.input, &mut self.watcher)?;
        Ok((state, stepped))
    }

    /// Takes `state` as the end of the planned step, and writes the report.
    pub fn finish_step(
        &mut self,
        world: &RawWorld,
        plan: &Plan,
        state: CharacterState,
        stepped: &Stepped<ColliderHandle>,
    ) -> Result<(), Error> {
        let capsule = self.settings.character.capsule(&state);
        (self.watcher).finish(world, self.settings.mask, &capsule, plan.input.dt())?;
        (self.state, self.motor_state) = (state, plan.motor_state);
        let mut writer = self.write_state();
        writer.number(plan.jumps);
        write_stepped(&mut writer, world, stepped);
        self.watcher.write(&mut writer);
        Ok(())
    }

    pub fn write_state(&self) -> Writer {
        let (mut writer, state) = (Writer::default(), &self.state);
        writer.vector(state.position());
        writer.vector(state.velocity());
        writer.vector(state.inherited_velocity());
        writer.vector(state.up());
        writer.number(state.height());
        writer.number(state.is_grounded());
        writer
    }
}

fn write_stepped(writer: &mut Writer, world: &RawWorld, stepped: &Stepped<ColliderHandle>) {
    writer.number(stepped.landed());
    writer.number(stepped.left_ground());
    writer.number(stepped.hit_ceiling());
    writer.number(matches!(stepped.status(), Status::Stuck { .. }));
    writer.number(stepped.impact_speed());
    writer.number(stepped.step_height());
    writer.numbers(&stepped.turn().to_array());
    writer.optional(stepped.pushed_by(), |writer, it| {
        world.write_hit(
            writer,
            &Hit::new(it.collider, it.depth, it.point, it.normal),
        );
    });
    writer.optional(stepped.ground().contact(), |writer, it| {
        world.write_contact(writer, &it)
    });
    writer.list(stepped.contacts(), |writer, it| {
        world.write_contact(writer, it)
    });
}
