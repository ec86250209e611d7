//! River Crossing's moves.

use super::instance::{Banks, Move, River};
use super::people::{Group, Person};
use super::sentence;
use super::solve::Solver;
use crate::error::Result;
use crate::moves::search::bits;
use crate::moves::{Field, MovePuzzle, listed};
use crate::picture::{Shape, Tone};
use crate::verdict::Violation;

impl Move {
    pub fn new(mut people: Vec<Person>, to_left: Option<bool>) -> Self {
        people.sort_unstable();
        Self { people, to_left }
    }

    fn of(boat: Group) -> Self {
        Self::new(boat.persons().collect(), None)
    }
}

fn side(is_left: bool) -> &'static str {
    if is_left { "left" } else { "right" }
}

impl River {
    /// The group in the boat, if they can all board it and row off.
    fn board(&self, banks: Banks, step: &Move) -> std::result::Result<Group, Violation> {
        let refuse = |reason, predicate: String| Err(Violation::new(reason, predicate));
        let (mut boat, bank) = (Group::default(), side(banks.boat_is_left));
        if step.to_left == Some(banks.boat_is_left) {
            return refuse(
                "wrong_direction",
                format!("goes to the {bank} bank, where the boat is"),
            );
        }
        for &person in &step.people {
            let Some(one) = person.group(self.pairs) else {
                let all = format!("a_1 to a_{0} and A_1 to A_{0}", self.pairs);
                return refuse("no_such_person", format!("names {person}; the people are {all}"));
            };
            if boat.meets(one) {
                return refuse("person_twice", format!("names {person} twice"));
            }
            if !self.with_boat(banks).meets(one) {
                let predicate =
                    format!("takes {person}, who is not on the {bank} bank with the boat");
                return refuse("wrong_bank", predicate);
            }
            boat = boat.toggled(one);
        }
        let (count, capacity) = (boat.count(), self.capacity);
        if count == 0 {
            refuse("empty_boat", "sends the boat over empty".to_owned())
        } else if count > capacity {
            refuse("over_capacity", format!("puts {count} people in a boat that holds {capacity}"))
        } else if !boat.meets(self.rowers) {
            refuse("no_rower", format!("has nobody who can row, only {}", listed(&step.people)))
        } else {
            Ok(boat)
        }
    }

    /// An actor in `group` who is with a rival and without their own agent, in words.
    fn danger(&self, group: Group) -> Option<String> {
        let index = bits(group.actors & self.threatened_by(group.agents)).next()?;
        let rival = Person::agent(bits(self.rivals[index as usize] & group.agents).next()?);
        let (actor, own) = (Person::actor(index), Person::agent(index));
        Some(format!("{actor} with rival {rival} and without {own}"))
    }
}

impl MovePuzzle for River {
    type Board = Banks;
    type Move = Move;

    const TEMPLATE: &str = "[person, person]";
    const MOVE_MEANS: &str = "the name, in quotes, of each person who is in the boat for that \
        crossing, however many they are";
    const HAS_SENTENCES: bool = true;

    fn first_board(&self) -> Banks {
        Banks { left: Group::everyone(self.pairs), boat_is_left: true }
    }

    fn read_move(&self, fields: &[Field]) -> Option<Move> {
        let people = fields.iter().map(|field| Person::parse(field.text()));
        Some(Move::new(people.collect::<Option<_>>()?, None))
    }

    fn read_sentence(&self, line: &str) -> Option<Move> {
        sentence::read(line)
    }

    /// The two banks. Two crossings are never a solution, as they leave the boat where it began.
    fn is_position(&self, rows: &[Move]) -> bool {
        let [left, right] = rows else { return false };
        let mut people = [&left.people[..], &right.people[..]].concat();
        people.sort_unstable();
        people == Move::of(Group::everyone(self.pairs)).people
    }

    fn write_move(&self, step: &Move, out: &mut String) {
        let names = listed(step.people.iter().map(|person| format!("\"{person}\"")));
        out.extend(["[", &names, "]"]);
    }

    fn play(&self, banks: &mut Banks, step: &Move) -> std::result::Result<(), Violation> {
        let boat = self.board(*banks, step)?;
        if let Some(danger) = self.danger(boat) {
            return Err(Violation::new("unsafe_boat", format!("puts {danger} in the boat")));
        }
        let next = banks.after(boat);
        for view in [next.turned(), next] {
            if let Some(danger) = self.danger(self.with_boat(view)) {
                let predicate = format!("leaves {danger} on the {} bank", side(view.boat_is_left));
                return Err(Violation::new("unsafe_bank", predicate));
            }
        }
        *banks = next;
        Ok(())
    }

    fn legal_moves(&self, &banks: &Banks) -> Vec<Move> {
        let mut moves = Vec::new();
        Solver::new(self).crossings(banks, self.rowers, |boat| moves.push(Move::of(boat)));
        moves
    }

    fn is_solved(&self, banks: &Banks) -> bool {
        banks.left.count() == 0
    }

    fn plan_from(&self, &banks: &Banks) -> Result<Option<Vec<Move>>> {
        Ok(self.shortest(banks)?.map(|plan| plan.into_iter().map(Move::of).collect()))
    }

    /// Every crossing can be undone, so any position is as solvable as the start.
    fn can_finish(&self, _: &Banks) -> Result<bool> {
        self.is_solvable()
    }

    fn optimum(&self) -> Option<u32> {
        self.proved_length().ok()?
    }

    fn may_be_impossible(&self) -> bool {
        self.may_be_impossible
    }

    fn show(&self, banks: &Banks) -> String {
        let [left, right] = self.sides(*banks).map(|group| match group.count() {
            0 => "nobody".to_owned(),
            _ => listed(group.persons()),
        });
        let boat = side(banks.boat_is_left);
        format!("Left bank: {left}\nRight bank: {right}\nThe boat is at the {boat} bank.")
    }

    fn picture(&self, banks: &Banks) -> Vec<Shape> {
        let rows = self.pairs as f32;
        let boat_x = if banks.boat_is_left { 3.4 } else { 5.2 };
        let mut shapes = vec![
            Shape::cell(3.3, 0.0, "", Tone::Frame).sized(4.0, rows),
            Shape::cell(boat_x, (rows - 1.0) / 2.0, "boat", Tone::Dark).sized(2.0, 1.0),
        ];
        for ((x, label), group) in
            [(0.0, "left"), (7.6, "right")].into_iter().zip(self.sides(*banks))
        {
            shapes.push(Shape::cell(x, rows, label, Tone::Text).sized(3.0, 1.0));
            for person in group.persons() {
                let (x, tone) =
                    if person.letter == b'A' { (x, Tone::Blue) } else { (x + 1.5, Tone::Red) };
                shapes.push(
                    Shape::cell(x, f32::from(person.number - 1), person, tone).sized(1.5, 1.0),
                );
            }
        }
        shapes
    }
}
