//! The parts of the `avoid` tool, which checks levels and plays scenes. Games do not depend on this
//! crate, and neither do ports.
//!
//! | To | Use |
//! |---|---|
//! | read a glTF or OBJ level, or a scene that names one | [`level`] |
//! | find where a player is caught or falls out | [`pits`] |
//! | draw a played scene | [`picture`] |
//! | offer the tool's commands in a program | [`commands`] |

pub mod commands;
pub mod level;
pub mod picture;
pub mod pits;
