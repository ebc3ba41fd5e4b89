// The question under the table, with a button for each move that a click on a card does not make.

import { cardBack, cardFace } from "./cards.js";
import { button, capital, groups, h, select, suited } from "./dom.js";

const FEW = 8;
const MOST_NUMBERS = 20;

export function drawControls(choice, table) {
  const offer = (action, label = action.label, style = "") =>
    h(`button.move.${style}.${action === choice.hint ? "hinted" : ""}`, {
      type: "button",
      "data-key": `move ${action.text}`,
      "aria-label": label !== action.label && action.label,
      onclick: () => choice.on.play(action),
    }, suited(capital(label)));
  const buttons = choice.chosen.length ? completions(choice, table, offer) : openings(choice, table, offer);
  return [h("p.prompt", {}, suited(choice.prompt)), h("div.moves", {}, buttons)];
}

function openings(choice, table, offer) {
  const kinds = groups(choice.actions, (action) => action.name);
  const withCards = kinds.filter((kind) => kind.some((action) => action.cards.length));
  return kinds.map((kind) => {
    const plain = kind.filter((action) => !action.cards.length);
    // Where cards can be used in several ways, buttons say what each click would do.
    const spelt = (withCards.length > 1 || (table.wordy && kind[0].name !== "choose")) && kind.length <= FEW;
    return spelt ? kind.map((action) => offer(action)) : listed(plain, choice, offer);
  });
}

function listed(actions, choice, offer) {
  if (actions.length <= 4) return actions.map((action) => offer(action));
  const verb = `${actions[0].name.replaceAll("_", " ")} `;
  const verbal = actions.every((action) => action.detail !== action.label);
  const short = (action) => (verbal ? action.detail : action.label);
  const heading = verbal && h("span.verb", {}, capital(verb));
  const rows = groups(actions, (action) => (action.args.length > 1 ? String(action.args[0]) : ""));
  if (rows.length === 1 && actions.length > MOST_NUMBERS) {
    let chosen = actions.includes(choice.hint) ? choice.hint : actions[0];
    const choices = actions.map((action) => [action, short(action)]);
    const menu = select(choices, chosen, (action) => (chosen = action), { "aria-label": capital(verb), "data-key": verb });
    return h("span.run", {}, menu, h("button.move", { type: "button", onclick: () => choice.on.play(chosen) }, capital(verb)));
  }
  const runs = rows.map((row) => {
    const lead = rows.length > 1 ? sharedWords(row.map(short)) : "";
    const buttons = row.map((action) => offer(action, short(action).slice(lead.length)));
    return h("span.run", {}, lead && h("span.verb", {}, lead), buttons);
  });
  return [heading, runs];
}

// The words that all the labels start with, as in "Seat 2 for any ".
function sharedWords(labels) {
  const lead = labels[0].replace(/\S*$/, "");
  return labels.every((label) => label.startsWith(lead)) ? lead : "";
}

function completions(choice, table, offer) {
  const matching = choice.matching();
  const whole = matching.filter((action) => action.cards.length === choice.chosen.length);
  const shown = matching.length <= FEW && !choice.flips && !whole.some(spells) ? matching : whole;
  const label = (action) => (spells(action) && whole.includes(action) ? `${action.name.replaceAll("_", " ")} ${action.value}` : action.label);
  const advice = matching.length ? "Pick another card." : "They cannot be laid that way.";
  return [
    choice.flips && choice.chosen.map((key) => flipper(key, choice, table)),
    shown.map((action) => offer(action, label(action), whole.includes(action) && whole.length === 1 ? "primary" : "")),
    !shown.length && h("span.quiet", {}, advice),
    button("Cancel", () => choice.clear(), { "data-key": "cancel" }),
  ];
}

const spells = (action) => action.value !== null && action.value !== undefined;

function flipper(key, choice, table) {
  const card = table.cards.get(key);
  const down = choice.down.has(key);
  const name = card.label ?? "Card";
  return h(
    "button.flipper",
    { type: "button", "data-key": `flip ${key}`, "aria-label": `Flip ${name}, now face ${down ? "down" : "up"}`, onclick: () => choice.flip(key) },
    down ? cardBack({ back: name }) : cardFace(card, table),
    h("span", {}, h("b", {}, down ? "Down" : "Up"), h("small", {}, "Click to flip")),
  );
}
