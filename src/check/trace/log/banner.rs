//! The line that a compiler prints above each dump.
//!
//! | Compiler | Banner |
//! |---|---|
//! | IGC, vector | `; *** IR Dump After*** (GenXLowering#1)` |
//! | LLVM, new pass manager | `; *** IR Dump After SROAPass on f ***` |
//! | LLVM, legacy | `*** IR Dump After Rotate Loops (loop-rotate) *** (loop: %body)` |
//! | ISPC | `*****LLVM IR after phase 211: Improve Memory Ops*****` |

/// When a dump was made, or why the banner has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Before the first pass.
    Start,
    /// Before its pass.
    Before,
    /// After its pass.
    After,
    /// The pass changed nothing.
    Unchanged,
    /// A filter hides what the pass did.
    Filtered,
    /// The pass deleted the loop or the function that it ran on.
    Deleted,
}

/// What a pass ran on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The whole module.
    Module,
    /// This function, or a loop in it.
    Function(String),
    /// The banner does not say.
    Unstated,
}

/// What a banner says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Banner {
    /// The pass, by its command-line name where the banner has that.
    pub pass: String,
    /// When the dump was made.
    pub moment: Moment,
    /// What the pass ran on.
    pub unit: Unit,
}

/// A line that holds a banner.
pub(super) struct BannerLine<'l> {
    /// What precedes it, such as a time stamp.
    pub lead: &'l str,
    /// None if it announces nothing that is read: machine code, or a mere list of passes.
    pub banner: Option<Banner>,
    /// What follows it. The legacy pass manager starts some dumps on the banner's line.
    pub rest: &'l str,
}

const ISPC_PHASE: &str = "*****LLVM IR after phase";
const ISPC_START: &str = "*** Code going into optimization ***";

impl<'l> BannerLine<'l> {
    pub fn find(line: &'l str) -> Option<Self> {
        let (lead, text) = line.split_at(line.find("***")?);
        // A string in the IR may quote a banner.
        if lead.contains(" c\"") || lead.contains("!\"") {
            return None;
        }
        let (banner, rest) = if let Some(text) = text.strip_prefix(ISPC_PHASE) {
            let pass = text.split_once(": ")?.1.trim_end_matches('*');
            (Some(Banner::new(pass, Moment::After)), "")
        } else if text.starts_with(ISPC_START) {
            (Some(Banner::new("", Moment::Start)), "")
        } else {
            let (head, rest) = text.strip_prefix("*** IR ")?.split_once("***")?;
            llvm(head.trim(), rest)
        };
        let is_machine_code = lead.ends_with("# ");
        let lead = lead.strip_suffix("; ").or(lead.strip_suffix("# ")).unwrap_or(lead);
        Some(Self { lead, banner: banner.filter(|_| !is_machine_code), rest })
    }
}

impl Banner {
    /// A banner that does not say what the pass ran on.
    pub fn new(pass: &str, moment: Moment) -> Self {
        let pass = pass.trim().chars().filter(|c| !c.is_control()).collect();
        Self { pass, moment, unit: Unit::Unstated }
    }
}

/// A banner of LLVM or IGC, from what stands between its stars and what follows them.
fn llvm<'l>(head: &str, rest: &'l str) -> (Option<Banner>, &'l str) {
    use Moment::{After, Before, Deleted, Filtered, Start, Unchanged};
    const FORMS: &[(&str, &str, Moment)] = &[
        ("Dump At Start", "", Start),
        ("Dump Before", "", Before),
        ("Dump After", " omitted because no change", Unchanged),
        ("Dump After", " filtered out", Filtered),
        ("Dump After", " (invalidated)", Deleted),
        ("Dump After", "", After),
        ("Deleted After", "", Deleted),
        ("Pass", " invalidated", Deleted),
    ];
    let fits = |&(opening, closing, moment): &(&str, &str, Moment)| {
        Some((head.strip_prefix(opening)?.strip_suffix(closing)?.trim(), moment))
    };
    let Some((subject, moment)) = FORMS.iter().find_map(fits) else { return (None, "") };
    let (pass, unit) = pass_and_unit(subject);
    let remark = rest.strip_prefix(" (").and_then(|rest| rest.strip_suffix(')'));
    // IGC names the pass after the stars, and numbers its runs.
    let label = remark.filter(|remark| !remark.contains(": "));
    let pass = label.and_then(|label| label.split('#').next()).unwrap_or(pass);
    (Some(Banner { unit, ..Banner::new(pass, moment) }), if remark.is_some() { "" } else { rest })
}

fn pass_and_unit(subject: &str) -> (&str, Unit) {
    // A legacy pass's title is prose, and may itself say "on".
    let is_name = |pass: &str| pass.ends_with([')', '>']) || !pass.contains(' ');
    let split = subject.split_once(" on ").filter(|(pass, _)| is_name(pass));
    let (title, unit) = split.map_or((subject, Unit::Unstated), |(pass, on)| (pass, unit(on)));
    let argument = title.strip_suffix(')').and_then(|title| title.rsplit_once(" ("));
    let numbered = title.split_once('-').filter(|(number, _)| number.parse::<u32>().is_ok());
    let pass = argument.filter(|(_, argument)| !argument.contains(' ')).or(numbered);
    (pass.map_or(title, |(_, pass)| pass), unit)
}

fn unit(text: &str) -> Unit {
    let function = text.rsplit_once(" in function ").map_or(text, |(_, function)| function);
    match function.trim_start_matches('(').trim_end_matches(')') {
        "[module]" => Unit::Module,
        // A loop by its blocks, or several functions that call each other.
        other if other.contains(' ') => Unit::Unstated,
        name => Unit::Function(name.to_owned()),
    }
}
