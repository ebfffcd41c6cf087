//! What the supervisor of a campaign asks, and how its worker answers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::channel::{answer, broken, requests};
use crate::campaign::local::Local;
use crate::campaign::{Campaign, CampaignError, Failure, Worker};
use crate::subject::Runner;
use crate::text;

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Answered by a `Scan`.
    Scan(Range<u64>),
    /// Answered by a `Shape` for each.
    Localize(Vec<Failure>),
    /// Answered by a `Finding` for each.
    Minimize(Vec<Failure>),
    /// Answered by a `Finding` that is not reduced.
    Describe(Failure),
    /// Runs the first passes on a case's kernel, or on `text`. Answered by `()`, if at all.
    Optimize { case: u64, text: Option<String>, passes: usize },
}

/// Answers a supervisor's requests, until it goes away.
pub(crate) fn serve(campaign: &Campaign<'_>) -> Result<(), CampaignError> {
    let mut local = Local::new(campaign)?;
    for request in requests(campaign.interrupt.clone())? {
        match request? {
            Request::Scan(positions) => answer(&local.scan(positions))?,
            Request::Localize(failures) => answer(&local.localize(&failures))?,
            Request::Minimize(failures) => answer(&local.minimize(&failures))?,
            Request::Describe(failure) => answer(&local.unreduced(&failure))?,
            Request::Optimize { case, text, passes } => {
                let kernel = text.map_or_else(|| Ok(campaign.kernel(case)), |it| text::parse(&it));
                let (subject, options) =
                    (campaign.subject.part(0..passes), campaign.check_options(case));
                let optimized = kernel.map(|it| _ = Runner::new(&subject).optimize(it, &options));
                answer(&optimized.map_err(broken))?;
            }
        }
    }
    Ok(())
}
