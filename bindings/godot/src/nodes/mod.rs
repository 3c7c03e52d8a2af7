//! The classes that Godot sees. Their doc comments are the editor's help.

mod lines;
mod motor;
mod mover;
mod moving;
