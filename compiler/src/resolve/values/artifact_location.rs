//! The arguments of `get_artifact` after the artifact's name: where to put the file, and whether to remove it.
//!
//! A path is the result of the call, and becomes the artifact's `deploy_path`, so that the file is there.

use super::Evaluator;
use super::context::Context;
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::Cursor;
use crate::resolve::instances::Typed;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::yaml::Nodes;
use scarpia_ir::Text;
use scarpia_ir::Value;

impl<'a> Evaluator<'a> {
    /// `args` starts at the artifact's name. `None` if the orchestrator chooses the place.
    pub(super) fn asked_location(
        &mut self,
        cursor: &Cursor<'a>,
        args: Nodes<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Typed<'a>> {
        let name = args.get(0)?;
        let location = args.get(1)?;
        if !location.is_simple_profile() {
            let message = "in TOSCA 2.0, `$get_artifact` ends at the name of the artifact";
            self.warn(cx, at(Code::NonstandardValue, location, message).note("Scarpia reads the rest as 1.3 does"));
        }
        let typed = self.check_as(location, TypeId::STRING, cx.operand());
        let path = typed.constant().and_then(Value::as_str).map(Text::from);
        let is_temporary = typed.is_unset() || path.as_deref() == Some("LOCAL_FILE");
        // By default a temporary file is removed, and one at a path stays.
        if let Some(remove) = args.get(2).filter(|remove| remove.as_bool() != Some(is_temporary)) {
            let message = "the IR does not say whether to remove the file, so this has no effect";
            self.warn(cx, at(Code::IgnoredKeyname, remove, message));
        }
        if let Some(excess) = args.get(3) {
            self.warn(
                cx,
                at(Code::NonstandardValue, excess, "`get_artifact` has no further argument, so this has no effect"),
            );
        }
        if is_temporary {
            return None;
        }
        if !typed.traits.is_invalid && !cx.is_probe {
            self.deploy_at(cursor, name, location, path);
        }
        Some(typed)
    }

    /// An artifact has one `deploy_path`, which is known at compile time. Any other location gets a warning.
    fn deploy_at(&mut self, cursor: &Cursor<'a>, name: Node<'a>, location: Node<'a>, path: Option<Text>) {
        let Cursor::Place(place) = self.graph.whole(cursor) else { return };
        let Some(artifact) = self.graph.layout_of(place).artifacts.get(name.text()) else { return };
        let problem = match (path, artifact.text(Key::DeployPath)) {
            (None, _) => "this location is not known at compile time".to_owned(),
            (Some(path), declared) => {
                let paths = self.graph.entities.deploy_paths.entry(place.entity).or_default();
                let chosen = paths.entry(name.text()).or_insert_with(|| declared.map_or(path.clone(), Text::from));
                if *chosen == path {
                    return;
                }
                format!("`{}` is already deployed at `{chosen}`", name.text())
            }
        };
        let diagnostic = at(Code::IgnoredKeyname, location, format!("{problem}, so nothing copies the file there"));
        self.report.add(diagnostic.note("the location is still the result of the call"));
    }
}
