// Starts the page, and joins its parts.

import * as address from "./address.js";
import { ask, overview } from "./api.js";
import { App } from "./app.js";
import { site } from "./backend.js";
import { dropSecondClicks } from "./clicks.js";
import { Doc } from "./doc.js";
import { part } from "./dom.js";
import { Editor } from "./editor.js";
import { Explore } from "./explore.js";
import { Failure } from "./failure.js";
import { Frame } from "./frame.js";
import { drawFailure } from "./messages.js";
import { Mover } from "./mover.js";
import { Moves } from "./moves.js";
import { Pack } from "./pack.js";
import { Play } from "./play.js";
import { Practise } from "./practise.js";
import { Ranked } from "./ranked.js";
import { Recent } from "./recent.js";
import { Review } from "./review.js";
import { Rules } from "./rules.js";
import { Share } from "./share.js";
import { Tables } from "./tables.js";

/**
 * Opens what the address names. A bad link still leaves a board to use.
 * @param {App} app
 * @param {string} usual the server's variant
 * @param {AbortSignal} signal
 */
async function followAddress(app, usual, signal) {
  try {
    const known = address.known();
    const { doc, fault } = known ? { doc: known, fault: null } : await address.linked(usual, signal);
    await app.open(doc, signal, "replace");
    if (fault) app.warn(fault);
  } catch (error) {
    // The address stays for another try, or can be had again by going back.
    const mayPass = error instanceof Failure && error.isWorthAnotherTry;
    if (!signal.aborted && !mayPass) await app.open(app.doc, signal);
    throw error;
  }
}

async function start() {
  const { signal } = new AbortController();
  const { variants, levels } = await overview(signal);
  const usual = variants[0] ?? "";
  const layout = await ask({ variant: usual, rules: {} }, "board", {}, signal);
  const app = new App(new Doc("explore", layout), layout);
  const explore = new Explore(app);
  const edit = new Editor(app, explore);
  const practise = new Practise(app, levels);
  const review = new Review(app, practise);
  const mover = new Mover(app, edit);
  const recent = new Recent(app);
  const tables = site ? new Pack(app, site) : new Tables(app, practise);
  app.views = { explore, edit, play: new Play(app, levels, review), review, practise };
  app.parts = [new Frame(app), mover, new Rules(app, variants), new Moves(app), new Ranked(app, mover)];
  app.parts.push(new Share(app), recent, tables);

  window.onstorage = window.onpageshow = () => {
    recent.storageChanged();
    app.follow();
  };
  window.onpopstate = follow;
  follow();

  function follow() {
    const key = address.takeKey();
    if (key && tables instanceof Tables) tables.useKey(key);
    app.act((signal) => followAddress(app, usual, signal));
  }
}

function tryToStart() {
  drawFailure(null, undefined);
  part("main").ariaBusy = "true";
  start().catch((error) => {
    drawFailure(error, tryToStart);
    part("main").ariaBusy = "false";
  });
}

dropSecondClicks(part("steps"));
tryToStart();
