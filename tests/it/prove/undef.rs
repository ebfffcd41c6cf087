//! Undef, poison and `freeze` at three bits, against every way to fill them.
//!
//! The meaning here is worked out on sets of values, and shares nothing with the simulator.

use std::collections::BTreeSet;
use std::fmt::Write;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::is_proved;

const VALUES: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operand {
    Argument,
    Number(u8),
    Undef,
    Poison,
    Step(usize),
}

/// An operation and its operands, of which `freeze` takes the first. The last step is returned.
type Step = (&'static str, [Operand; 2]);

const OPERATIONS: [&str; 12] = [
    "add", "add nuw", "sub", "mul", "and", "or", "xor", "shl", "lshr", "select", "freeze", "freeze",
];

/// All that one use of a value may see. `None` is poison.
type Possible = BTreeSet<Option<u8>>;

fn apply(operation: &str, a: Option<u8>, b: Option<u8>) -> Option<u8> {
    let a = a?;
    let wide = match operation {
        // On the low bit of the first operand, the second or 5.
        "select" => {
            if a & 1 == 1 {
                b?
            } else {
                5
            }
        }
        "add" => a + b?,
        "add nuw" => Some(a + b?).filter(|&sum| sum < VALUES)?,
        "sub" => a.wrapping_sub(b?),
        "mul" => a * b?,
        "and" => a & b?,
        "or" => a | b?,
        "xor" => a ^ b?,
        "shl" => a << b.filter(|&by| by < 3)?,
        _ => a >> b.filter(|&by| by < 3)?,
    };
    Some(wide % VALUES)
}

/// What may be returned, over every choice of each `freeze` from `done.len()` on.
fn results(steps: &[Step], argument: u8, done: &[Possible]) -> Possible {
    let Some(&(operation, operands)) = steps.get(done.len()) else {
        return done[done.len() - 1].clone();
    };
    let anything = || (0..VALUES).map(Some).collect::<Possible>();
    let [a, b] = operands.map(|operand| match operand {
        Operand::Argument => [Some(argument)].into(),
        Operand::Number(number) => [Some(number)].into(),
        Operand::Undef => anything(),
        Operand::Poison => [None].into(),
        Operand::Step(index) => done[index].clone(),
    });
    let then = |value: Possible| results(steps, argument, &[done, &[value]].concat());
    if operation == "freeze" {
        let choices = if a.contains(&None) { anything() } else { a };
        return choices.into_iter().flat_map(|choice| then([choice].into())).collect();
    }
    then(a.iter().flat_map(|&a| b.iter().map(move |&b| apply(operation, a, b))).collect())
}

fn refines(before: &[Step], after: &[Step]) -> bool {
    (0..VALUES).all(|argument| {
        let [old, new] = [before, after].map(|steps| results(steps, argument, &[]));
        old.contains(&None) || new.is_subset(&old)
    })
}

fn text(steps: &[Step]) -> String {
    let mut text = String::new();
    for (index, (operation, operands)) in steps.iter().enumerate() {
        let [a, b] = operands.map(|operand| match operand {
            Operand::Argument => "%x".into(),
            Operand::Number(number) => number.to_string(),
            Operand::Undef => "undef".into(),
            Operand::Poison => "poison".into(),
            Operand::Step(index) => format!("%v{index}"),
        });
        match *operation {
            "freeze" => write!(text, "%v{index} = freeze i3 {a};"),
            "select" => write!(
                text,
                "%c{index} = trunc i3 {a} to i1; %v{index} = select i1 %c{index}, i3 {b}, i3 5;"
            ),
            _ => write!(text, "%v{index} = {operation} i3 {a}, {b};"),
        }
        .unwrap();
    }
    format!("{text} ret i3 %v{}", steps.len() - 1)
}

fn any_step(rng: &mut Xoshiro256PlusPlus, index: usize) -> Step {
    let operands = [(); 2].map(|()| match rng.random_range(0..12) {
        0..5 if index > 0 => {
            Operand::Step(rng.random_range(0..index).max(rng.random_range(0..index)))
        }
        0 | 5 | 6 => Operand::Argument,
        1 | 2 | 7 | 8 => Operand::Undef,
        9 if rng.random() => Operand::Poison,
        _ => Operand::Number(rng.random_range(0..VALUES)),
    });
    (OPERATIONS.choose(rng).unwrap(), operands)
}

#[test]
fn what_is_proved_holds_for_every_filling() {
    let cases = std::env::var("LANEDIFF_PROVER_CASES").map_or(4000, |it| it.parse().unwrap());
    let (rng, mut holding, mut proved) = (&mut Xoshiro256PlusPlus::seed_from_u64(0), 0, 0);
    for _ in 0..cases {
        let before = (0..rng.random_range(1..=4)).map(|it| any_step(rng, it)).collect::<Vec<_>>();
        let mut after = before[..rng.random_range(1..=before.len())].to_vec();
        let changed = rng.random_range(0..after.len());
        after[changed] = any_step(rng, changed);
        let (holds, [old, new]) = (refines(&before, &after), [&before, &after].map(|it| text(it)));
        let is_proved = is_proved("i3 (i3 %x)", &old, &new);
        assert!(holds || !is_proved, "{old}\n{new}");
        (holding, proved) = (holding + u32::from(holds), proved + u32::from(is_proved));
    }
    println!("of {cases} pairs, {holding} refine and {proved} are proved");
    assert!(proved * 2 > holding && holding * 5 < cases * 4);
}

#[test]
fn known_bits_do_not_make_every_value_between_them_possible() {
    // It is 0 or 3.
    let product = "%a = and i8 undef, 1; %b = mul i8 %a, 3; ret i8 %b";
    assert!(!is_proved("i8 ()", product, "ret i8 1"));
    assert!(is_proved("i8 ()", product, "ret i8 0"));
}

#[test]
fn each_use_of_undef_chooses_anew_and_a_freeze_chooses_once() {
    let twice = |value| format!("%u = {value}; %d = sub i8 %u, %u; ret i8 %d");
    assert!(!is_proved("i8 ()", "ret i8 0", &twice("or i8 undef, 0")));
    assert!(is_proved("i8 ()", "ret i8 0", &twice("freeze i8 undef")));
    assert!(!is_proved("i8 ()", &twice("freeze i8 undef"), "ret i8 1"));
}
