//! Writes each pass's seeds into `fuzz/corpus/`: a few inputs that together fire all its rules.
//!
//!     cargo run --release --example fuzz_seeds
//!
//! Bytes mean other kernels once the generator changes, so run it again then.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::Path;

use lanediff::Subject;
use lanediff::fuzzing::Case;
use lanediff::passes::BUILT_IN;
use lanediff::subject::Runner;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

const CANDIDATES: usize = 2000;
const CANDIDATE_BYTES: usize = 4096;
const PREFIX: &str = "seed-";

struct Candidate {
    bytes: Vec<u8>,
    /// Positions in [`Subject::rules`].
    fired: BTreeSet<usize>,
}

fn candidates(subject: &Subject<'_>) -> Vec<Candidate> {
    let (mut random, mut runner) = (Xoshiro256PlusPlus::seed_from_u64(0), Runner::new(subject));
    let draw = |_| {
        let mut bytes = vec![0; CANDIDATE_BYTES];
        random.fill_bytes(&mut bytes);
        let (kernel, options) = Case(&bytes).decode(subject);
        runner.optimize(kernel, &options).expect("built-in passes take generated kernels");
        let fired = runner.fired().iter().enumerate().filter(|(_, count)| **count > 0);
        Candidate { bytes, fired: fired.map(|(rule, _)| rule).collect() }
    };
    (0..CANDIDATES).map(draw).collect()
}

/// Greedily, the candidates that fire every rule that any does.
fn cover(candidates: &[Candidate]) -> Vec<&Candidate> {
    let (mut chosen, mut fired) = (Vec::new(), BTreeSet::new());
    while let Some(best) = candidates.iter().max_by_key(|it| it.fired.difference(&fired).count())
        && !best.fired.is_subset(&fired)
    {
        fired.extend(&best.fired);
        chosen.push(best);
    }
    chosen
}

/// The bytes without those that their kernel does not read.
fn trimmed<'b>(bytes: &'b [u8], subject: &Subject<'_>) -> &'b [u8] {
    let kernel = |length: usize| Case(&bytes[..length]).decode(subject).0.to_string();
    let (whole, lengths) = (kernel(bytes.len()), (0..bytes.len()).collect::<Vec<_>>());
    &bytes[..lengths.partition_point(|&length| kernel(length) != whole)]
}

fn main() -> Result<(), Box<dyn Error>> {
    for target in BUILT_IN.iter().map(|pass| pass.name()).chain(["all"]) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/corpus").join(target);
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(PREFIX) {
                fs::remove_file(entry.path())?;
            }
        }
        let subject = Subject::built_in(target)?;
        let candidates = candidates(&subject);
        let seeds = cover(&candidates);
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("{PREFIX}{number}")), trimmed(&seed.bytes, &subject))?;
        }
        let fired = seeds.iter().flat_map(|seed| &seed.fired).collect::<BTreeSet<_>>().len();
        println!(
            "{target}: {} seeds fire {fired} of {} rules",
            seeds.len(),
            subject.rules().count()
        );
    }
    Ok(())
}
