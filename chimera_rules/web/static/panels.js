// Beside the table: the log, the itemised scores and the trace.

import { fill, h, suited } from "./dom.js";

const TOLD = ["action", "say", "show", "score", "fault"];
const LONGEST_LOG = 400;

export function drawLog(list, events, everything) {
  const told = everything ? events : events.filter((event) => TOLD.includes(event.kind));
  fill(list, told.slice(-LONGEST_LOG).map(line));
  list.scrollTop = list.scrollHeight;
}

export function line(event) {
  const clauses = event.clauses?.length > 0 && h("span.quiet", {}, `[${event.clauses.join(", ")}] `);
  return h(`li.${event.kind}`, {}, clauses, suited(event.label));
}

export function drawTrace(list, moves) {
  fill(list, moves.flatMap((move) => move.events).slice(-LONGEST_LOG).map(line));
  list.scrollTop = list.scrollHeight;
}

// A column for each side, and a row for each score line.
export function scoreSheet(table) {
  const sides = table.score_sheet;
  if (!sides.length) return h("p.quiet", {}, "This game keeps no score.");
  const row = (label, figure) => h("tr", {}, h("th", { scope: "row" }, label), sides.map((side) => h("td", {}, figure(side))));
  const names = sides.map(({ players }) => h("th", { scope: "col" }, players.map((seat, n) => h("div", {}, n > 0 && "& ", table.name(seat)))));
  return h(
    "table.scores",
    {},
    h("thead", {}, h("tr", {}, h("td"), names)),
    h("tbody", {}, table.view.score_lines.map(({ label }, n) => row(label, (side) => side.points[n]))),
    h("tfoot", {}, row("Total", (side) => side.total)),
  );
}

// Each seat's latest move since the cards were shuffled, unless it only laid a card in the middle.
export function latestMoves(events, table) {
  const said = new Map();
  const recent = events.slice(-LONGEST_LOG);
  recent.forEach((event, n) => {
    if (event.kind === "shuffle") said.clear();
    if (event.kind !== "action" || event.seat === null) return;
    const next = recent[n + 1];
    const target = next?.kind === "move" && table.view.layout[next.target];
    if (target && target.seat === null && target.order === "row") said.delete(event.seat);
    else said.set(event.seat, event.move);
  });
  return said;
}
