//! A table as a Graphviz graph.

use std::fmt::Display;
use std::hash::BuildHasher;

use rustc_hash::FxHashMap;

use super::table::Table;
use crate::error::Error;
use crate::search::repeat::RepeatCheck;
use crate::space::{SearchSpace, count_successors, list_moves};

/// Graphviz reads no string of 16 KiB or more, and lays out no node that is 65,536 points wide.
const MOST_LABEL_BYTES: usize = 16_000;
const LONGEST_LINE: usize = 4000;

impl<S: SearchSpace, H: BuildHasher> Table<S, H> {
    /// The states and their moves in Graphviz's DOT language, for debugging a small space. Starts
    /// have a double border and the space's goals are shaded. The shortest path to `marked`, or else
    /// to the nearest goal, is red. Any label stays plain text. One that is too long for Graphviz
    /// is cut, and ends with `…`.
    ///
    /// ```
    /// use statesearch::{Bfs, from_fn};
    ///
    /// let table = Bfs::new(from_fn(|&n: &u8| [(n + 1) % 4])).start(0).explore()?;
    /// let dot = table.to_dot(Some(&1), |n| format!("\"{n}\""), |()| "next")?;
    /// assert!(dot.contains(r#"0 -> 1 [label="next", color=red, penwidth=2]"#));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the space calls [`fail`](crate::Successors::fail), or no longer generates the moves of a start.
    #[doc(alias = "graphviz")]
    pub fn to_dot<L: Display, M: Display>(
        &self,
        marked: Option<&S::State>,
        mut state_label: impl FnMut(&S::State) -> L,
        mut action_label: impl FnMut(&S::Action) -> M,
    ) -> Result<String, Error> {
        const RED: &str = ", color=red, penwidth=2";
        if !self.layer(1).is_empty() {
            let count = &mut |start: &S::State| count_successors(&self.space, start);
            RepeatCheck::default().run(&mut self.layer(0).iter(), count)?;
        }
        let end = match marked {
            Some(state) => self.position(state),
            None => self
                .states()
                .iter()
                .position(|state| self.space.is_goal(state)),
        };
        // For each state on the red path, the one after it, which the last does not have.
        let mut on_path = FxHashMap::default();
        let mut after = None;
        for position in end.into_iter().flat_map(|end| self.ancestors(end)) {
            on_path.insert(position, after);
            after = Some(position);
        }

        let mut dot = String::from("digraph {\n  node [shape=box, fontname=monospace]\n");
        for (from, state) in self.states().iter().enumerate() {
            let mut next = on_path.remove(&from);
            let styles = [
                (from < self.layer(0).len(), ", peripheries=2"),
                (self.space.is_goal(state), ", style=filled"),
                (next.is_some(), RED),
            ];
            let style: String = styles
                .iter()
                .filter(|(on, _)| *on)
                .map(|(_, style)| *style)
                .collect();
            dot += &format!("  {from} [label={}{style}]\n", quoted(state_label(state)));
            for (action, to) in list_moves(&self.space, state)? {
                let Some(to) = self.position(&to) else {
                    continue;
                };
                // Of several moves to the same state, only the first is red.
                let style = next.take_if(|next| *next == Some(to)).map_or("", |_| RED);
                dot += &format!(
                    "  {from} -> {to} [label={}{style}]\n",
                    quoted(action_label(&action))
                );
            }
        }
        Ok(dot + "}\n")
    }
}

fn quoted(label: impl Display) -> String {
    let mut quoted = String::from('"');
    let mut line_length = 0;
    for character in label.to_string().replace("\r\n", "\n").chars() {
        line_length = if character == '\n' {
            0
        } else {
            line_length + 1
        };
        if quoted.len() > MOST_LABEL_BYTES || line_length > LONGEST_LINE {
            quoted.push('…');
            break;
        }
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted += "\\n",
            // Graphviz reads HTML entities in plain labels too.
            '&' => quoted += "&amp;",
            _ if character.is_control() => quoted.push(' '),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
