# shellcheck shell=bash
# A worker's part of the boot.
prepare_attempt() { :; }
enter_cluster() { join_cluster; }
