// Plays a game against the server's bots, through types made from its OpenAPI document.
//
//     npm install
//     npx openapi-typescript http://127.0.0.1:8000/openapi.json -o api.d.ts --default-non-nullable=false
//     npx tsc && node play.js http://127.0.0.1:8000 hearts

import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];

const [baseUrl, ruleset] = process.argv.slice(2);
const api = createClient<paths>({ baseUrl });

function good<T>({ data, error }: { data?: T; error?: Schemas["Failure"] }): T {
  if (data === undefined) throw new Error(error?.diagnostics[0].message);
  return data;
}

function line(event: Schemas["Event"]): string {
  return event.kind === "score" ? `Seat ${event.seat} gains ${event.points}.` : event.label;
}

const rules = good(
  await api.GET("/api/v1/rulesets/{name}", { params: { path: { name: ruleset } } }),
);
const bots = Array.from({ length: rules.players - 1 }, () => ({ bot: "random" as const }));
const options: Schemas["NewGame"]["options"] = "deals" in rules.options ? { deals: 1 } : {};
const body = { ruleset, options, players: [{}, ...bots] };
const opened = good(await api.POST("/api/v1/games", { body }));
const headers = { Authorization: `Bearer ${opened.tokens[0]}` };
const path = { game: opened.id };
const mine = { headers, params: { path } };

let state = good(await api.GET("/api/v1/games/{game}", mine));
for (let since = 0; ;) {
  const log = good(
    await api.GET("/api/v1/games/{game}/log", { headers, params: { path, query: { since } } }),
  );
  for (const event of log.moves.flatMap((move) => move.events)) console.log(line(event));
  since += log.moves.length;
  if (state.view === null || state.faulted) throw new Error(state.fault ?? "The rules went wrong.");
  if (state.view.over) break;
  if (state.view.actor === 0) {
    const inSight = Object.values(state.view.zones)
      .flat()
      .filter((card) => "label" in card);
    console.log(`In sight: ${inSight.map((card) => card.label).join(" ")}`);
    const offer = good(await api.GET("/api/v1/games/{game}/actions", mine));
    const action = offer.actions[Math.floor(Math.random() * offer.actions.length)].text;
    state = good(
      await api.POST("/api/v1/games/{game}/actions", {
        ...mine,
        body: { move: offer.move, action },
      }),
    );
  } else {
    const query = { version: state.version };
    state = good(await api.GET("/api/v1/games/{game}/wait", { headers, params: { path, query } }));
  }
}
console.log(`Final scores: ${state.view.scores.join(", ")}`);
