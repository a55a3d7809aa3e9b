// What the browser keeps between visits. Storage may be full or forbidden; then nothing is kept.

/** @param {string} key @returns {any} null if there is nothing */
export function readStored(key) {
  try {
    return JSON.parse(localStorage.getItem(`tawerna.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value null forgets */
export function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(`tawerna.${key}`);
    else localStorage.setItem(`tawerna.${key}`, JSON.stringify(value));
  } catch {
    // The page works on, and forgets at the next load.
  }
}
