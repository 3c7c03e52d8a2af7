//! What scenes cannot say of an action game: the motor, questions, sensors, pieces and corrections.
//! Right values come from mechanics and geometry.

#[path = "../common/engines.rs"]
mod engines;

mod motor;
mod pieces;
mod questions;
mod rig;
mod sensors;
