//! Reads an input log as JSON from standard input, and plays it as a native server would: through the Rust
//! library alone, with none of the bindings. Prints each character's saved state after each tick, in hex.

mod log;

use std::error::Error;
use std::io::{BufWriter, Write, stdin, stdout};

use avoidance_parry::{
    Character, CharacterConfig, Collider, Controls, CrowdMember, Motor, MotorState, World,
    YieldingCrowd,
};

use crate::log::{Command, Log, Person};

type Failure = Box<dyn Error>;

fn main() -> Result<(), Failure> {
    let log: Log = serde_json::from_reader(stdin().lock())?;
    let mut world = World::new();
    let mut handles = Vec::new();
    for entry in &log.colliders {
        let collider = Collider::new(entry.shape.build()?)
            .with_position(entry.position)
            .with_rotation(entry.rotation);
        handles.push(world.insert(collider)?);
    }
    let mut people: Vec<_> = log.people.iter().map(spawn).collect::<Result<_, _>>()?;
    let mut motors = vec![MotorState::default(); people.len()];
    let mut crowd = YieldingCrowd::new();
    let mut output = BufWriter::new(stdout().lock());

    for tick in &log.ticks {
        for to in &tick.moves {
            world.move_to(handles[to.collider], to.position, to.rotation, tick.dt)?;
        }
        for ((person, motor), command) in people.iter_mut().zip(&mut motors).zip(&tick.commands) {
            obey(&world, person, motor, command, tick.dt)?;
        }
        let (loners, members) = people.split_at_mut(log.loners);
        for loner in loners {
            (loner.character).step(&world, &mut loner.state, loner.input)?;
        }
        crowd.step(members, |_, _| &world);
        for (person, motor) in people.iter().zip(&motors) {
            for byte in postcard::to_allocvec(&(person.state, motor))? {
                write!(output, "{byte:02x}")?;
            }
            writeln!(output)?;
        }
    }
    Ok(output.flush()?)
}

fn spawn(person: &Person) -> Result<CrowdMember, Failure> {
    let character = Character::new(person.radius, person.height, CharacterConfig::default())?;
    Ok(CrowdMember::new(character, character.spawn(person.position)).with_mass(person.mass))
}

fn obey(
    world: &World,
    person: &mut CrowdMember,
    motor: &mut MotorState,
    command: &Command,
    dt: f32,
) -> Result<(), Failure> {
    if let Some(height) = command.height {
        let _ = person.character.resize(world, &mut person.state, height)?;
    }
    if let Some(velocity) = command.knock_back {
        motor.knock_back(velocity, 0.25);
    }
    let controls = Controls::new(command.stick)
        .with_jump(command.jump)
        .with_slide(command.slide);
    person.input = Motor::default().input(motor, &person.state, controls, dt)?;
    Ok(())
}
