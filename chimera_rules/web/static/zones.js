// Draws one zone, as its layout hints and its contents suggest.

import { cardBack, cardFace, drawCard } from "./cards.js";
import { groups, h } from "./dom.js";

// More face-down cards than this, with no order and in nobody's hand, are squared up.
const MOST_LOOSE = 3;

// `opened` holds the keys of the stacks that the player is looking through.
export function drawZone(zone, table, choice, opened) {
  const { cards } = zone;
  const draw = (card) => drawCard(card, table, choice);
  const seen = cards.filter((card) => card.name !== null);
  const held = zone.name === table.hand;
  const usable = cards.some((card) => choice.isOffered(card));
  const loose = zone.order === "row" || held || (!zone.order && cards.length <= MOST_LOOSE);
  if (!usable && !seen.length && (!loose || zone.stacked)) return framed(zone, "squared", stack(zone, table));
  if (zone.stacked || (zone.order === "pile" && !usable)) return squared(zone, table, choice, opened, usable);
  if (zone.columns?.length) {
    const hidden = cards.filter((card) => card.name === null);
    const columns = [...zone.columns.map((column) => column.map((place) => zone.all[place])), hidden];
    const drawn = columns.filter((column) => column.length).map((column) => h("div.column", {}, column.map(draw)));
    return framed(zone, "columns", drawn);
  }
  if (!table.wordy && zone.seat === null && facesSeats(cards, table)) return round(zone, table, draw);
  if (table.wordy && seen.length) return framed(zone, "laid", tiles(zone, table, choice));
  const large = zone.seat === null || usable || (held && zone.seat === table.me && seen.length > 0);
  const style = [large && "large", usable && "usable", held || cards.length > 2 * MOST_LOOSE ? "fan" : "laid", !seen.length && "unseen"];
  const someUp = cards.some((card) => card.up);
  const slots = cards.map((card) => h(`div.slot.${someUp && card.up === false ? "down" : ""}`, {}, draw(card)));
  return framed(zone, style.filter(Boolean).join("."), slots, held);
}

function framed(zone, style, contents, counted = false) {
  const label = counted ? `${zone.label} (${zone.cards.length})` : zone.label;
  const attributes = { role: "group", "aria-label": zone.label, "data-zone": zone.key, "--count": zone.cards.length };
  return h(`div.zone.${style}`, attributes, h("span.label", {}, label), h("div.cards", {}, contents));
}

function stack(zone, table) {
  const [top] = zone.cards;
  const count = zone.cards.length;
  const showing = zone.order === "pile" && top.name !== null;
  const face = showing ? cardFace(top, table) : cardBack(zone.order === "pile" ? top : {});
  const label = `${count} card${count === 1 ? "" : "s"}${showing ? `, ${top.label} on top` : ""}`;
  return h(`div.stack.${count > 1 ? "deep" : ""}`, { role: "img", "aria-label": label }, face, h("span.count", {}, count));
}

function squared(zone, table, choice, opened, usable) {
  const seen = zone.cards.filter((card) => card.name !== null);
  if (zone.order === "pile" && seen.length === 1 && seen[0] === zone.cards[0] && !usable) {
    return framed(zone, "squared", stack(zone, table));
  }
  const summary = h("summary", { "data-key": zone.key, title: "Look through" }, stack(zone, table));
  const inside = table.wordy ? tiles(zone, table, choice) : zone.cards.map((card) => drawCard(card, table, choice));
  const ontoggle = ({ target }) => usable || opened[target.open ? "add" : "delete"](zone.key);
  const open = usable || opened.has(zone.key);
  return framed(zone, "squared", h("details", { open, ontoggle }, summary, h("div.inside", {}, inside)));
}

// Copies that are alike in every way share a tile, unless their order matters.
function tiles(zone, table, choice) {
  const likeness = (card) =>
    zone.order || card.die || card.name === null || card.attached.length ? card : JSON.stringify({ ...card, key: 0 });
  return groups(zone.cards, likeness).map((copies) => drawCard(copies[0], table, choice, copies));
}

function facesSeats(cards, table) {
  const seats = cards.map((card) => table.seatOf(card));
  return !seats.includes(null) && new Set(seats).size === seats.length;
}

// Each card lies towards the seat that it names.
function round(zone, table, draw) {
  const count = table.view.seats.length;
  const slots = zone.cards.map((card) => {
    const angle = (2 * Math.PI * table.around(table.seatOf(card))) / count;
    const [wide, tall] = count > 4 ? [1.3, 1.45] : [1, 1];
    const depth = Math.round(2 + 2 * Math.cos(angle));
    const at = { "--depth": depth, "--x": (-Math.sin(angle) * wide).toFixed(2), "--y": (Math.cos(angle) * tall).toFixed(2) };
    return h("div.slot", at, draw(card));
  });
  return framed(zone, count > 4 ? "round.crowded" : "round.large", slots);
}
