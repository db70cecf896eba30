// Files dropped on the page. The latest few are kept in the browser's database, so that a reload finds them.

const STORE = "files";
const KEPT_FILES = 10;
/** The server takes no more in a request. */
const MAX_MEGABYTES = 32;

/** @type {Map<string, File>} */
const inMemory = new Map();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
async function openStore(mode) {
  const opening = indexedDB.open("funjin");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  return database.transaction(STORE, mode).objectStore(STORE);
}

/**
 * @param {string} key
 * @param {File} file
 */
async function save(key, file) {
  // A copy, since a browser cannot read the original again once it has changed on disk.
  const copy = new File([await file.arrayBuffer()], file.name);
  inMemory.set(key, copy);

  const store = await openStore("readwrite");
  store.put(copy, key);
  const oldestFirst = await resultOf(store.getAllKeys());
  for (const old of oldestFirst.slice(0, -KEPT_FILES)) store.delete(old);
}

/** @param {string} key */
async function load(key) {
  const store = await openStore("readonly");
  return /** @type {File | undefined} */ (await resultOf(store.get(key)));
}

/** @param {File} file */
function isTooLarge(file) {
  return file.size > MAX_MEGABYTES << 20;
}

/**
 * @param {File} file
 * @returns {Promise<string>} The key by which to find it again. Later keys sort after earlier ones.
 */
export async function keepDropped(file) {
  const key = Date.now().toString(36);
  inMemory.set(key, file);
  // Where the browser refuses its database, the file still lasts until a reload.
  if (!isTooLarge(file)) await save(key, file).catch(() => {});
  return key;
}

/** @param {string} key */
export async function findDropped(key) {
  const file = inMemory.get(key) ?? (await load(key).catch(() => undefined));
  if (!file) throw new Error("This browser no longer has the file that was dropped. Drop it again.");
  if (isTooLarge(file)) {
    throw new Error(`${file.name} is larger than ${MAX_MEGABYTES} MB. Give it to funjin serve as a PATH.`);
  }
  return file;
}
