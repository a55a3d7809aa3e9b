// Going to play at another application. A page cannot open a TCP connection, so it moves to the
// pages of that application, which are on the port that it printed or 1000 higher.

import { t } from "../app/language.js";

/** @param {string} typed @param {Record<string, string>} terms @returns {Promise<string | void>} what went wrong */
export async function goToRemoteServer(typed, terms) {
  const candidates = pagesAt(typed.trim());
  if (!candidates.length)
    return t(
      "Write the address like this: 192.168.1.20:6464.",
      "Napisz adres w ten sposób: 192.168.1.20:6464.",
    );
  // A page that came over HTTPS may not ask a plain address anything, though it may go there.
  const mayProbe = location.protocol === "http:" || candidates[0].startsWith("https:");
  const found = mayProbe ? await probe(candidates) : candidates.at(-1);
  if (!found) {
    return t(
      `No chess application answers at ${typed}. Check the address and the port, that szachy --run-server is running there, and that no firewall is in the way.`,
      `Pod adresem ${typed} nie odpowiada żadna aplikacja szachowa. Sprawdź adres i port, czy działa tam szachy --run-server i czy nie przeszkadza zapora.`,
    );
  }
  location.href = `${found}/#/chess?${new URLSearchParams({ invite: "@host", ...terms })}`;
}

/** @param {string} typed @returns {string[]} origins */
function pagesAt(typed) {
  try {
    if (/^https?:\/\//i.test(typed)) return [new URL(typed).origin];
    const url = new URL(`http://${typed.replace(/\s*[:\s]\s*(\d+)$/, ":$1")}`);
    const port = Number(typed.match(/[:\s](\d+)\/?$/)?.[1] ?? 6464);
    return [port, port + 1000].map((each) => `http://${url.hostname}:${each}`);
  } catch {
    return [];
  }
}

/** @param {string[]} origins @returns {Promise<string>} the first that answers, or nothing */
function probe(origins) {
  const worker = new Worker(new URL("probe_worker.js", import.meta.url));
  worker.postMessage(origins);
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve("");
  }).finally(() => worker.terminate());
}
