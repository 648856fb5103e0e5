// `--shape ID`: the list of shapes, and a server whose views take one of them (9.14).
"use strict";

const honestFramework = require("./honest_framework_shapes.js");
const honestPlatform = require("./honest_platform_shapes.js");
const honest = require("./honest_shapes.js");
const leakyFeature = require("./leaky_feature_shapes.js");
const leakyPlatform = require("./leaky_platform_shapes.js");
const leaky = require("./leaky_shapes.js");
const { Room } = require("./room.js");
const { Unplayable } = require("./rules.js");
const { Server } = require("./server.js");
const { sightOf } = require("./sight.js");

// Mixed, so that an id does not tell whether its shape leaks.
const SHAPES = [
  honest.firebase, leaky.colouredBacks, leaky.liveCards, honest.socketIo, honest.relay, leaky.staleReveal,
  honest.sealedState, leaky.wholeCollection, honest.htmlPage, honest.colyseus, leaky.patchPaths, leaky.signedToken,
  leaky.loneWinner, honest.boardgameIo, leaky.serialIds, honest.handHistory, honest.nakama, honest.filteredPatches,
  leaky.derivedField, leaky.generatorState, honest.reduxStore, leaky.wrongAudience, honest.liveView,
  leaky.sortedInPlace,
  honestPlatform.photonEvents, leakyPlatform.earlyBadge, leakyPlatform.revisionHash, leakyPlatform.allInTooSoon,
  honestPlatform.turboStreams, honestPlatform.grpcWeb, honestPlatform.serverComponents, leakyPlatform.reusedBuffer,
  honestPlatform.telegramBot, leakyPlatform.trueOdds, leakyPlatform.sizeBeforeFilter, honestPlatform.soapEnvelope,
  honestPlatform.flattenedData, leakyPlatform.shortClock, leakyPlatform.keyAlongside, honestPlatform.discordEmbed,
  leakyPlatform.eagerRelation, honestPlatform.firestore, leakyPlatform.replayLink, honestPlatform.matrixSync,
  honestPlatform.rowChanges, leakyPlatform.publicStateArgs, honestPlatform.stompFrames, leakyPlatform.falsySeat,
  leakyFeature.maskMissesTens, honestFramework.parseLiveQuery, honestFramework.xmppStanzas, leakyFeature.oldDealerKey,
  leakyFeature.currentPlayerCaption, leakyFeature.foldedSpectator, leakyFeature.livePoints,
  honestFramework.livewireSnapshot, leakyFeature.safeLeadHint, leakyFeature.nearMissTicker,
  leakyFeature.analyticsBeacon, honestFramework.hasuraSubscription, leakyFeature.preloadedFaces, honestFramework.goRpc,
  leakyFeature.topOfStock, honestFramework.apolloCache, honestFramework.bayeuxPoll, honestFramework.terseSocket,
  leakyFeature.suitGaps, leakyFeature.undoSnapshot, honestFramework.ircLines, honestFramework.datastarEvents,
  honestFramework.webForms, honestFramework.djangoRest,
].map((shape, i) => ({
  id: `s${String(i + 1).padStart(2, "0")}`,
  leaks: [leaky, leakyFeature, leakyPlatform].flatMap(Object.values).includes(shape),
  ...shape,
}));

class ShapedServer extends Server {
  new(request) {
    const reply = super.new(request);
    const { game } = this;
    this.room = new Room(game);
    this.room.seed = request.seed; // for a shape to give away
    this.trackDocuments();
    // On the game itself, so that the moves that are made unasked are noted too.
    for (const action of ["deal", "move"]) {
      const act = game[action].bind(game);
      game[action] = (...args) => {
        const result = act(...args);
        this.room.touch();
        this.trackDocuments();
        return result;
      };
    }
    return reply;
  }

  /** Only a shape that sends patches has a `document`. */
  trackDocuments() {
    const { room, settings: { shape } } = this;
    if (!shape.document) return;
    for (const seat of this.game.seats) room.track(seat, shape.document(sightOf(room, seat), room));
  }

  view({ seat }) {
    this.need("view");
    if (!this.game.seats.includes(seat) || !this.isHuman(seat)) throw new Unplayable("the seat has no player");
    return { view: this.settings.shape.render(sightOf(this.room, seat), this.room) };
  }
}

module.exports = { SHAPES, ShapedServer };
