#!/bin/sh
# Becomes the binary of this file's name in the platform's package, so that no Node process
# stands between it and its signals.
self=$(readlink -f "$0")
package=${self%/bin/*}
case $(uname -sm) in
  'Linux x86_64') platform=linux-x64 ;;
  'Linux aarch64') platform=linux-arm64 ;;
  'Darwin x86_64') platform=darwin-x64 ;;
  'Darwin arm64') platform=darwin-arm64 ;;
  *)
    echo "error: FrontAgent has no package for $(uname -sm). Build it with cargo" >&2
    exit 2
    ;;
esac
for scope in "$package/node_modules/@frontagent-rs" "${package%/*}"; do
  program=$scope/$platform/bin/${self##*/}
  if [ -x "$program" ]; then exec "$program" "$@"; fi
done
echo "error: @frontagent-rs/$platform, which has the binaries, is not installed. Install it beside this package" >&2
exit 2
