// Choosing a game, its options and who plays it.

import { call, explain, Refusal } from "./api.js";
import { button, capital, fill, h, keepingFocus, problemList, select } from "./dom.js";
import { keepGame, myGames, recall } from "./memory.js";

const KINDS = [
  ["here", "A person at this screen"],
  ["guest", "A person with a link"],
  ["easy", "An easy bot"],
  ["normal", "A normal bot"],
  ["strong", "A strong bot"],
  ["random", "A bot that plays at random"],
];
const LONGEST_MENU = 20;
const LOOK_EVERY = 1500;
const WATCHING_PAUSE = 0.7;

export function showLobby() {
  document.title = "Card table";
  new Lobby().start();
}

class Lobby {
  rulesets = [];
  problems = [];
  places = [];
  // The ruleset as the server last accepted it, and why it refused the present options.
  details = null;
  refusal = null;
  // The file being opened, if any.
  save = null;
  form = h("form.setup", { onsubmit: (event) => this.deal(event) });
  message = h("p.message", { role: "alert" });
  mine = h("section.mine");

  async start() {
    const heading = h("h1", {}, "Card table");
    fill(document.body, h("main.lobby", {}, heading, this.form, this.message, this.mine));
    this.drawMine();
    try {
      Object.assign(this, await call("GET", "rulesets"));
      await this.pick(this.rulesets.find((r) => r.served) ?? this.named("hyperchimera"));
    } catch (failure) {
      fill(this.message, explain(failure));
    }
    if (this.rulesets.some((ruleset) => ruleset.served)) this.watch();
  }

  // The served file may be mended or broken while this page is open.
  async watch() {
    while (this.form.isConnected) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY));
      const { problems } = await call("GET", "rulesets").catch(() => this);
      if (JSON.stringify(problems) === JSON.stringify(this.problems)) continue;
      this.problems = problems;
      await this.check();
    }
  }

  named(name) {
    return this.rulesets.find((ruleset) => ruleset.name === name) ?? this.rulesets[0];
  }

  pick(ruleset) {
    Object.assign(this, { ruleset, options: {}, overlays: [], details: null, save: null });
    return this.check();
  }

  async check() {
    const query = new URLSearchParams([
      ...Object.entries(this.options).map(([name, value]) => ["option", `${name}=${value ?? "none"}`]),
      ...this.overlays.map((name) => ["overlay", name]),
    ]);
    const asked = (this.asked = call("GET", `rulesets/${encodeURIComponent(this.ruleset.name)}?${query}`));
    this.form.setAttribute("aria-busy", "true");
    const [details, refusal] = await asked.then((found) => [found, null], (failure) => [this.details, failure]);
    if (asked !== this.asked) return;
    Object.assign(this, { details, refusal });
    this.form.removeAttribute("aria-busy");
    fill(this.message, refusal && explain(refusal));
    keepingFocus(() => this.draw());
  }

  draw() {
    const { details, ruleset, save } = this;
    const titles = this.rulesets.map((each) => [each, each.title]);
    const games = select(titles, ruleset, (each) => this.pick(each), { "data-key": "game" });
    const options = Object.entries(details?.options ?? {}).map((entry) => this.option(...entry));
    const count = save ? save.players : details?.players ?? 0;
    const file = h("input.hidden", { type: "file", accept: ".json", onchange: (event) => this.open(event.target) });
    fill(
      this.form,
      problemList("These errors keep the latest changes out of use.", this.problems),
      save
        ? h("p", {}, `Opening ${save.name}. `, button("Cancel", () => this.pick(ruleset)))
        : [h("label.field.game", {}, "Game", games), group("Options", options, this.overlayBoxes())],
      group("Players", Array.from({ length: count }, (_, player) => this.place(player))),
      h("div.buttons", {},
        h("button.primary", { disabled: !save && !!this.refusal, "data-key": "deal" }, save ? "Go on" : "Deal"),
        h("label.file", {}, "Open a saved game", file)),
    );
  }

  option(name, option) {
    const value = Object.hasOwn(this.options, name) ? this.options[name] : option.value;
    const attributes = { "data-key": `option ${name}`, name };
    const set = (chosen) => {
      this.options[name] = chosen;
      this.check();
    };
    const label = option.description ?? capital(name.replaceAll("_", " "));
    if (option.type === "bool" && !option.optional) {
      const box = { type: "checkbox", checked: value, onchange: (event) => set(event.target.checked) };
      return h("label.check", {}, h("input", { ...box, ...attributes }), label);
    }
    const choices = fewChoices(option);
    if (choices?.length === 1) return null;
    const typed = (event) => set(event.target.value === "" ? null : Number(event.target.value));
    const range = { type: "number", min: option.min, max: option.max, value, onchange: typed };
    const input = choices ? select(choices, value, set, attributes) : h("input", { ...range, ...attributes });
    return h("label.field", {}, label, input);
  }

  overlayBoxes() {
    return this.ruleset.overlays.map(({ name, title }) => {
      const onchange = (event) => {
        this.overlays = this.overlays.filter((other) => other !== name);
        if (event.target.checked) this.overlays.push(name);
        // An overlay may bring options of its own.
        else this.options = {};
        this.check();
      };
      const box = { type: "checkbox", checked: this.overlays.includes(name), "data-key": name, onchange };
      return h("label.check", {}, h("input", box), title);
    });
  }

  place(player) {
    const place = (this.places[player] ??= { kind: player ? "strong" : "here", name: "" });
    const kind = select(KINDS, place.kind, (chosen) => (place.kind = chosen), {
      "aria-label": `Player ${player}`,
      "data-key": `player ${player}`,
    });
    const name = h("input", {
      "aria-label": `Name of player ${player}`,
      "data-key": `name ${player}`,
      maxlength: 40,
      placeholder: "Name (optional)",
      value: place.name,
      oninput: (event) => (place.name = event.target.value),
    });
    return h("div.place", {}, h("span", {}, `Player ${player}`), kind, name);
  }

  // The server reads the save, which is how the page learns how many places to offer.
  async open(input) {
    const [file] = input.files;
    if (!file) return;
    try {
      const text = await readText(file);
      const { id, token, tokens } = await call("POST", "saves", { body: { save: text } });
      const { title } = await call("GET", `games/${id}`, { token });
      await call("DELETE", `games/${id}`, { token });
      this.save = { name: file.name, text, title, players: tokens.length };
      fill(this.message);
    } catch (failure) {
      fill(this.message, `${file.name}: ${explain(failure)}`);
    }
    this.draw();
  }

  async deal(event) {
    event.preventDefault();
    if (this.dealing) return;
    this.dealing = true;
    try {
      if (!this.save) await this.asked;
      await this.create();
    } catch (failure) {
      fill(this.message, explain(failure));
    }
    this.dealing = false;
  }

  async create() {
    const { save, ruleset, options, overlays } = this;
    const places = this.places.slice(0, save ? save.players : this.details.players);
    const isBot = (place) => place.kind !== "here" && place.kind !== "guest";
    const players = places.map((place) => ({ name: place.name.trim() || null, bot: isBot(place) ? place.kind : null }));
    const seating = { players, pause: places.every(isBot) ? WATCHING_PAUSE * recall("pace", 1) : 0 };
    const { id, token, tokens } = save
      ? await call("POST", "saves", { body: { ...seating, save: save.text } })
      : await call("POST", "games", { body: { ...seating, ruleset: ruleset.name, options, overlays } });
    const here = places.flatMap((place, player) => (place.kind === "here" ? [player] : []));
    const names = players.map((player) => player.name);
    keepGame(id, { title: (save ?? this.details).title, started: Date.now(), token, tokens, names, here });
    location.hash = id;
  }

  drawMine() {
    const games = Object.entries(myGames()).filter(([, game]) => game);
    const rows = games.sort(([, a], [, b]) => b.started - a.started).map(([id, game]) => {
      const started = new Date(game.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const remove = button("Delete", () => this.remove(id, game), { "aria-label": `Delete ${game.title}` });
      return h("li", {}, h("a", { href: `#${id}` }, game.title), h("span.quiet", {}, started), remove);
    });
    fill(this.mine, rows.length > 0 && [h("h2", {}, "Your games"), h("ul", {}, rows)]);
  }

  async remove(id, game) {
    if (!confirm(`Delete this game of ${game.title} ${game.token ? "for everyone" : "from this list"}?`)) return;
    try {
      if (game.token) await call("DELETE", `games/${id}`, { token: game.token });
    } catch (failure) {
      if (!(failure instanceof Refusal && failure.status === 404)) return fill(this.message, explain(failure));
    }
    keepGame(id, null);
    this.drawMine();
  }
}

function group(legend, ...fields) {
  return fields.flat().some(Boolean) && h("fieldset", {}, h("legend", {}, legend), fields);
}

function fewChoices({ type, min, max, choices, optional }) {
  if (type === "number" && (min === null || max - min >= LONGEST_MENU)) return null;
  const values = choices ?? Array.from({ length: max - min + 1 }, (_, n) => min + n);
  const words = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "none"));
  return [...values, ...(optional ? [null] : [])].map((value) => [value, words(value).replaceAll("_", " ")]);
}

// A save that has been through an editor or a shell may be in UTF-16.
async function readText(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const little = bytes[0] === 0xff || bytes[1] === 0;
  const big = bytes[0] === 0xfe || bytes[0] === 0;
  return new TextDecoder(little ? "utf-16le" : big ? "utf-16be" : "utf-8").decode(bytes);
}
