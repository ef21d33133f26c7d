//! Where each box and arrow goes. Dagre places what is linked, in columns from left to right, and the rest stands in
//! rows below.

use std::collections::HashMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{Acyclicer, EdgeLabel, LayoutOptions, NodeLabel, RankDir};

const MARGIN: f64 = 16.0;
/// Between boxes that stand beside or above each other.
const GAP: f64 = 14.0;
/// The room above a box for its arrow to itself.
const LOOP_HEIGHT: f64 = 26.0;
/// Rows of unlinked boxes may be this wide, however narrow the graph above them is.
const LEAST_ROW_WIDTH: f64 = 720.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: f64,
}

pub(crate) struct Arrow {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// Of the arrows in a cycle, the lightest is the one that runs backwards.
    pub(crate) weight: i32,
    /// The room to keep for its label.
    pub(crate) label: Size,
}

pub(crate) enum Course {
    /// Level at each of these points.
    Through(Vec<Point>),
    /// An arch over the box, between two points on its top.
    Loop(Point, Point),
}

pub(crate) struct Route {
    pub(crate) course: Course,
    pub(crate) label: Point,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spacing {
    /// Each arrow keeps clear of the others' labels.
    Roomy,
    /// Arrows run close together, and take the shortest way from one column to the next.
    Tight,
}

pub(crate) struct Layout<'a> {
    boxes: &'a [Size],
    pub(crate) size: Size,
    pub(crate) centres: Vec<Point>,
    pub(crate) routes: Vec<Route>,
    /// Where the heading of the unlinked boxes starts, if there are any.
    pub(crate) shelf: Option<Point>,
}

/// The width of each column of boxes or of labels, by the place of its middle.
#[derive(Default)]
struct Columns(HashMap<u64, f64>);

impl Columns {
    fn widen(&mut self, x: f64, width: f64) {
        let known = self.0.entry(x.round().to_bits()).or_default();
        *known = known.max(width);
    }

    fn width(&self, x: f64) -> Option<f64> {
        self.0.get(&x.round().to_bits()).copied()
    }
}

impl<'a> Layout<'a> {
    /// No two arrows may have the same ends in the same order.
    pub(crate) fn of(boxes: &'a [Size], arrows: &[Arrow], spacing: Spacing) -> Self {
        let graph = layered(boxes, arrows, spacing);
        let (size, centres) = (Size { width: MARGIN, height: 0.0 }, vec![Point::default(); boxes.len()]);
        let mut layout = Self { boxes, size, centres, routes: Vec::new(), shelf: None };
        let (mut columns, mut unlinked) = (Columns::default(), Vec::new());
        for (at, size) in boxes.iter().enumerate() {
            if let Some(&NodeLabel { x: Some(x), y: Some(y), width, height, .. }) = graph.node(&key(at)) {
                layout.centres[at] = Point { x, y: y + (height - size.height) / 2.0 };
                layout.cover(Point { x, y }, Size { width, height });
                columns.widen(x, width);
            } else {
                unlinked.push(at);
            }
        }
        let edge_of = |arrow: &Arrow| graph.edge(&key(arrow.from), &key(arrow.to), None);
        for arrow in arrows.iter().filter(|_| spacing == Spacing::Roomy) {
            if let Some(x) = edge_of(arrow).and_then(|edge| edge.x) {
                columns.widen(x, arrow.label.width);
            }
        }
        for arrow in arrows {
            let route = match edge_of(arrow) {
                Some(edge) => layout.route(arrow, edge, &columns),
                None => layout.arch(arrow.from),
            };
            if let Course::Through(points) = &route.course {
                for &point in points {
                    layout.cover(point, Size::default());
                }
            }
            layout.cover(route.label, arrow.label);
            layout.routes.push(route);
        }
        layout.shelve(&unlinked);
        layout
    }

    /// Dagre gives a point in the middle of each column and of each gap. An arrow stays level for a column's whole
    /// width, so that it meets no box.
    fn route(&self, arrow: &Arrow, edge: &EdgeLabel, columns: &Columns) -> Route {
        let (start, end) = (self.centres[arrow.from], self.centres[arrow.to]);
        let label = edge.x.zip(edge.y).map_or(start, |(x, y)| Point { x, y });
        let onward = |x: f64, width: f64| x + (width / 2.0).copysign(end.x - start.x);
        let backward = |x: f64, width: f64| 2.0 * x - onward(x, width);
        let mut between = Vec::new();
        for &dagre::Point { x, y } in edge.points.iter().take(edge.points.len().saturating_sub(1)).skip(1) {
            let is_label = arrow.label.width > 0.0 && (x - label.x).abs() < 1.0;
            if let Some(width) = columns.width(x).or(is_label.then_some(arrow.label.width)) {
                between.extend([Point { x: backward(x, width), y }, Point { x: onward(x, width), y }]);
            }
        }
        // The arrows of one box fan out along its side.
        let side = |at: usize, towards: Point, edge: &dyn Fn(f64, f64) -> f64| {
            let (Point { x, y }, Size { width, height }) = (self.centres[at], self.boxes[at]);
            let y = y + 0.35 * height * ((towards.y - y) / (2.0 * height)).tanh();
            [width, columns.width(x).unwrap_or(width)].map(|width| Point { x: edge(x, width), y })
        };
        let leaving = side(arrow.from, *between.first().unwrap_or(&end), &onward);
        let arriving = side(arrow.to, *between.last().unwrap_or(&start), &backward);
        let points = leaving.into_iter().chain(between).chain(arriving.into_iter().rev());
        Route { course: Course::Through(points.collect()), label }
    }

    fn arch(&self, at: usize) -> Route {
        let (Point { x, y }, Size { width, height }) = (self.centres[at], self.boxes[at]);
        let (top, reach) = (y - height / 2.0, (width / 2.0 - 10.0).min(48.0));
        let course = Course::Loop(Point { x: x + reach, y: top }, Point { x: x - reach, y: top });
        Route { course, label: Point { x, y: top - 0.7 * LOOP_HEIGHT } }
    }

    fn shelve(&mut self, unlinked: &[usize]) {
        let right = self.size.width.max(LEAST_ROW_WIDTH) - MARGIN;
        let mut corner = Point { x: MARGIN, y: self.size.height + 2.0 * GAP };
        self.shelf = unlinked.first().map(|_| Point { y: corner.y - GAP / 2.0, ..corner });
        for &at in unlinked {
            let size = self.boxes[at];
            if corner.x > MARGIN && corner.x + size.width > right {
                corner = Point { x: MARGIN, y: corner.y + size.height + GAP };
            }
            self.centres[at] = Point { x: corner.x + size.width / 2.0, y: corner.y + size.height / 2.0 };
            self.cover(self.centres[at], size);
            corner.x += size.width + GAP;
        }
    }

    fn cover(&mut self, centre: Point, size: Size) {
        self.size.width = self.size.width.max(centre.x + size.width / 2.0 + MARGIN);
        self.size.height = self.size.height.max(centre.y + size.height / 2.0 + MARGIN);
    }
}

/// Without the arrows from a box to itself, which only make it larger.
fn layered(boxes: &[Size], arrows: &[Arrow], spacing: Spacing) -> Graph<NodeLabel, EdgeLabel> {
    // Dagre reverses the edges of a cycle under names, which only a multigraph takes.
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    let node = |Size { width, height }| Some(NodeLabel { width, height, ..NodeLabel::default() });
    for at in arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]) {
        graph.set_node(key(at), node(boxes[at]));
    }
    for &Arrow { from, to, weight, label: Size { width, height } } in arrows {
        if from == to {
            let size = Size { width: boxes[from].width.max(width), height: boxes[from].height + LOOP_HEIGHT };
            graph.set_node(key(from), node(size));
        } else {
            let label = EdgeLabel { weight, width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            graph.set_edge(key(from), key(to), Some(label), None);
        }
    }
    let (nodesep, edgesep, ranksep) = match spacing {
        Spacing::Roomy => (2.0 * GAP, 16.0, 88.0),
        Spacing::Tight => (GAP, 4.0, 84.0),
    };
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep,
        edgesep,
        ranksep,
        marginx: MARGIN,
        marginy: MARGIN,
        acyclicer: Some(Acyclicer::Greedy),
        ..LayoutOptions::default()
    };
    if !arrows.is_empty() {
        dagre::layout(&mut graph, Some(options));
    }
    graph
}

fn key(at: usize) -> String {
    format!("n{at}")
}
