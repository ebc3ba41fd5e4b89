// Beside the table: the log, the itemised scores and the trace.

import { capital, fill, groups, h } from "./dom.js";

const TOLD = ["action", "say", "show", "score", "fault"];
const LONGEST_LOG = 400;

export function drawLog(list, events, scene, everything) {
  const told = everything ? events : events.filter((event) => TOLD.includes(event.kind));
  fill(list, told.slice(-LONGEST_LOG).map((event) => line(event, scene)));
  list.scrollTop = list.scrollHeight;
}

export function line(event, scene) {
  const clauses = event.clauses?.length > 0 && h("span.quiet", {}, `[${event.clauses.join(", ")}] `);
  return h(`li.${event.kind}`, {}, clauses, scene.words(event.label));
}

export function drawTrace(list, moves, scene) {
  fill(list, moves.flatMap((move) => move.events).slice(-LONGEST_LOG).map((event) => line(event, scene)));
  list.scrollTop = list.scrollHeight;
}

// A column for each side, and a row for each score line.
export function scoreSheet(scene) {
  const { seats, score_lines: lines } = scene.view;
  const scoring = seats.map((_, seat) => seat).filter((seat) => scene.score(seat) !== null);
  const sides = groups(scoring, (seat) => seats[seat].side);
  if (!sides.length) return h("p.quiet", {}, "This game keeps no score.");
  const points = (each, [member]) =>
    each.points.reduce((sum, n, seat) => sum + (seats[seat].side === seats[member].side ? n ?? 0 : 0), 0);
  const row = (label, figure) => h("tr", {}, h("th", { scope: "row" }, label), sides.map((side) => h("td", {}, figure(side))));
  const names = sides.map((side) => h("th", { scope: "col" }, side.map((seat, n) => h("div", {}, n > 0 && "& ", scene.name(seat)))));
  return h(
    "table.scores",
    {},
    h("thead", {}, h("tr", {}, h("td"), names)),
    h("tbody", {}, lines.map((each) => row(each.label, (side) => points(each, side)))),
    h("tfoot", {}, row("Total", ([member]) => scene.score(member))),
  );
}

export function result(scene) {
  const { winners, scores, seats } = scene.view;
  if (winners.length === scores.length && new Set(winners.map((seat) => seats[seat].side)).size > 1) {
    return "Game over. It is a tie.";
  }
  if (!winners.length) return scene.me === null ? "Game over. No player wins." : "Game over. You lose.";
  const names = winners.map((seat) => (seat === scene.me ? "you" : scene.name(seat)));
  const verb = winners.length > 1 || winners[0] === scene.me ? "win" : "wins";
  return `Game over. ${capital(new Intl.ListFormat("en-GB").format(names))} ${verb}.`;
}

// Each seat's latest move since the cards were shuffled, unless it only laid a card in the middle.
export function latestMoves(events, scene) {
  const said = new Map();
  const recent = events.slice(-LONGEST_LOG);
  recent.forEach((event, n) => {
    if (event.kind === "shuffle") said.clear();
    if (event.kind !== "action" || event.seat === null) return;
    const next = recent[n + 1];
    const target = next?.kind === "move" && scene.view.layout[next.target];
    if (target && target.seat === null && target.order === "row") said.delete(event.seat);
    else said.set(event.seat, event.label.replace(`${scene.view.seats[event.seat].name}: `, ""));
  });
  return said;
}
