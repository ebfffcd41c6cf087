//! What Debian's packages have installed.

use std::process::Command;
use std::sync::LazyLock;

/// Whether IGC 1.0.12504 is there, whose faults the tests know.
pub static HAS_IGC: LazyLock<bool> = LazyLock::new(|| {
    let package = Command::new("dpkg-query").args(["-W", "libigc1", "intel-opencl-icd"]).output();
    package.is_ok_and(|it| {
        it.status.success() && String::from_utf8_lossy(&it.stdout).contains("1.0.12504")
    })
});
