// The games, by name. Each module gives:
//   title, options(), lengthsMm, handles, handlesHelp()   for the set-up page
//   facts, standing, upcoming, opening, tell, diagram     to show a match and a call
//   answers, corrections, missedShots                     what players can say, as { label, words }

import * as crokinole from "./crokinole.js";
import * as kikkeren from "./kikkeren.js";

export const GAMES = { kikkeren, crokinole };

/** "good", "bad", "plain" or "unsure": the colour and the sound of a call. */
export const outcome = (match, call) => (call.review ? "unsure" : GAMES[match.game].tell(match, call).kind);
