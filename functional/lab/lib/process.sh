# shellcheck shell=bash
# Starts and stops the lab's daemons. Each leads a process group, and has a file in
# $LAB_DIR/pid that holds its pid, its birth, and a checksum of what it was started from.

# birth PID tells a live process from any later one that gets its pid.
birth() {
    local stat fields
    { stat=$(<"/proc/$1/stat"); } 2>/dev/null || return 0
    read -ra fields <<<"${stat##*) }"
    [[ ${fields[0]} == Z ]] || echo "$(</proc/sys/kernel/random/boot_id)/${fields[19]}"
}

running() {
    local pid born
    [[ -s $LAB_DIR/pid/$1 ]] || return 1
    read -r pid born _ <"$LAB_DIR/pid/$1"
    [[ -n $born && $(birth "$pid") == "$born" ]]
}

# members NAME lists the daemon's processes, also workers that outlived a killed leader.
members() {
    local leader pid
    [[ -s $LAB_DIR/pid/$1 ]] || return 0
    read -r leader _ <"$LAB_DIR/pid/$1"
    for pid in $(pgrep -g "$leader"); do
        if running "$1" || [[ $(readlink "/proc/$pid/cwd")/ == "$LAB_DIR"/* ]]; then
            [[ -z $(birth "$pid") ]] || echo "$pid"
        fi
    done
}

signal() {
    local pids
    mapfile -t pids < <(members "$2")
    ((${#pids[@]} == 0)) || kill "-$1" "${pids[@]}" 2>/dev/null || true
}

# stop SECONDS NAME... ends the daemons, by force after SECONDS.
stop() {
    local deadline=$((SECONDS + $1)) name
    shift
    for name; do signal TERM "$name"; done
    for name; do
        while [[ -n $(members "$name") ]]; do
            ((SECONDS < deadline)) || signal KILL "$name"
            sleep 0.2
        done
        rm -f "$LAB_DIR/pid/$name"
    done
}

# start NAME INPUT COMMAND... runs the command, unless it already runs from an equal INPUT file.
start() {
    local name=$1 checksum
    checksum=$(cksum <"$2" | tr ' ' -)
    shift 2
    running "$name" && [[ $(<"$LAB_DIR/pid/$name") == *" $checksum" ]] && return
    stop 5 "$name"
    setsid "$@" >>"$LAB_DIR/log/$name.log" 2>&1 </dev/null 9>&- &
    echo "$! $(birth $!) $checksum" >"$LAB_DIR/pid/$name"
    disown
}

# await NAME COMMAND... retries the command for as long as the daemon NAME lives.
await() {
    local name=$1 deadline=$((SECONDS + 600))
    shift
    until "$@" >/dev/null 2>&1; do
        running "$name" || die "$name exited, see $LAB_DIR/log/$name.log"
        ((SECONDS < deadline)) || die "$name is not ready, see $LAB_DIR/log/$name.log"
        sleep 1
    done
}

listens() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

answers() {
    [[ $(curl --noproxy '*' -s -m 10 -o /dev/null -w '%{http_code}' "http://127.0.0.1:$1/") == [234]* ]]
}

# once STEP COMMAND... runs the command unless the step has succeeded before.
once() {
    local step=$1
    shift
    [[ -e $LAB_DIR/done/$step ]] && return
    say "${step%%@*}"
    logged "$LAB_DIR/log/${step%%@*}.log" "$@"
    touch "$LAB_DIR/done/$step"
}
