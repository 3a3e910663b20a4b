//! The array script, under Slurm's documented variables and with stand-ins for the programs that it calls.
//! `.ci/slurm` runs it on a real cluster.

use crate::shell::Shell;

/// The stand-in for `polycover` prints its arguments and, if `LONG` is set, waits to be stopped.
fn folder_of_five() -> Shell {
    let shell = Shell::new();
    shell.prints(
        r#"polycover split --example soma --jobs 5 --out jobs; mkdir bin
        printf '#!/bin/sh\necho "$0" "$@" | cut -d " " -f 2- >> calls\n' | tee bin/scontrol > bin/work
        echo 'trap "exit 143" TERM; touch started; while [ -n "$LONG" ]; do sleep 0.05; done' >> bin/work
        printf '#!/bin/sh\ncase $1 in 0.*) ;; *) touch timer;; esac; exec /bin/sleep $1\n' > bin/sleep
        printf '#!/bin/sh\necho $LEFT\n' > bin/squeue; chmod +x bin/*"#,
    );
    shell
}

const SCRIPT: &str = "POLYCOVER=bin/work PATH=$PWD/bin:$PATH bash jobs/slurm.sh jobs";

#[test]
fn any_array_runs_the_right_jobs() {
    let shell = folder_of_five();
    for (tasks, [least, most, step], jobs) in [
        ("0 1 2 3 4", [0, 4, 1], "0 1 2 3 4"),
        ("0 1", [0, 1, 1], "0 2 4 1 3"),
        ("1 2 3 4 5 6", [1, 6, 1], "0 1 2 3 4"),
        ("2 6", [2, 6, 4], "0 2 4 1 3"),
        ("0 3 4", [0, 4, 1], "0 3 4"),
    ] {
        let count = tasks.split(' ').count();
        let array = format!(
            "SLURM_ARRAY_TASK_COUNT={count} SLURM_ARRAY_TASK_MIN={least} SLURM_ARRAY_TASK_MAX={most} SLURM_ARRAY_TASK_STEP={step}"
        );
        let line = format!(
            "rm -f calls; for task in {tasks}; do {array} SLURM_ARRAY_TASK_ID=$task {SCRIPT}; done; echo $(cut -d ' ' -f 3 calls)"
        );
        assert_eq!(shell.prints(&line), jobs, "{tasks}");
    }
    assert_eq!(shell.prints("bash jobs/slurm.sh && polycover merge jobs"), "11520");
}

#[test]
fn a_job_gets_the_cores_and_the_memory_of_its_task() {
    let shell = folder_of_five();
    for (variables, flags) in [
        ("", ""),
        ("SLURM_CPUS_ON_NODE=8 SLURM_MEM_PER_NODE=0", " --threads 8"),
        (
            "SLURM_CPUS_ON_NODE=4 SLURM_CPUS_PER_TASK=3 SLURM_MEM_PER_CPU=1000",
            " --threads 3 --memory-limit 3200M",
        ),
        ("SLURM_CPUS_ON_NODE=2 SLURM_MEM_PER_NODE=500", " --threads 2 --memory-limit 400M"),
    ] {
        let call =
            shell.prints(&format!("rm -f calls; {variables} SLURM_ARRAY_TASK_ID=2 {SCRIPT}; cat calls"));
        assert_eq!(call, format!("work --job 2{flags} -- jobs"));
    }
    if cfg!(target_os = "linux") {
        let share = "$(($(awk '/^MemTotal/ { print $2 }' /proc/meminfo) / 1024 / $(getconf _NPROCESSORS_CONF) * 4 / 5))";
        let call = shell
            .prints(&format!("rm calls; SLURM_CPUS_ON_NODE=1 SLURM_ARRAY_TASK_ID=2 {SCRIPT}; cat calls"));
        assert_eq!(
            call,
            shell.prints(&format!("echo work --job 2 --threads 1 --memory-limit {share}M -- jobs"))
        );
    }
}

#[test]
fn a_task_requeues_for_its_time_limit_and_for_nothing_else() {
    let shell = folder_of_five();
    for (left, signals, last_call) in [
        ("UNLIMITED", "kill -USR1 $!", "requeue 7_2"),
        ("0:01", "kill -USR1 $!", "requeue 7_2"),
        // With a short limit the warning comes at once, and the work must go on.
        (
            "0:58",
            "kill -USR1 $!; until test -e timer; do sleep 0.01; done; kill -TERM $!",
            "work --job 2 -- jobs",
        ),
    ] {
        let line = format!(
            "rm -f calls started; LONG=1 LEFT={left} SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=2 {SCRIPT} &
            until test -e started; do sleep 0.01; done; {signals}; wait $!; echo $?; tail -n 1 calls"
        );
        assert_eq!(shell.prints(&line), format!("143\n{last_call}"), "{left}");
    }
}
