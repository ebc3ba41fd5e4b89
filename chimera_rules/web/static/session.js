// Follows one game on the server, shows each move in turn, and sends this screen's moves.

import { call, explain, Refusal, Unreachable } from "./api.js";
import { Choice } from "./choice.js";
import { h } from "./dom.js";
import { keepGame, myGames } from "./memory.js";
import { Table } from "./table.js";
import { Screen } from "./screen.js";

// In milliseconds: how long the table stays before another's move, in mid-move, and at a tally.
const MOVE = 600;
const GLIMPSE = 1500;
const TALLY = 4000;
const RETRY = 1500;
const TRACED_MOVES = 8;

export class Session {
  // The log so far, an entry for each move.
  moves = [];
  // The state's `rewrites` when that log was read, or null if it must be read again.
  rewrites = null;
  // Where the news starts: the last move that was made at this screen.
  ownMove = 0;
  state = null;
  showingAll = false;
  shownAt = 0;
  closed = false;
  stop = new AbortController();

  // `keys` has the creator's `token`, the players' `tokens`, and which of those are `here`.
  constructor(id, keys) {
    Object.assign(this, { id, keys, player: keys.here[0] ?? null, me: keys.here[0] ?? null });
    const invitations = keys.tokens
      .map((token, player) => ({ player, token, name: keys.names?.[player], link: `${location.href.split("#")[0]}#${id}/${token}` }))
      .filter(({ player, token }) => token && !keys.here.includes(player));
    // Someone who only set the game up for others is not shown their cards unasked.
    this.blind = this.player === null && invitations.length > 0;
    // After a reload, nobody knows which of several people is looking.
    this.unclaimed = keys.here.length > 1;
    const people = keys.tokens.some(Boolean);
    const shared = !keys.token || invitations.length > 0 || keys.here.length > 1;
    this.screen = new Screen(this.handlers(), { creator: !!keys.token, plays: this.player !== null, people, invitations, shared });
    this.follow();
  }

  handlers() {
    const reporting = (act) => () => act().catch((failure) => this.screen.say(explain(failure)));
    return {
      hint: reporting(() => this.hint()),
      undo: reporting(() => this.undo()),
      save: reporting(() => this.save()),
      trace: reporting(() => this.trace()),
      hurry: () => this.hurry?.(),
      showAll: (checked) => {
        this.showingAll = checked;
        this.restart();
      },
    };
  }

  close() {
    this.closed = true;
    this.stop.abort();
  }

  // Forgets what was shown, as when other eyes take over.
  restart() {
    this.state = this.rewrites = null;
    this.stop.abort();
    this.hurry?.();
  }

  get own() {
    return this.keys.tokens[this.player];
  }

  get eyes() {
    return this.showingAll || this.player === null ? this.keys.token : this.own;
  }

  get(path, token, signal) {
    return call("GET", `games/${this.id}${path}`, { token, signal });
  }

  // Reads something in the words of this table.
  worded(path, token, query = {}, signal = null) {
    const me = this.me === null ? {} : { me: this.me };
    return this.get(`${path}?${new URLSearchParams({ ...query, ...me, table: true })}`, token, signal);
  }

  // Reads what this screen may see.
  look(path, query = {}, signal = null) {
    return this.worded(path, this.eyes, { ...query, spectator: this.blind && !this.showingAll }, signal);
  }

  async follow() {
    while (!this.closed) {
      const { signal } = (this.stop = new AbortController());
      let state = null;
      try {
        const known = this.state && { version: this.state.version, disclosures: this.state.disclosures.length };
        state = await (known ? this.look("/wait", known, signal) : this.look("", {}, signal));
        await this.alert(state, signal);
        if (state.version !== known?.version) await this.catchUp(state, signal);
        signal.throwIfAborted();
        this.state = state;
        // The warning stays until the table has been drawn again and is safe to click.
        if (this.lost) this.screen.say();
        this.lost = false;
      } catch (failure) {
        if (signal.aborted) continue;
        const passing = failure instanceof Unreachable || failure.status >= 500;
        this.report(failure, passing);
        if ([401, 404].includes(failure.status)) return;
        // Any other failure would only come again, until the game changes.
        Object.assign(this, { state: passing ? null : state, rewrites: null, lost: true });
        if (!this.state) await new Promise((resolve) => setTimeout(resolve, RETRY));
      }
    }
  }

  report(failure, passing) {
    if (passing) {
      this.screen.suspend();
      this.screen.say(explain(failure));
    } else {
      if (!(failure instanceof Refusal)) console.warn(failure);
      this.screen.fail(reasons(failure));
    }
  }

  async alert(state, signal) {
    const troubled = state.problems && this.keys.token;
    this.screen.name(state.title);
    this.screen.alerts.show(state, troubled ? (await this.get("/problems", this.keys.token, signal)).problems : []);
  }

  async catchUp(state, signal) {
    const { screen } = this;
    if (state.view === null) return screen.fail([{ text: state.fault }]);
    if (Number.isInteger(state.view.viewer)) this.me = state.view.viewer;
    if (this.unclaimed && !state.view.over) return this.handOver(state, this.keys.here.includes(state.view.actor) ? state.view.actor : this.player);
    if (!Object.hasOwn(myGames(), this.id)) keepGame(this.id, { title: state.title, started: Date.now(), ...this.keys });
    if (this.state && state.rewrites !== this.state.rewrites) screen.say();
    await this.replay(state, signal);
    signal.throwIfAborted();
    await this.ask(state, signal);
    await this.trace().catch((failure) => screen.say(explain(failure)));
  }

  // Shows the moves that are new. A game can be played without its log.
  async replay(state, signal) {
    const afresh = state.rewrites !== this.rewrites;
    let log;
    try {
      log = await this.look("/log", afresh ? {} : { since: this.moves.length, frames: true }, signal);
    } catch (failure) {
      if (failure.status !== 422) throw failure;
      const events = reasons(failure).map(({ text }) => ({ kind: "fault", label: text }));
      Object.assign(this, { moves: [{ events }], rewrites: null });
      return;
    }
    if (log.rewrites !== state.rewrites) return this.restart();
    if (afresh) Object.assign(this, { moves: [], rewrites: log.rewrites, ownMove: Math.max(0, state.move - 1) });
    for (const move of log.moves.filter((each) => each.move <= state.move)) {
      await this.show(move, signal);
      this.moves.push({ events: move.events });
    }
  }

  async show(move, signal) {
    const quiet = move.move === this.ownMove;
    for (const [n, frame] of move.frames.entries()) {
      const tallied = n > 0 && move.events[move.frames[n - 1].events - 1]?.kind === "score";
      await this.pause(tallied ? TALLY : n ? GLIMPSE : quiet ? 0 : MOVE);
      signal.throwIfAborted();
      this.draw(frame, null, move.events.slice(0, frame.events));
    }
  }

  pause(length) {
    return new Promise((resolve) => {
      this.hurry = resolve;
      setTimeout(resolve, this.shownAt + length * this.screen.pace - performance.now());
    });
  }

  draw(frame, offer, latest = []) {
    const table = new Table(frame);
    const { view } = frame;
    const since = (move) => [...this.moves.slice(move).flatMap((each) => each.events), ...latest];
    const choice = new Choice(offer, {
      play: (action) => this.play(offer, action),
      changed: () => {
        this.screen.say();
        this.screen.redraw();
      },
      refused: (reason) => this.screen.say(reason),
    });
    const waiting = view.actor === null || view.actor === this.me ? "" : `Waiting for ${table.name(view.actor)}.`;
    this.screen.draw(table, since(0), since(this.ownMove), choice, waiting);
    this.shownAt = performance.now();
  }

  async ask(state, signal) {
    const { view } = state;
    const next = view.actor === this.me ? this.player : this.keys.token ? view.actor : null;
    if (view.over || !this.keys.here.includes(next)) return this.draw(state, null);
    const offer = await this.worded("/actions", this.showingAll ? this.eyes : this.keys.tokens[next], {}, signal);
    if (offer.version !== state.version) return;
    offer.rewrites = state.rewrites;
    if (offer.automatic && !state.faulted) return this.send(this.keys.tokens[next], offer, offer.actions[0]);
    if (next === this.player) return this.draw(state, offer);
    await this.pause(this.showingAll ? 0 : MOVE);
    signal.throwIfAborted();
    this.handOver(state, next);
  }

  handOver(state, next) {
    const takeOver = () => {
      Object.assign(this, { player: next, me: next, unclaimed: false });
      this.restart();
    };
    if (this.showingAll) takeOver();
    else this.screen.curtain(state.view.seats[next].name, takeOver);
  }

  async play(offer, action) {
    if (offer.answered) return;
    offer.answered = true;
    this.ownMove = offer.move + 1;
    this.screen.say();
    this.screen.root.dataset.asked = "";
    await this.send(this.own, offer, action);
  }

  async send(token, offer, action) {
    try {
      await call("POST", `games/${this.id}/actions`, { token, body: { move: offer.move, rewrites: offer.rewrites, action: action.text } });
    } catch (failure) {
      if (offer.answered) {
        this.screen.say(explain(failure));
        this.lost = failure instanceof Unreachable;
        return this.restart();
      }
      // After a fault or another's move, the table has changed and will be drawn again.
      if (failure.status !== 409 && failure.status !== 422) throw failure;
    }
  }

  async hint() {
    this.screen.say("Thinking…");
    const { move, action, best, learnt } = await this.get("/hint", this.own);
    const { choice } = this.screen;
    if (choice?.move !== move) return;
    choice.suggest(action);
    this.screen.focusHint();
    this.screen.advise(best, learnt);
  }

  async undo() {
    const { token } = this.keys;
    const { move } = await this.look("");
    await call("POST", `games/${this.id}/undo`, { token, body: { move } });
    this.screen.say();
    this.restart();
  }

  async save() {
    const blob = await call("GET", `games/${this.id}/save`, { token: this.keys.token, raw: true });
    const href = URL.createObjectURL(blob);
    h("a", { href, download: `${document.title}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async trace() {
    if (!this.screen.tracing?.open) return;
    const since = Math.max(this.ownMove, this.moves.length - TRACED_MOVES);
    this.screen.showTrace((await this.worded("/trace", this.keys.token, { since })).moves);
  }
}

function reasons(failure) {
  return failure.diagnostics?.[0].text ? failure.diagnostics : [{ text: explain(failure) }];
}
