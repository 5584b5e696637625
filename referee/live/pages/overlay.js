// The score on a transparent page, for a browser source in OBS.

import { byId, fill, html, whenChanged } from "./dom.js";
import { GAMES, outcome } from "./games/index.js";
import { follow } from "./referee.js";

function side(match, name, place) {
  const isActive = match.next_side === place || match.winners.includes(place);
  return html("p", { class: [`side-${place}`, isActive && "active"] }, name, html("output", {}, match.scores[place]));
}

const show = whenChanged((match) => {
  const [game, call] = [GAMES[match.game], match.calls.at(-1)];
  const last =
    call && html("span", { class: outcome(match, call) }, `${call.player} · ${game.tell(match, call).headline}`);
  const next = game.upcoming(match) && html("span", {}, game.upcoming(match));
  fill(
    byId("overlay"),
    match.sides.map((name, place) => side(match, name, place)),
    html("footer", {}, last, next),
  );
});

follow(({ match }) => match && show(match));
