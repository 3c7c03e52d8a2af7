//! What scenes cannot say of an action game: the motor, questions, sensors, pieces and corrections.
//! Right values come from mechanics and geometry.

#[path = "../common/engines.rs"]
mod engines;

mod corrections;
mod motor;
mod pieces;
mod pipes;
mod questions;
mod rig;
mod rules;
mod sensors;
