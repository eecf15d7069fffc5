//! Writes the manifests of a service with no cluster. The same service gives the same bytes.

use std::collections::BTreeSet;

use scarpia_ir::internal::Secrets;
use scarpia_ir::internal::display::hex;
use scarpia_ir::{Ir, Part, Text};
use scarpia_plan::Options;
use scarpia_plan::backend::{Analysis, Cell, Member, Role, Side, Sides};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::inputs::Inputs;
use crate::manifest::{Manifest, complete, set};
use crate::order::depths;
use crate::problem::{Error, Problem};
use crate::service::{Object, Service};
use crate::shape::text;
use crate::yaml;

/// The first line of each file in a rendered folder. Only such files are replaced or removed.
pub const RENDERED_MARK: &str = "# Written by `scarpia render`.\n";
const SYNC_WAVE: &str = "argocd.argoproj.io/sync-wave";
const MAX_FILE_STEM: usize = 120;

pub struct Rendered {
    /// In an order in which they can be created.
    manifests: Vec<Json>,
    /// One for each object that needs a secret, or a value that is not known.
    pub left_out: Vec<Problem>,
}

/// `snapshot` supplies what only a cluster knows. `namespace` is that of the objects whose templates give none.
pub fn render(ir: Ir, snapshot: Option<&Ir>, namespace: Option<&str>) -> Result<Rendered, Error> {
    let service = Service::new(ir, Inputs::default(), namespace)?;
    service.require_objects()?;
    // Nothing is deleted here, so no protection is in the way.
    let left_behind =
        snapshot.iter().flat_map(|it| it.state.iter().flatten()).filter_map(|(_, it)| it.applied.as_ref());
    let nodes = snapshot.iter().flat_map(|it| &it.nodes).chain(left_behind.flat_map(|it| &it.node));
    let unprotect = nodes.chain(&service.ir.nodes).map(|node| node.template.clone()).collect();
    let options = Options { unprotect, ..Options::default() };
    let sides = Sides::new(snapshot, Some(&service.ir)).map_err(Error::Refused)?;
    let analysis = Analysis::new(&sides, &options).map_err(Error::Refused)?;
    let comparison = analysis.comparison();

    let secrets = Secrets::new(&service.ir);
    let is_rendered = |id: &Text| service.object(id).is_some_and(|object| !object.is_selected);
    let waves = depths(&service.after, |id| usize::from(is_rendered(id)));
    let mut objects: Vec<&Object> = service.owned().collect();
    objects.sort_by_key(|object| waves[object.id()]);

    let mut rendered = Rendered { manifests: Vec::new(), left_out: Vec::new() };
    for object in objects {
        let Some(instance) = comparison.new.current(object.id()) else { continue };
        if object.fields.iter().any(|field| secrets.is_sensitive(&object.node.properties[field.as_str()])) {
            rendered.left_out.push(object.problem("holds a secret, which no file may"));
            continue;
        }
        let manifest = Manifest::new(object, &service.ir.types, |name| {
            let member = Member { part: Part::Whole, role: Role::Property, name };
            Ok(comparison.value(Side::New, Cell { instance, member }))
        })?;
        if let Some(gap) = manifest.gaps.first() {
            rendered.left_out.push(object.problem(format!("needs a value for `{gap}` that is not known yet")));
            continue;
        }
        let mut manifest = complete(manifest.fields, object);
        if let Some(namespace) =
            namespace.filter(|_| object.is_namespaced && manifest["metadata"]["namespace"].is_null())
        {
            set(&mut manifest, &["metadata", "namespace"], namespace.into());
        }
        let wave = waves[object.id()];
        if wave > 0 && manifest["metadata"]["annotations"][SYNC_WAVE].is_null() {
            set(&mut manifest, &["metadata", "annotations", SYNC_WAVE], wave.to_string().into());
        }
        rendered.manifests.push(manifest);
    }
    Ok(rendered)
}

/// It stays the same when other objects come and go, unless one of them would have the same.
fn file_name(manifest: &Json, taken: &BTreeSet<String>) -> String {
    let metadata = &manifest["metadata"];
    let parts = [text(&metadata["namespace"]), text(&manifest["kind"]), text(&metadata["name"])];
    let whole = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    let mut stem = whole.replace(|c: char| !c.is_ascii_alphanumeric(), "-").to_ascii_lowercase();
    stem.truncate(MAX_FILE_STEM);
    let name = format!("{stem}.yaml");
    if !taken.contains(&name) {
        return name;
    }
    let identity = format!("{} {parts:?}", manifest["apiVersion"]);
    format!("{stem}-{}.yaml", hex(&Sha256::digest(identity)[..6]))
}

impl Rendered {
    /// One YAML stream.
    pub fn stream(&self) -> Result<String, Error> {
        self.manifests.iter().map(|manifest| Ok(format!("---\n{}", yaml::write(manifest)?))).collect()
    }

    /// The name and the text of a file for each object, and last those of a kustomization.yaml that lists them.
    pub fn files(&self) -> Result<Vec<(String, String)>, Error> {
        let file = |name: String, content: &Json| yaml::write(content).map(|it| (name, format!("{RENDERED_MARK}{it}")));
        let mut taken = BTreeSet::new();
        let mut files: Vec<(String, String)> = Vec::new();
        for manifest in &self.manifests {
            let name = file_name(manifest, &taken);
            taken.insert(name.clone());
            files.push(file(name, manifest)?);
        }
        let resources: Vec<&String> = files.iter().map(|(name, _)| name).collect();
        let list =
            json!({ "apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": resources });
        files.push(file("kustomization.yaml".to_owned(), &list)?);
        Ok(files)
    }
}
