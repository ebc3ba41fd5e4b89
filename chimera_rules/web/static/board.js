// Draws the table: the seats round its edge, and what they share in the middle.

import { fill, h, suited } from "./dom.js";
import { drawZone } from "./zones.js";

const MOST_A_SIDE = 2;

// `said` has each seat's latest move, where the cards themselves do not show it.
export function drawBoard(felt, table, choice, { opened, said }) {
  const draw = (zones) => zones.filter((zone) => zone.cards.length).map((zone) => drawZone(zone, table, choice, opened));
  const at = (seat) => table.zones.filter((zone) => zone.seat === seat);
  const rows = (seat) => at(seat).filter((zone) => zone.order === "row");
  const rest = (seat) => at(seat).filter((zone) => zone.order !== "row");
  // Rows of cards with text face each other, each on a line of its own.
  const lines = (seat) => [rows(seat).map((row, n) => [n > 0 && h("div.break"), draw([row])]), draw(rest(seat))];
  const zones = (seat) => (table.wordy ? lines(seat) : draw(at(seat)));
  // A shared row keeps the middle to itself, so that it stays still as other zones come and go.
  const [middle, corner] = rows(null).length && !table.wordy ? [rows(null), rest(null)] : [at(null), []];
  const seats = table.view.seats.map((_, seat) => seat).sort((a, b) => table.around(a) - table.around(b));
  const [own, ...others] = seats.map((seat) => drawSeat(seat, table, zones(seat), said.get(seat)));
  const aSide = table.wordy ? 0 : Math.min(MOST_A_SIDE, Math.floor(others.length / 2));
  const [left, right] = [others.splice(0, aSide), others.splice(others.length - aSide)];
  felt.className = `felt ${table.wordy ? "wordy" : ""}`;
  fill(
    felt,
    h("div.facts.shared", {}, table.facts.map(drawFact)),
    h("div.side.left", {}, left),
    h("div.side.top", {}, others),
    h("div.side.right", {}, right),
    h("div.corner", {}, draw(corner)),
    h("div.middle", {}, draw(middle)),
    h("div.side.bottom", {}, own),
  );
}

function drawSeat(seat, table, zones, said) {
  const { role, score, facts } = table.seats[seat];
  const turn = table.view.seat === seat;
  return h(
    `section.seat.${turn ? "turn" : ""}`,
    { "aria-label": table.name(seat), "aria-current": turn && "true" },
    h("header", {},
      h("h2", {}, table.name(seat)),
      role && h("span.role", {}, role),
      said && h("span.said", {}, suited(said))),
    h("div.facts", {},
      score !== null && drawFact({ label: "Score", text: String(score) }),
      facts.map(drawFact)),
    h("div.zones", {}, zones),
  );
}

function drawFact({ label, text }) {
  return h("span.fact", {}, `${label} `, h("b", {}, suited(text)));
}
