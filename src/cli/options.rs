//! The options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use super::io;
pub(super) use super::subject::SubjectArgs;
use crate::check::{CheckOptions, RunError, entry_points, run};
use crate::generate::{GenerateOptions, Profile};
use crate::ir::{IspcOptions, Module, Name, Target};

/// What code is compiled for.
#[derive(Args)]
pub(super) struct TargetArgs {
    /// The GPU, by Intel's -mcpu name
    #[arg(long, default_value = Target::GEN9.name, value_parser = targets(), ignore_case = true)]
    target: &'static Target,

    /// ISPC's target, addressing and --opt flags, for a module that records none of its own
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    ispc: Option<IspcOptions>,
}

fn targets() -> impl TypedValueParser<Value = &'static Target> {
    let names = Target::ALL.iter().map(|it| PossibleValue::new(it.name).aliases(it.older_names));
    PossibleValuesParser::new(names).map(|name| Target::named(&name).expect("a listed name"))
}

impl TargetArgs {
    pub fn check_options(&self) -> CheckOptions {
        let mut options = CheckOptions::default();
        options.rules.target = self.target;
        options.rules.ispc = self.ispc.unwrap_or_default();
        options
    }
}

/// How strictly the two sides are compared.
#[derive(Args)]
pub(super) struct StrictnessArgs {
    /// Run the output as the hardware would, whether or not a pass promises that it can
    #[arg(long)]
    pub machine: bool,

    /// Report fused multiply-adds and fmin or fmax, which Intel's compiler makes by default
    #[arg(long)]
    pub strict_fp: bool,

    /// Try to prove each function for all inputs, within --timeout
    #[arg(long)]
    pub prove: bool,
}

/// Which kernels are generated.
#[derive(Args)]
pub(super) struct KernelArgs {
    /// The kind of kernel [default: the one that suits the passes, or mixed]
    #[arg(long, value_parser = profiles())]
    pub profile: Option<Profile>,

    /// The seed [default: drawn, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// How many instructions to aim for in a kernel
    #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().size as u32,
          value_parser = value_parser!(u32).range(1..=1_000_000))]
    size: u32,

    #[command(flatten)]
    target: TargetArgs,
}

fn profiles() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::ALL.iter().map(|it| it.name()))
        .try_map(|name| name.parse::<Profile>())
}

impl KernelArgs {
    /// A drawn seed is short enough to type, and to survive as a JSON number.
    pub fn seed(&self) -> u64 {
        use rand::Rng;
        self.seed
            .unwrap_or_else(|| rand::make_rng::<rand::rngs::Xoshiro256PlusPlus>().next_u32().into())
    }

    pub fn generate_options(&self) -> GenerateOptions {
        let TargetArgs { target, ispc } = self.target;
        GenerateOptions { size: self.size as usize, target, ispc }
    }
}

/// How given kernels are checked.
#[derive(Args)]
pub(super) struct CheckArgs {
    /// Check only this function
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    function: Option<Name>,

    /// The most inputs to try on a function
    #[arg(long, value_name = "N", default_value_t = CheckOptions::default().inputs,
          value_parser = value_parser!(u32).range(1..))]
    inputs: u32,

    /// Try only this input, such as a finding's input.json
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// The seed of the search for inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    pub strictness: StrictnessArgs,
}

impl CheckArgs {
    /// With the time that a proof may take.
    pub fn options(&self, timeout: Duration) -> Result<CheckOptions> {
        Ok(CheckOptions {
            inputs: self.inputs,
            seed: self.seed,
            function: self.function.clone(),
            input: self.input.as_deref().map(io::read_input).transpose()?,
            strict_fp: self.strictness.strict_fp,
            prove: self.strictness.prove.then_some(timeout),
            ..self.target.check_options()
        })
    }
}

/// A time that is not zero. A bare number is in seconds.
pub(super) fn duration(text: &str) -> Result<Duration> {
    let time =
        text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))?;
    anyhow::ensure!(!time.is_zero(), "it must be more than zero");
    Ok(time)
}

/// A function's name, with or without its `@`.
pub(super) fn function_name(text: &str) -> Result<Name> {
    let name = text.strip_prefix('@').unwrap_or(text);
    ensure!(!name.is_empty(), "it is empty");
    Ok(name.into())
}

/// Refuses options that do not fit the module that they are for.
pub(super) fn validate(options: &CheckOptions, module: &Module, file: &str) -> Result<()> {
    if let Some(name) = &options.function
        && module.definitions().all(|(defined, _)| defined != name)
    {
        let defined: Vec<String> = module.definitions().map(|(it, _)| format!("@{it}")).collect();
        bail!("{file} does not define @{name}; it defines: {}", defined.join(", "));
    }
    let Some(input) = &options.input else { return Ok(()) };
    let misfit = |name: &Name| match run(module, name, input, options.rules, Some(0), None) {
        Err(RunError::Input(error)) => Some(error),
        _ => None,
    };
    let misfits: Option<Vec<_>> = match &options.function {
        Some(name) => misfit(name).map(|error| vec![error]),
        None => entry_points(module).map(misfit).collect(),
    };
    if let Some([first, ..]) = misfits.as_deref() {
        bail!("{file}: {first}");
    }
    Ok(())
}
