// Builds a move from clicks on cards. It knows moves only by the cards that they name.

import { spotKey } from "./table.js";

const NO_OFFER = { prompt: null, actions: [], picked: [], refusals: [] };

export class Choice {
  // The keys of the cards clicked so far, and those of them that are to be laid face down.
  chosen = [];
  down = new Set();
  hint = null;

  // `on` has play(action), changed() and refused(reason).
  constructor(offer, on) {
    Object.assign(this, offer ?? NO_OFFER);
    this.on = on;
    this.pieces = new Map(
      this.actions.map((action) => [action, action.cards.map(({ spots, up }) => ({ keys: spots.map(spotKey), up }))]),
    );
    this.offered = new Set([...this.pieces.values()].flat().flatMap((piece) => piece.keys));
    this.taken = new Set(this.picked.map(spotKey));
    this.reasons = new Map(this.refusals.map(({ spot, reason }) => [spotKey(spot), reason]));
    this.flips = this.actions.some((action) => action.cards.some((piece) => piece.up !== null));
  }

  isOffered(card) {
    return this.offered.has(card.key) || this.taken.has(card.key);
  }

  // Whether the action can take each of these cards as a different one of its own.
  fits(action, keys, pieces = this.pieces.get(action)) {
    if (!keys.length) return true;
    const [key, ...rest] = keys;
    return pieces.some((piece) =>
      piece.keys.includes(key) && piece.up !== this.down.has(key) &&
      this.fits(action, rest, pieces.filter((other) => other !== piece)));
  }

  matching(keys = this.chosen) {
    return this.actions.filter((action) => this.fits(action, keys));
  }

  // How a card, or a group of copies, is drawn and what a click on it does.
  of(copies) {
    const keys = copies.map((card) => card.key);
    const chosen = keys.find((key) => this.chosen.includes(key));
    const free = keys.find((key) => this.offered.has(key) && !this.chosen.includes(key));
    const joins = free && this.joins(free);
    if (chosen && !joins) return { state: "chosen", onclick: () => this.drop(chosen) };
    const taken = chosen || keys.some((key) => this.taken.has(key));
    if (free) return { state: taken ? "chosen" : joins ? "legal" : "other", onclick: () => this.add(free) };
    if (taken) return { state: "chosen" };
    const reason = this.reasons.get(keys[0]);
    return reason ? { state: "barred", reason, onclick: () => this.on.refused(reason) } : {};
  }

  joins(key) {
    const wanted = [...this.chosen, key];
    return this.actions.some((action) => this.pieces.get(action).length >= wanted.length && this.fitsEitherWay(action, wanted));
  }

  fitsEitherWay(action, keys) {
    return this.fits(action, keys, this.pieces.get(action).map((piece) => ({ ...piece, up: null })));
  }

  hints(copies) {
    const pieces = this.pieces.get(this.hint) ?? [];
    return copies.some((card) => pieces.some((piece) => piece.keys[0] === card.key));
  }

  // A card that cannot join those already chosen starts afresh.
  add(key) {
    if (!this.joins(key)) this.chosen = [];
    this.chosen.push(key);
    this.down.delete(key);
    const [only, ...others] = this.matching();
    if (only && !others.length && only.cards.length === 1 && !this.flips) this.on.play(only);
    else this.on.changed();
  }

  drop(key) {
    this.chosen = this.chosen.filter((other) => other !== key);
    this.on.changed();
  }

  flip(key) {
    if (!this.down.delete(key)) this.down.add(key);
    this.on.changed();
  }

  clear() {
    this.chosen = [];
    this.on.changed();
  }

  // A move of several cards is laid out, ready to be confirmed.
  suggest(text) {
    this.hint = this.actions.find((action) => action.text === text) ?? null;
    const pieces = this.pieces.get(this.hint) ?? [];
    this.chosen = pieces.length > 1 ? pieces.map((piece) => piece.keys[0]) : [];
    this.down = new Set(pieces.filter((piece) => piece.up === false).map((piece) => piece.keys[0]));
    this.on.changed();
  }
}
