// Who may come in: whether anyone can register, and whether guests are taken.

import { account, hasLogin } from "./account.js";
import { request } from "./server.js";

const LONGEST_WAIT = 1500;

/**
 * Until the server has answered, the forms offer everything, and it refuses what it must.
 * @type {{ registration: "open" | "code" | "closed", guests: boolean }}
 */
export const admission = { registration: "open", guests: true };

if (hasLogin) {
  const known = request("accounts/admission").then(({ answer }) => {
    Object.assign(admission, answer);
  });
  const late = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT));
  if (!account.member) await Promise.race([known, late]);
}
