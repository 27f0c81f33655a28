// What the browser keeps for the page, with the version of its form.

const VERSION = 1;

export function recall(storage, key) {
  try {
    const { version, value } = JSON.parse(storage.getItem(key));
    return version === VERSION ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Whether there was room for it. */
export function remember(storage, key, value) {
  try {
    storage.setItem(key, JSON.stringify({ version: VERSION, value }));
    return true;
  } catch {
    return false;
  }
}
