//! Bad input gets an error that points at it, and never a panic.

use lanediff::text::Cause;
use lanediff_simulator::text::{self, Dialect};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{OPAQUE, TYPED, read};

#[test]
fn a_syntax_error_shows_the_place_and_the_line() {
    let error = read("define void @f() {\n  %x = ad i32 1, 2\n}").unwrap_err();
    let expected = "k.ll:2:8: expected an instruction, found `ad`
  |
2 |   %x = ad i32 1, 2
  |        ^^";
    assert_eq!(error.to_string(), expected);
    assert_eq!(error.cause(), Cause::Syntax);
}

#[test]
fn a_verifier_error_shows_the_instruction() {
    let error = read("define void @f() {\r\n\t%x = zext i32 1 to i8\r\n ret void }").unwrap_err();
    assert_eq!((error.line(), error.column()), (2, 2));
    assert_eq!(error.message(), "cannot `zext` `i32` to `i8`");
    assert!(
        error.cause() == Cause::InvalidIr && error.to_string().contains("%x = zext i32 1 to i8")
    );
}

#[test]
fn every_kind_of_line_end_gives_the_same_module_and_the_same_places() {
    for end in ["\r\n", "\r"] {
        for source in [OPAQUE, TYPED] {
            let saved = read(&source.replace('\n', end)).unwrap();
            assert_eq!(saved.to_string(), read(source).unwrap().to_string());
        }
        let error = read(&"; a\n\ndefine void @f() {\n  ad\n}".replace('\n', end)).unwrap_err();
        assert_eq!((error.line(), error.column()), (4, 3));
    }
}

#[test]
fn bad_modules_are_explained() {
    for (source, message) in [
        ("define void @f() {", "found the end of the file"),
        ("@s = global [1 x i8] c\"a", "never closed"),
        ("@s = global [2 x i8] c\"a\"", "found one of `[1 x i8]`"),
        ("@g = global float 0.1", "`0.1` is not exactly a `float`"),
        ("@g = global i8 1.0", "expected a value of type `i8`"),
        ("@g = global <2 x i8> <i8 1>", "has 2 elements, but this constant has 1"),
        ("@g = global <2 x i8> <i8 1, i16 1>", "found one of `i16`"),
        ("@g = global i8 0, poison", "a property of a global"),
        ("@g = global i8 0, align 3", "power of two"),
        ("@g = global i8 0\ndeclare void @g()", "`@g` is defined twice"),
        ("@g = global ptr @h", "`@h` is neither defined nor declared"),
        ("@g = global i8 0\n@h = global i16* @g", "holds `i8`, but is used as `i16*`"),
        ("@g = addrspace(1) global i8 0\n@h = global ptr @g", "is in address space 1"),
        ("@g = global i8 zext (i16 1 to i8)", "cannot `zext`"),
        ("@g = external global %t", "unknown type `%t`"),
        ("%t = type { %u* }", "unknown type `%u`"),
        ("%t = type { [1 x %t] }", "contains itself"),
        ("@g = external global <0 x i8>", "only 1 to 65536 lanes"),
        ("@g = external global <4000000000 x i8>", "only 1 to 65536 lanes"),
        ("@g = external global i99999999", "only 1 to 65536 bits"),
        ("@g = external global <vscale x 2 x i8>", "scalable vectors are not supported"),
        ("!0 = !{!1}", "unknown node `!1`"),
        ("!0 = !{i8 %x}", "outside a function"),
        ("target datalayout = \"p:x\"", "malformed data layout"),
        ("declare void @f(void)", "a parameter cannot be `void`"),
        ("é", "found `é`"),
        ("\x1b[1mdefine void @f()", "a terminal colour code"),
    ] {
        let error = read(source).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn other_formats_name_their_converter() {
    for (bytes, tool) in [
        (&b"BC\xC0\xDE\x35\x14"[..], "llvm-dis"),
        (b"\x03\x02\x23\x07\x00\x01", "llvm-spirv -r"),
        (b"\xFF\xFE;\x00", "iconv"),
    ] {
        assert!(text::read("k", bytes).unwrap_err().message().contains(tool));
    }
}

#[test]
fn a_zero_byte_means_a_binary_file_unless_it_is_in_a_string() {
    assert!(read("\x7fELF\x02\x01\0").unwrap_err().message().contains("binary"));
    read("target triple = \"a\0b\"").unwrap();
}

#[test]
fn a_quoted_attribute_of_a_global_is_not_its_section() {
    read(&read("@g = global i8 0 \"section\"").unwrap().to_string()).unwrap();
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |text: &str| text.repeat(100_000);
    let chain = |body: fn(usize) -> String| {
        let lines: Vec<_> = (1..2000).map(|n| format!("%t{n} = type {}", body(n - 1))).collect();
        format!("%t0 = type {{}}\n{}", lines.join("\n"))
    };
    for source in [
        format!("@g = global {}", deep("[1 x ")),
        format!("@g = global i8{}", deep("*")),
        format!("@g = global i8 {}", deep("add (i8 ")),
        format!("!0 = {}", deep("!{")),
        format!("!0 = !{{{}", deep("metadata ")),
        chain(|n| format!("{{ %t{n} }}")),
        chain(|n| format!("{{ %t{n}, %t{n} }}")),
        chain(|n| format!("[1 x %t{n}]")),
        chain(|n| format!("%t{n}*")),
    ] {
        let error = read(&source).unwrap_err();
        assert!(error.message().contains("deep"), "{error}");
        assert!(error.to_string().len() < 1000);
    }
}

#[test]
fn damaged_text_never_panics_and_what_verifies_reads_back() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut accepted = 0;
    for source in [OPAQUE, TYPED] {
        let words: Vec<_> = source.split_inclusive([' ', '\n', '(', ')', ',']).collect();
        for _ in 0..1500 {
            let mut damaged = words.clone();
            let at = rng.random_range(0..words.len());
            match rng.random_range(0..8) {
                0 => damaged.truncate(at),
                1 | 2 => damaged[at] = "",
                _ => damaged[at] = words.choose(&mut rng).unwrap(),
            }
            let damaged = damaged.concat();
            let printed = text::parse(&damaged)
                .map(|module| (module.to_string(), module.display(Dialect::Typed).to_string()));
            match read(&damaged) {
                Ok(_) => accepted += read(&printed.unwrap().0).map(|_| 1).unwrap(),
                Err(error) => assert!(error.to_string().starts_with("k.ll:")),
            }
        }
    }
    assert!((100..2000).contains(&accepted), "{accepted}");
}
