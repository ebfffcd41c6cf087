//! Compares how far our passes and Intel's optimize the same kernels.
//!
//!     cargo bench --bench intel -- [--cases N] [--seed N] [--show N] [PASS]…

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use lanediff::check::CheckOptions;
use lanediff::ir::{Function, Inst, Module};
use lanediff::subject::{IgcOptions, Runner};
use lanediff::{Campaign, Subject};

const PASSES: [(&str, &str); 4] = [
    ("collapse", "GenXRegionCollapsing"),
    ("constants", "GenXPostLegalization"),
    ("simdcf", "GenXEarlySimdCFConformance"),
    ("simplify", "igc-shuffle-simplification"),
];

/// Enough inputs that a kernel which Intel's pass gets wrong seldom counts as right.
const INPUTS: u32 = 16;

#[derive(Parser)]
struct Options {
    /// Our passes to compare; all by default.
    passes: Vec<String>,
    /// How many kernels each pass gets.
    #[arg(long, default_value_t = 10_000)]
    cases: u64,
    /// Chooses the kernels.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// List this many of the cases in which ours falls furthest behind.
    #[arg(long, default_value_t = 0)]
    show: usize,
    /// The folder of libigc.so.1.
    #[arg(long)]
    igc_lib: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// The instructions that one pass leaves of a kernel.
#[derive(Clone, Copy, Default)]
struct Left {
    all: usize,
    /// Those that an effect depends on.
    live: usize,
}

impl Left {
    fn in_module(module: &Module) -> Self {
        Self { all: module.instruction_count(), live: module.functions.values().map(live).sum() }
    }

    fn sum(all: impl Iterator<Item = Self>) -> Self {
        all.fold(Self::default(), |a, b| Self { all: a.all + b.all, live: a.live + b.live })
    }
}

fn live(function: &Function) -> usize {
    let mut pending: Vec<Inst> =
        function.all_insts().filter(|&it| function.has_side_effects(it)).collect();
    let mut seen = std::collections::HashSet::new();
    while let Some(inst) = pending.pop() {
        if seen.insert(inst) {
            pending.extend(function.operands(inst).iter().filter_map(|it| it.as_inst()));
        }
    }
    seen.len()
}

struct Row {
    case: u64,
    ours: Left,
    intels: Left,
}

/// A row for each kernel that Intel's pass gets right.
fn compare(options: &Options, ours: &str, intels: &str) -> Result<Vec<Row>> {
    let (worker, library) = (env!("CARGO_BIN_EXE_lanediff").into(), options.igc_lib.clone());
    let intels = Subject::igc(&IgcOptions { worker, library, ..IgcOptions::new(intels) })?;
    let campaign = Campaign { seed: options.seed, ..Campaign::new(Subject::built_in(ours)?) };
    let (mut ours, mut intels) = (Runner::new(&campaign.subject), Runner::new(&intels));
    let mut rows = Vec::new();
    for case in 0..options.cases {
        let kernel = campaign.kernel(case);
        let check = CheckOptions { inputs: INPUTS, ..campaign.check_options(case) };
        let trial = intels.screen_many(&[(&kernel, &check)]).remove(0);
        if trial.outcome.agrees() {
            let intels = Left::in_module(trial.output.as_ref().unwrap_or(&kernel));
            rows.push(Row { case, ours: Left::in_module(&ours.optimize(kernel, &check)?), intels });
        }
    }
    Ok(rows)
}

fn main() -> Result<()> {
    let options = Options::parse();
    let is_known = |name: &String| PASSES.iter().any(|pass| pass.0 == name);
    ensure!(options.passes.iter().all(is_known), "the passes are {:?}", PASSES.map(|it| it.0));
    println!(
        "{:<10} {:>8} {:>9} {:>9} {:>10} {:>13} {:>6} {:>6}",
        "pass", "kernels", "ours", "Intel's", "ours live", "Intel's live", "fewer", "more"
    );
    let mut is_behind = false;
    for (pass, intels) in PASSES {
        if !options.passes.is_empty() && !options.passes.iter().any(|it| it == pass) {
            continue;
        }
        let mut rows = compare(&options, pass, intels)?;
        let ours = Left::sum(rows.iter().map(|row| row.ours));
        let intels = Left::sum(rows.iter().map(|row| row.intels));
        let fewer = rows.iter().filter(|row| row.ours.all < row.intels.all).count();
        let more = rows.iter().filter(|row| row.ours.all > row.intels.all).count();
        println!(
            "{pass:<10} {:>8} {:>9} {:>9} {:>10} {:>13} {fewer:>6} {more:>6}",
            rows.len(),
            ours.all,
            intels.all,
            ours.live,
            intels.live
        );
        is_behind |= ours.all > intels.all;
        rows.sort_by_key(|row| Reverse(row.ours.all as i64 - row.intels.all as i64));
        for Row { case, ours, intels } in rows.iter().take(options.show.min(more)) {
            println!("  case {case}: ours leaves {}, Intel's {}", ours.all, intels.all);
        }
    }
    ensure!(!is_behind, "one of our passes leaves more instructions than Intel's");
    Ok(())
}
