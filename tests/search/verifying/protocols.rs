//! Whole-space checks of models whose faults are well known.

use statesearch::{
    Bfs, Eventually, Properties, SearchSpace, Successors, Symmetric, Verdict, from_fn,
};

const SEATS: usize = 5;

/// A state says how many forks each philosopher holds. Fork `n` lies to the left of seat `n`.
struct Philosophers {
    /// This one takes the right fork first.
    contrary: Option<usize>,
}

impl Philosophers {
    fn forks_in_order(&self, seat: usize) -> [usize; 2] {
        let right = (seat + 1) % SEATS;
        if self.contrary == Some(seat) {
            [right, seat]
        } else {
            [seat, right]
        }
    }
}

#[derive(Debug, PartialEq)]
enum Deed {
    Takes(usize),
    PutsDown(usize),
}

impl SearchSpace for Philosophers {
    type State = [u8; SEATS];
    type Action = Deed;

    fn successors(&self, held: &[u8; SEATS], out: &mut impl Successors<Deed, [u8; SEATS]>) {
        let holds =
            |seat: usize, fork| self.forks_in_order(seat)[..held[seat].into()].contains(&fork);
        for seat in 0..SEATS {
            let mut next = *held;
            next[seat] = (held[seat] + 1) % 3;
            match self.forks_in_order(seat).get(usize::from(held[seat])) {
                Some(&fork) if (0..SEATS).any(|other| holds(other, fork)) => {}
                Some(_) => out.push(Deed::Takes(seat), next),
                None => out.push(Deed::PutsDown(seat), next),
            }
        }
    }

    fn is_goal(&self, _: &[u8; SEATS]) -> bool {
        false
    }
}

/// The table can be turned, if nobody is contrary.
impl Symmetric for Philosophers {
    fn canonical(&self, held: &[u8; SEATS]) -> [u8; SEATS] {
        let turned = |by| std::array::from_fn(|seat| held[(seat + by) % SEATS]);
        (0..SEATS).map(turned).min().unwrap()
    }
}

fn table_manners() -> Properties<'static, [u8; SEATS]> {
    let eating = |held: &[u8; SEATS]| held.iter().filter(|&&forks| forks == 2).count();
    Properties::new()
        .sometimes("two eat", move |held| eating(held) == 2)
        .sometimes("three eat", move |held| eating(held) == 3)
        .no_deadlock("no deadlock", |_| false)
}

#[test]
fn philosophers_deadlock_once_each_has_the_left_fork() {
    let alike = Philosophers { contrary: None };
    let report = Bfs::new(&alike).start([0; SEATS]).verify(&table_manners());
    let expected = "\
two eat: holds after 4 moves
three eat: fails, as no such state can be reached
no deadlock: fails after 5 moves
    0. [0, 0, 0, 0, 0]
    1. Takes(0) -> [1, 0, 0, 0, 0]
    2. Takes(1) -> [1, 1, 0, 0, 0]
    3. Takes(2) -> [1, 1, 1, 0, 0]
    4. Takes(3) -> [1, 1, 1, 1, 0]
    5. Takes(4) -> [1, 1, 1, 1, 1]";
    assert_eq!(report.unwrap().to_string(), expected);

    let mut classes = Bfs::new(&alike).symmetric();
    let report = classes.start([0; SEATS]).verify(&table_manners()).unwrap();
    let trace = report.finding("no deadlock").unwrap().trace().unwrap();
    assert_eq!((trace.moves(), trace.end()), (5, &[1; SEATS]));
}

#[test]
fn one_contrary_philosopher_prevents_the_deadlock() {
    let mixed = Philosophers { contrary: Some(0) };
    let report = Bfs::new(&mixed)
        .start([0; SEATS])
        .verify(&table_manners())
        .unwrap();
    assert_eq!(
        report.finding("no deadlock").unwrap().verdict(),
        Verdict::Holds
    );
    assert!(report.finding("no such name").is_none());
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Lock {
    /// The line of its program that each process is at.
    lines: [usize; 2],
    wants: [bool; 2],
    turn: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Want,
    Yield,
    Wait,
    Leave,
}

const PETERSON: [Line; 4] = [Line::Want, Line::Yield, Line::Wait, Line::Leave];
const YIELDS_FIRST: [Line; 4] = [Line::Yield, Line::Want, Line::Wait, Line::Leave];
/// A process is in the critical section while its next line is the last.
const INSIDE: usize = 3;

fn lock(program: [Line; 4]) -> impl SearchSpace<State = Lock, Action = ()> {
    from_fn(move |&state: &Lock| {
        (0..2).filter_map(move |me| {
            let other = 1 - me;
            let mut next = state;
            match program[state.lines[me]] {
                Line::Want => next.wants[me] = true,
                Line::Yield => next.turn = other,
                Line::Wait if state.wants[other] && state.turn == other => return None,
                Line::Wait => {}
                Line::Leave => next.wants[me] = false,
            }
            next.lines[me] = (state.lines[me] + 1) % program.len();
            Some(next)
        })
    })
}

fn exclusion() -> Properties<'static, Lock> {
    Properties::<Lock>::new()
        .always("exclusion", |state| state.lines != [INSIDE; 2])
        .sometimes("0 enters", |state| state.lines[0] == INSIDE)
        .sometimes("1 enters", |state| state.lines[1] == INSIDE)
        .no_deadlock("no deadlock", |_| false)
}

#[test]
fn petersons_lock_excludes() {
    let space = lock(PETERSON);
    let report = Bfs::new(&space)
        .start(Lock::default())
        .verify(&exclusion())
        .unwrap();
    assert!(report.all_hold(), "{report}");
}

#[test]
fn a_lock_that_yields_first_lets_both_in() {
    let space = lock(YIELDS_FIRST);
    let report = Bfs::new(&space)
        .start(Lock::default())
        .verify(&exclusion())
        .unwrap();
    let finding = report.finding("exclusion").unwrap();
    assert!(!report.all_hold() && finding.verdict() == Verdict::Fails);
    // Each process runs its first three lines, and none can do with fewer.
    assert_eq!(finding.trace().unwrap().moves(), 6);
}

#[test]
fn without_fairness_one_process_may_never_enter() {
    let space = lock(PETERSON);
    let graph = Bfs::new(&space)
        .start(Lock::default())
        .explore_graph()
        .unwrap();
    let first_enters = |state: &Lock| state.lines[0] == INSIDE;
    assert!(
        graph
            .eventually(|state| state.lines.contains(&INSIDE))
            .unwrap()
            .holds()
    );
    assert!(graph.dead_ends(first_enters).unwrap().is_empty());

    let Eventually::Lasso { cycle, .. } = graph.eventually(first_enters).unwrap() else {
        panic!("the second process can run alone");
    };
    assert_eq!(cycle.moves(), PETERSON.len());
    assert!(cycle.states().iter().all(|state| state.lines[0] == 0));
}

/// A place in a corridor, and a bit for each key that is taken and each door that is open.
type Visit = (usize, u16);

/// A door `D` uses up a key `k`. The walk begins at `@` and ends at `>`.
fn nearest_dead_end(corridor: &'static str) -> Option<Vec<usize>> {
    let cells = corridor.as_bytes();
    let space = from_fn(|&(at, used): &Visit| {
        let count = |kind| {
            (0..cells.len())
                .filter(|&n| cells[n] == kind && used >> n & 1 == 1)
                .count()
        };
        let has_key = count(b'k') > count(b'D');
        [at.wrapping_sub(1), at + 1]
            .into_iter()
            .filter_map(move |to| match cells.get(to)? {
                _ if cells[at] == b'>' => None,
                b'D' if used >> to & 1 == 0 && !has_key => None,
                b'D' | b'k' => Some((to, used | 1 << to)),
                _ => Some((to, used)),
            })
    });
    let start = (corridor.find('@').unwrap(), 0);
    let graph = Bfs::new(&space).start(start).explore_graph().unwrap();
    let dead_ends = graph.dead_ends(|&(at, _)| cells[at] == b'>').unwrap();
    Some(
        dead_ends
            .trace()?
            .states()
            .iter()
            .map(|&(at, _)| at)
            .collect(),
    )
}

#[test]
fn a_key_spent_on_the_wrong_door_makes_a_maze_unwinnable() {
    assert_eq!(nearest_dead_end(".D@kD>"), Some(vec![2, 3, 2, 1]));
}

#[test]
fn a_spare_key_behind_the_wrong_door_keeps_a_maze_winnable() {
    assert_eq!(nearest_dead_end("kD@kD>"), None);
}
