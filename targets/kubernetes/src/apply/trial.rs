//! Takes a plan with replacements, and asks the server in dry runs which of those changes it would take in place.
//!
//! Invariant: it changes nothing, and only ever spares an object. A server that gives no verdict is an error.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use scarpia_ir::Text;
use scarpia_plan::{Op, Plan, Step, Tagged};

use super::steps::body;
use crate::cluster::{Apply, Cluster};
use crate::kinds::SERVICE;
use crate::manifest::{Manifest, set};
use crate::observe::matching::Matches;
use crate::observe::survey::Survey;
use crate::problem::{Error, Problem};
use crate::service::Service;

pub struct Trial<'t> {
    pub cluster: &'t Cluster,
    pub service: &'t Service,
    pub survey: &'t Survey,
    pub matches: &'t Matches<'t>,
    /// By node, its manifest as far as it is known now.
    pub wanted: &'t BTreeMap<Text, Manifest>,
}

impl Trial<'_> {
    /// The nodes that the plan replaces and need not.
    pub async fn spared(&self, plan: &Plan) -> Result<BTreeSet<Text>, Error> {
        let steps: Vec<&Step> = plan.steps.iter().filter(|step| step.op == Op::Replace).collect();
        let verdicts = join_all(steps.iter().map(|step| self.is_taken_in_place(step))).await;
        let mut spared = BTreeSet::new();
        for (step, verdict) in steps.iter().zip(verdicts) {
            if verdict? {
                spared.insert(step.entity.clone());
            }
        }
        Ok(spared)
    }

    async fn is_taken_in_place(&self, step: &Step) -> Result<bool, Problem> {
        let id = &step.entity;
        let (Some(object), Some(found), Some(manifest)) =
            (self.service.object(id), self.matches.found.get(id), self.wanted.get(id))
        else {
            return Ok(false);
        };
        let place = self.survey.place(object);
        let keeps_address = Some(found.name()) == object.name() && found.place.namespace == place.namespace;
        let is_open = step.changes.iter().any(|it| it.forces_replacement && matches!(it.new, Tagged::Unknown));
        // The server takes an update that leaves out `clusterIP: None`, but the Service stays headless.
        let stays_headless = object.kind.is(SERVICE)
            && found.live["spec"]["clusterIP"] == "None"
            && manifest.fields["spec"]["clusterIP"] != "None";
        if !keeps_address || is_open || stays_headless || !manifest.gaps.is_empty() {
            return Ok(false);
        }
        let mut body = body(self.cluster, self.service, place, object, manifest);
        set(&mut body, &["metadata", "uid"], found.live["metadata"]["uid"].clone());
        match self.cluster.apply(place, &body, Apply::OnTrial).await {
            Ok(_) => Ok(true),
            Err(failure) if matches!(failure.code(), Some(400 | 422)) => Ok(false),
            Err(failure) => {
                let details = self.service.inputs.redact(&failure.to_string(), &manifest.secret_texts(object));
                Err(object
                    .problem(format!("may need a new object, and the dry run that would tell has failed: {details}")))
            }
        }
    }
}
