//! Gives any bytes to the readers, which must not panic. Run it with `cargo fuzz run -s none readers`.

#![no_main]

use graphkin_io::{EdgeOptions, describe, read_embedding, read_events, read_sheet};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, options) =
        (std::env::temp_dir().join(format!("graphkin-fuzz-{}", std::process::id())), EdgeOptions::default());
    std::fs::write(&path, bytes).unwrap();
    drop((describe(&path, &options), read_events(&path, &options), read_embedding(&path), read_sheet(&path)));
});
