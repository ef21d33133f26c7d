//! Who may choose the program that is run.

use std::fs;

use seamline_lsp::Error;

use crate::project::{Project, STAND_IN};

#[cfg(unix)]
#[test]
fn only_the_part_of_path_outside_the_project_is_searched() {
    let project = Project::new(&[]);
    project.set("SEAMLINE_LSP_GO", "");
    for folder in [&project.root, project.home.path()] {
        std::os::unix::fs::symlink(STAND_IN, folder.join("gopls")).unwrap();
    }
    project.set("PATH", format!(".::..:{}", project.root.display()));
    let Err(Error::Unsupported(message)) = project.hover("total") else { panic!("a server was found") };
    assert!(message.contains("`go install golang.org/x/tools/gopls@latest`"), "{message}");
    project.set("PATH", project.home.path());
    assert!(project.hover("total").is_ok());
}

#[test]
fn the_user_names_a_server_in_a_file_or_a_variable() {
    let project = Project::new(&[]);
    let refusal = || project.hover("total").unwrap_err().to_string();
    project.set("SEAMLINE_LSP_GO", "bin/gopls");
    assert!(refusal().contains("a relative path"));
    project.set("SEAMLINE_LSP_GO", "[gopls");
    assert!(refusal().contains("JSON list"));

    project.set("SEAMLINE_LSP_GO", "");
    project.set("HOME", project.home.path());
    let folder = project.home.path().join(".config/seamline");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("lsp.toml"), "golang = []").unwrap();
    assert!(refusal().contains("`golang` is not one of java, typescript, python, go"));
    fs::write(folder.join("lsp.toml"), format!("go = ['{STAND_IN}', 'broken']")).unwrap();
    assert!(refusal().contains("needs a newer runtime"));
    project.set("SEAMLINE_LSP_GO", STAND_IN);
    assert!(project.hover("total").is_ok());
}
