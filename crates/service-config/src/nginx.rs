//! Notices nginx's forwarding rules, which are not followed.

use crate::gaps::Gaps;
use crate::secret;

pub(crate) fn report_rules(file: &str, text: &str, gaps: &mut Gaps) {
    for (written, line) in text.lines().zip(1..) {
        let code = written.split('#').next().unwrap_or_default();
        for directive in code.split([';', '{']) {
            if let Some((name @ ("proxy_pass" | "grpc_pass"), target)) = directive.trim().split_once([' ', '\t']) {
                let target = secret::without_credentials(target.trim());
                gaps.add_request(file, line, &target, format!("the nginx rule `{name} {target}`"));
            }
        }
    }
}
