//! Any bytes give an error or a module, and a module reads back as it was printed.
#![no_main]

use lanediff::text::{Dialect, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match read("input", bytes) {
    Err(error) => assert!(error.to_string().starts_with("input")),
    Ok(module) => {
        let printed = module.to_string();
        assert_eq!(read("printed", printed.as_bytes()).unwrap().to_string(), printed);
        read("opaque", module.display(Dialect::Opaque).to_string().as_bytes()).unwrap();
    }
});
