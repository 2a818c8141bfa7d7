/** @type {import("../games/game.d.ts").MatchPart} */
export default { seats: [1, 4] };
