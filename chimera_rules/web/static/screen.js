// The page of one game: its toolbar, table, question and panels.

import { Alerts } from "./alerts.js";
import { drawBoard } from "./board.js";
import { drawControls } from "./controls.js";
import { button, fill, h, keepingFocus, problemList, select, suited } from "./dom.js";
import { recall, remember } from "./memory.js";
import { drawLog, drawTrace, latestMoves, line, scoreSheet } from "./panels.js";

const PACES = [[2, "Slow"], [1, "Steady"], [0.4, "Brisk"], [0, "No pauses"]];
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const PLAYABLE = ".felt button:is(.legal, .chosen, .other), .dock button";
const MOST_NEWS = 10;
const TOLD_OF = "Everyone is told if you use Show all cards, Trace or Save, or open another player's link.";

export class Screen {
  title = h("h1");
  felt = h("div.felt");
  news = h("ol.news", { "aria-live": "polite" });
  question = h("div.question");
  message = h("p.message", { role: "status" });
  log = h("ol.log", { tabindex: 0, "aria-label": "Log" });
  scores = h("div.sheet");
  trace = h("ol.log", { tabindex: 0, "aria-label": "Trace" });
  opened = new Set();
  everything = false;
  pace = recall("pace", 1);

  // `on` has what the toolbar does. Only a game's creator gets all of it.
  constructor(on, { creator, plays, people, invitations, shared }) {
    this.alerts = new Alerts(shared);
    const toggle = (label, act) =>
      h("label.check", {}, h("input", { type: "checkbox", onchange: (event) => act(event.target.checked) }), label);
    const pace = select(PACES, this.pace, (chosen) => remember("pace", (this.pace = chosen)), { "aria-label": "Pace" });
    this.hint = plays && button("Hint", on.hint);
    const tools = [this.hint, creator && [people && button("Undo", on.undo), button("Save", on.save), toggle("Show all cards", on.showAll)], pace];
    const everything = toggle("Every card and counter", (checked) => {
      this.everything = checked;
      if (this.table) drawLog(this.log, this.events, checked);
    });
    this.tracing = creator && panel("Trace", { ontoggle: on.trace }, this.trace);
    this.root = h(
      "div.game",
      { onkeydown: (event) => this.key(event) },
      h("header.bar", {}, h("a", { href: "#" }, "Games"), this.title, h("div.tools", {}, tools)),
      h("main", {}, this.alerts.root, this.felt, h("div.dock", {}, this.news, this.question, this.message)),
      h("aside", {},
        invitations.length > 0 && panel("Links for the other players", { open: true }, invitations.map(invitation), h("p.quiet", {}, TOLD_OF)),
        panel("Scores", { open: true }, this.scores),
        panel("Log", { open: true }, this.log, everything),
        this.tracing),
    );
    this.felt.addEventListener("click", on.hurry);
    // The second half of a double click would land on whatever the next question has put there.
    const doubled = (event) => event.detail > 1 && event.target.closest(".legal, .move") && event.stopPropagation();
    this.root.addEventListener("click", doubled, true);
    fill(document.body, this.root);
  }

  // `news` is what has happened since the player's own last move.
  draw(table, events, news, choice, status) {
    Object.assign(this, { table, events, choice, status, said: latestMoves(events, table) });
    const faults = events.filter((event) => event.kind === "fault").map((event) => event.label);
    this.alerts.showOmissions([...(table.view.faults ?? []), ...faults]);
    drawLog(this.log, events, this.everything);
    fill(this.scores, scoreSheet(table));
    const told = news.filter((event) => ["say", "show", "score"].includes(event.kind));
    const lines = told.slice(-MOST_NEWS).map(line);
    // A screen reader would read the same news out again.
    if (lines.map((item) => item.textContent).join("") !== this.news.textContent) fill(this.news, lines);
    this.news.scrollTop = this.news.scrollHeight;
    this.felt.inert = this.question.inert = false;
    this.redraw();
  }

  redraw() {
    const { table, choice } = this;
    const asked = choice.actions.length > 0;
    const playing = document.activeElement === document.body || document.activeElement?.matches("main *");
    keepingFocus(() => {
      drawBoard(this.felt, table, choice, this);
      const words = table.result ?? this.status;
      fill(this.question, asked ? drawControls(choice, table) : h(`p.prompt.${table.view.over ? "result" : "quiet"}`, {}, words));
    });
    this.root.dataset.asked = asked ? choice.move : "";
    if (this.hint) this.hint.disabled = !asked;
    if (asked && choice !== this.revealed) this.reveal();
    this.revealed = choice;
    // The card that was played has gone, and the keyboard should not have to start from the top.
    if (asked && playing && !document.activeElement?.matches(PLAYABLE)) {
      this.root.querySelector(PLAYABLE)?.focus({ preventScroll: true });
    }
  }

  // On a table that scrolls, the cards on offer, or the player's hand, may be out of sight.
  reveal() {
    const legal = [...this.felt.querySelectorAll("button.legal")];
    const cards = legal.length ? legal : [...this.felt.querySelectorAll(".bottom .large .card")];
    const floor = Math.min(innerHeight, this.question.parentElement.getBoundingClientRect().top);
    const ceiling = Math.max(0, this.felt.getBoundingClientRect().top);
    const inSight = ({ top, bottom }) => top >= ceiling && bottom <= floor;
    if (!cards.some((card) => inSight(card.getBoundingClientRect()))) cards[0]?.scrollIntoView({ block: "center" });
  }

  focusHint() {
    this.root.querySelector(".dock .hinted, .felt .hinted:not(.chosen)")?.focus();
  }

  key(event) {
    if (event.key === "Escape" && this.choice?.chosen.length) this.choice.clear();
    const targets = [...this.root.querySelectorAll(PLAYABLE)];
    if (!Object.hasOwn(ARROWS, event.key) || !event.target.matches("main button")) return;
    event.preventDefault();
    targets.at((targets.indexOf(event.target) + ARROWS[event.key]) % targets.length)?.focus();
  }

  // The table stays in sight, but takes no move until it is drawn again.
  suspend() {
    this.felt.inert = this.question.inert = true;
    this.root.dataset.asked = "";
    if (this.hint) this.hint.disabled = true;
  }

  // Puts something else in the place of the table, and of all that was drawn with it.
  cover(...contents) {
    this.suspend();
    this.table = this.choice = null;
    this.alerts.showOmissions([]);
    for (const part of [this.log, this.news, this.question, this.trace, this.scores]) fill(part);
    Object.assign(this.felt, { className: "felt curtain", inert: false });
    fill(this.felt, contents);
  }

  // Hides one person's cards until the next is at the screen.
  curtain(name, lift) {
    const ready = h("button.primary", { type: "button", onclick: lift }, `I am ${name}`);
    this.cover(h("p", {}, `Pass the screen to ${name}.`), ready);
    ready.focus();
  }

  fail(reasons) {
    this.cover(problemList("The table cannot be shown.", reasons));
  }

  name(title) {
    document.title = title;
    fill(this.title, title);
  }

  showTrace(moves) {
    if (this.table) drawTrace(this.trace, moves);
  }

  advise(best, learnt) {
    const label = (text) => this.choice.actions.find((action) => action.text === text)?.label ?? text;
    const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1 });
    const moves = best.map(({ action, worth }, place) => [
      ["", ", or else ", ", or "][Math.min(place, 2)],
      h(place ? "span" : "strong", {}, suited(label(action))),
      worth !== null && ` (${signed.format(worth)})`,
    ]);
    const notes = [
      best.some(({ worth }) => worth !== null) && " Each number is the points that you should gain on your rivals.",
      !learnt && " The bot has not learnt these rules: “chimera-rules train” makes it stronger.",
    ];
    this.say("The bot suggests: ", moves, ".", notes);
  }

  say(...words) {
    fill(this.message, words);
  }
}

function panel(heading, attributes, ...contents) {
  return h("details.panel", attributes, h("summary", {}, heading), contents);
}

function invitation({ player, name, link }) {
  const field = h("input", { readonly: true, value: link, onfocus: (event) => event.target.select() });
  return h("label.field", {}, name || `Player ${player}`, field);
}
