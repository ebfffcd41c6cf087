//! Many cases in one module, for tools that cost more to start than to run.

use std::ops::Range;

use super::{Campaign, CampaignError};
use crate::ir::{IspcOptions, Module, Name};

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
            link(&mut batch, kernel, case).map_err(|what| CampaignError::Generator {
                case,
                reason: format!("it cannot share a module with those before it: {what} differs"),
            })?;
        }
        Ok(batch)
    }
}

/// Moves a generated kernel into the batch, or names what they disagree on.
fn link(batch: &mut Module, mut kernel: Module, case: u64) -> Result<(), String> {
    let own: Vec<Name> =
        kernel.definitions().map(|(name, _)| name).chain(kernel.globals.keys()).cloned().collect();
    let rename = |name: &Name| own.contains(name).then(|| Name::from(format!("{name}.{case}")));

    batch.triple = batch.triple.take().or(kernel.triple);
    if batch.layout.text().is_empty() {
        batch.layout = kernel.layout;
    } else if !["", batch.layout.text()].contains(&kernel.layout.text()) {
        return Err("the data layout".into());
    }
    batch.types.extend(kernel.types);
    for (number, group) in kernel.attribute_groups {
        if *batch.attribute_groups.entry(number).or_insert_with(|| group.clone()) != group {
            return Err(format!("attribute group #{number}"));
        }
    }
    kernel.constants.rename_symbols(rename);
    for (name, mut global) in kernel.globals {
        let import = |value| batch.constants.import(&kernel.constants, value);
        global.initializer = global.initializer.map(import);
        batch.globals.insert(rename(&name).unwrap_or(name), global);
    }
    for (name, mut function) in kernel.functions {
        function.constants.rename_symbols(rename);
        let (name, signature) = (rename(&name).unwrap_or(name), function.signature());
        if batch.functions.entry(name.clone()).or_insert(function).signature() != signature {
            return Err(format!("the type of @{name}"));
        }
    }
    Ok(())
}
