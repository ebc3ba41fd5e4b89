// Under the table, and always in view: the latest news, the question and the moves on offer.

import { wholeCard } from "../felt/cards.js";
import { drawButtons } from "../moves/buttons.js";
import { drawControls } from "../moves/controls.js";
import { button, fill, h, update } from "../shared/dom.js";
import { suited } from "../shared/words.js";
import { line } from "../story/log.js";

const MOST_NEWS = 12;
const WORTH = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});

export class Dock {
  news = h("ol.news", { "aria-live": "polite", "aria-label": "News", tabindex: 0 });
  reader = h("div.reader");
  question = h("div.question");
  outOfTurn = h("div.any-time");
  message = h("p.message", { role: "status" });
  root = h("div.dock", {}, this.news, this.reader, this.question, this.outOfTurn, this.message);

  // `cite` opens the rulebook at an anchor.
  constructor(cite) {
    this.cite = cite;
    this.news.addEventListener("scroll", () => this.markUnread());
    new ResizeObserver(() => this.markUnread()).observe(this.news);
  }

  markUnread() {
    const last = this.news.lastElementChild?.getBoundingClientRect().bottom ?? 0;
    this.news.classList.toggle("unread", last > this.news.getBoundingClientRect().bottom + 1);
  }

  // Instructions are all kept, and are read from the first.
  tell(news, instructions) {
    update(
      this.news,
      news.slice(instructions ? 0 : -MOST_NEWS).map((event) => line(event, this.cite)),
    );
    this.news.scrollTop = instructions ? 0 : this.news.scrollHeight;
    this.markUnread();
  }

  ask(choice, table) {
    const { view, me } = table;
    const waiting = view.actor !== null && view.actor !== me && `Waiting for ${table.name(view.actor)}.`;
    if (choice.asked) fill(this.question, drawControls(choice, table));
    else fill(this.question, table.result ? h("p.prompt.result", {}, table.result) : h("p.prompt.quiet", {}, waiting));
  }

  // Gives the button that ends the wait.
  hold(title, goOn) {
    const next = button("Go on", goOn, { class: ["primary", "go-on"] });
    fill(this.question, h("p.prompt", {}, title), next);
    return next;
  }

  offerOutOfTurn(choice) {
    fill(this.outOfTurn, choice?.asked && [h("span.quiet", {}, "At any time:"), drawButtons(choice.actions, choice)]);
  }

  read(card) {
    fill(this.reader, card?.text && wholeCard(card));
  }

  say(...words) {
    fill(this.message, words);
  }

  refuse({ reason, rule }) {
    this.say(
      reason,
      " ",
      button("Read the rule", () => this.cite(`rule ${rule}`), { class: ["link"] }),
    );
  }

  advise({ best, learnt }, choice) {
    const moves = best.map(({ action, worth }, place) => [
      ["", ", or else ", ", or "][Math.min(place, 2)],
      h(place ? "span" : "strong", {}, suited(choice.named(action)?.label ?? action)),
      worth !== null && ` (${WORTH.format(worth)})`,
    ]);
    const notes = [
      best.some(({ worth }) => worth !== null) && " Each number is the points that you should gain on any rivals.",
      !learnt && " The bot has not learnt these rules: “chimera-rules train” makes it stronger.",
    ];
    this.say("The bot suggests: ", moves, ".", notes);
  }

  clear() {
    for (const part of [this.news, this.reader, this.question, this.outOfTurn]) fill(part);
  }
}
