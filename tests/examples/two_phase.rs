use crate::harness::run;

#[test]
fn states_are_counted_and_every_property_holds() {
    for n in [1, 2, 3, 5, 7] {
        let states = 6_u32.pow(n) + 4_u32.pow(n) + 2_u32.pow(n);
        // Each manager prepares, is heard and commits, and the coordinator decides once.
        let commit = 3 * n + 1;
        let abort = if n == 1 {
            "1 move".into()
        } else {
            format!("{n} moves")
        };
        let expected = format!(
            "{states}\nconsistent: holds\nall can commit: holds after {commit} moves\n\
             all can abort: holds after {abort}\nno deadlock: holds"
        );
        assert_eq!(run("two_phase", &[&n.to_string()]).answer(), expected);
    }
}

#[test]
fn an_early_commit_is_shown_in_three_moves() {
    let outcome = run("two_phase 3 --bug", &[]);
    let lines: Vec<_> = outcome.answer().lines().collect();
    assert_eq!(lines[1], "consistent: fails after 3 moves");
    let trace = lines[2..6].join("\n");
    for step in ["CoordinatorCommits", "GivesUp(", "ReceivesCommit("] {
        assert!(trace.contains(step), "{trace}");
    }
    assert!(!lines[5].contains("committed: {}") && !lines[5].contains("aborted: {}"));
}

#[test]
fn threads_print_the_same() {
    for words in ["two_phase 7", "two_phase 6 --bug"] {
        let alone = run(words, &[]);
        assert_eq!(run(words, &["--threads", "3"]).answer(), alone.answer());
    }
}

#[test]
fn managers_that_a_state_cannot_hold_are_refused() {
    for count in ["0", "17", "300"] {
        run("two_phase", &[count]).fails(2, "1..=16");
    }
    run("two_phase three", &[]).fails(2, "three");
}

#[test]
fn limits_stop_the_check() {
    run("two_phase 16 --memory 1M", &[]).fails(3, "memory limit");
    run("two_phase 3 --time 0s", &[]).fails(3, "time limit");
}
