//! The map as SVG. Its looks are in `page/map.css`.

use std::fmt::Write;

use crate::layout::{Arrow, Course, Layout, Point, Route, Size, Spacing};
use crate::lettering::{self, Affixes, LONGEST_NAME, Lettering, SMALL_SIZE, clipped};
use crate::map::{Kind, Link, Map, Node, Status};
use crate::markup::escaped;

pub(crate) const STYLE: &str = include_str!("../page/map.css");
const OPEN: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="map""#;

const BOX_HEIGHT: f64 = 32.0;
const LINE_HEIGHT: f64 = 18.0;
const HEAD_LENGTH: f64 = 8.0;
/// With more links than this, only the broken ones have room for a label.
const MOST_LABELLED: usize = 16;
/// In characters.
const LONGEST_CAPTION: usize = 200;

impl Map {
    /// A file of its own, with a legend and the gaps.
    pub fn to_svg(&self) -> String {
        let (shapes, size) = self.shapes();
        let (legend, legend_width) = legend();
        let (mut width, mut y) = (size.width.max(legend_width + 16.0), size.height + 24.0);
        let mut lines = String::new();
        for line in self.caption.iter().map(|line| clipped(line, LONGEST_CAPTION)) {
            y += LINE_HEIGHT;
            width = width.max(lettering::width(&line, SMALL_SIZE) + 32.0);
            lines += &caption(Point { x: 16.0, y }, &line);
        }
        format!(
            "{OPEN} {}>\n<title>Service map</title>\n<style>\n{STYLE}</style>\n\
             <rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"8\"/>\n{shapes}\
             <g transform=\"translate(16 {:.0})\">\n{legend}</g>\n{lines}</svg>",
            extent(Size { width, height: y + 16.0 }),
            size.height + 4.0,
        )
    }

    /// For the page, which has the style, the legend and the gaps already.
    pub(crate) fn to_bare_svg(&self) -> String {
        let (shapes, size) = self.shapes();
        format!("{OPEN} {}>\n{shapes}</svg>", extent(size))
    }

    fn shapes(&self) -> (String, Size) {
        let affixes = Affixes::among(&self.nodes);
        let names: Vec<_> = self.nodes.iter().map(|node| affixes.set(node)).collect();
        let boxes: Vec<_> =
            names.iter().map(|name| Size { width: (name.width + 22.0).max(64.0), height: BOX_HEIGHT }).collect();
        let arrow = |link: &Link<usize>| {
            let room = |label: String| Size { width: lettering::width(&label, SMALL_SIZE) + 12.0, height: LINE_HEIGHT };
            // A listener that asks the sender for more is usual, and then it is the request that goes back.
            let weight = if self.is_message(link) { 2 } else { 1 };
            Arrow { from: link.from, to: link.to, weight, label: self.label(link).map(room).unwrap_or_default() }
        };
        let arrows: Vec<_> = self.links.iter().map(arrow).collect();
        let layout = Layout::of(&boxes, &arrows, self.spacing());
        let mut links: Vec<_> = (0..self.links.len()).collect();
        // What comes later is drawn on top.
        links.sort_by_key(|&at| self.links[at].status == Status::Broken);
        let links = links.into_iter().map(|at| self.link(at, &layout.routes[at], arrows[at].label));
        let nodes =
            self.nodes.iter().enumerate().map(|(at, it)| node(at, it, &names[at], layout.centres[at], boxes[at]));
        let heading = layout.shelf.map(|at| caption(at, "No known links"));
        (links.chain(nodes).chain(heading).collect(), layout.size)
    }

    fn spacing(&self) -> Spacing {
        if self.links.len() <= MOST_LABELLED { Spacing::Roomy } else { Spacing::Tight }
    }

    fn label(&self, link: &Link<usize>) -> Option<String> {
        match self.spacing() {
            Spacing::Roomy => Some(clipped(&link.label, LONGEST_NAME)).filter(|text| !text.is_empty()),
            Spacing::Tight => (link.status == Status::Broken).then(|| link.status.to_string()),
        }
    }

    fn link(&self, at: usize, route: &Route, room: Size) -> String {
        let link @ &Link { from, to, status, .. } = &self.links[at];
        let kind = if self.is_message(link) { "message" } else { "request" };
        let weight = if link.calls.len() > 3 { " busy" } else { "" };
        let title = format!("{} → {}: {}", self.nodes[from].name, self.nodes[to].name, link.label);
        let label = |text: String| rectangle(route.label, room, 9.0) + &centred(route.label, &escaped(&text));
        format!(
            "<a class=\"link {kind} {status}{weight}\" data-link=\"{at}\"><title>{}</title>{}{}</a>\n",
            escaped(title.trim_end_matches(": ")),
            arrow(&route.course),
            self.label(link).map(label).unwrap_or_default(),
        )
    }
}

fn node(at: usize, node: &Node, name: &Lettering, centre: Point, size: Size) -> String {
    format!(
        "<a class=\"node {}\" data-node=\"{at}\"><title>{}</title>{}{}</a>\n",
        node.kind,
        escaped(&node.name),
        rectangle(centre, size, if node.kind == Kind::Topic { size.height / 2.0 } else { 5.0 }),
        centred(centre, &name.markup),
    )
}

fn arrow(course: &Course) -> String {
    let (shaft, head) = match course {
        Course::Through(points) => curve(points),
        Course::Loop(start, Point { x, y }) => (
            format!("M{:.0} {y:.0}v-8q0 -10 -10 -10H{:.0}q-10 0 -10 10", start.x, x + 10.0),
            format!("M{x:.0} {y:.0}l-4 -{HEAD_LENGTH}h8z"),
        ),
    };
    format!(r#"<path class="reach" d="{shaft}"/><path class="shaft" d="{shaft}"/><path class="head" d="{head}"/>"#)
}

/// The paths of the shaft and of the head. The shaft is level at each point, so it has no corner.
fn curve(points: &[Point]) -> (String, String) {
    let [mut from, .., tip] = *points else { return Default::default() };
    let way = (tip.x - from.x).signum();
    let base = Point { x: tip.x - way * HEAD_LENGTH, y: tip.y };
    let mut shaft = format!("M{:.0} {:.0}", from.x, from.y);
    for &to in points[1..].iter().filter(|point| way * (base.x - point.x) > 0.0).chain([&base]) {
        let middle = from.x.midpoint(to.x);
        let _ = if (to.y - from.y).abs() < 0.5 {
            write!(shaft, "H{:.0}", to.x)
        } else {
            write!(shaft, "C{middle:.0} {:.0} {middle:.0} {:.0} {:.0} {:.0}", from.y, to.y, to.x, to.y)
        };
        from = to;
    }
    (shaft, format!("M{:.0} {:.0}L{:.0} {:.0}v8z", tip.x, tip.y, base.x, base.y - 4.0))
}

/// Its shapes, and their width.
fn legend() -> (String, f64) {
    let entries = [
        ("request", "HTTP call"),
        ("message", "message"),
        ("request unknown", "uncertain"),
        ("request broken", "broken"),
    ];
    let (mut shapes, mut x) = (String::new(), 0.0);
    for (class, meaning) in entries {
        let arrow = arrow(&Course::Through(vec![Point { x, y: 10.0 }, Point { x: x + 34.0, y: 10.0 }]));
        let text = caption(Point { x: x + 40.0, y: 14.0 }, meaning);
        let _ = write!(shapes, r#"<g class="link {class}">{arrow}</g>{text}"#);
        x += lettering::width(meaning, SMALL_SIZE) + 58.0;
    }
    (shapes, x)
}

pub(crate) fn legend_svg() -> String {
    let (shapes, width) = legend();
    format!("{OPEN} {}>\n{shapes}</svg>", extent(Size { width, height: 20.0 }))
}

fn extent(Size { width, height }: Size) -> String {
    format!(r#"width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}""#)
}

fn rectangle(centre: Point, Size { width, height }: Size, radius: f64) -> String {
    let (x, y) = (centre.x - width / 2.0, centre.y - height / 2.0);
    format!(r#"<rect x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" rx="{radius:.0}"/>"#)
}

fn caption(Point { x, y }: Point, text: &str) -> String {
    format!("<text class=\"caption\" x=\"{x:.0}\" y=\"{y:.0}\">{}</text>\n", escaped(text))
}

fn centred(Point { x, y }: Point, markup: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" dy=".35em">{markup}</text>"#)
}
