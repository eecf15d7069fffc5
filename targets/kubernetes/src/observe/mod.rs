//! Reads a cluster into a snapshot. Nothing here changes the cluster.
//!
//! `survey` lists objects, `matching` pairs them with nodes, `report` reads one of them, `snapshot` writes the state,
//! and `watch` keeps all that current.

pub mod matching;
pub mod report;
pub mod snapshot;
pub mod survey;
pub mod watch;

use scarpia_ir::{Ir, State};

use self::matching::Matches;
use self::snapshot::observation;
use self::survey::Survey;
use crate::cluster::lease::Lease;
use crate::cluster::{Cluster, Connection, Failure, block_on};
use crate::inputs::Inputs;
use crate::problem::{Error, Problem};
use crate::service::Service;

pub struct Observed {
    pub snapshot: Ir,
    pub warnings: Vec<Problem>,
}

fn snapshot_of(service: &Service, state: State) -> Ir {
    let mut snapshot = service.ir.clone();
    snapshot.state = Some(state);
    snapshot
}

async fn survey(cluster: &Cluster, service: &Service) -> Result<Survey, Error> {
    service.require_objects()?;
    // Whoever only selects objects need not be allowed to read Leases.
    let recorded =
        if service.owned().next().is_some() { Lease::read(cluster).await?.places } else { Default::default() };
    Survey::take(cluster, service, &recorded).await
}

fn unknown_kinds(service: &Service, survey: &Survey) -> Vec<Problem> {
    let unserved = service.objects.iter().filter(|object| !survey.is_served(object));
    unserved.map(|it| it.problem(format!("is missing: {}", Failure::UnknownKind(it.kind.clone())))).collect()
}

pub fn observe(ir: Ir, inputs: Inputs, connection: &Connection) -> Result<Observed, Error> {
    block_on(async {
        let cluster = Cluster::connect(connection).await?;
        let service = Service::new(ir, inputs, Some(&cluster.owner.namespace))?;
        let survey = survey(&cluster, &service).await?;
        let matches = Matches::new(&service, &cluster.owner, &survey)?;
        let engine = service.engine(matches.reports(&service))?;
        let state = observation(&service, &survey, &matches, &engine)?.state;
        Ok(Observed { snapshot: snapshot_of(&service, state), warnings: unknown_kinds(&service, &survey) })
    })
}
