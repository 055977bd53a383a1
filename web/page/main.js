// Starts the page, and joins its parts.

/** @import {ViewName} from "./doc.js" */
import { Latest, complain } from "./activity.js";
import * as address from "./address.js";
import { ask, overview } from "./api.js";
import { App } from "./app.js";
import { Doc } from "./doc.js";
import { button } from "./dom.js";
import { Editor } from "./editor.js";
import { Explore } from "./explore.js";
import { Failure } from "./failure.js";
import { Moves } from "./moves.js";
import { Play } from "./play.js";
import { Practise } from "./practise.js";
import { Ranked } from "./ranked.js";
import { Recent } from "./recent.js";
import { Review } from "./review.js";
import { Rules } from "./rules.js";
import { Share } from "./share.js";
import * as store from "./store.js";
import { Tables } from "./tables.js";

/** @type {ViewName[]} */
const TABS = ["explore", "play", "review", "practise"];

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
    if (fault) complain(`the link's game is shown up to its fault: ${fault}`);
  } catch (error) {
    // The address stays for another try, or can be had again by going back.
    if (!signal.aborted && !(error instanceof Failure && error.mayPass)) await app.open(app.doc, signal);
    throw error;
  }
}

/**
 * A tab returns to its view's last document of this variant.
 * @param {App} app
 * @param {ViewName} view
 * @param {AbortSignal} signal
 */
async function openTab(app, view, signal) {
  if (view !== app.doc.view) await app.open(store.last(view, app.doc.variant) ?? app.views[view].blank(app.game), signal);
}

/** @param {AbortSignal} signal */
async function start(signal) {
  const { variants, levels } = await overview(signal);
  const usual = variants[0] ?? "";
  const layout = await ask({ variant: usual, rules: {} }, "board", {}, signal);
  const app = new App(new Doc("explore", layout), layout);
  const tables = new Tables(app);
  const explore = new Explore(app);
  const play = new Play(app, levels);
  const practise = new Practise(app, levels, tables);
  const review = new Review(app, variants, practise);
  const recent = new Recent(app);
  app.views = { explore, edit: new Editor(app, explore), play, review, practise };
  app.panels = [new Rules(app, variants), new Moves(app), new Ranked(app), new Share(app), recent, tables];
  app.panels.push({ opened: () => [play, review].forEach((view) => view.opened()), changed: () => play.changed() });

  for (const view of TABS) button(`tab-${view}`).onclick = () => app.act((signal) => openTab(app, view, signal));
  window.onstorage = window.onpageshow = () => {
    app.follow();
    recent.opened();
  };
  const follow = () => {
    tables.useKey(address.takeKey());
    return app.act((signal) => followAddress(app, usual, signal));
  };
  window.onpopstate = follow;
  await follow();
}

new Latest().run(start);
