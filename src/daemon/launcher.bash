# Agents' settings name this file, so its path and arguments never change: hook AGENT SCOPE EVENT
# `gatehook init` wrote the values above. The relay in the package relies on them, and on gh_refuse.

gh_refuse() {
  printf 'gatehook [internal-error]: %s To mend it, a person must run: gatehook init\n' "$1" >&2
  # Exit 2 holds a tool call back on every agent. At a stop it would send the agent back for ever.
  case $gh_event in
    PreToolUse | BeforeTool | preToolUse | before*Execution | beforeReadFile | '') exit 2 ;;
    *) exit 1 ;;
  esac
}

gh_agent=$1 gh_scope=$2 gh_event=$3
[ -r "$gh_dist/relay.bash" ] || gh_refuse "gatehook is no longer installed in $gh_dist, so nothing is guarded."
[ -x "$gh_node" ] || gh_refuse "The Node that gatehook ran on, $gh_node, has gone, so nothing is guarded."
# shellcheck source=relay.bash
. "$gh_dist/relay.bash"
gh_refuse "The files in $gh_dist are damaged, so nothing is guarded."
