//! Whether an object is ready, by the rules of kstatus: takes the object as the server has it.

use serde_json::Value as Json;

use crate::kinds::{CLAIM, DEFINITION, Kind};
use crate::shape::{items, text};

#[derive(Clone, Debug, PartialEq)]
pub enum Readiness {
    Ready,
    /// It may yet become ready. The text says what is lacking.
    Waiting(String),
    /// It will not without a change.
    Failed(String),
}

use Readiness::{Failed, Ready, Waiting};

fn condition<'o>(object: &'o Json, name: &str) -> &'o Json {
    items(&object["status"]["conditions"]).iter().find(|it| it["type"] == name).unwrap_or(&Json::Null)
}

fn holds(object: &Json, name: &str) -> bool {
    condition(object, name)["status"] == "True"
}

/// The object's own conditions, for a message.
pub fn conditions(object: &Json) -> String {
    let spell = |it: &Json| {
        let details: Vec<&str> =
            [text(&it["reason"]), text(&it["message"])].into_iter().filter(|it| !it.is_empty()).collect();
        let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(": ")) };
        format!("{}={}{details}", text(&it["type"]), text(&it["status"]))
    };
    let all: Vec<String> = items(&object["status"]["conditions"]).iter().map(spell).collect();
    if all.is_empty() { "it has no conditions".to_owned() } else { format!("its conditions are {}", all.join(", ")) }
}

/// Waits until each of these fields of the status is the wanted number.
fn counts(object: &Json, wanted: i64, fields: &[&str]) -> Readiness {
    let count = |field: &str| object["status"][field].as_i64().unwrap_or(0);
    match fields.iter().find(|field| count(field) != wanted) {
        Some(field) => Waiting(format!("`status.{field}` is {}, and should be {wanted}", count(field))),
        None => Ready,
    }
}

fn when(is_ready: bool, lack: &str) -> Readiness {
    if is_ready { Ready } else { Waiting(lack.to_owned()) }
}

fn deployment(object: &Json, replicas: i64) -> Readiness {
    let progress = condition(object, "Progressing");
    if progress["reason"] == "ProgressDeadlineExceeded" {
        return Failed("its rollout has passed its deadline".to_owned());
    }
    let has_no_deadline = object["spec"]["progressDeadlineSeconds"].as_i64().is_none_or(|it| it == i64::from(i32::MAX));
    let has_rolled_out = has_no_deadline || progress["reason"] == "NewReplicaSetAvailable";
    match counts(object, replicas, &["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"]) {
        Ready => when(has_rolled_out && holds(object, "Available"), "its rollout is not complete"),
        other => other,
    }
}

fn stateful_set(object: &Json, replicas: i64) -> Readiness {
    let strategy = &object["spec"]["updateStrategy"];
    let status = &object["status"];
    match counts(object, replicas, &["replicas", "readyReplicas"]) {
        _ if strategy["type"] == "OnDelete" => Ready,
        Ready => match strategy["rollingUpdate"]["partition"].as_i64() {
            Some(kept) => {
                when(status["updatedReplicas"].as_i64().unwrap_or(0) >= replicas - kept, "its rollout is not complete")
            }
            None => when(status["currentRevision"] == status["updateRevision"], "its rollout is not complete"),
        },
        other => other,
    }
}

fn pod(object: &Json) -> Readiness {
    let is_crashing = |it: &Json| it["state"]["waiting"]["reason"] == "CrashLoopBackOff";
    match text(&object["status"]["phase"]) {
        "Succeeded" | "Failed" => Ready,
        "Running" if holds(object, "Ready") => Ready,
        _ if items(&object["status"]["containerStatuses"]).iter().any(is_crashing) => {
            Failed("a container keeps crashing".to_owned())
        }
        phase => Waiting(format!("it is {phase}, and not ready")),
    }
}

pub fn readiness(kind: &Kind, object: &Json) -> Readiness {
    let status = &object["status"];
    let is_seen =
        status["observedGeneration"].as_i64().map(|seen| Some(seen) == object["metadata"]["generation"].as_i64());
    if !object["metadata"]["deletionTimestamp"].is_null() {
        return Waiting("it is being deleted".to_owned());
    }
    if is_seen == Some(false) {
        return Waiting("its controller has not seen the latest change".to_owned());
    }
    if holds(object, "Reconciling") {
        return Waiting("it is reconciling".to_owned());
    }
    if holds(object, "Stalled") {
        return Failed("it has stalled".to_owned());
    }
    let replicas = object["spec"]["replicas"].as_i64().unwrap_or(1);
    match kind.key().as_str() {
        "Deployment.apps" => deployment(object, replicas),
        "StatefulSet.apps" => stateful_set(object, replicas),
        "ReplicaSet.apps" => {
            counts(object, replicas, &["replicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas"])
        }
        "DaemonSet.apps" if is_seen.is_none() => Waiting("its controller has not seen it".to_owned()),
        "DaemonSet.apps" => {
            let fields = ["currentNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady"];
            counts(object, status["desiredNumberScheduled"].as_i64().unwrap_or(0), &fields)
        }
        "Pod" => pod(object),
        "Job.batch" if holds(object, "Failed") => Failed("it has failed".to_owned()),
        "Job.batch" => when(
            holds(object, "Complete") || holds(object, "Suspended") || status["startTime"].is_string(),
            "it has not started",
        ),
        "Service" => when(
            object["spec"]["type"] != "LoadBalancer" || object["spec"]["clusterIP"].is_string(),
            "it has no address",
        ),
        CLAIM => when(status["phase"] == "Bound", "it is not bound"),
        DEFINITION if condition(object, "NamesAccepted")["status"] == "False" => {
            Failed("its names are taken".to_owned())
        }
        DEFINITION => when(holds(object, "Established"), "it is not established"),
        _ => when(condition(object, "Ready").is_null() || holds(object, "Ready"), "its condition `Ready` is not true"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn judge(api_version: &str, kind: &str, mut object: Json) -> Readiness {
        object["apiVersion"] = api_version.into();
        object["kind"] = kind.into();
        readiness(&Kind::of_manifest(&object).unwrap(), &object)
    }

    #[test]
    fn a_deployment_is_ready_once_its_controller_has_rolled_out_the_latest_change() {
        let progress = json!({ "type": "Progressing", "reason": "NewReplicaSetAvailable" });
        let status = json!({
            "observedGeneration": 2,
            "replicas": 1,
            "updatedReplicas": 1,
            "readyReplicas": 1,
            "availableReplicas": 1,
            "conditions": [{ "type": "Available", "status": "True" }, progress],
        });
        let ready =
            json!({ "metadata": { "generation": 2 }, "spec": { "progressDeadlineSeconds": 600 }, "status": status });
        let with = |pointer: &str, value: Json| {
            let mut object = ready.clone();
            *object.pointer_mut(pointer).unwrap() = value;
            judge("apps/v1", "Deployment", object)
        };
        assert_eq!(with("/metadata/generation", 2.into()), Ready);
        assert!(matches!(with("/metadata/generation", 3.into()), Waiting(_)));
        assert!(matches!(with("/status/replicas", 2.into()), Waiting(_)));
        assert!(matches!(with("/status/conditions/1/reason", "ReplicaSetUpdated".into()), Waiting(_)));
        assert!(matches!(with("/status/conditions/1/reason", "ProgressDeadlineExceeded".into()), Failed(_)));
    }

    #[test]
    fn any_other_kind_goes_by_its_conditions() {
        let with = |name: &str, status: &str| {
            judge(
                "example.com/v1",
                "Database",
                json!({ "status": { "conditions": [{ "type": name, "status": status }] } }),
            )
        };
        assert_eq!(judge("example.com/v1", "Database", json!({})), Ready);
        assert_eq!(with("Ready", "True"), Ready);
        assert!(matches!(with("Ready", "Unknown"), Waiting(_)));
        assert!(matches!(with("Stalled", "True"), Failed(_)));
    }
}
