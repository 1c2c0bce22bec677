# shellcheck shell=bash
# Hands one event to the daemon without starting Node. Sourced by the launcher; wire.ts describes the messages.
# It must run on the bash 3.2 of macOS. Names start with gh_ so that none shadows a variable of the agent's.

gh_send() {
  printf '%s\0' "$gh_agent" "$gh_scope" "$gh_event" "$PWD"
  export -p
  printf '\0%s\0' "$gh_payload"
}

# Passes the reply on and exits. Returns if the other side ends, or is silent for $1 seconds.
gh_receive() {
  local LC_ALL=C gh_line gh_stdout gh_stderr
  while IFS= read -r -t "$1" gh_line; do
    case $gh_line in
      =[0-9])
        IFS= read -r -d '' -t "$1" gh_stdout && IFS= read -r -d '' -t "$1" gh_stderr || return
        printf '%s' "$gh_stdout"
        printf '%s' "$gh_stderr" >&4
        exit "${gh_line#=}"
        ;;
      *Error* | *ERROR*) gh_cause=${gh_cause:-$gh_line} ;;
    esac
  done
}

gh_ask_daemon() {
  local gh_build gh_port gh_knock gh_proof gh_answer
  if [ -n "$GATEHOOK_SANDBOX" ]; then
    read -r _ gh_port gh_knock gh_proof _ <<<"$GATEHOOK_SANDBOX"
  else
    read -r gh_build <"$gh_dist/build-id" && read -r _ gh_port gh_knock gh_proof _ <"$gh_state/daemons/$gh_build"
  fi || return
  {
    # Anyone may listen on a dead daemon's port. Only one that knows the proof gets the event.
    echo "$gh_knock" >&3
    read -r -n 64 -t 2 gh_answer <&3 && [ "$gh_answer" = "$gh_proof" ] || return
    if ((${#gh_payload} < 16384)); then
      gh_send >&3
      gh_receive 3 <&3
    else
      # More than the socket holds would block for as long as the daemon is stuck.
      gh_send >&3 4>&- &
      gh_receive 3 <&3
      kill $!
    fi
  } 3<>"/dev/tcp/127.0.0.1/$gh_port"
}

gh_decide_in_process() {
  gh_receive 60 < <(
    exec 2>&1 4>&-
    # The event carries the agent's own values of these, for the gates. They would slow or break our start.
    gh_send | NODE_OPTIONS='' NODE_EXTRA_CA_CERTS='' "$gh_node" "$gh_dist/fallback.js" "$gh_state" "$gh_config"
  )
}

trap '' PIPE
gh_cause=''
gh_payload=$(command -p cat)
{
  gh_ask_daemon
  # In the sandbox, the policy's trust, the checkpoints and the log are out of reach.
  [ -n "$GATEHOOK_SANDBOX" ] || gh_decide_in_process
} 4>&2 2>/dev/null
gh_refuse "gatehook gave no answer${gh_cause:+ ($gh_cause)}."
