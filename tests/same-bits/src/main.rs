//! Prints the hash of each golden walk, on the parry world and on rapier's.

#[path = "../../tests/golden/walk/mod.rs"]
#[expect(dead_code, reason = "only the golden test asks what a walk met")]
mod walk;

fn main() {
    std::panic::set_hook(Box::new(|panic| print_line(&panic.to_string())));
    for section in walk::sections() {
        print_line(&section.line(&section.play_on_both()));
    }
}

#[cfg(not(target_family = "wasm"))]
fn print_line(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "bare wasm has no output but an import")]
fn print_line(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn write_byte(byte: u8);
    }
    line.bytes().for_each(|byte| write_byte(byte));
    write_byte(b'\n');
}
