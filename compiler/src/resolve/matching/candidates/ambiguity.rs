//! Warns where the resolver chose a target, and a node of another template would have done as well.
//!
//! It runs once all targets are settled, and looks at a few candidates for each assignment, so it stays linear.

use crate::report::at;
use crate::report::listed;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Place;
use crate::resolve::matching::Matcher;
use crate::resolve::matching::decision::Verdict;
use crate::resolve::matching::pools::Pool;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Step;

/// How many candidates are tried for one assignment.
const TRIED: usize = 32;

/// One more than `listed` shows, so that it can say that there are others.
const NAMED: usize = 9;

impl<'a> Matcher<'_, 'a> {
    pub(in crate::resolve::matching) fn report_ambiguous_targets(&mut self) {
        for template in 0..self.graph().templates.len() as u32 {
            let mut own = self.graph().templates[template as usize].assignments.clone();
            if self.evaluator.is_past_a_limit()
                || !own.any(|position| leaves_it_open(&self.graph().assignments[position as usize]))
            {
                continue;
            }
            // The instances of a template ask the same, so the first speaks for all.
            let Some(source) = self.evaluator.instances(template).and_then(|mut nodes| nodes.next()) else { continue };
            let links: Vec<EntityId> =
                self.graph().links_from(source).filter(|it| self.graph().link(*it).target.is_some()).collect();
            let requirement =
                |link: &EntityId| self.graph().assignments[self.graph().link(*link).assignment as usize].requirement;
            let requirements: Vec<&[EntityId]> = links.chunk_by(|a, b| requirement(a) == requirement(b)).collect();
            for links in requirements {
                self.report_ambiguous_requirement(source, links);
            }
        }
    }

    fn report_ambiguous_requirement(&mut self, source: EntityId, links: &[EntityId]) {
        // Instances of one template are alike, so a choice among them is no surprise.
        let targets = links.iter().filter_map(|link| self.graph().link(*link).target);
        let chosen: FxHashSet<&str> = targets.map(|target| self.graph().key_of(target.entity).text()).collect();
        let mut seen = FxHashSet::default();
        for &link in links {
            let position = self.graph().link(link).assignment;
            let assignment = self.graph().assignments[position as usize].clone();
            let Some(target) = self.graph().link(link).target else { continue };
            if !leaves_it_open(&assignment) || !self.graph().link(link).has_known_index || !seen.insert(position) {
                continue;
            }
            let others = self.other_templates(link, &assignment, &chosen);
            if others.is_empty() {
                continue;
            }
            let place = if assignment.body.is_some() { assignment.key } else { self.graph().key_of(source) };
            let name = assignment.key.text();
            let target = self.graph().key_of(target.entity).text();
            let message = format!("several nodes fit `{name}`, and `{target}` is taken");
            let diagnostic = at(Code::AmbiguousTarget, place, message)
                .note(format!("{} would also fit; candidates are tried by name", listed(others)))
                .help(format!("name the target, as in `{name}: {target}`"));
            self.evaluator.report.add(diagnostic);
        }
    }

    fn other_templates(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        chosen: &FxHashSet<&str>,
    ) -> Vec<&'a str> {
        let source = self.graph().link(link).source;
        let filters = self.filters_of(source, assignment);
        let pool = self.pool(source, assignment);
        let Some(pool) = self.narrow_safely(link, &filters, pool) else { return Vec::new() };
        let mut others = Vec::new();
        let mut rest = &pool[..];
        let mut tried = 0;
        while let Some(&candidate) = rest.first().filter(|_| tried < TRIED && others.len() < NAMED) {
            tried += 1;
            let name = self.graph().key_of(candidate.entity).text();
            let is_chosen = chosen.contains(name);
            let fits =
                !is_chosen && candidate.entity != source && self.would_fit(link, candidate, assignment, &filters);
            if fits {
                others.push(name);
            }
            // A pool is in the order of names, so the rest of a template can be passed in one step.
            let is_same = |other: &Place| self.graph().key_of(other.entity).text() == name;
            let passed = if fits || is_chosen { rest.partition_point(is_same) } else { 1 };
            rest = &rest[passed..];
        }
        others
    }

    /// The candidates that the filters may hold for. `None` if they read more than a candidate's own values.
    fn narrow_safely(&mut self, link: EntityId, filters: &[Node<'a>], pool: Pool) -> Option<Pool> {
        if filters.is_empty() {
            return Some(pool);
        }
        let target = self.evaluator.graph.link_mut(link).target.take();
        let filter = self.filter(link, filters, true);
        self.evaluator.graph.link_mut(link).target = target;
        self.evaluator.reset_slots(link);
        let mut reads = filter.expr.refs().into_iter();
        let is_direct = reads.all(|read| matches!(read.via.as_slice(), [Step::Target | Step::TargetCapability]));
        is_direct.then(|| self.matching(&pool, link, &filter.expr).unwrap_or(pool))
    }

    fn would_fit(
        &mut self,
        link: EntityId,
        candidate: Place,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
    ) -> bool {
        if filters.is_empty() {
            return self.lack_of_room(candidate, &[]).is_none();
        }
        // Its values may read this very relationship, so they are computed while that has its true target.
        self.evaluator.evaluate_slots(candidate.entity);
        let target = self.graph().link(link).target;
        let verdict = self.judge(link, candidate, assignment, filters, true);
        self.evaluator.graph.link_mut(link).target = target;
        matches!(verdict, Verdict::Fits(_))
    }
}

/// An assignment with a filter or an allocation of its own plainly asks for any node that passes.
fn leaves_it_open(assignment: &Assignment<'_>) -> bool {
    assignment.is_searched() && assignment.field(Key::Filter).or(assignment.field(Key::Allocation)).is_none()
}
