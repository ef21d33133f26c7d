//! Names the service that each module belongs to.

use seamline_jvm_build::path;

use crate::config::Config;
use crate::{Layout, Module, ModuleId};

/// A service is the outermost folder that has a build file and holds at most one deployable; for the root, exactly one.
pub(crate) fn name_services(
    layout: &Layout,
    applications: &[ModuleId],
    config: &Config,
    roots: &[String],
) -> Vec<Option<String>> {
    let applications: Vec<&Module> =
        applications.iter().filter_map(|id| layout.modules.get(id.index())).filter(|it| !it.is_fixture).collect();
    let is_application = |module: &Module| applications.iter().any(|application| application.path == module.path);
    // A Dockerfile above an application that has none packages that application, and is no second deployable.
    let packages_another = |module: &Module| {
        applications.iter().any(|other| !other.has_dockerfile && path::is_within(&other.path, &module.path))
    };

    let mut deployables_within = vec![0_u32; layout.modules.len()];
    for module in &layout.modules {
        if is_application(module) || (module.has_dockerfile && !module.is_fixture && !packages_another(module)) {
            layout.modules_around(&module.path).for_each(|around| deployables_within[around.index()] += 1);
        }
    }
    let is_service = |id: &ModuleId| {
        let (module, deployables) = (&layout.modules[id.index()], deployables_within[id.index()]);
        module.has_build_file && (deployables == 1 || (deployables == 0 && !module.path.is_empty()))
    };

    let service_of = |module: &Module| {
        if let Some(named) = path::ancestors(&module.path).find_map(|folder| config.services.get(folder)) {
            return Some(named.name.clone());
        }
        let is_root = |folder: &&str| roots.iter().any(|root| root == folder || root == path::name(folder));
        if let Some(root) = path::ancestors(&module.path).filter(|folder| !folder.is_empty()).find(is_root) {
            return Some(path::name(root).to_owned());
        }
        let top = match layout.modules_around(&module.path).filter(is_service).last() {
            Some(outermost) => &layout.modules[outermost.index()],
            // An application stays a service even if another deployable is nested in its folder.
            None if module.has_build_file && is_application(module) => module,
            None => return None,
        };
        Some(if top.path.is_empty() { top.name.clone() } else { path::name(&top.path).to_owned() })
    };
    layout.modules.iter().map(service_of).collect()
}
