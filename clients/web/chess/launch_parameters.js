// What `szachy` puts in the address that it opens: who hosts, a name to enter by, whom to invite.

import { account } from "../app/account.js";
import { GUEST_NAME } from "../app/login_form.js";
import { readStored, store } from "../app/storage.js";
import { toast } from "../app/popups.js";
import { invite } from "./invite_dialog.js";

/** @param {URLSearchParams} parameters */
export function applyLaunchParameters(parameters) {
  const { host, name, address, invite: to, color, clock } = Object.fromEntries(parameters);
  history.replaceState(null, "", "#/chess"); // a secret, and orders that a reload must not repeat
  if (host) {
    store("host", { secret: host, address });
    account.resume();
  }
  const admitted = new AbortController();
  const enter = async () => {
    // The name may be a login of the operating system that is no name here.
    const answer = await account.enter("guest", { name });
    if (answer.attributes.code === "bad-name") account.enter("guest", { name: GUEST_NAME });
  };
  const proceed = async () => {
    admitted.abort();
    if (!to) return;
    await account.ask("about"); // lets the earlier invitations, which follow a login, pass first
    const problem = await invite({ to, color, clock });
    if (problem) toast(problem);
  };
  if (account.isReady) return proceed();
  account.on("ready", proceed, admitted.signal);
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
  return account.isHost ? readStored("host")?.address : undefined;
}
