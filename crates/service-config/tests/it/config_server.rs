//! The files that a config server gives its clients.

use crate::project::{check, estate, has};

const CLIENT: &str = "//- app:application.yml
spring: {application.name: shop, config.import: 'optional:configserver:${URL}'}
a: local
c: local
";

#[test]
fn served_files_overrule_those_of_clients_alone() {
    let estate = estate(&format!(
        "{CLIENT}//- server:application.yml\nspring.cloud.config.server.native.searchLocations: classpath:/shared
//- server:shared/application.yml\n{{a: all, b: all}}
//- server:shared/shop.yml\nb: own\n---\nspring.profiles: docker\nb: docker
//- server:shared/other.yml\nc: other
//- other:application.yml\nspring.application.name: other
"
    ));
    has(&estate, "app", &["a = all", "b = own", "c = local"]);
    has(&estate, "other", &["a = -", "c = -"]);
}

#[test]
fn a_folder_on_disk_is_found_by_how_its_path_ends() {
    for backend in [
        "native.search-locations=file:../settings/repo",
        "native.search-locations=file:///${HOME}/work/repo/",
        "native.search-locations=file:./settings/{application}, file:settings/repo",
        "git.uri=https://example.org/team/repo.git",
        "composite[0].search-locations=file:/repo",
    ] {
        let server = format!("//- server:application-native.properties\nspring.cloud.config.server.{backend}\n");
        check(&format!("{CLIENT}{server}//- settings/repo/shop.yml\na: served"), &["a = served"]);
    }
}

#[test]
fn a_server_keeps_its_own_settings() {
    check(
        &format!(
            "{CLIENT}//- server:application.yml\n{{spring.profiles.active: native, c: server}}\n//- server:config/shop.yml\na: served"
        ),
        &["a = served", "c = local"],
    );
}
