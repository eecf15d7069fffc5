//! Signature help, in the protocol's form.

use scarpia_compiler::internal::editor::{CallHelp, Signature};

use super::{Answer, Query};
use crate::lsp::{self, ParameterInformation, SignatureInformation};

/// Which parameter an argument is for. One that ends in `…` takes all that follow.
fn parameter_for(signature: &Signature, position: usize) -> Option<usize> {
    let last = signature.parameters.len().checked_sub(1)?;
    let repeats = signature.is_variadic || signature.parameters[last].ends_with('…');
    (position <= last || repeats).then_some(position.min(last))
}

fn information(call: &CallHelp, signature: &Signature) -> SignatureInformation {
    let width = |text: &str| text.encode_utf16().count() as u32;
    let mut start = width(&call.name) + width("(");
    let mut parameters = Vec::new();
    for parameter in &signature.parameters {
        let end = start + width(parameter);
        parameters.push(ParameterInformation { label: (start, end).into(), documentation: None });
        start = end + width(", ");
    }
    SignatureInformation {
        label: format!("{}{signature}", call.name),
        documentation: call.description.clone().map(lsp::Documentation::String),
        parameters: Some(parameters),
        active_parameter: parameter_for(signature, call.position).map(|at| (at as u32).into()),
    }
}

impl Query<'_> {
    pub fn signature_help(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<lsp::SignatureHelp> {
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let offset = document.text.offset(at.position);
        let call = self.workspace.analyse(&document.file, |analysis, _| analysis.call_at(offset)).flatten();
        let Some(call) = call else { return Ok(None) };
        let signatures: Vec<_> = call.signatures.iter().map(|signature| information(&call, signature)).collect();
        let active = signatures.iter().position(|own| own.active_parameter.is_some()).unwrap_or_default();
        let active_parameter = signatures.get(active).and_then(|own| own.active_parameter);
        Ok(Some(lsp::SignatureHelp { signatures, active_signature: Some(active as u32), active_parameter }))
    }
}
