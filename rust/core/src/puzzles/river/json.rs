//! River instances as JSON. A field that has its default value is left out.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::instance::{MAX_CAPACITY, MAX_PAIRS, River};
use super::people::{Group, Person};
use crate::error::{Result, quoted};
use crate::fields::{Fields, invalid};

pub fn read(fields: &Fields) -> Result<River> {
    fields.allow(&["pairs", "capacity", "rivals", "rowers", "may_be_impossible"])?;
    let pairs = read_count(fields, "pairs", 2, MAX_PAIRS as u32)?;
    let mut river = River::classic(pairs, read_count(fields, "capacity", 1, MAX_CAPACITY)?);
    river.may_be_impossible = fields.optional("may_be_impossible", "true or false")? == Some(true);

    let expected = format!("a list of people, from a_1 to a_{pairs} and A_1 to A_{pairs}");
    if let Some(names) = fields.optional::<Vec<String>>("rowers", &expected)? {
        river.rowers = read_group(&names, Group::everyone(pairs), pairs)
            .map_err(|name| invalid("rowers", &format!("{expected}, but has {name}")))?;
    }

    let expected =
        format!("an object from actors, a_1 to a_{pairs}, to lists of other pairs' agents");
    let refuse = |name| invalid("rivals", &format!("{expected}, but has {name}"));
    // Table libraries fill in null for the actors that a row leaves out.
    type Lists = BTreeMap<String, Option<Vec<String>>>;
    if let Some(lists) = fields.optional::<Lists>("rivals", &expected)? {
        let possible = std::mem::take(&mut river.rivals);
        for (actor, names) in lists.into_iter().filter_map(|(actor, names)| Some((actor, names?))) {
            let actors = Group { agents: 0, ..Group::everyone(pairs) };
            let actor = read_group(&[actor], actors, pairs).map_err(refuse)?;
            let index = actor.actors.trailing_zeros() as usize;
            let others = Group { actors: 0, agents: possible[index] };
            river.rivals[index] |= read_group(&names, others, pairs).map_err(refuse)?.agents;
        }
    }
    Ok(river)
}

fn read_count(fields: &Fields, name: &str, least: u32, most: u32) -> Result<u32> {
    let expected = format!("a whole number from {least} to {most}");
    let count = fields.required(name, &expected)?;
    if (least..=most).contains(&count) { Ok(count) } else { Err(invalid(name, &expected)) }
}

/// The error is the first name that isn't `allowed`, quoted.
fn read_group(names: &[String], allowed: Group, pairs: u32) -> std::result::Result<Group, String> {
    names.iter().try_fold(Group::default(), |group, name| {
        let one = Person::parse(name).and_then(|person| person.group(pairs));
        let one = one.filter(|&one| allowed.meets(one)).ok_or_else(|| quoted(name))?;
        Ok(if group.meets(one) { group } else { group.toggled(one) })
    })
}

pub fn write(river: &River) -> Value {
    let names = |group: Group| group.persons().map(|it| it.to_string()).collect::<Value>();
    let mut instance = json!({"pairs": river.pairs, "capacity": river.capacity});
    if !river.has_classic_rivals() {
        let lists = river.rivalries().filter(|(_, rivals)| rivals.count() > 0);
        let lists = lists.map(|(actor, rivals)| (actor.to_string(), names(rivals)));
        instance["rivals"] = lists.collect::<Map<_, _>>().into();
    }
    if river.rowers != Group::everyone(river.pairs) {
        instance["rowers"] = names(river.rowers);
    }
    if river.may_be_impossible {
        instance["may_be_impossible"] = true.into();
    }
    instance
}
