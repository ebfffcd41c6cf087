//! Many cases in one module, for tools that cost more to start than to run.

use std::ops::Range;

use super::{Campaign, CampaignError};
use crate::ir::{IspcOptions, Module};
use crate::subject::link;

impl Campaign<'_> {
    /// The kernels of these cases in one module, each with `.CASE` after the names that it defines.
    /// A module has one set of ISPC options, so those that a case draws hold for all after it.
    pub fn batch(&self, cases: Range<u64>) -> Result<Module, CampaignError> {
        let (mut campaign, mut batch) = (self.clone(), Module::default());
        for case in cases {
            let kernel = campaign.kernel(case);
            if let Some(options) = IspcOptions::of(&kernel)
                && IspcOptions::of(&batch).is_none()
            {
                campaign.kernels.ispc = Some(options);
                options.record(&mut batch);
            }
            add(&mut batch, &kernel, case).map_err(|what| CampaignError::Generator {
                case,
                reason: format!("it cannot share a module with those before it: {what} differs"),
            })?;
        }
        Ok(batch)
    }
}

/// Adds a generated kernel to the batch, or names what they disagree on.
fn add(batch: &mut Module, kernel: &Module, case: u64) -> Result<(), String> {
    batch.triple = batch.triple.take().or_else(|| kernel.triple.clone());
    if batch.layout.text().is_empty() {
        batch.layout = kernel.layout.clone();
    } else if !["", batch.layout.text()].contains(&kernel.layout.text()) {
        return Err("the data layout".into());
    }
    link(batch, kernel, &format!(".{case}"))
}
