//! The names under which an input would not reach its implementation. .ci/check-ansible compares them with the
//! installed Ansible and bash.

use crate::operations::Runner;

/// `INTERNAL_STATIC_VARS` of ansible-core, and what else it sets over a variable from `-e`. It also warns of the
/// keywords of a play, such as `name` and `port`, but those keep their values.
const OF_ANSIBLE: &str = "\
    ansible_async_path ansible_check_mode ansible_collection_name ansible_config_file ansible_current_hosts \
    ansible_dependent_role_names ansible_diff_mode ansible_facts ansible_failed_hosts ansible_forks \
    ansible_inventory_sources ansible_limit ansible_play_batch ansible_play_hosts ansible_play_hosts_all \
    ansible_play_name ansible_play_role_names ansible_playbook_python ansible_role_name ansible_role_names \
    ansible_run_tags ansible_search_path ansible_skip_tags ansible_verbosity ansible_version environment \
    group_names groups hostvars inventory_dir inventory_file inventory_hostname inventory_hostname_short \
    play_hosts playbook_dir role_name role_names role_path role_uuid vars";

/// What bash holds read-only or sets itself.
const OF_BASH: &str = "\
    _ BASH BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_ARGV0 BASH_CMDS BASH_COMMAND \
    BASH_EXECUTION_STRING BASH_LINENO BASH_MONOSECONDS BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO BASH_VERSION \
    COMP_WORDBREAKS DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD IFS LINENO OLDPWD OPTERR OPTIND \
    PIPESTATUS PPID PS1 PS2 PS4 PWD RANDOM SECONDS SHELLOPTS SHLVL SRANDOM UID";

/// What run.sh exports, and its arrays, which cannot be exported.
const OF_THE_RUNNER: &str = "\
    SCARPIA_OUTPUTS SCARPIA_OUTPUT_NAMES scarpia_command scarpia_files scarpia_inputs scarpia_outputs scarpia_unset";

/// Who sets a variable of this name, whatever the input says.
pub(crate) fn owner(runner: Runner, variable: &str) -> Option<&'static str> {
    let owners: &[_] = match runner {
        Runner::Ansible => &[("Ansible", OF_ANSIBLE)],
        Runner::Shell => &[("bash", OF_BASH), ("Scarpia", OF_THE_RUNNER)],
    };
    owners.iter().find(|(_, names)| names.split(' ').any(|name| name == variable)).map(|(owner, _)| *owner)
}
