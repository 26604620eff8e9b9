# shellcheck shell=bash
# The other scripts source this file, to talk to GitHub's runner.

# Sets an output of the step. The value must be one line.
set_output() {
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# Shows a `warning` or an `error`. The message is escaped, so that no line of it is taken for a command.
annotate() {
  local level=$1
  local message=$2
  message=${message//'%'/%25}
  message=${message//$'\r'/%0D}
  message=${message//$'\n'/%0A}
  printf '::%s title=FrontAgent::%s\n' "$level" "$message"
}

fail() {
  annotate error "$1"
  exit 2
}
