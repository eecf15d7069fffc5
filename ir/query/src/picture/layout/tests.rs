//! What holds of every layout, on random graphs and on the shapes that large services have.

use super::*;

const HEIGHT: f64 = 48.0;

/// Lays out links that have one port for each box, and checks what always holds.
fn checked(boxes: usize, nodes: usize, pairs: &[(usize, usize)]) -> Layout {
    let links: Vec<_> = pairs.iter().map(|&(from, to)| Link { from, to, port: from }).collect();
    let placed = layout(&Diagram { heights: &vec![HEIGHT; boxes], nodes, links: &links });
    let spots = &placed.spots;
    let half = |vertex: usize| if vertex < boxes { HEIGHT / 2.0 } else { 1.0 };
    let mut sorted: Vec<_> = (0..spots.len()).collect();
    sorted.sort_by(|a, b| spots[*a].column.cmp(&spots[*b].column).then(spots[*a].y.total_cmp(&spots[*b].y)));
    for pair in sorted.windows(2).filter(|pair| spots[pair[0]].column == spots[pair[1]].column) {
        assert!(spots[pair[1]].y - spots[pair[0]].y >= half(pair[0]) + half(pair[1]), "{pairs:?}");
    }
    for (&(from, to), route) in pairs.iter().zip(&placed.routes).filter(|((from, to), _)| from != to) {
        let (high, low) = if route.is_backward { (to, from) } else { (from, to) };
        let way: Vec<_> = [high].into_iter().chain(route.waypoints.clone()).chain([low]).collect();
        for step in way.windows(2) {
            let (a, b) = (spots[step[0]], spots[step[1]]);
            let columns = b.column as isize - a.column as isize;
            let expected = isize::from(!b.is_turned) - isize::from(a.is_turned);
            assert_eq!(columns, expected, "from {from} to {to}");
        }
    }
    placed
}

/// The width of the picture for its height.
fn aspect(placed: &Layout) -> f64 {
    let columns = placed.spots.iter().map(|spot| spot.column + 1).max().unwrap();
    columns as f64 * COLUMN_WIDTH / placed.spots.iter().map(|spot| spot.y).fold(0.0, f64::max)
}

#[test]
fn random_graphs_have_no_overlap_and_one_layout() {
    let mut seed = 1_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    for round in 0..200 {
        let boxes = 1 + below(if round % 20 == 0 { 60 } else { 20 });
        let nodes = boxes - below(boxes) / 4;
        let pairs: Vec<_> = (0..below(2 * boxes)).map(|_| (below(boxes), below(boxes))).collect();
        assert_eq!(checked(boxes, nodes, &pairs), checked(boxes, nodes, &pairs));
    }
}

#[test]
fn large_graphs_have_the_shape_of_a_screen() {
    type Shape = fn(usize) -> Vec<(usize, usize)>;
    let shapes: [(&str, Shape); 6] = [
        ("chain", |at| vec![(at, at - 1)]),
        ("chain with a hub", |at| vec![(at, at - 1), (at, 0)]),
        ("star", |at| vec![(at, 0)]),
        ("fan", |at| vec![(0, at)]),
        ("tree", |at| vec![(at, at / 2)]),
        ("dust", |_| vec![]),
    ];
    for (name, links) in shapes {
        let pairs: Vec<_> = (1..1000).flat_map(links).collect();
        let aspect = aspect(&checked(1000, 1000, &pairs));
        assert!((0.5..4.0).contains(&aspect), "{name}: {aspect}");
    }
}

#[test]
fn what_only_one_box_needs_is_beside_it() {
    // Each application needs the one before, and a database on a machine of its own, which has a policy.
    let (application, database, machine, policy) = (0, 250, 500, 750);
    let own = |at: usize| [(application + at, database + at), (database + at, machine + at)];
    let mut pairs: Vec<_> = (0..250).flat_map(own).collect();
    pairs.extend((0..250).map(|at| (policy + at, machine + at)));
    pairs.extend((1..250).map(|at| (application + at, application + at - 1)));
    assert!(checked(1000, policy, &pairs).routes.iter().all(|route| route.waypoints.is_empty()));
}

#[test]
fn a_very_long_chain_needs_no_deep_stack() {
    let pairs: Vec<_> = (1..30_000).map(|at| (at, at - 1)).collect();
    checked(30_000, 30_000, &pairs);
}
