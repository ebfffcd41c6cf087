//! The HTML report, in a real browser.

use std::fs;

use lanediff::check::CheckOptions;
use lanediff::report::{Origin, write_finding};
use lanediff::subject::ExternalOptions;
use lanediff::{Finding, Subject, text};
use serde_json::{Value, json};

use super::Desk;
use super::diagram::MASKED_WRITE;

const NAME: &str = "<script>document.title='run'</script><img src=x>```";
const COMMAND: &str = "sed 's/i32 3, i16 2/i32 1, i16 2/' # <b>\u{1b}";

/// Opens the report beside it, and prints what the browser made of it.
const INSPECTOR: &str = r"
<iframe src='index.html' width=1200 height=800></iframe><pre></pre>
<script>
onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  all('details').forEach(it => it.open = true);
  const shown = query => all(query).filter(it => it.getBoundingClientRect().width > 0);
  const texts = query => shown(query).map(it => it.textContent);
  const request = new XMLHttpRequest();
  request.open('GET', 'junit.xml', false);
  request.send();
  const junit = new DOMParser().parseFromString(request.responseText, 'text/xml');
  const seen = JSON.stringify({
    active: all('script, img, link, iframe, code b').length,
    loaded: frames[0].performance.getEntriesByType('resource').length,
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    function: texts('.reason code').pop(),
    marks: texts('.after .mark'),
    sources: texts('.wrong .content'),
    mask: texts('.after .bit text'),
    added: texts('.added mark').join(''),
    charts: shown('.chart').length,
    never: texts('.never code').includes('llvm.genx.simdcf.goto'),
    skipped: junit.querySelectorAll('testcase > skipped').length,
    malformed: junit.querySelectorAll('parsererror').length,
  });
  const hex = byte => byte.toString(16).padStart(2, '0');
  document.querySelector('pre').textContent = [...new TextEncoder().encode(seen)].map(hex).join('');
};
</script>";

fn inspect(desk: &Desk, report: &str) -> Value {
    let inspector = desk.path(report).join("inspector.html");
    fs::write(&inspector, INSPECTOR).unwrap();
    let mut chromium = desk.program(&std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--allow-file-access-from-files",
        "--user-data-dir=chromium",
        "--dump-dom",
    ]);
    // Its sandbox refuses to start as root.
    let is_root = std::os::unix::fs::MetadataExt::uid(&inspector.metadata().unwrap()) == 0;
    let output = chromium.args(is_root.then_some("--no-sandbox")).arg(inspector).output();
    let output = output.expect("`chromium` runs; see .ci/install-test-tools, or set CHROMIUM");
    let dom = String::from_utf8_lossy(&output.stdout);
    let digits = dom.split_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>"));
    let json = hex::decode(digits.unwrap_or_else(|| panic!("{output:?}")).0).unwrap();
    serde_json::from_slice(&json).unwrap_or_else(|_| panic!("{output:?}"))
}

#[test]
fn a_browser_shows_the_wrong_lanes_and_names_as_text() {
    let desk = Desk::new();
    let kernel = text::parse(&MASKED_WRITE.replace("@f(", &format!("@\"{NAME}\"("))).unwrap();
    let subject = Subject::external(&ExternalOptions::new(COMMAND)).unwrap();
    let finding = Finding::as_met(&subject, &kernel, &CheckOptions::default()).unwrap();
    let folder = write_finding(&desk.path("known"), &finding, &Origin::default()).unwrap();
    assert!(fs::read_to_string(folder.join("report.md")).unwrap().contains("````llvm"));

    let fuzz = "fuzz --profile llvm --cases 4 --seed 1 --known known --out out --external";
    desk.command(fuzz).arg(COMMAND).output().unwrap();
    let seen = inspect(&desk, "out/external-seed1");
    assert!(seen["function"].as_str().unwrap().contains(NAME), "{seen}");
    let expected = json!({
        "active": 0,
        "loaded": 0,
        "overflows": false,
        "function": seen["function"],
        "marks": ["✓", "✓", "✗", "✓"],
        "sources": ["b4", "b2"],
        "mask": ["0", "1"],
        "added": "1,",
        "charts": 1,
        "never": true,
        "skipped": 1,
        "malformed": 0,
    });
    assert_eq!(seen, expected);
}
