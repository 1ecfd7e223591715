// Copies the storage of this document's origin: local, session and IndexedDB.

/**
 * @typedef {{ name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean }} IndexCopy
 * @typedef {{ name: string, keyPath: string | string[] | null, nextKey: number | null, indexes: IndexCopy[], records: Packed[] }} StoreCopy
 * @typedef {{ name: string, version: number, stores: StoreCopy[] }} DatabaseCopy
 */

const MAX_COPY_MIB = 32

/** The copy is one text, since a protocol would mend half a surrogate pair. @param {string} [copy] */
// oxlint-disable-next-line no-unused-vars
async function copyStorage(copy) {
  try {
    return { copy: copy ? await writeStorage(JSON.parse(copy)) : await readStorage() }
  } catch (thrown) {
    return { refused: /** @type {Error} */ (thrown).message }
  }
}

async function readStorage() {
  try {
    void localStorage
  } catch {
    // The browser gives this frame no storage, so the app has none here either.
    return null
  }
  if (navigator.storage && !(await /** @type {any} */ (await navigator.storage.getDirectory()).keys().next()).done) {
    throw new Error('it has files in the origin private file system')
  }
  const entries = (/** @type {Storage} */ area) => Array.from({ length: area.length }, (_, at) => String(area.key(at))).map((key) => [key, area.getItem(key)])
  const databases = []
  for (const { name = '' } of await indexedDB.databases()) databases.push(await readDatabase(name))
  const parts = { local: entries(localStorage), session: entries(sessionStorage), databases }
  const copy = JSON.stringify(parts)
  if (new Blob([copy]).size > MAX_COPY_MIB * 2 ** 20) throw new Error(`it holds more than ${MAX_COPY_MIB} MiB`)
  return Object.values(parts).some((part) => part.length) ? copy : null
}

/** @param {{ local: [string, string][], session: [string, string][], databases: DatabaseCopy[] }} copy */
async function writeStorage({ local, session, databases }) {
  for (const [key, value] of local) localStorage.setItem(key, value)
  for (const [key, value] of session) sessionStorage.setItem(key, value)
  for (const database of databases) await writeDatabase(database)
  return null
}

/** @param {string} name @returns {Promise<DatabaseCopy>} */
async function readDatabase(name) {
  const database = await resultOf(indexedDB.open(name))
  try {
    const stores = []
    for (const store of database.objectStoreNames) stores.push(await readStore(database.transaction(store, 'readwrite').objectStore(store)))
    return { name, version: database.version, stores }
  } catch (cause) {
    throw new Error(`in the IndexedDB database '${name}', ${/** @type {Error} */ (cause).message}`, { cause })
  } finally {
    database.close()
  }
}

/** @param {IDBObjectStore} store @returns {Promise<StoreCopy>} */
async function readStore(store) {
  const indexes = [...store.indexNames].map((name) => {
    const { keyPath, unique, multiEntry } = store.index(name)
    return { name, keyPath, unique, multiEntry }
  })
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())])
  // The key generator can only be read by using it.
  const nextKey = store.autoIncrement ? Number(await resultOf(store.add({}))) : null
  store.transaction.abort()
  const records = await Promise.all(values.map((value, at) => packValue([value, keys[at]])))
  return { name: store.name, keyPath: store.keyPath, nextKey, indexes, records }
}

/** @param {DatabaseCopy} copy */
async function writeDatabase({ name, version, stores }) {
  // A transaction ends as soon as it has to wait for anything else.
  const contents = await Promise.all(stores.map(({ records }) => Promise.all(records.map((record) => unpackValue(record)))))
  const opening = indexedDB.open(name, version)
  opening.addEventListener('upgradeneeded', () => {
    stores.forEach((copy, at) => {
      const store = opening.result.createObjectStore(copy.name, { keyPath: copy.keyPath, autoIncrement: copy.nextKey !== null })
      if (copy.nextKey !== null && copy.nextKey > 1) useKey(store, copy.nextKey - 1)
      for (const index of copy.indexes) store.createIndex(index.name, index.keyPath, index)
      for (const [value, key] of contents[at]) store.put(value, copy.keyPath === null ? key : undefined)
    })
  })
  ;(await resultOf(opening)).close()
}

/** Moves an empty store's generator past `key`. @param {IDBObjectStore} store @param {number} key */
function useKey(store, key) {
  if (typeof store.keyPath !== 'string') store.put(null, key)
  else store.put(store.keyPath.split('.').reduceRight((inner, part) => ({ [part]: inner }), /** @type {unknown} */ (key)))
  store.delete(key)
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result))
    request.addEventListener('error', () => reject(request.error))
  })
}
