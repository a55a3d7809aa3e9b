// What `szachy` puts in the address that it opens: who hosts, a name to enter by, whom to invite.

import { account } from "../app/account.js";
import { GUEST_NAME } from "../app/login_form.js";
import { toast } from "../app/popups.js";
import { explain } from "../app/refusals.js";
import { readStored, store } from "../app/storage.js";
import { invite } from "./invite_dialog.js";
import { session } from "./session.js";

/** @param {URLSearchParams} parameters */
export function applyLaunchParameters(parameters) {
  const { host, name, address, invite: to, color, clock } = Object.fromEntries(parameters);
  history.replaceState(null, "", "#/chess"); // a secret, and orders that a reload must not repeat
  if (host) {
    store("host", { secret: host, address });
    session.restart();
  }
  const admitted = new AbortController();
  const enter = async () => {
    // The name may be a login of the operating system that is no name here.
    let refusal = await account.logIn("guest", { name });
    if (refusal?.code === "bad-name") refusal = await account.logIn("guest", { name: GUEST_NAME });
    if (refusal) toast(explain(refusal));
  };
  const proceed = async () => {
    admitted.abort();
    if (!to) return;

    const problem = await invite({ to, color, clock });
    if (problem) toast(problem);
  };
  if (session.isReady) return proceed();
  session.on("ready", proceed, admitted.signal);
  if (!name) return;
  if (account.user)
    account.on("dismissed", enter, admitted.signal); // the token of an earlier server
  else enter();
}

/**
 * The address to give a friend, if this browser's owner runs the server.
 * @returns {string | undefined}
 */
export function hostAddress() {
  return session.isHost ? readStored("host")?.address : undefined;
}
