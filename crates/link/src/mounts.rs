//! Gives routes the prefixes under which their routers are mounted, which other files may say.

use std::borrow::Cow;

use seamline_model::Key;
use seamline_model::ends::{Ends, Mount, RouteEnd};

/// Bounds on how deep routers nest, which also ends a cycle, and on the paths of one route.
const DEEPEST: usize = 8;
const MOST_PATHS: usize = 32;

/// A file's ends, with its mounted routes among its routes. A router that is mounted nowhere is served as it is.
pub fn with_mounted_routes<'e>(ends: &'e Ends, mounts: &[&Mount]) -> Cow<'e, Ends> {
    if ends.mounted_routes.is_empty() {
        return Cow::Borrowed(ends);
    }
    let mut whole = ends.clone();
    for (router, end) in &ends.mounted_routes {
        let mut paths = Vec::new();
        served(*router, end.route.path.clone().unwrap_or_default(), mounts, &mut Vec::new(), &mut paths);
        for path in paths {
            let mut end: RouteEnd = end.clone();
            end.route.resolved = !path.contains("${");
            end.route.path = Some(if path.starts_with('/') { path } else { format!("/{path}") });
            whole.routes.push(end);
        }
    }
    Cow::Owned(whole)
}

fn served(router: Key, path: String, mounts: &[&Mount], within: &mut Vec<Key>, paths: &mut Vec<String>) {
    within.push(router);
    let is_outer = |mount: &&&Mount| mount.inner == router && !within.contains(&mount.outer) && within.len() <= DEEPEST;
    let outers: Vec<_> = mounts.iter().filter(is_outer).collect();
    for Mount { outer, prefix, replaces, .. } in &outers {
        let rest = path.strip_prefix(replaces.trim_end_matches('/')).unwrap_or(&path);
        if paths.len() < MOST_PATHS {
            served(*outer, [prefix.trim_end_matches('/'), rest].concat(), mounts, within, paths);
        }
    }
    if outers.is_empty() && !paths.contains(&path) {
        paths.push(path);
    }
    within.pop();
}
