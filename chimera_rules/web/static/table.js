// A view with its layout, as the server gives them, indexed for drawing.

export const spotKey = ([zone, place]) => `${zone} ${place}`;

export class Table {
  constructor({ view, table }) {
    Object.assign(this, table, { view });
    const attached = new Set(table.attached.map(({ card }) => spotKey(card)));
    this.zones = Object.entries(view.layout).map(([key, layout]) => {
      const all = view.zones[key].map((card, place) => ({ ...card, key: spotKey([key, place]), attached: [] }));
      return { ...layout, key, all, cards: all.filter((card) => !attached.has(card.key)) };
    });
    this.cards = new Map(this.zones.flatMap((zone) => zone.all.map((card) => [card.key, card])));
    for (const { card, host } of table.attached) this.cards.get(spotKey(host)).attached.push(this.cards.get(spotKey(card)));
  }

  name(seat) {
    return this.view.seats[seat].name;
  }

  // How many places clockwise from the bottom of the table, where `me` sits.
  around(seat) {
    const count = this.seats.length;
    return (seat - (this.me ?? 0) + count) % count;
  }

  // The fact on a card that names a seat, such as the one that played it.
  seatFact(card) {
    return card.facts?.find((fact) => this.seat_facts.includes(fact.name));
  }

  seatOf(card) {
    return this.seatFact(card)?.value ?? null;
  }
}
