//! A campaign's report as one static page. It has no script, and loads nothing.

mod diagram;
mod diff;
mod throughput;

use std::cmp::Reverse;

use maud::{DOCTYPE, Html, html};

use super::campaign::{Entry, Status};
use super::{CampaignReport, FindingReport, counted, duration, grouped, percent};
use crate::check::operation_name;
use crate::text;

const STYLE: &str = include_str!("style.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

impl CampaignReport {
    /// The page. Its links lead to the findings' folders beside it.
    pub fn html(&self) -> String {
        let summaries: Vec<_> = self.runs.iter().map(|run| &run.summary).collect();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.headline()) " · lanediff" }
                    style { (Html::from_already_escaped_const(STYLE)) }
                }
                body {
                    (self.header())
                    @if self.entries.len() > 1 { (self.index()) }
                    @for entry in &self.entries { (finding(entry)) }
                    h2 { "Cases a second" }
                    section { (throughput::throughput(&summaries)) }
                    (self.rules())
                    (self.intrinsics())
                    (self.reasons())
                    (self.runs())
                }
            }
        };
        page.into_string()
    }

    fn header(&self) -> Html {
        let totals = &self.totals;
        html! {
            header {
                p.subject { b { "lanediff" } @for subject in self.subjects() { code { (subject) } } }
                h1 { (self.headline()) }
                @for gap in &self.gaps { p.gap { (gap) } }
                dl.totals {
                    div { dd { (grouped(totals.cases)) } dt { "cases in " (duration(self.elapsed())) } }
                    @for (count, what) in [
                        (totals.compared, "compared"),
                        (totals.changed, "changed"),
                        (totals.failed, "failed"),
                        (totals.inconclusive, "inconclusive"),
                    ].into_iter().chain(self.further_counts()) {
                        div {
                            dd { (grouped(count)) }
                            dt { (what) ", " (format!("{:.1}%", percent(count, totals.cases))) }
                        }
                    }
                    div { dd { (format!("{:.1}", totals.mean_instructions())) } dt { "instructions a kernel" } }
                }
            }
        }
    }

    fn index(&self) -> Html {
        let pass = |entry: &Entry| entry.saved.finding.symptom.pass.clone();
        let has_passes = self.entries.iter().any(|entry| pass(entry) != pass(&self.entries[0]));
        let has_earlier = self.entries.iter().any(|entry| entry.status != Status::New);
        html! {
            section { table.index {
                thead { tr {
                    @if has_earlier { th {} }
                    @if has_passes { th { "Pass" } }
                    th { "Finding" } th { "What is wrong" } th { "Kernel" }
                    th.number { "Size" } th.number { "Cases" }
                } }
                @for entry in &self.entries {
                    @let finding = &entry.saved.finding;
                    tr {
                        @if has_earlier { td { (badge(entry.status)) } }
                        @if has_passes { td { (finding.symptom.pass) } }
                        td { a href={ "#" (entry.saved.name()) } { (finding.symptom.kind) } }
                        td.long { (quoting(FindingReport(finding).reason().split(", at `").next().unwrap_or_default())) }
                        td.long { code { (operations(&finding.before)) } }
                        td.number { (finding.instructions) }
                        td.number { (grouped(entry.count)) }
                    }
                }
            } }
        }
    }

    fn rules(&self) -> Html {
        html! {
            @if !self.rules.is_empty() { h2 { "Rules" } }
            @for (pass, rules) in &self.rules {
                section {
                    h3 { (pass) }
                    (reached("fired", rules.iter().map(|(rule, count)| (rule.as_str(), *count))))
                }
            }
        }
    }

    fn intrinsics(&self) -> Html {
        let intrinsics = self.intrinsic_counts();
        html! {
            h2 { "Intrinsics, by the kernels that call them" }
            section { (reached("reached", intrinsics.iter().map(|(name, count)| (name.as_str(), *count)))) }
        }
    }

    fn reasons(&self) -> Html {
        let mut reasons = Vec::from_iter(&self.totals.reasons);
        reasons.sort_by_key(|(_, seen)| Reverse(seen.count));
        html! {
            @if !reasons.is_empty() {
                h2 { "Why cases were inconclusive" }
                section { table {
                    thead { tr { th.number { "Cases" } th { "Reason" } th.number { "First" } } }
                    @for (reason, seen) in reasons.into_iter().take(20) {
                        tr { td.number { (grouped(seen.count)) } td { (reason) } td.number { (seen.first_case) } }
                    }
                } }
            }
        }
    }

    fn runs(&self) -> Html {
        html! {
            h2 { "Runs" }
            section { table.runs {
                thead { tr {
                    @for title in ["Subject", "Profile", "Target", "Seed", "Shard", "Started", "Version", "State"] { th { (title) } }
                    th.number { "Cases" } th.number { "Time" }
                } }
                @for run in &self.runs {
                    tr {
                        td { code { (run.plan.subject) } } td { (run.plan.profile) } td { (run.plan.target) }
                        td { (run.plan.seed) } td { (run.shard) }
                        td { (humantime::format_rfc3339_seconds(run.started)) } td { (run.lanediff) }
                        td { @if run.finished { "finished" } @else { b { "unfinished" } } }
                        td.number { (grouped(run.summary.totals.cases)) }
                        td.number { (duration(run.summary.elapsed)) }
                    }
                }
            } }
        }
    }
}

/// A message, with what it has in backticks as code.
fn quoting(message: &str) -> Html {
    html! { @for (index, part) in message.split('`').enumerate() { @if index % 2 == 0 { (part) } @else { code { (part) } } } }
}

/// What a kernel does, which tells findings of one kind apart at a glance.
fn operations(kernel: &str) -> String {
    let module = text::parse(kernel).unwrap_or_default();
    let functions = module.definitions().map(|(_, function)| function);
    let names = functions.flat_map(|it| it.all_insts().map(move |inst| operation_name(it, inst)));
    names.filter(|name| name != "ret").take(16).collect::<Vec<_>>().join(", ")
}

fn badge(status: Status) -> Html {
    html! { span.badge.(status) { (status) } }
}

fn finding(entry @ Entry { saved, status, count }: &Entry) -> Html {
    let (finding, report) = (&saved.finding, FindingReport(&saved.finding));
    html! {
        details.finding #(saved.name()) open[*status == Status::New] {
            summary {
                h3 { (badge(*status)) (report.title()) }
                span.facts {
                    (counted(*count, "case")) " · " (counted(finding.instructions as u64, "instruction"))
                    ", from " (finding.original_instructions) " · " (saved.origin)
                }
            }
            p.reason { @if let Some(function) = &finding.function { code { "@" (function) } ": " } (quoting(report.reason())) }
            @if let Some(lanes) = &finding.diagram { (diagram::diagram(lanes)) }
            @else if finding.detail.trim().contains('\n') { pre { (finding.detail) } }
            h4 { @if finding.after.is_some() { "What the pass changed" } @else { "The kernel" } }
            (diff::diff(finding))
            @if !finding.symptom.rules.is_empty() {
                p.facts { "Rules fired: " @for rule in &finding.symptom.rules { code { (rule) } " " } }
            }
            @if finding.diagram.is_some() { details { summary { "The input" } pre { (finding.detail) } } }
            @if let Some(folder) = entry.folder() {
                footer {
                    code { "lanediff replay " (folder) }
                    @for (file, _) in saved.files() { a href={ (folder) "/" (file) } { (file) } }
                }
            }
        }
    }
}

/// Counters as bars, the greatest first, and then the names of those that stayed at zero.
fn reached<'a>(verb: &str, counts: impl Iterator<Item = (&'a str, u64)>) -> Html {
    let (mut some, never): (Vec<_>, Vec<_>) = counts.partition(|(_, count)| *count > 0);
    some.sort_by_key(|(_, count)| Reverse(*count));
    let scale = |count: u64| (count as f64).ln_1p();
    html! {
        p.facts { (some.len()) " of " (some.len() + never.len()) " " (verb) }
        ul.bars {
            @for &(name, count) in &some {
                li style=(format!("--share:{:.0}%", 100.0 * scale(count) / scale(some[0].1))) {
                    code { (name) } span { (grouped(count)) }
                }
            }
        }
        @if !never.is_empty() {
            details open[never.len() <= 40] {
                summary { (never.len()) " never " (verb) }
                ul.never { @for (name, _) in &never { li { code { (name) } } } }
            }
        }
    }
}
