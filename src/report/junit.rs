//! A campaign's report as `JUnit` XML, for CI servers. Only new findings fail.

use maud::{Html, html};

use super::campaign::Status;
use super::{CampaignReport, FindingReport};

impl CampaignReport {
    /// A test for each finding, and one for the campaign, which is an error if it is incomplete
    /// or shows nothing.
    pub fn junit(&self) -> String {
        let mut errors: Vec<String> = self.gaps.iter().map(ToString::to_string).collect();
        errors.extend(self.vacuous().map(String::from));
        let [failures, skipped] = [Status::New, Status::Known].map(|it| self.with(it).count());
        let (tests, seconds) = (self.entries.len() + 1, self.elapsed().as_secs_f64());
        let xml = html! {
            (Html::from_already_escaped_const("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
            testsuites {
                testsuite name="lanediff" tests=(tests) failures=(failures) skipped=(skipped)
                    errors=(u8::from(!errors.is_empty())) time=(format!("{seconds:.3}")) {
                    testcase classname="lanediff" name="campaign" time=(format!("{seconds:.3}")) {
                        @if !errors.is_empty() { error message=(errors.join(" ")) {} }
                        system-out { (self.text(None)) }
                    }
                    @for entry in &self.entries {
                        @let (symptom, report) = (&entry.saved.finding.symptom, FindingReport(&entry.saved.finding));
                        testcase classname=(symptom.pass) name={ (symptom.kind) " " (symptom.cause()) } {
                            @match entry.status {
                                Status::New => failure type=(symptom.kind) message=(report.reason()) { (entry.saved) }
                                Status::Known => skipped message={ "known: " (report.reason()) } {}
                                Status::Fixed => system-out { "fixed: " (report.reason()) }
                            }
                        }
                    }
                }
            }
            "\n"
        };
        // XML has no way to write these, which a subject's messages may hold.
        let is_banned = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
        xml.into_string().replace(is_banned, "\u{fffd}")
    }
}
