//! The simulator, tested from outside: generated kernels must give the same defined bits here as
//! when `lli` compiles and runs them.
//!
//! `LANEDIFF_LLI_CASES=10000 cargo test --test it lli -- --nocapture` runs more of them, and
//! `LANEDIFF_LLI_FIRST` chooses where to start.

mod case;

use std::collections::BTreeMap;

use lanediff_simulator::exec::{Marks, is_nan, signed};

use crate::llvm_tools;
use case::{Case, Simulated, lane_bytes, program};

const QUICK_CASES: u64 = 60;
/// How many kernels share one start of `lli`.
const BATCH: usize = 100;

/// Describes the first lane for which all of `outputs` hold a value that the simulator rules out.
fn disagreement(lanes: &[Simulated<'_>], outputs: &[&[u8]]) -> Option<String> {
    let mut end = 0;
    lanes.iter().find_map(|Simulated { output, ty, index, cell, printed }| {
        let (size, width) = (lane_bytes(*ty), 8 * lane_bytes(*ty) as u32);
        end += size;
        let value = |bytes: &&[u8]| {
            bytes[end - size..end].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
        };
        let theirs: Vec<u64> = outputs.iter().map(value).collect();
        let agrees = |&theirs: &u64| {
            if cell.is_known() {
                cell.bits == theirs && *printed == signed(theirs, width).to_string()
            } else if ty.is_float() && cell.marks == Marks::NAN {
                is_nan(theirs, width)
            } else {
                cell.is_poison() || (cell.bits ^ theirs) & !cell.unknown == 0
            }
        };
        let place = format_args!("lane {index} of {ty} @{output}");
        (!theirs.iter().any(agrees))
            .then(|| format!("{place}: {theirs:x?} by lli, here {printed}, {cell:x?}"))
    })
}

/// LLVM 22's x86 code generator garbles some vectors of odd-width integers, such as a
/// `<12 x i52>` that a function returns. Inlining, and optimizing, are two ways around it,
/// though each may garble another lane.
const SECOND_OPINIONS: [&str; 2] = ["-passes=inline", "-passes=default<O2>"];

fn output_after(passes: &str, program: &str) -> Option<Vec<u8>> {
    let changed = llvm_tools::run("opt-22", &["-S", "-inline-threshold=100000", passes], program)?;
    let output = llvm_tools::run("lli-22", &[], &String::from_utf8_lossy(&changed.stdout))?;
    output.status.success().then_some(output.stdout)
}

#[derive(Debug, Default)]
struct Tally {
    agreed: usize,
    lanes: usize,
    defined_lanes: usize,
    defined_float_lanes: usize,
    /// The cases that were not compared, by reason.
    skipped: BTreeMap<String, Vec<u64>>,
    disagreements: Vec<String>,
}

impl Tally {
    fn run(&mut self, cases: &[Case]) {
        let output = llvm_tools::run("lli-22", &[], &program(cases)).unwrap();
        match cases {
            _ if output.status.success() => {
                let mut bytes = &output.stdout[..];
                for case in cases {
                    let sizes = case.outputs().map(|(_, ty)| lane_bytes(ty) * ty.lanes() as usize);
                    self.compare(case, bytes.split_off(..sizes.sum()).unwrap());
                }
                assert_eq!(bytes.len(), 0);
            }
            [case] => self.skip(case, "lli crashes".into()),
            _ => cases.chunks(cases.len().div_ceil(4)).for_each(|part| self.run(part)),
        }
    }

    fn skip(&mut self, case: &Case, reason: String) {
        self.skipped.entry(reason).or_default().push(case.number);
    }

    fn compare(&mut self, case: &Case, bytes: &[u8]) {
        let lanes = match case.simulate() {
            Ok(lanes) => lanes,
            Err(reason) => return self.skip(case, reason),
        };
        let Some(fault) = disagreement(&lanes, &[bytes]) else {
            let defined = lanes.iter().filter(|lane| lane.cell.is_known());
            self.agreed += 1;
            self.lanes += lanes.len();
            self.defined_lanes += defined.clone().count();
            self.defined_float_lanes += defined.filter(|lane| lane.ty.is_float()).count();
            return;
        };
        let program = program(std::slice::from_ref(case));
        let path = format!("{}/lli-{}.ll", env!("CARGO_TARGET_TMPDIR"), case.number);
        std::fs::write(&path, &program).unwrap();
        let others: Vec<_> =
            SECOND_OPINIONS.iter().filter_map(|passes| output_after(passes, &program)).collect();
        let opinions: Vec<_> = others.iter().map(Vec::as_slice).chain([bytes]).collect();
        if case.has_odd_lanes() && disagreement(&lanes, &opinions).is_none() {
            println!("{path}: {fault}; but that lane agrees after `opt`");
            self.skip(case, "lli contradicts itself, and once agrees with the simulator".into());
        } else {
            self.disagreements.push(format!("{path}: {fault}"));
        }
    }
}

#[test]
fn the_simulator_agrees_with_lli() {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let first = setting("LANEDIFF_LLI_FIRST").unwrap_or(0);
    let numbers =
        (first..first + setting("LANEDIFF_LLI_CASES").unwrap_or(QUICK_CASES)).collect::<Vec<_>>();
    let mut tally = Tally::default();
    for batch in numbers.chunks(BATCH) {
        tally.run(&batch.iter().copied().map(Case::new).collect::<Vec<_>>());
    }
    println!("{tally:?}");
    assert!(tally.disagreements.is_empty(), "{}", tally.disagreements.join("\n"));
    assert!(tally.agreed * 100 >= numbers.len() * 95, "too few kernels were compared");
    assert!(tally.defined_lanes * 100 >= tally.lanes * 80, "too few lanes were defined");
    assert!(tally.defined_float_lanes > 0);
}
