//! `avoidance-bindgen MODULE.wasm FOLDER` trims the module, and writes it with its glue and types.
//!
//! wasm-bindgen's own command must have the very version of its library, and takes minutes to install.

mod order;
mod traps;
mod trim;

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: avoidance-bindgen MODULE.wasm FOLDER".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("raw")
        .web(true)?
        .typescript(true)
        // The package carries the module inside a script, so bundlers must not look for a file.
        .omit_default_module_path(true)
        .generate_output()?;
    traps::trap_dead_ends(output.wasm_mut());
    traps::erase_panic_locations(output.wasm_mut());
    trim::drop_unused_shape_methods(output.wasm_mut());
    order::number_by_likeness(output.wasm_mut());
    Ok(output.emit(folder)?)
}
